//! The triangles that rays meet, over level soil, alone or as one tile of an endless field.

use std::{sync::Arc, time::Duration};

use glam::{Vec2, Vec3A, Vec3Swizzles};
use obvhs::{
    BvhBuildParams,
    cwbvh::{CwBvh, builder::build_cwbvh_from_tris},
    ray::{Ray, RayHit},
};

use rayon::prelude::*;

use crate::{
    collision::tile_shifts,
    geometry::{Aabb, Triangle, clusters},
};

/// A ray that stays level through this many tiles has found a gap that goes on for ever.
const MOST_TILES: usize = 10_000;
/// The gap left around surfaces, as a share of the stage's reach from the origin.
const GAP_SHARE: f32 = 1e-5;

/// A layer is cut into blocks of this size at most, but into only so many, since each ray looks at each one's box.
const BLOCK_TRIANGLES: usize = 30_000;
const MOST_BLOCKS: usize = 16;

/// obvhs skips a box that ends within 0.0001 of a ray's origin, so each ray starts this far back.
const RUN_UP: f32 = 1e-3;

pub(super) enum Step {
    /// `normal` is on the side that the ray came from.
    Surface {
        surface: usize,
        point: Vec3A,
        normal: Vec3A,
    },
    Soil(Vec3A),
    Escapes,
}

/// Triangles that are made ready for rays together. What never moves can stay in a layer of its own from day to day.
#[derive(Default)]
pub(crate) struct Layer {
    blocks: Vec<Block>,
    bounds: Option<Aabb>,
}

/// Neighbouring triangles in one BVH, which one thread builds.
struct Block {
    bvh: CwBvh,
    /// In the order of the BVH, each with its surface.
    triangles: Vec<(obvhs::triangle::Triangle, u32)>,
}

impl Block {
    fn new(triangles: &[(Triangle, u32)]) -> Self {
        // Through arrays, here and below, since obvhs may be built with another version of glam.
        let shape = |(triangle, _): &(Triangle, u32)| {
            let [v0, v1, v2] = triangle.0.map(|corner| corner.to_array().into());
            obvhs::triangle::Triangle { v0, v1, v2 }
        };
        let shapes: Vec<_> = triangles.iter().map(shape).collect();
        let bvh = build_cwbvh_from_tris(&shapes, BvhBuildParams::fastest_build(), &mut Duration::default());
        let triangles = bvh
            .primitive_indices
            .iter()
            .map(|&index| (shapes[index as usize], triangles[index as usize].1))
            .collect();
        Self { bvh, triangles }
    }
}

/// The tile is centred on the origin, and as high as `content`.
fn tile_around(content: Aabb, period: Option<Vec2>) -> Aabb {
    period.map_or(content, |period| Aabb {
        min: Vec3A::new(-0.5 * period.x, content.min.y, -0.5 * period.y),
        max: Vec3A::new(0.5 * period.x, content.max.y, 0.5 * period.y),
    })
}

impl Layer {
    /// Each triangle comes with the number of its surface.
    pub fn new(triangles: impl Iterator<Item = (Triangle, u32)>, period: Option<Vec2>) -> Self {
        let (mut placed, mut content) = (Vec::new(), Aabb::EMPTY);
        triangles.for_each(|(triangle, surface)| {
            let bounds = triangle.bounds();
            content = content.union(bounds);
            // Whatever hangs over a tile's wall comes in again at the opposite one.
            tile_shifts(period, &bounds, &tile_around(bounds, period))
                .for_each(|shift| placed.push((triangle.shifted(shift), surface)));
        });
        let most = placed.len().div_ceil(MOST_BLOCKS).max(BLOCK_TRIANGLES);
        let blocks = clusters(&mut placed, most, &|(triangle, _)| triangle.0[0]);
        Self {
            bounds: (!blocks.is_empty()).then_some(content),
            blocks: blocks.into_par_iter().map(|block| Block::new(block)).collect(),
        }
    }
}

pub(crate) struct Stage {
    layers: Vec<Arc<Layer>>,
    /// From the soil to above the highest triangle. If periodic, it is exactly one tile across.
    bounds: Aabb,
    is_periodic: bool,
    gap: f32,
}

impl Stage {
    /// The layers must have been made for the same `period`.
    pub fn new(layers: impl IntoIterator<Item = Arc<Layer>>, soil_height: f32, period: Option<Vec2>) -> Self {
        let layers: Vec<_> = layers.into_iter().filter(|layer| layer.bounds.is_some()).collect();
        let content = layers.iter().filter_map(|layer| layer.bounds).reduce(Aabb::union);
        let mut bounds = tile_around(content.unwrap_or(Aabb::around([Vec3A::ONE])), period);
        let gap = GAP_SHARE * bounds.max.max(-bounds.min).max_element().max(f32::MIN_POSITIVE);
        if period.is_none() {
            bounds = bounds.inflated(gap);
        }
        (bounds.min.y, bounds.max.y) = (soil_height - gap, bounds.max.y.max(soil_height) + gap);
        Self { layers, bounds, is_periodic: period.is_some(), gap }
    }

    /// A square as wide as the stage is large, so that a flat or thin stage has an area too.
    pub(super) fn ground_area(&self) -> f64 {
        f64::from(self.bounds.size().max_element()).powi(2)
    }

    /// Where a ray comes in, and its weight: the ground that the stage shades from that direction, over `ground_area`.
    /// `shares` spreads the rays evenly over the top, and over the sides too unless the stage is a tile.
    pub(super) fn entry(&self, towards_source: Vec3A, shares: Vec2) -> (Vec3A, f64) {
        let size = self.bounds.size();
        let lit_faces = if self.is_periodic { Vec3A::Y } else { Vec3A::ONE };
        let shadows = size.yzx() * size.zxy() * lit_faces * towards_source.abs() / towards_source.y;
        let (mut along, mut axis) = (shares.x * shadows.element_sum(), 1);
        for face in [0, 2] {
            if along >= shadows[axis] && shadows[face] > 0.0 {
                (along, axis) = (along - shadows[axis], face);
            }
        }
        let mut place = Vec3A::ZERO;
        place[axis] = f32::from(towards_source[axis] > 0.0);
        (place[(axis + 1) % 3], place[(axis + 2) % 3]) = ((along / shadows[axis]).min(1.0), shares.y);
        (self.bounds.min + place * size, f64::from(shadows.element_sum()) / self.ground_area())
    }

    /// A start that is clear of the surface just left, and of any other that lies in its plane.
    pub(super) fn just_off(&self, point: Vec3A, side: Vec3A) -> Vec3A {
        point + side * (0.5 * self.gap)
    }

    /// What a ray meets next.
    pub(super) fn follow(&self, origin: Vec3A, direction: Vec3A) -> Step {
        self.through_tiles(origin, direction, |mut ray| {
            let mut nearest = None;
            for block in self.blocks_along(ray) {
                let mut hit = RayHit::none();
                block.bvh.ray_traverse(ray, &mut hit, |ray, index| block.triangles[index].0.intersect(ray));
                if let Some(triangle) = block.triangles.get(hit.primitive_id as usize) {
                    (ray.tmax, nearest) = (hit.t, Some(triangle));
                }
            }
            let (shape, surface) = nearest?;
            let normal = Vec3A::from(shape.compute_normal().to_array()).normalize_or(direction);
            Some(Step::Surface {
                surface: *surface as usize,
                point: Vec3A::from(ray.origin.to_array()) + direction * ray.tmax,
                normal: normal * -normal.dot(direction).signum(),
            })
        })
    }

    /// Whether a rising ray gets out, which is quicker to find than what it meets first.
    pub(super) fn sees_sky(&self, origin: Vec3A, direction: Vec3A) -> bool {
        let step = self.through_tiles(origin, direction, |ray| {
            let misses = |block: &Block| {
                block.bvh.ray_traverse_miss(ray, |ray, index| block.triangles[index].0.intersect(ray))
            };
            (!self.blocks_along(ray).all(misses)).then_some(Step::Soil(origin))
        });
        matches!(step, Step::Escapes)
    }

    fn blocks_along(&self, ray: Ray) -> impl Iterator<Item = &Block> {
        let is_met = move |block: &&Block| block.bvh.total_aabb.intersect_ray(&ray) <= ray.tmax;
        self.layers.iter().flat_map(|layer| &layer.blocks).filter(is_met)
    }

    /// Hands `meet` each stretch of a ray between the walls of the tile, until it meets something.
    fn through_tiles(&self, mut origin: Vec3A, direction: Vec3A, meet: impl Fn(Ray) -> Option<Step>) -> Step {
        // obvhs misses everything along a direction with a -0 in it, and adding 0 makes that +0.
        let (Aabb { min, max }, direction) = (self.bounds, direction + 0.0);
        if self.is_periodic {
            origin -= ((origin / (max - min)).round() * (max - min)).with_y(0.0);
        }
        let walls = Vec3A::select(direction.cmpgt(Vec3A::ZERO), max, min);
        for _ in 0..MOST_TILES {
            let distances =
                Vec3A::select(direction.cmpeq(Vec3A::ZERO), Vec3A::INFINITY, (walls - origin) / direction);
            let axis = if self.is_periodic { distances.min_position() } else { 1 };
            let (start, distance) = (origin - direction * RUN_UP, distances[axis].max(0.0));
            let ray =
                Ray::new(start.to_array().into(), direction.to_array().into(), RUN_UP, RUN_UP + distance);
            if let Some(step) = meet(ray) {
                return step;
            }
            origin += direction * distance;
            if axis == 1 {
                return if direction.y < 0.0 { Step::Soil(origin) } else { Step::Escapes };
            }
            origin[axis] = min[axis] + max[axis] - walls[axis];
        }
        Step::Escapes
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::random::Dice;

    #[test]
    fn a_ray_meets_the_nearest_triangle_of_all_the_blocks() {
        let mut dice = Dice::new(10);
        let triangles: Vec<_> = (0..2 * BLOCK_TRIANGLES + 1).map(|_| dice.triangle(1.0, 0.012)).collect();
        let layer = Layer::new(triangles.iter().copied().zip(0..), None);
        assert!(layer.blocks.len() > 2);
        let (stage, mut hits) = (Stage::new([layer.into()], -2.0, None), 0);
        for _ in 0..200 {
            let (origin, direction) = (dice.point(0.8), dice.point(1.0).normalize());
            let shares = triangles.iter().map(|triangle| triangle.crossing(origin, origin + 5.0 * direction));
            let nearest = shares
                .enumerate()
                .filter_map(|(place, share)| Some((share?.to_bits(), place)))
                .min()
                .map(|hit| hit.1);
            let met = if let Step::Surface { surface, .. } = stage.follow(origin, direction) {
                Some(surface)
            } else {
                None
            };
            assert_eq!(met, nearest);
            assert_eq!(stage.sees_sky(origin, direction), nearest.is_none() && direction.y > 0.0);
            hits += usize::from(met.is_some());
        }
        assert!((30..170).contains(&hits), "{hits}");
    }
}

//! The triangles that rays meet, over level soil, alone or as one tile of an endless field.

use std::time::Duration;

use glam::{Vec2, Vec3A, Vec3Swizzles};
use obvhs::{
    BvhBuildParams,
    cwbvh::{CwBvh, builder::build_cwbvh_from_tris},
    ray::{Ray, RayHit},
};

use crate::{
    collision::tile_shifts,
    geometry::{Aabb, Triangle},
};

/// A ray that stays level through this many tiles has found a gap that goes on for ever.
const MOST_TILES: usize = 10_000;
/// The gap left around surfaces, as a share of the stage's size.
const GAP_SHARE: f32 = 1e-5;

/// obvhs skips a box that ends within 0.0001 of a ray's origin, so each ray starts this far back.
const RUN_UP: f32 = 1e-3;

pub(super) enum Step {
    /// `normal` is on the side that the ray came from.
    Surface {
        surface: usize,
        triangle: usize,
        point: Vec3A,
        normal: Vec3A,
    },
    Soil(Vec3A),
    Escapes,
}

pub(crate) struct Stage {
    bvh: CwBvh,
    /// In the order of the BVH, each with its surface.
    triangles: Vec<(obvhs::triangle::Triangle, u32)>,
    /// From the soil to above the highest triangle. If periodic, it is exactly one tile across.
    bounds: Aabb,
    is_periodic: bool,
    gap: f32,
}

impl Stage {
    /// Each triangle comes with the number of its surface. There must be at least one.
    pub fn new(triangles: &[(Triangle, u32)], soil_height: f32, period: Option<Vec2>) -> Self {
        let mut bounds = triangles.iter().fold(Aabb::EMPTY, |all, entry| all.union(entry.0.bounds()));
        let gap = GAP_SHARE * bounds.size().max_element().max(f32::MIN_POSITIVE);
        if let Some(period) = period {
            let half = Vec3A::new(0.5 * period.x, 0.5 * bounds.size().y, 0.5 * period.y);
            bounds = Aabb { min: bounds.centre() - half, max: bounds.centre() + half };
        } else {
            bounds = bounds.inflated(gap);
        }
        (bounds.min.y, bounds.max.y) = (soil_height - gap, bounds.max.y.max(soil_height) + gap);

        // Whatever hangs over a tile's wall comes in again at the opposite one.
        let copies = |&(triangle, surface): &(Triangle, u32)| {
            tile_shifts(period, &triangle.bounds(), &bounds).map(move |shift| {
                // Through arrays, here and below, since obvhs may be built with another version of glam.
                let [v0, v1, v2] = triangle.shifted(shift).0.map(|corner| corner.to_array().into());
                (obvhs::triangle::Triangle { v0, v1, v2 }, surface)
            })
        };
        let (shapes, surfaces): (Vec<_>, Vec<_>) = triangles.iter().flat_map(copies).unzip();
        let bvh = build_cwbvh_from_tris(&shapes, BvhBuildParams::very_fast_build(), &mut Duration::default());
        let triangles = bvh
            .primitive_indices
            .iter()
            .map(|&index| (shapes[index as usize], surfaces[index as usize]))
            .collect();
        Self { bvh, triangles, bounds, is_periodic: period.is_some(), gap }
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

    /// What a ray meets next, other than the triangle that it has `left`.
    pub(super) fn follow(&self, mut origin: Vec3A, direction: Vec3A, mut left: Option<usize>) -> Step {
        let Aabb { min, max } = self.bounds;
        for _ in 0..MOST_TILES {
            let walls = Vec3A::select(direction.cmpgt(Vec3A::ZERO), max, min);
            let distances =
                Vec3A::select(direction.cmpeq(Vec3A::ZERO), Vec3A::INFINITY, (walls - origin) / direction);
            let axis = if self.is_periodic { distances.min_position() } else { 1 };
            let start = origin - direction * RUN_UP;
            let ray = Ray::new(
                start.to_array().into(),
                direction.to_array().into(),
                RUN_UP,
                RUN_UP + distances[axis].max(0.0),
            );

            let mut hit = RayHit::none();
            let distance_to = |ray: &Ray, index: usize| {
                if left == Some(index) { f32::INFINITY } else { self.triangles[index].0.intersect(ray) }
            };
            self.bvh.ray_traverse(ray, &mut hit, distance_to);
            if let Some((shape, surface)) = self.triangles.get(hit.primitive_id as usize) {
                let normal = Vec3A::from(shape.compute_normal().to_array()).normalize_or(direction);
                let (point, normal) = (start + direction * hit.t, normal * -normal.dot(direction).signum());
                return Step::Surface {
                    surface: *surface as usize,
                    triangle: hit.primitive_id as usize,
                    point,
                    normal,
                };
            }
            origin += direction * distances[axis].max(0.0);
            if axis == 1 {
                return if direction.y < 0.0 { Step::Soil(origin) } else { Step::Escapes };
            }
            (origin[axis], left) = (min[axis] + max[axis] - walls[axis], None);
        }
        Step::Escapes
    }
}

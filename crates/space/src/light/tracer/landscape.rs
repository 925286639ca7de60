//! The triangles that rays meet, over level soil, alone or as one tile of an endless field.

use std::sync::Arc;

use crownshy_base::{interrupt::Interrupt, maths::powi};
use glam::{Vec2, Vec3A, Vec3Swizzles};
use rand::{RngExt, rngs::Xoshiro256PlusPlus};

use super::bvh::{Bvh, Hit, Ray};
use crate::{
    collision::tile_shifts,
    geometry::{Aabb, Triangle},
    light::bands::{PAR, Spectrum},
};

/// A ray that stays level through this many tiles has found a gap that goes on for ever.
const MOST_TILES: usize = 10_000;
/// The gap left around surfaces, as a share of their distance from the origin, and at least of one unit.
const GAP_SHARE: f32 = 1e-5;

pub(super) enum Step {
    /// `normal` is on the side that the ray came from.
    Surface {
        surface: usize,
        point: Vec3A,
        normal: Vec3A,
        /// Whether that is the side from which its corners run anticlockwise.
        is_front: bool,
        clear_share: Spectrum,
    },
    Soil(Vec3A),
    Escapes,
}

/// Triangles in one BVH. What never moves can stay in a set of its own from day to day.
pub struct TriangleSet {
    bvh: Bvh,
    bounds: Option<Aabb>,
    longest_edge: f32,
    /// By surface, the share of light that goes straight through. Empty if all are opaque.
    clear_shares: Vec<Spectrum>,
}

/// The tile is centred on the origin, and as high as `content`.
fn tile_around(content: Aabb, period: Option<Vec2>) -> Aabb {
    period.map_or(content, |period| Aabb {
        min: Vec3A::new(-0.5 * period.x, content.min.y, -0.5 * period.y),
        max: Vec3A::new(0.5 * period.x, content.max.y, 0.5 * period.y),
    })
}

impl TriangleSet {
    /// Each triangle comes with the number of its surface.
    pub fn new(triangles: impl Iterator<Item = (Triangle, u32)>, period: Option<Vec2>) -> Self {
        let (mut placed, mut content, mut longest) = (Vec::new(), Aabb::EMPTY, Vec3A::ZERO);
        triangles.for_each(|(triangle, surface)| {
            let bounds = triangle.bounds();
            (content, longest) = (content.union(bounds), longest.max(bounds.size()));
            // Whatever hangs over a tile's wall comes in again at the opposite one.
            tile_shifts(period, &bounds, &tile_around(bounds, period))
                .for_each(|shift| placed.push((triangle.shifted(shift), surface)));
        });
        Self {
            bvh: Bvh::new(&placed),
            bounds: (!placed.is_empty()).then_some(content),
            longest_edge: longest.max_element(),
            clear_shares: Vec::new(),
        }
    }

    /// Each share is under 1.
    pub fn clear(self, clear_shares: Vec<Spectrum>) -> Self {
        Self { clear_shares, ..self }
    }

    fn clear_share(&self, hit: &Hit) -> Spectrum {
        self.clear_shares.get(hit.surface as usize).copied().unwrap_or_default()
    }

    /// Surfaces within `gap` of each other count once, as the two faces of a two-sided model should.
    #[inline]
    fn passed_share(&self, mut ray: Ray, gap: f32) -> Spectrum {
        if self.clear_shares.is_empty() {
            return Spectrum::splat(f32::from(!self.bvh.stops(&ray)));
        }
        let mut share = Spectrum::ONE;
        while let Some(hit) = self.bvh.first_hit(&ray) {
            let passed = hit.distance + gap.max(GAP_SHARE * (hit.distance + ray.origin.abs().max_element()));
            (ray.origin, ray.reach) = (ray.origin + ray.direction * passed, ray.reach - passed);
            share *= self.clear_share(&hit);
        }
        share
    }
}

pub struct Landscape {
    /// Ends `trace` early.
    pub interrupt: Interrupt,
    sets: Vec<Arc<TriangleSet>>,
    /// From the soil to above the highest triangle. If periodic, it is exactly one tile across.
    bounds: Aabb,
    is_periodic: bool,
    period: Option<Vec2>,
    soil_height: f32,
    gap: f32,
}

impl Landscape {
    /// The sets must have been made for the same `period`.
    pub fn new(
        sets: impl IntoIterator<Item = Arc<TriangleSet>>,
        soil_height: f32,
        period: Option<Vec2>,
    ) -> Self {
        let sets: Vec<_> = sets.into_iter().filter(|set| set.bounds.is_some()).collect();
        // Rounding grows with a triangle's size. A plant that stands far away must not change the gap.
        let longest_edge = sets.iter().map(|set| set.longest_edge).fold(0.0, f32::max);
        let content = sets.iter().filter_map(|set| set.bounds).reduce(Aabb::union);
        let mut bounds = tile_around(content.unwrap_or(Aabb::around([Vec3A::ONE])), period);
        let gap = GAP_SHARE * longest_edge.max(1.0);
        if period.is_none() {
            bounds = bounds.inflated(gap);
        }
        (bounds.min.y, bounds.max.y) = (soil_height - gap, bounds.max.y.max(soil_height) + gap);
        Self {
            interrupt: Interrupt::default(),
            sets,
            bounds,
            is_periodic: period.is_some(),
            period,
            soil_height,
            gap,
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.sets.is_empty()
    }

    pub(super) fn with(&self, set: &Arc<TriangleSet>) -> Self {
        Self::new([set].into_iter().chain(&self.sets).cloned(), self.soil_height, self.period)
    }

    pub fn with_soil_at(&self, height: f32) -> Self {
        Self::new(self.sets.iter().cloned(), height, self.period)
    }

    /// A square as wide as the landscape is large, so that a flat or thin landscape has an area too.
    pub(super) fn ground_area(&self) -> f64 {
        powi(f64::from(self.bounds.size().max_element()), 2)
    }

    /// Where a ray comes in, and its weight: the ground that the landscape shades from that direction, over `ground_area`.
    /// `shares` spreads the rays evenly over the top, and over the sides too unless the landscape is a tile.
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
        point + side * (0.5 * self.gap.max(GAP_SHARE * point.abs().max_element()))
    }

    /// What a ray meets next. It passes a clear surface by chance, which then colours its light.
    pub(super) fn follow(
        &self,
        mut origin: Vec3A,
        direction: Vec3A,
        light: &mut Spectrum,
        dice: &mut Xoshiro256PlusPlus,
    ) -> Step {
        loop {
            match self.next_step(origin, direction) {
                Step::Surface { point, normal, clear_share, .. }
                    if clear_share[PAR] > 0.0 && dice.random::<f32>() < clear_share[PAR] =>
                {
                    *light *= clear_share / clear_share[PAR];
                    origin = self.just_off(point, -normal);
                }
                step => return step,
            }
        }
    }

    fn next_step(&self, origin: Vec3A, direction: Vec3A) -> Step {
        self.through_tiles(Ray { origin, direction, reach: f32::INFINITY }, |mut ray| {
            let mut nearest = None;
            for set in &self.sets {
                if let Some(hit) = set.bvh.first_hit(&ray) {
                    (ray.reach, nearest) = (hit.distance, Some((set.clear_share(&hit), hit)));
                }
            }
            let (clear_share, Hit { distance, normal, surface }) = nearest?;
            let normal = normal.normalize_or(direction);
            Some(Step::Surface {
                surface: surface as usize,
                point: ray.origin + direction * distance,
                normal: normal * -normal.dot(direction).signum(),
                is_front: normal.dot(direction) < 0.0,
                clear_share,
            })
        })
    }

    /// The share of the light that gets straight through, up to `reach`, the sky or the soil.
    pub(in crate::light) fn passed_share(&self, origin: Vec3A, direction: Vec3A, reach: f32) -> Spectrum {
        let mut share = Spectrum::ONE;
        self.through_tiles(Ray { origin, direction, reach }, |ray| {
            let is_stopped = self.sets.iter().any(|set| {
                share *= set.passed_share(ray, self.gap);
                share[PAR] == 0.0
            });
            is_stopped.then_some(Step::Soil(origin))
        });
        share
    }

    /// Hands `meet` each stretch of a ray between the walls of the tile, until it meets something.
    fn through_tiles(&self, ray: Ray, mut meet: impl FnMut(Ray) -> Option<Step>) -> Step {
        let (Aabb { min, max }, Ray { mut origin, direction, mut reach }) = (self.bounds, ray);
        // Nothing stands between a lamp and the top of the plants, however many tiles lie there.
        if direction.y < 0.0 && origin.y > max.y {
            let distance = (max.y - origin.y) / direction.y;
            (origin, reach) = (origin + direction * distance, reach - distance);
        }
        if self.is_periodic {
            origin -= ((origin / (max - min)).map(f32::round) * (max - min)).with_y(0.0);
        }
        let walls = Vec3A::select(direction.cmpgt(Vec3A::ZERO), max, min);
        for _ in 0..MOST_TILES {
            let distances =
                Vec3A::select(direction.cmpeq(Vec3A::ZERO), Vec3A::INFINITY, (walls - origin) / direction);
            let axis = if self.is_periodic { distances.min_position() } else { 1 };
            let distance = distances[axis].max(0.0);
            if let Some(step) = meet(Ray { origin, direction, reach: distance.min(reach) }) {
                return step;
            } else if reach <= distance {
                break;
            }
            (origin, reach) = (origin + direction * distance, reach - distance);
            if axis == 1 {
                return if direction.y < 0.0 { Step::Soil(origin) } else { Step::Escapes };
            }
            origin[axis] = min[axis] + max[axis] - walls[axis];
        }
        Step::Escapes
    }
}

//! Lamps: small Lambertian sources, alone or repeated with an endless field.

use std::f32::consts::PI;

use glam::{Vec2, Vec3A};

/// Nearer than this, a lamp's own size keeps its light from rising further.
const LAMP_RADIUS_M: f32 = 0.05;
/// Copies count up to this many times a lamp's distance in height, which leaves out under 2% of a downlight.
const REACH_FACTOR: f32 = 8.0;
const MOST_TILES: f32 = 20.0;

#[derive(Clone, Copy, Debug)]
pub struct Lamp {
    pub position_m: Vec3A,
    /// A unit vector.
    pub aim: Vec3A,
    /// Its output, as the ground that it would light as brightly as all lamps light the scene's.
    pub ground_m2: f32,
}

#[derive(Clone, Debug, Default)]
pub struct Lamps {
    pub all: Vec<Lamp>,
    pub period_m: Option<Vec2>,
}

impl Lamps {
    /// The light on both faces of a surface if nothing were in the way, and the way to one lamp, drawn by its part in that.
    pub(super) fn draw_for(&self, point: Vec3A, normal: Vec3A, mut luck: f32) -> (f32, Vec3A) {
        let (mut sum, mut drawn) = (0.0, Vec3A::Y);
        for lamp in &self.all {
            for way in self.copies(lamp.position_m - point) {
                let (direction, square_m2) = (way.normalize_or(Vec3A::Y), way.length_squared());
                let factor =
                    lamp.ground_m2 * (-direction.dot(lamp.aim)).max(0.0) * direction.dot(normal).abs()
                        / (PI * square_m2.max(LAMP_RADIUS_M * LAMP_RADIUS_M));
                sum += factor;
                // What is left of the luck after each choice serves for the next.
                let chance = factor / sum.max(f32::MIN_POSITIVE);
                (luck, drawn) = if luck < chance {
                    (luck / chance, way)
                } else {
                    ((luck - chance) / (1.0 - chance), drawn)
                };
            }
        }
        (sum, drawn)
    }

    /// One lamp, drawn by its output.
    pub(super) fn draw(&self, luck: f32) -> Option<&Lamp> {
        let mut left_m2 = luck * self.all.iter().map(|lamp| lamp.ground_m2).sum::<f32>();
        let is_reached = |lamp: &&Lamp| {
            left_m2 -= lamp.ground_m2;
            left_m2 < 0.0
        };
        self.all.iter().find(is_reached).or(self.all.last())
    }

    fn copies(&self, way: Vec3A) -> impl Iterator<Item = Vec3A> {
        let period_m = self.period_m.unwrap_or_default();
        let tiles = |offset_m: f32, period_m: f32| match self.period_m {
            Some(_) => {
                let (nearest, count) = (
                    (-offset_m / period_m).round(),
                    (REACH_FACTOR * way.y.abs() / period_m).ceil().clamp(1.0, MOST_TILES),
                );
                (nearest - count) as i32..=(nearest + count) as i32
            }
            None => 0..=0,
        };
        let along_z = tiles(way.z, period_m.y);
        tiles(way.x, period_m.x).flat_map(move |i| {
            along_z.clone().map(move |k| way + Vec3A::new(i as f32 * period_m.x, 0.0, k as f32 * period_m.y))
        })
    }
}

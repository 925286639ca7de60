//! Paths that start on a surface and look for the light: that which obstacles scatter, and that on bare ground.

use std::{array::from_fn, f32::consts::TAU};

use glam::{Vec2, Vec3A};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

use super::{Lamps, Landscape, Optics, TriangleSet, evenly, lambertian, landscape::Step};
use crate::{
    geometry::Triangle,
    light::{BySource, SUN_POSITIONS, bands::Spectrum},
};

const MOST_BOUNCES: usize = 50;
const DARK: BySource<Spectrum> = [Spectrum::ZERO; 3];

/// The sources of light, and all that stands in their way.
pub struct Surroundings<'a> {
    /// One for the whole day, or one for each position of the sun.
    pub landscapes: Vec<Landscape>,
    /// A chamber has none.
    pub suns: Option<[Vec3A; SUN_POSITIONS]>,
    pub lamps: &'a Lamps,
    /// For each obstacle, which are the first surfaces of a landscape.
    pub obstacles: &'a [Optics],
    /// For each organ, which are the others.
    pub organs: Vec<Optics>,
    pub soil_reflectance: f32,
}

/// A direction with the same chance for every part of the sky. Its weight is then twice the cosine.
fn skyward(shares: Vec2) -> Vec3A {
    let (height, turn) = (shares.x.max(0.01), Vec2::from_angle(TAU * shares.y));
    let level = turn * (1.0 - height * height).sqrt();
    Vec3A::new(level.x, height, level.y)
}

impl Surroundings<'_> {
    pub(in crate::light) fn landscape(&self, position: usize) -> &Landscape {
        &self.landscapes[position % self.landscapes.len()]
    }

    /// Of surroundings that have no plants.
    pub(in crate::light) fn has_obstacles(&self) -> bool {
        !self.landscapes[0].is_empty()
    }

    /// Each triangle comes with the number of its organ.
    pub(in crate::light) fn with_plants(
        &self,
        triangles: &[(Triangle, u32)],
        organs: impl Iterator<Item = Optics>,
        soil_reflectance: f32,
    ) -> Self {
        let first = self.obstacles.len() as u32;
        let triangles = triangles.iter().map(|&(triangle, organ)| (triangle, first + organ));
        let plants = TriangleSet::new(triangles, self.lamps.period_m).into();
        let landscapes = self.landscapes.iter().map(|landscape| landscape.with(&plants)).collect();
        Self { landscapes, organs: organs.collect(), soil_reflectance, ..*self }
    }

    /// The light from each source on level ground, over its PAR in the open. `spot` places a point of the unit square there.
    pub fn on_the_ground(&self, spot: impl Fn(Vec2) -> Vec3A, rounds: u32, seed: u32) -> BySource<Spectrum> {
        let (mut dice, mut sums) = (Xoshiro256PlusPlus::seed_from_u64(seed.into()), DARK);
        let samples = rounds * SUN_POSITIONS as u32;
        for index in 0..samples {
            let (position, sample) =
                ((index / rounds) as usize, evenly(seed.wrapping_mul(samples).wrapping_add(index)));
            let (landscape, point) = (self.landscape(position), spot(Vec2::from_slice(&sample)));
            let upward = lambertian(Vec3A::Y, Vec2::from_slice(&sample[2..]));
            let passed = |direction| landscape.passed_share(point, direction, f32::INFINITY);
            let (lamplight, towards_lamp) = self.lamplight(landscape, (point, Vec3A::Y), &mut dice);
            let direct = [
                self.suns.map_or(Spectrum::ZERO, |suns| passed(suns[position])),
                passed(upward),
                lamplight * f32::from(towards_lamp.y > 0.0),
            ];
            let scattered = self.off_an_obstacle(position, point, upward, &mut dice);
            sums = from_fn(|source| sums[source] + direct[source] + scattered[source]);
        }
        sums.map(|sum| sum / samples as f32)
    }

    /// The light that comes back along a ray, if what it meets first is an obstacle. An evenly bright sky would give 1.
    pub(in crate::light) fn off_an_obstacle(
        &self,
        position: usize,
        mut origin: Vec3A,
        mut direction: Vec3A,
        dice: &mut Xoshiro256PlusPlus,
    ) -> BySource<Spectrum> {
        let (landscape, mut sums, mut tint) = (self.landscape(position), DARK, Spectrum::ONE);
        for bounce in 0..MOST_BOUNCES {
            let (Optics { reflectance, transmittance }, point, normal) =
                match landscape.follow(origin, direction, &mut tint, dice) {
                    Step::Surface { surface, point, normal, .. } if surface < self.obstacles.len() => {
                        (self.obstacles[surface], point, normal)
                    }
                    Step::Escapes => break,
                    _ if bounce == 0 => break,
                    Step::Soil(point) => {
                        (Optics { reflectance: self.soil_reflectance, transmittance: 0.0 }, point, Vec3A::Y)
                    }
                    Step::Surface { surface, point, normal, .. } => {
                        (self.organs[surface - self.obstacles.len()], point, normal)
                    }
                };
            if reflectance + transmittance == 0.0 {
                break;
            }
            for (sum, (light, is_on_near_face)) in
                sums.iter_mut().zip(self.direct(position, (point, normal), dice))
            {
                *sum += tint * light * if is_on_near_face { reflectance } else { transmittance };
            }
            let side = match dice.random::<f32>() {
                luck if luck < reflectance => normal,
                luck if luck < reflectance + transmittance => -normal,
                _ => break,
            };
            (origin, direction) =
                (landscape.just_off(point, side), lambertian(side, Vec2::new(dice.random(), dice.random())));
        }
        sums
    }

    /// One ray's estimate of the direct light from each source, and whether it falls on the face of `normal`.
    fn direct(
        &self,
        position: usize,
        (point, normal): (Vec3A, Vec3A),
        dice: &mut Xoshiro256PlusPlus,
    ) -> BySource<(Spectrum, bool)> {
        let landscape = self.landscape(position);
        let from = |direction: Vec3A, weight: f32| {
            let cosine = normal.dot(direction);
            let start = landscape.just_off(point, normal * cosine.signum());
            (landscape.passed_share(start, direction, f32::INFINITY) * cosine.abs() * weight, cosine > 0.0)
        };
        let (lamplight, towards_lamp) = self.lamplight(landscape, (point, normal), dice);
        // Trackers stand as they do for one position of the sun. Otherwise any will serve.
        let position = if self.landscapes.len() > 1 {
            position
        } else {
            dice.random_range(0..SUN_POSITIONS as u32) as usize
        };
        [
            self.suns.map_or((Spectrum::ZERO, true), |suns| from(suns[position], suns[position].y.recip())),
            from(skyward(Vec2::new(dice.random(), dice.random())), 2.0),
            (lamplight, towards_lamp.dot(normal) > 0.0),
        ]
    }

    /// The light of all lamps as one of them tells it, and the direction to that one.
    pub(super) fn lamplight(
        &self,
        landscape: &Landscape,
        (point, normal): (Vec3A, Vec3A),
        dice: &mut Xoshiro256PlusPlus,
    ) -> (Spectrum, Vec3A) {
        let Some((light, way)) = self.lamps.draw_for(point, normal, dice) else {
            return (Spectrum::ZERO, Vec3A::Y);
        };
        let direction = way.normalize_or(Vec3A::Y);
        let side = normal.dot(direction).signum();
        (
            light * landscape.passed_share(landscape.just_off(point, normal * side), direction, way.length()),
            direction,
        )
    }
}

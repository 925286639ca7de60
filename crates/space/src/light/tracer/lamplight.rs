//! The lamps' direct light on the plants. Rays from the lamps each carry a part of their light, so a canopy can take no
//! more than there is. They would miss seedlings, which take little of it and so send rays to the lamps instead.

use glam::{Vec2, Vec3A};
use rand::{SeedableRng, rngs::Xoshiro256PlusPlus};
use rayon::prelude::*;

use super::{Surroundings, evenly, lambertian, landscape::Step};
use crate::{geometry::Triangle, light::bands::Spectrum};

/// These find how many rays from the lamps it takes to meet the plants once. Beyond the second, the plants send them.
const TRIAL_RAYS: u32 = 512;
const MOST_RAYS_PER_HIT: u32 = 6;

pub(in crate::light) struct LampHit {
    /// An organ's faces are twice its number, and the next.
    pub face: u32,
    pub light_m2: Spectrum,
    pub towards_lamp: Vec3A,
}

enum End {
    Plant(LampHit),
    Soil(Spectrum),
}

/// Each item's share of the sum, added to those before it.
fn running_shares(amounts: impl Iterator<Item = f32>) -> (Vec<f64>, f32) {
    let mut sum = 0.0;
    let so_far = Vec::from_iter(amounts.map(|amount| {
        sum += f64::from(amount);
        sum
    }));
    (so_far.into_iter().map(|so_far| so_far / sum).collect(), sum as f32)
}

fn index_at(running_shares: &[f64], share: f64) -> usize {
    running_shares.partition_point(|&so_far| so_far <= share).min(running_shares.len() - 1)
}

impl Surroundings<'_> {
    /// About so many hits on the plants' triangles. If the rays came from the lamps, also all that they left on the soil.
    pub(in crate::light) fn lamplight_on_plants(
        &self,
        plants: &[(Triangle, u32)],
        hits: u32,
        seed: u32,
    ) -> (Vec<LampHit>, Option<Spectrum>) {
        let (shares, all_m2) = running_shares(self.lamps.all.iter().map(|lamp| lamp.ground_m2));
        let cast = |number: u32, rays: u32| {
            let [radial, turn, choice, _] = evenly(number);
            let lamp = &self.lamps.all[index_at(&shares, choice.into())];
            let direction = lambertian(lamp.aim, Vec2::new(radial, turn));
            let (mut light_m2, mut dice) =
                (lamp.spectrum * all_m2 / rays as f32, Xoshiro256PlusPlus::seed_from_u64(number.into()));
            match self.landscape(number as usize).follow(lamp.position_m, direction, &mut light_m2, &mut dice)
            {
                Step::Surface { surface, is_front, .. } => {
                    let face = 2 * surface.checked_sub(self.obstacles.len())? as u32 + u32::from(!is_front);
                    Some(End::Plant(LampHit { face, light_m2, towards_lamp: -direction }))
                }
                Step::Soil(_) => Some(End::Soil(light_m2)),
                Step::Escapes => None,
            }
        };
        let first = seed.wrapping_mul(1 << 16) >> 1;
        let is_hit = |&number: &u32| matches!(cast(number, TRIAL_RAYS), Some(End::Plant(_)));
        let met = (first..first + TRIAL_RAYS).filter(is_hit).count() as u64;
        if met < (TRIAL_RAYS / MOST_RAYS_PER_HIT).into() {
            return (self.seek_lamps(plants, hits, first), None);
        }
        let rays = (u64::from(hits) * u64::from(TRIAL_RAYS) / met) as u32;
        let numbers =
            (0..rays).into_par_iter().with_min_len(1024).map(|ray| ray.wrapping_add(first + TRIAL_RAYS));
        let (mut on_plants, mut on_soil_m2) = (Vec::new(), Spectrum::ZERO);
        for end in numbers.filter_map(|number| cast(number, rays)).collect::<Vec<_>>() {
            match end {
                End::Plant(hit) => on_plants.push(hit),
                End::Soil(light_m2) => on_soil_m2 += light_m2,
            }
        }
        (on_plants, Some(on_soil_m2))
    }

    /// From points that are spread evenly over the triangles.
    fn seek_lamps(&self, plants: &[(Triangle, u32)], rays: u32, first: u32) -> Vec<LampHit> {
        let (shares, all_m2) = running_shares(plants.iter().map(|(triangle, _)| triangle.area()));
        let seek = |ray: u32| {
            let (number, offset) = (ray.wrapping_add(first), f64::from(evenly(first)[0]));
            let (triangle, organ) = &plants[index_at(&shares, (f64::from(ray) + offset) / f64::from(rays))];
            let ([a, b, c], [along, across, ..]) = (triangle.0, evenly(number));
            let spot =
                (a.lerp(b.lerp(c, across), along.sqrt()), triangle.scaled_normal().normalize_or(Vec3A::Y));
            let mut dice = Xoshiro256PlusPlus::seed_from_u64(number.into());
            let (light, towards_lamp) = self.lamplight(self.landscape(ray as usize), spot, &mut dice);
            let face = 2 * organ + u32::from(towards_lamp.dot(spot.1) < 0.0);
            LampHit { face, light_m2: light * all_m2 / rays as f32, towards_lamp }
        };
        (0..rays).into_par_iter().with_min_len(1024).map(seek).collect()
    }
}

//! Rays from the lamps to the plants. Each carries a part of its lamp's light, so plants can get no more than there is.

use std::f32::consts::PI;

use crownshy_base::maths::{asin, atan2, sin};
use glam::{FloatExt, Vec2, Vec3A};
use rand::{SeedableRng, rngs::Xoshiro256PlusPlus};
use rayon::prelude::*;

use super::{Lamp, Surroundings, evenly, lambertian, landscape::Step};
use crate::{geometry::Aabb, light::bands::Spectrum};

/// These find how many rays it takes to meet the plants often enough.
const TRIAL_RAYS: u32 = 256;
/// Rays that miss cost little, but among seedlings nearly all do.
const MOST_RAYS_PER_HIT: u32 = 8;

pub(in crate::light) struct LampHit {
    /// An organ's faces are twice its number, and the next.
    pub face: u32,
    pub light_m2: Spectrum,
    pub towards_lamp: Vec3A,
}

/// The part of a lamp's light that can reach the plants, as a range of the shares that `lambertian` takes.
struct Sector {
    low: Vec2,
    high: Vec2,
}

impl Sector {
    const WHOLE: Self = Self { low: Vec2::ZERO, high: Vec2::ONE };

    /// Seen along the lamp's aim, its directions fill a disc evenly. The plants lie within a circle on that.
    fn towards(plants: Aabb, lamp: &Lamp) -> Self {
        let (way, radius_m) = (plants.centre() - lamp.position_m, 0.5 * plants.size().length());
        if way.length() <= radius_m {
            return Self::WHOLE;
        }
        let (across, other) = lamp.aim.any_orthonormal_pair();
        let centre = Vec2::new(way.dot(across), way.dot(other)) / way.length();
        let (radius, distance) = (2.0 * sin(0.5 * asin(radius_m / way.length())), centre.length());
        let half_turn = if radius < distance { asin(radius / distance) / (2.0 * PI) } else { 0.5 };
        let (turn, [inner, outer]) = (
            atan2(centre.y, centre.x) / (2.0 * PI),
            [distance - radius, distance + radius].map(|edge| edge.clamp(0.0, 1.0)),
        );
        Self {
            low: Vec2::new(inner * inner, turn - half_turn),
            high: Vec2::new(outer * outer, turn + half_turn),
        }
    }
}

impl Surroundings<'_> {
    /// About so many hits, on the plants that lie within `plants`, and the PAR that the same rays leave on the soil.
    pub(in crate::light) fn lamplight_on_plants(
        &self,
        plants: Aabb,
        hits: u32,
        seed: u32,
    ) -> (Vec<LampHit>, f32) {
        let mut all_m2 = 0.0;
        let aim = |lamp: &Lamp| {
            let sector =
                if self.lamps.period_m.is_some() { Sector::WHOLE } else { Sector::towards(plants, lamp) };
            all_m2 += lamp.ground_m2 * (sector.high - sector.low).element_product();
            (sector, all_m2)
        };
        let sectors: Vec<(Sector, f32)> = self.lamps.all.iter().map(aim).collect();
        if all_m2 == 0.0 || hits == 0 {
            return Default::default();
        }
        // What ends on the soil is `Some(None)`.
        let cast = |number: u32, rays: u32| {
            let [radial, turn, choice, _] = evenly(number);
            let index = sectors.partition_point(|sector| sector.1 <= choice * all_m2).min(sectors.len() - 1);
            let (lamp, Sector { low, high }) = (&self.lamps.all[index], &sectors[index].0);
            let direction =
                lambertian(lamp.aim, Vec2::new(low.x.lerp(high.x, radial), low.y.lerp(high.y, turn)));
            let (mut light_m2, mut dice) =
                (lamp.spectrum * all_m2 / rays as f32, Xoshiro256PlusPlus::seed_from_u64(number.into()));
            match self.landscape(number as usize).follow(lamp.position_m, direction, &mut light_m2, &mut dice)
            {
                Step::Surface { surface, is_front, .. } => {
                    let face = 2 * surface.checked_sub(self.obstacles.len())? as u32 + u32::from(!is_front);
                    Some(Some(LampHit { face, light_m2, towards_lamp: -direction }))
                }
                Step::Soil(_) => Some(None),
                Step::Escapes => None,
            }
        };
        let first = seed.wrapping_mul(1 << 16) >> 1;
        let met = (first..first + TRIAL_RAYS).filter_map(|number| cast(number, TRIAL_RAYS)?).count() as u64;
        let rays = (u64::from(hits) * u64::from(TRIAL_RAYS)
            / met.max((TRIAL_RAYS / MOST_RAYS_PER_HIT).into())) as u32;
        let numbers =
            (0..rays).into_par_iter().with_min_len(1024).map(|ray| ray.wrapping_add(first + TRIAL_RAYS));
        let ends: Vec<Option<LampHit>> = numbers.filter_map(|number| cast(number, rays)).collect();
        let on_soil_m2 = ends.iter().filter(|end| end.is_none()).count() as f32 * all_m2 / rays as f32;
        (ends.into_iter().flatten().collect(), on_soil_m2)
    }
}

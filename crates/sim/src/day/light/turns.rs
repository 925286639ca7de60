//! Which organs get new rays on a day, and how many. The rest keep their last exposure, which lasts
//! since it is a share of the day's light.

use super::{Foliage, Lately, Parts};
use crate::physiology::allometry::CM2_PER_M2;

/// What one round of `Surroundings::exposure` costs, roughly.
const RAYS_PER_ROUND: f32 = 9.0;
/// However small a plant is, its blades share this many rounds.
const LEAST_ROUNDS_PER_PLANT: f32 = 18.0;
const MOST_ROUNDS: f32 = 10_000.0;
/// A plant whose area earns it more rounds than that changes slowly, and has its turn once in so many days.
const LARGE_PLANTS_EVERY_DAYS: u32 = 2;
/// A tree's crown changes more slowly still, once it earns this many.
const TREE_ROUNDS: f32 = 150.0;
const TREES_EVERY_DAYS: u32 = 8;
/// Nothing grows by light while there is no blade, or in a tree's winter.
const BARE_EVERY_DAYS: u32 = 16;
/// Blades in deep shade add little sugar and little noise.
const DEEP_SHADE_SHARE: f32 = 0.2;
const SHADED_BLADES_EVERY_DAYS: u32 = 4;
/// So do other organs. The largest wait the first of these, and the smallest the second.
const OTHER_ORGANS_EVERY_DAYS: [u32; 2] = [6, 18];
/// Scattered light is the dearest to find, so it waits while it is a minor share of a blade's. Under film it is not.
const SCATTERED_EVERY_TURNS: u32 = 3;
const MINOR_SHARE: f32 = 0.5;

/// One plant on one day.
pub(super) struct Turns {
    day: u32,
    every_days: u32,
    leaf_m2: f32,
    rounds_per_m2: f32,
}

/// One organ on that day.
pub(super) struct Turn {
    pub is_due: bool,
    pub every_days: u32,
    pub rounds: u32,
    /// The scattered light that it keeps.
    pub scattered: Option<f32>,
}

impl Turns {
    pub fn new((plant, parts, is_dormant): &Foliage, rays_per_leaf_cm2: f32, day: u32) -> Self {
        let is_active = !is_dormant && parts.iter().any(|part| part.0.kind.is_lamina());
        let leaf_m2: f32 = parts.iter().map(|(_, form, ..)| form.size.area_m2).sum();
        let rounds_per_m2 = rays_per_leaf_cm2 * CM2_PER_M2 / RAYS_PER_ROUND;
        let every_days = match is_active {
            false => BARE_EVERY_DAYS,
            true if plant.species.is_perennial() && rounds_per_m2 * leaf_m2 > TREE_ROUNDS => TREES_EVERY_DAYS,
            true if rounds_per_m2 * leaf_m2 > LEAST_ROUNDS_PER_PLANT => LARGE_PLANTS_EVERY_DAYS,
            true => 1,
        };
        Self { day, every_days, leaf_m2, rounds_per_m2 }
    }

    pub fn changes_daily(&self) -> bool {
        self.every_days <= LARGE_PLANTS_EVERY_DAYS
    }

    /// Plants share their days, so that on others the scene need not be built at all.
    pub fn is_due(&self) -> bool {
        self.day.is_multiple_of(self.every_days)
    }

    pub fn of(&self, &(organ, _, lately, _): &Parts, area_m2: f32) -> Turn {
        let is_blade = organ.kind.is_lamina();
        let share_of_least = if is_blade { area_m2 / self.leaf_m2.max(f32::MIN_POSITIVE) } else { 0.0 };
        let daily_rounds = (self.rounds_per_m2 * area_m2).max(LEAST_ROUNDS_PER_PLANT * share_of_least);
        let [fewest_days, most_days] = OTHER_ORGANS_EVERY_DAYS;
        let own_days = match lately {
            _ if !is_blade => (daily_rounds.recip() as u32).clamp(fewest_days, most_days),
            Some(Lately { light_share: ..DEEP_SHADE_SHARE, .. }) => SHADED_BLADES_EVERY_DAYS,
            _ => 1,
        };
        let every_turns = own_days.div_ceil(self.every_days);
        let is_one_in =
            |turns: u32| (organ.lineage.0 as u32 % turns + self.day / self.every_days).is_multiple_of(turns);
        let keeps_scattered = own_days == 1 && !is_one_in(SCATTERED_EVERY_TURNS);
        Turn {
            is_due: self.is_due() && is_one_in(every_turns),
            every_days: every_turns * self.every_days,
            rounds: daily_rounds.round().clamp(1.0, MOST_ROUNDS) as u32,
            scattered: lately
                .filter(|lately| keeps_scattered && lately.scattered < MINOR_SHARE * lately.light_share)
                .map(|lately| lately.scattered),
        }
    }
}

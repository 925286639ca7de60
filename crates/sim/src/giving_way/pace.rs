//! A plant that presses on its neighbours changes its shape in steps of some days, since each step tests all that moves.
//!
//! Its mass still grows daily. Each step takes the size that is due half-way to the next, so that on average none lags.

use super::{Solver, cache::CachedOrgan, requests::SHORTENED_SHARE};
use crate::plant::{Contact, Key, Lineage};

/// A plant is crowded while one of its organs has given way to another plant within so many days.
const LATELY_DAYS: u32 = 12;
/// So is one with more internodes than this, as a tree has.
const TREE_INTERNODES: usize = 400;

impl Solver {
    /// The days until a plant's next step, or `None` if it takes none today. Plants take theirs on different days.
    pub(crate) fn step_today(&self, plant: u32, lineage: Lineage, day: u32) -> Option<u32> {
        let step_days = self.step_days(plant, day);
        let turn = (lineage.share(Key::Step) * step_days as f32) as u32;
        (day + turn).is_multiple_of(step_days).then_some(step_days)
    }

    /// The share of its expansion that an organ takes between steps: as much as last found room.
    pub(crate) fn share_between_steps(&self, contact: &Contact) -> f32 {
        match () {
            _ if self.is_within_a_step(contact.waited_day) => 0.0,
            _ if self.is_within_a_step(contact.shortened_day) => SHORTENED_SHARE,
            _ => 1.0,
        }
    }

    /// Day 0 stands for never.
    pub(super) fn is_within_a_step(&self, day: u32) -> bool {
        day > 0 && day + self.crowded_step_days >= self.day
    }

    pub(super) fn step_days(&self, plant: u32, day: u32) -> u32 {
        let met_a_neighbour = |CachedOrgan { contact, has_fallen, .. }: &CachedOrgan| {
            let last_day = contact.bent_day.max(contact.shortened_day).max(contact.waited_day);
            !has_fallen
                && last_day + LATELY_DAYS >= day
                && contact
                    .gave_way_to
                    .is_some_and(|other| self.body(other).is_some() && self.plant_of(other) != plant)
        };
        let is_crowded = self.organs.groups.get(plant as usize).is_some_and(|organs| {
            organs
                .iter()
                .filter(|organ| !organ.has_fallen && organ.kind.is_stem())
                .nth(TREE_INTERNODES)
                .is_some()
                || organs.iter().any(met_a_neighbour)
        });
        if is_crowded { self.crowded_step_days } else { 1 }
    }
}

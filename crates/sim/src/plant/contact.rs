//! What giving way has done to an organ and to its plant.

use bevy_ecs::component::Component;
use glam::Vec3;

use super::{OrganId, OrganKind};

/// What contact has done to an organ.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
pub struct Contact {
    /// Its bend when the day began, or `None` if it was not yet shown.
    pub dawn_bend_rad: Option<Vec3>,
    /// How its bend changed yesterday.
    pub last_turn_rad: Vec3,
    /// The last day on which it bent, was shortened or waited; 0 for never.
    pub bent_day: u32,
    pub shortened_day: u32,
    pub waited_day: u32,
    /// Counts the changes to its body.
    pub revision: u32,
    pub sleep: Option<Sleep>,
    pub gave_way_to: Option<OrganId>,
}

/// A blocked organ is not tried again while what blocked it stays as it was.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sleep {
    pub until_day: u32,
    /// The organ in the way and its revision, or `None` for something fixed.
    pub blocker: Option<(OrganId, u32)>,
}

/// How many of a plant's organs have ever given way, and how.
#[derive(Component, Clone, Copy, Debug, Default)]
pub(crate) struct ContactCounts {
    pub gave_way: u32,
    pub bent: u32,
    pub shortened: u32,
    pub waited: u32,
    /// Counts each time, not each organ.
    pub seniors_moved: u32,
}

impl ContactCounts {
    /// Counts an organ for each thing that it has now done for the first time.
    pub fn add(&mut self, before: &Contact, now: &Contact) {
        let [before, now] =
            [before, now].map(|contact| [contact.bent_day, contact.shortened_day, contact.waited_day]);
        self.gave_way += u32::from(before == [0; 3] && now != [0; 3]);
        for (way, count) in [&mut self.bent, &mut self.shortened, &mut self.waited].into_iter().enumerate() {
            *count += u32::from(before[way] == 0 && now[way] != 0);
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum Obstruction {
    Ground,
    Obstacle,
    OwnPlant(OrganKind),
    Neighbour(OrganKind),
}

/// The expansion that found no room when it was due, by the kind of organ and what was in its way.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Losses(pub Vec<(OrganKind, Obstruction, f64)>);

impl Losses {
    pub fn add(&mut self, kind: OrganKind, obstruction: Obstruction, mass_g: f64) {
        match self.0.iter_mut().find(|loss| (loss.0, loss.1) == (kind, obstruction)) {
            Some(loss) => loss.2 += mass_g,
            None => self.0.push((kind, obstruction, mass_g)),
        }
    }
}

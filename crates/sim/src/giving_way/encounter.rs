//! The record of who gave way to whom.

use std::sync::Arc;

use crownshy_space::geometry::{Pose, Shape};

use super::{Fixture, Solver, contacts::Blocker};
use crate::plant::{Obstruction, OrganId};

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum Concession {
    Bent,
    Shortened,
    Waited,
}

/// One organ giving way, once.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Encounter {
    pub organ: OrganId,
    /// The organ itself, or the stalk below it that bent for it.
    pub joint: OrganId,
    /// It met another organ, or else a fixture.
    pub met: Option<OrganId>,
    pub fixture: Option<Fixture>,
    pub concession: Concession,
    /// Whether it was pushed aside by a later organ.
    pub was_pushed: bool,
    /// Where it would have stood, unless it never got so far as to try.
    #[serde(skip)]
    pub wanted: Option<(Arc<Shape>, Pose)>,
}

impl Solver {
    /// What held an organ back, unless it only waits for its parent to be shown.
    pub(crate) fn obstruction(&self, id: OrganId) -> Option<Obstruction> {
        let (organ, seat) = (self.organ(id), self.seat_frame(id)?);
        let Some(other) = organ.contact.gave_way_to else {
            let reach_m = organ.form.size.length_m + 0.01;
            let is_near_obstacle =
                self.obstacles.surfaces.space.bounds().inflated(reach_m).contains_point(seat.position);
            return Some(if is_near_obstacle { Obstruction::Obstacle } else { Obstruction::Ground });
        };
        let (other, body) = (self.organs.get(other)?, self.body(other)?);
        // An organ of its own plant that is out of its reach was met as a copy in the next tile.
        let is_own = other.plant == organ.plant
            && body.bounds.inflated(organ.form.size.length_m + 0.01).contains_point(seat.position);
        Some(if is_own { Obstruction::OwnPlant(other.kind) } else { Obstruction::Neighbour(other.kind) })
    }

    /// The bend that an organ is about to try, from where it now stands.
    pub(super) fn bending(&self, organ: OrganId, joint: OrganId, blocker: Blocker) -> Encounter {
        let wanted = self.body(organ).map(|body| (body.shape.clone(), body.pose));
        let (met, fixture) = (blocker.organ(), blocker.fixture());
        Encounter { organ, joint, met, fixture, concession: Concession::Bent, was_pushed: false, wanted }
    }

    pub(super) fn concede(&mut self, encounter: Encounter) {
        self.organ_mut(encounter.organ).contact.gave_way_to = encounter.met;
        let (day, contact) = (self.day, &mut self.organ_mut(encounter.joint).contact);
        let last_day = match encounter.concession {
            Concession::Bent => &mut contact.bent_day,
            Concession::Shortened => &mut contact.shortened_day,
            Concession::Waited => &mut contact.waited_day,
        };
        (*last_day, contact.gave_way_to) = (day, encounter.met);
        self.encounters.extend(encounter.wanted.is_some().then_some(encounter));
    }
}

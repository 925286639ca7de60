use std::sync::Arc;

use super::Canopy;
use crate::{
    geometry::{Pose, Shape},
    growth::OrganId,
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Concession {
    Bent,
    Shortened,
    Waited,
}

/// One organ giving way, once.
#[derive(Clone, Debug)]
pub(crate) struct Encounter {
    pub organ: OrganId,
    /// The organ itself, or the stalk below it that bent for it.
    pub joint: OrganId,
    /// `None` for the ground or an obstacle.
    pub met: Option<OrganId>,
    pub concession: Concession,
    /// Whether it was pushed aside by a later organ.
    pub was_pushed: bool,
    /// Where it would have stood, unless it never got so far as to try.
    pub wanted: Option<(Arc<Shape>, Pose)>,
}

impl Canopy {
    /// The bend that an organ is about to try, from where it now stands.
    pub(super) fn bending(&self, organ: OrganId, joint: OrganId, met: Option<OrganId>) -> Encounter {
        let wanted = self.body(organ).map(|body| (body.shape.clone(), body.pose));
        Encounter { organ, joint, met, concession: Concession::Bent, was_pushed: false, wanted }
    }

    pub(super) fn concede(&mut self, encounter: Encounter) {
        self.limbs[encounter.organ].history.gave_way_to = encounter.met;
        let limb = &mut self.limbs[encounter.joint];
        let (history, counts) = (&mut limb.history, &mut self.counts[limb.plant as usize]);
        counts.gave_way += u32::from([history.bent_day, history.shortened_day, history.waited_day] == [0; 3]);
        counts.seniors_moved += u32::from(encounter.was_pushed);
        let (last_day, count) = match encounter.concession {
            Concession::Bent => (&mut history.bent_day, &mut counts.bent),
            Concession::Shortened => (&mut history.shortened_day, &mut counts.shortened),
            Concession::Waited => (&mut history.waited_day, &mut counts.waited),
        };
        *count += u32::from(*last_day == 0);
        (*last_day, history.gave_way_to) = (self.day, encounter.met);
        self.encounters.extend(encounter.wanted.is_some().then_some(encounter));
    }
}

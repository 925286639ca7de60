//! Which contacts break the promise: all but those inside a joint.

use crownshy_space::{
    collision::{Body, CLEARANCE_M, Grouped, Joints, Neighbour, Probe, Space, joint_reach_m},
    geometry::{Aabb, Pose, Sphere},
};

use super::{CachedOrgan, Fixture, Solver};
use crate::plant::OrganId;

/// We use a little less than the promised reach, so that rounding in an export cannot matter.
const JOINT_SAFETY: f32 = 0.97;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Blocker {
    /// It is older than every organ.
    Fixed(Fixture),
    Organ(Neighbour),
}

impl Blocker {
    pub fn neighbour(self) -> Option<Neighbour> {
        if let Self::Organ(other) = self { Some(other) } else { None }
    }

    pub fn organ(self) -> Option<OrganId> {
        self.neighbour().map(|other| other.id)
    }

    pub fn fixture(self) -> Option<Fixture> {
        if let Self::Fixed(fixture) = self { Some(fixture) } else { None }
    }
}

impl Solver {
    /// The ids of all organs that touch another or the ground. Empty unless collisions are off.
    pub fn touching_organs(&mut self) -> Vec<OrganId> {
        let shown: Vec<OrganId> = self.space.bodies().map(|(id, _)| id).collect();
        shown.into_iter().filter(|&id| self.first_blocker(id, |_, _| true).is_some()).collect()
    }

    /// Anything fixed, or else the earliest organ that a shown organ touches, of those that `matter`.
    pub(super) fn first_blocker(
        &mut self,
        id: OrganId,
        matter: impl Fn(&Grouped<CachedOrgan>, &Neighbour) -> bool,
    ) -> Option<Blocker> {
        if let Some(fixture) = self.fixture_met(id, None) {
            return Some(Blocker::Fixed(fixture));
        }
        let Self { organs, space, probe, transaction, .. } = self;
        let (body, near) = (space.body(id)?, &mut transaction.near);

        space.near(&body.bounds, &mut probe.funnel, near);
        let is_touched = |other: &Neighbour| {
            (other.id != id || other.is_copy())
                && matter(organs, other)
                && probe.boxes_meet(&space.detection, body, other)
                && touches(organs, space, probe, (id, body), other)
        };
        Neighbour::first(near, is_touched).map(Blocker::Organ)
    }
}

/// Whether an organ would touch a neighbour outside their joints, if it had this body.
pub(super) fn touches(
    organs: &Grouped<CachedOrgan>,
    space: &Space,
    probe: &mut Probe,
    (id, body): (OrganId, &Body),
    neighbour: &Neighbour,
) -> bool {
    space.body(neighbour.id).is_some_and(|other| {
        let joints = || joints(organs, (id, &body.pose, &body.bounds), (neighbour, &other.pose));
        probe.touches(&space.detection, (id, body), (neighbour, other), joints)
    })
}

/// Whether `ancestor` is `id` or carries it.
pub(super) fn carries(organs: &Grouped<CachedOrgan>, ancestor: OrganId, id: OrganId) -> bool {
    std::iter::successors(Some(id), |&id| organs[id].parent).find(|&id| id <= ancestor) == Some(ancestor)
}

pub(super) fn joints(
    organs: &Grouped<CachedOrgan>,
    (id, pose, our_bounds): (OrganId, &Pose, &Aabb),
    (neighbour, their_pose): (&Neighbour, &Pose),
) -> Joints {
    if !organs.are_together(id, neighbour.id) || neighbour.is_copy() {
        return Joints::default();
    }
    let (ours, theirs) = (&organs[id], &organs[neighbour.id]);
    if ours.kind.is_lamina() && theirs.kind.is_lamina() {
        return Joints::default();
    }
    let radius_m = |organ: &CachedOrgan| if organ.kind.is_stalk() { organ.form.size.radius_m } else { 0.0 };
    let joint = |organ: &CachedOrgan, pose: &Pose| {
        let reach_m =
            joint_reach_m(radius_m(organ), organ.parent.map_or(0.0, |parent| radius_m(&organs[parent])));
        Sphere { centre: pose.position, radius: reach_m * JOINT_SAFETY }
    };
    let (ids, bounds) = ([id, neighbour.id], [our_bounds, &neighbour.bounds]);
    let spheres = [joint(ours, pose), joint(theirs, their_pose)];
    // Most joints are out of the other organ's reach, which is sooner seen than who descends from whom.
    Joints::between(spheres, |side| {
        spheres[side].overlaps(&bounds[1 - side].inflated(2.0 * CLEARANCE_M))
            && carries(organs, ids[1 - side], ids[side])
    })
}

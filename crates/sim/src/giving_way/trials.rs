//! Trying one bend after another on a joint, and learning from each that fails.

use crownshy_space::{
    collision::{Body, CLEARANCE_M, DetectionStage, Neighbour, Probe, cores_cross},
    geometry::{Aabb, Pose, Sphere},
};
use glam::{Vec3, Vec3Swizzles};

use super::{
    Solver,
    contacts::{joints, touches},
};
use crate::plant::{Form, OrganId, Seat};

/// A joint that carries more organs than this is too stiff to dodge.
const MOST_CARRIED: usize = 120;

/// A shown organ, and its pose in the frame of the joint that carries it.
#[derive(Clone, Copy)]
struct Rider {
    id: OrganId,
    pose: Pose,
}

/// The shown organs on one joint, and what they might touch.
pub(super) struct Trials {
    pub joint: OrganId,
    pub seat: Pose,
    /// The one that failed last comes first.
    riders: Vec<Rider>,
    /// The way that each blade faces in the joint's frame, and the lowest that it may come to face.
    facings: Vec<(Vec3, f32)>,
    /// Who has met what so far, and is likely to again. The latest comes first.
    contacts: Vec<(Rider, Neighbour)>,
    /// For a lone organ, all that it could touch at any bend.
    within_reach: Option<Vec<Neighbour>>,
    /// Whether a lone organ has come to the fixed list of bends, most of which fail.
    is_guessing: bool,
}

impl Trials {
    pub fn organs(&self) -> impl Iterator<Item = OrganId> {
        self.riders.iter().map(|rider| rider.id)
    }

    pub fn met(&self) -> impl Iterator<Item = &Neighbour> {
        self.contacts.iter().map(|contact| &contact.1)
    }

    /// Whether no blade would be turned face down.
    pub fn stays_face_up(&self, joint_pose: &Pose) -> bool {
        self.facings.iter().all(|&(facing, lowest)| (joint_pose.rotation * facing).y >= lowest)
    }

    pub fn carries(&self, id: OrganId) -> bool {
        self.organs().any(|organ| organ == id)
    }
}

impl Solver {
    pub(super) fn start_trials(&mut self, joint: OrganId, culprit: OrganId) -> Option<Trials> {
        let (mut riders, mut facings) = (vec![Rider { id: joint, pose: Pose::IDENTITY }], Vec::new());
        let mut index = 0;
        while let Some(&Rider { id, pose }) = riders.get(index) {
            let organ = self.organ(id);
            if organ.kind.is_lamina() {
                facings.push((pose.rotation * Vec3::Z, (self.body(id)?.pose.rotation * Vec3::Z).y.min(0.0)));
            }
            for child in organ
                .children
                .iter()
                .filter(|&&child| self.body(child).is_some())
                .map(|&child| self.organ(child))
                // The first root stands in the soil, and does not turn with the stem.
                .filter(|child| !matches!(child.seat, Seat::Ground(_)))
            {
                riders.push(Rider {
                    id: child.id,
                    pose: child.form.on(&child.seat.frame(&pose, &organ.form.size)),
                });
            }
            index += 1;
            if riders.len() > MOST_CARRIED {
                return None;
            }
        }
        riders.sort_by_key(|rider| rider.id != culprit);
        Some(Trials {
            joint,
            seat: self.seat_frame(joint)?,
            riders,
            facings,
            contacts: Vec::new(),
            within_reach: None,
            is_guessing: false,
        })
    }

    /// Gathers all that a lone organ could touch at any bend. A whole leaf's reach would hold too much to scan.
    pub(super) fn gather_within_reach(&mut self, trials: &mut Trials) {
        trials.is_guessing = trials.riders.len() == 1;
        if let Some(Body { pose, bounds, .. }) = self.space.body(trials.joint)
            && trials.within_reach.is_none()
            && trials.is_guessing
            && self.space.detection.stages.has(DetectionStage::Sphere)
        {
            let reach = Sphere {
                centre: pose.position,
                radius: (bounds.max - pose.position).max(pose.position - bounds.min).length(),
            };
            let mut neighbours = Vec::with_capacity(128);
            self.space.within(&reach, &mut self.probe.funnel, &mut neighbours);
            trials.within_reach = Some(neighbours);
        }
    }

    /// Takes the bend if it frees all the organs but the `excused`, and turns no blade face down.
    pub(super) fn try_bend(&mut self, trials: &mut Trials, bend_rad: Vec3, excused: &[OrganId]) -> bool {
        let form = Form { bend_rad, ..self.organ(trials.joint).form };
        let joint_pose = form.on(&trials.seat);
        if !trials.stays_face_up(&joint_pose) {
            return false;
        }
        self.probe.funnel.trial_poses += 1;
        if (trials.is_guessing || !excused.is_empty()) && self.is_hopeless(trials, &joint_pose) {
            return false;
        }
        let mut bodies = Vec::new();
        for turn in 0..trials.riders.len() {
            let rider = trials.riders[turn];
            let Some(shape) = self.body(rider.id).map(|body| body.shape.clone()) else { return false };
            let body = Body::new(shape, joint_pose.then(rider.pose));
            if !excused.contains(&rider.id) && self.is_blocked(rider, &body, trials) {
                trials.riders[..=turn].rotate_right(1);
                return false;
            }
            bodies.push((rider.id, body));
        }

        let size_m = bodies
            .iter()
            .map(|(_, body)| body.bounds)
            .fold(Aabb::EMPTY, Aabb::union)
            .inflated(CLEARANCE_M)
            .size();
        let before = self.journal_length();
        for (id, body) in bodies {
            self.place(id, if id == trials.joint { form } else { self.organ(id).form }, body);
        }
        // In a small tile the organs can meet their own copies, which have moved with them.
        let own_copy = |_: &_, other: &Neighbour| other.is_copy() && trials.carries(other.id);
        if self.space.period.is_some_and(|period_m| size_m.xz().cmpge(period_m).any())
            && trials.organs().any(|id| self.first_blocker(id, own_copy).is_some())
        {
            self.undo_to(before);
            return false;
        }
        true
    }

    /// Most bends that fail run straight into an organ that an earlier one met, which boxes alone can show.
    /// They may refuse a pose that is barely free, but only triangles can accept one.
    fn is_hopeless(&self, trials: &mut Trials, joint_pose: &Pose) -> bool {
        // A blade on a sheath, or a bare stalk, has no other joint to fall back on, so it needs every pose that is free.
        if trials.riders.len() == 1 && self.organ(trials.joint).unit == trials.joint {
            return false;
        }
        let crosses = |(rider, met): &(Rider, Neighbour)| {
            let (Some(body), Some(other)) = (self.body(rider.id), self.body(met.id)) else { return false };
            let pose = joint_pose.then(rider.pose);
            cores_cross(&body.shape, &pose, other, met.shift)
                && joints(&self.organs, (rider.id, &pose, &Aabb::EVERYWHERE), (met, &other.pose)).0
                    == [None; 2]
        };
        trials
            .contacts
            .iter()
            .position(crosses)
            .inspect(|&index| trials.contacts[..=index].rotate_right(1))
            .is_some()
    }

    fn is_blocked(&mut self, rider: Rider, body: &Body, trials: &mut Trials) -> bool {
        if self.fixture_met(rider.id, Some(body)).is_some() {
            return true;
        }
        let Self { organs, space, probe, transaction, .. } = self;
        let touches =
            |probe: &mut Probe, other: &Neighbour| touches(organs, space, probe, (rider.id, body), other);
        let meets_again = |(earlier, met): &(Rider, Neighbour)| {
            earlier.id == rider.id && probe.boxes_meet(&space.detection, body, met) && touches(probe, met)
        };
        if let Some(index) = trials.contacts.iter().position(meets_again) {
            trials.contacts[..=index].rotate_right(1);
            return true;
        }
        let near = &mut transaction.near;
        match &trials.within_reach {
            Some(within_reach) => probe.those_whose_boxes_meet(&space.detection, body, within_reach, near),
            _ => space.near(&body.bounds, &mut probe.funnel, near),
        }
        let is_known = |other: &Neighbour| {
            trials
                .contacts
                .iter()
                .any(|(earlier, met)| (earlier.id, met.id, met.shift) == (rider.id, other.id, other.shift))
        };
        // The contact that is found decides which later bends are hopeless, so it must not depend on the index.
        near.retain(|other| !trials.carries(other.id) && !is_known(other));
        near.sort_unstable_by_key(Neighbour::rank);
        near.iter()
            .find(|other| touches(probe, other))
            .inspect(|&&met| trials.contacts.insert(0, (rider, met)))
            .is_some()
    }
}

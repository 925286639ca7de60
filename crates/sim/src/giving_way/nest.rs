//! Broad blades that rise from one heart, as in a rosette, have no room to turn. They tuck in and nest.

use crownshy_space::collision::Body;
use glam::Vec3;

use super::{Solver, contacts::Blocker};
use crate::plant::{Flex, Key, OrganId};

/// Two leaves share a heart if their bases are within this share of the longer blade, and this much more.
const HEART_SHARE: f32 = 0.3;
const HEART_M: f32 = 0.005;
const SEARCH_STEPS: u64 = 60;
/// The spread of a random step: about each of the blade's axes, and of its fold.
const STEP_RAD: Vec3 = Vec3::new(0.25, 0.25, 0.2);
const FOLD_STEP_DEG: f32 = 25.0;
/// A midrib takes less of a twist or a swing than the base does.
const JOINT_STEP_SHARES: Vec3 = Vec3::new(1.0, 0.5, 0.3);

impl Solver {
    pub(super) fn shares_a_heart(&self, id: OrganId, against: Blocker) -> bool {
        let Blocker::Organ(other) = against else { return false };
        let (ours, theirs) = (self.organ(id), self.organ(other.id));
        let reach_m = HEART_SHARE * ours.form.size.length_m.max(theirs.form.size.length_m) + HEART_M;
        let are_near = |a, b| {
            self.body(a)
                .zip(self.body(b))
                .is_some_and(|(a, b)| a.pose.position.distance(b.pose.position) < reach_m)
        };
        ours.mesher.jointed().is_some()
            && !other.is_copy()
            && (theirs.plant, theirs.kind) == (ours.plant, ours.kind)
            && theirs.unit != ours.unit
            && are_near(ours.id, theirs.id)
            && are_near(ours.unit, theirs.unit)
    }

    pub(super) fn nest(&mut self, id: OrganId) -> bool {
        let (before, mut form) = (self.journal_length(), self.organ(id).form);
        if form.flex.tuck_percent < 100
            && let Some(pose) = self.body(id).map(|body| body.pose)
        {
            (form.flex.tuck_percent, form.flex.is_fanned) = (100, true);
            self.place(id, form, Body::new(self.organ(id).mesher.shape(&form), pose));
        }
        let is_free = self
            .first_blocker(id, |_, _| true)
            .is_none_or(|against| self.turn(id, id, against) || self.search(id));
        if !is_free {
            self.undo_to(before);
        }
        is_free
    }

    /// Small changes at random, of which it keeps those that do no harm.
    pub(super) fn search(&mut self, id: OrganId) -> bool {
        let mesher = self.organ(id).mesher.clone();
        let (Some(blade), Some(seat), Some(mut trial)) =
            (mesher.jointed(), self.seat_frame(id), self.first_draft(id))
        else {
            return false;
        };
        let luck = self.luck(id);
        for step in 0..SEARCH_STEPS {
            let Some((along, count)) = trial.contact else { break };
            let (luck, mut form) = (luck.child(Key::Part, step as _), trial.form);
            let turn_rad =
                STEP_RAD * Vec3::from([Key::Slope, Key::Roll, Key::Turn].map(|key| luck.spread(key, 1.0)));
            match luck.share(Key::Part) {
                ..0.4 => form.bend_rad += turn_rad,
                ..0.6 => {
                    form.flex.fold_deg =
                        form.flex.fold_deg.saturating_add(luck.spread(Key::Size, FOLD_STEP_DEG) as i8)
                }
                _ => {
                    let joint = ((luck.share(Key::Node) * along / Flex::STRETCH_SHARE) as usize)
                        .min(Flex::JOINTS - 1);
                    form.flex = form
                        .flex
                        .with_joint(joint, form.flex.joint_rad(joint) + turn_rad * JOINT_STEP_SHARES);
                }
            }
            if self.organ(id).may_bend(form.bend_rad)
                && (form.flex == trial.form.flex || self.may_flex(id, blade, &form))
                && let Some(tried) = self.try_form(id, &seat, &trial, form, |contact| {
                    contact.1 < count || (contact.1 == count && contact.0 >= along)
                })
            {
                trial = tried;
            }
        }
        self.take_draft(id, trial)
    }
}

//! A long blade gives way along its length: from its base out, a joint before each contact bends until
//! that stretch is free.

use crownshy_space::{
    collision::{KeyPoint, Space},
    geometry::Pose,
};
use glam::Quat;

use super::{
    Solver,
    bends::{DRAPING_REACH, RAISE, SWING},
    judge::STRAIN_COST_SHARE,
    proposals::Proposals,
    trial_blade::TrialBlade,
};
use crate::{
    plant::{Flex, Form, OrganId},
    shapes::BladeMesher,
};

const MOST_TRIES: u32 = 60;
/// At each pivot: first the table's proposals, and then the blind bends.
const PROPOSALS: u32 = 4;
const BLIND_DEG: [f32; 4] = [12.0, -12.0, 28.0, -28.0];
/// How many pivots, back from a contact, are tried.
const PIVOTS: usize = 3;
/// Shares of the length: what a joint needs before a contact to lever with, how far past the contact
/// the blade must come free, and how far past that it had better be.
const LEVER_SHARE: f32 = 0.08;
const FREED_SHARE: f32 = 0.12;
const AHEAD_SHARE: f32 = 0.2;

impl Solver {
    pub(super) fn drape(&mut self, id: OrganId) -> bool {
        let mesher = self.organ(id).mesher.clone();
        let (Some(blade), Some(seat), Some(mut trial)) =
            (mesher.jointed(), self.seat_frame(id), self.first_draft(id))
        else {
            return false;
        };
        let mut tries_left = MOST_TRIES;
        while let Some((along, _)) = trial.contact {
            let last = ((along - LEVER_SHARE) / Flex::STRETCH_SHARE).clamp(0.0, Flex::JOINTS as f32) as usize;
            let better = (0..=last).rev().take(PIVOTS).find_map(|pivot| {
                self.bend_before(id, (blade, &seat), &trial, pivot.checked_sub(1), &mut tries_left)
            });
            let Some(better) = better else { return false };
            trial = better;
        }
        self.take_draft(id, trial)
    }

    /// A bend at a joint, or with `None` at the base, that moves the first contact further out or ends it.
    fn bend_before(
        &mut self,
        id: OrganId,
        (blade, seat): (&BladeMesher, &Pose),
        trial: &TrialBlade,
        joint: Option<usize>,
        tries_left: &mut u32,
    ) -> Option<TrialBlade> {
        let (&TrialBlade { form, ref body, .. }, (along, count)) =
            (trial, trial.contact.filter(|_| *tries_left > 0)?);
        let frame = joint.map_or(body.pose, |joint| {
            body.pose.then(blade.joint_frame(&body.shape, &form.size, &form.flex, joint))
        });
        let free_to = along + FREED_SHARE;
        let moving = joint.map_or(0.0, |joint| Flex::along(joint) + 0.5 * LEVER_SHARE)..free_to + AHEAD_SHARE;
        let mut proposals = Proposals::new(&frame, DRAPING_REACH, form.size.length_m / 16.0);
        for (point, uv) in body.points().zip(&body.topology().uvs).filter(|(_, uv)| moving.contains(&uv.y)) {
            proposals.add_mover(KeyPoint::new(point, 0.0), uv.y < free_to);
        }
        proposals.meet_ground();
        let learn = |proposals: &mut Proposals, space: &Space, trial: &TrialBlade| {
            trial.met.iter().filter(|met| met.0 < moving.end).for_each(|met| proposals.meet(space, &met.1));
        };
        learn(&mut proposals, &self.space, trial);

        let is_blind = self.is_near_obstacle(&proposals.region);
        let mut blind = BLIND_DEG.into_iter().flat_map(|angle_deg| {
            [RAISE, SWING].map(|axis| Quat::from_axis_angle(axis, angle_deg.to_radians()))
        });
        let at_the_base = self.judge(id, &form);
        for round in 0..*tries_left {
            let judge = |turn: Quat| match joint {
                None => {
                    at_the_base.bend(turn).map(|(bend_rad, cost_rad)| (Form { bend_rad, ..form }, cost_rad))
                }
                Some(joint) => {
                    let now_rad = form.flex.joint_rad(joint);
                    let bent = Form {
                        flex: form
                            .flex
                            .with_joint(joint, (Quat::from_scaled_axis(now_rad) * turn).to_scaled_axis()),
                        ..form
                    };
                    let strain_rad = bent.flex.joint_rad(joint).length() - now_rad.length();
                    self.may_flex(id, blade, &bent).then_some((bent, STRAIN_COST_SHARE * strain_rad))
                }
            };
            let proposed = (!is_blind && round < PROPOSALS).then(|| proposals.next(judge)).flatten();
            let bent = proposed.or_else(|| blind.find_map(|turn| Some(judge(turn)?.0)))?;
            *tries_left -= 1;
            let Some(tried) = self.try_form(id, seat, trial, bent, |_| true) else { continue };
            if tried
                .contact
                .is_none_or(|contact| contact.0 > along + 0.02 || (contact.0 >= along && contact.1 < count))
            {
                return Some(tried);
            }
            learn(&mut proposals, &self.space, &tried);
        }
        None
    }
}

//! Bending one joint until all that it carries is free. A dodge never pushes a third organ.

use crownshy_config::Collisions;
use glam::{Quat, Vec3};

use super::{
    Solver,
    bends::{self, Plan},
    contacts::Blocker,
    proposals::Proposals,
    trials::Trials,
};
use crate::plant::{Form, OrganId};

const MOST_TRIES_WITH_FLEXING_TIPS: usize = 8;
/// A stem that carries more blades and fruits than this would move them all in vain.
const MOST_FLEXING_TIPS_ON_STEM: usize = 8;
/// Once the table's proposals have failed, so will any bend smaller than this.
const LEAST_BLIND_RAD: f32 = 0.25;

impl Solver {
    /// Frees `joint` and everything on it, of which `culprit` is in conflict with `against`.
    pub(super) fn dodge(&mut self, joint: OrganId, culprit: OrganId, against: Blocker) -> bool {
        if self.organ(joint).is_long_blade() {
            self.drape(joint)
        } else if self.shares_a_heart(joint, against) {
            self.nest(joint)
        } else {
            self.turn(joint, culprit, against)
        }
    }

    /// Bends a joint at its base, with all that it carries as one rigid piece.
    pub(super) fn turn(&mut self, joint: OrganId, culprit: OrganId, against: Blocker) -> bool {
        let Some(mut trials) = self.start_trials(joint, culprit) else { return false };
        let plan = match self.policy {
            _ if self.organ(joint).is_stem() => &bends::FOR_STEM,
            Collisions::Strict => &bends::FOR_PART_IF_STRICT,
            _ => &bends::FOR_PART,
        };
        self.try_bends(&mut trials, plan, (culprit, against), &[], |solver, trials, bend_rad| {
            solver.try_bend(trials, bend_rad, &[])
        })
    }

    /// As `turn`, but the bend need free only the stalks, so long as each blade or fruit can then dodge by itself.
    pub(super) fn dodge_with_flexing_tips(
        &mut self,
        joint: OrganId,
        culprit: OrganId,
        against: Blocker,
    ) -> bool {
        let Some(mut trials) = self.start_trials(joint, culprit) else { return false };
        let mut tips = self.tips_of(&trials);
        if tips.is_empty() || (self.organ(joint).is_stem() && tips.len() > MOST_FLEXING_TIPS_ON_STEM) {
            return false;
        }
        let (excused, mut tries_left) = (tips.clone(), MOST_TRIES_WITH_FLEXING_TIPS);
        self.try_bends(
            &mut trials,
            &bends::WITH_FLEXING_TIPS,
            (culprit, against),
            &excused,
            |solver, trials, bend_rad| {
                solver.try_bend_and_tips(
                    trials,
                    bend_rad,
                    (&mut tips, &excused),
                    &mut tries_left,
                    |solver, tip, blocker| solver.dodge(tip, tip, blocker),
                )
            },
        )
    }

    /// The blades, flowers and fruits on a joint.
    pub(super) fn tips_of(&self, trials: &Trials) -> Vec<OrganId> {
        trials.organs().filter(|&id| !self.organ(id).kind.is_stalk()).collect()
    }

    /// Takes the bend if it frees the stalks, and `frees_tip` then each of the `tips`. It reorders those, to fail sooner next time.
    pub(super) fn try_bend_and_tips(
        &mut self,
        trials: &mut Trials,
        bend_rad: Vec3,
        (tips, excused): (&mut [OrganId], &[OrganId]),
        tries_left: &mut usize,
        frees_tip: impl Fn(&mut Self, OrganId, Blocker) -> bool,
    ) -> bool {
        let (journal_length, dodges) = (self.journal_length(), self.transaction.dodges.len());
        if *tries_left == 0 || !self.try_bend(trials, bend_rad, excused) {
            return false;
        }
        *tries_left -= 1;
        let stuck = tips.iter().position(|&tip| {
            self.first_blocker(tip, |_, _| true).is_some_and(|blocker| {
                self.transaction.dodges.push(self.bending(tip, tip, blocker));
                !frees_tip(self, tip, blocker)
            })
        });
        if let Some(stuck) = stuck {
            tips[..=stuck].rotate_right(1);
            self.undo_to(journal_length);
            self.transaction.dodges.truncate(dodges);
        }
        stuck.is_none()
    }

    /// Hands `attempt` the bends that the key-point table proposes, until one will do. The table knows
    /// nothing of obstacles, so beside one the plan's whole list follows.
    fn try_bends(
        &mut self,
        trials: &mut Trials,
        plan: &Plan,
        (culprit, against): (OrganId, Blocker),
        excused: &[OrganId],
        mut attempt: impl FnMut(&mut Self, &mut Trials, Vec3) -> bool,
    ) -> bool {
        let (joint, seat) = (trials.joint, trials.seat);
        let form = self.organ(joint).form;
        let judge = self.judge(joint, &form);
        let mut proposals = self.start_proposals(trials, plan, culprit, excused);
        if let Blocker::Organ(other) = against {
            proposals.meet(&self.space, &other);
        }
        for _ in 0..plan.proposals {
            let judge = |turn: Quat| {
                judge
                    .bend(turn)
                    .filter(|&(bend_rad, _)| trials.stays_face_up(&Form { bend_rad, ..form }.on(&seat)))
            };
            let Some(bend_rad) = proposals.next(judge) else { break };
            if attempt(self, trials, bend_rad) {
                return true;
            }
            trials.met().for_each(|met| proposals.meet(&self.space, met));
        }
        let is_blind = self.is_near_obstacle(&proposals.region);
        if !is_blind && plan.large_bends == 0 {
            return false;
        }
        self.gather_within_reach(trials);
        let mut bends_rad = self.organ(joint).bends_to_try(plan.list, &seat);
        if !is_blind {
            bends_rad.retain(|&bend_rad| {
                bend_rad.distance(form.bend_rad) > LEAST_BLIND_RAD
                    && trials.stays_face_up(&Form { bend_rad, ..form }.on(&seat))
            });
            // Those that keep a leaf's slope come first, and of those that keep it about as well, the largest.
            bends_rad.sort_by_cached_key(|&bend_rad| {
                let flattening = (judge.flattening_rad(bend_rad) * 5.0).round() as i32;
                (flattening, -(bend_rad.distance(form.bend_rad) * 10.0) as i32)
            });
            bends_rad.truncate(plan.large_bends);
        }
        bends_rad.into_iter().any(|bend_rad| attempt(self, trials, bend_rad))
    }

    fn start_proposals(
        &self,
        trials: &Trials,
        plan: &Plan,
        culprit: OrganId,
        excused: &[OrganId],
    ) -> Proposals {
        let joint = self.organ(trials.joint);
        let mut proposals =
            Proposals::new(&joint.form.on(&trials.seat), plan.reach, joint.form.size.length_m / 12.0);
        // A stem carries too much to count it all.
        let movers = trials.organs().filter(|&id| id == culprit || id == joint.id || !joint.is_stem());
        for (id, body) in movers.filter_map(|id| Some((id, self.body(id)?))) {
            let must_come_free = id == culprit || !excused.contains(&id);
            body.for_each_key_point(|point| proposals.add_mover(point, must_come_free));
        }
        if joint.surface_m.is_none() {
            proposals.meet_ground();
        }
        proposals
    }
}

//! When no proposed turn frees a joint, it tries bends all over its reach, the cheapest first.

use glam::{Quat, Vec3};

use super::{Solver, bends::MOST_DAILY_BEND_RAD, contacts::Blocker};
use crate::plant::{Key, Lineage, OrganId};

/// How many bends are drawn. Those past the joint's limits are passed over.
const DRAWN_BENDS: u32 = 60;
/// A blade or fruit draws fewer while it follows its stalk, whose next bend gives it another try.
const DRAWN_BENDS_OF_TIPS: u32 = 24;
/// For how many of those that free a stalk its blades or fruits try to follow.
const MOST_TRIES_WITH_TIPS: usize = 10;

impl Solver {
    /// Frees `joint` and all on it. A blade may also change its shape.
    pub(super) fn wriggle(&mut self, joint: OrganId, culprit: OrganId) -> bool {
        self.bend_all_round(joint, culprit, DRAWN_BENDS) || self.search(joint)
    }

    /// A stalk's blades and fruits follow, but keep their shapes: another bend of the stalk is the cheaper hope.
    fn bend_all_round(&mut self, joint: OrganId, culprit: OrganId, draws: u32) -> bool {
        let Some(mut trials) = self.start_trials(joint, culprit) else { return false };
        let mut tips = self.tips_of(&trials);
        tips.retain(|&tip| tip != joint);
        self.gather_within_reach(&mut trials);
        let (excused, mut tries_left) = (tips.clone(), MOST_TRIES_WITH_TIPS);
        let frees_tip = |solver: &mut Self, tip: OrganId, blocker: Blocker| {
            solver.dodge(tip, tip, blocker) || solver.bend_all_round(tip, tip, DRAWN_BENDS_OF_TIPS)
        };
        self.drawn_bends(joint, draws).into_iter().any(|bend_rad| {
            self.try_bend_and_tips(&mut trials, bend_rad, (&mut tips, &excused), &mut tries_left, frees_tip)
        })
    }

    /// It is the organ's own and the day's, where its id would depend on other plants.
    pub(super) fn luck(&self, id: OrganId) -> Lineage {
        let form = &self.organ(id).form;
        let own = form.size.ripple_rad.to_bits() ^ form.size.length_m.to_bits() ^ form.bend_rad.x.to_bits();
        Lineage::new(u64::from(own) << 32 | u64::from(self.day))
    }

    fn drawn_bends(&self, joint: OrganId, draws: u32) -> Vec<Vec3> {
        let (judge, luck) = (self.judge(joint, &self.organ(joint).form), self.luck(joint));
        let judged = (0..draws).filter_map(|draw| {
            let luck = luck.child(Key::Wriggle, draw);
            let turn_rad = Vec3::from(
                [Key::Slope, Key::Roll, Key::Turn].map(|key| luck.spread(key, MOST_DAILY_BEND_RAD)),
            )
            .clamp_length_max(0.99 * MOST_DAILY_BEND_RAD);
            let (bend_rad, cost_rad) = judge.bend(Quat::from_scaled_axis(turn_rad))?;
            Some((bend_rad, cost_rad + turn_rad.length()))
        });
        let mut bends = Vec::from_iter(judged);
        bends.sort_by(|a, b| a.1.total_cmp(&b.1));
        bends.into_iter().map(|bend| bend.0).collect()
    }
}

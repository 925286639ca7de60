//! What is left when dodges cannot make room for a change. A stem grows over the bases of its side organs,
//! and a shoot slides round what stops it: a stem below the contact leans a little, and all on it dodges anew.

use std::f32::consts::TAU;

use glam::{Quat, Vec3};

use super::{
    Solver,
    conflict::Remedies,
    contacts::{Blocker, carries},
    transaction::Change,
};
use crate::plant::{Form, Key, OrganId, Purpose};

/// The stems that may lean are the first beyond each of these distances from the stuck organ.
const LEVERS_M: [f32; 3] = [0.0, 0.12, 0.4];
const BEARINGS: u8 = 4;
const MOST_LEAN_RAD: f32 = 25.0_f32.to_radians();

struct Effort {
    /// How far a lean moves the stuck organ, towards each of the bearings.
    shifts_m: &'static [f32],
    tries: usize,
    remedies: Remedies,
}

/// A stem that cannot lengthen holds back all its shoot, so it tries hardest.
const FOR_LENGTHENING: Effort =
    Effort { shifts_m: &[0.012, 0.04, 0.1], tries: 30, remedies: Remedies::Persist };
const FOR_EXPANDING: Effort = Effort { shifts_m: &[0.012, 0.04], tries: 6, remedies: Remedies::Insist };
const FOR_SWELLING: Effort = Effort { shifts_m: &[0.003], ..FOR_EXPANDING };

impl Solver {
    /// Makes a change that has just failed, if it can.
    pub(super) fn slide(&mut self, change: &Change, purpose: Purpose) -> bool {
        let (organ, mut change) = (self.organ(change.id), change.clone());
        let is_stem = organ.is_stem();
        // A leaf has joints enough of its own, unless it is a sleeve of needles.
        if !is_stem && !organ.kind.is_harvested() && organ.max_bend_rad > 0.0 {
            return false;
        }
        let seats_at_m = self.form(change.id).filter(|_| is_stem).map(|now| now.size.seats_at_m());
        if let Some(seats_at_m) = seats_at_m.filter(|&now_m| now_m != change.form.size.seats_at_m()) {
            change.form.size.seat_radius_m = seats_at_m;
            if self.attempt(std::slice::from_ref(&change), Remedies::Persist) {
                return true;
            }
        }
        let (Some(stuck), Some(blocker)) = (self.transaction.stuck, self.transaction.last_blocker) else {
            return false;
        };
        let Effort { shifts_m, tries, remedies } = match purpose {
            Purpose::Expand if is_stem => FOR_LENGTHENING,
            Purpose::Expand => FOR_EXPANDING,
            _ => FOR_SWELLING,
        };
        self.leans(stuck, blocker, shifts_m).into_iter().take(tries).any(|(stem, bend_rad)| {
            let (encounter, changes) =
                (self.bending(stuck, stem, blocker), self.with_lean(&change, stem, bend_rad));
            // What found no room before now stands elsewhere.
            self.transaction.failures.clear();
            let is_free = self.attempt(&changes, remedies);
            if is_free {
                self.concede(encounter);
            }
            (self.transaction.stuck, self.transaction.last_blocker) = (Some(stuck), Some(blocker));
            is_free
        })
    }

    /// In order of id.
    fn with_lean(&self, change: &Change, stem: OrganId, bend_rad: Vec3) -> Vec<Change> {
        let form = Form { bend_rad, ..if stem == change.id { change.form } else { self.organ(stem).form } };
        let mut changes = vec![Change { id: stem, form, shape: self.shape_of(stem, &form) }];
        changes.extend((stem != change.id).then(|| change.clone()));
        changes.sort_by_key(|change| change.id);
        changes
    }

    /// Stems that carry an organ, each with a bend to try. The least and most upright come first.
    fn leans(&self, stuck: OrganId, blocker: Blocker, shifts_m: &[f32]) -> Vec<(OrganId, Vec3)> {
        let line = std::iter::successors(Some(stuck), |&id| self.organ(id).parent);
        let Some(stuck_m) = line.clone().find_map(|id| self.body(id)).map(|body| body.bounds.centre()) else {
            return Vec::new();
        };
        // Bending a stem that carries both cannot part them.
        let can_part = |&id: &OrganId| {
            blocker.neighbour().is_none_or(|other| other.is_copy() || !carries(&self.organs, id, other.id))
        };
        // A root's line goes on up into the shoot.
        let is_alike =
            |&id: &OrganId| self.organ(id).surface_m.is_some() == self.organ(stuck).surface_m.is_some();
        let levers = line
            .take_while(can_part)
            .take_while(is_alike)
            .filter(|&id| self.organ(id).is_stem())
            .filter_map(|id| Some((id, self.body(id)?.pose.position.distance(stuck_m))));
        let mut stems = Vec::from_iter(
            LEVERS_M.iter().filter_map(|&least_m| levers.clone().find(|lever| lever.1 > least_m)),
        );
        stems.dedup();
        let mut leans = Vec::new();
        for (round, shift_m) in (0..).zip(shifts_m) {
            let first_turn = self.luck(stuck).child(Key::Wriggle, round).share(Key::Turn);
            for (&(stem, lever_m), bearing) in
                stems.iter().flat_map(|stem| (0..BEARINGS).map(move |bearing| (stem, bearing)))
            {
                let axis =
                    Quat::from_rotation_y(TAU * (first_turn + f32::from(bearing) / f32::from(BEARINGS)))
                        * Vec3::X;
                let angle_rad = (shift_m / lever_m).min(MOST_LEAN_RAD);
                let judged =
                    self.judge(stem, &self.organ(stem).form).bend(Quat::from_axis_angle(axis, angle_rad));
                leans.extend(judged.map(|(bend_rad, cost_rad)| (stem, bend_rad, cost_rad + angle_rad)));
            }
        }
        leans.sort_by(|a, b| a.2.total_cmp(&b.2));
        leans.into_iter().map(|(stem, bend_rad, _)| (stem, bend_rad)).collect()
    }
}

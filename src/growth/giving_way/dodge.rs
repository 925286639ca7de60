//! Bending one joint until all that it carries is free. A dodge never pushes a third organ.

use std::{f32::consts::FRAC_1_SQRT_2, sync::LazyLock};

use glam::Vec3;

use super::{Canopy, contacts::joints};
use crate::{
    collision::{Body, Neighbour, Stage},
    geometry::{Pose, Sphere},
    growth::{Form, OrganId, OrganKind},
};

/// An organ that was shown yesterday turns no more than this in a day to give way.
const MOST_DAILY_BEND_RAD: f32 = 35.0_f32.to_radians();
/// A joint that carries more organs than this is too stiff to dodge.
const MOST_CARRIED: usize = 120;

const MOST_COMBINED_TRIES: usize = 4;

/// Only a stem tries the finest bends. They would leave a leaf so close that it met the same organ tomorrow.
const FINE_BENDS: usize = 4;

/// The fixed list of bends, smallest first, as rotation vectors in the organ's frame.
static BENDS_RAD: LazyLock<Vec<Vec3>> = LazyLock::new(|| {
    let diagonal = |x: f32, z: f32| Vec3::new(x, 0.0, z) * FRAC_1_SQRT_2;
    let (raise, swing, twist) = (Vec3::X, Vec3::Z, Vec3::Y);
    let directions = [
        raise,
        swing,
        -swing,
        -raise,
        twist,
        -twist,
        diagonal(1.0, 1.0),
        diagonal(1.0, -1.0),
        diagonal(-1.0, 1.0),
        diagonal(-1.0, -1.0),
    ];
    let steps = [(4.0_f32, FINE_BENDS), (10.0, 6), (20.0, 10), (34.0, 10), (50.0, 4)];
    steps
        .into_iter()
        .flat_map(|(size_deg, ways)| {
            directions.into_iter().take(ways).map(move |way| way * size_deg.to_radians())
        })
        .collect()
});

/// The shown organs on one joint, each after its parent, and what they might touch.
struct Swing {
    organs: Vec<OrganId>,
    /// Each organ's pose in the frame of the first.
    local_poses: Vec<Pose>,
    /// The way that each blade faces in that frame, and the lowest that it may come to face.
    facings: Vec<(Vec3, f32)>,
    /// The order in which to test the organs: the one that failed last comes first.
    order: Vec<usize>,
    /// Gathered once for all bends if the sphere stage is on. The last blocker comes first.
    neighbours: Vec<Neighbour>,
}

impl Canopy {
    /// Bends `joint` by the first bend that frees everything on it, of which `culprit` is in conflict.
    /// If `tips_flex`, the bend need free only the stalks, so long as each blade or fruit can then dodge by itself.
    pub(super) fn dodge(&mut self, joint: OrganId, culprit: OrganId, tips_flex: bool) -> bool {
        let limb = self.limb(joint);
        if tips_flex && (limb.unit != joint || limb.is_stem() || limb.children.is_empty()) {
            return false;
        }
        let (form, most_rad, dawn_rad, is_stem) =
            (limb.form, limb.max_bend_rad, limb.history.dawn_bend_rad, limb.is_stem());
        let (Some(mut swing), Some(seat)) = (self.swing(joint, culprit), self.seat_frame(joint)) else {
            return false;
        };
        let is_within_limits = |bend_rad: &Vec3| {
            bend_rad.length() <= most_rad
                && dawn_rad.is_none_or(|dawn_rad| bend_rad.distance(dawn_rad) <= MOST_DAILY_BEND_RAD)
        };
        let bends = BENDS_RAD
            .iter()
            .skip(if is_stem { 0 } else { FINE_BENDS })
            .map(|&step_rad| form.bend_rad + step_rad)
            .filter(is_within_limits);
        let mut forms: Vec<Form> = bends.map(|bend_rad| Form { bend_rad, ..form }).collect();
        if is_stem {
            // Of two bends of one size, a stem takes the one that leaves it more upright.
            let cost_rad = |bent: &Form| {
                bent.bend_rad.distance(form.bend_rad)
                    + (bent.on(&seat).rotation * Vec3::Y).angle_between(Vec3::Y)
            };
            forms.sort_by_cached_key(|bent| cost_rad(bent).to_bits());
        }
        // Undoing yesterday's bend would look like jitter, so that comes last.
        let last_turn_rad = self.limb(joint).history.last_turn_rad;
        if tips_flex {
            // Small bends have been no help, so these start from the largest.
            forms.reverse();
        }
        forms.sort_by_key(|bent| (bent.bend_rad - form.bend_rad).dot(last_turn_rad) < -1e-6);
        if !tips_flex {
            return forms.into_iter().any(|form| self.try_bend(&mut swing, form, &seat, &[]));
        }

        let tips: Vec<OrganId> =
            swing.organs.iter().copied().filter(|&id| !self.limb(id).kind.is_stalk()).collect();
        let mut tries = 0;
        forms.into_iter().any(|form| {
            let (journal_length, dodges) = (self.journal_length(), self.transaction.dodges.len());
            if tries == MOST_COMBINED_TRIES || !self.try_bend(&mut swing, form, &seat, &tips) {
                return false;
            }
            tries += 1;
            let are_free = tips.iter().all(|&tip| {
                self.first_blocker(tip, |_, _| true).is_none_or(|blocker| {
                    self.transaction.dodges.push(self.bending(tip, tip, blocker.organ()));
                    self.dodge(tip, tip, false)
                })
            });
            if !are_free {
                self.undo_to(journal_length);
                self.transaction.dodges.truncate(dodges);
            }
            are_free
        })
    }

    fn swing(&mut self, joint: OrganId, culprit: OrganId) -> Option<Swing> {
        let (mut organs, mut local_poses, mut facings) = (vec![joint], vec![Pose::IDENTITY], Vec::new());
        let mut sphere = Sphere { centre: self.body(joint)?.pose.position, radius: 0.0 };
        let mut place = 0;
        while let Some(&id) = organs.get(place) {
            let (Body { bounds, pose, .. }, limb, local) =
                (self.body(id)?, self.limb(id), local_poses[place]);
            if limb.kind == OrganKind::Blade {
                facings.push((local.rotation * Vec3::Z, (pose.rotation * Vec3::Z).y.min(0.0)));
            }
            sphere.radius =
                sphere.radius.max((bounds.max - sphere.centre).max(sphere.centre - bounds.min).length());
            for child in limb
                .children
                .iter()
                .filter(|&&child| self.body(child).is_some())
                .map(|&child| self.limb(child))
            {
                organs.push(child.id);
                local_poses.push(child.form.on(&child.seat.frame(&local, &limb.form.size)));
            }
            place += 1;
            if organs.len() > MOST_CARRIED {
                return None;
            }
        }
        let mut order: Vec<usize> = (0..organs.len()).collect();
        order.sort_by_key(|&place| organs[place] != culprit);
        let mut neighbours = Vec::new();
        if self.space.rules.stages.has(Stage::Sphere) {
            self.space.within(&sphere, &mut self.probe.funnel, &mut neighbours);
            neighbours.retain(|neighbour| !organs.contains(&neighbour.id));
        }
        Some(Swing { organs, local_poses, facings, order, neighbours })
    }

    /// Takes the bend if it frees all the organs but the `excused`, and turns no blade face down.
    fn try_bend(&mut self, swing: &mut Swing, form: Form, seat: &Pose, excused: &[OrganId]) -> bool {
        let joint_pose = form.on(seat);
        if swing.facings.iter().any(|&(facing, lowest)| (joint_pose.rotation * facing).y < lowest) {
            return false;
        }
        let mut bodies = Vec::new();
        for turn in 0..swing.order.len() {
            let place = swing.order[turn];
            let id = swing.organs[place];
            let Some(body) = self
                .body(id)
                .map(|body| Body::new(body.shape.clone(), joint_pose.then(swing.local_poses[place])))
            else {
                return false;
            };
            if !excused.contains(&id) && self.is_blocked(id, &body, swing) {
                swing.order[..=turn].rotate_right(1);
                return false;
            }
            bodies.push((id, body));
        }

        let before = self.journal_length();
        for (id, body) in bodies {
            self.place(id, if id == swing.organs[0] { form } else { self.limb(id).form }, body);
        }
        // In a small tile the organs can meet their own copies, which have moved with them.
        let own_copy = |_: &_, other: &Neighbour| other.is_copy() && swing.organs.contains(&other.id);
        if self.space.period.is_some()
            && swing.organs.iter().any(|&id| self.first_blocker(id, own_copy).is_some())
        {
            self.undo_to(before);
            return false;
        }
        true
    }

    fn is_blocked(&mut self, id: OrganId, body: &Body, swing: &mut Swing) -> bool {
        if self.meets_something_fixed(id, Some(body)) {
            return true;
        }
        let Self { limbs, space, probe, .. } = self;
        if !space.rules.stages.has(Stage::Sphere) {
            space.near(&body.bounds, &mut probe.funnel, &mut swing.neighbours);
            swing.neighbours.retain(|neighbour| !swing.organs.contains(&neighbour.id));
        }
        let blocker = swing.neighbours.iter().position(|neighbour| {
            probe.boxes_meet(&space.rules, body, neighbour)
                && space.body(neighbour.id).is_some_and(|other| {
                    probe.touches(
                        &space.rules,
                        (id, body),
                        (neighbour, other),
                        joints(limbs, (id, body), (neighbour, other)),
                    )
                })
        });
        blocker.inspect(|&place| swing.neighbours[..=place].rotate_right(1)).is_some()
    }
}

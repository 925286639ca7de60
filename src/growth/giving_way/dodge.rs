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
    [4.0_f32, 9.0, 16.0, 25.0, 34.0, 50.0]
        .into_iter()
        .flat_map(|size_deg| directions.map(|way| way * size_deg.to_radians()))
        .collect()
});

/// The shown organs on one joint, each after its parent, and what they might touch.
struct Swing {
    organs: Vec<OrganId>,
    /// For each organ but the first, its parent's place in `organs`.
    parents: Vec<usize>,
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
        if tips_flex && (limb.is_stem() || limb.children.is_empty()) {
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
        let bends = BENDS_RAD.iter().map(|&step_rad| form.bend_rad + step_rad).filter(is_within_limits);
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
        let (mut organs, mut parents) = (vec![joint], vec![0]);
        let mut sphere = Sphere { centre: self.body(joint)?.pose.position, radius: 0.0 };
        let mut place = 0;
        while let Some(&id) = organs.get(place) {
            let bounds = self.body(id)?.bounds;
            sphere.radius =
                sphere.radius.max((bounds.max - sphere.centre).max(sphere.centre - bounds.min).length());
            organs.extend(self.limb(id).children.iter().filter(|&&child| self.body(child).is_some()));
            parents.resize(organs.len(), place);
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
        Some(Swing { organs, parents, order, neighbours })
    }

    /// Takes the bend if it frees all the organs but the `excused`, and turns no blade face down.
    fn try_bend(&mut self, swing: &mut Swing, form: Form, seat: &Pose, excused: &[OrganId]) -> bool {
        let mut poses = vec![form.on(seat)];
        for (&id, &parent) in swing.organs.iter().zip(&swing.parents).skip(1) {
            let limb = self.limb(id);
            poses.push(
                limb.form.on(&limb.seat.frame(&poses[parent], &self.limb(swing.organs[parent]).form.size)),
            );
        }
        let turns_over = |(&id, pose): (&OrganId, &Pose)| {
            let facing = |pose: &Pose| (pose.rotation * Vec3::Z).y;
            self.limb(id).kind == OrganKind::Blade
                && self.body(id).is_some_and(|body| facing(pose) < facing(&body.pose).min(0.0))
        };
        if swing.organs.iter().zip(&poses).any(turns_over) {
            return false;
        }
        let mut bodies = Vec::new();
        for turn in 0..swing.order.len() {
            let place = swing.order[turn];
            let id = swing.organs[place];
            let Some(body) = self.body(id).map(|body| Body::new(body.shape.clone(), poses[place])) else {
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

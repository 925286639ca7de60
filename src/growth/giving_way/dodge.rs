//! Bending one joint until all that it carries is free. A dodge never pushes a third organ.

use std::{f32::consts::FRAC_1_SQRT_2, sync::LazyLock};

use glam::Vec3;

use super::{Canopy, contacts::joints};
use crate::{
    collision::{Body, Neighbour, Stage},
    geometry::{Pose, Sphere},
    growth::{Form, OrganId},
};

/// An organ that was shown yesterday turns no more than this in a day to give way.
const MOST_DAILY_BEND_RAD: f32 = 35.0_f32.to_radians();
/// A joint that carries more organs than this is too stiff to dodge.
const MOST_CARRIED: usize = 120;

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
    pub(super) fn dodge(&mut self, joint: OrganId, culprit: OrganId) -> bool {
        let (Some(mut swing), Some(seat)) = (self.swing(joint, culprit), self.seat_frame(joint)) else {
            return false;
        };
        let limb = self.limb(joint);
        let (form, most_rad, dawn_rad) = (limb.form, limb.max_bend_rad, limb.history.dawn_bend_rad);
        let is_within_limits = |bend_rad: &Vec3| {
            bend_rad.length() <= most_rad
                && dawn_rad.is_none_or(|dawn_rad| bend_rad.distance(dawn_rad) <= MOST_DAILY_BEND_RAD)
        };
        let mut bends = BENDS_RAD.iter().map(|&step_rad| form.bend_rad + step_rad).filter(is_within_limits);
        bends.any(|bend_rad| self.try_bend(&mut swing, Form { bend_rad, ..form }, &seat))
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

    fn try_bend(&mut self, swing: &mut Swing, form: Form, seat: &Pose) -> bool {
        let mut poses = vec![form.on(seat)];
        for (&id, &parent) in swing.organs.iter().zip(&swing.parents).skip(1) {
            let limb = self.limb(id);
            poses.push(
                limb.form.on(&limb.seat.frame(&poses[parent], &self.limb(swing.organs[parent]).form.size)),
            );
        }
        let mut bodies = Vec::new();
        for turn in 0..swing.order.len() {
            let place = swing.order[turn];
            let id = swing.organs[place];
            let Some(body) = self.body(id).map(|body| Body::new(body.shape.clone(), poses[place])) else {
                return false;
            };
            if self.is_blocked(id, &body, swing) {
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

//! Standing up a plant that was measured. Each axis is placed in turn, and where one would cross what is
//! already there, its last stretch is pushed aside by the least that frees it. It then heads back to its measured course.

use std::f32::consts::TAU;

use crownshy_base::maths::sin_cos;
use crownshy_config::Collisions;
use crownshy_space::{
    collision::Body,
    geometry::{Pose, rotation},
};
use glam::{Quat, Vec3};

use super::{Solver, conflict::Remedies, transaction::Change};
use crate::plant::{Form, OrganId, Seat};

/// An axis leaves its measured course, and comes back to it, by no more than this for each metre.
const DRIFT_SHARE: f32 = 0.25;
/// The first push that is tried, and how much larger each next one is.
const LEAST_PUSH_M: f32 = 3e-4;
const PUSH_FACTOR: f32 = 1.4;
/// The largest, as a multiple of the length that it turns.
const MOST_PUSH_FACTOR: f32 = 2.0;
const MOST_PUSH_M: f32 = 0.5;
const ROLLS_DEG: [f32; 9] = [0.0, 12.0, -12.0, 25.0, -25.0, 45.0, -45.0, 70.0, -70.0];
const BEARINGS: u8 = 12;

/// An organ as it was measured, and as it now aims.
struct Planned {
    change: Change,
    pose: Pose,
    /// From its base to its tip.
    chord_m: Vec3,
    aim_m: Vec3,
    /// The length of the journal before it was placed.
    journal_length: usize,
}

impl Planned {
    fn form_on(&self, seat: &Pose, push_share: Vec3) -> Form {
        let aim_m = self.aim_m + push_share * self.chord_m.length();
        let turned = rotation::arc(self.chord_m, aim_m) * self.pose.rotation;
        let unsagged = seat.rotation.inverse() * turned * Quat::from_scaled_axis(-self.change.form.sag_rad);
        Form { rest: rotation::normalized(unsagged), ..self.change.form }
    }
}

impl Solver {
    /// Shows a plant's organs, which have the ids from `first` on and are all unshown. Returns how far
    /// each one's tip stands from where its form would put it, or infinity if it found no room.
    pub(crate) fn stand_up(&mut self, first: OrganId, forms: &[Option<Form>], day: u32) -> Vec<f32> {
        self.day = day;
        self.transaction.dodges.clear();
        let mut plan: Vec<Option<Planned>> = Vec::with_capacity(forms.len());
        for (id, form) in (first..).zip(forms) {
            let organ = self.organ(id);
            let bearer = |parent: OrganId| {
                plan[(parent - first) as usize].as_ref().map(|own| (own.pose, own.change.form.size))
            };
            let bearer = organ.parent.map_or(Some((Pose::IDENTITY, Default::default())), bearer);
            plan.push(form.zip(bearer).map(|(form, (pose, size))| {
                let pose = form.on(&organ.seat.frame(&pose, &size));
                let chord_m = pose.rotation * Vec3::from(form.size.frame_at(1.0).position);
                Planned {
                    change: Change { id, form, shape: organ.mesher.shape(&form) },
                    pose,
                    chord_m,
                    aim_m: chord_m,
                    journal_length: 0,
                }
            }));
        }
        let (mut planned, mut axis_start) = (Vec::from_iter(plan.into_iter().flatten()), 0);
        // A blade can give way in more ways than a stalk, so none may take a stalk's place.
        planned.sort_by_key(|own| self.organ(own.change.id).kind.is_lamina());
        for index in 0..planned.len() {
            let organ = self.organ(planned[index].change.id);
            let goes_on = index > 0
                && matches!(organ.seat, Seat::Tip)
                && organ.parent == Some(planned[index - 1].change.id);
            if !goes_on {
                self.commit();
                axis_start = index;
            }
            if !self.stand_last(&mut planned[axis_start..=index]) {
                axis_start = index + 1;
            }
        }
        self.commit();

        let mut moved_m = vec![0.0; forms.len()];
        for Planned { change: Change { id, form, .. }, pose, .. } in planned {
            let tip_m = form.size.frame_at(1.0).position;
            let apart_m = |body: &Body| body.pose.point(tip_m).distance(pose.point(tip_m));
            moved_m[(id - first) as usize] = self.body(id).map_or(f32::INFINITY, apart_m);
        }
        moved_m
    }

    /// Places an axis's last organ. Returns whether those before it can still be taken back.
    fn stand_last(&mut self, axis: &mut [Planned]) -> bool {
        let last = axis.len() - 1;
        let own = &mut axis[last];
        let Some(seat) = self.seat_frame(own.change.id) else { return false };
        let astray_m = Vec3::from(seat.position - own.pose.position);
        own.aim_m = own.chord_m - astray_m.clamp_length_max(DRIFT_SHARE * own.chord_m.length());
        own.journal_length = self.journal_length();
        if self.stand(&mut axis[last..], Vec3::ZERO) {
            return true;
        }
        if self.organ(axis[last].change.id).kind.is_lamina() && self.stand_blade(&mut axis[last]) {
            return true;
        }
        let (across, other) = axis[last].aim_m.normalize_or(Vec3::Y).any_orthonormal_pair();
        let (mut push_m, mut start, mut length_m) = (LEAST_PUSH_M, last, axis[last].chord_m.length());
        while push_m < MOST_PUSH_M.min(MOST_PUSH_FACTOR * length_m).max(2.0 * LEAST_PUSH_M) {
            while start > 0 && push_m > DRIFT_SHARE * length_m {
                start -= 1;
                length_m += axis[start].chord_m.length();
            }
            for bearing in 0..BEARINGS {
                let (sin, cos) = sin_cos(TAU * f32::from(bearing) / f32::from(BEARINGS));
                let share = (across * cos + other * sin) * (push_m / length_m);
                if self.stand(&mut axis[start..], share) {
                    axis[start..].iter_mut().for_each(|own| own.aim_m += share * own.chord_m.length());
                    return true;
                }
            }
            push_m *= PUSH_FACTOR;
        }
        // It then gives way as a growing organ would, by rolling, draping or nesting.
        self.undo_to(axis[start].journal_length);
        axis[start..last].iter_mut().for_each(|own| self.put(own, Vec3::ZERO));
        self.commit();
        self.transaction.failures.clear();
        self.transaction.stuck = None;
        let change = self
            .seat_frame(axis[last].change.id)
            .map(|seat| Change { form: axis[last].form_on(&seat, Vec3::ZERO), ..axis[last].change.clone() });
        self.attempt(change.as_slice(), Remedies::Persist);
        self.transaction.dodges.clear();
        false
    }

    /// How a blade is rolled and how far it is unfolded are seldom measured, and neither moves its tip.
    fn stand_blade(&mut self, blade: &mut Planned) -> bool {
        let (rotation, change, mesher) =
            (blade.pose.rotation, blade.change.clone(), self.organ(blade.change.id).mesher.clone());
        for furled_share in
            [0.0, 0.5, 1.0].into_iter().filter(|&own| own == 0.0 || mesher.jointed().is_some())
        {
            let form = &mut blade.change.form;
            form.size.openness = change.form.size.openness * (1.0 - furled_share);
            blade.change.shape = mesher.shape(form);
            for roll_deg in ROLLS_DEG {
                blade.pose.rotation =
                    Quat::from_axis_angle(blade.chord_m.normalize_or(Vec3::Y), roll_deg.to_radians())
                        * rotation;
                if self.stand(std::slice::from_mut(blade), Vec3::ZERO) {
                    return true;
                }
            }
        }
        (blade.pose.rotation, blade.change) = (rotation, change);
        false
    }

    /// Whether a stretch is free with each of its organs pushed by a share of its length.
    fn stand(&mut self, stretch: &mut [Planned], push_share: Vec3) -> bool {
        self.undo_to(stretch[0].journal_length);
        stretch.iter_mut().for_each(|own| self.put(own, push_share));
        self.policy == Collisions::Off
            || stretch.iter().rev().all(|own| self.first_blocker(own.change.id, |_, _| true).is_none())
    }

    fn put(&mut self, own: &mut Planned, push_share: Vec3) {
        let Some(seat) = self.seat_frame(own.change.id) else { return };
        let form = own.form_on(&seat, push_share);
        own.journal_length = self.journal_length();
        self.place(own.change.id, form, Body::new(own.change.shape.clone(), form.on(&seat)));
    }
}

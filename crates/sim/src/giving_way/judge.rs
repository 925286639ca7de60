//! What a bend costs an organ, by which the bends that it might try are ranked.

use crownshy_space::geometry::Pose;
use glam::{Quat, Vec3};

use super::{Solver, bends::BendLimits};
use crate::plant::{Form, OrganId, OrganKind};

/// What it adds to the cost of a turn that it undoes yesterday's, which would look like jitter.
const UNDOING_COST_RAD: f32 = 15.0_f32.to_radians();
/// The share of a bend's growth that counts as a cost, so that a turn towards rest is preferred.
pub(super) const STRAIN_COST_SHARE: f32 = 0.3;
/// What a stem's further lean costs, against a turn of the same size.
const LEANING_COST_FACTOR: f32 = 3.0;
/// The same for a leaf that loses some of its own slope to the sky.
const FLATTENING_COST_FACTOR: f32 = 6.0;

/// It holds all that stays the same from one of an organ's bends to the next.
pub(super) struct Judge {
    form: Form,
    bent: Quat,
    limits: BendLimits,
    last_turn_rad: Vec3,
    /// For a stem: its rotation, the heading that it would rather keep, and its lean from that.
    stem: Option<(Quat, Vec3, f32)>,
    /// For a part of a leaf: how flat it lies unbent, and now.
    leaf: Option<(Slope, [f32; 2])>,
}

struct Slope {
    seat: Pose,
    /// The turn from a blade's base to its middle. A stalk has none.
    middle: Option<Quat>,
}

impl Slope {
    fn new(kind: OrganKind, form: &Form, seat: Pose) -> Self {
        Self { seat, middle: kind.is_lamina().then(|| Quat::from_rotation_x(-0.5 * form.size.arch_rad)) }
    }

    fn flatness_rad(&self, form: &Form, bend_rad: Vec3) -> f32 {
        let rotation = Form { bend_rad, ..*form }.on(&self.seat).rotation;
        match self.middle {
            Some(middle) => -(rotation * middle * Vec3::Z).angle_between(Vec3::Y),
            None => (rotation * Vec3::Y).angle_between(Vec3::Y),
        }
    }
}

impl Solver {
    pub(super) fn judge(&self, id: OrganId, form: &Form) -> Judge {
        let organ = self.organ(id);
        let stem = self.body(id).filter(|_| organ.is_stem()).map(|body| {
            let rotation = body.pose.rotation;
            (rotation, organ.plumb(), (rotation * Quat::IDENTITY * Vec3::Y).angle_between(organ.plumb()))
        });
        let leaf = self.seat_frame(id).filter(|_| organ.kind.is_foliar()).map(|seat| {
            let slope = Slope::new(organ.kind, form, seat);
            let flatness_rad = [Vec3::ZERO, form.bend_rad].map(|bend_rad| slope.flatness_rad(form, bend_rad));
            (slope, flatness_rad)
        });
        let (bent, last_turn_rad) =
            (Quat::from_scaled_axis(form.sag_rad + form.bend_rad), organ.contact.last_turn_rad);
        Judge { form: *form, bent, limits: organ.bend_limits(), last_turn_rad, stem, leaf }
    }
}

impl Judge {
    /// The bend that a further turn gives the organ's base, if it may bend so, and what that costs.
    pub fn bend(&self, turn: Quat) -> Option<(Vec3, f32)> {
        let form = &self.form;
        let bend_rad = (self.bent * turn).to_scaled_axis() - form.sag_rad;
        if !self.limits.allow(bend_rad) {
            return None;
        }
        let undoes = (bend_rad - form.bend_rad).dot(self.last_turn_rad) < -1e-6;
        let mut cost_rad = if undoes { UNDOING_COST_RAD } else { 0.0 }
            + STRAIN_COST_SHARE * (bend_rad.length() - form.bend_rad.length());
        if let Some((rotation, plumb, lean_rad)) = self.stem {
            // A stem keeps its bend for life, so it would rather stay upright.
            cost_rad += LEANING_COST_FACTOR * ((rotation * turn * Vec3::Y).angle_between(plumb) - lean_rad);
        }
        Some((bend_rad, cost_rad + FLATTENING_COST_FACTOR * self.flattening_rad(bend_rad)))
    }

    /// How much of its own slope a part of a leaf would lose by a bend, or regain. A blade that lay flatter
    /// would shade more, and a petiole that hung lower would take its blades out of the light.
    pub fn flattening_rad(&self, bend_rad: Vec3) -> f32 {
        self.leaf.as_ref().map_or(0.0, |(slope, [own, now])| {
            slope.flatness_rad(&self.form, bend_rad).max(*own) - now.max(*own)
        })
    }
}

//! The pose that an organ takes when nothing is in its way: its habit, its tropisms and its sag.

use std::f32::consts::PI;

use crownshy_base::maths::{acos, asin, atan2, powi};
use crownshy_config::Species;
use crownshy_space::geometry::{Pose, Shape, rotation};
use glam::{FloatExt, Mat3, Quat, Vec3, Vec3A};

use super::{allometry::smoothstep, course::Course};
use crate::plant::{Habit, Identity, Size};

const NEWTONS_PER_G: f32 = 9.81e-3;
/// An organ takes its final angles between these shares of its expansion. It is our own estimate.
const OPENING_SHARES: [f32; 2] = [0.1, 0.75];

/// The fresh mass of an organ with all that it carries.
#[derive(Clone, Copy, Default)]
pub(crate) struct Load {
    pub organs: u32,
    pub mass_g: f32,
    /// The sum of each mass times its position.
    pub moment_g_m: Vec3A,
}

/// What shapes one organ's pose today.
pub(crate) struct Stance<'a> {
    pub organ: &'a Identity,
    pub species: &'a Species,
    pub seat: Pose,
    pub grown_share: f32,
    /// Whether it stands on its parent's tip.
    pub is_terminal: bool,
    pub bloom: f32,
    pub towards_light: Vec3,
    /// How far blades hang for want of water.
    pub droop_rad: f32,
    pub course: Course,
}

impl Stance<'_> {
    /// From 0 in the bud to 1 once it has taken its final angles.
    pub fn opened_share(&self) -> f32 {
        smoothstep(OPENING_SHARES[0], OPENING_SHARES[1], self.grown_share)
    }

    /// The turn from the seat that gives a rotation in the world.
    pub fn turn_to(&self, world_rotation: Quat) -> Quat {
        self.seat.rotation.inverse() * world_rotation
    }

    /// A stalk on the side of a stem, which starts at `young_share` of its angle. On a leaning shoot
    /// it twists, so that its upper face still looks up.
    pub fn sideways(&self, young_share: f32) -> Quat {
        let Habit { turn_rad, slope_rad, .. } = self.organ.habit;
        let slope_rad = slope_rad * young_share.lerp(1.0, self.opened_share());
        let along = self.seat.rotation * leaning(turn_rad, slope_rad) * Vec3::Y;
        self.turn_to(facing(along, Vec3::Y + 0.3 * (self.seat.rotation * Vec3::Y)))
    }

    /// A stalk that ends a shoot stands up, and will bow towards the bearing `turn_rad`.
    pub fn upright(&self) -> Quat {
        let along = (self.seat.rotation * Vec3::Y).lerp(Vec3::Y, 0.5).normalize_or(Vec3::Y);
        self.turn_to(facing(along, Quat::from_rotation_y(self.organ.habit.turn_rad) * Vec3::Z))
    }

    /// A world rotation: turned from the heading of the stalk below, and sloping from the plane across `up`.
    pub fn levelled(&self, slope_rad: f32, up: Vec3) -> Quat {
        let Habit { turn_rad, roll_rad, .. } = self.organ.habit;
        rotation::arc(Vec3::Y, up)
            * level_frame(&self.seat)
            * Quat::from_rotation_z(turn_rad)
            * Quat::from_rotation_x(slope_rad)
            * Quat::from_rotation_y(roll_rad)
    }
}

/// It heads as a stalk does. An upright one has no heading of its own, but its sideways axis still gives one.
fn level_frame(seat: &Pose) -> Quat {
    let (along, sideways) = (seat.rotation * Vec3::Y, seat.rotation * Vec3::X);
    facing((along.with_y(0.0) + Vec3::Y.cross(sideways)).normalize_or(Vec3::X), Vec3::Y)
}

/// The direction in which an organ was measured, from which its habit is found.
pub(crate) struct Aim {
    pub seat: Pose,
    /// From its base to its tip, in the world.
    pub chord: Vec3,
    pub arch_rad: f32,
}

impl Aim {
    /// As `leaning` takes it from the seat. An organ leaves that above its chord, by half its arch.
    pub fn on_seat(&self) -> Habit {
        let habit = Self::leaning_to(self.seat.rotation.inverse() * self.chord);
        Habit { slope_rad: habit.slope_rad - 0.5 * self.arch_rad, ..habit }
    }

    /// As `Stance::levelled` takes it.
    pub fn levelled(&self) -> Habit {
        let way = level_frame(&self.seat).inverse() * self.chord;
        Habit { turn_rad: atan2(-way.x, way.y), slope_rad: asin(way.z.clamp(-1.0, 1.0)), roll_rad: 0.0 }
    }

    pub fn leaning_to(way: Vec3) -> Habit {
        Habit { turn_rad: atan2(-way.x, -way.z), slope_rad: acos(way.y.clamp(-1.0, 1.0)), roll_rad: 0.0 }
    }
}

/// Leans `slope_rad` from the y axis, towards the azimuth `turn_rad` around it.
pub(super) fn leaning(turn_rad: f32, slope_rad: f32) -> Quat {
    Quat::from_rotation_y(turn_rad) * Quat::from_rotation_x(-slope_rad)
}

/// Points y along `along`, with z as near to `face` as it can be.
pub(super) fn facing(along: Vec3, face: Vec3) -> Quat {
    let sideways = along.cross(face).normalize_or(along.any_orthonormal_vector());
    rotation::normalized(Quat::from_mat3(&Mat3::from_cols(sideways, along, sideways.cross(along))))
}

/// In an organ's own frame: y from its base to its tip, and z on the side of its upper face.
pub(crate) fn chord_frame(shape: &Shape) -> Quat {
    let tip_m = shape.points.last().copied().unwrap_or_default();
    facing(Vec3::from(tip_m).normalize_or(Vec3::Y), Vec3::Z)
}

/// How far an organ is turned about its chord, from where its upper face looks up.
pub(crate) fn roll_rad(shape: &Shape, pose: &Pose) -> f32 {
    let own = pose.rotation * chord_frame(shape);
    let face = facing(own * Vec3::Y, Vec3::Y).inverse() * own * Vec3::Z;
    atan2(face.x, face.z)
}

/// The turn of a round beam under a bending moment, per gram of load at one metre (Euler-Bernoulli).
fn compliance_rad_g_m(size: &Size, stiffness_mpa: f32) -> f32 {
    NEWTONS_PER_G * size.length_m / (stiffness_mpa * 1e6 * PI / 4.0 * powi(size.radius_m, 4))
}

/// How far an internode tips under its load, as a rotation vector in the world.
pub(crate) fn internode_sag_rad(size: &Size, base_m: Vec3A, load: &Load, species: &Species) -> Vec3 {
    let moment_g_m = Vec3A::Y.cross(load.moment_g_m - base_m * load.mass_g);
    Vec3::from(moment_g_m * compliance_rad_g_m(size, species.stem.stiffness_mpa))
        .clamp_length_max(species.stem.max_sag_deg.to_radians())
}

/// How far a petiole or peduncle arches, as a cantilever with its load at the tip.
pub(crate) fn stalk_arch_rad(
    size: &Size,
    pose: &Pose,
    load: &Load,
    stiffness_mpa: f32,
    most_deg: f32,
) -> f32 {
    let lever_m = size.length_m * (pose.rotation * Vec3::Y).with_y(0.0).length();
    let loaded_rad = size.arch_rad + 0.5 * load.mass_g * lever_m * compliance_rad_g_m(size, stiffness_mpa);
    loaded_rad.min(most_deg.to_radians()).max(size.arch_rad)
}

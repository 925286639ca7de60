//! The pose that an organ takes when nothing is in its way: its habit, its tropisms and its sag.

use std::f32::consts::PI;

use glam::{FloatExt, Mat3, Quat, Vec3, Vec3A};

use super::{Identity, Role, allometry::smoothstep, form::Size, organ::Habit};
use crate::{
    config::{Species, species::FlowerPlace},
    geometry::Pose,
};

/// Fresh mass over dry mass, for all but fruits.
pub(super) const FRESH_FACTOR: f32 = 5.0;
const NEWTONS_PER_G: f32 = 9.81e-3;
const MOST_INTERNODE_SAG_DEG: f32 = 12.0;
const MOST_PETIOLE_ARCH_DEG: f32 = 75.0;
/// A young petiole stands closer to its stem, at this share of its final angle.
const YOUNG_ANGLE_SHARE: f32 = 0.65;
/// A blade in the whorl of a grass stands this far from the stem.
const WHORL_ANGLE_DEG: f32 = 9.0;
/// Young side leaflets point forward, at this share of their final angle.
const YOUNG_SPREAD_SHARE: f32 = 0.7;
const YOUNG_FRUIT_INCLINATION_DEG: f32 = 20.0;

/// The fresh mass of an organ with all that it carries.
#[derive(Clone, Copy, Default)]
pub(super) struct Load {
    pub organs: u32,
    pub mass_g: f32,
    /// The sum of each mass times its position.
    pub moment_g_m: Vec3A,
}

/// What shapes one organ's pose today.
pub(super) struct Stance<'a> {
    pub organ: &'a Identity,
    pub species: &'a Species,
    pub seat: Pose,
    pub grown_share: f32,
    /// Whether it stands on its parent's tip.
    pub is_terminal: bool,
    pub bloom: f32,
    pub towards_light: Vec3,
    /// Where a growing internode must head to get out from under an obstacle.
    pub way_out: Option<Vec3>,
}

impl Stance<'_> {
    /// The turn from the seat.
    pub fn rest(&self) -> Quat {
        let Habit { turn_rad, slope_rad, roll_rad } = self.organ.habit;
        let seat_from_world = self.seat.rotation.inverse();
        let opened = smoothstep(0.1, 0.75, self.grown_share);
        match self.organ.role {
            Role::Internode | Role::Sheath if self.organ.id == self.organ.shoot => {
                leaning(turn_rad, slope_rad)
            }
            Role::Hypocotyl | Role::Internode | Role::Sheath => {
                let stem = &self.species.stem;
                let righting = if self.organ.axis_order == 0 {
                    stem.gravitropism
                } else {
                    self.species.branches.gravitropism
                };
                let (goal, righting) = match self.way_out {
                    Some(way_out) => (way_out, 1.0),
                    None => (Vec3::Y.lerp(self.towards_light, stem.phototropism).normalize(), righting),
                };
                // Turning back keeps the azimuths of the nodes above in one frame.
                let zigzag = leaning(turn_rad, slope_rad) * Quat::from_rotation_y(-turn_rad);
                Quat::IDENTITY.slerp(Quat::from_rotation_arc(Vec3::Y, seat_from_world * goal), righting)
                    * zigzag
            }
            // It stands up, and will bow towards the bearing `turn_rad`.
            Role::Peduncle | Role::Tassel if self.is_terminal => {
                let along = (self.seat.rotation * Vec3::Y).lerp(Vec3::Y, 0.5).normalize_or(Vec3::Y);
                seat_from_world * facing(along, Quat::from_rotation_y(turn_rad) * Vec3::Z)
            }
            Role::Petiole(_) | Role::Peduncle | Role::Tassel => {
                let (stem, slope_rad) =
                    (self.seat.rotation * Vec3::Y, slope_rad * YOUNG_ANGLE_SHARE.lerp(1.0, opened));
                let along = self.seat.rotation * leaning(turn_rad, slope_rad) * Vec3::Y;
                // On a leaning shoot the stalk twists, so that its upper face still looks up.
                seat_from_world * facing(along, Vec3::Y + 0.3 * stem)
            }
            Role::Rachis(_) => {
                Quat::IDENTITY.slerp(seat_from_world * self.levelled(slope_rad, Vec3::Y), 0.6 * opened)
            }
            role @ Role::Blade(_) if role.is_sheathed_blade(self.species) => {
                let opened = smoothstep(0.3, 1.0, self.grown_share);
                leaning(turn_rad, WHORL_ANGLE_DEG.to_radians().lerp(slope_rad, opened))
                    * Quat::from_rotation_y(0.5 * roll_rad * opened)
            }
            Role::Blade(leaf) => {
                let up = Vec3::Y.lerp(self.towards_light, leaf.of(self.species).blade.phototropism);
                // The inclination is that of the line from base to tip, which arching lowers.
                let lift_rad = 0.5 * leaf.of(self.species).blade.arch_deg.at(self.organ.rank).to_radians();
                let in_bud = Quat::from_rotation_z(turn_rad * YOUNG_SPREAD_SHARE);
                in_bud.slerp(
                    seat_from_world * self.levelled(slope_rad, up) * Quat::from_rotation_x(lift_rad),
                    opened,
                )
            }
            Role::Flower => seat_from_world * self.levelled(slope_rad, Vec3::Y),
            Role::Fruit if self.species.fruits.shape.is_inflorescence() => match self.species.flowers.place {
                FlowerPlace::Tips => Quat::from_rotation_y(8.0 * roll_rad),
                _ => seat_from_world * self.levelled(slope_rad, Vec3::Y),
            },
            Role::Fruit => {
                seat_from_world
                    * self.levelled(YOUNG_FRUIT_INCLINATION_DEG.to_radians().lerp(slope_rad, opened), Vec3::Y)
            }
        }
    }

    /// A world rotation: turned from the heading of the stalk below, and sloping from the plane across `up`.
    fn levelled(&self, slope_rad: f32, up: Vec3) -> Quat {
        let Habit { turn_rad, roll_rad, .. } = self.organ.habit;
        // An upright stalk has no heading of its own, but its sideways axis still gives one.
        let (along, sideways) = (self.seat.rotation * Vec3::Y, self.seat.rotation * Vec3::X);
        let heading = (along.with_y(0.0) + Vec3::Y.cross(sideways)).normalize_or(Vec3::X);
        Quat::from_rotation_arc(Vec3::Y, up.normalize())
            * facing(heading, Vec3::Y)
            * Quat::from_rotation_z(turn_rad)
            * Quat::from_rotation_x(slope_rad)
            * Quat::from_rotation_y(roll_rad)
    }
}

/// Leans `slope_rad` from the y axis, towards the azimuth `turn_rad` around it.
fn leaning(turn_rad: f32, slope_rad: f32) -> Quat {
    Quat::from_rotation_y(turn_rad) * Quat::from_rotation_x(-slope_rad)
}

/// Points y along `along`, with z as near to `face` as it can be.
fn facing(along: Vec3, face: Vec3) -> Quat {
    let sideways = along.cross(face).normalize_or(along.any_orthonormal_vector());
    Quat::from_mat3(&Mat3::from_cols(sideways, along, sideways.cross(along))).normalize()
}

/// The turn of a round beam under a bending moment, per gram of load at one metre.
fn compliance_rad_g_m(size: &Size, stiffness_mpa: f32) -> f32 {
    NEWTONS_PER_G * size.length_m / (stiffness_mpa * 1e6 * PI / 4.0 * size.radius_m.powi(4))
}

/// How far an internode tips under its load, as a rotation vector in the world.
pub(super) fn internode_sag_rad(size: &Size, base_m: Vec3A, load: &Load, species: &Species) -> Vec3 {
    let moment_g_m = Vec3A::Y.cross(load.moment_g_m - base_m * load.mass_g);
    Vec3::from(moment_g_m * compliance_rad_g_m(size, species.stem.stiffness_mpa))
        .clamp_length_max(MOST_INTERNODE_SAG_DEG.to_radians())
}

/// How far a petiole or peduncle arches, as a cantilever with its load at the tip.
pub(super) fn stalk_arch_rad(size: &Size, pose: &Pose, load: &Load, stiffness_mpa: f32) -> f32 {
    let lever_m = size.length_m * (pose.rotation * Vec3::Y).with_y(0.0).length();
    let loaded_rad = size.arch_rad + 0.5 * load.mass_g * lever_m * compliance_rad_g_m(size, stiffness_mpa);
    loaded_rad.min(MOST_PETIOLE_ARCH_DEG.to_radians()).max(size.arch_rad)
}

//! An organ's size and how it stands on its parent.
//!
//! An organ grows along its own y axis, its upper face looks along z, and it arches towards -z.

use bevy_ecs::component::Component;
use crownshy_base::maths::sin_cos;
use crownshy_space::geometry::Pose;
use glam::{FloatExt, Quat, Vec3, Vec3A};

/// The few numbers from which a mesher makes a mesh.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Size {
    pub length_m: f32,
    /// Half the width of anything but a blade, for which it is 0.
    pub radius_m: f32,
    /// A stem's radius where it meets the next internode, or 0 if there is none.
    pub tip_radius_m: f32,
    /// The radius at which its side organs sit, if it has grown over their bases. Otherwise 0, and they ride on its surface.
    pub seat_radius_m: f32,
    /// A blade's width.
    pub width_m: f32,
    /// A blade's area.
    pub area_m2: f32,
    pub arch_rad: f32,
    /// How far a blade or flower has opened, or a fruit has swollen, from 0 to 1. An ear or head withers from 1 to 2.
    pub openness: f32,
    /// Makes one blade's margin differ from another's.
    pub ripple_rad: f32,
}

impl Size {
    /// What stands on a stem's side must not come off it, however thin the next internode is.
    const LEAST_TIP_SHARE: f32 = 0.7;

    /// A stalk's radius at its tip, over that at its base.
    pub(crate) fn tip_share(&self) -> f32 {
        if self.tip_radius_m > 0.0 {
            (self.tip_radius_m / self.radius_m).clamp(Self::LEAST_TIP_SHARE, 1.0)
        } else {
            1.0
        }
    }

    pub(crate) fn seats_at_m(&self) -> f32 {
        if self.seat_radius_m > 0.0 { self.seat_radius_m } else { in_steps(self.radius_m) }
    }

    /// The lower part of a straight stalk.
    pub(crate) fn stub(&self, share: f32) -> Self {
        Self {
            length_m: self.length_m * share,
            tip_radius_m: self.radius_m * 1.0.lerp(self.tip_share(), share),
            ..*self
        }
    }

    pub(crate) fn towards(&self, goal: &Self, share: f32) -> Self {
        Self {
            length_m: self.length_m.lerp(goal.length_m, share),
            radius_m: self.radius_m.lerp(goal.radius_m, share),
            tip_radius_m: self.tip_radius_m.lerp(goal.tip_radius_m, share),
            seat_radius_m: goal.seat_radius_m,
            width_m: self.width_m.lerp(goal.width_m, share),
            area_m2: self.area_m2.lerp(goal.area_m2, share),
            arch_rad: self.arch_rad.lerp(goal.arch_rad, share),
            openness: self.openness.lerp(goal.openness, share),
            ripple_rad: goal.ripple_rad,
        }
    }

    /// The frame on the organ's arching axis, at a share of its length.
    pub(crate) fn frame_at(&self, along: f32) -> Pose {
        let (half_turn, distance_m) = (0.5 * self.arch_rad * along, self.length_m * along);
        if half_turn.abs() < 1e-5 {
            return Pose::at(Vec3A::Y * distance_m);
        }
        let (sin, cos) = sin_cos(half_turn);
        Pose {
            rotation: Quat::from_xyzw(-sin, 0.0, 0.0, cos),
            position: Vec3A::new(0.0, cos, -sin) * (distance_m * sin / half_turn),
        }
    }
}

/// How a blade has bent along its length to give way. Whole numbers keep every organ's `Form` small.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Flex {
    /// For each joint of the midrib, from base to tip, a rotation vector in the blade's frame there.
    pub joints_deg: [[i8; 3]; Self::JOINTS],
    /// How much further each half has risen from the midrib.
    pub fold_deg: i8,
    /// How far it has been tucked in among others: its margins pressed flat, and its base narrowed to a wedge.
    pub tuck_percent: u8,
    /// Whether it also cups, twists and leans out. The blades of a run that release 2 saved do not, and have a narrower wedge.
    pub is_fanned: bool,
}

impl Flex {
    pub const JOINTS: usize = 4;
    /// A joint bends evenly over this share of the blade, so that it leaves no kink.
    pub const STRETCH_SHARE: f32 = 1.0 / (Self::JOINTS + 1) as f32;

    /// The middle of a joint's stretch, as a share of the blade's length.
    pub(crate) fn along(joint: usize) -> f32 {
        (joint + 1) as f32 * Self::STRETCH_SHARE
    }

    pub(crate) fn joint_rad(&self, joint: usize) -> Vec3 {
        Vec3::from(self.joints_deg[joint].map(|angle_deg| f32::from(angle_deg).to_radians()))
    }

    pub(crate) fn with_joint(mut self, joint: usize, bend_rad: Vec3) -> Self {
        self.joints_deg[joint] = bend_rad.to_array().map(|angle_rad| angle_rad.to_degrees().round() as i8);
        self
    }

    pub(crate) fn tuck_share(&self) -> f32 {
        0.01 * f32::from(self.tuck_percent)
    }

    pub(crate) fn fan_share(&self) -> f32 {
        f32::from(self.is_fanned) * self.tuck_share()
    }

    pub(crate) fn is_straight(&self) -> bool {
        *self == Self::default()
    }

    /// Each angle goes back by up to `step_rad`, and the tuck by a tenth for each degree of that.
    pub(crate) fn relaxed(self, step_rad: f32) -> Self {
        let step_deg = step_rad.to_degrees().round() as i8;
        let tuck_percent = self.tuck_percent.saturating_sub(10 * step_deg as u8);
        let flatter = Self {
            fold_deg: self.fold_deg - self.fold_deg.clamp(-step_deg, step_deg),
            tuck_percent,
            is_fanned: self.is_fanned && tuck_percent > 0,
            ..self
        };
        (0..Self::JOINTS).fold(flatter, |flex, joint| {
            flex.with_joint(joint, self.joint_rad(joint).move_towards(Vec3::ZERO, step_rad))
        })
    }
}

#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
pub struct Form {
    pub size: Size,
    /// The turn from its seat that the organ takes of itself.
    pub rest: Quat,
    /// Added to that by weight, as a rotation vector.
    pub sag_rad: Vec3,
    /// Added to that to give way, as a rotation vector.
    pub bend_rad: Vec3,
    pub flex: Flex,
}

impl Form {
    pub(crate) fn on(&self, seat: &Pose) -> Pose {
        let rotation = self.rest * Quat::from_scaled_axis(self.sag_rad + self.bend_rad);
        seat.then(Pose { rotation, position: Vec3A::ZERO })
    }
}

/// Why an organ wants a new form.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Purpose {
    /// To appear or grow, with mass that is paid only if there is room.
    Expand,
    /// To thicken around mass that it already has.
    Swell,
    /// To sag or to turn to the light, which stops at contact.
    Settle,
}

/// Where an organ stands in the world, or `None` until it has a free place.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct Placement(pub Option<Pose>);

/// Rounds down by a fifth at most, so that a thickening stem moves all that stands on it only now and then.
fn in_steps(radius_m: f32) -> f32 {
    const KEPT_MANTISSA_BITS: u32 = 2;
    f32::from_bits(radius_m.to_bits() & u32::MAX << (f32::MANTISSA_DIGITS - 1 - KEPT_MANTISSA_BITS))
}

/// Where an organ's base is.
#[derive(Component, Clone, Copy, Debug)]
pub enum Seat {
    Ground(Vec3A),
    /// On the axis, at the parent's tip.
    Tip,
    /// On the parent's surface, riding outward as it thickens.
    Side {
        along: f32,
        outward: Vec3A,
    },
}

impl Seat {
    /// A little under the surface, since a stalk tapers and has flat sides.
    const DEPTH_SHARE: f32 = 0.68;
    /// Keeps two opposite blades farther apart than the clearance, on however thin a stalk.
    const LEAST_OFFSET_M: f32 = 4e-4;

    pub(crate) fn side(along: f32, azimuth_rad: f32) -> Self {
        Self::Side { along, outward: Quat::from_rotation_y(azimuth_rad) * Vec3A::NEG_Z }
    }

    /// As near to a place beside the parent's axis as a seat can be. `offset_m` is in the parent's frame.
    pub(crate) fn near(along: f32, offset_m: Vec3, parent_size: &Size) -> Self {
        let outward = Vec3A::from(offset_m.with_y(0.0)) / Self::offset_m(parent_size);
        Self::Side { along, outward: outward.clamp_length_max(1.0) }
    }

    fn offset_m(parent_size: &Size) -> f32 {
        (parent_size.seats_at_m() * Self::DEPTH_SHARE).max(Self::LEAST_OFFSET_M)
    }

    pub fn frame(&self, parent: &Pose, parent_size: &Size) -> Pose {
        match *self {
            Self::Ground(position) => Pose::at(position),
            Self::Tip => parent.then(parent_size.frame_at(1.0)),
            Self::Side { along, outward } => {
                let frame = parent.then(parent_size.frame_at(along));
                Pose { position: frame.point(outward * Self::offset_m(parent_size)), ..frame }
            }
        }
    }
}

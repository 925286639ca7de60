//! Where a support or a roof makes an organ go.

use glam::{Quat, Vec3};

/// Where an organ must go, in the world, in place of where its habit would take it.
#[derive(Clone, Copy, Default)]
pub(crate) enum Course {
    #[default]
    Free,
    Heading(Vec3),
    Rotation(Quat),
    Grip(Grip),
}

/// How a tendril takes hold: its rotation in the world, the length of its stalk and the radius of its coil.
#[derive(Clone, Copy)]
pub(crate) struct Grip {
    pub rotation: Quat,
    pub stalk_m: f32,
    pub coil_m: f32,
}

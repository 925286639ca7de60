//! The layered key-point table of Zheng Ping, Zhao Chunjiang and Zhang Jicheng.
//!
//! An organ is known by its key points, and parallel planes cut space into layers that hold them. `sifting.rs`,
//! `parting.rs` and `outline.rs` settle pairs by those, and `room.rs` reads from the points where a blocked body can go.

use glam::{Vec3A, Vec4};

use super::Detection;

/// A point of a sheet or a stout solid, or the centre of a ball in a slender solid.
#[derive(Clone, Copy, Debug)]
pub struct KeyPoint(Vec4);

impl KeyPoint {
    #[inline]
    pub fn new(position: Vec3A, radius_m: f32) -> Self {
        Self(position.extend(radius_m))
    }

    #[inline]
    pub fn position(self) -> Vec3A {
        Vec3A::from_vec4(self.0)
    }

    #[inline]
    pub fn radius_m(self) -> f32 {
        self.0.w
    }
}

#[inline]
pub(super) fn layer_of(height_m: f32, detection: &Detection) -> i32 {
    // Nothing lies 2¹⁸ layers down, and a cast is far quicker than `floor`.
    (height_m / detection.layer_step_m + 262_144.0) as i32 - 262_144
}

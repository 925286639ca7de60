//! Where two organs of one plant may overlap.

use glam::Vec3A;

use crate::geometry::{Aabb, Sphere};

const JOINT_RADII: f32 = 4.0;
const LEAST_JOINT_M: f32 = 3e-3;

/// How far the joint at an organ's base reaches. Only stalks count as having a radius.
#[inline]
pub fn joint_reach_m(radius_m: f32, parent_radius_m: f32) -> f32 {
    (JOINT_RADII * (radius_m + parent_radius_m)).max(LEAST_JOINT_M)
}

/// The joints at the bases of two bodies, inside which they may overlap.
#[derive(Clone, Copy, Debug, Default)]
pub struct Joints(pub [Option<Sphere>; 2]);

impl Joints {
    /// A joint applies if the other organ has its base in it too, or is an ancestor.
    /// `descends(side)` says whether that side's organ descends from the other.
    #[inline]
    pub fn between(spheres: [Sphere; 2], descends: impl Fn(usize) -> bool) -> Self {
        Self([0, 1].map(|side| {
            (spheres[side].contains_point(spheres[1 - side].centre) || descends(side))
                .then_some(spheres[side])
        }))
    }

    /// Whether no contact inside the box could count.
    #[inline]
    pub(crate) fn hold(&self, region: &Aabb) -> bool {
        self.0.iter().flatten().any(|joint| {
            (region.max - joint.centre).max(joint.centre - region.min).length_squared()
                < joint.radius * joint.radius
        })
    }

    #[inline]
    pub fn counts(&self, contact: Vec3A) -> bool {
        !self.0.iter().flatten().any(|joint| joint.contains_point(contact))
    }
}

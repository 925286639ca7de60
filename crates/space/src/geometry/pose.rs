use glam::{Affine3A, Mat3A, Quat, Vec3A};

use super::rotation::normalized;

/// A rigid placement: rotate, then translate.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Pose {
    pub rotation: Quat,
    pub position: Vec3A,
}

impl Pose {
    pub const IDENTITY: Self = Self::at(Vec3A::ZERO);

    #[inline]
    pub const fn at(position: Vec3A) -> Self {
        Self { rotation: Quat::IDENTITY, position }
    }

    #[inline]
    pub fn point(&self, local: Vec3A) -> Vec3A {
        self.rotation * local + self.position
    }

    #[inline]
    pub fn local_point(&self, point: Vec3A) -> Vec3A {
        self.rotation.inverse() * (point - self.position)
    }

    #[inline]
    pub fn affine(&self) -> Affine3A {
        Affine3A { matrix3: Mat3A::from_quat(self.rotation), translation: self.position }
    }

    /// How `other` stands in this frame.
    #[inline]
    pub fn local_pose(&self, other: &Self) -> Self {
        Self {
            rotation: self.rotation.inverse() * other.rotation,
            position: self.local_point(other.position),
        }
    }

    #[inline]
    pub fn points(&self, local: &[Vec3A]) -> Vec<Vec3A> {
        let axes = Mat3A::from_quat(self.rotation);
        local.iter().map(|&point| axes * point + self.position).collect()
    }

    /// The placement of something that has the pose `local` inside this one.
    #[inline]
    pub fn then(&self, local: Self) -> Self {
        Self { rotation: normalized(self.rotation * local.rotation), position: self.point(local.position) }
    }
}

//! Four vectors at once, each in a lane of the processor's own.

use std::ops::Sub;

use glam::{Mat4, Vec3A, Vec4};

/// The x, the y and the z of all four.
#[derive(Clone, Copy, Debug)]
pub(crate) struct VectorQuad(pub [Vec4; 3]);

impl VectorQuad {
    /// `vector` gives the one for each lane.
    #[inline]
    pub fn of(vector: impl Fn(usize) -> Vec3A) -> Self {
        let column = |lane| Vec4::from((vector(lane), 0.0));
        let rows = Mat4::from_cols(column(0), column(1), column(2), column(3)).transpose();
        Self([rows.x_axis, rows.y_axis, rows.z_axis])
    }

    #[inline]
    pub fn splat(vector: Vec3A) -> Self {
        Self([Vec4::splat(vector.x), Vec4::splat(vector.y), Vec4::splat(vector.z)])
    }

    #[inline]
    pub fn lane(&self, lane: usize) -> Vec3A {
        let [x, y, z] = &self.0;
        Vec3A::new(x.as_ref()[lane], y.as_ref()[lane], z.as_ref()[lane])
    }

    #[inline]
    pub fn set_lane(&mut self, lane: usize, vector: Vec3A) {
        let [x, y, z] = &mut self.0;
        (x.as_mut()[lane], y.as_mut()[lane], z.as_mut()[lane]) = vector.into();
    }

    #[inline]
    pub fn dot(&self, other: &Self) -> Vec4 {
        self.0[0] * other.0[0] + self.0[1] * other.0[1] + self.0[2] * other.0[2]
    }

    #[inline]
    pub fn cross(&self, other: &Self) -> Self {
        let ([a, b, c], [x, y, z]) = (self.0, other.0);
        Self([b * z - c * y, c * x - a * z, a * y - b * x])
    }

    /// The coordinates of each vector on its own lane's axes.
    #[inline]
    pub fn along(&self, axes: &[Self; 3]) -> Self {
        Self([axes[0].dot(self), axes[1].dot(self), axes[2].dot(self)])
    }
}

impl Sub for VectorQuad {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self([self.0[0] - other.0[0], self.0[1] - other.0[1], self.0[2] - other.0[2]])
    }
}

//! Four axis-aligned boxes at once, each in a lane of the processor's vectors.

use glam::{Vec3A, Vec4};

use super::Aabb;

#[derive(Clone, Copy, Debug)]
pub(crate) struct AabbQuad {
    min: [Vec4; 3],
    max: [Vec4; 3],
}

impl AabbQuad {
    pub const EMPTY: Self = Self { min: [Vec4::INFINITY; 3], max: [Vec4::NEG_INFINITY; 3] };

    #[inline]
    pub fn splat(aabb: &Aabb) -> Self {
        Self { min: aabb.min.to_array().map(Vec4::splat), max: aabb.max.to_array().map(Vec4::splat) }
    }

    #[inline]
    pub fn lane(&self, lane: usize) -> Aabb {
        let corner = |[x, y, z]: &[Vec4; 3]| Vec3A::new(x.as_ref()[lane], y.as_ref()[lane], z.as_ref()[lane]);
        Aabb { min: corner(&self.min), max: corner(&self.max) }
    }

    #[inline]
    pub fn set_lane(&mut self, lane: usize, aabb: &Aabb) {
        for axis in 0..3 {
            (self.min[axis].as_mut()[lane], self.max[axis].as_mut()[lane]) = (aabb.min[axis], aabb.max[axis]);
        }
    }

    /// A bit for each lane in which the two boxes overlap.
    #[inline]
    pub fn overlapping(&self, other: &Self) -> u32 {
        let along =
            |axis: usize| self.min[axis].cmple(other.max[axis]) & other.min[axis].cmple(self.max[axis]);
        (along(0) & along(1) & along(2)).bitmask()
    }
}

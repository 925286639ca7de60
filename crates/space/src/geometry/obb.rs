use glam::{Affine3A, Mat3A, Vec3A};

use super::Aabb;

/// A box with any orientation.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Obb {
    pub centre: Vec3A,
    pub axes: Mat3A,
    pub half_size: Vec3A,
}

impl Obb {
    /// A box of one frame, seen from another.
    #[inline]
    pub fn placed(local: &Aabb, by: &Affine3A) -> Self {
        Self { centre: by.transform_point3a(local.centre()), axes: by.matrix3, half_size: local.size() * 0.5 }
    }

    /// The smallest box with these axes that holds the points.
    #[inline]
    pub fn around(points: impl Iterator<Item = Vec3A>, axes: Mat3A) -> Self {
        let box_from_world = axes.transpose();
        let bounds = Aabb::around(points.map(|point| box_from_world * point));
        Self { centre: axes * bounds.centre(), axes, half_size: bounds.size() * 0.5 }
    }

    #[inline]
    pub fn moved(&self, by: &Affine3A) -> Self {
        Self { centre: by.transform_point3a(self.centre), axes: by.matrix3 * self.axes, ..*self }
    }

    /// Whether one of the 15 separating axes puts `aabb` over `margin` away.
    #[inline]
    pub(crate) fn is_apart_from(&self, aabb: &Aabb, margin: f32) -> bool {
        let (axes, offset) = (self.axes, self.centre - aabb.centre());
        // Parallel edges have a null cross product, which rounding could make look separating.
        let spans = axes.abs() + Mat3A::from_cols_array(&[1e-5; 9]);
        let (ours, theirs) = (aabb.size() * 0.5 + margin, self.half_size);

        if offset.abs().cmpgt(ours + spans * theirs).any()
            || (axes.transpose() * offset).abs().cmpgt(theirs + spans.transpose() * ours).any()
        {
            return true;
        }
        let next = |v: Vec3A| Vec3A::new(v.y, v.z, v.x);
        (0..3).any(|j| {
            // Each axis of `aabb` crossed with our axis j, one to a lane.
            let (k, l) = ((j + 1) % 3, (j + 2) % 3);
            let span = spans.col(j);
            let our_reach = next(ours) * next(next(span)) + next(next(ours)) * next(span);
            let their_reach = spans.col(l) * theirs[k] + spans.col(k) * theirs[l];
            axes.col(j).cross(offset).abs().cmpgt(our_reach + their_reach).any()
        })
    }
}

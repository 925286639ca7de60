use glam::{Mat3A, Vec3A};

use super::{Aabb, Pose};

/// A box with any orientation.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Obb {
    centre: Vec3A,
    axes: Mat3A,
    half_size: Vec3A,
}

impl Obb {
    pub fn new(local: &Aabb, world_from_local: &Pose) -> Self {
        Self {
            centre: world_from_local.point(local.centre()),
            axes: Mat3A::from_quat(world_from_local.rotation),
            half_size: local.size() * 0.5,
        }
    }

    /// Whether one of the 15 separating axes puts `other`, moved by `shift`, over `margin` away.
    pub fn apart(&self, other: &Self, shift: Vec3A, margin: f32) -> bool {
        let local_from_world = self.axes.transpose();
        let axes = local_from_world * other.axes;
        let offset = local_from_world * (other.centre + shift - self.centre);
        // Parallel edges have a null cross product, which rounding could make look separating.
        let spans = axes.abs() + Mat3A::from_cols_array(&[1e-5; 9]);
        let (ours, theirs) = (self.half_size + margin, other.half_size);

        if offset.abs().cmpgt(ours + spans * theirs).any()
            || (axes.transpose() * offset).abs().cmpgt(theirs + spans.transpose() * ours).any()
        {
            return true;
        }
        let next = |v: Vec3A| Vec3A::new(v.y, v.z, v.x);
        (0..3).any(|j| {
            // Each of our three axes crossed with their axis j, one to a lane.
            let (k, l) = ((j + 1) % 3, (j + 2) % 3);
            let span = spans.col(j);
            let our_reach = next(ours) * next(next(span)) + next(next(ours)) * next(span);
            let their_reach = spans.col(l) * theirs[k] + spans.col(k) * theirs[l];
            axes.col(j).cross(offset).abs().cmpgt(our_reach + their_reach).any()
        })
    }
}

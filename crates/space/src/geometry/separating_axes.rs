//! Which of eight pairs of triangles are kept apart by a plane: along a face of either, or along an edge of each.

use fearless_simd::{f32x4, f32x8, mask32x8, prelude::*};
use glam::{Affine3A, Vec3A};

use super::{Sphere, VectorQuad};

pub(crate) const PAIRS: usize = 8;
const DEEP_M: f32 = 5e-5;

/// The x, y and z of a vector in each lane.
type Vector<S> = [f32x8<S>; 3];

/// A triangle in each lane.
pub(crate) struct Triangles<S: Simd>([Vector<S>; 3]);

impl<S: Simd> Triangles<S> {
    #[inline(always)]
    pub fn of(simd: S, points: &[Vec3A], triangles: &[[u32; 3]; PAIRS]) -> Self {
        let mut corners = [[f32x8::splat(simd, 0.0); 3]; 3];
        for (index, corner) in corners.iter_mut().enumerate() {
            let low = VectorQuad::of(|lane| points[triangles[lane][index] as usize]);
            let high = VectorQuad::of(|lane| points[triangles[4 + lane][index] as usize]);
            for (axis, lanes) in corner.iter_mut().enumerate() {
                *lanes = f32x4::load_array(simd, low.0[axis].to_array())
                    .combine(f32x4::load_array(simd, high.0[axis].to_array()));
            }
        }
        Self(corners)
    }

    #[inline(always)]
    pub fn moved(mut self, by: &Affine3A) -> Self {
        let (matrix, translation) = (by.matrix3, by.translation);
        for corner in &mut self.0 {
            let [x, y, z] = *corner;
            for (axis, lanes) in corner.iter_mut().enumerate() {
                *lanes = x * matrix.x_axis[axis]
                    + y * matrix.y_axis[axis]
                    + z * matrix.z_axis[axis]
                    + translation[axis];
            }
        }
        self
    }

    /// Every corner is measured along each axis, so an axis that rounding has turned can only fail to part a pair.
    /// A pair that could meet only inside one of the `joints` is not near.
    #[inline(always)]
    pub fn meet(&self, other: &Self, margin_m: f32, joints: &[Sphere]) -> Meetings {
        let ([origin, b, c], [d, e, f]) = (self.0, other.0);
        let corners = [less(b, origin), less(c, origin), less(d, origin), less(e, origin), less(f, origin)];
        let (ours, theirs) = ([corners[0], corners[1], less(c, b)], [less(e, d), less(f, d), less(f, e)]);
        let normals = [cross(ours[0], ours[1]), cross(theirs[0], theirs[1])];
        let faces = [Gaps::along(normals[0], &corners), Gaps::along(normals[1], &corners)];
        let mut near = !(faces[0].exceed(margin_m) | faces[1].exceed(margin_m));
        let mut deep = !(faces[0].exceed(-DEEP_M) | faces[1].exceed(-DEEP_M));
        for joint in joints {
            if near.all_false() {
                break;
            }
            // A contact is placed midway between the two surfaces.
            let joint = Sphere { radius: (joint.radius - margin_m).max(0.0), ..*joint };
            near &= !(self.nears_only_within(&joint, (other, normals[1]), margin_m)
                | other.nears_only_within(&joint, (self, normals[0]), margin_m));
        }
        for ours in ours {
            if near.all_false() {
                break;
            }
            for theirs in theirs {
                let gaps = Gaps::along(cross(ours, theirs), &corners);
                (near, deep) = (near & !gaps.exceed(margin_m), deep & !gaps.exceed(-DEEP_M));
            }
        }
        Meetings { near: near.to_bitmask(), deep: (deep & near).to_bitmask() }
    }

    /// Whether the sphere holds all of this triangle that lies in a slab around the other. That part is convex,
    /// and has its corners on the triangle's edges.
    #[inline(always)]
    fn nears_only_within(
        &self,
        sphere: &Sphere,
        (other, normal): (&Self, Vector<S>),
        margin_m: f32,
    ) -> mask32x8<S> {
        let (ours, [a, b, c]) = (self.seen_from(sphere.centre), other.seen_from(sphere.centre));
        let (a, b, c) = (dot(normal, a), dot(normal, b), dot(normal, c));
        let thickness = dot(normal, normal).sqrt() * margin_m;
        let (low, high) = (a.min(b).min(c) - thickness, a.max(b).max(c) + thickness);
        let heights = [dot(normal, ours[0]), dot(normal, ours[1]), dot(normal, ours[2])];
        let mut holds = thickness.simd_gt(0.0);
        for (from, to) in [(0, 1), (1, 2), (2, 0)] {
            let ([x, y, z], edge, rise) =
                (ours[from], less(ours[to], ours[from]), heights[to] - heights[from]);
            let misses =
                heights[from].max(heights[to]).simd_lt(low) | heights[from].min(heights[to]).simd_gt(high);
            // An edge that lies level in the slab gives no number, and so is never held.
            let per_rise = f32x8::splat(rise.simd, 1.0) / rise;
            for end in [from, to] {
                let share = (heights[end].max(low).min(high) - heights[from]) * per_rise;
                let point = [x + edge[0] * share, y + edge[1] * share, z + edge[2] * share];
                holds &= misses | dot(point, point).simd_lt(sphere.radius * sphere.radius);
            }
        }
        holds
    }

    #[inline(always)]
    fn seen_from(&self, eye: Vec3A) -> [Vector<S>; 3] {
        let mut corners = self.0;
        for [x, y, z] in &mut corners {
            (*x, *y, *z) = (*x - eye.x, *y - eye.y, *z - eye.z);
        }
        corners
    }
}

/// A bit for each pair.
pub(crate) struct Meetings {
    /// It may lie within the margin.
    pub near: u64,
    /// It crosses, by more than rounding could undo.
    pub deep: u64,
}

/// Each gap and its axis's length are squared, and a gap keeps its sign.
struct Gaps<S: Simd> {
    squares: f32x8<S>,
    axis_squares: f32x8<S>,
}

impl<S: Simd> Gaps<S> {
    /// The first triangle has its first corner at the origin, and its others come first in `corners`.
    #[inline(always)]
    fn along(axis: Vector<S>, corners: &[Vector<S>; 5]) -> Self {
        let (b, c) = (dot(axis, corners[0]), dot(axis, corners[1]));
        let (d, e, f) = (dot(axis, corners[2]), dot(axis, corners[3]), dot(axis, corners[4]));
        let gaps = (d.min(e).min(f) - b.max(c).max(0.0)).max(b.min(c).min(0.0) - d.max(e).max(f));
        Self { squares: gaps * gaps.abs(), axis_squares: dot(axis, axis) }
    }

    /// An axis of no length proves nothing: there a gap exceeds any negative distance, and no positive one.
    #[inline(always)]
    fn exceed(&self, distance_m: f32) -> mask32x8<S> {
        self.squares.simd_gt(
            self.axis_squares * (distance_m * distance_m.abs()) + f32::MIN_POSITIVE.copysign(distance_m),
        )
    }
}

#[inline(always)]
fn less<S: Simd>(a: Vector<S>, b: Vector<S>) -> Vector<S> {
    [a[0] - b[0], a[1] - b[1], a[2] - b[2]]
}

#[inline(always)]
fn dot<S: Simd>(a: Vector<S>, b: Vector<S>) -> f32x8<S> {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

#[inline(always)]
fn cross<S: Simd>(a: Vector<S>, b: Vector<S>) -> Vector<S> {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

//! The part of the key-point table that settles two organs at a joint, where they overlap by right.
//!
//! Seen from the joint, an organ's key points lie in a cone, and so do its triangles. A cone rises ever higher over
//! a plane across it. If the two rise to opposite sides, they are apart by the time that they leave the joint.

use fearless_simd::{Level, dispatch, f32x16, prelude::*};
use glam::Vec3A;

use super::Body;
use crate::geometry::{
    Pose, Sphere,
    wide::{LANES, VectorBlock},
};

/// Whether the bodies keep `margin_m` apart outside `joint`, which lies around the base of the first.
pub(super) fn are_parted(
    level: Level,
    bodies: [&Body; 2],
    poses: [&Pose; 2],
    joint: &Sphere,
    margin_m: f32,
) -> bool {
    // A contact is placed midway between the two surfaces.
    let reach_m = joint.radius - 0.5 * margin_m;
    // The plane faces from the second's axis to where the first leaves the joint.
    let leaving = joint.centre + poses[0].rotation * Vec3A::Y * reach_m;
    let (base, along) = (poses[1].position, bodies[1].tip() - bodies[1].pose.position);
    let share = ((leaving - base).dot(along) / along.length_squared().max(f32::MIN_POSITIVE)).clamp(0.0, 1.0);
    let Some(up) = (leaving - base - along * share).try_normalize() else { return false };
    let [ours, theirs] = [(0, up), (1, -up)]
        .map(|(side, up)| (poses[side].local_point(joint.centre), poses[side].rotation.inverse() * up));
    let [first, second] = bodies.map(|body| &*body.shape);
    let gap_m = if first.points.len().max(second.points.len()) <= 2 * LANES {
        dispatch!(level, simd => {
            least_height_m(simd, first.first_run(), ours, reach_m) + least_height_m(simd, second.first_run(), theirs, reach_m)
        })
    } else {
        let [first, second] = [first, second].map(|shape| {
            let ([a, b], [c, d]) = (*shape.first_run(), shape.second_run().unwrap_or(*shape.first_run()));
            [a, b, c, d]
        });
        dispatch!(level, simd => least_height_m(simd, &first, ours, reach_m) + least_height_m(simd, &second, theirs, reach_m))
    };
    gap_m > margin_m
}

/// No part of the shape that is over `reach_m` from the centre is lower than this above it.
#[inline(always)]
fn least_height_m<S: Simd, const BLOCKS: usize>(
    simd: S,
    blocks: &[VectorBlock; BLOCKS],
    (centre, up): (Vec3A, Vec3A),
    reach_m: f32,
) -> f32 {
    let mut slopes = f32x16::splat(simd, 1.0);
    let mut measured_m = [(slopes, slopes); BLOCKS];
    for (block, (heights_m, lengths_m)) in blocks.iter().zip(&mut measured_m) {
        let points = block.load(simd).shifted(-centre);
        (*heights_m, *lengths_m) = (points.dot(up), points.lengths());
        slopes = lengths_m.simd_gt(reach_m).select(slopes.min(*heights_m / *lengths_m), slopes);
    }
    // Height less a multiple of the distance is concave, so it is least at a key point.
    let (slope, mut apexes_m) = (slopes.reduce_min().max(0.0), f32x16::splat(simd, f32::INFINITY));
    for (heights_m, lengths_m) in measured_m {
        apexes_m = apexes_m.min(heights_m - lengths_m * slope);
    }
    apexes_m.reduce_min() + slope * reach_m.max(0.0)
}

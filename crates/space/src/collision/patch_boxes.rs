//! Two shapes, seen through the oriented boxes of their patches.

use glam::{Affine3A, Vec3A};

use super::{Body, Joints};
use crate::geometry::{Obb, ObbQuad, Pose, Shape, Sphere, set_bits};

/// A patch's core, as shares of its box: across, along and through.
const SHEET_CORE_SHARES: Vec3A = Vec3A::new(0.7, 0.85, 0.0);
const SOLID_CORE_SHARES: Vec3A = Vec3A::new(0.5, 1.0, 0.5);

/// The tests are made in the shapes' own frames, so that a shape's boxes serve for every pose.
pub(super) struct BoxedPair<'a> {
    bodies: [&'a Body; 2],
    pub poses: [Pose; 2],
    first_from_second: Affine3A,
}

impl<'a> BoxedPair<'a> {
    /// `shift` moves the second body.
    #[inline]
    pub fn new(bodies: [&'a Body; 2], shift: Vec3A) -> Self {
        let poses = [bodies[0].pose, Pose { position: bodies[1].pose.position + shift, ..bodies[1].pose }];
        Self { bodies, poses, first_from_second: poses[0].local_pose(&poses[1]).affine() }
    }

    /// Each takes one of the shapes into the other's frame.
    #[inline]
    pub fn frames(&self) -> [Affine3A; 2] {
        let second_from_first = self.first_from_second.matrix3.transpose();
        let translation = -(second_from_first * self.first_from_second.translation);
        [Affine3A { matrix3: second_from_first, translation }, self.first_from_second]
    }

    #[inline]
    pub fn wholes_meet(&self, margin_m: f32) -> bool {
        !Obb::placed(&self.bodies[1].local_bounds, &self.first_from_second)
            .is_apart_from(&self.bodies[0].local_bounds, margin_m)
    }

    /// Lists the pairs of patches whose boxes meet outside the joints.
    pub fn meeting_patches(&self, joints: &Joints, margin_m: f32, pairs: &mut Vec<[u32; 2]>) {
        // A sheet is too wide for either end of it to lie inside a joint.
        let is_trimmed = [0, 1].map(|side| joints.0 != [None; 2] && self.bodies[side].topology().closed);
        let trimmed = |side: usize, quad: &ObbQuad| {
            let mut quad = *quad;
            for joint in joints.0.iter().flatten() {
                quad.trim(&Sphere {
                    centre: self.poses[side].local_point(joint.centre),
                    radius: (joint.radius - margin_m).max(0.0),
                });
            }
            quad
        };
        // The shape with more patches fills the lanes, and the other's boxes go to it one by one.
        let counts = [self.bodies[0].topology().patches.len(), self.bodies[1].topology().patches.len()];
        let (many, few) = if counts[0] >= counts[1] { (0, 1) } else { (1, 0) };
        let into = |side: usize| {
            if side == 0 { self.first_from_second } else { self.poses[1].local_pose(&self.poses[0]).affine() }
        };
        let whole = (counts[few] > 2).then(|| Obb::placed(&self.bodies[many].local_bounds, &into(few)));
        let (mut trimmed_quad, mut trimmed_other);
        for (index, mut quad) in self.bodies[few].shape.patch_boxes().iter().enumerate() {
            if is_trimmed[few] {
                trimmed_quad = trimmed(few, quad);
                quad = &trimmed_quad;
            }
            let near = whole.as_ref().map_or(quad.filled(), |whole| quad.meeting(whole, margin_m));
            if near == 0 {
                continue;
            }
            let many_from_few = into(many);
            for (other_place, mut other) in self.bodies[many].shape.patch_boxes().iter().enumerate() {
                if is_trimmed[many] {
                    trimmed_other = trimmed(many, other);
                    other = &trimmed_other;
                }
                for lane in set_bits(near) {
                    for other_lane in
                        set_bits(other.meeting(&quad.lane(lane).moved(&many_from_few), margin_m))
                    {
                        let [a, b] =
                            [index * ObbQuad::LANES + lane, other_place * ObbQuad::LANES + other_lane];
                        pairs.push(if few == 0 { [a as u32, b as u32] } else { [b as u32, a as u32] });
                    }
                }
            }
        }
    }
}

/// Whether the core of some patch of `shape` would cross a core of `other`, which `shift` moves.
/// It is a good guess that the two would touch, and no proof.
pub fn cores_cross(shape: &Shape, pose: &Pose, other: &Body, shift: Vec3A) -> bool {
    let core = |shape: &Shape| if shape.topology.closed { SOLID_CORE_SHARES } else { SHEET_CORE_SHARES };
    let ours_from_theirs =
        pose.local_pose(&Pose { position: other.pose.position + shift, ..other.pose }).affine();
    if Obb::placed(&other.local_bounds, &ours_from_theirs).is_apart_from(&shape.bounds, 0.0) {
        return false;
    }
    let (our_core, their_core) = (core(shape), core(&other.shape));
    other.shape.patch_boxes().iter().any(|theirs| {
        set_bits(theirs.filled()).any(|lane| {
            let mut obb = theirs.lane(lane).moved(&ours_from_theirs);
            obb.half_size *= their_core;
            shape.patch_boxes().iter().any(|ours| ours.scaled(our_core).meeting(&obb, 0.0) != 0)
        })
    })
}

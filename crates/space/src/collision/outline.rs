//! The part of the key-point table that rejects pairs of large meshes: what a body takes up in each level layer.
//!
//! Planes alone would miss what lies between them, such as a level leaf, so a layer is a closed slab.

use glam::{Mat3A, Mat4, Vec3A, Vec3Swizzles, Vec4};

use super::{Detection, key_points::layer_of};
use crate::geometry::{Aabb, Pose, Shape, set_bits};

/// For each layer, a body's intervals along x, z and both diagonals.
#[derive(Debug)]
pub(super) struct Outline {
    first_layer: i32,
    intervals: Box<[[Vec4; 2]]>,
}

#[inline]
fn along_directions(point: Vec3A) -> Vec4 {
    point.xzxx() + point.zzzz() * Vec4::new(0.0, 0.0, 1.0, -1.0)
}

impl Outline {
    pub fn new(shape: &Shape, pose: &Pose, bounds: &Aabb, detection: &Detection) -> Self {
        // Slabs overlap by the margin, so that two points within it always share one.
        let overlap_m = 0.5 * detection.margin_m();
        let layers = |low_m: f32, high_m: f32| {
            [low_m - overlap_m, high_m + overlap_m].map(|height_m| layer_of(height_m, detection))
        };
        let [first_layer, last_layer] = layers(bounds.min.y, bounds.max.y);
        let mut intervals =
            vec![[Vec4::INFINITY, Vec4::NEG_INFINITY]; (last_layer - first_layer + 1) as usize];
        // A patch counts by its oriented box, which is sooner placed than its vertices are.
        let (Mat3A { x_axis: x, y_axis: up, z_axis: z }, base) =
            (Mat3A::from_quat(pose.rotation.inverse()), pose.position);
        for boxes in shape.patch_boxes() {
            let spans = [x, z, x + z, x - z].map(|direction| boxes.spans(direction));
            let [lows, highs] = [0, 1].map(|end| {
                Mat4::from_cols(spans[0][end], spans[1][end], spans[2][end], spans[3][end]).transpose()
            });
            let [bottoms_m, tops_m] = boxes.spans(up).map(|heights_m| heights_m + base.y);
            for lane in set_bits(boxes.filled()) {
                let [low, high] = [&lows, &highs].map(|ends| ends.col(lane) + along_directions(base));
                let [from, to] = layers(bottoms_m[lane], tops_m[lane]);
                for layer in from.max(first_layer)..=to.min(last_layer) {
                    let ends = &mut intervals[(layer - first_layer) as usize];
                    *ends = [ends[0].min(low), ends[1].max(high)];
                }
            }
        }
        Self { first_layer, intervals: intervals.into() }
    }

    /// Whether the two share some part of a layer, once `other` is moved level by `shift`.
    #[inline]
    pub fn meets(&self, other: &Self, shift: Vec3A, margin_m: f32) -> bool {
        // The diagonals are longer than a unit, by less than half.
        let (shift, margin_m) = (along_directions(shift), 1.5 * margin_m);
        let first_layer = self.first_layer.max(other.first_layer);
        let [ours, theirs] = [self, other].map(|outline| {
            outline.intervals.get((first_layer - outline.first_layer) as usize..).unwrap_or_default()
        });
        ours.iter().zip(theirs).any(|(ours, theirs)| {
            (ours[0].cmple(theirs[1] + shift + margin_m) & (theirs[0] + shift - margin_m).cmple(ours[1]))
                .all()
        })
    }

    /// The intervals along x and z in one layer, if the body reaches it.
    pub fn level_box(&self, layer: i32) -> Option<Aabb> {
        let ends = self.intervals.get(usize::try_from(layer - self.first_layer).ok()?)?;
        Some(Aabb::around(ends.map(|end| Vec3A::new(end.x, 0.0, end.y))))
    }
}

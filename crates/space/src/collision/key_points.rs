//! The layered key-point table of Zheng Ping, Zhao Chunjiang and Zhang Jicheng.
//!
//! Level planes at a step L cut a plant into layers. Each of its bodies has an entry that lists its
//! key points layer by layer, and that lasts until the body moves. `outline.rs` holds the
//! intervals that reject a pair, and `room.rs` reads from the points where a blocked body can go.

use glam::{Vec3A, Vec4};

use super::{Body, Rules};
use crate::geometry::{Aabb, Obb, Patch, set_bits};

/// A solid no thicker than this, or much longer than it is thick, has its key points along its axis.
const THIN_M: f32 = 0.005;
const SLENDER_RATIO: f32 = 2.5;
const LEAST_SPACING_M: f32 = 0.008;

/// A point of a sheet or a stout solid, or the centre of a ball in a slender solid.
#[derive(Clone, Copy, Debug)]
pub struct KeyPoint(Vec4);

impl KeyPoint {
    #[inline]
    pub fn new(position: Vec3A, radius_m: f32) -> Self {
        Self(position.extend(radius_m))
    }

    #[inline]
    pub fn position(self) -> Vec3A {
        Vec3A::from_vec4(self.0)
    }

    #[inline]
    pub fn radius_m(self) -> f32 {
        self.0.w
    }
}

/// One body's part of the table.
#[derive(Debug)]
pub(super) struct Entry {
    first_layer: i32,
    /// For each layer, where its points end.
    ends: Box<[u32]>,
    points: Box<[KeyPoint]>,
}

#[inline]
pub(super) fn layer_of(height_m: f32, rules: &Rules) -> i32 {
    // Nothing lies 2¹⁸ layers down, and a cast is far quicker than `floor`.
    (height_m / rules.layer_step_m + 262_144.0) as i32 - 262_144
}

impl Entry {
    pub fn new(body: &Body, rules: &Rules) -> Self {
        let mut points = Vec::with_capacity(body.shape.points.len());
        body.for_each_key_point(|point| points.push(point));
        let layer = |point: &KeyPoint| layer_of(point.0.y, rules);
        let (first_layer, last_layer) = points
            .iter()
            .map(layer)
            .fold((i32::MAX, i32::MIN), |(low, high), layer| (low.min(layer), high.max(layer)));
        let mut ends = vec![0_u32; (last_layer - first_layer + 1) as usize];
        points.iter().for_each(|point| ends[(layer(point) - first_layer) as usize] += 1);
        // Each count becomes its layer's start, which filling moves to its end.
        ends.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
        let mut by_layer = points.clone();
        for point in points {
            let end = &mut ends[(layer(&point) - first_layer) as usize];
            by_layer[*end as usize] = point;
            *end += 1;
        }
        Self { first_layer, ends: ends.into(), points: by_layer.into() }
    }

    /// The key points in the layers that hold these heights.
    #[inline]
    pub fn between(&self, low_m: f32, high_m: f32, rules: &Rules) -> &[KeyPoint] {
        let end = |layer: i32| match usize::try_from(layer - self.first_layer) {
            Ok(place) => self.ends[place.min(self.ends.len() - 1)] as usize,
            Err(_) => 0,
        };
        &self.points[end(layer_of(low_m, rules) - 1)..end(layer_of(high_m, rules))]
    }
}

impl Body {
    pub fn for_each_key_point(&self, mut take: impl FnMut(KeyPoint)) {
        if !self.topology().closed {
            return self.points().for_each(|point| take(KeyPoint::new(point, 0.0)));
        }
        let boxes = self
            .shape
            .patch_boxes()
            .iter()
            .flat_map(|quad| set_bits(quad.filled()).map(|lane| quad.lane(lane)));
        for (obb, patch) in boxes.zip(&self.topology().patches) {
            self.key_points_of_solid(&obb, patch, &mut take);
        }
    }

    fn key_points_of_solid(&self, obb: &Obb, patch: &Patch, take: &mut impl FnMut(KeyPoint)) {
        let axis = obb.half_size.max_position();
        let (half_length_m, radius_m) =
            (obb.half_size[axis], obb.half_size[(axis + 1) % 3].max(obb.half_size[(axis + 2) % 3]));
        if radius_m > THIN_M && half_length_m < SLENDER_RATIO * radius_m {
            return patch.vertices.iter().for_each(|&vertex| take(KeyPoint::new(self.placer()(vertex), 0.0)));
        }
        let count = (2.0 * half_length_m / LEAST_SPACING_M.max(radius_m)) as u32 + 1;
        let (centre, step) = (
            self.pose.point(obb.centre),
            self.pose.rotation * obb.axes.col(axis) * (2.0 * half_length_m / count as f32),
        );
        (0..count).for_each(|ball| {
            take(KeyPoint::new(centre + step * (ball as f32 - 0.5 * (count - 1) as f32), radius_m))
        });
    }

    /// The body's key points in the layer at a height, and its intervals there as a level box.
    pub fn layer_at(&self, height_m: f32, rules: &Rules) -> (Vec<Vec3A>, Vec<Aabb>) {
        let points =
            self.key_points(rules).between(height_m, height_m, rules).iter().map(|point| point.position());
        (points.collect(), Vec::from_iter(self.outline(rules).level_box(layer_of(height_m, rules))))
    }

    /// The points at which the body's edges cross the planes, for drawing.
    pub fn plane_crossings(&self, layer_step_m: f32) -> impl Iterator<Item = Vec3A> {
        let edges = self.topology().patches.iter().flat_map(|patch| &patch.edges);
        edges.flat_map(move |edge| {
            let [a, b] = edge.map(self.placer());
            let below = |y: f32| (y / layer_step_m).floor() as i32;
            (below(a.y.min(b.y)) + 1..=below(a.y.max(b.y)))
                .map(move |plane| a.lerp(b, (plane as f32 * layer_step_m - a.y) / (b.y - a.y)))
        })
    }
}

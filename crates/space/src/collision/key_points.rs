//! The layered key-point table of Zheng Ping, Zhao Chunjiang and Zhang Jicheng.
//!
//! Level planes at a step L cut a plant into layers. Each of its bodies has an entry that lists its
//! key points layer by layer, and that lasts until the body moves. `outline.rs` holds the
//! intervals that reject a pair, and `room.rs` reads from the points where a blocked body can go.

use glam::{Vec3A, Vec4};

use super::Detection;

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
pub(super) fn layer_of(height_m: f32, detection: &Detection) -> i32 {
    // Nothing lies 2¹⁸ layers down, and a cast is far quicker than `floor`.
    (height_m / detection.layer_step_m + 262_144.0) as i32 - 262_144
}

impl Entry {
    pub fn new(points: Vec<KeyPoint>, detection: &Detection) -> Self {
        let layer = |point: &KeyPoint| layer_of(point.0.y, detection);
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
    pub fn between(&self, low_m: f32, high_m: f32, detection: &Detection) -> &[KeyPoint] {
        let end = |layer: i32| match usize::try_from(layer - self.first_layer) {
            Ok(index) => self.ends[index.min(self.ends.len() - 1)] as usize,
            Err(_) => 0,
        };
        &self.points[end(layer_of(low_m, detection) - 1)..end(layer_of(high_m, detection))]
    }
}

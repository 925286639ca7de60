use std::sync::{Arc, OnceLock};

use glam::Vec3A;

use super::{Rules, key_points::Entry, outline::Outline};
use crate::geometry::{Aabb, Pose, Shape, Topology, Triangle};

/// A shape in its place. A body never changes: a move makes a new one.
///
/// Its vertices are placed when they are needed, which is sooner done than fetching them from memory.
#[derive(Debug)]
pub struct Body {
    pub shape: Arc<Shape>,
    pub pose: Pose,
    pub bounds: Aabb,
    /// The shape's bounds, which reject most pairs without a visit to the shape.
    pub(super) local_bounds: Aabb,
    key_points: OnceLock<Entry>,
    outline: OnceLock<Outline>,
}

impl Body {
    pub fn new(shape: Arc<Shape>, pose: Pose) -> Self {
        let world_from_local = pose.affine();
        let bounds =
            Aabb::around(shape.points.iter().map(|&point| world_from_local.transform_point3a(point)));
        Self {
            local_bounds: shape.bounds,
            shape,
            pose,
            bounds,
            key_points: OnceLock::new(),
            outline: OnceLock::new(),
        }
    }

    /// Gives the place of a vertex by its number.
    #[inline]
    pub fn placer(&self) -> impl Fn(u32) -> Vec3A + Copy {
        let (world_from_local, points) = (self.pose.affine(), &self.shape.points[..]);
        move |vertex| world_from_local.transform_point3a(points[vertex as usize])
    }

    pub fn points(&self) -> impl Iterator<Item = Vec3A> {
        (0..self.shape.points.len() as u32).map(self.placer())
    }

    /// The last vertex, which a mesher puts at the organ's tip.
    pub fn tip(&self) -> Vec3A {
        self.placer()(self.shape.points.len() as u32 - 1)
    }

    pub fn topology(&self) -> &Topology {
        &self.shape.topology
    }

    pub fn triangles(&self) -> impl Iterator<Item = Triangle> {
        let point = self.placer();
        self.topology().triangles.iter().map(move |&[a, b, c]| Triangle([point(a), point(b), point(c)]))
    }

    /// Whether the body is a solid with `point` inside it.
    pub fn encloses(&self, point: Vec3A) -> bool {
        self.topology().closed
            && self.bounds.contains_point(point)
            && self.local_bounds.contains_point(self.pose.local_point(point))
            && {
                let solid_angle: f32 = self.triangles().map(|face| face.solid_angle(point)).sum();
                solid_angle.abs() > std::f32::consts::TAU
            }
    }

    /// The key points in the layers that hold these heights.
    pub fn key_points_between(&self, low_m: f32, high_m: f32, rules: &Rules) -> &[super::KeyPoint] {
        self.key_points(rules).between(low_m, high_m, rules)
    }

    /// Built on first use, so a body serves one set of rules only.
    pub(super) fn key_points(&self, rules: &Rules) -> &Entry {
        self.key_points.get_or_init(|| Entry::new(self, rules))
    }

    pub(super) fn outline(&self, rules: &Rules) -> &Outline {
        self.outline.get_or_init(|| Outline::new(self, rules))
    }
}

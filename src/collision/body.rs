use std::sync::{Arc, OnceLock};

use glam::Vec3A;

use super::{Rules, key_points::KeyPointTable};
use crate::geometry::{Aabb, Obb, Pose, Shape, Topology, Triangle};

/// A shape in its place. A body never changes: a move makes a new one.
#[derive(Debug)]
pub(crate) struct Body {
    pub shape: Arc<Shape>,
    pub pose: Pose,
    pub points: Vec<Vec3A>,
    pub bounds: Aabb,
    key_points: OnceLock<KeyPointTable>,
}

impl Body {
    pub fn new(shape: Arc<Shape>, pose: Pose) -> Self {
        let points = pose.points(&shape.points);
        let bounds = Aabb::around(points.iter().copied());
        Self { shape, pose, points, bounds, key_points: OnceLock::new() }
    }

    pub fn topology(&self) -> &Topology {
        &self.shape.topology
    }

    pub fn triangles(&self) -> impl Iterator<Item = Triangle> {
        self.topology().triangles_of(&self.points)
    }

    /// Whether the body is a solid with `point` inside it.
    pub fn encloses(&self, point: Vec3A) -> bool {
        self.topology().closed && self.bounds.contains_point(point) && {
            let solid_angle: f32 = self.triangles().map(|face| face.solid_angle(point)).sum();
            solid_angle.abs() > std::f32::consts::TAU
        }
    }

    pub(super) fn obb(&self) -> Obb {
        Obb::new(&self.shape.bounds, &self.pose)
    }

    /// Built on first use, so a body serves one set of rules only.
    pub(super) fn key_points(&self, rules: &Rules) -> &KeyPointTable {
        self.key_points.get_or_init(|| KeyPointTable::new(self, rules))
    }
}

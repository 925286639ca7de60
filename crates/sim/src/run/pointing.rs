//! Which organ a user points at.

use std::sync::Arc;

use crownshy_space::geometry::{Pose, Shape};
use glam::Vec3A;

use super::{Frame, Organ};

/// How far a line of sight passes from a stretch, as an angle. All is measured from the eye.
fn miss_rad(direction: Vec3A, [start, end]: [Vec3A; 2]) -> f32 {
    let [from, to] = [start, end].map(|point| point.reject_from_normalized(direction));
    let share = (-from.dot(to - from) / from.distance_squared(to).max(f32::MIN_POSITIVE)).clamp(0.0, 1.0);
    let depth_m = start.lerp(end, share).dot(direction);
    if depth_m > 0.0 { from.lerp(to, share).length() / depth_m } else { f32::MAX }
}

impl Frame {
    fn least(&self, measure: impl Fn(&(Arc<Shape>, Pose)) -> Option<f32>) -> Option<(&Organ, f32)> {
        let measured = self.organs.iter().filter_map(|organ| Some((organ, measure(organ.drawn.as_ref()?)?)));
        measured.min_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// The first organ on a line, and the share of the line at which it is met.
    pub fn first_on_line(&self, from: Vec3A, to: Vec3A) -> Option<(&Organ, f32)> {
        self.least(|(shape, pose)| {
            let [from, to] = [from, to].map(|point| pose.local_point(point));
            let triangles =
                shape.bounds.meets_line(from, to).then(|| shape.topology.triangles_of(&shape.points))?;
            triangles.filter_map(|triangle| triangle.crossing(from, to)).reduce(f32::min)
        })
    }

    /// The organ that a line of sight misses by the least angle, if that is within reach.
    pub fn nearest_to_line(&self, from: Vec3A, to: Vec3A, reach_rad: f32) -> Option<(&Organ, f32)> {
        self.least(|(shape, pose)| {
            let [from, to] = [from, to].map(|point| pose.local_point(point));
            let reach_m = reach_rad * (from.length() + shape.bounds.size().length());
            shape.bounds.inflated(reach_m).meets_line(from, to).then_some(())?;
            let edges = shape.topology.patches.iter().flat_map(|patch| &patch.edges);
            let misses = edges.map(|edge| {
                miss_rad((to - from).normalize_or_zero(), edge.map(|end| shape.points[end as usize] - from))
            });
            misses.reduce(f32::min).filter(|&miss_rad| miss_rad <= reach_rad)
        })
    }
}

//! Obstacles that turn to face the sun.

use crownshy_base::maths::{atan2, cos};
use crownshy_space::geometry::Triangle;
use glam::{DAffine3, DQuat, DVec3, Vec3A};

use super::schema::settings;

/// The room that a tracker sweeps is drawn in steps of at most this.
const SWEEP_STEP_DEG: f64 = 10.0;
/// Each triangle of a tracker becomes about a hundred.
pub(super) const TRACKER_TRIANGLE_LIMIT: usize = 2000;

settings! {
    struct Tracker {
        /// How far it turns each way, about its own z axis through its origin.
        max_deg: f64 = 55.0, range(1.0, 90.0), unit("°"), called("Greatest turn");
    }
}

/// A tracker in the world.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pivot {
    pub origin_m: DVec3,
    /// Its y axis is the one that it turns towards the sun.
    pub rotation: DQuat,
    pub max_rad: f64,
}

impl Pivot {
    fn turned(&self, angle_rad: f64, scale_across: f64) -> DAffine3 {
        let frame = DAffine3::from_rotation_translation(self.rotation, self.origin_m);
        frame
            * DAffine3::from_rotation_z(angle_rad)
            * DAffine3::from_scale(DVec3::new(scale_across, scale_across, 1.0))
            * frame.inverse()
    }

    /// The move from its resting place that faces it to the sun, as far as it can.
    pub fn facing(&self, towards_sun: Vec3A) -> DAffine3 {
        let sun = self.rotation.inverse() * towards_sun.as_dvec3();
        self.turned(atan2(-sun.x, sun.y).clamp(-self.max_rad, self.max_rad), 1.0)
    }

    fn steps(&self) -> u32 {
        (2.0 * self.max_rad / SWEEP_STEP_DEG.to_radians()).ceil() as u32
    }

    pub fn swept_count(&self, triangles: usize) -> usize {
        triangles * (7 * self.steps() as usize + 1)
    }

    /// Surfaces that shut in all the room that some triangles sweep: themselves at each step, and the paths of their edges.
    pub fn swept(&self, triangles: &[Triangle]) -> Vec<Triangle> {
        let step_rad = 2.0 * self.max_rad / f64::from(self.steps());
        // A chord lies inside its arc, so the corners stand a little further out.
        let turns = (0..=self.steps())
            .map(|step| self.turned(f64::from(step) * step_rad - self.max_rad, cos(0.5 * step_rad).recip()));
        let turns: Vec<DAffine3> = turns.collect();
        let mut swept = Vec::with_capacity(self.swept_count(triangles.len()));
        for Triangle(corners) in triangles {
            let at = |turn: &DAffine3| {
                corners.map(|corner| Vec3A::from(turn.transform_point3(corner.as_dvec3()).as_vec3()))
            };
            swept.extend(turns.iter().map(|turn| Triangle(at(turn))));
            for [from, to] in turns.windows(2).map(|pair| [at(&pair[0]), at(&pair[1])]) {
                for [a, b] in [[0, 1], [1, 2], [2, 0]] {
                    swept.extend([Triangle([from[a], from[b], to[b]]), Triangle([from[a], to[b], to[a]])]);
                }
            }
        }
        swept.retain(|triangle| triangle.area() > 0.0);
        swept
    }
}

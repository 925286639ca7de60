//! The ground and the obstacles, to which every organ gives way.

use std::{f32::consts::TAU, sync::Arc};

use crownshy_config::{Collisions, Scene};
use crownshy_space::{
    collision::{Body, CLEARANCE_M},
    geometry::Aabb,
};
use glam::{Quat, Vec3, Vec3A};

use super::Solver;
use crate::plant::OrganId;

/// A shoot senses a roof this near above its tip, and a way out from under it this far off.
const ROOF_SENSED_M: f32 = 0.15;
const WAY_OUT_SENSED_M: f32 = 0.6;
/// The way out must be wide enough for a shoot's tip.
const WAY_OUT_RADIUS_M: f32 = 0.012;
const BEARINGS: u8 = 16;

/// What an organ can meet that never gives way.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum Fixture {
    /// For a root, the top or the bottom of the soil.
    Ground,
    /// The box of the piece. An edit that keeps this day's growth can change its number, but not its place.
    Obstacle(Aabb),
    /// Between two parts of a large field.
    Fence,
}

impl Solver {
    pub(super) fn is_near_obstacle(&mut self, region: &Aabb) -> bool {
        !self.obstacles.surfaces.is_empty() && {
            self.obstacles.surfaces.space.near(region, &mut Default::default(), &mut self.transaction.near);
            !self.transaction.near.is_empty()
        }
    }

    /// A plant that one of the scene's obstacles would touch, if they are new.
    pub(crate) fn plant_in_the_way(&mut self, scene: &Scene) -> Option<u32> {
        if scene.settings.collisions == Collisions::Off || Arc::ptr_eq(&self.obstacles, &scene.obstacles) {
            return None;
        }
        let Self { space, probe, organs, .. } = self;
        let touched =
            space.bodies().find(|&organ| scene.obstacles.surfaces.block(&space.detection, probe, organ, &[]));
        touched.map(|(id, _)| organs[id].plant)
    }

    /// Tests `trial`, or else the organ's present body, and the way there from where it stood at dawn.
    pub(super) fn fixture_met(&mut self, id: OrganId, trial: Option<&Body>) -> Option<Fixture> {
        let Self { organs, space, obstacles, probe, fence, transaction, soil_depth_m, .. } = self;
        let body = trial.or(space.body(id))?;
        if !fence.contains(&body.bounds) {
            transaction.met_fence = true;
            return Some(Fixture::Fence);
        }
        let is_out_of_place = match organs[id].surface_m {
            Some(surface_m) => body.bounds.max.y > surface_m || body.bounds.min.y < surface_m - *soil_depth_m,
            // Only the stem that rises from the ground may touch it.
            None => organs[id].parent.is_some() && body.bounds.min.y < CLEARANCE_M,
        };
        if is_out_of_place {
            Some(Fixture::Ground)
        } else if obstacles.surfaces.is_empty() {
            None
        } else {
            obstacles
                .surfaces
                .blocker(&space.detection, probe, (id, body), &organs[id].dawn_points)
                .map(Fixture::Obstacle)
        }
    }

    /// If an obstacle roofs the point over, the steepest way out from under it, and of those the
    /// nearest to `heading`. With no way out in reach, the steepest way that is clear at all is along the roof.
    pub(crate) fn way_to_the_sky(&self, point_m: Vec3A, heading: Vec3) -> Option<Vec3> {
        let surfaces = &self.obstacles.surfaces;
        let is_clear = |from: Vec3A, way: Vec3, reach_m: f32| {
            surfaces.crossed_by(from, from + Vec3A::from(way) * reach_m).is_empty()
        };
        let is_open = |way: Vec3, reach_m: f32| {
            let (across, other) = way.any_orthonormal_pair();
            let blocked = [across, -across, other, -other]
                .into_iter()
                .filter(|&side| !is_clear(point_m + Vec3A::from(side) * WAY_OUT_RADIUS_M, way, reach_m));
            // A wire stops a line or two of the five, and a shoot passes it by contact alone.
            blocked.count() < 2 || is_clear(point_m, way, reach_m) && way == Vec3::Y
        };
        if self.policy == Collisions::Off || surfaces.is_empty() || is_open(Vec3::Y, ROOF_SENSED_M) {
            return None;
        }
        (1..=9_u8).find_map(|step| {
            let lean = Quat::from_rotation_x((10.0 * f32::from(step)).to_radians());
            let ways = (0..BEARINGS).map(|bearing| {
                Quat::from_rotation_y(TAU * f32::from(bearing) / f32::from(BEARINGS)) * lean * Vec3::Y
            });
            let open = ways
                .filter(|&way| is_clear(point_m, way, WAY_OUT_SENSED_M) && is_open(way, WAY_OUT_SENSED_M));
            open.max_by(|a, b| a.dot(heading).total_cmp(&b.dot(heading)))
        })
    }
}

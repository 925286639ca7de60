//! How a later organ gives way to an earlier one.
//!
//! The [`Solver`] takes requests for new forms (`requests`), and tries them in transactions that end
//! valid or exactly undone (`transaction`). **The rule of who gives way is in `conflict`.** The organ
//! that must then looks for a free bend (`dodge`, `trials`), which the key-point table proposes (`proposals`).
//! A blade can also change its shape (`drape`, `nest`, `trial_blade`). The last resorts are `wriggle` and `slide`.
//! A measured plant is placed all at once, by `standing`.

mod bends;
mod cache;
mod conflict;
mod contacts;
mod dodge;
mod drape;
mod encounter;
mod judge;
mod nest;
mod obstacles;
mod plots;
mod proposals;
mod requests;
mod slide;
mod standing;
#[cfg(test)]
mod tests;
mod transaction;
mod trial_blade;
mod trials;
mod wriggle;

use std::sync::Arc;

use bevy_ecs::resource::Resource;
pub(crate) use cache::OrganState;
use cache::{CachedOrgan, Load};
use crownshy_config::{Collisions, Obstacles, Scene};
use crownshy_space::{
    collision::{Body, Grouped, Probe, Space},
    geometry::{Aabb, Sphere},
};
pub use encounter::{Concession, Encounter};
pub use obstacles::Fixture;
pub use requests::Request;
use transaction::Transaction;

use crate::plant::{Form, OrganId};

#[derive(Resource)]
pub struct Solver {
    policy: Collisions,
    obstacles: Arc<Obstacles>,
    plant_count: usize,
    /// No root goes deeper.
    soil_depth_m: f32,
    /// By id. An organ is shown if `space` holds a body for it.
    organs: Grouped<CachedOrgan>,
    load: Load,
    pub space: Space,
    pub probe: Probe,
    day: u32,
    transaction: Transaction,
    /// Who has given way to whom so far today.
    encounters: Vec<Encounter>,
    /// No organ may move past this while the solver has one of several plots.
    fence: Aabb,
}

impl Solver {
    /// With no organs yet.
    pub fn new(scene: &Scene) -> Self {
        Self {
            policy: scene.settings.collisions,
            obstacles: scene.obstacles.clone(),
            plant_count: scene.plant_count(),
            soil_depth_m: scene.rootable_m(),
            organs: Grouped::default(),
            load: Load::default(),
            space: Space::new(scene.settings.detection(), scene.period_m),
            probe: Probe::default(),
            day: 0,
            transaction: Transaction::default(),
            encounters: Vec::new(),
            fence: Aabb::EVERYWHERE,
        }
    }

    /// Forgets every organ, and keeps its switches and counts.
    pub fn clear(&mut self, scene: &Scene) {
        let old = std::mem::replace(self, Self::new(scene));
        (self.space.detection, self.probe.funnel) = (old.space.detection, old.probe.funnel);
    }

    pub(crate) fn plant_of(&self, id: OrganId) -> u32 {
        self.organ(id).plant
    }

    /// Takes the policy and the obstacles of a scene that has changed in mid-season.
    pub fn adopt(&mut self, scene: &Scene) {
        (self.policy, self.obstacles) = (scene.settings.collisions, scene.obstacles.clone());
        self.organs.groups.iter_mut().flatten().for_each(|organ| organ.is_stirred = true);
    }

    /// `None` until the organ has a free place.
    pub fn body(&self, id: OrganId) -> Option<&Body> {
        self.space.body(id)
    }

    /// The size of the box around a plant's shown organs.
    pub(crate) fn plant_size_m(&self, plant: u32) -> Option<glam::Vec3A> {
        let bodies = self.organs.groups.get(plant as usize)?.iter().filter_map(|organ| self.body(organ.id));
        bodies.map(|body| body.bounds).reduce(Aabb::union).map(|bounds| bounds.size())
    }

    /// Whether another plant's shoot, or a copy of its own, comes within a distance of an organ's tip.
    pub(crate) fn has_a_neighbour_within(&self, id: OrganId, distance_m: f32) -> bool {
        let Some(body) = self.body(id) else { return false };
        let mut near = Vec::new();
        let reach = Sphere { centre: body.tip(), radius: distance_m };
        self.space.within(&reach, &mut Default::default(), &mut near);
        near.iter().any(|other| {
            self.organ(other.id).surface_m.is_none()
                && (other.is_copy() || self.plant_of(other.id) != self.plant_of(id))
        })
    }

    fn form(&self, id: OrganId) -> Option<&Form> {
        self.body(id).map(|_| &self.organ(id).form)
    }

    fn organ(&self, id: OrganId) -> &CachedOrgan {
        &self.organs[id]
    }

    fn organ_mut(&mut self, id: OrganId) -> &mut CachedOrgan {
        let organ = &mut self.organs[id];
        organ.is_stirred = true;
        organ
    }
}

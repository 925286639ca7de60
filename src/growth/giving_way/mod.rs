//! How a later organ gives way to an earlier one.
//!
//! The canopy is a working copy of every organ's form and body. It is valid at all times, and
//! changes only by transactions that end either valid or exactly undone.

mod contacts;
mod dodge;
mod limb;
mod obstacles;
mod procedure;
mod transaction;

use std::sync::Arc;

use bevy::ecs::resource::Resource;
pub(super) use limb::ContactCounts;
use limb::Limb;
pub(super) use procedure::{Urge, Wish};
use transaction::Transaction;

use super::{Form, OrganId, Plant, Role, form::Seat};
use crate::{
    collision::{Body, Probe, Space},
    config::{Collisions, Obstacles, Scene},
};

#[derive(Resource)]
pub(crate) struct Canopy {
    policy: Collisions,
    day: u32,
    /// By organ id. A limb is shown if `space` holds a body for it.
    limbs: Vec<Limb>,
    pub space: Space,
    obstacles: Arc<Obstacles>,
    pub probe: Probe,
    transaction: Transaction,
    /// By plant.
    counts: Vec<ContactCounts>,
}

impl Canopy {
    pub(super) fn new(scene: &Scene) -> Self {
        Self {
            policy: scene.settings.collisions,
            day: 0,
            limbs: Vec::new(),
            space: Space::new(scene.settings.collision_rules(), scene.period_m),
            obstacles: scene.obstacles.clone(),
            probe: Probe::default(),
            transaction: Transaction::default(),
            counts: vec![ContactCounts::default(); scene.plant_count()],
        }
    }

    /// `None` until the organ has a free place.
    pub fn body(&self, id: OrganId) -> Option<&Body> {
        self.space.body(id)
    }

    pub(super) fn form(&self, id: OrganId) -> Option<&Form> {
        self.body(id).map(|_| &self.limb(id).form)
    }

    pub(super) fn seat(&self, id: OrganId) -> Seat {
        self.limb(id).seat
    }

    /// The radius of the stalk that goes on from a stem's tip, or 0.
    pub(super) fn next_radius_m(&self, id: OrganId) -> f32 {
        let children =
            self.limb(id).children.iter().filter(|_| self.limb(id).is_stem()).map(|&child| self.limb(child));
        let mut stalks = children.filter(|child| matches!(child.seat, Seat::Tip) && child.kind.is_stalk());
        stalks.next().map_or(0.0, |next| next.form.size.radius_m)
    }

    pub(super) fn is_bare(&self, id: OrganId) -> bool {
        self.limb(id).children.is_empty()
    }

    pub(super) fn contact(&self, plant: u32) -> ContactCounts {
        self.counts[plant as usize]
    }

    pub(super) fn next_id(&self) -> OrganId {
        self.limbs.len() as OrganId
    }

    /// Adds an organ that is not yet shown.
    pub(super) fn add(&mut self, plant: &Plant, role: Role, parent: Option<OrganId>, seat: Seat) -> OrganId {
        let id = self.next_id();
        let bearer = parent.map(|parent| self.limb(parent)).filter(|parent| !parent.is_stem());
        let limb = Limb::new(plant, role, parent, bearer.map_or(id, |bearer| bearer.unit), seat);
        self.limbs.push(limb);
        if let Some(parent) = parent {
            self.limb_mut(parent).children.push(id);
        }
        id
    }

    /// Takes away an organ that has died. Whatever it carries must go too.
    pub(super) fn remove(&mut self, id: OrganId) {
        let Limb { parent, plant, .. } = *self.limb(id);
        self.space.replace(id, plant, None);
        self.limb_mut(id).history.revision += 1;
        if let Some(parent) = parent {
            self.limb_mut(parent).children.retain(|&child| child != id);
        }
    }

    fn limb(&self, id: OrganId) -> &Limb {
        &self.limbs[id as usize]
    }

    fn limb_mut(&mut self, id: OrganId) -> &mut Limb {
        &mut self.limbs[id as usize]
    }
}

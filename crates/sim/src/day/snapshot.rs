//! A copy of all the components of a run between two days, from which it can go on exactly.

use std::{collections::HashMap, sync::Arc};

use bevy_ecs::{entity::Entity, system::RunSystemOnce, world::World};
use crownshy_config::Scene;

use super::{
    Record, Season, develop::NextId, limits::ORGANS_PER_RUN_LIMIT, rebuild_solver, record,
    sowing::sow_on_day, uptake::Soil,
};
use crate::{
    physiology::organ_types::OrganTypes,
    plant::{
        Ageing, Biomass, BorneOn, Clock, Contact, ContactCounts, Economy, Expansion, Form, Identity,
        Lighting, Meristems, Offer, OrganId, OrganOf, Organs, Placement, Plant, Plants, Pools, Seat,
    },
    shapes::OrganMesher,
};

#[derive(Clone)]
pub struct Snapshot {
    pub day: u32,
    pub next_id: OrganId,
    pub plants: Vec<PlantSnapshot>,
    pub warnings: Vec<String>,
    pub soil: Option<crownshy_soil::State>,
}

#[derive(Clone)]
pub struct PlantSnapshot {
    pub clock: Clock,
    pub pools: Pools,
    pub economy: Economy,
    pub meristems: Meristems,
    pub contact: ContactCounts,
    pub organs: Vec<OrganSnapshot>,
}

#[derive(Clone)]
pub struct OrganSnapshot {
    pub identity: Identity,
    pub parent: Option<OrganId>,
    pub seat: Seat,
    pub expansion: Expansion,
    pub mass: Biomass,
    pub ageing: Ageing,
    pub lighting: Lighting,
    pub form: Form,
    pub placement: Placement,
    pub contact: Contact,
}

impl Snapshot {
    pub fn of(world: &World) -> Self {
        let organ = |&entity: &Entity| {
            let (identity, parent, &seat, expansion, mass, ageing, lighting, &form, &placement, &contact) =
                world.entity(entity).components::<(
                    &Identity,
                    Option<&BorneOn>,
                    &Seat,
                    &Expansion,
                    &Biomass,
                    &Ageing,
                    &Lighting,
                    &Form,
                    &Placement,
                    &Contact,
                )>();
            OrganSnapshot {
                identity: identity.clone(),
                parent: parent.map(|parent| parent.id),
                seat,
                expansion: expansion.clone(),
                mass: mass.clone(),
                ageing: ageing.clone(),
                lighting: lighting.clone(),
                form,
                placement,
                contact,
            }
        };
        let plant = |&entity: &Entity| {
            let (organs, clock, pools, economy, meristems, &contact) =
                world
                    .entity(entity)
                    .components::<(Option<&Organs>, &Clock, &Pools, &Economy, &Meristems, &ContactCounts)>();
            PlantSnapshot {
                clock: clock.clone(),
                pools: pools.clone(),
                economy: economy.clone(),
                meristems: meristems.clone(),
                contact,
                organs: Organs::of(organs).iter().map(organ).collect(),
            }
        };
        Self {
            day: world.resource::<Season>().day,
            next_id: world.resource::<NextId>().0,
            plants: world.resource::<Plants>().0.iter().map(plant).collect(),
            warnings: world.resource::<Record>().warnings.clone(),
            soil: world.resource::<Soil>().0.clone(),
        }
    }

    pub fn bytes(&self) -> usize {
        self.plants
            .iter()
            .map(|plant| {
                size_of::<PlantSnapshot>()
                    + size_of_val(&plant.organs[..])
                    + size_of_val(&plant.meristems.apices[..])
            })
            .sum()
    }

    /// Whether it could have grown from this scene: every plant is there, and every organ's bearer.
    pub fn fits(&self, scene: &Scene) -> bool {
        let is_whole = |plant: &PlantSnapshot| {
            let has = |id: OrganId| plant.organs.binary_search_by_key(&id, |organ| organ.identity.id).is_ok();
            let Meristems { apices, flower_buds, .. } = &plant.meristems;
            plant.organs.is_sorted_by(|a, b| a.identity.id < b.identity.id)
                && plant.organs.iter().all(|OrganSnapshot { identity, parent, .. }| {
                    identity.id < self.next_id
                        && parent.is_none_or(|parent| parent < identity.id && has(parent))
                })
                && apices
                    .iter()
                    .filter_map(|apex| apex.below)
                    .chain(flower_buds.iter().map(|bud| bud.node))
                    .all(has)
        };
        self.soil.is_some() == scene.ground.is_some()
            && self.day <= scene.days()
            && self.next_id <= 2 * ORGANS_PER_RUN_LIMIT
            && self.plants.len() == scene.plant_count()
            && self.plants.iter().all(is_whole)
    }

    /// The scene may differ from the one that grew this snapshot, but only after its day.
    pub fn world(&self, scene: &Scene) -> World {
        let (mut world, mut types_of) = (sow_on_day(scene, self.day), HashMap::new());
        for (snapshot, plant) in self.plants.iter().cloned().zip(world.resource::<Plants>().0.clone()) {
            let PlantSnapshot { clock, pools, economy, meristems, contact, organs } = snapshot;
            let mut entity = world.entity_mut(plant);
            let &Plant { planting, sowing_day, .. } =
                entity.insert((pools, economy, contact)).components::<&Plant>();
            // A seed that is not yet sown starts from the parameters of its day, which an event may have changed.
            if sowing_day <= self.day {
                entity.insert((clock, meristems));
            }
            let mut spawned: Vec<(OrganId, Entity)> = Vec::new();
            for OrganSnapshot {
                identity,
                parent,
                seat,
                expansion,
                mass,
                ageing,
                lighting,
                form,
                placement,
                contact,
            } in organs
            {
                let species = &scene.on_day(identity.born_day).crops[planting].species;
                let types = types_of
                    .entry(Arc::as_ptr(species))
                    .or_insert_with(|| OrganTypes::new(species, &scene.models));
                let (id, mesher) = (identity.id, OrganMesher(types[identity.organ_type].mesher.clone()));
                let mut organ = world.spawn((
                    OrganOf(plant),
                    identity,
                    seat,
                    mesher,
                    expansion,
                    mass,
                    ageing,
                    lighting,
                    form,
                    placement,
                    contact,
                    Offer::default(),
                ));
                if let Some(id) = parent {
                    organ.insert(BorneOn {
                        id,
                        entity: spawned[spawned.partition_point(|organ| organ.0 < id)].1,
                    });
                }
                spawned.push((id, organ.id()));
            }
        }
        world.flush();
        world.insert_resource(NextId(self.next_id));
        world.insert_resource(Soil(self.soil.clone()));
        world.resource_mut::<Record>().warnings.clone_from(&self.warnings);
        rebuild_solver(&mut world);
        if self.day > 0 {
            world.run_system_once(record::take_figures).expect("a sown world has every resource");
        }
        world
    }
}

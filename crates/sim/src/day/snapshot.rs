//! A copy of all the components of a run between two days, from which it can go on exactly.

use std::{
    any::Any,
    collections::{BTreeMap, HashMap},
    sync::Arc,
};

use bevy_ecs::{
    entity::Entity,
    system::RunSystemOnce,
    world::{EntityRef, World},
};
use crownshy_config::Scene;

use super::{
    limits::ORGANS_PER_RUN_LIMIT,
    rebuild_solver, record,
    sowing::{sow_on_day, sown_on},
    uptake::Soil,
};
use crate::{
    physiology::organ_types::OrganTypes,
    plant::{
        Ageing, Biomass, BorneOn, CarbonBalance, Clock, Contact, ContactCounts, Expansion, Form, Identity,
        Lighting, Meristems, NextId, Offer, OrganId, OrganOf, Organs, Placement, Plant, Plants, Pools, Seat,
    },
    process::{Copied, Processes, Record, Season},
    shapes::OrganMesher,
};

#[derive(Clone)]
pub struct Snapshot {
    pub day: u32,
    pub(crate) next_id: OrganId,
    pub(crate) plants: Vec<PlantSnapshot>,
    pub(crate) warnings: Vec<String>,
    pub(crate) processes: Processes,
    /// The processes' state, by its key. One that is missing starts blank.
    pub(crate) stored: BTreeMap<String, Arc<dyn Copied>>,
}

/// Declares the copy of an entity, from the components that all processes share, and one field more.
macro_rules! copy_of {
    ($name:ident { $($field:ident: $component:ty,)* } $other:ident: $type:ty) => {
        #[derive(Clone)]
        pub(crate) struct $name {
            $(pub $field: $component,)*
            pub $other: $type,
        }

        impl $name {
            fn of(entity: EntityRef, $other: $type) -> Self {
                let ($($field,)*) = entity.components::<($(&$component,)*)>();
                Self { $($field: $field.to_owned(),)* $other }
            }

            fn components(&self) -> ($($component,)*) {
                ($(self.$field.to_owned(),)*)
            }
        }
    };
}

copy_of!(PlantSnapshot {
    clock: Clock,
    pools: Pools,
    carbon: CarbonBalance,
    meristems: Meristems,
    contact: ContactCounts,
} organs: Vec<OrganSnapshot>);

copy_of!(OrganSnapshot {
    identity: Identity,
    seat: Seat,
    expansion: Expansion,
    mass: Biomass,
    ageing: Ageing,
    lighting: Lighting,
    form: Form,
    placement: Placement,
    contact: Contact,
} parent: Option<OrganId>);

impl Snapshot {
    pub(crate) fn of(world: &World) -> Self {
        let organ = |&organ: &Entity| {
            OrganSnapshot::of(world.entity(organ), world.get::<BorneOn>(organ).map(|parent| parent.id))
        };
        let plant = |&plant: &Entity| {
            PlantSnapshot::of(world.entity(plant), Organs::of(world.get(plant)).iter().map(organ).collect())
        };
        let processes = world.resource::<Processes>();
        Self {
            day: world.resource::<Season>().day,
            next_id: world.resource::<NextId>().0,
            plants: world.resource::<Plants>().0.iter().map(plant).collect(),
            warnings: world.resource::<Record>().warnings.clone(),
            processes: processes.clone(),
            stored: processes.stores().map(|store| (store.key.clone(), (store.copy)(world))).collect(),
        }
    }

    /// Its plants and its organs.
    pub(crate) fn counts(&self) -> [usize; 2] {
        [self.plants.len(), self.plants.iter().map(|plant| plant.organs.len()).sum()]
    }

    /// `None` in a scene without one.
    pub(crate) fn soil(&self) -> Option<&crownshy_soil::State> {
        (&**self.stored.get(Soil::KEY)? as &dyn Any).downcast_ref::<Soil>()?.0.as_ref()
    }

    pub fn bytes(&self) -> usize {
        self.plants
            .iter()
            .map(|plant| {
                size_of::<PlantSnapshot>()
                    + size_of_val(&plant.organs[..])
                    + size_of_val(&plant.meristems.apices[..])
            })
            .chain(self.processes.stores().map(|store| (store.bytes)(self.counts())))
            .sum()
    }

    /// Whether it could have grown from this scene: every plant is there, and every organ's bearer.
    pub fn fits(&self, scene: &Scene) -> bool {
        let is_whole = |plant: &PlantSnapshot| {
            let has = |id: OrganId| plant.organs.binary_search_by_key(&id, |organ| organ.identity.id).is_ok();
            let Meristems { apices, flower_buds, .. } = &plant.meristems;
            plant.clock.sown_day.is_none_or(|day| (1..=self.day).contains(&day))
                && plant.organs.is_sorted_by(|a, b| a.identity.id < b.identity.id)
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
        self.soil().is_some() == scene.ground.is_some()
            && self.day <= scene.days()
            && self.next_id <= 2 * ORGANS_PER_RUN_LIMIT
            && self.plants.len() == scene.plant_count()
            && self.plants.iter().all(is_whole)
    }

    /// The scene may differ from the one that grew this snapshot, but only after its day.
    pub fn world(&self, scene: &Scene) -> World {
        let (mut world, mut types_of) = (sow_on_day(scene, self.day, &self.processes), HashMap::new());
        for (snapshot, plant) in self.plants.iter().zip(world.resource::<Plants>().0.clone()) {
            let mut entity = world.entity_mut(plant);
            let (first @ &Plant { planting, sowing_day, .. }, clock, meristems) =
                entity.components::<(&Plant, &Clock, &Meristems)>();
            // A seed that is not yet sown starts from the parameters of its day, which an event may have changed.
            let Clock { sown_day, is_removed, .. } = snapshot.clock;
            let is_unsown = sown_day.unwrap_or(sowing_day) > self.day && !is_removed;
            let unsown = is_unsown.then(|| (clock.clone(), meristems.clone()));
            let resown = sown_day.map(|day| sown_on(scene, first, day, self.day));
            entity.insert(snapshot.components());
            unsown.into_iter().for_each(|start| _ = entity.insert(start));
            resown.into_iter().for_each(|plant| _ = entity.insert(plant));
            let mut spawned: Vec<(OrganId, Entity)> = Vec::new();
            for copy @ OrganSnapshot { identity, parent, .. } in &snapshot.organs {
                let species = &scene.on_day(identity.born_day).crops[planting].species;
                let types = types_of
                    .entry(Arc::as_ptr(species))
                    .or_insert_with(|| OrganTypes::new(species, &scene.models));
                let (id, mesher) = (identity.id, OrganMesher(types[identity.organ_type].mesher.clone()));
                let mut organ = world.spawn((OrganOf(plant), mesher, copy.components(), Offer::default()));
                if let Some(id) = *parent {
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
        for store in self.processes.stores() {
            self.stored
                .get(&store.key)
                .into_iter()
                .for_each(|copy| (store.put_back)(&**copy as &dyn Any, &mut world));
        }
        world.resource_mut::<Record>().warnings.clone_from(&self.warnings);
        rebuild_solver(&mut world);
        if self.day > 0 {
            world.run_system_once(record::take_figures).expect("a sown world has every resource");
        }
        world
    }
}

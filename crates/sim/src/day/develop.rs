//! New organs.

use std::cell::LazyCell;

use bevy_ecs::{
    entity::Entity,
    system::{Commands, Query, Res, ResMut, SystemParam},
};
use rayon::prelude::*;

use super::{
    MemoryBudget, StopReason,
    limits::{Census, OVERSHOOT_FACTOR},
    own_rules::{Answers, ask_of_buds, ask_of_sizes},
    shoot_light::ShootLight,
};
use crate::{
    giving_way::Solver,
    physiology::{
        buds,
        buds::Senses,
        fruit_set,
        fruit_set::Site,
        organ_types::{OrganTypes, Store},
        organogenesis::{Footing, NewOrgan, Organogenesis},
        transplant,
    },
    plant::{
        Ageing, Anatomies, Apex, Biomass, BorneOn, CarbonBalance, Clock, Contact, Each, Field, Form,
        Identity, Lighting, Meristems, NextId, Offer, OrganId, OrganOf, Organs, Placement, Plant, Plants,
        Pools, Seat,
    },
    process::{Phase, Process, Season},
    shapes::OrganMesher,
};

pub(super) fn process() -> Process {
    Process::built_in("organogenesis")
        .scratch(|_| NextId::default())
        .scratch(|_| Anatomies::default())
        .scratch(|_| Answers::default())
        .system(Phase::Develop, ask_of_buds)
        .system(Phase::Develop, add_phytomers)
        .system(Phase::Develop, add_storage_organs)
        .system(Phase::Develop, add_roots)
        .system(Phase::Develop, add_flowers_and_fruits)
        .system(Phase::Develop, ask_of_sizes)
        .system(Phase::Develop, set_seeds)
}

/// Turns what a plant forms into entities.
#[derive(SystemParam)]
pub(super) struct Births<'w, 's> {
    commands: Commands<'w, 's>,
    identities: Query<'w, 's, &'static Identity>,
    next_id: ResMut<'w, NextId>,
    season: Res<'w, Season>,
    solver: Res<'w, Solver>,
    budget: Res<'w, MemoryBudget>,
    stop: ResMut<'w, StopReason>,
}

pub(super) type Bearer<'a> = (Entity, &'a Plant, &'a OrganTypes, Option<&'a Organs>, &'a CarbonBalance);

impl Births<'_, '_> {
    /// `new_bytes` is the memory of the organs that the solver has yet to hear of.
    pub fn form(
        &mut self,
        (plant_entity, plant, types, organs, carbon): Bearer,
        new_bytes: &mut u64,
        grow: impl FnOnce(&mut Organogenesis),
    ) {
        let (organs, first_id, day) = (Organs::of(organs), self.next_id.0, self.season.day);
        let census = Census {
            plant: plant.index,
            plant_organs: organs.len(),
            run_organs: first_id,
            bytes: self.solver.bytes() + *new_bytes,
        };
        let (most_organs, limit) = census.headroom(*self.budget, OVERSHOOT_FACTOR, types.most_organ_bytes());
        let mut maker = Organogenesis {
            plant,
            types,
            day,
            light_share: carbon.light_share,
            first_id,
            most_organs,
            formed: Vec::new(),
        };
        grow(&mut maker);
        if !maker.is_within_limits() {
            let when = format!("on day {day}, which lacks some of its new organs");
            self.stop.0.get_or_insert(census.stop(&when, limit, *self.budget));
        }

        let mut spawned: Vec<Entity> = Vec::new();
        for NewOrgan { identity, parent, seat, expansion, ageing, mass } in maker.formed {
            let parent = parent.map(|id| {
                let earlier = || organs[organs.partition_point(|&organ| self.identities.one(organ).id < id)];
                BorneOn {
                    id,
                    entity: id.checked_sub(first_id).map_or_else(earlier, |index| spawned[index as usize]),
                }
            });
            let mesher = OrganMesher(types[identity.organ_type].mesher.clone());
            *new_bytes += mesher.0.organ_bytes();
            let blank =
                (Offer::default(), Form::default(), Placement(None), Contact::default(), Lighting::default());
            let organ = (OrganOf(plant_entity), identity, seat, mesher, expansion, ageing, mass, blank);
            spawned.push(match parent {
                Some(parent) => self.commands.spawn((organ, parent)).id(),
                None => self.commands.spawn(organ).id(),
            });
        }
        self.next_id.0 += spawned.len() as OrganId;
    }
}

pub(super) fn add_phytomers(
    mut births: Births,
    (mut field, solver, answers): (Field, Res<Solver>, Res<Answers>),
    mut plants: Query<(Bearer, &Clock, &mut Meristems, &mut Pools)>,
    blades: Query<((&Form, &Lighting), &Ageing)>,
) {
    let (order, anatomies) = field.plants();
    // Ids are handed out plant by plant, but what the tips sense can be found side by side.
    let light_of = |anatomy| ShootLight::of(anatomy, |entity| blades.one(entity));
    let sensed = |(&entity, anatomy)| {
        let (_, clock, meristems, _) = plants.one(entity);
        let is_due = |apex: &Apex| apex.next_node_cd <= clock.thermal.now_cd && !apex.is_resting;
        (!clock.is_dormant() && meristems.apices.iter().any(is_due)).then(|| light_of(anatomy))
    };
    let lights: Vec<_> = order.par_iter().zip(anatomies).with_min_len(8).map(sensed).collect();
    let mut new_bytes = 0;
    for ((&entity, anatomy), light) in order.iter().zip(anatomies).zip(lights) {
        let (bearer @ (.., carbon), clock, mut meristems, mut pools) = plants.one_mut(entity);
        let light = LazyCell::new(|| light.unwrap_or_else(|| light_of(anatomy)));
        births.form(bearer, &mut new_bytes, |maker| {
            let senses = Senses {
                light_share_of: &|shoot, ranks| light.sensed_share(shoot, ranks),
                has_a_neighbour_within: &|tip, distance_m| solver.has_a_neighbour_within(tip, distance_m),
            };

            let own = answers.breaks.get(maker.plant.index as usize);
            let own_answer = |bud: &Apex| own?.get(&bud.lineage.0).copied();
            pools.supplied_g +=
                buds::grow_apices(maker, &mut meristems, (clock, carbon), (&senses, &own_answer));
            if maker.day == maker.plant.sowing_day && maker.plant.transplant_age_days > 0 {
                transplant::grow_in_nursery(maker, clock, &mut pools);
            }
        });
    }
}

/// A plant's storage root or buried stem.
fn is_stock(organ: &Identity) -> bool {
    organ.kind.lives_below_ground() && !organ.kind.takes_up_water() && organ.axis_order == 0
}

pub(super) fn add_storage_organs(
    mut births: Births,
    order: Res<Plants>,
    plants: Query<(Bearer, &Clock)>,
    identities: Query<&Identity>,
) {
    let (rootable_m, mut new_bytes) = (births.season.plan.rootable_m(), 0);
    for (bearer @ (_, plant, _, organs, _), clock) in plants.each(&order.0) {
        let Some(storage) = plant.species.storage.as_ref().filter(|_| !clock.has_ended) else { continue };
        let organs = identities.each(Organs::of(organs));
        let Some(base) = organs.first() else { continue };
        births.form(bearer, &mut new_bytes, |maker| {
            match (organs.iter().find(|organ| is_stock(organ)), &storage.stolons) {
                (None, _) => maker.start_storage(storage, base.id, clock, rootable_m),
                (Some(stem), Some(stolons)) => {
                    let made = organs.iter().filter(|organ| organ.kind.stores_reserves()).count() as u32;
                    maker.add_stolons((storage, stolons), (stem.id, made), clock);
                }
                (Some(_), None) => {}
            }
        });
    }
}

pub(super) fn add_roots(
    mut births: Births,
    order: Res<Plants>,
    mut plants: Query<(Bearer, &Clock, &mut Meristems)>,
    all_organs: Query<(&Identity, &Ageing, &Form, &Placement)>,
) {
    let Some(ground) = &births.season.plan.ground else { return };
    let (rootable_m, mut new_bytes) = (ground.profile.rootable_m as f32, 0);
    for &entity in &order.0 {
        let (bearer @ (.., organs, carbon), clock, mut meristems) = plants.one_mut(entity);
        let organs = Organs::of(organs);
        if organs.is_empty()
            || clock.has_ended
            || clock.is_dormant()
            || (carbon.root_share == 0.0 && meristems.rooted_cd.is_some())
        {
            continue;
        }
        let footing = |id: OrganId| {
            let Ok(index) = organs.binary_search_by_key(&id, |&organ| all_organs.one(organ).0.id) else {
                return Footing::Lost;
            };
            match all_organs.one(organs[index]) {
                (_, ageing, ..) if ageing.grown_share < 1.0 => Footing::Growing,
                (.., form, Placement(Some(pose))) => Footing::Grown(*pose, form.size),
                _ => Footing::Lost,
            }
        };
        births.form(bearer, &mut new_bytes, |maker| match meristems.rooted_cd {
            None => {
                let mut identities = organs.iter().map(|&organ| all_organs.one(organ).0);
                let stock = identities.find(|organ| is_stock(organ)).map(|organ| organ.id);
                maker.start_roots((all_organs.one(organs[0]).0.id, stock), &mut meristems, clock, rootable_m);
            }
            Some(_) => maker.grow_root_tips(&mut meristems, clock, rootable_m, footing),
        });
    }
}

pub(super) fn add_flowers_and_fruits(
    (mut births, mut field): (Births, Field),
    mut plants: Query<(Bearer, &Clock, &mut Meristems)>,
    all_organs: Query<(&Seat, &Ageing, &Form, &Lighting)>,
) {
    let (order, anatomies) = field.plants();
    let mut new_bytes = 0;
    for (&entity, anatomy) in order.iter().zip(anatomies) {
        let (bearer @ (_, plant, types, _, carbon), clock, mut meristems) = plants.one_mut(entity);
        if fruit_set::loses_flower_buds(&plant.species, clock) {
            meristems.flower_buds.clear();
        }
        if !fruit_set::is_flowering(&plant.species, clock) {
            continue;
        }
        let sites = || {
            let site = |((organ, parent), &entity): ((_, &Option<usize>), _)| {
                let ((&seat, ageing, form, lighting), organ): (_, &Identity) =
                    (all_organs.one(entity), organ);
                Site {
                    organ,
                    organ_type: &types[organ.organ_type],
                    parent: parent.map(|parent| anatomy.organs[parent].id),
                    seat,
                    ageing,
                    lit_m2: (form.size.area_m2
                        * lighting.light_share
                        * (1.0 - ageing.old_share)
                        * (1.0 - ageing.lost_share))
                        .into(),
                }
            };
            Vec::from_iter(anatomy.organs.iter().zip(&anatomy.parents).zip(&anatomy.entities).map(site))
        };
        births.form(bearer, &mut new_bytes, |maker| {
            if anatomy.organs.iter().any(|organ| types[organ.organ_type].sets_fruit) {
                fruit_set::set_fruits(maker, &sites(), clock, carbon);
            }
            fruit_set::open_buds(maker, &anatomy.organs, &mut meristems, clock, carbon);
        });
    }
}

pub(super) fn set_seeds(
    order: Res<Plants>,
    plants: Query<(Bearer, &Clock)>,
    mut all_organs: Query<(&Identity, &mut Biomass)>,
) {
    for ((_, plant, types, organs, carbon), clock) in plants.each(&order.0) {
        if !fruit_set::ears_set_seeds(&plant.species, clock) {
            continue;
        }
        let is_ear =
            |&entity: &Entity| types[all_organs.one(entity).0.organ_type].store == Some(Store::Seeds);
        let ears: Vec<Entity> = Organs::of(organs).iter().copied().filter(is_ear).collect();
        if all_organs.each(&ears).iter().all(|ear| ear.1.seeds == 0.0) {
            for &ear in &ears {
                all_organs.one_mut(ear).1.seeds =
                    fruit_set::seeds_per_ear(&plant.species, carbon, clock, ears.len());
            }
        }
    }
}

//! Between the components and the solver: filling its cache, running it, and taking back what it granted.

use bevy_ecs::{
    change_detection::{DetectChanges, Ref},
    entity::Entity,
    resource::Resource,
    system::{Query, Res, ResMut, RunSystemOnce},
    world::World,
};

use super::shape::Requests;
use crate::{
    giving_way::{Encounter, OrganState, Solver},
    physiology::organ_types::OrganTypes,
    plant::{
        Contact, ContactCounts, Each, Field, Form, Identity, Offer, Organs, Placement, Plant, Purpose, Seat,
    },
    process::{Phase, Process, Season},
    shapes::OrganMesher,
};

pub(super) fn process() -> Process {
    // The solver hears of the organs that have come and fallen before the light meets them.
    Process::built_in("giving way")
        .scratch(Solver::new)
        .scratch(|_| Encounters::default())
        .system(Phase::Shed, update_solver)
        .system(Phase::GiveWay, find_room)
}

pub(super) fn after_cuts() -> Process {
    Process::built_in("giving way after cuts").system(Phase::Commit, update_solver)
}

/// Who gave way to whom on the last day.
#[derive(Resource, Default)]
pub(crate) struct Encounters(pub Vec<Encounter>);

type Cached<'a> = (&'a Seat, &'a OrganMesher, &'a Form, &'a Placement, &'a Contact);

/// Tells the solver of the organs that have come and gone.
pub(super) fn update_solver(
    (season, mut field, mut solver): (Res<Season>, Field, ResMut<Solver>),
    plants: Query<(Ref<OrganTypes>, Option<Ref<Organs>>)>,
    all_organs: Query<Cached>,
) {
    let starts_anew = solver.is_stale();
    if starts_anew {
        solver.clear(&season.scene);
    }
    let (order, anatomies) = field.plants();
    for ((plant, (types, organs)), anatomy) in (0..).zip(plants.each(order)).zip(anatomies) {
        let max_bend_deg = |organ: &Identity| types[organ.organ_type].max_bend_deg;
        let state = |(index, organ): (usize, &Identity)| {
            let (&seat, OrganMesher(mesher), form, placement, contact) =
                all_organs.one(anatomy.entities[index]);
            let (id, kind, parent) =
                (organ.id, organ.kind, anatomy.parents[index].map(|parent| anatomy.organs[parent].id));
            OrganState {
                id,
                parent,
                kind,
                seat,
                mesher,
                max_bend_deg: max_bend_deg(organ),
                form,
                placement,
                contact,
            }
        };
        if starts_anew || types.is_changed() || organs.as_ref().is_none_or(Ref::is_changed) {
            let known =
                solver.keep(plant, anatomy.organs.iter().map(|organ| (organ.id, max_bend_deg(organ))));
            anatomy
                .organs
                .iter()
                .enumerate()
                .skip(known)
                .map(state)
                .for_each(|organ| solver.add(plant, &organ));
        }
    }
}

/// Throws the solver's cache away, and fills it again from the components. No result can tell.
pub(crate) fn rebuild_solver(world: &mut World) {
    let scene = world.resource::<Season>().scene.clone();
    world.resource_mut::<Solver>().clear(&scene);
    // To a system that has never run, every plant has changed.
    world.run_system_once(update_solver).expect("a sown world has every resource");
}

pub(super) fn find_room(
    (season, mut field, mut solver): (Res<Season>, Field, ResMut<Solver>),
    (mut all_requests, mut encounters): (ResMut<Requests>, ResMut<Encounters>),
    mut plants: Query<(Entity, (&Plant, &mut ContactCounts))>,
    mut all_organs: Query<(Entity, &mut Form, &mut Placement, &mut Contact, &mut Offer)>,
) {
    let mut requests = std::mem::take(&mut all_requests.0);
    encounters.0 = solver.grow_day(season.day, &mut requests);
    let all_organs = all_organs.iter_mut().map(|(entity, form, placement, contact, offer)| {
        (entity, (form.into_inner(), placement.into_inner(), contact.into_inner(), offer.into_inner()))
    });
    field.map(&mut plants, all_organs, |(plant, mut counts), anatomy, organs| {
        for (index, new_form, new_placement, new_contact) in solver.results(plant.index, true) {
            let (form, placement, contact, _) = &mut organs[index];
            counts.add(contact, new_contact);
            (**form, **placement, **contact) = (*new_form, new_placement, *new_contact);
        }
        debug_assert!(solver.results(plant.index, false).all(|(index, form, placement, contact)| {
            (form, placement.0, contact) == (&*organs[index].0, organs[index].1.0, &*organs[index].2)
        }));
        for request in requests[plant.index as usize]
            .iter()
            .filter(|request| request.purpose == Purpose::Expand && request.granted_share != Some(1.0))
        {
            let index = anatomy.organs.partition_point(|organ| organ.id < request.id);
            organs[index].3.taken_share = request.granted_share.unwrap_or(0.0).into();
        }
    });
    let order = field.plants().0;
    for push in encounters.0.iter().filter(|encounter| encounter.was_pushed) {
        plants.one_mut(order[solver.plant_of(push.joint) as usize]).1.1.seniors_moved += 1;
    }
}

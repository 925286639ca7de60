//! Conditions and parameters that change at the start of a day.

use std::sync::Arc;

use bevy_ecs::{
    system::{Query, Res, ResMut, RunSystemOnce},
    world::World,
};

use super::{Stop, StopReason, light::Backdrop};
use crate::{
    giving_way::Solver,
    physiology::{changes, organ_types::OrganTypes},
    plant::{Clock, Each, Expansion, Identity, Meristems, Organs, Plant, Plants},
    process::{Phase, Process, Season},
};

pub(super) fn process() -> Process {
    Process::built_in("changes")
        .system(Phase::Prepare, stop_at_late_changes)
        .system(Phase::Prepare, revise_scene)
        .system(Phase::Prepare, revise_plants)
}

/// Names a change of the coming day that is too late to act on any plant of its planting.
fn late_change(season: Res<Season>, order: Res<Plants>, plants: Query<(&Plant, &Clock)>) -> Option<String> {
    let day = season.day + 1;
    let crops = &season.plan.on_day(day).crops;
    let mut revised = plants.each(&order.0);
    revised.retain(|(plant, clock)| {
        day > plant.sowing_day
            && !clock.is_removed
            && season.plan.settings.plantings[plant.planting].every_years.is_none()
            && !Arc::ptr_eq(&plant.species, &crops[plant.planting].species)
    });
    revised.chunk_by(|a, b| a.0.planting == b.0.planting).find_map(|plants| {
        let Plant { species, planting, .. } = plants[0].0;
        species.differences(&crops[*planting].species).into_iter().find_map(|path| {
            let milestone = species.settled_by(&path)?;
            let passed = plants
                .iter()
                .map(|(plant, clock)| changes::passed(milestone, species, clock, plant.emergence_cd));
            let passed = passed.reduce(Option::and)??;
            Some(format!(
                "{path} cannot act from day {day}, since planting {planting} has {passed} by then; \
                 set it earlier, or under the planting's parameters"
            ))
        })
    })
}

/// What would stop the run at the start of its next day, for a caller that can still take the change back.
pub(crate) fn late_change_in(world: &mut World) -> Option<String> {
    world.run_system_once(late_change).expect("a sown world has every resource")
}

pub(super) fn stop_at_late_changes(
    (season, order, mut stop): (Res<Season>, Res<Plants>, ResMut<StopReason>),
    plants: Query<(&Plant, &Clock)>,
) {
    stop.0 = late_change(season, order, plants).map(Stop::Scene);
}

pub(super) fn revise_scene(
    mut season: ResMut<Season>,
    mut solver: ResMut<Solver>,
    mut backdrop: ResMut<Backdrop>,
    mut stop: ResMut<StopReason>,
) {
    let day = season.day + 1;
    if !season.plan.revision_days().any(|revised| revised == day) {
        return;
    }
    let scene = season.plan.on_day(day).clone();
    if let Some(plant) = solver.plant_in_the_way(&scene) {
        stop.0 = Some(Stop::Scene(format!(
            "the obstacle that is placed on day {day} would touch plant {plant}; move it, or place it earlier"
        )));
        return;
    }
    solver.adopt(&scene);
    *backdrop = backdrop.revised(&season.scene, &scene);
    season.scene = scene;
}

type Revised<'a> = (&'a mut Plant, &'a mut OrganTypes, Option<&'a Organs>, &'a mut Clock, &'a mut Meristems);

/// Whatever a plant has worked out from its old parameters follows the new ones. One that is not yet
/// sown already has those of its sowing day.
pub(super) fn revise_plants(
    (season, order): (Res<Season>, Res<Plants>),
    mut plants: Query<Revised>,
    mut all_organs: Query<(&Identity, &mut Expansion)>,
) {
    let mut revised_types = vec![None; season.scene.crops.len()];
    for &entity in &order.0 {
        let (mut plant, mut types, organs, mut clock, mut meristems) = plants.one_mut(entity);
        let (old, new) = (&plant.species, &season.scene.crops[plant.planting].species);
        if season.day < plant.sowing_day || Arc::ptr_eq(old, new) {
            continue;
        }
        let new_types =
            revised_types[plant.planting].get_or_insert_with(|| OrganTypes::new(new, &season.scene.models));
        clock.adopt(old, new);
        meristems.adopt(old, new, &clock);
        for &entity in Organs::of(organs) {
            let (organ, mut expansion) = all_organs.one_mut(entity);
            expansion.adopt(&types[organ.organ_type].sink, &new_types[organ.organ_type].sink);
        }
        (plant.species, *types) = (new.clone(), new_types.clone());
    }
}

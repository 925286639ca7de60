//! A planting with `start_from` stands whole on its sowing day, before that day's light.

use bevy_ecs::{
    entity::Entity,
    system::{In, Query, Res, ResMut, RunSystemOnce},
    world::World,
};
use crownshy_config::Collisions;

use super::{
    develop::{Bearer, Births},
    give_way::update_solver,
};
use crate::{
    giving_way::Solver,
    physiology::organogenesis::{Posed, Specimen},
    plant::{
        Clock, Contact, ContactCounts, Each, Form, Identity, Meristems, Organs, Placement, Plant, Plants,
        Pools,
    },
    process::{Phase, Process, Record, Season, season::conditions},
};

/// An organ that stands nearer than this to its measured place has not been moved.
const NOTABLE_M: f32 = 1e-4;

pub(super) fn process() -> Process {
    Process::built_in("measured plants").system(Phase::Develop, set_out)
}

fn set_out(world: &mut World) {
    let (season, expected) = (world.resource::<Season>(), "a sown world has every resource");
    let is_due = |&plant: &Entity| {
        let (plant, clock) = world.entity(plant).components::<(&Plant, &Clock)>();
        plant.sowing_day == season.day && plant.is_measured && !clock.is_removed
    };
    let is_stated = season.plan.crops.iter().any(|crop| crop.measured.is_some());
    if is_stated && world.resource::<Plants>().0.iter().any(is_due) {
        let posed = world.run_system_once(form_organs).expect(expected);
        world.run_system_once(update_solver).expect(expected);
        world.run_system_once_with(stand_up, posed).expect(expected);
    }
}

/// Each plant that is set out, by its index.
fn form_organs(
    (mut births, season, order): (Births, Res<Season>, Res<Plants>),
    mut plants: Query<(Bearer, &mut Clock, &mut Meristems, &mut Pools)>,
) -> Vec<(u32, Posed)> {
    let (plan, today) = (&season.plan, conditions(&season.scene, season.day));
    let (mut all, mut new_bytes, mut rest) = (Vec::new(), 0, &order.0[..]);
    for crop in &plan.crops {
        let own = rest.split_off(..crop.seeds_m.len()).expect("each seed is a plant");
        let Some(measured) = &crop.measured else { continue };
        for (number, &entity) in own.iter().enumerate() {
            let (bearer @ (_, plant, ..), mut clock, mut meristems, mut pools) = plants.one_mut(entity);
            if plant.sowing_day != season.day || clock.is_removed {
                continue;
            }
            let (scene_from_compass, rootable_m) =
                (plan.settings.scene_from_compass(), plan.ground.as_ref().map(|_| plan.rootable_m()));
            let specimen = Specimen { measured, number, scene_from_compass, rootable_m };
            births.form(bearer, &mut new_bytes, |maker| {
                all.push((
                    plant.index,
                    maker.add_measured(&specimen, &today, (&mut clock, &mut meristems, &mut pools)),
                ));
            });
        }
    }
    all
}

fn stand_up(
    In(all): In<Vec<(u32, Posed)>>,
    (season, order, mut solver, mut record): (Res<Season>, Res<Plants>, ResMut<Solver>, ResMut<Record>),
    mut plants: Query<(&Plant, Option<&Organs>, &mut ContactCounts)>,
    mut all_organs: Query<(&Identity, &mut Form, &mut Placement, &mut Contact)>,
) {
    let mut moved_m = vec![Vec::<f32>::new(); season.plan.crops.len()];
    let unfit_masses: usize = all.iter().map(|own| own.1.unfit_masses).sum();
    record.warnings.extend((unfit_masses > 0).then(|| {
        format!("{unfit_masses} measured organs have a mass that is far from their size's in dry grams, and take their species' instead")
    }));
    for (index, Posed { forms, measured_organs, .. }) in all {
        let (plant, organs, mut counts) = plants.one_mut(order.0[index as usize]);
        let organs @ &[base, ..] = Organs::of(organs) else { continue };
        let own_m = solver.stand_up(all_organs.one(base).0.id, &forms, season.day);
        moved_m[plant.planting].extend(&own_m[measured_organs]);
        for (place, new_form, new_placement, new_contact) in solver.results(index, false) {
            let (_, mut form, mut placement, mut contact) = all_organs.one_mut(organs[place]);
            counts.add(&contact, new_contact);
            (*form, *placement, *contact) = (*new_form, new_placement, *new_contact);
        }
    }
    if season.scene.settings.collisions != Collisions::Off {
        record
            .warnings
            .extend((0..).zip(moved_m).filter_map(|(planting, moved_m)| account(planting, &moved_m)));
    }
}

fn account(planting: usize, all_m: &[f32]) -> Option<String> {
    let (moved_m, hidden_m): (Vec<f32>, Vec<f32>) =
        all_m.iter().filter(|&&own_m| own_m > NOTABLE_M).partition(|own_m| own_m.is_finite());
    let [mean_mm, most_mm] =
        [moved_m.iter().sum::<f32>() / moved_m.len() as f32, moved_m.iter().copied().fold(0.0, f32::max)]
            .map(|own_m| 1e3 * own_m);
    let moved = (!moved_m.is_empty()).then(|| {
        format!(
            "{} were moved so that none crosses, by {mean_mm:.1} mm on average and {most_mm:.1} mm at most",
            moved_m.len()
        )
    });
    let hidden = (!hidden_m.is_empty())
        .then(|| format!("{} found no room, and wait for some with all that they bear", hidden_m.len()));
    let told = Vec::from_iter(moved.into_iter().chain(hidden)).join("; ");
    (!told.is_empty())
        .then(|| format!("of the {} measured organs of planting {planting}, {told}", all_m.len()))
}

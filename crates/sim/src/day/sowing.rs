//! The world on the eve of day 1.

use std::f32::consts::TAU;

use bevy_ecs::{bundle::Bundle, world::World};
use crownshy_config::Scene;
use glam::Vec3;

use super::Timings;
use crate::{
    physiology::{organ_types::OrganTypes, phenology::emergence_cd},
    plant::{Apex, CarbonBalance, Clock, ContactCounts, Key, Lineage, Meristems, Plant, Plants, Pools},
    process::{Processes, Season},
};

pub(crate) fn sow(scene: &Scene, processes: &Processes) -> World {
    let mut world = sow_on_day(scene, 0, processes);
    processes.iter().flat_map(|process| &process.at_sowing).for_each(|start| start(&mut world));
    world
}

/// With blank state, and with the scene and the species as they are at the end of a day.
pub(super) fn sow_on_day(plan: &Scene, day: u32, processes: &Processes) -> World {
    let mut world = World::new();
    world.insert_resource(Season { scene: plan.on_day(day).clone(), plan: plan.clone(), day });
    world.init_resource::<Timings>();
    processes.set_up(&mut world);
    let plants = seeds(plan, day).into_iter().map(|seed| world.spawn(seed).id()).collect();
    world.insert_resource(Plants(plants));
    world
}

fn seeds(scene: &Scene, day: u32) -> Vec<impl Bundle + use<>> {
    let mut seeds = Vec::new();
    for (planting, (crop, settings)) in scene.crops.iter().zip(&scene.settings.plantings).enumerate() {
        let types =
            OrganTypes::new(&scene.on_day(day.max(crop.sowing_day)).crops[planting].species, &scene.models);
        let sowing_day = settings.when.is_none().then_some(crop.sowing_day);
        for number in 0..crop.seeds_m.len() as u32 {
            let plant = plant(scene, (planting, number, seeds.len() as u32), sowing_day, day);
            seeds.push((
                starting_state(&plant),
                plant,
                types.clone(),
                ContactCounts::default(),
                Pools::default(),
            ));
        }
    }
    seeds
}

/// The plant that grows in the place of `earlier` from a sowing day, as it is on a later `day`.
pub(super) fn sown_on(scene: &Scene, earlier: &Plant, sowing_day: u32, day: u32) -> Plant {
    let before: usize = scene.crops[..earlier.planting].iter().map(|crop| crop.seeds_m.len()).sum();
    plant(scene, (earlier.planting, earlier.index - before as u32, earlier.index), Some(sowing_day), day)
}

/// It has a `number` in its planting and an `index` in the scene. Without a `sowing_day` it waits for a rule.
fn plant(
    scene: &Scene,
    (planting, number, index): (usize, u32, u32),
    sowing_day: Option<u32>,
    day: u32,
) -> Plant {
    let (crop, settings) = (&scene.crops[planting], &scene.settings.plantings[planting]);
    let first_day = sowing_day.unwrap_or(crop.sowing_day);
    let [when_sown, species] = [0, day].map(|day| &scene.on_day(day.max(first_day)).crops[planting].species);
    let family = Lineage::new(scene.settings.random_seed).child(Key::Planting, planting as u32);
    let lineage = match crop.sowings.turn(first_day) {
        Some(turn @ 1..) => family.child(Key::Season, turn).child(Key::Plant, number),
        _ => family.child(Key::Plant, number),
    };
    Plant {
        index,
        planting,
        species: species.clone(),
        position_m: crop.seeds_m[number as usize],
        lineage,
        sowing_day: sowing_day.unwrap_or(u32::MAX),
        transplant_age_days: settings.transplant_age_days,
        is_measured: crop.measured.is_some(),
        emergence_cd: emergence_cd(when_sown, settings, lineage.spread(Key::Emergence, 1.0)),
        north_rad: scene.settings.row_bearing_deg.to_radians(),
    }
}

pub(super) fn starting_state(plant: &Plant) -> (Clock, CarbonBalance, Meristems) {
    let main_stem = Apex {
        lineage: plant.lineage,
        shoot: None,
        below: None,
        order: 0,
        next_rank: 0,
        size_rank: 0,
        nodes_left: plant.species.stem.max_nodes + 1,
        vigour_nodes: plant.species.stem.max_nodes as f32,
        is_spur: false,
        is_woken: false,
        segment: 0,
        is_resting: plant.species.is_perennial(),
        bearer: (0, 0),
        size_share: 1.0 + plant.lineage.spread(Key::Size, plant.species.variation.plant_size_share),
        azimuth_rad: plant.lineage.share(Key::Turn) * TAU,
        next_node_cd: plant.emergence_cd,
    };
    let carbon = CarbonBalance {
        supply_share: 1.0,
        light_share: 1.0,
        towards_light: Vec3::Y,
        ..CarbonBalance::default()
    };
    let meristems = Meristems { apices: vec![main_stem], ..Meristems::default() };
    (Clock::new(&plant.species), carbon, meristems)
}

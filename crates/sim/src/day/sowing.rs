//! The world on the eve of day 1.

use std::f32::consts::TAU;

use bevy_ecs::{bundle::Bundle, world::World};
use crownshy_config::Scene;
use glam::Vec3;

use super::{
    Encounters, MemoryBudget, Record, Season, StopReason, Timings,
    develop::NextId,
    light::{Backdrop, DayBalance, GroundLight, SoilLight},
    shape::Requests,
    uptake::Soil,
};
use crate::{
    giving_way::Solver,
    physiology::{organ_types::OrganTypes, phenology::emergence_cd},
    plant::{Apex, Clock, ContactCounts, Economy, Key, Lineage, Meristems, Plant, Plants, Pools},
};

pub fn sow(scene: &Scene) -> World {
    let mut world = sow_on_day(scene, 0);
    world.insert_resource(Soil::before_sowing(scene, world.resource()));
    world
}

/// Without a soil, and with the scene and the species as they are at the end of a day.
pub(super) fn sow_on_day(plan: &Scene, day: u32) -> World {
    let (mut world, scene) = (World::new(), plan.on_day(day));
    let plants = seeds(plan, day).into_iter().map(|seed| world.spawn(seed).id()).collect();
    world.insert_resource(Plants(plants));
    world.insert_resource(Season { scene: scene.clone(), plan: plan.clone(), day });
    world.insert_resource(Solver::new(scene));
    world.insert_resource(Backdrop::new(scene));
    world.init_resource::<DayBalance>();
    world.init_resource::<Encounters>();
    world.init_resource::<GroundLight>();
    world.init_resource::<MemoryBudget>();
    world.init_resource::<NextId>();
    world.init_resource::<Record>();
    world.init_resource::<Requests>();
    world.init_resource::<SoilLight>();
    world.init_resource::<StopReason>();
    world.init_resource::<Timings>();
    world
}

fn seeds(scene: &Scene, day: u32) -> Vec<impl Bundle + use<>> {
    let mut seeds = Vec::new();
    for (planting, (crop, settings)) in scene.crops.iter().zip(&scene.settings.plantings).enumerate() {
        let [when_sown, species] =
            [0, day].map(|day| &scene.on_day(day.max(crop.sowing_day)).crops[planting].species);
        let types = OrganTypes::new(species, &scene.models);
        let family = Lineage::new(scene.settings.random_seed).child(Key::Planting, planting as u32);
        for (number, &position_m) in (0..).zip(&crop.seeds_m) {
            let lineage = family.child(Key::Plant, number);

            let plant = Plant {
                index: seeds.len() as u32,
                planting,
                species: species.clone(),
                position_m,
                lineage,
                sowing_day: crop.sowing_day,
                transplant_age_days: settings.transplant_age_days,
                emergence_cd: emergence_cd(when_sown, settings, lineage.spread(Key::Emergence, 1.0)),
                north_rad: scene.settings.row_bearing_deg.to_radians(),
            };
            seeds.push((seed(plant), types.clone()));
        }
    }
    seeds
}

fn seed(plant: Plant) -> impl Bundle {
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
        size_share: 1.0,
        azimuth_rad: plant.lineage.share(Key::Turn) * TAU,
        next_node_cd: plant.emergence_cd,
    };
    let economy =
        Economy { supply_share: 1.0, light_share: 1.0, towards_light: Vec3::Y, ..Economy::default() };
    let meristems = Meristems { apices: vec![main_stem], ..Meristems::default() };
    let clock = Clock::new(&plant.species);
    (plant, ContactCounts::default(), clock, Pools::default(), economy, meristems)
}

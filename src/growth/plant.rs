//! The components of a plant.

use std::{f32::consts::TAU, sync::Arc};

use bevy::ecs::{bundle::Bundle, component::Component, entity::Entity, resource::Resource};
use chrono::NaiveDate;
use glam::{Vec3, Vec3A};

use super::{
    OrganId, Role, Skin,
    chance::{Key, Lineage},
    moulds::Moulds,
};
use crate::config::{Scene, Species};

/// Every plant, in the order in which systems must visit them.
#[derive(Resource)]
pub(crate) struct Plants(pub Vec<Entity>);

#[derive(Component)]
pub(crate) struct Plant {
    pub index: u32,
    pub planting: usize,
    pub species: Arc<Species>,
    pub position_m: Vec3A,
    pub(super) moulds: Arc<Moulds>,
    pub(super) lineage: Lineage,
    pub(super) sowing_day: u32,
    pub(super) emergence_cd: f64,
}

/// A plant's organs in order of birth, which puts each after its parent.
#[derive(Component, Default)]
pub(crate) struct Organs(pub Vec<(OrganId, Entity)>);

impl Organs {
    pub fn entities(&self) -> impl DoubleEndedIterator<Item = Entity> + ExactSizeIterator {
        self.0.iter().map(|organ| organ.1)
    }

    pub fn place_of(&self, id: OrganId) -> Option<usize> {
        self.0.binary_search_by_key(&id, |organ| organ.0).ok()
    }
}

#[derive(Component, Default)]
pub(super) struct Clock {
    /// Thermal time since sowing, today included.
    pub now_cd: f64,
    pub today_cd: f64,
    /// The thermal time of the first flower, once it has come.
    pub flowered_cd: Option<f64>,
    pub flowering_date: Option<NaiveDate>,
    pub maturity_date: Option<NaiveDate>,
}

impl Clock {
    pub fn since_flowering_cd(&self) -> Option<f64> {
        self.flowered_cd.map(|then| self.now_cd - then)
    }
}

/// The mass that is in no organ. With the organs' mass it always adds up to what was supplied.
#[derive(Component, Default)]
pub(super) struct Pools {
    pub reserve_g: f64,
    pub root_g: f64,
    pub litter_g: f64,
    pub supplied_g: f64,
}

/// What the plant earns, and how that compares with what it wants.
#[derive(Component)]
pub(super) struct Economy {
    /// What today's light could make, if the plant has a use for it.
    pub potential_g: f64,
    pub root_share: f64,
    /// The share of demand that supply met over the last few days.
    pub supply_share: f64,
    /// The shoot growth that light could pay for over the last few days.
    pub income_g_cd: f64,
    /// The mean light on its leaves, as a share of that on a leaf in the open.
    pub light_share: f32,
    /// The unit vector towards where light has lately come from.
    pub towards_light: Vec3,
    /// The growth that organs would have made by now had nothing been in their way.
    pub due_g: f64,
    /// The part of it that has found room.
    pub made_g: f64,
}

/// The growing tip of one shoot, or a bud that has yet to grow out.
#[derive(Clone)]
pub(super) struct Apex {
    pub lineage: Lineage,
    /// The id of the shoot's first internode.
    pub shoot: Option<OrganId>,
    /// The internode on which the next one will stand.
    pub below: Option<OrganId>,
    pub order: u32,
    pub next_rank: u32,
    /// A branch reads sizes and angles at its own rank plus that of the node that bears it.
    pub rank_offset: u32,
    pub size_share: f32,
    /// The azimuth of the last leaf, or for a bud its own, around the shoot below.
    pub azimuth_rad: f32,
    pub next_node_cd: f64,
}

/// A node that has yet to flower.
pub(super) struct FlowerBud {
    pub lineage: Lineage,
    pub node: OrganId,
    pub azimuth_rad: f32,
    pub ready_cd: f64,
}

#[derive(Component, Default)]
pub(super) struct Meristems {
    pub apices: Vec<Apex>,
    pub flower_buds: Vec<FlowerBud>,
}

impl Plant {
    pub fn skin(&self, role: Role) -> Skin {
        self.moulds.of(role).skin()
    }
}

pub(super) fn seeds(scene: &Scene) -> Vec<impl Bundle + use<>> {
    let mut seeds = Vec::new();
    for (planting, (crop, settings)) in scene.crops.iter().zip(&scene.settings.plantings).enumerate() {
        let moulds = Arc::new(Moulds::new(&crop.species, &scene.models));
        let family = Lineage::new(scene.settings.random_seed).child(Key::Planting, planting as u32);
        for (number, &position_m) in (0..).zip(&crop.seeds_m) {
            let lineage = family.child(Key::Plant, number);
            let delay_cd = f64::from(lineage.spread(Key::Emergence, 1.0)) * settings.emergence_jitter_cd;
            let plant = Plant {
                index: seeds.len() as u32,
                planting,
                species: crop.species.clone(),
                position_m,
                moulds: moulds.clone(),
                lineage,
                sowing_day: crop.sowing_day,
                emergence_cd: (crop.species.development.emergence_cd + delay_cd).max(0.0),
            };
            seeds.push(seed(plant));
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
        rank_offset: 0,
        size_share: 1.0,
        azimuth_rad: plant.lineage.share(Key::Turn) * TAU,
        next_node_cd: plant.emergence_cd,
    };
    let economy = Economy {
        potential_g: 0.0,
        root_share: 0.0,
        supply_share: 1.0,
        income_g_cd: 0.0,
        light_share: 1.0,
        towards_light: Vec3::Y,
        due_g: 0.0,
        made_g: 0.0,
    };
    let meristems = Meristems { apices: vec![main_stem], flower_buds: Vec::new() };
    (plant, Organs::default(), Clock::default(), Pools::default(), economy, meristems)
}

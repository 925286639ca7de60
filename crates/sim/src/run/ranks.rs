//! The rows of `ranks.csv`: a planting's organ sizes, node by node.

use bevy_ecs::{entity::Entity, world::World};

use crate::{
    day::{RankSizes, Ranks},
    plant::{Plant, Plants},
    process::OfPlant,
};

pub(super) struct Rank {
    pub planting: usize,
    pub rank: usize,
    pub plants: Vec<RankSizes>,
}

impl Rank {
    pub fn mean(&self, size: fn(&RankSizes) -> f32) -> Option<f64> {
        let sizes = Vec::from_iter(self.plants.iter().map(size).filter(|&size| size > 0.0).map(f64::from));
        (!sizes.is_empty()).then(|| sizes.iter().sum::<f64>() / sizes.len() as f64)
    }
}

pub(super) fn ranks(world: &World) -> Vec<Rank> {
    let of_plant = |&plant: &Entity| world.entity(plant).components::<(&Plant, &OfPlant<Ranks>)>();
    let (plants, mut rows) = (Vec::from_iter(world.resource::<Plants>().0.iter().map(of_plant)), Vec::new());
    for own in plants.chunk_by(|a, b| a.0.planting == b.0.planting) {
        let row = |rank: usize| Rank {
            planting: own[0].0.planting,
            rank,
            plants: own.iter().filter_map(|(_, OfPlant(Ranks(sizes)))| sizes.get(rank).copied()).collect(),
        };
        rows.extend((0..).map(row).take_while(|row| !row.plants.is_empty()));
    }
    rows
}

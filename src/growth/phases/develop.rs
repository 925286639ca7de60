//! Thermal time brings new organs.

use bevy::ecs::system::{Commands, Query, Res, ResMut};

use crate::growth::{
    Ageing, Canopy, Halt, Identity, Organs, Plant, Plants, Role, Season,
    chance::Key,
    phytomer::{Node, Nursery},
    plant::{Apex, Clock, Economy, Meristems},
};

const ORGANS_PER_PLANT_LIMIT: usize = 50_000;
const ORGANS_PER_RUN_LIMIT: u32 = 10_000_000;

type Developing<'a> = (&'a Plant, &'a Clock, &'a Economy, &'a mut Organs, &'a mut Meristems);

/// Whether there is room for more organs. If not, the run stops.
fn within_limits(nursery: &Nursery, halt: &mut Halt) -> bool {
    let problem = if nursery.organs.0.len() >= ORGANS_PER_PLANT_LIMIT {
        format!(
            "plant {} reached the limit of {ORGANS_PER_PLANT_LIMIT} organs; lower branches.max_order, branches.chance or branches.max_nodes",
            nursery.plant.index
        )
    } else if nursery.canopy.next_id() >= ORGANS_PER_RUN_LIMIT {
        format!(
            "the run reached the limit of {ORGANS_PER_RUN_LIMIT} organs; sow fewer plants, or let them branch less"
        )
    } else {
        return true;
    };
    halt.0.get_or_insert(format!("on day {}, {problem}", nursery.day));
    false
}

fn is_spent(apex: &Apex, plant: &Plant, clock: &Clock) -> bool {
    let species = &plant.species;
    let max_nodes = if apex.order == 0 { species.stem.max_nodes } else { species.branches.max_nodes };
    let last_node_cd =
        species.development.shoot_growth_after_flowering_cd.min(species.development.maturity_cd);
    apex.next_rank > max_nodes
        || clock.flowered_cd.is_some_and(|flowered_cd| apex.next_node_cd > flowered_cd + last_node_cd)
}

pub(in crate::growth) fn add_phytomers(
    mut commands: Commands,
    (season, order): (Res<Season>, Res<Plants>),
    (mut canopy, mut halt): (ResMut<Canopy>, ResMut<Halt>),
    mut plants: Query<Developing>,
) {
    for &entity in &order.0 {
        let Ok((plant, clock, economy, mut organs, mut meristems)) = plants.get_mut(entity) else { continue };
        let (development, branches) = (&plant.species.development, &plant.species.branches);
        let mut nursery = Nursery {
            commands: &mut commands,
            canopy: &mut canopy,
            organs: &mut organs,
            plant,
            day: season.day,
        };
        let mut apices = std::mem::take(&mut meristems.apices);
        for apex in &mut apices {
            // A branch that has to rest does not make up the nodes later.
            if apex.order > 0
                && (economy.supply_share < branches.min_supply_share
                    || economy.light_share < branches.min_light_share)
            {
                apex.next_node_cd = apex.next_node_cd.max(clock.now_cd);
            }
            while apex.next_node_cd < clock.now_cd
                && !is_spent(apex, plant, clock)
                && within_limits(&nursery, &mut halt)
            {
                nursery.add_phytomer(apex, &mut meristems);
                let pace = if apex.order == 0 { 1.0 } else { branches.phyllochron_factor };
                apex.next_node_cd +=
                    pace * f64::from(development.phyllochron_cd.at(apex.next_rank + apex.rank_offset));
            }
        }
        apices.append(&mut meristems.apices);
        apices.retain(|apex| !is_spent(apex, plant, clock));
        meristems.apices = apices;
    }
}

pub(in crate::growth) fn add_flowers_and_fruits(
    mut commands: Commands,
    (season, order): (Res<Season>, Res<Plants>),
    (mut canopy, mut halt): (ResMut<Canopy>, ResMut<Halt>),
    mut plants: Query<Developing>,
    all_organs: Query<(&Identity, &Ageing)>,
) {
    for &entity in &order.0 {
        let Ok((plant, clock, economy, mut organs, mut meristems)) = plants.get_mut(entity) else { continue };
        let (Some(flowered_cd), None) = (clock.flowered_cd, clock.maturity_date) else { continue };
        let present: Vec<_> = all_organs.iter_many(organs.entities()).collect();
        let mut nursery = Nursery {
            commands: &mut commands,
            canopy: &mut canopy,
            organs: &mut organs,
            plant,
            day: season.day,
        };

        // A flower is less likely to set the nearer the plant is to all the seeds that it can fill.
        let fruits = &plant.species.fruits;
        let filling_g_cd = f64::from(fruits.seeds) * fruits.seed_mass_g / fruits.seed_sink.duration_cd;
        let capacity = fruits.load_share * economy.income_g_cd / filling_g_cd;
        let mut load = present.iter().filter(|(organ, _)| organ.role == Role::Fruit).count() as f64;
        for (flower, ageing) in present.iter().filter(|(organ, _)| organ.role == Role::Flower) {
            let end_cd = flower.born_cd + ageing.lifespan_cd.unwrap_or_default();
            if end_cd <= clock.now_cd
                && load < capacity * f64::from(flower.lineage.share(Key::Setting)).sqrt()
            {
                nursery.add_fruit(flower, end_cd);
                load += 1.0;
            }
        }

        for bud in meristems.flower_buds.extract_if(.., |bud| bud.ready_cd < clock.now_cd) {
            if let Some(&(node, _)) = nursery.organs.place_of(bud.node).and_then(|place| present.get(place))
                && within_limits(&nursery, &mut halt)
            {
                nursery.add_flower_cluster(&bud, Node::of(node, bud.ready_cd.max(flowered_cd)));
            }
        }
    }
}

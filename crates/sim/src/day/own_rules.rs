//! Asking a user's rules of sinks, buds, sizes and leaves. Each system gathers the cases of all plants, and leaves the
//! answers for the built-in system that follows it.

use std::collections::HashMap;

use bevy_ecs::{
    resource::Resource,
    system::{Query, Res, ResMut, SystemParam},
};
use crownshy_base::maths::powi;

use super::{assimilate::claims, shed::Living, shoot_light::ShootLight};
use crate::{
    giving_way::Solver,
    physiology::{
        allocation,
        buds::{self, Senses},
        senescence::{Elder, Senescence},
    },
    plant::{Ageing, Biomass, CarbonBalance, Each, Expansion, Field, Form, Lighting, Meristems},
    process::{
        LivingLeaf, NewOrgan, Season, Sink,
        equations::{Equations, Failure},
    },
};

/// An organ may be so many times longer or shorter than its species has it.
const MOST_SIZE_FACTOR: f64 = 100.0;

#[derive(SystemParam)]
pub(super) struct Asking<'w> {
    pub season: Res<'w, Season>,
    pub equations: Res<'w, Equations>,
    pub failure: Res<'w, Failure>,
}

/// Today's answers, by plant. Each list is empty where the built-in rule holds.
#[derive(Resource, Default)]
pub(super) struct Answers {
    /// By a bud's lineage.
    pub breaks: Vec<HashMap<u64, bool>>,
    /// By organ, for its expansion and its filling.
    pub strengths: Vec<Vec<[f64; 2]>>,
    /// By the first organ of a leaf.
    pub yellowed_shares: Vec<Vec<Option<f64>>>,
}

pub(super) fn ask_of_buds(
    (asking, mut answers, mut field, solver): (Asking, ResMut<Answers>, Field, Res<Solver>),
    plants: Query<(Living, &CarbonBalance, &Meristems)>,
    blades: Query<((&Form, &Lighting), &Ageing)>,
) {
    let Some(equation) = &asking.equations.bud_break else { return };
    let ((order, anatomies), day) = (field.plants(), asking.season.day);
    let (mut cases, mut lineages) = (Vec::new(), Vec::new());
    for (((plant, _, clock), carbon, meristems), anatomy) in plants.each(order).into_iter().zip(anatomies) {
        let light = std::cell::LazyCell::new(|| ShootLight::of(anatomy, |entity| blades.one(entity)));
        let senses = Senses {
            light_share_of: &|shoot, ranks| light.sensed_share(shoot, ranks),
            has_a_neighbour_within: &|tip, distance_m| solver.has_a_neighbour_within(tip, distance_m),
        };
        for (lineage, bud) in buds::due_buds((plant, day), &meristems.apices, (clock, carbon), &senses) {
            cases.push(bud);
            lineages.push(lineage.0);
        }
    }
    answers.breaks = vec![HashMap::new(); order.len()];
    let results = asking.failure.ask(equation, (&cases[..], cases.len()), day, |_, _| None);
    for ((bud, lineage), breaks) in cases.iter().zip(lineages).zip(results.unwrap_or_default()) {
        answers.breaks[bud.plant as usize].insert(lineage, breaks);
    }
}

pub(super) fn ask_of_sizes(
    (asking, mut field): (Asking, Field),
    plants: Query<(Living, &CarbonBalance)>,
    mut all_organs: Query<(&mut Expansion, &Biomass)>,
) {
    let Some(equation) = &asking.equations.final_size else { return };
    let ((order, anatomies), day) = (field.plants(), asking.season.day);
    let (mut cases, mut entities) = (Vec::new(), Vec::new());
    for (((plant, _, clock), carbon), anatomy) in plants.each(order).into_iter().zip(anatomies) {
        let first = anatomy.organs.partition_point(|organ| organ.born_day < day);
        for (organ, &entity) in anatomy.organs.iter().zip(&anatomy.entities).skip(first) {
            // What was planted or measured has its size already.
            let (expansion, mass) = all_organs.one(entity);
            if organ.kind.takes_up_water() || mass.total_g() > 0.0 || expansion.full_size.length_m <= 0.0 {
                continue;
            }
            entities.push(entity);
            cases.push(NewOrgan {
                day,
                id: organ.id,
                plant: plant.index,
                planting: plant.planting as u32,
                kind: organ.kind,
                axis_order: organ.axis_order,
                rank: organ.rank,
                light_share: carbon.light_share,
                supply_share: carbon.supply_share,
                water_stress_share: carbon.stress.turgor_loss_share,
                week_mean_c: clock.week_mean_c,
                species_length_m: expansion.full_size.length_m,
            });
        }
    }
    let fault = |index: usize, length_m: &f64| {
        let is_near =
            (1.0 / MOST_SIZE_FACTOR..=MOST_SIZE_FACTOR).contains(&(length_m / cases[index].built_in()));
        (!is_near).then_some(
            "a length is in metres, and must be from a hundredth to a hundred times its species' own",
        )
    };
    let lengths_m = asking.failure.ask(equation, (&cases[..], cases.len()), day, fault);
    for ((organ, entity), length_m) in cases.iter().zip(entities).zip(lengths_m.unwrap_or_default()) {
        let (factor, Expansion { full_size, full_g, .. }) =
            (length_m / organ.built_in(), all_organs.one_mut(entity).0.into_inner());
        let dimensions = if organ.kind.is_stalk() { 1 } else { 3 - i32::from(organ.kind.is_lamina()) };
        *full_g *= powi(factor, dimensions);
        let (along, across) = (factor as f32, if dimensions > 1 { factor as f32 } else { 1.0 });
        full_size.length_m *= along;
        full_size.radius_m *= across;
        full_size.width_m *= across;
        full_size.area_m2 *= along * across;
    }
}

pub(super) fn ask_of_leaves(
    (asking, mut answers, mut field): (Asking, ResMut<Answers>, Field),
    plants: Query<(Living, &Meristems)>,
    all_organs: Query<(&Form, &Lighting, &Expansion, &Ageing)>,
) {
    let Some(equation) = &asking.equations.leaf_death else { return };
    let ((order, anatomies), day) = (field.plants(), asking.season.day);
    let (mut cases, mut places) = (Vec::new(), Vec::new());
    for (((plant, types, clock), meristems), anatomy) in plants.each(order).into_iter().zip(anatomies) {
        let (organs, species) = (all_organs.each(&anatomy.entities), &*plant.species);
        let (newest_node_cd, tmin_c) = (meristems.newest_node_cd, asking.season.weather().tmin_c);
        let senescence = Senescence { species, clock, newest_node_cd, day, tmin_c };
        let mut lit_and_all_m2 = vec![(0.0, 0.0); organs.len()];
        for (&base, (Form { size, .. }, lighting, ..)) in anatomy.leaf_bases.iter().zip(&organs) {
            lit_and_all_m2[base].0 += size.area_m2 * lighting.light_share;
            lit_and_all_m2[base].1 += size.area_m2;
        }
        for (index, (organ, (.., expansion, ageing))) in anatomy.organs.iter().zip(organs).enumerate() {
            let is_a_leaf = organ.kind.is_foliar() && anatomy.leaf_bases[index] == index && !ageing.is_dead();
            let Some(lifespan_cd) = ageing.lifespan_cd.filter(|_| is_a_leaf) else { continue };
            let (organ_type, (lit_m2, area_m2)) = (&types[organ.organ_type], lit_and_all_m2[index]);
            let elder =
                Elder { organ, organ_type, leaf: organ.lineage, expansion, is_bare: false, own_share: None };
            places.push(index);
            cases.push(LivingLeaf {
                day,
                id: organ.id,
                plant: plant.index,
                planting: plant.planting as u32,
                axis_order: organ.axis_order,
                rank: organ.rank,
                area_m2,
                light_share: if lit_m2 > 0.0 { lit_m2 / area_m2 } else { 1.0 },
                age_cd: clock.thermal.now_cd - organ.born_cd,
                lifespan_cd,
                yellowing_cd: species.development.yellowing_cd,
                with_plant_share: senescence.yellowed_with_plant_share(&elder).clamp(0.0, 1.0),
                yellowed_share: ageing.old_share,
            });
        }
    }
    let fault = |_, share: &f64| {
        (!(0.0..=1.0).contains(share)).then_some("it must be from 0, for green, to 1, for dead")
    };
    let shares = asking.failure.ask(equation, (&cases[..], cases.len()), day, fault);
    answers.yellowed_shares = anatomies.iter().map(|own| vec![None; own.organs.len()]).collect();
    for ((leaf, index), share) in cases.iter().zip(places).zip(shares.unwrap_or_default()) {
        answers.yellowed_shares[leaf.plant as usize][index] = Some(share);
    }
}

pub(super) fn ask_of_sinks(
    (asking, mut answers, mut field): (Asking, ResMut<Answers>, Field),
    plants: Query<(Living, &CarbonBalance)>,
    all_organs: Query<(&Form, &Biomass, &Ageing, &Expansion)>,
) {
    let Some(equation) = &asking.equations.sink_strength else { return };
    let ((order, anatomies), day) = (field.plants(), asking.season.day);
    let (mut cases, mut places) = (Vec::new(), Vec::new());
    for (((plant, types, clock), carbon), anatomy) in plants.each(order).into_iter().zip(anatomies) {
        let claims = claims(types, anatomy, all_organs.each(&anatomy.entities).into_iter());
        let (_, demands) = allocation::demands(&plant.species, clock, &mut carbon.clone(), &claims);
        for (index, (claim, demands)) in claims.iter().zip(demands).enumerate() {
            for (demand, is_filling) in demands.iter().zip([false, true]).filter(|own| own.0.mass_g > 0.0) {
                places.push(index);
                cases.push(Sink {
                    day,
                    id: claim.organ.id,
                    plant: plant.index,
                    planting: plant.planting as u32,
                    kind: claim.organ.kind,
                    axis_order: claim.organ.axis_order,
                    rank: claim.organ.rank,
                    age_cd: claim.organ_type.time(clock).now_cd - claim.organ.born_cd,
                    mass_g: claim.mass.total_g(),
                    is_filling,
                    demand_g: demand.mass_g,
                    since_flowering_cd: clock.since_flowering_cd(),
                    water_stress_share: carbon.stress.turgor_loss_share,
                    week_mean_c: clock.week_mean_c,
                    species_strength: demand.strength,
                });
            }
        }
    }
    let fault =
        |_, strength: &f64| (!(0.0..=1e12).contains(strength)).then_some("a strength must be from 0 to 1e12");
    answers.strengths.clear();
    if let Some(strengths) = asking.failure.ask(equation, (&cases[..], cases.len()), day, fault) {
        answers.strengths = anatomies.iter().map(|own| vec![[0.0; 2]; own.organs.len()]).collect();
        for ((sink, index), strength) in cases.iter().zip(places).zip(strengths) {
            answers.strengths[sink.plant as usize][index][usize::from(sink.is_filling)] = strength;
        }
    }
}

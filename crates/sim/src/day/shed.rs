//! Organs age, die and fall.

use bevy_ecs::{
    entity::Entity,
    query::Has,
    system::{Commands, Query, Res},
};

use super::{
    Soil,
    own_rules::{Answers, ask_of_leaves},
    residues::Remains,
};
use crate::{
    physiology::{
        organ_types::OrganTypes,
        senescence,
        senescence::{Elder, Senescence},
    },
    plant::{
        Ageing, Bears, Biomass, CarbonBalance, Clock, Expansion, Field, Form, Identity, Lighting, Meristems,
        Plant, Pools,
    },
    process::{PerScene, Phase, Process, Season},
};

pub(super) fn process() -> Process {
    Process::built_in("senescence")
        .system(Phase::Shed, age_shaded_leaves)
        .system(Phase::Shed, doom_stressed_leaves)
}

pub(super) fn abscission() -> Process {
    Process::built_in("abscission").system(Phase::Shed, ask_of_leaves).system(Phase::Shed, drop_dead_organs)
}

/// A smaller share of the leaf area in a day is only the fading memory of a drought.
const NOTABLE_LOSS_SHARE: f64 = 1e-5;

/// Despawns the marked organs, each before its parent.
pub(super) fn despawn(commands: &mut Commands, organs: &[Entity], marked: &[bool]) {
    for (&entity, _) in organs.iter().zip(marked).rev().filter(|organ| *organ.1) {
        commands.entity(entity).despawn();
    }
}

/// Forgets the buds and apices on the marked organs.
pub(super) fn drop_meristems(meristems: &mut Meristems, organs: &[Identity], marked: &[bool]) {
    let is_marked = |id| organs.binary_search_by_key(&id, |organ| organ.id).is_ok_and(|index| marked[index]);
    meristems.apices.retain(|apex| !apex.below.is_some_and(is_marked));
    meristems.flower_buds.retain(|bud| !is_marked(bud.node));
}

/// Shade shortens the life of a full-grown leaf, by the mean light on its blades.
pub(super) fn age_shaded_leaves(
    mut field: Field,
    mut plants: Query<(Entity, Living)>,
    mut all_organs: Query<(Entity, &Form, &Lighting, &mut Ageing)>,
) {
    let all_organs = all_organs
        .iter_mut()
        .map(|(entity, form, lighting, ageing)| (entity, (form, lighting, ageing.into_inner())));
    field.map(&mut plants, all_organs, |(plant, types, clock), anatomy, organs| {
        let worth = senescence::light_worth(&plant.species, clock);
        let mut lit_and_all_m2 = vec![(0.0, 0.0); organs.len()];
        for ((organ, &base), (form, lighting, ageing)) in
            anatomy.organs.iter().zip(&anatomy.leaf_bases).zip(&*organs)
        {
            if organ.kind.is_lamina() && ageing.grown_share >= 1.0 && lighting.has_been_lit() {
                lit_and_all_m2[base].0 += form.size.area_m2 * lighting.light_share;
                lit_and_all_m2[base].1 += form.size.area_m2;
            }
        }
        for ((organ, &base), (.., ageing)) in anatomy.organs.iter().zip(&anatomy.leaf_bases).zip(organs) {
            let (lit_m2, all_m2) = lit_and_all_m2[base];
            if all_m2 > 0.0
                && let Some(lifespan_cd) = &mut ageing.lifespan_cd
            {
                *lifespan_cd -= senescence::lost_to_shade_cd(
                    &types[organ.organ_type],
                    worth * lit_m2 / all_m2,
                    clock.thermal.today_cd,
                );
            }
        }
    });
}

pub(super) type Living<'a> = (&'a Plant, &'a OrganTypes, &'a Clock);

/// Drought, nitrogen deficit and frost kill a share of the leaf area, from the oldest leaf up.
pub(super) fn doom_stressed_leaves(
    (season, mut field): (Res<Season>, Field),
    mut plants: Query<(Entity, (Living, &mut CarbonBalance))>,
    mut all_organs: Query<(Entity, &Form, &mut Ageing)>,
) {
    let tmin_c = season.weather().tmin_c;
    let frozen_and_lost_shares = |(Plant { species, .. }, _, clock): Living, carbon: &CarbonBalance| {
        let frozen_share = clock.frozen_share(species, tmin_c);
        let lost_share = frozen_share + senescence::lost_to_stress_share(species, clock, &carbon.stress);
        (lost_share >= NOTABLE_LOSS_SHARE && !clock.has_ended).then_some((frozen_share, lost_share))
    };
    if plants.iter().all(|(_, (living, carbon))| frozen_and_lost_shares(living, carbon).is_none()) {
        return;
    }
    let all_organs =
        all_organs.iter_mut().map(|(entity, form, ageing)| (entity, (form, ageing.into_inner())));
    field.map(&mut plants, all_organs, |(living @ (plant, types, clock), mut carbon), anatomy, organs| {
        let Some((frozen_share, lost_share)) = frozen_and_lost_shares(living, &carbon) else { return };
        let mut green_m2 = vec![0.0; organs.len()];
        for ((form, ageing), &base) in organs.iter().zip(&anatomy.leaf_bases) {
            green_m2[base] += if ageing.old_share == 0.0 { form.size.area_m2 } else { 0.0 };
        }
        let (leaves, areas_m2): (Vec<usize>, Vec<f32>) =
            green_m2.into_iter().enumerate().filter(|leaf| leaf.1 > 0.0).unzip();
        carbon.stress.doomed_share += if leaves.is_empty() { 0.0 } else { lost_share };
        let doomed = &leaves[..senescence::leaves_to_doom(&areas_m2, &mut carbon.stress.doomed_share)];
        for ((organ, base), (_, ageing)) in anatomy.organs.iter().zip(&anatomy.leaf_bases).zip(organs) {
            if doomed.binary_search(base).is_ok() && types[organ.organ_type].leaf.is_some() {
                let age_cd = clock.thermal.now_cd - organ.born_cd;
                let left_cd =
                    if frozen_share > 0.0 { 0.0 } else { senescence::yellowing_cd(&plant.species, age_cd) };
                ageing.doom(age_cd, left_cd);
            }
        }
    });
}

type Shedder<'a> = (Living<'a>, &'a Meristems, &'a mut Pools);

pub(super) fn drop_dead_organs(
    (mut commands, season, mut field, mut soil): (Commands, Res<Season>, Field, PerScene<Soil>),
    answers: Res<Answers>,
    mut plants: Query<(Entity, Shedder)>,
    mut all_organs: Query<(Entity, &Expansion, Has<Bears>, &mut Biomass, &mut Ageing)>,
) {
    let (day, tmin_c) = (season.day, season.weather().tmin_c);
    let all_organs = all_organs.iter_mut().map(|(entity, expansion, bears, mass, ageing)| {
        (entity, (expansion, bears, mass.into_inner(), ageing.into_inner()))
    });
    let falls =
        field.map(&mut plants, all_organs, |((plant, types, clock), meristems, pools), anatomy, organs| {
            let (pools, newest_node_cd) = (pools.into_inner(), meristems.newest_node_cd);
            let senescence = Senescence { species: &plant.species, clock, newest_node_cd, day, tmin_c };
            let own_shares = answers.yellowed_shares.get(plant.index as usize);
            let (mut falls, mut dry_g, mut all_seed_g, mut fallen_seed_g) =
                (vec![false; organs.len()], 0.0, 0.0, 0.0);
            for (index, (organ, (expansion, bears, mass, ageing))) in
                anatomy.organs.iter().zip(organs).enumerate()
            {
                let elder = Elder {
                    organ,
                    organ_type: &types[organ.organ_type],
                    leaf: anatomy.organs[anatomy.leaf_bases[index]].lineage,
                    expansion,
                    is_bare: !*bears,
                    own_share: own_shares.and_then(|own| own[anatomy.leaf_bases[index]]),
                };
                falls[index] = senescence.age(&elder, ageing, mass, &mut pools.reserve_g)
                    || anatomy.parents[index].is_some_and(|parent| falls[parent]);
                all_seed_g += mass.seed_g();
                if falls[index] {
                    pools.litter_g += mass.total_g();
                    dry_g += mass.total_g();
                    fallen_seed_g += mass.seed_g();
                }
            }
            let nitrogen_g = pools.nitrogen.give_up(
                plant.species.nitrogen.dead_share * (dry_g - fallen_seed_g),
                pools.nitrogen.seed_g * fallen_seed_g / f64::max(all_seed_g, f64::MIN_POSITIVE),
            );
            (falls, Remains { dry_g, nitrogen_g, depths_m: None })
        });
    for (anatomy, (falls, remains)) in field.plants().1.iter().zip(falls) {
        soil.receive(&season, remains);
        despawn(&mut commands, &anatomy.entities, &falls);
    }
}

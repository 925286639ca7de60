//! Organs age, die and fall.

use bevy_ecs::{
    entity::Entity,
    query::Has,
    system::{Commands, Query, Res},
};

use crate::{
    physiology::{
        organ_types::OrganTypes,
        senescence,
        senescence::{Elder, Senescence},
    },
    plant::{
        Ageing, Bears, Biomass, BorneOn, CarbonBalance, Clock, Each, Expansion, Form, Identity, Lighting,
        Meristems, Organs, Plant, Plants, Pools, parent_indices,
    },
    process::{Phase, Process, Season},
};

pub(super) fn process() -> Process {
    Process::built_in("senescence")
        .system(Phase::Shed, age_shaded_leaves)
        .system(Phase::Shed, doom_stressed_leaves)
}

pub(super) fn abscission() -> Process {
    Process::built_in("abscission").system(Phase::Shed, drop_dead_organs)
}

/// A smaller share of the leaf area in a day is only the fading memory of a drought.
const NOTABLE_LOSS_SHARE: f64 = 1e-5;

pub(super) type Structure<'w, 's> = Query<'w, 's, (&'static Identity, Option<&'static BorneOn>)>;

/// A plant's organs in order of birth, and the index of each one's parent.
pub(super) fn tree<'a>(
    structure: &'a Structure,
    organs: &[Entity],
) -> (Vec<&'a Identity>, Vec<Option<usize>>) {
    let organs = structure.each(organs);
    (
        organs.iter().map(|organ| organ.0).collect(),
        parent_indices(organs.iter().map(|&(organ, parent)| (organ.id, parent))),
    )
}

/// Despawns the marked organs, each before its parent.
pub(super) fn despawn(commands: &mut Commands, organs: &[Entity], marked: &[bool]) {
    for (&entity, _) in organs.iter().zip(marked).rev().filter(|organ| *organ.1) {
        commands.entity(entity).despawn();
    }
}

/// Forgets the buds and apices on the marked organs.
pub(super) fn drop_meristems(meristems: &mut Meristems, organs: &[&Identity], marked: &[bool]) {
    let is_marked = |id| organs.binary_search_by_key(&id, |organ| organ.id).is_ok_and(|index| marked[index]);
    meristems.apices.retain(|apex| !apex.below.is_some_and(is_marked));
    meristems.flower_buds.retain(|bud| !is_marked(bud.node));
}

/// Shade shortens the life of a full-grown leaf, by the mean light on its blades.
pub(super) fn age_shaded_leaves(
    order: Res<Plants>,
    plants: Query<Living>,
    structure: Structure,
    mut all_organs: Query<(&Form, &Lighting, &mut Ageing)>,
) {
    for (plant, types, clock, organs) in plants.each(&order.0) {
        let (organs, worth) = (Organs::of(organs), senescence::light_worth(&plant.species, clock));
        let (identities, parents) = tree(&structure, organs);
        let bases = senescence::leaf_bases(&parents, |index| identities[index].kind);
        let mut lit_and_all_m2 = vec![(0.0, 0.0); bases.len()];
        for (&entity, &base) in organs.iter().zip(&bases) {
            let (form, lighting, ageing) = all_organs.one(entity);
            if ageing.grown_share >= 1.0 && lighting.has_been_lit() {
                lit_and_all_m2[base].0 += form.size.area_m2 * lighting.light_share;
                lit_and_all_m2[base].1 += form.size.area_m2;
            }
        }
        for ((&entity, organ), base) in organs.iter().zip(identities).zip(bases) {
            let (lit_m2, all_m2) = lit_and_all_m2[base];
            if all_m2 > 0.0
                && let Some(lifespan_cd) = &mut all_organs.one_mut(entity).2.lifespan_cd
            {
                *lifespan_cd -= senescence::lost_to_shade_cd(
                    &types[organ.organ_type],
                    worth * lit_m2 / all_m2,
                    clock.thermal.today_cd,
                );
            }
        }
    }
}

pub(super) type Living<'a> = (&'a Plant, &'a OrganTypes, &'a Clock, Option<&'a Organs>);

/// Drought, nitrogen deficit and frost kill a share of the leaf area, from the oldest leaf up.
pub(super) fn doom_stressed_leaves(
    (season, order): (Res<Season>, Res<Plants>),
    mut plants: Query<(Living, &mut CarbonBalance)>,
    structure: Structure,
    mut all_organs: Query<(&Form, &mut Ageing)>,
) {
    for &entity in &order.0 {
        let ((Plant { species, .. }, types, clock, organs), mut carbon) = plants.one_mut(entity);
        let frozen_share = clock.frozen_share(species, season.weather().tmin_c);
        let lost_share = frozen_share + senescence::lost_to_stress_share(species, clock, &carbon.stress);
        if lost_share < NOTABLE_LOSS_SHARE || clock.has_ended {
            continue;
        }
        let organs = Organs::of(organs);
        let (identities, parents) = tree(&structure, organs);
        let bases = senescence::leaf_bases(&parents, |index| identities[index].kind);
        let mut green_m2 = vec![0.0; organs.len()];
        for (&entity, &base) in organs.iter().zip(&bases) {
            let (form, ageing) = all_organs.one(entity);
            green_m2[base] += if ageing.old_share == 0.0 { form.size.area_m2 } else { 0.0 };
        }
        let (leaves, areas_m2): (Vec<usize>, Vec<f32>) =
            green_m2.into_iter().enumerate().filter(|leaf| leaf.1 > 0.0).unzip();
        carbon.stress.doomed_share += if leaves.is_empty() { 0.0 } else { lost_share };
        let doomed = &leaves[..senescence::leaves_to_doom(&areas_m2, &mut carbon.stress.doomed_share)];
        for ((&entity, organ), base) in organs.iter().zip(identities).zip(bases) {
            if doomed.binary_search(&base).is_ok() && types[organ.organ_type].leaf.is_some() {
                let age_cd = clock.thermal.now_cd - organ.born_cd;
                let left_cd =
                    if frozen_share > 0.0 { 0.0 } else { senescence::yellowing_cd(species, age_cd) };
                all_organs.one_mut(entity).1.doom(age_cd, left_cd);
            }
        }
    }
}

pub(super) fn drop_dead_organs(
    (mut commands, season, order): (Commands, Res<Season>, Res<Plants>),
    mut plants: Query<(Living, &Meristems, &mut Pools)>,
    structure: Structure,
    mut all_organs: Query<(&Expansion, Has<Bears>, &mut Biomass, &mut Ageing)>,
) {
    for &entity in &order.0 {
        let ((plant, types, clock, organs), meristems, mut pools) = plants.one_mut(entity);
        let (senescence, organs) = (
            Senescence {
                species: &plant.species,
                clock,
                newest_node_cd: meristems.newest_node_cd,
                day: season.day,
                tmin_c: season.weather().tmin_c,
            },
            Organs::of(organs),
        );
        let (identities, parents) = tree(&structure, organs);
        let bases = senescence::leaf_bases(&parents, |index| identities[index].kind);
        let (mut falls, mut all_seed_g, mut fallen_seed_g) = (vec![false; organs.len()], 0.0, 0.0);
        for (index, &organ) in identities.iter().enumerate() {
            let (expansion, bears, mut mass, mut ageing) = all_organs.one_mut(organs[index]);
            let elder = Elder {
                organ,
                organ_type: &types[organ.organ_type],
                leaf: identities[bases[index]].lineage,
                expansion,
                is_bare: !bears,
            };
            falls[index] = senescence.age(&elder, &mut ageing, &mut mass, &mut pools.reserve_g)
                || parents[index].is_some_and(|parent| falls[parent]);
            all_seed_g += mass.seed_g();
            if falls[index] {
                pools.litter_g += mass.total_g();
                fallen_seed_g += mass.seed_g();
            }
        }
        if fallen_seed_g > 0.0 {
            pools.nitrogen.lose(0.0, fallen_seed_g / all_seed_g);
        }
        despawn(&mut commands, organs, &falls);
    }
}

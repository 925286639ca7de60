//! Branches and limbs that die of shade, and tillers that die of hunger.

use bevy_ecs::{entity::Entity, system::Query};
use rayon::prelude::*;

use super::{
    shed::{Living, drop_meristems},
    shoot_light::ShootLight,
};
use crate::{
    physiology::senescence,
    plant::{
        Ageing, Anatomy, CarbonBalance, Each, Field, Form, Identity, Key, Lighting, Meristems, Rest, subtrees,
    },
    process::{Phase, Process},
};

pub(super) fn process() -> Process {
    Process::built_in("self-pruning").system(Phase::Shed, thin_branches).system(Phase::Shed, shed_limbs)
}

type Blades<'w, 's> = Query<'w, 's, (&'static Form, &'static Lighting)>;

/// Starts the death of the shoots at `bases` and of all on them.
fn doom(
    ((plant, types, clock), meristems): (Living, &mut Meristems),
    Anatomy { entities, organs, parents, .. }: &Anatomy,
    bases: &[usize],
    ageings: &mut Query<&mut Ageing>,
) {
    let dying = subtrees(parents, bases);
    for ((&entity, organ), _) in entities.iter().zip(organs).zip(&dying).filter(|organ| *organ.1) {
        if !types[organ.organ_type].is_reproductive {
            ageings
                .one_mut(entity)
                .doom(clock.thermal.now_cd - organ.born_cd, plant.species.branches.dying_cd);
        }
    }
    drop_meristems(meristems, organs, &dying);
}

pub(super) fn thin_branches(
    mut field: Field,
    mut plants: Query<(Living, &CarbonBalance, &mut Meristems)>,
    blades: Blades,
    mut ageings: Query<&mut Ageing>,
) {
    let (order, anatomies) = field.plants();
    let shoot_to_die = |(&entity, anatomy): (&Entity, &Anatomy)| {
        let ((plant, _, clock), carbon, meristems) = plants.one(entity);
        let fed = senescence::shoots_fed(&plant.species, clock, carbon);
        if plant.species.branches.death_light_share == 0.0 && fed.is_none()
            || clock.thermal.now_cd < meristems.next_death_cd
        {
            return None;
        }
        let light = ShootLight::of(anatomy, |entity| (blades.one(entity), ageings.one(entity)));
        let is_living_branch = |&(organ, &entity): &(&Identity, &Entity)| {
            organ.kind.is_stem()
                && organ.id == organ.shoot
                && organ.axis_order > 0
                && ageings.one(entity).lifespan_cd.is_none()
        };
        let weakest = || {
            let (fed, organs) = (fed?, anatomy.organs.iter().zip(&anatomy.entities));
            let tillers = Vec::from_iter(organs.filter(is_living_branch).map(|(organ, _)| organ.id));
            let is_too_many = 1.0 + tillers.len() as f64 > fed + f64::from(plant.lineage.share(Key::Branch));
            tillers
                .into_iter()
                .filter(|_| is_too_many)
                .min_by(|&a, &b| light.lit_m2(a).total_cmp(&light.lit_m2(b)))
        };
        senescence::branch_to_die(&plant.species, carbon, meristems, |shoot| light.share(shoot))
            .or_else(weakest)
    };
    let shoots: Vec<_> = order.par_iter().zip(anatomies).with_min_len(8).map(shoot_to_die).collect();
    for ((&entity, anatomy), shoot) in order.iter().zip(anatomies).zip(shoots) {
        let Some(shoot) = shoot else { continue };
        let (living @ (plant, _, clock), _, mut meristems) = plants.one_mut(entity);
        meristems.next_death_cd = clock.thermal.now_cd + plant.species.branches.death_interval_cd;
        let base = anatomy.organs.partition_point(|organ| organ.id < shoot);
        doom((living, &mut meristems), anatomy, &[base], &mut ageings);
    }
}

/// A tree weighs its limbs once a year, as its autumn starts.
pub(super) fn shed_limbs(
    mut field: Field,
    mut plants: Query<(Living, &mut Meristems)>,
    blades: Blades,
    mut ageings: Query<&mut Ageing>,
) {
    let (order, anatomies) = field.plants();
    for (&entity, anatomy) in order.iter().zip(anatomies) {
        let (living @ (plant, _, clock), mut meristems) = plants.one_mut(entity);
        let least_share =
            plant.species.development.perennial.as_ref().map_or(0.0, |perennial| perennial.limb_light_share);
        if least_share == 0.0 || clock.rest != (Rest::LeafFall { days: 1 }) {
            continue;
        }
        let lit_and_all_m2 = |&organ: &Entity| {
            let (Form { size, .. }, lighting) = blades.one(organ);
            [lighting.light_share, 1.0].map(|share| share * size.area_m2)
        };
        let areas_m2 = anatomy.entities.iter().map(lit_and_all_m2).collect();
        let bases = senescence::limbs_to_die((&anatomy.organs, &anatomy.parents), areas_m2, least_share);
        doom((living, &mut meristems), anatomy, &bases, &mut ageings);
    }
}

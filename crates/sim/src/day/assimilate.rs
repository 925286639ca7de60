//! Respiration takes its part of the sugar, and each organ is offered a share of the rest.

use bevy_ecs::{
    entity::Entity,
    system::{Query, Res},
};

use super::own_rules::{Answers, ask_of_sinks};
use crate::{
    physiology::{
        allocation, allocation::Claim, organ_types::OrganTypes, photosynthesis, transplant::is_checked,
    },
    plant::{Ageing, Anatomy, Biomass, CarbonBalance, Clock, Expansion, Field, Form, Offer, Plant, Pools},
    process::{Phase, Process, Season},
};

pub(super) fn process() -> Process {
    Process::built_in("carbon balance")
        .system(Phase::Assimilate, ask_of_sinks)
        .system(Phase::Assimilate, respire_and_allocate)
}

type Earner<'a> = (&'a Plant, &'a OrganTypes, &'a Clock, &'a Pools, &'a mut CarbonBalance);
type Claimant<'a> = (&'a Form, &'a Biomass, &'a Ageing, &'a Expansion);

pub(super) fn claims<'a>(
    types: &'a OrganTypes,
    anatomy: &'a Anatomy,
    organs: impl Iterator<Item = Claimant<'a>>,
) -> Vec<Claim<'a>> {
    let all = anatomy.organs.iter().zip(&anatomy.parents).zip(organs);
    all.map(|((organ, &parent), (Form { size, .. }, mass, ageing, expansion))| Claim {
        organ,
        organ_type: &types[organ.organ_type],
        parent,
        mass,
        size,
        ageing,
        expansion,
    })
    .collect()
}

pub(super) fn respire_and_allocate(
    (season, answers, mut field): (Res<Season>, Res<Answers>, Field),
    mut plants: Query<(Entity, Earner)>,
    mut all_organs: Query<(Entity, Claimant, &mut Offer)>,
) {
    let weather = season.weather();
    let all_organs =
        all_organs.iter_mut().map(|(entity, claimant, offer)| (entity, (claimant, offer.into_inner())));
    field.map(&mut plants, all_organs, |(plant, types, clock, pools, mut carbon), anatomy, organs| {
        let assimilation = &plant.species.assimilation;
        let (mut living_g, mut stored_g) = (0.0, pools.root_g);
        let claims = claims(types, anatomy, organs.iter().map(|organ| organ.0));
        for Claim { organ, mass, ageing, .. } in &claims {
            if organ.kind.stores_reserves() {
                stored_g += mass.expanded_g;
            } else {
                living_g += mass.expanded_g * f64::from(1.0 - ageing.old_share);
            }
            stored_g += mass.filled_g;
        }
        let is_checked = is_checked(
            &plant.species,
            plant.transplant_age_days,
            season.day.saturating_sub(plant.sowing_day),
        );
        let active_share = f64::from(!clock.has_ended && !clock.is_dormant() && !is_checked);
        let maintenance_g =
            active_share * photosynthesis::maintenance_g(assimilation, weather, living_g, stored_g);
        carbon.potential_g = (carbon.photosynthesis_g - maintenance_g) * assimilation.conversion_share;
        let strengths = answers.strengths.get(plant.index as usize).map_or(&[][..], Vec::as_slice);
        let offers =
            allocation::offers(&plant.species, clock, pools.reserve_g, &mut carbon, (&claims, strengths));
        organs.iter_mut().zip(offers).for_each(|((_, kept), offer)| **kept = offer);
    });
}

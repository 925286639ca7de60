//! Respiration takes its part of the sugar, and each organ is offered a share of the rest.

use bevy_ecs::system::{Query, Res};

use crate::{
    physiology::{
        allocation, allocation::Claim, organ_types::OrganTypes, photosynthesis, transplant::is_checked,
    },
    plant::{
        Ageing, Biomass, BorneOn, CarbonBalance, Clock, Each, Expansion, Form, Identity, Offer, Organs,
        Plant, Plants, Pools, parent_indices,
    },
    process::{Phase, Process, Season},
};

pub(super) fn process() -> Process {
    Process::built_in("carbon balance").system(Phase::Assimilate, respire_and_allocate)
}

type Earner<'a> =
    (&'a Plant, &'a OrganTypes, Option<&'a Organs>, &'a Clock, &'a Pools, &'a mut CarbonBalance);
type Claimant<'a> = (&'a Identity, Option<&'a BorneOn>, &'a Form, &'a Biomass, &'a Ageing, &'a Expansion);

pub(super) fn respire_and_allocate(
    (season, order): (Res<Season>, Res<Plants>),
    mut plants: Query<Earner>,
    all_organs: Query<Claimant>,
    mut offers: Query<&mut Offer>,
) {
    let weather = season.weather();
    for &entity in &order.0 {
        let (plant, types, organs, clock, pools, mut carbon) = plants.one_mut(entity);
        let (assimilation, entities) = (&plant.species.assimilation, Organs::of(organs));
        let organs = all_organs.each(entities);
        let parents = parent_indices(organs.iter().map(|organ| (organ.0.id, organ.1)));
        let (mut living_g, mut stored_g, mut claims) = (0.0, pools.root_g, Vec::with_capacity(organs.len()));
        for ((organ, _, Form { size, .. }, mass, ageing, expansion), parent) in
            organs.into_iter().zip(parents)
        {
            living_g += mass.expanded_g * f64::from(1.0 - ageing.old_share);
            stored_g += mass.filled_g;
            claims.push(Claim {
                organ,
                organ_type: &types[organ.organ_type],
                parent,
                mass,
                size,
                ageing,
                expansion,
            });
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
        for (&entity, offer) in entities.iter().zip(allocation::offers(
            &plant.species,
            clock,
            pools.reserve_g,
            &mut carbon,
            &claims,
        )) {
            *offers.one_mut(entity) = offer;
        }
    }
}

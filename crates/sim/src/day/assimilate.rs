//! Leaves make sugar, respiration takes its part, and each organ is offered a share of the rest.

use bevy_ecs::system::{Query, Res};

use super::light::DayBalance;
use crate::{
    physiology::{
        allocation, allocation::Claim, organ_types::OrganTypes, photosynthesis, transplant::is_checked,
    },
    plant::{
        Ageing, Biomass, BorneOn, CarbonBalance, Clock, Each, Expansion, Form, Identity, Lighting, Offer,
        Organs, Plant, Plants, Pools, parent_indices,
    },
    process::{Phase, Process, Season},
};

pub(super) fn process() -> Process {
    Process::built_in("carbon balance").system(Phase::Assimilate, assimilate_and_allocate)
}

type Earner<'a> =
    (&'a Plant, &'a OrganTypes, Option<&'a Organs>, &'a Clock, &'a Pools, &'a mut CarbonBalance);
type Claimant<'a> =
    (&'a Identity, Option<&'a BorneOn>, &'a Form, &'a Biomass, &'a Ageing, &'a Expansion, &'a Lighting);

pub(super) fn assimilate_and_allocate(
    (season, order, balance): (Res<Season>, Res<Plants>, Res<DayBalance>),
    mut plants: Query<Earner>,
    all_organs: Query<Claimant>,
    mut offers: Query<&mut Offer>,
) {
    let (weather, daylight) = (season.weather(), season.daylight());
    for &entity in &order.0 {
        let (plant, types, organs, clock, pools, mut carbon) = plants.one_mut(entity);
        let (leaves, assimilation, entities) =
            (&plant.species.photosynthesis, &plant.species.assimilation, Organs::of(organs));
        let (organs, responses) = (
            all_organs.each(entities),
            photosynthesis::responses(leaves, weather, &daylight, season.scene.settings.co2_ppm),
        );
        // What blades, and what other organs, absorb while they are green.
        let mut green_mj = [f32::MIN_POSITIVE, 0.0];
        let parents = parent_indices(organs.iter().map(|organ| (organ.0.id, organ.1)));
        let (mut uptake_umol, mut living_g, mut stored_g, mut claims) =
            (0.0, 0.0, pools.root_g, Vec::with_capacity(organs.len()));
        for ((organ, _, Form { size, .. }, mass, ageing, expansion, lighting), parent) in
            organs.into_iter().zip(parents)
        {
            let green_share = 1.0 - ageing.old_share;
            if let Some(exposure) = lighting.exposure.filter(|_| organ.kind.is_lamina()) {
                let per_m2 = balance.0.apply(&exposure).uptake_umol_m2(
                    &daylight,
                    leaves.optics().absorptance(),
                    &photosynthesis::of_leaf(leaves, &responses, organ.born_cd),
                );
                uptake_umol += f64::from(
                    per_m2 * (size.area_m2 * types[organ.organ_type].mesher.opaque_share()) * green_share,
                );
            }
            green_mj[usize::from(!organ.kind.is_lamina())] += lighting.absorbed_par_mj * green_share;
            living_g += mass.expanded_g * f64::from(green_share);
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
        uptake_umol *= 1.0 + f64::from(leaves.other_organs_share * green_mj[1]) / f64::from(green_mj[0]);
        let is_checked = is_checked(
            &plant.species,
            plant.transplant_age_days,
            season.day.saturating_sub(plant.sowing_day),
        );
        let active_share = f64::from(!clock.has_ended && !clock.is_dormant() && !is_checked);
        let maintenance_g =
            active_share * photosynthesis::maintenance_g(assimilation, weather, living_g, stored_g);
        carbon.photosynthesis_g = photosynthesis::sugar_g(active_share * uptake_umol)
            * carbon.stress.photosynthesis_share(&plant.species);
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

//! Only growth that found room is paid for. The rest goes back to the reserve.

use bevy_ecs::{
    entity::Entity,
    system::{Query, Res},
};

use crate::{
    giving_way::Solver,
    physiology::{allocation::Spending, organ_types::OrganTypes},
    plant::{Ageing, Biomass, CarbonBalance, Clock, Expansion, Field, Offer, Plant, Pools},
    process::{Phase, Process},
};

pub(super) fn process() -> Process {
    Process::built_in("growth").system(Phase::Commit, pay_for_growth)
}

type Payer<'a> = (&'a Plant, &'a OrganTypes, &'a Clock, &'a mut CarbonBalance, &'a mut Pools);

pub(super) fn pay_for_growth(
    (mut field, solver): (Field, Res<Solver>),
    mut plants: Query<(Entity, Payer)>,
    mut all_organs: Query<(Entity, &Offer, &mut Expansion, &mut Biomass, &mut Ageing)>,
) {
    let all_organs = all_organs.iter_mut().map(|(entity, offer, expansion, mass, ageing)| {
        (entity, (offer, expansion.into_inner(), mass.into_inner(), ageing.into_inner()))
    });
    field.map(&mut plants, all_organs, |(plant, types, clock, carbon, mut pools), anatomy, organs| {
        let (mut spending, carbon) = (Spending::default(), carbon.into_inner());
        for (organ, (offer, expansion, mass, ageing)) in anatomy.organs.iter().zip(organs) {
            spending.add(&types[organ.organ_type], offer, (expansion, mass, ageing), carbon);
            if offer.taken_share < 1.0
                && let Some(obstruction) = solver.obstruction(organ.id)
            {
                carbon.losses.add(organ.kind, obstruction, offer.expansion_g * (1.0 - offer.taken_share));
            }
        }
        spending.settle(
            &plant.species,
            !clock.has_ended && clock.leaf_fall_share(&plant.species) == 0.0,
            carbon,
            &mut pools,
        );
    });
}

//! Only growth that found room is paid for. The rest goes back to the reserve.

use bevy_ecs::system::{Query, Res};

use crate::{
    giving_way::Solver,
    physiology::{allocation::Spending, organ_types::OrganTypes},
    plant::{
        Ageing, Biomass, CarbonBalance, Clock, Each, Expansion, Identity, Offer, Organs, Plant, Plants, Pools,
    },
    process::{Phase, Process},
};

pub(super) fn process() -> Process {
    Process::built_in("growth").system(Phase::Commit, pay_for_growth)
}

type Payer<'a> =
    (&'a Plant, &'a OrganTypes, Option<&'a Organs>, &'a Clock, &'a mut CarbonBalance, &'a mut Pools);

pub(super) fn pay_for_growth(
    (order, solver): (Res<Plants>, Res<Solver>),
    mut plants: Query<Payer>,
    mut all_organs: Query<(&Identity, &Offer, &mut Expansion, &mut Biomass, &mut Ageing)>,
) {
    for &entity in &order.0 {
        let (plant, types, organs, clock, mut carbon, mut pools) = plants.one_mut(entity);
        let mut spending = Spending::default();
        for &entity in Organs::of(organs) {
            let (organ, offer, mut expansion, mut mass, mut ageing) = all_organs.one_mut(entity);
            spending.add(
                &types[organ.organ_type],
                offer,
                (&mut expansion, &mut mass, &mut ageing),
                &mut carbon,
            );
            if offer.taken_share < 1.0
                && let Some(obstruction) = solver.obstruction(organ.id)
            {
                carbon.losses.add(organ.kind, obstruction, offer.expansion_g * (1.0 - offer.taken_share));
            }
        }
        spending.settle(
            &plant.species,
            !clock.has_ended && clock.leaf_fall_share(&plant.species) == 0.0,
            &mut carbon,
            &mut pools,
        );
    }
}

//! Organs age, and leaves and flowers fall.

use bevy::ecs::system::{Commands, Query, ResMut};

use crate::growth::{
    Ageing, Biomass, Canopy, Identity, OrganKind, Organs, Plant,
    plant::{Clock, Pools},
};

/// How long a leaf yellows before it falls, at most.
const YELLOWING_CD: f64 = 130.0;
/// Stems and fruits start to turn before maturity, and are dry some time after it.
const RIPENING_CD: [f64; 2] = [-140.0, 110.0];

/// The thermal time left to a leaf or flower. All parts of a leaf get the same answer.
fn remaining_cd(organ: &Identity, lifespan_cd: f64, plant: &Plant, clock: &Clock) -> f64 {
    let development = &plant.species.development;
    let with_the_plant_cd = clock.flowered_cd.map_or(f64::INFINITY, |flowered_cd| {
        let maturity_cd = flowered_cd + development.maturity_cd;
        let last_leaf_cd = (flowered_cd + development.shoot_growth_after_flowering_cd).min(maturity_cd);
        let youth = (organ.born_cd / last_leaf_cd.max(1.0)).min(1.0);
        maturity_cd + 0.5 * YELLOWING_CD - development.senescence_cd * (1.0 - youth)
    });
    (organ.born_cd + lifespan_cd).min(with_the_plant_cd) - clock.now_cd
}

fn ripeness(plant: &Plant, clock: &Clock) -> f64 {
    let [start_cd, end_cd] = RIPENING_CD.map(|offset_cd| plant.species.development.maturity_cd + offset_cd);
    clock.since_flowering_cd().map_or(0.0, |since_cd| (since_cd - start_cd) / (end_cd - start_cd))
}

pub(in crate::growth) fn drop_dead_organs(
    mut commands: Commands,
    mut canopy: ResMut<Canopy>,
    mut plants: Query<(&Plant, &Clock, &mut Organs, &mut Pools)>,
    mut all_organs: Query<(&Identity, &Biomass, &mut Ageing)>,
) {
    for (plant, clock, mut organs, mut pools) in &mut plants {
        let ripeness = ripeness(plant, clock);
        organs.0.retain(|&(id, entity)| {
            let Ok((organ, mass, mut ageing)) = all_organs.get_mut(entity) else { return false };
            let (old_share, falls) = match ageing.lifespan_cd {
                Some(lifespan_cd) => {
                    let remaining_cd = remaining_cd(organ, lifespan_cd, plant, clock);
                    (1.0 - remaining_cd / YELLOWING_CD.min(0.25 * lifespan_cd), remaining_cd <= 0.0)
                }
                None => (ripeness, organ.role.kind() == OrganKind::Peduncle && canopy.is_bare(id)),
            };
            ageing.old_share = old_share.clamp(0.0, 1.0) as f32;
            if falls {
                let recovered_g = mass.total_g() * plant.species.assimilation.remobilised_share;
                pools.reserve_g += recovered_g;
                pools.litter_g += mass.total_g() - recovered_g;
                canopy.remove(id);
                commands.entity(entity).despawn();
            }
            !falls
        });
    }
}

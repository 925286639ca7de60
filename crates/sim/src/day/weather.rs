//! Temperature and day length move each plant's clocks.

use bevy_ecs::system::{Query, ResMut};

use super::{Season, season::conditions};
use crate::{
    physiology::{phenology::Health, transplant::is_checked},
    plant::{Clock, Economy, Plant, Pools},
};

pub fn advance_clocks(
    mut season: ResMut<Season>,
    mut plants: Query<(&Plant, &Economy, &mut Clock, &mut Pools)>,
) {
    season.day += 1;
    let today = conditions(&season.scene, season.day);

    for (plant, economy, mut clock, mut pools) in &mut plants {
        // Its season is over.
        if clock.is_removed || clock.is_dormant() {
            (pools.harvest.season_seed_g, pools.harvest.season_seeds) = (0.0, 0.0);
        }
        if season.day < plant.sowing_day || clock.is_removed {
            continue;
        }
        if season.day == plant.sowing_day {
            pools.reserve_g = plant.species.assimilation.sown_seed_g;
            pools.supplied_g = pools.reserve_g;
            clock.raise(&plant.species, plant.emergence_cd, &today, plant.transplant_age_days);
        }
        let is_checked = is_checked(&plant.species, plant.transplant_age_days, season.day - plant.sowing_day);
        let is_dry_seed = clock.thermal.now_cd < plant.emergence_cd && economy.stress.is_too_dry_for_a_seed();
        clock.advance(
            &plant.species,
            plant.emergence_cd,
            &today,
            Health { is_checked: is_checked || is_dry_seed, wilt_share: economy.stress.wilt_share },
        );
    }
}

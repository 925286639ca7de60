//! Temperature moves each plant's clock.

use bevy::ecs::system::{Query, ResMut};

use crate::{
    config::species::Development,
    formats::weather::DayWeather,
    growth::{
        Plant, Season,
        plant::{Clock, Pools},
    },
};

fn degree_days(weather: DayWeather, development: &Development) -> f64 {
    let mean_c = weather.tmin_c.midpoint(weather.tmax_c);
    (mean_c.min(development.optimum_temperature_c) - development.base_temperature_c).max(0.0)
}

pub(in crate::growth) fn advance_clocks(
    mut season: ResMut<Season>,
    mut plants: Query<(&Plant, &mut Clock, &mut Pools)>,
) {
    season.day += 1;
    for (plant, mut clock, mut pools) in
        plants.iter_mut().filter(|(plant, ..)| season.day >= plant.sowing_day)
    {
        let development = &plant.species.development;
        if season.day == plant.sowing_day {
            pools.reserve_g = plant.species.assimilation.sown_seed_g;
            pools.supplied_g = pools.reserve_g;
        }
        clock.today_cd = degree_days(season.weather(), development);
        clock.now_cd += clock.today_cd;

        let flowering_cd = plant.emergence_cd + development.flowering_cd;
        if clock.flowered_cd.is_none() && clock.now_cd > flowering_cd {
            (clock.flowered_cd, clock.flowering_date) = (Some(flowering_cd), Some(season.date()));
        }
        if clock.since_flowering_cd().is_some_and(|since_cd| since_cd >= development.maturity_cd) {
            clock.maturity_date.get_or_insert(season.date());
        }
    }
}

//! Temperature and day length move each plant's clocks.

use bevy::ecs::system::{Query, ResMut};
use chrono::Datelike;

use crate::{
    growth::{
        Plant, Season,
        clock::{Clock, Rest},
        plant::Pools,
    },
    light::sun,
};

const WEEK_DAYS: f64 = 7.0;

pub(in crate::growth) fn advance_clocks(
    mut season: ResMut<Season>,
    mut plants: Query<(&Plant, &mut Clock, &mut Pools)>,
) {
    season.day += 1;
    let (weather, date) = (season.weather(), season.date());
    let mean_c = weather.tmin_c.midpoint(weather.tmax_c);
    let [day_length_h, next_day_length_h] =
        [0, 1].map(|days| sun::day_length_h(season.scene.settings.site.latitude_deg, date.ordinal() + days));

    for (plant, mut clock, mut pools) in
        plants.iter_mut().filter(|(plant, clock, _)| season.day >= plant.sowing_day && !clock.is_removed)
    {
        let (species, development) = (&plant.species, &plant.species.development);
        if season.day == plant.sowing_day {
            pools.reserve_g = species.assimilation.sown_seed_g;
            pools.supplied_g = pools.reserve_g;
            clock.week_mean_c = mean_c;
        }
        clock.week_mean_c += (mean_c - clock.week_mean_c) / WEEK_DAYS;
        let today_cd = development.degree_days(mean_c);
        if let Some(perennial) = &development.perennial {
            let is_autumn = next_day_length_h <= day_length_h && clock.week_mean_c < perennial.leaf_fall_c;
            clock.rest = clock.rest.next(perennial, is_autumn, mean_c, today_cd);
            if clock.rest == Rest::BudBurst {
                clock.season += 1;
                clock.first_flower_cd = clock.flowering.now_cd + development.flowering_cd;
            }
        }
        let awake_share = f64::from(!clock.is_dormant());
        clock.thermal.advance(awake_share * today_cd);

        let (since_cd, emerged_cd) = (clock.since_flowering_cd(), clock.thermal.now_cd - plant.emergence_cd);
        let emerged_share = if emerged_cd > 0.0 { (emerged_cd / today_cd).min(1.0) } else { 0.0 };
        let pace_share = development.day_length.pace_share(day_length_h, since_cd > 0.0);
        let flowering_cd = development.flowering_degree_days(mean_c, since_cd > species.filling_starts_cd());
        clock.flowering.advance(awake_share * emerged_share * pace_share * flowering_cd);

        if clock.has_ended || !plant.is_of_age(&clock) {
            continue;
        }
        if !species.is_perennial() && emerged_cd > 0.0 && weather.tmin_c <= development.killing_frost_c {
            (clock.frost_date, clock.has_ended) = (Some(date), true);
            continue;
        }
        if clock.since_flowering_cd() > 0.0 {
            clock.flowering_date.get_or_insert(date);
        }
        if clock.since_flowering_cd() >= development.maturity_cd {
            clock.maturity_date.get_or_insert(date);
            clock.has_ended = !species.is_perennial();
        }
    }
}

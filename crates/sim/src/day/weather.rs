//! Temperature and day length move each plant's clocks.

use bevy_ecs::system::{Query, Res, ResMut};
use crownshy_formats::weather::Variable;

use crate::{
    physiology::{phenology::Health, transplant::is_checked},
    plant::{CarbonBalance, Clock, Plant, Pools},
    process::{Condition, DailyOutput, Phase, Process, Season, daily, measured, season::conditions},
};

pub(super) fn process() -> Process {
    Process::built_in("weather")
        .system(Phase::Develop, advance_clocks)
        .outputs(Variable::OPTIONAL.iter().copied().map(column))
}

pub(crate) fn advance_clocks(
    mut season: ResMut<Season>,
    mut plants: Query<(&Plant, &CarbonBalance, &mut Clock, &mut Pools)>,
) {
    season.day += 1;
    let today = conditions(&season.scene, season.day);

    for (plant, carbon, mut clock, mut pools) in &mut plants {
        // Its season is over.
        if clock.is_removed || clock.is_dormant() {
            (pools.harvest.season_seed_g, pools.harvest.season_seeds) = (0.0, 0.0);
        }
        if season.day < plant.sowing_day || clock.is_removed {
            continue;
        }
        if season.day == plant.sowing_day {
            pools.reserve_g = plant.species.assimilation.sown_seed_g;
            pools.supplied_g += pools.reserve_g;
            clock.raise(&plant.species, plant.emergence_cd, &today, plant.transplant_age_days);
        }
        let is_checked = is_checked(&plant.species, plant.transplant_age_days, season.day - plant.sowing_day);
        let is_dry_seed = clock.thermal.now_cd < plant.emergence_cd && carbon.stress.is_too_dry_for_a_seed();
        clock.advance(
            &plant.species,
            plant.emergence_cd,
            &today,
            Health { is_checked: is_checked || is_dry_seed, wilt_share: carbon.stress.wilt_share },
        );
    }
}

fn column(variable: Variable) -> DailyOutput {
    let own = variable.declared();
    let output = match variable {
        // The library's users and saved runs know it as a field.
        Variable::Rain => daily(own.name, own.unit, own.meaning, |day| day.rain_mm),
        _ => measured(own.name, own.unit, own.meaning, move |season: Res<Season>| {
            season.weather().optional[variable].unwrap_or(f64::NAN)
        }),
    };
    output.only_with(&Condition::new(
        "weather that has it",
        move |plan| plan.on_day(1).weather[0].is_recorded[variable],
        move |day| {
            if variable == Variable::Rain { day.has_rain } else { day.measured.contains_key(own.name) }
        },
    ))
}

//! A day's hours, from what the leaves did at each of its moments.

use crownshy_formats::weather::saturation_kpa;
use crownshy_space::light::{Daylight, Moment};

use crate::{
    physiology::{
        canopy::{Totals, whole_day::WATER_KG_MMOL},
        temperature::air_c,
    },
    process::{HourFigures, Season},
};

const HOUR_S: f64 = 3600.0;

pub(super) fn hours(season: &Season, daylight: &Daylight, by_moment: &[Totals]) -> Vec<HourFigures> {
    let (ground_m2, weather) = (season.scene.ground_m2, season.weather());
    let air_c = |moment: &Moment| air_c(weather, moment.solar_hour);
    let hour = |moments: &[(&Moment, &Totals)]| {
        let mean = |figure: &dyn Fn(&Moment, &Totals) -> f64| {
            moments
                .iter()
                .map(|(moment, totals)| figure(moment, totals) * f64::from(moment.span_s) / HOUR_S)
                .sum::<f64>()
        };
        let leaf_m2 = mean(&|_, totals| totals.by_area.x);
        let of_leaves = |sum: f64| (leaf_m2 > 0.0).then(|| sum / leaf_m2);
        HourFigures {
            day: season.day,
            hour: moments[0].0.solar_hour as u32,
            air_c: mean(&|moment, _| air_c(moment)),
            leaf_c: of_leaves(mean(&|_, totals| totals.by_area.y)),
            assimilation_umol_m2_s: mean(&|_, totals| totals.gases.x) / ground_m2,
            transpiration_mm: mean(&|_, totals| totals.gases.z) * HOUR_S * WATER_KG_MMOL
                / season.watered_m2(),
            gross_assimilation_umol_m2_s: mean(&|_, totals| totals.gases.y) / ground_m2,
            conductance_mol_m2_s: of_leaves(mean(&|_, totals| totals.by_area.z)),
            par_umol_m2_s: mean(&|moment, _| moment.par_umol_m2_s().into()),
            vapour_deficit_kpa: mean(&|moment, _| {
                saturation_kpa(air_c(moment)) - weather.vapour_kpa(air_c(moment))
            }),
        }
    };
    let moments = Vec::from_iter(daylight.moments.iter().zip(by_moment));
    moments.chunk_by(|a, b| a.0.solar_hour as u32 == b.0.solar_hour as u32).map(hour).collect()
}

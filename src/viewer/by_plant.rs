//! Figures for each plant, where those for a square metre would mislead: a lone plant's square metre is only
//! nominal, and a small plot's plants reach far over its edge.

use crownshy_config::Scene;
use crownshy_sim::{
    process::{DailyOutput, DayFigures},
    run::{outputs::DAILY, tables::number},
};

/// A column of `daily.csv`, and its name for a plant.
const AMOUNTS: [(&str, &str); 8] = [
    ("lai", "leaf_area_m2_plant"),
    ("leaf_g_m2", "leaf_g_plant"),
    ("stem_g_m2", "stem_g_plant"),
    ("fruit_g_m2", "fruit_g_plant"),
    ("seed_g_m2", "seed_g_plant"),
    ("shoot_g_m2", "shoot_g_plant"),
    ("root_g_m2", "root_g_plant"),
    ("harvested_fresh_g_m2", "harvested_fresh_g_plant"),
];

/// Runs side by side go by the plant if any of them must.
pub(in crate::viewer) fn is_needed<'a>(mut scenes: impl Iterator<Item = &'a Scene>) -> bool {
    scenes.any(|scene| !scene.is_a_field())
}

/// Takes the days of a planting, or of the scene, in turn, and gives the plants that share each one's figures.
/// What a cleared crop gave is shared by those that stood last.
pub(in crate::viewer) fn sharers(scene: &Scene, planting: Option<usize>) -> impl FnMut(&DayFigures) -> f64 {
    let sown = planting.map_or_else(|| scene.plant_count(), |planting| scene.crops[planting].seeds_m.len());
    let mut plants = sown.max(1) as f64;
    move |day| {
        plants = day.standing_plants.filter(|&standing| standing > 0).map_or(plants, f64::from);
        plants
    }
}

/// Takes an output's days in turn, each with the factor that shares it out, and gives its value for a plant.
/// Each day's part of a running total is shared by that day's plants, which in a rotation are not today's.
pub(in crate::viewer) fn sharing(output: &DailyOutput) -> impl FnMut(&DayFigures, f64) -> Option<f64> {
    let (mut shared_out, mut total) = (0.0, 0.0);
    move |day, factor| {
        let value = output.value(day)?;
        if !output.is_running_total {
            return Some(factor * value);
        }
        (total, shared_out) = (total + factor * (value - shared_out), value);
        Some(total)
    }
}

/// What the app's table has after the columns of `daily.csv`, where figures go by the plant.
pub(in crate::viewer) fn header() -> impl Iterator<Item = &'static str> {
    ["is_field", "ground_m2"].into_iter().chain(AMOUNTS.map(|amount| amount.1))
}

/// Takes a run's days in turn, and gives their cells under that header.
pub(in crate::viewer) fn cells(scene: &Scene) -> impl FnMut(&DayFigures) -> Vec<String> {
    let output = |name| DAILY.iter().find(|output| output.column.name() == name).expect("it is declared");
    let (mut sharers, mut amounts) = (sharers(scene, None), AMOUNTS.map(|amount| sharing(output(amount.0))));
    move |day| {
        let factor = scene.ground_m2 / sharers(day);
        let amounts = amounts.iter_mut().map(|share| share(day, factor).map(number).unwrap_or_default());
        [scene.is_a_field().to_string(), number(scene.ground_m2)].into_iter().chain(amounts).collect()
    }
}

//! What users may have measured of a run.

use std::sync::LazyLock;

use crownshy_formats::{
    measurements::{Observable, Scope},
    table::{Names, units::Dimension},
};

use super::DAILY;
use crate::process::{DailyOutput, DayFigures};

/// Each is a column of `seasons.csv`, `soil.csv` or `ranks.csv`, with what hardly any crop passes.
const NOT_DAILY: [(&str, Scope, Dimension, f64, Names); 13] = {
    use Dimension::{Area, Count, Length, MassPerArea, Share};
    use Scope::{Layer, Rank, Season, Stage};
    [
        ("stage_date", Stage, Count, f64::MAX, &[]),
        ("market_yield_t_ha", Season, MassPerArea, 1000.0, &[("yield marketyield freshyield", "")]),
        ("dry_yield_g_m2", Season, MassPerArea, 5000.0, &[("ovendryyield", "")]),
        (
            "seed_g_m2",
            Season,
            MassPerArea,
            3000.0,
            &[("seed grain seedyield grainyield", ""), ("hwam", "kg/ha")],
        ),
        (
            "final_shoot_g_m2",
            Season,
            MassPerArea,
            10_000.0,
            &[
                ("shoot shoots shootbiomass aboveground abovegroundbiomass agb biomass", ""),
                ("cwam", "kg/ha"),
            ],
        ),
        ("harvest_index", Season, Share, 1.0, &[("harvestindex hi hiam", "fraction")]),
        (
            "water",
            Layer,
            Share,
            1.0,
            &[(
                "water soilwater watercontent soilwatercontent moisture soilmoisture swc vwc sw theta",
                "m3/m3",
            )],
        ),
        (
            "nitrogen_g_m2",
            Layer,
            MassPerArea,
            100.0,
            &[("nitrogen mineralnitrogen mineraln soilnitrogen soiln nmin", "")],
        ),
        ("internode_length_m", Rank, Length, 2.0, &[("internodelength internode", "")]),
        ("petiole_length_m", Rank, Length, 2.0, &[("petiolelength petiole", "")]),
        ("blade_length_m", Rank, Length, 3.0, &[("bladelength leaflength laminalength leafletlength", "")]),
        ("blade_width_m", Rank, Length, 1.0, &[("bladewidth leafwidth laminawidth leafletwidth", "")]),
        ("leaf_area_m2", Rank, Area, 1.0, &[("leafarea bladearea laminaarea", "")]),
    ]
};

/// The daily outputs that can be observed, and then all that can. The daily ones come first there too.
static OBSERVED: LazyLock<(Vec<&DailyOutput>, Vec<Observable>)> = LazyLock::new(|| {
    let mut daily =
        Vec::from_iter(DAILY.iter().filter_map(|&output| Some((output, output.observed.clone()?))));
    daily.sort_by_key(|(_, (rank, _))| *rank);
    let (outputs, mut all): (_, Vec<_>) =
        daily.into_iter().map(|(output, (_, observable))| (output, observable)).unzip();
    all.extend(NOT_DAILY.map(|(name, scope, dimension, most, headings)| Observable {
        name: name.to_owned(),
        scope,
        dimension,
        headings,
        apsim: ("", ""),
        most,
        unit_factor: if name.ends_with("_t_ha") { 0.01 } else { 1.0 },
        is_strict: scope == Scope::Rank,
    }));
    (outputs, all)
});

pub fn observables() -> &'static [Observable] {
    &OBSERVED.1
}

/// Those that are a day's figures, which have the same indices.
pub fn daily_observables() -> &'static [Observable] {
    &OBSERVED.1[..OBSERVED.0.len()]
}

/// A day's value of one of those, by its index.
pub fn observable(index: usize, day: &DayFigures) -> Option<f64> {
    OBSERVED.0[index].value(day)
}

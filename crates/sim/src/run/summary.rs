//! A run in a few numbers: `summary.json`, and a row of a study.

use serde::{Deserialize, Serialize};

use super::{Frame, Simulation};
use crate::{
    day::{DayFigures, SoilFigures},
    plant::OrganKind,
};

/// Declares each number once, for the file, for a study's columns and for its goals.
macro_rules! summary {
    ($($name:ident: $type:ty,)* ; $($trait:ident,)*) => {
        #[derive(Clone, Debug, Default, Serialize, Deserialize)]
        #[serde(default)]
        pub struct Summary {
            pub crownshy_version: String,
            $(pub $name: $type,)*
            $(pub $trait: Option<f32>,)*
            pub closure_date: Option<String>,
            pub flowering_date: Option<String>,
            pub maturity_date: Option<String>,
            pub frost_date: Option<String>,
            pub period_m: Option<[f32; 2]>,
        }

        impl Summary {
            pub const NUMBERS: &[&str] = &[$(stringify!($name),)* $(stringify!($trait),)*];

            /// In the order of `NUMBERS`. A trait that the run lacks is not a number.
            pub fn numbers(&self) -> Vec<f64> {
                vec![$(self.$name as f64,)* $(self.$trait.map_or(f64::NAN, f64::from),)*]
            }
        }
    };
}

summary! {
    days: u32,
    plants: usize,
    organs: usize,
    blades: usize,
    ground_m2: f32,
    leaf_area_m2: f32,
    blade_area_m2: f32,
    lai: f32,
    height_m: f32,
    shoot_g_m2: f32,
    fruit_g_m2: f32,
    seed_g_m2: f32,
    peak_lai: f32,
    peak_lai_day: u32,
    peak_height_m: f32,
    season_intercepted_share: f32,
    season_absorbed_par_mj_m2: f32,
    organs_gave_way: u32,
    organs_bent: u32,
    organs_shortened: u32,
    organs_waited: u32,
    seniors_moved: u32,
    growth_lost_share: f32,
    harvested_g_m2: f32,
    harvested_fresh_g_m2: f32,
    harvested_fruits_m2: f32,
    season_ground_light_share: f32,
    season_irrigation_mm: f32,
    season_transpiration_mm: f32,
    season_evaporation_mm: f32,
    season_drainage_mm: f32,
    season_nitrogen_lost_g_m2: f32,
    ;
    harvest_index,
    market_yield_t_ha,
    fruits_m2,
    seeds_per_fruit,
    seed_mass_mg,
    lowest_fruit_m,
    canopy_width_m,
    leaf_angle_deg,
    extinction_coefficient,
    radiation_use_efficiency_g_mj,
    water_use_efficiency_g_kg,
    closure_day,
}

impl Summary {
    pub fn number(&self, name: &str) -> Option<f64> {
        Self::NUMBERS.iter().position(|known| *known == name).map(|place| self.numbers()[place])
    }

    pub fn of(frame: &Frame, simulation: &Simulation) -> Self {
        let (figures, scene) = (&frame.figures, simulation.scene());
        let blades =
            || frame.organs.iter().filter(|organ| organ.kind == OrganKind::Blade && organ.drawn.is_some());
        let days = || simulation.past().iter().map(|rows| &rows[0]);
        let sum = |of: fn(&DayFigures) -> f64| days().map(of).sum::<f64>();
        let of_soil =
            |of: fn(&SoilFigures) -> f64| days().flat_map(|day| &day.soil).map(of).sum::<f64>() as f32 + 0.0;
        let leafiest = days().max_by(|a, b| a.lai.total_cmp(&b.lai)).unwrap_or(figures);
        Self {
            crownshy_version: env!("CARGO_PKG_VERSION").to_owned(),
            days: figures.day,
            plants: frame.plants.len(),
            organs: frame.organs.len(),
            blades: blades().count(),
            ground_m2: scene.ground_m2 as f32,
            leaf_area_m2: figures.leaf_area_m2 as f32,
            blade_area_m2: blades().fold(0.0, |sum, blade| sum + f64::from(blade.area_m2)) as f32,
            lai: figures.lai as f32,
            height_m: figures.height_m as f32,
            shoot_g_m2: figures.shoot_g_m2 as f32,
            fruit_g_m2: figures.fruit_g_m2 as f32,
            peak_lai: leafiest.lai as f32,
            peak_lai_day: leafiest.day,
            peak_height_m: days().map(|day| day.height_m).fold(0.0, f64::max) as f32,
            season_intercepted_share: (sum(|day| day.intercepted_share * day.srad_mj_m2)
                / sum(|day| day.srad_mj_m2).max(f64::MIN_POSITIVE))
                as f32,
            season_absorbed_par_mj_m2: sum(|day| day.absorbed_par_mj_m2) as f32,
            flowering_date: figures.flowering_date.clone(),
            maturity_date: figures.maturity_date.clone(),
            frost_date: figures.frost_date.clone(),
            period_m: scene.period_m.map(Into::into),
            organs_gave_way: figures.organs_gave_way,
            organs_bent: figures.organs_bent,
            organs_shortened: figures.organs_shortened,
            organs_waited: figures.organs_waited,
            seniors_moved: figures.seniors_moved,
            growth_lost_share: figures.growth_lost_share as f32,
            harvested_g_m2: figures.harvested_g_m2 as f32,
            harvested_fresh_g_m2: figures.harvested_fresh_g_m2 as f32,
            harvested_fruits_m2: figures.harvested_fruits_m2 as f32,
            season_ground_light_share: 1.0
                - (sum(|day| (1.0 - day.ground_light_share.unwrap_or(1.0)) * day.srad_mj_m2)
                    / sum(|day| day.srad_mj_m2).max(f64::MIN_POSITIVE)) as f32,
            season_irrigation_mm: of_soil(|soil| soil.irrigation_mm),
            season_transpiration_mm: of_soil(|soil| soil.transpiration_mm),
            season_evaporation_mm: of_soil(|soil| soil.evaporation_mm),
            season_drainage_mm: of_soil(|soil| soil.drainage_mm),
            season_nitrogen_lost_g_m2: of_soil(|soil| {
                soil.nitrogen.map_or(0.0, |nitrogen| nitrogen.lost_g_m2)
            }),
            ..Self::default()
        }
        .with_traits(simulation)
    }
}

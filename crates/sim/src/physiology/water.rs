//! A plant's stress when its roots bring less water than its leaves would give off, as in DSSAT (Ritchie 1998).

use crownshy_config::Species;
use crownshy_formats::weather::{DayWeather, Variable};
use crownshy_soil::Sky;

use crate::plant::{Clock, Meristems, Stress};

/// How much each day counts in the water stress by which a plant wilts. It is our own estimate.
const WILT_MEMORY_SHARE: f64 = 0.3;
/// A seed does not germinate while it lacks this share of the moisture that a seedling needs, as in CERES.
const DRY_SEED_STRESS_SHARE: f64 = 0.8;

impl Meristems {
    pub fn is_established(&self, species: &Species, clock: &Clock) -> bool {
        self.rooted_cd
            .is_some_and(|rooted_cd| clock.thermal.now_cd > rooted_cd + species.roots.established_cd)
    }
}

impl Stress {
    pub(crate) fn feel_water(&mut self, species: &Species, supply_mm: f64, demand_mm: f64) {
        let lacking_share = |need_mm: f64| if supply_mm < need_mm { 1.0 - supply_mm / need_mm } else { 0.0 };
        self.transpiration_stress_share = lacking_share(demand_mm);
        self.turgor_loss_share = lacking_share(species.water.expansion_supply_factor * demand_mm);
        self.wilt_share += WILT_MEMORY_SHARE * (self.transpiration_stress_share - self.wilt_share);
    }

    /// For a plant that is not yet established, in soil that holds this share of its available water.
    pub(crate) fn feel_moisture(&mut self, species: &Species, moist_share: f64) {
        self.feel_water(species, moist_share, species.water.seedling_moist_share);
    }

    pub(crate) fn is_too_dry_for_a_seed(&self) -> bool {
        self.transpiration_stress_share > DRY_SEED_STRESS_SHARE
    }
}

/// The day's weather as the soil meets it. A scene with a soil has rain for every day.
pub fn sky(DayWeather { tmin_c, tmax_c, srad_mj_m2, optional, .. }: DayWeather) -> Sky {
    Sky { tmin_c, tmax_c, srad_mj_m2, rain_mm: optional[Variable::Rain].unwrap_or_default() }
}

//! A plant's demand for water, and its stress when the roots bring less, as in DSSAT (Ritchie 1998).

use crownshy_base::maths::powf;
use crownshy_config::{Species, species::Pathway};
use crownshy_formats::weather::{DayWeather, Variable};
use crownshy_soil::Sky;

use super::photosynthesis::REFERENCE_PPM;
use crate::plant::{Clock, Meristems, Stress};

/// That of FAO 56's reference crop.
const CANOPY_ALBEDO: f64 = 0.23;
/// How much each day counts in the water stress by which a plant wilts. It is our own estimate.
const WILT_MEMORY_SHARE: f64 = 0.3;
/// A seed does not germinate while it lacks this share of the moisture that a seedling needs, as in CERES.
const DRY_SEED_STRESS_SHARE: f64 = 0.8;
/// Stomata close as CO2 rises: by these powers, 550 ppm saves a C3 crop 8% and a C4 crop 13% (Kimball 2016 found 10%).
const USUAL_CO2_POWERS: [f64; 2] = [0.18, 0.3];

/// For each square metre of light that its green parts take.
pub(crate) fn demand_mm(species: &Species, sky: Sky, co2_ppm: f32) -> f64 {
    let usual_power = USUAL_CO2_POWERS[usize::from(species.photosynthesis.pathway == Pathway::C4)];
    sky.demand_mm(CANOPY_ALBEDO)
        * species.water.demand_factor
        * powf(f64::from(co2_ppm) / f64::from(REFERENCE_PPM), -species.water.co2_power.unwrap_or(usual_power))
}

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

    /// The share of its photosynthesis that water and nitrogen allow.
    pub(crate) fn photosynthesis_share(&self, species: &Species) -> f64 {
        (1.0 - self.transpiration_stress_share)
            .min(1.0 - species.nitrogen.photosynthesis_loss_factor * self.nitrogen_deficit_share)
            .max(0.0)
    }
}

/// The day's weather as the soil meets it. A scene with a soil has rain for every day.
pub fn sky(DayWeather { tmin_c, tmax_c, srad_mj_m2, optional, .. }: DayWeather) -> Sky {
    Sky { tmin_c, tmax_c, srad_mj_m2, rain_mm: optional[Variable::Rain].unwrap_or_default() }
}

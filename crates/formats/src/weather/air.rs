//! The air's vapour and wind, by the equations of FAO 56, and its estimates for a day that has neither.

use crownshy_base::maths::exp;

use super::{DayWeather, Variable};

/// The mean of over 2000 stations around the world.
const USUAL_WIND_M_S: f64 = 2.0;
const CHAMBER_WIND_M_S: f64 = 0.5;
const CHAMBER_RH_PERCENT: f64 = 65.0;

/// The vapour pressure of saturated air: equation 11.
#[inline]
pub fn saturation_kpa(air_c: f64) -> f64 {
    0.6108 * exp(17.27 * air_c / (air_c + 237.3))
}

/// What a day's mean humidity is a share of: equation 12.
fn mean_saturation_kpa(tmin_c: f64, tmax_c: f64) -> f64 {
    (saturation_kpa(tmin_c) + saturation_kpa(tmax_c)) / 2.0
}

impl DayWeather {
    /// The air's vapour pressure at an hour of that temperature. Outdoors it holds all day, unless dew falls.
    pub fn vapour_kpa(&self, air_c: f64) -> f64 {
        let rh_percent = self.optional[Variable::Humidity];
        if self.chamber.is_some() {
            return rh_percent.unwrap_or(CHAMBER_RH_PERCENT) / 100.0 * saturation_kpa(air_c);
        }
        // Equations 19 and 48.
        let days_kpa = match rh_percent {
            Some(rh_percent) => rh_percent / 100.0 * mean_saturation_kpa(self.tmin_c, self.tmax_c),
            None => saturation_kpa(self.tmin_c),
        };
        days_kpa.min(saturation_kpa(air_c))
    }

    /// The day's mean, 2 m above the ground.
    pub fn wind_m_s(&self) -> f64 {
        let usual_m_s = if self.chamber.is_some() { CHAMBER_WIND_M_S } else { USUAL_WIND_M_S };
        self.optional[Variable::Wind].unwrap_or(usual_m_s)
    }
}

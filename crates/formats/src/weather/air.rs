//! The air's vapour and wind, by the equations of FAO 56, and its estimates for a day that has neither.

use crownshy_base::maths::{exp, ln};

use super::{DayWeather, Variable};

/// The mean of over 2000 stations around the world.
const USUAL_WIND_M_S: f64 = 2.0;
const CHAMBER_WIND_M_S: f64 = 0.5;
const CHAMBER_RH_PERCENT: f64 = 65.0;
pub(super) const WIND_HEIGHT_M: f64 = 2.0;
/// Where wind grows with the logarithm of height over grass.
const PROFILE_M: [f64; 2] = [0.3, 200.0];

/// The vapour pressure of saturated air: equation 11.
#[inline]
pub fn saturation_kpa(air_c: f64) -> f64 {
    0.6108 * exp(17.27 * air_c / (air_c + 237.3))
}

/// What a day's mean humidity is a share of: equation 12.
fn mean_saturation_kpa(tmin_c: f64, tmax_c: f64) -> f64 {
    (saturation_kpa(tmin_c) + saturation_kpa(tmax_c)) / 2.0
}

/// From the humidities at the day's lowest and highest temperatures: equation 17, or 18 where there is only one.
pub(super) fn vapour_of_extremes_kpa(air_c: [f64; 2], rh_percent: [Option<f64>; 2]) -> Option<f64> {
    match [0, 1].map(|index| Some(rh_percent[index]? / 100.0 * saturation_kpa(air_c[index]))) {
        [Some(cold_kpa), Some(warm_kpa)] => Some((cold_kpa + warm_kpa) / 2.0),
        [cold_kpa, warm_kpa] => cold_kpa.or(warm_kpa),
    }
}

/// The inverse of equation 19. `None` if even the day's warmest air could not hold that much.
pub(super) fn humidity_percent(vapour_kpa: f64, tmin_c: f64, tmax_c: f64) -> Option<f64> {
    let percent_of = |saturation_kpa: f64| 100.0 * vapour_kpa / saturation_kpa;
    let [least, most] = Variable::Humidity.readable();
    let rh_percent = percent_of(mean_saturation_kpa(tmin_c, tmax_c));
    (rh_percent >= least && percent_of(saturation_kpa(tmax_c)) <= most).then_some(rh_percent.min(100.0))
}

/// The wind at 2 m, as a share of that at another height: equation 47.
pub(super) fn wind_at_2_m_share(height_m: f64) -> Result<f64, String> {
    let [lowest, highest] = PROFILE_M;
    if !(lowest..=highest).contains(&height_m) {
        return Err(format!("its height is {height_m} m, and must be from {lowest} to {highest} m"));
    }
    // The equation's rounded constants would give 1.0002.
    Ok(if height_m == WIND_HEIGHT_M { 1.0 } else { 4.87 / ln(67.8 * height_m - 5.42) })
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

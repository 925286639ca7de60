//! A day's weather as leaves meet it, moment by moment.

use chrono::{Datelike, NaiveDate};
use crownshy_base::maths::powi;
use crownshy_config::Scene;
use crownshy_formats::weather::DayWeather;
use crownshy_space::light::{Daylight, Moment, sun};

use super::{
    canopy::{
        Climate,
        air::{Layout, Ventilation},
    },
    leaf::{Air, STEFAN_BOLTZMANN_W_M2_K4, ZERO_C_K},
    temperature::air_c,
};

/// A clear sky lets through this share of the sunlight above the atmosphere.
const CLEAR_SKY_SHARE: f64 = 0.75;

/// The net long-wave radiation of a level surface at the air's temperature: equation 39 of FAO 56.
fn sky_loss_w_m2(air: &Air, sunshine_share: f64) -> f64 {
    let (dryness, clearness) =
        (0.34 - 0.14 * air.vapour_kpa.sqrt(), 1.35 * sunshine_share.clamp(0.3, 1.0) - 0.35);
    STEFAN_BOLTZMANN_W_M2_K4 * powi(air.air_c + ZERO_C_K, 4) * dryness.max(0.0) * clearness
}

pub(crate) fn climates(
    scene: &Scene,
    date: NaiveDate,
    weather: DayWeather,
    daylight: &Daylight,
    stand: &Layout,
) -> Vec<Climate> {
    let clear_mj_m2 =
        CLEAR_SKY_SHARE * sun::above_atmosphere_mj_m2(scene.settings.site.latitude_deg, date.ordinal());
    let ventilation = match weather.chamber {
        Some(_) => Ventilation { wind_m_s: weather.wind_m_s(), mol_s: None },
        None => Ventilation::outdoors(stand, weather.wind_m_s()),
    };
    let climate = |&moment: &Moment| {
        let air_c = air_c(weather, moment.solar_hour);
        let (vapour_kpa, co2_ppm) = (weather.vapour_kpa(air_c), scene.settings.co2_ppm.into());
        let air = Air { air_c, vapour_kpa, co2_ppm, wind_m_s: ventilation.wind_m_s };
        // A chamber's walls are as warm as its air.
        let sky_loss_w_m2 = f64::from(weather.chamber.is_none())
            * sky_loss_w_m2(&air, weather.srad_mj_m2 / clear_mj_m2.max(0.1));
        Climate { moment, air, ventilation, sky_loss_w_m2, night_c: weather.tmin_c }
    };
    daylight.moments.iter().map(climate).collect()
}

//! How long a scene is lit on a day.

use chrono::{Datelike, NaiveDate};
use crownshy_formats::weather::DayWeather;
use crownshy_space::light::sun;

use super::Scene;

impl Scene {
    /// For how long the sun is up, or a chamber lit.
    pub fn daytime_h(&self, date: NaiveDate, weather: DayWeather) -> f64 {
        let sun_h = || sun::day_length_h(self.settings.site.latitude_deg, date.ordinal());
        weather.chamber.map_or_else(sun_h, |chamber| chamber.lit_h)
    }

    /// For how long lamps burn on a day.
    pub fn lamp_h(&self, date: NaiveDate, weather: DayWeather) -> f64 {
        match self.lamps.is_empty() {
            true => 0.0,
            false => self.settings.lamp_hours.unwrap_or_else(|| self.daytime_h(date, weather)),
        }
    }

    /// The PAR that they would give its ground that day if all of it fell there.
    pub fn lamp_mj_m2(&self, date: NaiveDate, weather: DayWeather) -> f64 {
        f64::from(self.lamps.par_w_m2(self.ground_m2)) * self.lamp_h(date, weather) * 3600e-6
    }
}

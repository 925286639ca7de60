//! A day's temperature hour by hour, and the curves by which processes answer it.

use std::f64::consts::TAU;

use crownshy_base::maths::{cos, powi};
use crownshy_formats::weather::DayWeather;

/// The air is warmest two to three hours after noon .
const WARMEST_SOLAR_HOUR: f64 = 14.5;

pub(crate) fn air_c(weather: DayWeather, solar_hour: f64) -> f64 {
    if let Some(chamber) = weather.chamber {
        let is_lit = (-0.5 * chamber.lit_h..0.5 * chamber.lit_h).contains(&(solar_hour - 12.0));
        return if is_lit { chamber.day_c } else { chamber.night_c };
    }
    let warmth = 0.5 + 0.5 * cos(TAU * (solar_hour - WARMEST_SOLAR_HOUR) / 24.0);
    weather.tmin_c + (weather.tmax_c - weather.tmin_c) * warmth
}

#[derive(Clone, Copy)]
pub struct Hours([f64; 24]);

impl Hours {
    pub fn of(weather: DayWeather) -> Self {
        Self(std::array::from_fn(|hour| air_c(weather, hour as f64)))
    }

    pub fn mean(&self, response: impl Fn(f64) -> f64) -> f64 {
        self.0.into_iter().map(response).sum::<f64>() / 24.0
    }
}

/// From 0 at the first temperature to 1 at the second, in a straight line, and level beyond.
pub fn ramp<T: Into<f64>>(air_c: f64, ends_c: [T; 2]) -> f64 {
    let [from_c, to_c] = ends_c.map(Into::into);
    if from_c == to_c {
        f64::from(air_c >= to_c)
    } else {
        ((air_c - from_c) / (to_c - from_c)).clamp(0.0, 1.0)
    }
}

/// 1 between the two middle temperatures, and 0 beyond the outer ones.
pub(crate) fn plateau(air_c: f64, [start, best, last_best, end]: [f32; 4]) -> f64 {
    ramp(air_c, [start, best]).min(ramp(air_c, [end, last_best]))
}

/// The same with parabolas for its sides, as CROPGRO has for pod set and seed growth.
pub fn dome(air_c: f64, temperatures_c: [f32; 4]) -> f64 {
    1.0 - powi(1.0 - plateau(air_c, temperatures_c), 2)
}

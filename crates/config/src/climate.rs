//! A change of climate, as a few numbers over a scene's weather.

use crownshy_formats::weather::{DayWeather, Variable};

use crate::schema::settings;

settings! {
    /// The relative humidity stays as it was. `co2_ppm` sets the air's CO2.
    struct Climate {
        /// Added to each day's lowest and highest temperature.
        warming_c: f64 = 0.0, range(-15.0, 15.0), unit("°C");
        /// Multiplies each day's rain: 0.8 is a fifth drier.
        rain_factor: f64 = 1.0, range(0.0, 5.0);
        /// Multiplies each day's sunlight.
        sunlight_factor: f64 = 1.0, range(0.0, 1.5);
    }
}

impl Climate {
    /// A chamber has no climate.
    pub(crate) fn change(&self, mut day: DayWeather) -> DayWeather {
        if day.chamber.is_none() {
            day.tmin_c += self.warming_c;
            day.tmax_c += self.warming_c;
            day.srad_mj_m2 *= self.sunlight_factor;
            day.optional[Variable::Rain] = day.optional[Variable::Rain].map(|mm| mm * self.rain_factor);
        }
        day
    }
}

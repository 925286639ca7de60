//! Where a scene's weather comes from.

use std::{f64::consts::TAU, path::Path};

use chrono::{Datelike, NaiveDate};
use crownshy_base::maths::cos;
use crownshy_formats::{
    table::timeline::Part,
    weather::{Content, DayWeather, NamedColumn, Quantity, Room},
};
use crownshy_space::light::{PAR_SHARE, PHOTONS_UMOL_J};

use super::{
    Edit,
    schema::{Mistake, choices, settings},
};

const COLDEST_C: f64 = DayWeather::TEMPERATURES_C[0];
const HOTTEST_C: f64 = DayWeather::TEMPERATURES_C[1];
/// The days of the year on which the northern summer's light and warmth peak.
const BRIGHTEST_DAY: f64 = 172.0;
const WARMEST_DAY: f64 = 202.0;
const SHOWER_EVERY_DAYS: i32 = 5;

choices! {
    enum Weather {
        /// Every day is the same.
        Constant(day: TypicalDay) = "Constant(tmin_c: 17.0, tmax_c: 28.0, srad_mj_m2: 21.0, rain_mm: 3.0)",
        /// Smooth winters and summers, from the climate's means for January and July.
        Seasonal(normals: Normals) = "Seasonal(january: (tmin_c: -7, tmax_c: 1, srad_mj_m2: 6, rain_mm: 2), july: (tmin_c: 16, tmax_c: 28, srad_mj_m2: 22, rain_mm: 3))",
        /// The path of recorded weather: a daily or hourly table, a workbook, or a DSSAT, APSIM, CABO or EPW file.
        File(path: String) = "File(\"weather.csv\")",
        /// A growth room, lit from its whole ceiling. Its hours are the day length that plants feel.
        Chamber(room: Chamber) = "Chamber(day_c: 27, night_c: 22, hours: 11, par_umol_m2_s: 600)",
    }

    #[derive(Copy)]
    enum Holds {
        /// The date, perhaps with the time of day.
        Date,
        /// The time of day, or the hour.
        Time,
        /// The year, in full.
        Year,
        /// The month.
        Month,
        /// The day of the month.
        Day,
        /// The day of the year, from 1.
        DayOfYear,
        /// The lowest air temperature.
        Tmin,
        /// The highest air temperature.
        Tmax,
        /// The air temperature, in a table with a row every three hours or more often.
        Temperature,
        /// Sunlight on level ground.
        Srad,
        /// The duration of sunshine.
        Sunshine,
        /// Rain and melted snow.
        Rain,
    }
}

settings! {
    struct TypicalDay {
        /// The lowest air temperature of the day.
        tmin_c: f64 = 17.0, range(COLDEST_C, HOTTEST_C), unit("°C"), required(), called("Night low");
        /// The highest air temperature of the day.
        tmax_c: f64 = 28.0, range(COLDEST_C, HOTTEST_C), unit("°C"), required(), called("Daytime high");
        /// The day's total sunlight on level ground.
        srad_mj_m2: f64 = 21.0, range(0.0, DayWeather::RADIATION_MJ_M2[1]), unit("MJ/m²"), required(), called("Sunlight a day");
        /// The mean daily rain, which a soil needs. Seasonal weather gives it as a shower every fifth day.
        rain_mm: Option<f64> = None, range(0.0, 200.0), unit("mm"), called("Rain a day");
    }

    struct Chamber {
        /// The air temperature while the lamps are on.
        day_c: f64 = 27.0, range(COLDEST_C, HOTTEST_C), unit("°C"), required(), called("Day temperature");
        /// And while they are off.
        night_c: f64 = 22.0, range(COLDEST_C, HOTTEST_C), unit("°C"), required(), called("Night temperature");
        /// How long they are on.
        hours: f64 = 11.0, range(0.5, 24.0), unit("h"), required(), called("Lit for");
        /// The photons of PAR on a level surface.
        par_umol_m2_s: f64 = 600.0, range(0.0, 3000.0), unit("µmol/m²/s"), required(), called("Light");
    }

    struct Normals {
        /// The mean day of January.
        january: TypicalDay = TypicalDay::default(), required(), minor();
        /// The mean day of July.
        july: TypicalDay = TypicalDay::default(), required(), minor();
    }

    struct WeatherColumn {
        /// The column's heading in the file.
        name: String = String::new(), required();
        /// What the column holds.
        holds: Holds = Holds::Date, required();
        /// Its unit, such as "°F" or "kWh/m2", or a date's format, such as "dd/mm/yyyy". It replaces the file's own.
        unit: Option<String> = None;
    }
}

impl WeatherColumn {
    pub(super) fn named(&self) -> Result<NamedColumn, Mistake> {
        let content = match self.holds {
            Holds::Date => Content::Time(Part::Date),
            Holds::Time => Content::Time(Part::Time),
            Holds::Year => Content::Time(Part::Year),
            Holds::Month => Content::Time(Part::Month),
            Holds::Day => Content::Time(Part::Day),
            Holds::DayOfYear => Content::Time(Part::DayOfYear),
            Holds::Tmin => Content::Values(Quantity::Tmin),
            Holds::Tmax => Content::Values(Quantity::Tmax),
            Holds::Temperature => Content::Values(Quantity::Temperature),
            Holds::Srad => Content::Values(Quantity::Srad),
            Holds::Sunshine => Content::Values(Quantity::Sunshine),
            Holds::Rain => Content::Values(Quantity::Rain),
        };
        NamedColumn::new(&self.name, content, self.unit.as_deref())
            .map_err(|problem| Mistake::new(problem).under("unit"))
    }
}

impl TypicalDay {
    pub(super) fn weather(&self) -> Result<DayWeather, Mistake> {
        DayWeather::new(self.tmin_c, self.tmax_c, self.srad_mj_m2)
            .with_rain(self.rain_mm)
            .check()
            .map_err(Mistake::new)
    }
}

impl Chamber {
    /// Its sunlight is that which has as much PAR, and it never rains.
    pub(super) fn weather(&self) -> DayWeather {
        let Self { day_c, night_c, hours, par_umol_m2_s } = *self;
        let srad_mj_m2 = par_umol_m2_s / f64::from(PHOTONS_UMOL_J) * hours * 3600e-6 / PAR_SHARE;
        DayWeather {
            room: Some(Room { day_c, night_c, lit_h: hours }),
            ..DayWeather::new(day_c.min(night_c), day_c.max(night_c), srad_mj_m2).with_rain(Some(0.0))
        }
    }
}

impl Normals {
    /// Each value follows a cosine whose means over January and July are the two given.
    pub(super) fn season(&self, first: NaiveDate, days: usize) -> Result<Vec<DayWeather>, Mistake> {
        let january = self.january.weather().map_err(|mistake| mistake.under("january"))?;
        let july = self.july.weather().map_err(|mistake| mistake.under("july"))?;
        let between = |january: f64, july: f64, peak_day: f64, date: NaiveDate| {
            let wave = |day: u32| cos(TAU * (f64::from(day) - peak_day) / 365.25);
            let [winter, summer] = [1, 182].map(|start| (start..start + 31).map(wave).sum::<f64>() / 31.0);
            january + (july - january) * (wave(date.ordinal()) - winter) / (summer - winter)
        };
        let day = |date| {
            let tmin_c = between(january.tmin_c, july.tmin_c, WARMEST_DAY, date);
            DayWeather::new(
                tmin_c,
                between(january.tmax_c, july.tmax_c, WARMEST_DAY, date).max(tmin_c),
                between(january.srad_mj_m2, july.srad_mj_m2, BRIGHTEST_DAY, date).max(0.0),
            )
            .with_rain(january.rain_mm.zip(july.rain_mm).map(|(january, july)| {
                let days =
                    if date.num_days_from_ce() % SHOWER_EVERY_DAYS == 0 { SHOWER_EVERY_DAYS } else { 0 };
                f64::from(days) * between(january, july, WARMEST_DAY, date).max(0.0)
            }))
        };
        Ok(first.iter_days().take(days).map(day).collect())
    }
}

impl Weather {
    /// The edit that gives a scene recorded weather.
    pub fn from_file(path: &Path) -> Edit {
        Edit::to("weather", &Self::File(path.to_string_lossy().into_owned()))
    }
}
#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn seasons_keep_the_monthly_means_in_either_hemisphere() {
        let (cold, warm) =
            (TypicalDay { tmin_c: -7.0, tmax_c: 1.0, srad_mj_m2: 6.0, rain_mm: None }, TypicalDay::default());
        for (january, july) in [(cold.clone(), warm.clone()), (warm, cold)] {
            let normals = Normals { january, july };
            let year = normals.season(NaiveDate::from_yo_opt(2025, 1).unwrap(), 365).unwrap();
            for (month, normal) in [(&year[..31], &normals.january), (&year[181..212], &normals.july)] {
                let mean = |value: fn(&DayWeather) -> f64| month.iter().map(value).sum::<f64>() / 31.0;
                assert!(
                    (mean(|day| day.tmin_c) - normal.tmin_c).abs()
                        + (mean(|day| day.srad_mj_m2) - normal.srad_mj_m2).abs()
                        < 1e-9
                );
            }
            assert!(year.windows(2).all(|pair| (pair[0].tmax_c - pair[1].tmax_c).abs() < 0.3));
        }
    }
}

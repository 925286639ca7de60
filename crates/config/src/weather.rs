//! Where a scene's weather comes from.

use std::{f64::consts::TAU, path::Path};

use chrono::{Datelike, NaiveDate};
use crownshy_base::maths::cos;
use crownshy_formats::weather::{ChamberDay, DayWeather, Optional, Variable};
use crownshy_space::light::{PAR_SHARE, PHOTONS_UMOL_J, bands};

use super::{
    Edit,
    schema::{About, Mistake, Setting, Value, choices, read_group, settings},
    syntax::Node,
};

const COLDEST_C: f64 = Variable::Tmin.declared().range[0];
const HOTTEST_C: f64 = Variable::Tmax.declared().range[1];
/// The days of the year on which the northern summer's light and warmth peak.
const BRIGHTEST_DAY: f64 = 172.0;
const WARMEST_DAY: f64 = 202.0;
const SHOWER_EVERY_DAYS: i32 = 5;

choices! {
    enum Weather {
        /// Every day is the same.
        Constant(day: TypicalDay) = "Constant(tmin_c: 17.0, tmax_c: 28.0, srad_mj_m2: 21.0, rain_mm: 3.0)",
        /// Smooth winters and summers, from the climate's means for January and July. Rain comes as a shower every fifth day.
        Seasonal(normals: Normals) = "Seasonal(january: (tmin_c: -7, tmax_c: 1, srad_mj_m2: 6, rain_mm: 2), july: (tmin_c: 16, tmax_c: 28, srad_mj_m2: 22, rain_mm: 3))",
        /// The path of recorded weather: a daily or hourly table, a workbook, or a DSSAT, APSIM, CABO or EPW file.
        File(path: String) = "File(\"weather.csv\")",
        /// A growth chamber, lit from its whole ceiling. Its hours are the day length that plants feel.
        Chamber(chamber: Chamber) = "Chamber(day_c: 27, night_c: 22, hours: 11, par_umol_m2_s: 600)",
    }

}

settings! {

    struct Chamber {
        /// The air temperature while the lamps are on.
        day_c: f64 = 27.0, range(COLDEST_C, HOTTEST_C), unit("°C"), required(), called("Day temperature");
        /// And while they are off.
        night_c: f64 = 22.0, range(COLDEST_C, HOTTEST_C), unit("°C"), required(), called("Night temperature");
        /// How long they are on.
        hours: f64 = 11.0, range(0.5, 24.0), unit("h"), required(), called("Lit for");
        /// The photons of PAR on a level surface.
        par_umol_m2_s: f64 = 600.0, range(0.0, 3000.0), unit("µmol/m²/s"), required(), called("Light");
        /// The relative humidity, by day and by night. It is 65% unless stated.
        rh_percent: Option<f64> = None, range(0.0, 100.0), unit("%"), called("Humidity");
        /// The speed of the air over the plants. It is 0.5 m/s unless stated.
        wind_m_s: Option<f64> = None, range(0.0, 20.0), unit("m/s"), called("Wind");
        /// The light's photons near 660 nm over those near 730 nm. Sunlight has 1.15, and a white LED about 8.
        red_far_red: f32 = bands::SUN_RED_FAR_RED, range(0.01, 1000.0), called("Red over far red");
        /// Its radiant heat, as a multiple of its PAR. Sunlight has 1, and an LED next to none.
        near_infrared_factor: f32 = 1.0, range(0.0, 20.0), called("Heat over PAR");
    }

    struct Normals {
        /// The mean day of January.
        january: TypicalDay = TypicalDay::default(), required(), minor();
        /// The mean day of July.
        july: TypicalDay = TypicalDay::default(), required(), minor();
    }

}

/// It has a field for each variable of a day.
#[derive(Clone, Debug, PartialEq)]
pub struct TypicalDay {
    pub tmin_c: f64,
    pub tmax_c: f64,
    pub srad_mj_m2: f64,
    pub optional: Optional<Option<f64>>,
}

impl Default for TypicalDay {
    fn default() -> Self {
        Self { tmin_c: 17.0, tmax_c: 28.0, srad_mj_m2: 21.0, optional: Optional::default() }
    }
}

fn typical_fields() -> impl Iterator<Item = About> {
    let about = |variable: Variable| {
        let own = variable.declared();
        About::new(own.name, own.meaning)
            .range(own.range[0], own.most_typical.unwrap_or(own.range[1]))
            .unit(own.unit)
            .called(own.label)
    };
    Variable::NEEDED
        .map(|variable| about(variable).required())
        .into_iter()
        .chain(Variable::OPTIONAL.iter().copied().map(about))
}

impl Setting for TypicalDay {
    fn read(&mut self, node: Node, _: &About) -> Result<(), Mistake> {
        let needed =
            [&mut self.tmin_c, &mut self.tmax_c, &mut self.srad_mj_m2].map(|field| field as &mut dyn Setting);
        let fields =
            needed.into_iter().chain(self.optional.0.iter_mut().map(|field| field as &mut dyn Setting));
        read_group(node, &mut Vec::from_iter(typical_fields().zip(fields)))
    }

    fn value(&self) -> Value<'_> {
        let needed = [&self.tmin_c, &self.tmax_c, &self.srad_mj_m2].map(|field| field as &dyn Setting);
        let fields = needed.into_iter().chain(self.optional.0.iter().map(|field| field as &dyn Setting));
        Value::Group(typical_fields().zip(fields).collect())
    }
}

impl TypicalDay {
    pub(super) fn weather(&self) -> Result<DayWeather, Mistake> {
        DayWeather::new(self.tmin_c, self.tmax_c, self.srad_mj_m2)
            .with(self.optional)
            .check()
            .map_err(Mistake::new)
    }
}

impl Chamber {
    /// Its sunlight is that which has as much PAR, and it never rains.
    pub(super) fn weather(&self) -> DayWeather {
        let Self { day_c, night_c, hours, par_umol_m2_s, rh_percent, wind_m_s, .. } = *self;
        let srad_mj_m2 = par_umol_m2_s / f64::from(PHOTONS_UMOL_J) * hours * 3600e-6 / PAR_SHARE;
        let mut optional = Optional::from_fn(|variable| variable.declared().in_chamber);
        (optional[Variable::Humidity], optional[Variable::Wind]) = (rh_percent, wind_m_s);
        DayWeather {
            chamber: Some(ChamberDay { day_c, night_c, lit_h: hours }),
            ..DayWeather::new(day_c.min(night_c), day_c.max(night_c), srad_mj_m2).with(optional)
        }
    }
}

impl Normals {
    /// A variable with an estimate would otherwise be passed over in silence.
    pub(super) fn warnings(&self) -> Vec<String> {
        let is_lone = |&&variable: &&Variable| {
            variable.is_estimated()
                && self.january.optional[variable].is_some() != self.july.optional[variable].is_some()
        };
        let warning = |variable: &Variable| {
            format!(
                "{}, since only one of `january` and `july` has `{}`",
                variable.left_out(),
                variable.name()
            )
        };
        Variable::OPTIONAL.iter().filter(is_lone).map(warning).collect()
    }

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
            .with(Optional::from_fn(|variable| {
                let (own, is_showery) =
                    (variable.declared(), date.num_days_from_ce() % SHOWER_EVERY_DAYS == 0);
                let mean = between(january.optional[variable]?, july.optional[variable]?, WARMEST_DAY, date)
                    .clamp(own.range[0], own.range[1]);
                Some(if own.is_total {
                    f64::from(SHOWER_EVERY_DAYS * i32::from(is_showery)) * mean
                } else {
                    mean
                })
            }))
        };
        Ok(first.iter_days().take(days).map(day).collect())
    }
}

impl Weather {
    /// Of the light from the sky, or from a chamber's ceiling.
    pub fn spectrum(&self) -> bands::Spectrum {
        match self {
            Self::Chamber(chamber) => bands::of_source(chamber.red_far_red, chamber.near_infrared_factor),
            _ => bands::Spectrum::ONE,
        }
    }

    /// The edit that gives a scene recorded weather.
    pub fn from_file(path: &Path) -> Edit {
        Edit::to("weather", &Self::File(path.to_string_lossy().into_owned()))
    }
}
#[cfg(test)]
mod tests {
    use super::*;
    use crate::Scene;

    #[test]
    fn stated_humidity_and_wind_are_checked_and_survive_packing() {
        let host = crownshy_native::host();
        let scene = |weather: &str| Scene::read(&host, None, &[Edit::new("weather", weather)]);
        let day = |air: &str| format!("(tmin_c: 18, tmax_c: 25, srad_mj_m2: 9, {air})");
        let chamber =
            |air: &str| format!("Chamber(day_c: 25, night_c: 18, hours: 9, par_umol_m2_s: 600, {air})");
        let air = "rh_percent: 68, wind_m_s: 1.5";
        // Example 5 of FAO 56 outdoors. Air at 25 °C holds 3.168 kPa.
        for (weather, vapour_kpa, wind_m_s) in [
            (format!("Constant{}", day(air)), 1.779, 1.5),
            (format!("Seasonal(january: {0}, july: {0})", day(air)), 1.779, 1.5),
            (chamber(air), 0.68 * 3.168, 1.5),
            (chamber(""), 0.65 * 3.168, 0.5),
        ] {
            let scene = scene(&weather).unwrap();
            let first = scene.weather[0];
            assert!((first.vapour_kpa(25.0) - vapour_kpa).abs() < 1e-3, "{weather}");
            assert_eq!(first.wind_m_s(), wind_m_s);
            assert_eq!(first.is_recorded[Variable::Humidity], weather.contains(air));
            assert_eq!(Scene::unpack(&host, scene.pack().unwrap(), &[]).unwrap().weather, scene.weather);
        }
        assert!(scene(&chamber("rh_percent: 101")).is_err());
        assert!(scene(&format!("Constant{}", day("wind_m_s: -1"))).is_err());
        let lone = scene(&format!("Seasonal(january: {}, july: {})", day(air), day(""))).unwrap();
        assert!(
            String::from_iter(lone.warnings()).contains("only one of `january` and `july` has `wind_m_s`")
        );
    }

    #[test]
    fn seasons_keep_the_monthly_means_in_either_hemisphere() {
        let (cold, warm) = (
            TypicalDay { tmin_c: -7.0, tmax_c: 1.0, srad_mj_m2: 6.0, ..TypicalDay::default() },
            TypicalDay::default(),
        );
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

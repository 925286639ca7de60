//! Recorded daily weather.

mod table;

use std::{
    collections::BTreeMap,
    fmt::Write,
    path::{Path, PathBuf},
};

use chrono::{Days, NaiveDate};

use super::files;
use crate::error::{Error, Result};

const FILE_LIMIT_MIB: u64 = 64;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct DayWeather {
    pub tmin_c: f64,
    pub tmax_c: f64,
    pub srad_mj_m2: f64,
}

impl DayWeather {
    pub const TEMPERATURES_C: [f64; 2] = [-70.0, 60.0];
    pub const RADIATION_MJ_M2: [f64; 2] = [0.0, 50.0];

    pub fn check(self) -> Result<Self, String> {
        for (name, value, [low, high], unit) in [
            ("tmin_c", self.tmin_c, Self::TEMPERATURES_C, "°C"),
            ("tmax_c", self.tmax_c, Self::TEMPERATURES_C, "°C"),
            ("srad_mj_m2", self.srad_mj_m2, Self::RADIATION_MJ_M2, "MJ/m²"),
        ] {
            if !(low..=high).contains(&value) {
                return Err(format!("{name} is {value}; it must be from {low} to {high} {unit}"));
            }
        }
        if self.tmin_c > self.tmax_c {
            return Err(format!("tmin_c ({}) must not be above tmax_c ({})", self.tmin_c, self.tmax_c));
        }
        Ok(self)
    }
}

/// One line of a file. A faulty day matters only to a run that needs it.
struct Record {
    line: usize,
    date: NaiveDate,
    weather: Result<DayWeather, String>,
}

pub(crate) struct WeatherFile {
    path: PathBuf,
    days: BTreeMap<NaiveDate, Record>,
}

impl WeatherFile {
    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(path, &files::read_text(path, FILE_LIMIT_MIB)?)
    }

    fn parse(path: &Path, text: &str) -> Result<Self> {
        let mut days = BTreeMap::<NaiveDate, Record>::new();
        for mut record in table::records(path, text)? {
            if let Some(earlier) = days.get(&record.date).filter(|earlier| earlier.weather != record.weather)
            {
                record.weather = Err(format!("line {} gives other values for the same date", earlier.line));
            }
            days.insert(record.date, record);
        }
        Ok(Self { path: path.to_owned(), days })
    }

    /// Every day of a run. No gap is ever filled.
    pub fn season(&self, first: NaiveDate, days: usize) -> Result<Vec<DayWeather>> {
        let refuse = |problem: String| Error::input(self.path.display(), problem);
        let (Some(start), Some(end)) = (self.days.keys().next(), self.days.keys().next_back()) else {
            return Err(refuse("there are no days of weather below the header".to_owned()));
        };
        let last = first + Days::new(days.saturating_sub(1) as u64);
        if first < *start || last > *end {
            return Err(refuse(format!(
                "the weather covers {start} to {end}, but the run needs {first} to {last}; change `sowing` or `days`"
            )));
        }
        let day = |date| {
            let record = self
                .days
                .get(&date)
                .ok_or_else(|| refuse(format!("{date} is missing; the run needs every day")))?;
            record
                .weather
                .clone()
                .map_err(|problem| Error::at_line(&self.path, record.line, format!("{date}: {problem}")))
        };
        first.iter_days().take(days).map(day).collect()
    }
}

/// The plainest file that reads back as `season`.
pub(crate) fn to_csv(first: NaiveDate, season: &[DayWeather]) -> String {
    let mut text = "date,tmin_c,tmax_c,srad_mj_m2\n".to_owned();
    for (date, day) in first.iter_days().zip(season) {
        let _ = writeln!(text, "{date},{},{},{}", day.tmin_c, day.tmax_c, day.srad_mj_m2);
    }
    text
}

#[cfg(test)]
mod tests;

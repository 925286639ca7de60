//! Recorded daily weather.

mod apsim;
mod cabo;
mod dssat;
mod table;

use std::{collections::BTreeMap, fmt::Write, path::Path};

use chrono::{Datelike, Days, NaiveDate};

use super::{delimited::number, files};
use crate::error::{Error, Result, excerpt};

const FILE_LIMIT_MIB: u64 = 64;
/// Covers the marks of every format: -99, -99.9 and -999.
const MISSING_AT_OR_BELOW: f64 = -99.0;
/// With these, a saved run can be made longer.
const SPARE_DAYS: usize = 7500;
const HEADER_WITHIN_LINES: usize = 500;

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

/// A file's minimum, maximum and sunlight. `srad_factor` turns its unit of sunlight into MJ/m².
fn day_weather(values: [f64; 3], srad_factor: f64) -> Result<DayWeather, String> {
    if let Some(missing) = values.iter().position(|&value| value <= MISSING_AT_OR_BELOW) {
        return Err(format!("{} is missing", ["tmin_c", "tmax_c", "srad_mj_m2"][missing]));
    }
    DayWeather { tmin_c: values[0], tmax_c: values[1], srad_mj_m2: values[2] * srad_factor }.check()
}

/// A year with its month and day, or with its day of the year.
fn calendar_date(parts: &[impl AsRef<str>]) -> Result<NaiveDate, String> {
    let whole = |part: &str| {
        number(part, "").ok().filter(|value| value.fract() == 0.0).map_or(0, |value| value as u32)
    };
    let date = match parts.iter().map(|part| whole(part.as_ref())).collect::<Vec<_>>()[..] {
        [year @ 1000..=9999, day] => NaiveDate::from_yo_opt(year as i32, day),
        [year @ 1000..=9999, month, day] => NaiveDate::from_ymd_opt(year as i32, month, day),
        _ => None,
    };
    date.ok_or_else(|| {
        format!(
            "{} is not a date with its year in full",
            excerpt(&parts.iter().map(AsRef::as_ref).collect::<Vec<_>>().join(" "))
        )
    })
}

/// The content tells the format, since a CABO file's extension is its year and users rename the others.
fn records(path: &Path, text: &str, near_year: i32) -> Result<Vec<Record>> {
    let text = &text.replace("\r\n", "\n").replace('\r', "\n");
    let has_line = |test: fn(&str) -> bool| text.lines().take(HEADER_WITHIN_LINES).any(test);
    if has_line(dssat::is_header) {
        dssat::records(path, text, near_year)
    } else if has_line(apsim::is_header) {
        apsim::records(path, text)
    } else if let Some(site) = cabo::site(text) {
        cabo::records(path, text, site)
    } else if has_line(|line| {
        line.to_uppercase().contains("T2M") || line.to_uppercase().contains("ALLSKY_SFC")
    }) {
        table::power_records(path, text).or_else(|error| table::plain_records(path, text).map_err(|_| error))
    } else {
        table::plain_records(path, text)
    }
}

/// Every day of a run, and up to `SPARE_DAYS` sound ones after it. No gap is ever filled.
pub(crate) fn read_season(path: &Path, first: NaiveDate, days: usize) -> Result<Vec<DayWeather>> {
    let last = first + Days::new(days.saturating_sub(1) as u64);
    let mut texts = vec![(path.to_owned(), files::read_text(path, FILE_LIMIT_MIB)?)];
    if cabo::site(&texts[0].1).is_some() {
        for other in (first.year()..=last.year())
            .map(|year| cabo::file_for(path, year))
            .filter(|other| other != path && other.is_file())
        {
            texts.push((other.clone(), files::read_text(&other, FILE_LIMIT_MIB)?));
        }
    }
    let mut by_date = BTreeMap::<NaiveDate, (&Path, Record)>::new();
    for (path, text) in &texts {
        for mut record in records(path, text, first.year())? {
            if let Some((_, earlier)) =
                by_date.get(&record.date).filter(|(_, earlier)| earlier.weather != record.weather)
            {
                record.weather = Err(format!("line {} gives other values for the same date", earlier.line));
            }
            by_date.insert(record.date, (path, record));
        }
    }

    let refuse = |problem: String| Error::input(path.display(), problem);
    let (Some(start), Some(end)) = (by_date.keys().next(), by_date.keys().next_back()) else {
        return Err(refuse("there are no days of weather below the header".to_owned()));
    };
    if first < *start || last > *end {
        return Err(refuse(format!(
            "the weather covers {start} to {end}, but the run needs {first} to {last}; change `sowing` or `days`"
        )));
    }
    let day = |date| {
        let (path, record) = by_date
            .get(&date)
            .ok_or_else(|| refuse(format!("{date} is missing; the run needs every day")))?;
        record
            .weather
            .clone()
            .map_err(|problem| Error::at_line(path, record.line, format!("{date}: {problem}")))
    };
    let spare = first.iter_days().skip(days).take(SPARE_DAYS).map(&day).take_while(Result::is_ok);
    first.iter_days().take(days).map(&day).chain(spare).collect()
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

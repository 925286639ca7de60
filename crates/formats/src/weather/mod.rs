//! Recorded weather, as the days that a run needs.

mod air;
mod cabo;
mod columns;
mod day;
mod dssat;
mod epw;
mod fixed_columns;
mod height;
mod names;
mod optional_columns;
mod preamble;
mod readings;
mod summer_time;
mod table;
mod variables;
mod warnings;

use std::{
    collections::BTreeMap,
    fmt::Write,
    io::ErrorKind,
    path::{Path, PathBuf},
    rc::Rc,
};

pub use air::saturation_kpa;
use chrono::{Datelike, Days, NaiveDate};
pub use columns::{Content, NamedColumn};
use crownshy_base::{
    Files,
    error::{Error, Result},
};
pub use day::{ChamberDay, DayWeather};
use readings::Values;
pub use variables::{Optional, Variable};
pub use warnings::warnings_about;

use super::{delimited::with_plain_line_ends, table::is_workbook};
use crate::decoding;

const FILE_LIMIT_MIB: u64 = 64;
/// With these, a saved run can be made longer.
const SPARE_DAYS: usize = 36_600;

/// What a scene asks of a weather file.
pub struct Request<'a> {
    pub first: NaiveDate,
    pub days: usize,
    pub latitude_deg: f64,
    pub columns: &'a [NamedColumn],
}

impl Request<'_> {
    fn last(&self) -> NaiveDate {
        self.first + Days::new(self.days.saturating_sub(1) as u64)
    }

    /// The days of the run, and then the spare ones.
    fn dates(&self) -> impl Iterator<Item = NaiveDate> {
        self.first.iter_days().take(self.days + SPARE_DAYS)
    }
}

/// One day of a file. A faulty day matters only to a run that needs it.
#[derive(Clone)]
struct Record {
    path: Rc<Path>,
    line: usize,
    date: NaiveDate,
    values: Result<Values, String>,
    /// What was assumed to complete the day, if anything was.
    filling: Option<&'static str>,
}

impl Record {
    fn new(path: &Rc<Path>, line: usize, date: NaiveDate, values: Result<Values, String>) -> Self {
        Self { path: path.clone(), line, date, values, filling: None }
    }
}

/// All that one file holds.
#[derive(Default)]
struct Recording {
    records: Vec<Record>,
    is_recorded: Optional<bool>,
    latitude_deg: Option<f64>,
    warnings: Vec<String>,
    /// For a format with a file to a year: the names that another year's file may have.
    other_years: Option<fn(&Path, i32) -> Vec<PathBuf>>,
    /// Whether a scene could name other units for it.
    is_table: bool,
}

impl Recording {
    /// The content tells the format, since a CABO file's extension is its year and users rename the others.
    fn parse(path: &Path, bytes: &[u8], request: &Request) -> Result<Self> {
        let text = String::from_utf8_lossy(if is_workbook(bytes) { &[] } else { bytes });
        let (text, shared) = (&with_plain_line_ends(&text), &Rc::from(path));
        let mut recording = if dssat::is_format(text) {
            dssat::read(shared, text, request.first.year())?
        } else if epw::is_format(text) {
            epw::read(shared, text, request)?
        } else if let Some(site) = cabo::site(text) {
            cabo::read(shared, text, site)?
        } else {
            return table::read(path, bytes, request);
        };
        if !request.columns.is_empty() {
            recording
                .warnings
                .push("the format fixes its columns, so `weather_columns` does not act".to_owned());
        }
        Ok(recording)
    }

    fn take_days(&mut self) -> BTreeMap<NaiveDate, Record> {
        let mut by_date = BTreeMap::<NaiveDate, Record>::new();
        for mut record in self.records.drain(..) {
            if let Some(earlier) = by_date.get(&record.date).filter(|earlier| earlier.values != record.values)
            {
                let line = earlier.line;
                let place = match earlier.path == record.path {
                    true => format!("line {line}"),
                    false => format!("{}, line {line},", earlier.path.display()),
                };
                record.values = match (&earlier.values, record.values) {
                    (Ok(a), Ok(b)) if a.needed() == b.needed() => Ok(a.agreed_with(b)),
                    _ => Err(format!("{place} gives other values for the same date")),
                };
            }
            by_date.insert(record.date, record);
        }
        by_date
    }
}

/// Adds the days that the station's other files have, as far as they follow on from the run.
fn add_other_years(
    files: &dyn Files,
    (by_date, is_recorded): (&mut BTreeMap<NaiveDate, Record>, &mut Optional<bool>),
    files_for: impl Fn(i32) -> Vec<PathBuf>,
    request: &Request,
) -> Result<()> {
    let mut year_tried = None;
    for date in request.dates() {
        let is_spare = date > request.last();
        if !by_date.contains_key(&date) && year_tried.replace(date.year()) != Some(date.year()) {
            for path in files_for(date.year()) {
                match decoding::read_bytes(files, &path, FILE_LIMIT_MIB)
                    .and_then(|bytes| Recording::parse(&path, &bytes, request))
                {
                    Ok(mut other) => {
                        *is_recorded = is_recorded.or(other.is_recorded);
                        for (date, record) in other.take_days() {
                            by_date.entry(date).or_insert(record);
                        }
                    }
                    Err(Error::Io { cause, .. }) if cause.kind() == ErrorKind::NotFound => {}
                    Err(_) if is_spare => {}
                    Err(error) => return Err(error),
                }
            }
        }
        if is_spare && !by_date.contains_key(&date) {
            break;
        }
    }
    Ok(())
}

/// Every day of a run and up to `SPARE_DAYS` sound ones after it, with what the user should know of the file.
pub fn read_season(
    files: &dyn Files,
    path: &Path,
    request: &Request,
) -> Result<(Vec<DayWeather>, Vec<String>)> {
    let mut recording = Recording::parse(path, &decoding::read_bytes(files, path, FILE_LIMIT_MIB)?, request)?;
    let mut by_date = recording.take_days();
    if let Some(files_for) = recording.other_years {
        let others = |year| files_for(path, year).into_iter().filter(|other| other != path).collect();
        add_other_years(files, (&mut by_date, &mut recording.is_recorded), others, request)?;
    }

    let (first, last) = (request.first, request.last());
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
        let record = by_date
            .get(&date)
            .ok_or_else(|| refuse(format!("{date} is missing; the run needs every day")))?;
        let fault = |problem| Error::at_line(&record.path, record.line, format!("{date}: {problem}"));
        let advice = if recording.is_table { columns::IF_IN_ANOTHER_UNIT } else { "" };
        let weather = record.values.clone().map_err(fault)?.day(recording.is_recorded);
        weather.check().map_err(|problem| fault(problem + advice))
    };
    let spare = request.dates().skip(request.days).map(&day).take_while(Result::is_ok);
    let days = request.dates().take(request.days).map(&day).chain(spare).collect::<Result<_>>()?;

    let filled =
        by_date.range(first..=last).filter_map(|(date, record)| Some(format!("{date} {}", record.filling?)));
    let elsewhere =
        recording.latitude_deg.and_then(|stated| warnings::other_hemisphere(stated, request.latitude_deg));
    let warnings = recording.warnings.into_iter().chain(filled).chain(elsewhere);
    Ok((days, warnings.map(|warning| format!("{}: {warning}", path.display())).collect()))
}

/// Whether a file is meant as weather, whatever it lacks.
pub fn is_in(files: &dyn Files, path: &Path) -> bool {
    let Ok(bytes) = decoding::read_bytes(files, path, FILE_LIMIT_MIB) else { return false };
    let text = String::from_utf8_lossy(if is_workbook(&bytes) { &[] } else { &bytes });
    let text = &with_plain_line_ends(&text);
    dssat::is_format(text)
        || epw::is_format(text)
        || cabo::site(text).is_some()
        || table::names_weather(path, &bytes)
}

/// What a file offers a scene.
pub struct Survey {
    pub days: std::ops::RangeInclusive<NaiveDate>,
    pub latitude_deg: Option<f64>,
    pub has_rain: bool,
}

/// The request settles only what the file leaves open, such as a century.
pub fn survey(files: &dyn Files, path: &Path, request: &Request) -> Result<Survey> {
    let recording = Recording::parse(path, &decoding::read_bytes(files, path, FILE_LIMIT_MIB)?, request)?;
    let dates = || recording.records.iter().filter(|record| record.values.is_ok()).map(|record| record.date);
    let (first, last) = dates()
        .min()
        .zip(dates().max())
        .ok_or_else(|| Error::input(path.display(), "it has no sound day of weather"))?;
    Ok(Survey {
        days: first..=last,
        latitude_deg: recording.latitude_deg,
        has_rain: recording.is_recorded[Variable::Rain],
    })
}

/// The plainest file that reads back as `season`.
pub fn to_csv(first: NaiveDate, season: &[DayWeather]) -> String {
    let is_recorded = |&variable: &Variable| season.iter().any(|day| day.is_recorded[variable]);
    let columns = Vec::from_iter(
        Variable::NEEDED.into_iter().chain(Variable::OPTIONAL.iter().copied().filter(is_recorded)),
    );
    let mut text = format!("date,{}\n", Vec::from_iter(columns.iter().map(|column| column.name())).join(","));
    for (date, day) in first.iter_days().zip(season) {
        let cells = columns
            .iter()
            .map(|&column| day.value(column).map(|value| value.to_string()).unwrap_or_default());
        let _ = writeln!(text, "{date},{}", Vec::from_iter(cells).join(","));
    }
    text
}

#[cfg(test)]
mod tests;

//! EnergyPlus weather: eight lines about the site, and then a row for each hour, stamped at its end.

use std::{collections::HashMap, path::Path, rc::Rc};

use chrono::{Datelike, NaiveTime, TimeDelta};
use crownshy_base::error::{Error, Result};

use super::{
    Record, Recording, Request, Variable, air,
    fixed_columns::FixedColumns,
    readings::{Reading, check_flux, into_days, value},
};
use crate::{
    dates,
    delimited::{Row, Separator, number, rows},
};

const HEADER_LINES: usize = 8;
/// What stands for a missing value.
const NO_TEMPERATURE: f64 = 99.9;
const NO_RADIATION: f64 = 9999.0;
/// The standard of weather stations, which EnergyPlus assumes.
const WIND_HEIGHT_M: f64 = 10.0;
/// The sources that the LOCATION line names for typical years.
const TYPICAL_SOURCES: [&str; 7] = ["TMY", "IWEC", "CWEC", "TRY", "CSWD", "SWERA", "RMY"];
/// A typical year is read as this one, which has room for 29 February.
const LEAP_YEAR: &str = "2000";

pub(super) fn is_format(text: &str) -> bool {
    let starts = |line: &str, word: &str| line.trim_start_matches('"').to_uppercase().starts_with(word);
    let mut lines = text.lines().filter(|line| !line.trim().is_empty()).take(2 * HEADER_LINES);
    lines.any(|line| starts(line, "LOCATION")) && lines.any(|line| starts(line, "DATA PERIODS"))
}

fn field(row: &Row, (index, mark): (usize, f64), name: &str) -> Result<f64, String> {
    value(row.cell(index), name)
        .and_then(|value| if value < mark { Ok(value) } else { Err(format!("{name} is missing")) })
}

pub(super) fn read(path: &Rc<Path>, text: &str, request: &Request) -> Result<Recording> {
    let rows = || rows(text, Separator::Mark(b','));
    let line = |word: &str| rows().take(2 * HEADER_LINES).find(|row| row.cell(0).eq_ignore_ascii_case(word));
    let whole = |row: &Row, index| number(row.cell(index), "").map_or(0, |value| i64::from(value as i32));
    let hours = || rows().filter(|row| row.cell(0).starts_with(|c: char| c.is_ascii_digit()));
    let location = line("LOCATION");
    let per_hour = line("DATA PERIODS").map_or(1, |row| whole(&row, 2));
    if !(1..=60).contains(&per_hour) {
        return Err(Error::input(path.display(), "DATA PERIODS must give from 1 to 60 records an hour"));
    }
    let step_s = 3600 / per_hour;

    // In a record, the year changes only when January comes.
    let mut months: Vec<_> = hours().map(|row| (whole(&row, 0), whole(&row, 1))).collect();
    months.dedup_by_key(|month| month.1);
    let source = location.as_ref().map_or(String::new(), |row| row.cell(4).to_uppercase());
    let is_typical = TYPICAL_SOURCES.iter().any(|name| source.contains(name))
        || months.windows(2).any(|pair| pair[1].0 != pair[0].0 + i64::from(pair[1].1 == 1));

    let (mut columns, mut readings, mut warnings) =
        (FixedColumns::new(|variable| variable.epw), Vec::new(), Vec::new());
    let hours = Vec::from_iter(hours());
    let is_recorded =
        columns.without_placeholders(|index| hours.iter().map(move |row| row.cell(index)), &mut warnings);
    columns.scale(Variable::Wind, air::wind_at_2_m_share(WIND_HEIGHT_M).expect("it is within the profile"));
    let [(dry_bulb, _), (sun, sun_unit)] =
        [Variable::Temperature, Variable::Srad].map(|variable| columns.of(variable));
    for row in &hours {
        let refuse = |problem: String| Error::at_line(path, row.line, problem);
        let year = if is_typical { LEAP_YEAR } else { row.cell(0) };
        let Some(date) = dates::numbered(&[year, row.cell(1), row.cell(2)]).map_err(refuse)? else {
            continue;
        };
        let (hour, minute) = (whole(row, 3), whole(row, 4));
        if !(1..=24).contains(&hour) || !(0..=60).contains(&minute) {
            return Err(refuse("the hour must be from 1 to 24, and the minute from 0 to 60".to_owned()));
        }
        let values = || {
            let air_c = field(row, (dry_bulb, NO_TEMPERATURE), "the dry bulb temperature")?;
            let w_m2 = field(row, (sun, NO_RADIATION), "the global horizontal radiation (srad_mj_m2)")?;
            let srad_mj_m2 = check_flux(sun_unit.convert(w_m2, step_s as f64), step_s)?;
            Ok(columns.values([air_c, air_c, srad_mj_m2], |column| row.cell(column), step_s))
        };
        let minute = if per_hour == 1 { 0 } else { (minute + 59) % 60 };
        let time = date.and_time(NaiveTime::MIN) + TimeDelta::minutes((hour - 1) * 60 + minute);
        readings.push(Reading { line: row.line, time, values: values() });
    }
    let mut recording = Recording {
        records: into_days(path, readings, step_s),
        latitude_deg: location.and_then(|row| row.cell(6).parse().ok()),
        is_recorded,
        warnings,
        ..Recording::default()
    };
    for &variable in Variable::OPTIONAL.iter().filter(|variable| !variable.is_estimated()) {
        let mut values = recording
            .records
            .iter()
            .filter_map(|record| record.values.as_ref().ok()?.optional[variable])
            .peekable();
        let has_any = values.peek().is_some();
        recording.is_recorded[variable] = values.any(|value| value != 0.0);
        if has_any && !recording.is_recorded[variable] {
            recording.warnings.push(format!(
                "{}, since it is 0 in every hour, as where none was recorded",
                variable.left_out()
            ));
        }
    }
    if is_typical {
        recording.records = every_year(&recording.records, request);
        recording.warnings.push("this is a typical year, not a record, so it serves for any year".to_owned());
    }
    Ok(recording)
}

fn every_year(year: &[Record], request: &Request) -> Vec<Record> {
    let by_day: HashMap<_, _> =
        year.iter().map(|record| ((record.date.month(), record.date.day()), record)).collect();
    let day = |date: chrono::NaiveDate| match by_day.get(&(date.month(), date.day())) {
        Some(&record) => Some(Record { date, ..record.clone() }),
        None if (date.month(), date.day()) == (2, 29) => {
            let filling = Some("is not in a typical year, and repeats 28 February");
            Some(Record { date, filling, ..(*by_day.get(&(2, 28))?).clone() })
        }
        None => None,
    };
    request.dates().filter_map(day).collect()
}

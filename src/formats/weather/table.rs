//! Daily weather as a delimited table: a plain one, or NASA POWER's.

use std::path::Path;

use chrono::NaiveDate;

use super::{Record, calendar_date, day_weather};
use crate::{
    error::{Error, Result, excerpt},
    formats::{
        dates::Readings,
        delimited::{Column, Table},
    },
};

const PLAIN: [Column; 3] =
    [("tmin_c", &["tmin"]), ("tmax_c", &["tmax"]), ("srad_mj_m2", &["srad_mj_m", "srad"])];
const POWER: [Column; 3] = [("T2M_MIN", &[]), ("T2M_MAX", &[]), ("ALLSKY_SFC_SW_DWN", &[])];
/// POWER gives sunlight in a unit that depends on the user community. Each with its worth in MJ/m² a day.
const POWER_UNITS: [(&str, f64); 6] =
    [("mj", 1.0), ("kw-hr", 3.6), ("kwh", 3.6), ("wh", 0.0036), ("w m", 0.0864), ("w/m", 0.0864)];

/// A row's line, its date if it has one, and its weather.
type Dated = (usize, Option<NaiveDate>, Result<[f64; 3], String>);

pub(super) fn plain_records(path: &Path, text: &str) -> Result<Vec<Record>> {
    records(path, text, PLAIN, 1.0)
}

pub(super) fn power_records(path: &Path, text: &str) -> Result<Vec<Record>> {
    let described = text
        .lines()
        .map(str::to_lowercase)
        .find(|line| line.contains("allsky_sfc_sw_dwn") && line.contains('('));
    let unit = described.as_ref().and_then(|line| line.rsplit('(').next());
    let unknown_unit =
        "the header does not give the unit of ALLSKY_SFC_SW_DWN; keep the lines from -BEGIN HEADER- on";
    let factor = POWER_UNITS
        .iter()
        .find(|known| unit.is_some_and(|unit| unit.starts_with(known.0)))
        .map(|known| known.1);
    // A missing column is the more useful thing to hear of.
    let records = records(path, text, POWER, factor.unwrap_or(1.0))?;
    factor.map(|_| records).ok_or_else(|| Error::input(path.display(), unknown_unit))
}

fn records(
    path: &Path,
    text: &str,
    [tmin, tmax, srad]: [Column; 3],
    srad_factor: f64,
) -> Result<Vec<Record>> {
    let (year, month, day): (Column, Column, Column) = (("year", &[]), ("month", &["mo"]), ("day", &["dy"]));
    let by_date = || Table::parse(path, text, [tmin, tmax, srad, ("date", &["yyyymmdd"])]);
    let rows = if let Ok(table) = by_date() {
        with_written_dates(path, table, [tmin.0, tmax.0, srad.0])?
    } else if let Ok(table) = Table::parse(path, text, [tmin, tmax, srad, year, month, day]) {
        with_numbered_dates(path, table, [tmin.0, tmax.0, srad.0])?
    } else if let Ok(table) = Table::parse(path, text, [tmin, tmax, srad, year, ("doy", &["day", "yday"])]) {
        with_numbered_dates(path, table, [tmin.0, tmax.0, srad.0])?
    } else {
        Table::parse(path, text, [tmin, tmax, srad])?;
        return by_date().map(|_| Vec::new());
    };
    let record = |(line, date, values): Dated| {
        Some(Record {
            line,
            date: date?,
            weather: values.and_then(|values| day_weather(values, srad_factor)),
        })
    };
    Ok(rows.into_iter().filter_map(record).collect())
}

fn with_numbered_dates<const N: usize>(path: &Path, table: Table<N>, names: [&str; 3]) -> Result<Vec<Dated>> {
    let rows = table.rows.iter().filter(|row| row.cells[3].starts_with(|c: char| c.is_ascii_digit()));
    rows.map(|row| {
        let date =
            calendar_date(&row.cells[3..]).map_err(|problem| Error::at_line(path, row.line, problem))?;
        Ok((row.line, Some(date), row.numbers(names)))
    })
    .collect()
}

/// Reads the whole column one way: a single day above 12 settles the order of day and month.
fn with_written_dates(path: &Path, mut table: Table<4>, names: [&str; 3]) -> Result<Vec<Dated>> {
    // Rows without a digit in their date are blanks, units, notes and totals.
    table.rows.retain(|row| row.cells[3].contains(|c: char| c.is_ascii_digit()));
    let readings: Vec<Readings> = table.rows.iter().map(|row| Readings::of(&row.cells[3])).collect();
    let day_first =
        readings.iter().any(|reading| reading.day_first.is_some() && reading.month_first.is_none());
    let month_first =
        readings.iter().any(|reading| reading.month_first.is_some() && reading.day_first.is_none());
    let mut rows = Vec::new();
    for (row, reading) in table.rows.iter().zip(readings) {
        let settled = match (day_first, month_first) {
            (true, false) => reading.day_first,
            (false, true) => reading.month_first,
            _ => None,
        };
        let date = match settled.map_or_else(|| reading.certain(), Ok) {
            Ok(date) => Some(date),
            // A footnote.
            Err(_) if row.cells[3].starts_with(char::is_alphabetic) && row.cells[0].is_empty() => None,
            Err(problem) => {
                return Err(Error::at_line(
                    path,
                    row.line,
                    format!("the date \"{}\" {problem}", excerpt(&row.cells[3])),
                ));
            }
        };
        rows.push((row.line, date, row.numbers(names)));
    }
    Ok(rows)
}

//! Daily weather as a plain table.

use std::path::Path;

use chrono::NaiveDate;

use super::{DayWeather, Record};
use crate::{
    error::{Error, Result, excerpt},
    formats::{
        dates::Readings,
        delimited::{Column, Row, Table},
    },
};

const COLUMNS: [Column; 4] =
    [("date", &[]), ("tmin_c", &["tmin"]), ("tmax_c", &["tmax"]), ("srad_mj_m2", &["srad_mj_m", "srad"])];
const MISSING_AT_OR_BELOW: f64 = -99.0;

pub(super) fn records(path: &Path, text: &str) -> Result<Vec<Record>> {
    let mut rows = Table::parse(path, text, COLUMNS)?.rows;
    // Rows without a digit in their date are blanks, units, notes and totals.
    rows.retain(|row| row.cells[0].contains(|c: char| c.is_ascii_digit()));
    let dates =
        read_dates(path, &rows.iter().map(|row| (row.line, row.cells[0].as_str())).collect::<Vec<_>>())?;
    let records = rows
        .iter()
        .zip(dates)
        .filter_map(|(row, date)| Some(Record { line: row.line, date: date?, weather: weather(row) }));
    Ok(records.collect())
}

fn weather(row: &Row<4>) -> Result<DayWeather, String> {
    let value = |column: usize| match (row.number(column, COLUMNS[column].0)?, COLUMNS[column].0) {
        (value, name) if value <= MISSING_AT_OR_BELOW => Err(format!("{name} is missing")),
        (value, _) => Ok(value),
    };
    DayWeather { tmin_c: value(1)?, tmax_c: value(2)?, srad_mj_m2: value(3)? }.check()
}

/// Reads a whole column one way: a single day above 12 settles the order of day and month.
/// Words that are no date, such as a footnote, give `None`.
fn read_dates(path: &Path, cells: &[(usize, &str)]) -> Result<Vec<Option<NaiveDate>>> {
    let readings: Vec<Readings> = cells.iter().map(|(_, cell)| Readings::of(cell)).collect();
    let day_first =
        readings.iter().any(|reading| reading.day_first.is_some() && reading.month_first.is_none());
    let month_first =
        readings.iter().any(|reading| reading.month_first.is_some() && reading.day_first.is_none());
    let read = |(&(line, cell), reading): (&(usize, &str), &Readings)| {
        let settled = match (day_first, month_first) {
            (true, false) => reading.day_first,
            (false, true) => reading.month_first,
            _ => None,
        };
        match settled.map_or_else(|| reading.certain(), Ok) {
            Ok(date) => Ok(Some(date)),
            Err(_) if cell.starts_with(char::is_alphabetic) => Ok(None),
            Err(problem) => {
                Err(Error::at_line(path, line, format!("the date \"{}\" {problem}", excerpt(cell))))
            }
        }
    };
    cells.iter().zip(&readings).map(read).collect()
}

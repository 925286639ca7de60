//! DSSAT's `.WTH`: columns of fixed width under an `@DATE` line, in °C and MJ/m².

use std::{ops::Range, path::Path};

use super::{Record, calendar_date, day_weather};
use crate::{
    error::{Error, Result},
    formats::delimited::number,
};

const NAMES: [&str; 3] = ["TMIN", "TMAX", "SRAD"];

pub(super) fn is_header(line: &str) -> bool {
    line.trim_start()
        .strip_prefix('@')
        .is_some_and(|rest| rest.trim_start().to_uppercase().starts_with("DATE"))
}

/// Each name with its column, which runs from the end of the name before to the end of its own.
fn columns(header: &str) -> Vec<(String, Range<usize>)> {
    let (mut columns, mut start) = (Vec::new(), 0);
    for name in header.split(|c: char| c == '@' || c.is_whitespace()).filter(|name| !name.is_empty()) {
        let end = start + header[start..].find(name).unwrap_or(0) + name.len();
        columns.push((name.to_uppercase(), start..end));
        start = end;
    }
    columns
}

/// A year of two digits is the one nearest to `near_year`.
pub(super) fn records(path: &Path, text: &str, near_year: i32) -> Result<Vec<Record>> {
    let (mut records, mut table) = (Vec::new(), None);
    for (line, content) in (1..).zip(text.lines()) {
        let refuse = |problem: String| Error::at_line(path, line, problem);
        let content = content.split('!').next().unwrap_or_default();
        if content.trim_start().starts_with(['@', '*', '$']) {
            table = is_header(content).then(|| columns(content));
            if let Some(missing) = NAMES.iter().find(|name| {
                table.as_ref().is_some_and(|table| table.iter().all(|column| column.0 != **name))
            }) {
                return Err(refuse(format!("there is no {missing} column")));
            }
        }
        let words: Vec<&str> = content.split_whitespace().collect();
        let (Some(table), Some(stamp)) =
            (&table, words.first().filter(|word| word.starts_with(|c: char| c.is_ascii_digit())))
        else {
            continue;
        };

        let digits = stamp.split(|c: char| !c.is_ascii_digit()).next().unwrap_or_default();
        let (year, day) = digits.split_at(digits.len().saturating_sub(3));
        let year = match year.parse::<i32>().unwrap_or(0) {
            short @ 0..100 => near_year + (short - near_year + 50).rem_euclid(100) - 50,
            full => full,
        };
        let date = calendar_date(&[&year.to_string(), day]).map_err(refuse)?;

        // A blank cell leaves fewer words than columns, and then only position tells them apart.
        let value = |name: &str| {
            let place = table.iter().position(|column| column.0 == name).unwrap_or(0);
            let Range { start, end } = table[place].1;
            let splits_number = |at: usize| {
                content
                    .as_bytes()
                    .get(at - 1..=at)
                    .is_some_and(|pair| pair.iter().all(|byte| b"0123456789.".contains(byte)))
            };
            let cell = match words.get(place).filter(|_| words.len() >= table.len()) {
                Some(word) => word,
                None if splits_number(start.max(1)) || splits_number(end) => {
                    return Err(format!("{name} is not under its heading"));
                }
                None => content.get(start..end.min(content.len())).unwrap_or_default(),
            };
            // A letter beside a value flags how it was obtained.
            number(cell.trim_matches(|c: char| c.is_ascii_alphabetic() || c.is_whitespace()), name)
        };
        let [tmin, tmax, srad] = NAMES.map(value);
        records.push(Record { line, date, weather: (|| day_weather([tmin?, tmax?, srad?], 1.0))() });
    }
    Ok(records)
}

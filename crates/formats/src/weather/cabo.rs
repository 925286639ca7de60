//! CABO files from Wageningen: one for each year, with a line about the site and then nine columns.

use std::{
    path::{Path, PathBuf},
    rc::Rc,
};

use crownshy_base::error::{Error, Result};

use super::{
    Optional, Record, Recording, Variable,
    fixed_columns::FixedColumns,
    readings::{Angstrom, DAY_S, value},
};
use crate::dates;

/// A line with this station number holds the quality codes of a day.
const STATUS_STATION: f64 = -999.0;

fn data_lines(text: &str) -> impl Iterator<Item = (usize, Vec<&str>)> {
    let lines = (1..).zip(text.lines()).map(|(line, content)| {
        let words =
            content.split(|c: char| c.is_whitespace() || c == '\u{1a}').filter(|word| !word.is_empty());
        (line, words.take(10).collect::<Vec<_>>())
    });
    lines.filter(|(_, words)| words.first().is_some_and(|first| !first.starts_with(['*', '!'])))
}

/// Longitude, latitude, altitude, and Ångström's A and B.
pub(super) fn site(text: &str) -> Option<[f64; 5]> {
    let numbers: Option<Vec<f64>> = data_lines(text).next()?.1.iter().map(|word| word.parse().ok()).collect();
    numbers?.try_into().ok()
}

/// The extension is the year's last three digits.
fn files_for(path: &Path, year: i32) -> Vec<PathBuf> {
    vec![path.with_extension(format!("{:03}", year % 1000))]
}

/// Codes are single digits.
fn looks_like_codes(words: &[&str]) -> bool {
    let is_code =
        |word: &&str| word.parse().is_ok_and(|code: f64| code.fract() == 0.0 && (0.0..10.0).contains(&code));
    words.iter().skip(3).all(is_code)
}

pub(super) fn read(path: &Rc<Path>, text: &str, [_, latitude_deg, _, a, b]: [f64; 5]) -> Result<Recording> {
    // Positive coefficients mean that the irradiation's column holds hours of sunshine.
    let angstrom = (a > 0.0 && b > 0.0).then_some(Angstrom { latitude_deg, a, b });
    let (mut records, mut warnings, mut last_was_codes) = (Vec::<Record>::new(), Vec::new(), false);
    let rows = || data_lines(text).skip(1).filter(|(_, words)| words[0].parse() != Ok(STATUS_STATION));
    let mut columns = FixedColumns::new(|variable| variable.cabo);
    let cells = |index: usize| rows().filter_map(move |(_, words)| words.get(index).copied());
    let mut is_recorded = columns.without_placeholders(cells, &mut warnings);
    for (line, words) in rows() {
        let cell = |index: usize| words.get(index).copied().unwrap_or_default();
        let date =
            dates::numbered(&[cell(1), cell(2)]).map_err(|problem| Error::at_line(path, line, problem))?;
        let Some(date) = date else { continue };
        // Some files give their lines of codes the station's own number, so that a date comes twice.
        let is_codes = looks_like_codes(&words);
        if records.last().is_some_and(|last| last.date == date) && is_codes != last_was_codes {
            if is_codes {
                continue;
            }
            records.pop();
        }
        let values = || {
            let stated = |variable| value(cell(columns.of(variable).0), variable.name());
            let ours =
                |variable| stated(variable).map(|value| columns.of(variable).1.convert(value, DAY_S as f64));
            let sunlight = stated(Variable::Srad)?;
            let needed = [
                ours(Variable::Tmin)?,
                ours(Variable::Tmax)?,
                angstrom.map_or(ours(Variable::Srad), |rule| rule.srad_mj_m2(date, sunlight))?,
            ];
            Ok(columns.values(needed, cell, DAY_S))
        };
        records.push(Record::new(path, line, date, values()));
        is_recorded =
            is_recorded.or(Optional::from_fn(|variable| columns.optional(variable, cell, DAY_S).is_some()));
        last_was_codes = is_codes;
    }
    Ok(Recording {
        records,
        is_recorded,
        warnings,
        latitude_deg: Some(latitude_deg),
        other_years: Some(files_for),
        ..Recording::default()
    })
}

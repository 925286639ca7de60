//! CABO files from Wageningen: one for each year, with a line about the site and then nine columns.

use std::{
    path::{Path, PathBuf},
    rc::Rc,
};

use crownshy_base::error::{Error, Result};

use super::{
    Record, Recording,
    readings::{Angstrom, Values, rain, value},
};
use crate::dates;

/// A line with this station number holds the quality codes of a day.
const STATUS_STATION: f64 = -999.0;
const MJ_PER_KJ: f64 = 1e-3;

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
    let (mut records, mut has_rain, mut last_was_codes) = (Vec::<Record>::new(), false, false);
    for (line, words) in data_lines(text).skip(1).filter(|(_, words)| words[0].parse() != Ok(STATUS_STATION))
    {
        let cell = |place: usize| words.get(place).copied().unwrap_or_default();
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
            let sunlight = value(cell(3), "srad_mj_m2")?;
            Ok(Values {
                tmin_c: value(cell(4), "tmin_c")?,
                tmax_c: value(cell(5), "tmax_c")?,
                srad_mj_m2: angstrom
                    .map_or(Ok(sunlight * MJ_PER_KJ), |rule| rule.srad_mj_m2(date, sunlight))?,
                rain_mm: rain(cell(8)),
            })
        };
        records.push(Record::new(path, line, date, values()));
        (has_rain, last_was_codes) = (has_rain || rain(cell(8)).is_some(), is_codes);
    }
    Ok(Recording {
        records,
        has_rain,
        latitude_deg: Some(latitude_deg),
        other_years: Some(files_for),
        ..Recording::default()
    })
}

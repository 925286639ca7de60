//! CABO files from Wageningen: one for each year, with a line about the site and then nine columns.

use std::path::{Path, PathBuf};

use chrono::Datelike;

use super::{MISSING_AT_OR_BELOW, Record, calendar_date, day_weather};
use crate::{
    error::{Error, Result},
    formats::delimited::number,
    light::sun,
};

/// A line with this station number holds the quality codes of the next.
const STATUS_LINE: &str = "-999";
const MJ_PER_KJ: f64 = 1e-3;

fn data_lines(text: &str) -> impl Iterator<Item = (usize, Vec<&str>)> {
    let lines =
        (1..).zip(text.lines()).map(|(line, content)| (line, content.split_whitespace().collect::<Vec<_>>()));
    lines.filter(|(_, words)| words.first().is_some_and(|first| !first.starts_with('*')))
}

/// Longitude, latitude, altitude, and Ångström's A and B.
pub(super) fn site(text: &str) -> Option<[f64; 5]> {
    let numbers: Option<Vec<f64>> = data_lines(text).next()?.1.iter().map(|word| word.parse().ok()).collect();
    numbers?.try_into().ok()
}

/// The same station's file for another year: the extension is the year's last three digits.
pub(super) fn file_for(path: &Path, year: i32) -> PathBuf {
    path.with_extension(format!("{:03}", year % 1000))
}

pub(super) fn records(path: &Path, text: &str, [_, latitude_deg, _, a, b]: [f64; 5]) -> Result<Vec<Record>> {
    let record = |(line, words): (usize, Vec<&str>)| {
        let cell = |place: usize| words.get(place).copied().unwrap_or_default();
        let date =
            calendar_date(&[cell(1), cell(2)]).map_err(|problem| Error::at_line(path, line, problem))?;
        let weather = || {
            let (tmin, tmax, sunlight) = (
                number(cell(4), "the minimum")?,
                number(cell(5), "the maximum")?,
                number(cell(3), "the irradiation")?,
            );
            // Positive coefficients mean that the column holds hours of sunshine, for Ångström's formula.
            if a > 0.0 && b > 0.0 && sunlight > MISSING_AT_OR_BELOW {
                let clearness = a + b * sunlight / sun::day_length_h(latitude_deg, date.ordinal()).max(1e-9);
                return day_weather(
                    [tmin, tmax, clearness * sun::above_atmosphere_mj_m2(latitude_deg, date.ordinal())],
                    1.0,
                );
            }
            day_weather([tmin, tmax, sunlight], MJ_PER_KJ)
        };
        Ok(Record { line, date, weather: weather() })
    };
    data_lines(text).skip(1).filter(|(_, words)| words[0] != STATUS_LINE).map(record).collect()
}

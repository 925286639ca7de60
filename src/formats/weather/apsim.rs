//! APSIM's `.met`: constants, a line of names, a line of units, and rows, in °C and MJ/m².

use std::path::Path;

use super::{Record, calendar_date, day_weather};
use crate::{
    error::{Error, Result},
    formats::{dates::Readings, delimited::number},
};

const NAMES: [&str; 3] = ["mint", "maxt", "radn"];

fn words(line: &str) -> Vec<&str> {
    let content = line.split('!').next().unwrap_or_default();
    content.split(|c: char| c == ',' || c.is_whitespace()).filter(|word| !word.is_empty()).collect()
}

pub(super) fn is_header(line: &str) -> bool {
    !line.contains('=')
        && words(line).iter().any(|word| ["mint", "radn"].iter().any(|name| word.eq_ignore_ascii_case(name)))
}

pub(super) fn records(path: &Path, text: &str) -> Result<Vec<Record>> {
    let mut lines = (1..).zip(text.lines()).skip_while(|(_, line)| !is_header(line));
    let (header_line, header) =
        lines.next().map(|(line, content)| (line, words(content))).unwrap_or_default();
    let place = |name: &str| header.iter().position(|word| word.eq_ignore_ascii_case(name));
    let needed = |name| {
        place(name).ok_or_else(|| Error::at_line(path, header_line, format!("there is no {name} column")))
    };
    let value_places = [needed(NAMES[0])?, needed(NAMES[1])?, needed(NAMES[2])?];
    let date_places = match (place("year"), place("month"), place("day")) {
        (Some(year), Some(month), Some(day)) => vec![year, month, day],
        (Some(year), None, Some(day)) => vec![year, day],
        _ => vec![needed("date")?],
    };

    let mut records = Vec::new();
    for (line, cells) in lines.map(|(line, content)| (line, words(content))) {
        if cells.first().is_none_or(|first| first.starts_with('(')) {
            continue;
        }
        let cell = |place: usize| cells.get(place).copied().unwrap_or_default();
        let date = match date_places[..] {
            // APSIM is Australian, and puts the day first.
            [only] => Readings::of(cell(only)).day_first.ok_or_else(|| "the date is not valid".to_owned()),
            _ => calendar_date(&date_places.iter().map(|&place| cell(place)).collect::<Vec<_>>()),
        };
        let weather = || {
            if cells.len() != header.len() {
                return Err(format!("the row has {} values under {} names", cells.len(), header.len()));
            }
            let [tmin, tmax, srad] = [0, 1, 2].map(|i| number(cell(value_places[i]), NAMES[i]));
            day_weather([tmin?, tmax?, srad?], 1.0)
        };
        records.push(Record {
            line,
            date: date.map_err(|problem| Error::at_line(path, line, problem))?,
            weather: weather(),
        });
    }
    Ok(records)
}

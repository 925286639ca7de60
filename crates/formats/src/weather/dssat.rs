//! DSSAT's `.WTH`: columns of fixed width under an `@DATE` line, in °C, MJ/m² and mm.

use std::{
    ops::Range,
    path::{Path, PathBuf},
    rc::Rc,
};

use crownshy_base::error::{Error, Result};

use super::{
    Optional, Record, Recording, Variable,
    readings::{DAY_S, FixedColumns, Values, value},
};
use crate::{dates, delimited::is_blank};

const HEADER_WITHIN_LINES: usize = 500;
const COLUMN_WIDTH: usize = 6;
const COLUMN_LIMIT: usize = 100;

fn is_used(name: &str) -> bool {
    Variable::ALL.iter().any(|variable| variable.declared().dssat.is_some_and(|column| column.0 == name))
}

fn is_header(line: &str) -> bool {
    line.trim_start()
        .strip_prefix('@')
        .is_some_and(|rest| rest.trim_start().to_uppercase().starts_with("DATE"))
}

pub(super) fn is_format(text: &str) -> bool {
    text.lines().take(HEADER_WITHIN_LINES).any(is_header)
}

/// A name is four letters for the station, two digits of the first year, and two for how many years it has.
fn files_for(path: &Path, year: i32) -> Vec<PathBuf> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let stem = name.find('.').unwrap_or(name.len());
    let is_dated = |digits: &str| digits.bytes().all(|byte| byte.is_ascii_digit());
    if stem != 8 || !name.get(4..8).is_some_and(is_dated) {
        return Vec::new();
    }
    let named =
        |years: &str| path.with_file_name(format!("{}{:02}{years}{}", &name[..4], year % 100, &name[8..]));
    let mut files = vec![named(&name[6..8]), named("01")];
    files.dedup();
    files
}

/// The names of an `@` line, each with the place where it ends.
struct Header(Vec<(String, usize)>);

impl Header {
    fn new(line: &str) -> Self {
        let (mut columns, mut end) = (Vec::new(), 0);
        let names = line.split(|c: char| c == '@' || c.is_whitespace()).filter(|name| !name.is_empty());
        for name in names.take(COLUMN_LIMIT) {
            end += line[end..].find(name).unwrap_or(0) + name.len();
            columns.push((name.to_uppercase(), end));
        }
        Self(columns)
    }

    fn index_of(&self, name: &str) -> Option<usize> {
        self.0.iter().position(|column| column.0 == name)
    }

    /// Where a row's numbers stand, up to any note. They may touch, and a letter beside one flags its source.
    fn numbers(&self, row: &str) -> Vec<Range<usize>> {
        let (bytes, mut found, mut at) = (row.as_bytes(), Vec::new(), 0);
        let run = |from: usize, test: fn(&u8) -> bool| {
            from + bytes[from..].iter().take_while(|byte| test(byte)).count()
        };
        while at < bytes.len() && found.len() < COLUMN_LIMIT {
            let word = at..run(at, u8::is_ascii_alphabetic);
            let mut number =
                at..run(at + usize::from(bytes[at] == b'-'), |byte| b"0123456789.,".contains(byte));
            if row.get(number.clone()).is_some_and(|text| text.matches('.').count() > 1) {
                let mut ends = self.0.iter().map(|column| column.1);
                number.end = ends.find(|&end| end > at + 1 && end < number.end).unwrap_or(number.end);
            }
            if word.len() > 1 && !is_blank(&row[word.clone()]) {
                break;
            }
            let cell = if word.len() > 1 { word } else { number };
            at = cell.end.max(at + 1);
            found.extend((!cell.is_empty()).then_some(cell));
        }
        found
    }

    /// The cell under each name. A blank one leaves fewer numbers than names, and then only position tells
    /// them apart. `usual` is the most numbers that a row of the file has.
    fn cells<'a>(&self, row: &'a str, usual: usize) -> Option<Vec<&'a str>> {
        let numbers = self.numbers(row);
        let by_position = || {
            let (mut cells, mut next, mut astray) = (vec![""; self.0.len()], 1, Vec::new());
            let table_end = self.0.last()?.1;
            for number in numbers.iter().skip(1).take_while(|number| number.start <= table_end) {
                match self.0[next..].iter().position(|column| column.1.abs_diff(number.end) <= 1) {
                    Some(skipped) => {
                        cells[next + skipped] = &row[number.clone()];
                        next += skipped + 1;
                    }
                    None => astray.push(self.0.partition_point(|column| column.1 < number.end)),
                }
            }
            // A value between two names belongs to one that has none, and does no harm if that is not used.
            let is_harmless = |&after: &usize| {
                let owners =
                    (after.saturating_sub(1).max(1)..=after).filter(|&index| cells.get(index) == Some(&""));
                let are_used = Vec::from_iter(owners.map(|index| is_used(&self.0[index].0)));
                !are_used.is_empty() && !are_used.contains(&true)
            };
            astray.iter().all(is_harmless).then_some(cells)
        };
        let has_no_gap = numbers.windows(2).all(|pair| pair[1].start - pair[0].end < COLUMN_WIDTH);
        let in_order = || numbers.iter().map(|number| &row[number.clone()]).collect();
        let is_complete = numbers.len() >= self.0.len() || (has_no_gap && numbers.len() == usual);
        match numbers.len() >= self.0.len() && has_no_gap {
            true => Some(in_order()),
            false => by_position().or_else(|| is_complete.then(in_order)),
        }
    }
}

/// A year of two digits is the one nearest to `near_year`.
pub(super) fn read(path: &Rc<Path>, text: &str, near_year: i32) -> Result<Recording> {
    let mut recording = Recording { other_years: Some(files_for), ..Recording::default() };
    let columns = FixedColumns::new(|variable| variable.dssat);
    let needed = Variable::NEEDED.map(|variable| columns.of(variable).0);
    let lines = || (1..).zip(text.lines().map(|line| line.split('!').next().unwrap_or_default()));
    let is_row = |line: &str| line.trim_start().starts_with(|c: char| c.is_ascii_digit());
    let rows = lines().filter(|(_, line)| is_row(line));
    let usual = rows.map(|(_, row)| Header(Vec::new()).numbers(row).len()).max().unwrap_or(0);
    let (mut days, mut site) = (None, None::<Header>);
    for (line, content) in lines().filter(|(_, content)| !content.trim().is_empty()) {
        let refuse = |problem: String| Error::at_line(path, line, problem);
        if let Some(index) = site.take().and_then(|site| site.index_of("LAT").or(site.index_of("WTHLAT"))) {
            // The station's code, which comes first, may be left blank.
            let words: Vec<&str> = content.split_whitespace().collect();
            let word = words.get(index.saturating_sub(usize::from(words[0].contains('.'))));
            recording.latitude_deg = word.and_then(|word| word.parse().ok());
        }
        if is_header(content) {
            let header = Header::new(content);
            if let Some(missing) = needed.iter().find(|name| header.index_of(name).is_none()) {
                return Err(refuse(format!("there is no {missing} column")));
            }
            let has = |variable| columns.has(variable, |name| header.index_of(name).is_some());
            recording.is_recorded =
                Optional::from_fn(|variable| recording.is_recorded[variable] || has(variable));
            days = Some(header);
        } else if content.trim_start().starts_with(['@', '*', '$']) {
            (days, site) = (None, content.trim_start().starts_with('@').then(|| Header::new(content)));
        }
        let Some(header) = days.as_ref().filter(|_| is_row(content)) else { continue };

        let digits = content.trim_start().split(|c: char| !c.is_ascii_digit()).next().unwrap_or_default();
        let (year, day) = digits.split_at(digits.len().saturating_sub(3));
        let year = match year.parse::<i32>().unwrap_or(0) {
            short @ 0..100 => dates::full_year(short, near_year),
            full => full,
        };
        let Some(date) = dates::numbered(&[&year.to_string(), day]).map_err(refuse)? else { continue };
        let values = || {
            let cells = header.cells(content, usual).ok_or("a value is not under its heading")?;
            let cell =
                |name| header.index_of(name).and_then(|index| cells.get(index).copied()).unwrap_or_default();
            let [tmin, tmax, srad] = needed.map(|name| value(cell(name), name));
            Ok(Values {
                tmin_c: tmin?,
                tmax_c: tmax?,
                srad_mj_m2: srad?,
                optional: columns.optional(cell, DAY_S),
            })
        };
        recording.records.push(Record::new(path, line, date, values()));
    }
    Ok(recording)
}

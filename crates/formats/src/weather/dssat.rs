//! DSSAT's `.WTH`: columns of fixed width under an `@DATE` line, in °C, MJ/m², mm and km/d.

use std::{
    ops::Range,
    path::{Path, PathBuf},
    rc::Rc,
};

use chrono::NaiveDate;
use crownshy_base::error::{Error, Result};

use super::{
    Optional, Record, Recording, Variable, air,
    fixed_columns::FixedColumns,
    readings::{DAY_S, stated, value},
};
use crate::{dates, delimited::is_blank};

const HEADER_WITHIN_LINES: usize = 500;
const COLUMN_WIDTH: usize = 6;
const COLUMN_LIMIT: usize = 100;
/// What a cell holds when a value may be its own or its neighbour's.
const IN_DOUBT: &str = "#";
/// A wind that never reaches this was written in m/s.
const CALM_KM_D: f64 = 20.0;
const KM_D_PER_M_S: f64 = 86.4;

/// Whether a row is faulty if this column's value is in doubt.
fn is_vital(name: &str) -> bool {
    let mut vital = Variable::ALL.iter().filter(|variable| !variable.is_estimated());
    vital.any(|variable| variable.declared().dssat.is_some_and(|column| column.0 == name))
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

    /// Of the first column with one of the names between blanks.
    fn index_of(&self, names: &str) -> Option<usize> {
        self.0.iter().position(|column| names.split(' ').any(|name| column.0 == name))
    }

    /// A number in the line below the header of a site. Its code, which comes first, and others may be left blank.
    fn of_site(&self, row: &str, names: &str) -> Option<f64> {
        let (index, words) = (self.index_of(names)?, Vec::from_iter(row.split_whitespace()));
        let lacks_code = usize::from(words[0].contains('.'));
        let end_of = |word: &str| word.as_ptr().addr() - row.as_ptr().addr() + word.len();
        let in_place = words.iter().find(|word| end_of(word) == self.0[index].1);
        let in_order = words.get(index.saturating_sub(lacks_code));
        let has_blanks = words.len() + lacks_code < self.0.len();
        in_place.filter(|_| has_blanks).or(in_order)?.parse().ok()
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
            let (table_end, mut loose) = (self.0.last()?.1, Vec::new());
            for number in numbers.iter().skip(1).take_while(|number| number.start <= table_end) {
                match self.0[next..].iter().position(|column| column.1.abs_diff(number.end) <= 1) {
                    Some(skipped) => {
                        cells[next + skipped] = &row[number.clone()];
                        loose.extend((self.0[next + skipped].1 != number.end).then_some(next + skipped));
                        next += skipped + 1;
                    }
                    None => astray.push(self.0.partition_point(|column| column.1 < number.end)),
                }
            }
            // In a row that is out of line, what a run can do without must stand just under its name.
            if !astray.is_empty() {
                loose
                    .into_iter()
                    .filter(|&index| !is_vital(&self.0[index].0))
                    .for_each(|index| cells[index] = IN_DOUBT);
            }
            // A value between two names belongs to one that has none, and does no harm if a run can do without that.
            for after in astray {
                let is_free =
                    |&index: &usize| cells.get(index).is_some_and(|cell| ["", IN_DOUBT].contains(cell));
                let owners = Vec::from_iter((after.saturating_sub(1).max(1)..=after).filter(is_free));
                if owners.is_empty() || owners.iter().any(|&index| is_vital(&self.0[index].0)) {
                    return None;
                }
                owners.into_iter().for_each(|index| cells[index] = IN_DOUBT);
            }
            Some(cells)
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

/// A line of weather.
struct Day<'a> {
    line: usize,
    date: NaiveDate,
    header: Rc<Header>,
    cells: Option<Vec<&'a str>>,
    wind_height_m: f64,
}

impl<'a> Day<'a> {
    fn cell(&self, names: &str) -> &'a str {
        let cell = || self.cells.as_ref()?.get(self.header.index_of(names)?).copied();
        cell().unwrap_or_default()
    }
}

/// Some writers leave their wind in m/s, which only a note can confirm.
fn settle_wind(text: &str, days: &[Day], columns: &mut FixedColumns<&str>) -> Result<(), String> {
    let name = columns.of(Variable::Wind).0;
    let mut notes = text.lines().take_while(|line| !is_header(line)).map(str::to_uppercase);
    let most = days.iter().filter_map(|day| stated(day.cell(name))).reduce(f64::max);
    if let Some(most) = most.filter(|&most| most < CALM_KM_D) {
        if !notes.any(|note| note.contains(name) && note.contains("M/S")) {
            return Err(format!(
                "{name} is at most {most}, too little for the format's km/d; if it is in m/s, add the line `! {name} in m/s` at the top"
            ));
        }
        columns.scale(Variable::Wind, KM_D_PER_M_S);
    }
    days.iter().try_for_each(|day| air::wind_at_2_m_share(day.wind_height_m).map(drop))
}

/// A year of two digits is the one nearest to `near_year`.
pub(super) fn read(path: &Rc<Path>, text: &str, near_year: i32) -> Result<Recording> {
    let mut recording = Recording { other_years: Some(files_for), ..Recording::default() };
    let mut columns = FixedColumns::new(|variable| variable.dssat);
    let needed = Variable::NEEDED.map(|variable| columns.of(variable).0);
    let lines = || (1..).zip(text.lines().map(|line| line.split('!').next().unwrap_or_default()));
    let is_row = |line: &str| line.trim_start().starts_with(|c: char| c.is_ascii_digit());
    let rows = lines().filter(|(_, line)| is_row(line));
    let usual = rows.map(|(_, row)| Header(Vec::new()).numbers(row).len()).max().unwrap_or(0);
    let (mut days, mut header, mut site) = (Vec::new(), None, None::<Header>);
    let mut wind_height_m = air::WIND_HEIGHT_M;
    for (line, content) in lines().filter(|(_, content)| !content.trim().is_empty()) {
        let refuse = |problem: String| Error::at_line(path, line, problem);
        if let Some(site) = site.take().filter(|site| site.index_of("LAT WTHLAT").is_some()) {
            recording.latitude_deg = site.of_site(content, "LAT WTHLAT");
            // As in DSSAT itself, a height that is missing is 2 m.
            wind_height_m = site.of_site(content, "WNDHT").filter(|&m| m > 0.0).unwrap_or(air::WIND_HEIGHT_M);
        }
        if is_header(content) {
            let names = Header::new(content);
            if let Some(missing) = needed.iter().find(|name| names.index_of(name).is_none()) {
                return Err(refuse(format!("there is no {missing} column")));
            }
            let has = |variable: Variable| {
                !variable.is_estimated() && columns.has(variable, |name| names.index_of(name).is_some())
            };
            recording.is_recorded = recording.is_recorded.or(Optional::from_fn(has));
            header = Some(Rc::new(names));
        } else if content.trim_start().starts_with(['@', '*', '$']) {
            (header, site) = (None, content.trim_start().starts_with('@').then(|| Header::new(content)));
        }
        let Some(header) = header.as_ref().filter(|_| is_row(content)) else { continue };

        let digits = content.trim_start().split(|c: char| !c.is_ascii_digit()).next().unwrap_or_default();
        let (year, day) = digits.split_at(digits.len().saturating_sub(3));
        let year = match year.parse::<i32>().unwrap_or(0) {
            short @ 0..100 => dates::full_year(short, near_year),
            full => full,
        };
        let Some(date) = dates::numbered(&[&year.to_string(), day]).map_err(refuse)? else { continue };
        days.push(Day {
            line,
            date,
            header: header.clone(),
            cells: header.cells(content, usual),
            wind_height_m,
        });
    }

    let cells = |names| days.iter().map(move |day| day.cell(names)).filter(|&cell| cell != IN_DOUBT);
    recording.is_recorded =
        recording.is_recorded.or(columns.without_placeholders(cells, &mut recording.warnings));
    for &variable in Variable::OPTIONAL.iter().filter(|&&variable| !recording.is_recorded[variable]) {
        let mut names = variable.sources().filter_map(|source| source.declared().dssat);
        if let Some((names, _)) = names.find(|(names, _)| days.iter().any(|day| day.cell(names) == IN_DOUBT))
        {
            let name = names.split(' ').next().unwrap_or_default();
            recording.warnings.push(format!(
                "{}, since no value stands under the heading {name}, and some stand beside it",
                variable.left_out()
            ));
        }
    }
    if recording.is_recorded[Variable::Wind]
        && let Err(problem) = settle_wind(text, &days, &mut columns)
    {
        recording.warnings.push(format!("{}, since {problem}", Variable::Wind.left_out()));
        recording.is_recorded[Variable::Wind] = false;
        columns.leave_out(Variable::Wind);
    }
    for day in &days {
        let values = || {
            day.cells.as_ref().ok_or("a value is not under its heading")?;
            let [tmin, tmax, srad] = needed.map(|name| value(day.cell(name), name));
            let mut columns = columns.clone();
            columns.scale(Variable::Wind, air::wind_at_2_m_share(day.wind_height_m).unwrap_or(1.0));
            Ok(columns.values([tmin?, tmax?, srad?], |names| day.cell(names), DAY_S))
        };
        recording.records.push(Record::new(path, day.line, day.date, values()));
    }
    Ok(recording)
}

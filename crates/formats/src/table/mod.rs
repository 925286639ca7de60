//! Finding the tables in a text file or a workbook, among its titles, units and notes.

mod decimal_marks;
mod headings;
mod long;
mod spelling;

pub mod timeline;
pub mod units;
mod workbook;

use std::{
    path::{Path, PathBuf},
    rc::Rc,
};

use crownshy_base::error::{Error, Result, excerpt};
pub(crate) use headings::Vocabulary;
pub use headings::{Heading, Meaning, Names};
pub use spelling::plain;
pub(crate) use spelling::words;
pub(crate) use workbook::is_workbook;

use super::{
    dates::Readings,
    delimited::{self, Row, Separator, is_blank, number},
};

const MARKS: [u8; 4] = *b",;\t|";
const HEADER_WITHIN_ROWS: usize = 500;
const COLUMN_LIMIT: usize = 1000;
const ROW_LIMIT: usize = 4_000_000;
const TABLE_LIMIT: usize = 1000;
/// One known name may be a word of a title.
const NAMES_IN_A_HEADER: usize = 2;

/// How many different things that the reader wants a row's cells would name.
pub(crate) type Score<'a> = &'a dyn Fn(&[&str]) -> usize;

pub struct Table {
    /// What messages call it: the file, and the sheet if it is on one.
    pub path: PathBuf,
    pub sheet: Option<String>,
    pub header_line: usize,
    pub headings: Vec<Heading>,
    pub rows: Vec<Row>,
    /// The rows of empty cells among and below them.
    pub empty_rows: Vec<Row>,
    /// The first rows of the file or sheet, where a provider describes the site.
    top: Rc<[Row]>,
    separator: Separator,
}

impl Table {
    /// Every table of the file, and at least one. If no row is a header, the likeliest stands in, so
    /// that the caller can say what it lacks.
    pub fn all(path: &Path, bytes: &[u8], score: Score) -> Result<Vec<Self>> {
        Self::as_typed(path, bytes, score)?.into_iter().map(|table| long::widen(table.with_units())).collect()
    }

    /// The same for tables that may hold only words, so that no row is taken for units.
    pub fn as_typed(path: &Path, bytes: &[u8], score: Score) -> Result<Vec<Self>> {
        let score = |row: &Row| {
            let cells: Vec<&str> = row.cells().take(COLUMN_LIMIT).collect();
            score(&cells) + usize::from(long::is_header(&cells))
        };
        let mut tables = Vec::new();
        if is_workbook(bytes) {
            for (name, text) in workbook::sheets(path, bytes)? {
                let path = PathBuf::from(format!("{}, sheet {}", path.display(), excerpt(&name)));
                let found = Self::in_text(&path, &text, Separator::Mark(b'\t'), &score)?;
                tables.extend(found.into_iter().map(|table| Self { sheet: Some(name.clone()), ..table }));
            }
        } else {
            let text = String::from_utf8_lossy(bytes);
            let text = delimited::with_plain_line_ends(&text);
            tables = Self::in_text(path, &text, separator(&text, &score), &score)?;
        }
        if tables.is_empty() {
            return Err(Error::input(path.display(), "the file is empty"));
        }
        tables.iter_mut().for_each(decimal_marks::settle);
        Ok(tables)
    }

    fn in_text(
        path: &Path,
        text: &str,
        separator: Separator,
        score: &dyn Fn(&Row) -> usize,
    ) -> Result<Vec<Self>> {
        let over = |limit: usize, what: &str| {
            Error::input(path.display(), format!("the file is over the limit of {limit} {what}"))
        };
        let top: Rc<[Row]> = delimited::rows(start_of(text), separator).collect();
        let under = |header: &Row| Self {
            path: path.to_owned(),
            sheet: None,
            header_line: header.line,
            headings: header.cells().take(header.width().min(COLUMN_LIMIT)).map(Heading::new).collect(),
            rows: Vec::new(),
            empty_rows: Vec::new(),
            top: top.clone(),
            separator,
        };
        let likeliest = top.iter().filter(|row| !is_data(row) || score(row) >= NAMES_IN_A_HEADER);
        let likeliest = likeliest.min_by_key(|row| std::cmp::Reverse((score(row), row.width())));
        let Some(likeliest) = likeliest.or(top.first()) else { return Ok(Vec::new()) };

        let (mut tables, mut has_data, mut header_score, mut prose) = (Vec::<Self>::new(), false, 0, 0);
        for (count, row) in delimited::rows_and_empty_ones(text, separator).enumerate() {
            if count == ROW_LIMIT {
                return Err(over(ROW_LIMIT, "rows"));
            }
            if row.width() == 0 {
                tables.last_mut().into_iter().for_each(|table| table.empty_rows.push(row.clone()));
                continue;
            }
            let is_data = is_data(&row);
            prose = if is_data { 0 } else { prose + 1 };
            let may_be_header = !is_data && prose < HEADER_WITHIN_ROWS && !(row.is_comment() && has_data);
            let names = if may_be_header { score(&row) } else { 0 };
            // Right below a header, a row that names less is its units or its descriptions.
            let needed = if has_data { NAMES_IN_A_HEADER } else { header_score.max(NAMES_IN_A_HEADER) };
            let last = tables.last().filter(|_| names > 0);
            let repeated = last.map_or(0, |table| table.names_repeated_in(&row));
            if !has_data && last.is_some_and(|table| repeated == table.headings.len()) {
                continue;
            }
            // Of a later table's names, the reader may know only the one that it shares with this table.
            let starts_another = has_data && row.width() > 1 && repeated > 0
                || row.is_dssat_header() && (names > 0 || separator == Separator::Blanks);
            if names >= needed || row.line == likeliest.line || starts_another {
                tables.pop_if(|_| !has_data);
                if tables.len() == TABLE_LIMIT {
                    return Err(over(TABLE_LIMIT, "tables"));
                }
                tables.push(under(&row));
                (has_data, header_score) = (false, names);
            } else if let Some(table) = tables.last_mut() {
                has_data |= is_data;
                table.rows.push(row);
            }
        }
        if !has_data && tables.len() > 1 {
            tables.pop();
        }
        Ok(tables)
    }

    /// Takes the row of units, which stands between the header and the data, or above the header.
    fn with_units(mut self) -> Self {
        let lead = self.rows.iter().take_while(|row| !is_data(row)).count();
        let lead: Vec<Row> = self.rows.drain(..lead).collect();
        // Plots may be called #1 and #2. Among plain numbers, those are rows that were struck out.
        let has_number = |cell: &str| cell.starts_with(|c: char| c.is_ascii_digit());
        let are_numbered = self.headings.first().is_some_and(|first| timeline::part_of(first).is_none())
            && !self.rows.iter().any(|row| has_number(row.cell(0)));
        let is_numbered = |row: &Row| are_numbered && row.cell(0).strip_prefix('#').is_some_and(has_number);
        self.rows.retain(|row| !row.is_comment() || is_numbered(row));
        let states = |row: &Row| row.cells().skip(1).filter(|cell| !is_blank(cell)).count();
        let known = |row: &Row| row.cells().skip(1).filter(|cell| units::is_known(cell)).count();
        let is_spaced = self.separator == Separator::Blanks;
        let is_bracketed = |row: &Row| row.cell(0).starts_with(['(', '[']);
        let is_all_units = |row: &&Row| known(row) > 0 && known(row) == states(row);
        let is_prose =
            |row: &Row| (row.is_comment() || is_spaced && !is_bracketed(row)) && 2 * known(row) < states(row);
        let below = || lead.iter().filter(|row| states(row) > 0 && !is_prose(row));
        let above = self.above().last().filter(is_all_units);
        if let Some(units) = below().find(|row| known(row) > 0).or(below().next()).or(above).cloned() {
            // Between blanks, only brackets can show that the date has no unit.
            let shift = self.headings.len().saturating_sub(units.width());
            let shift = if is_spaced && !is_bracketed(&units) { shift } else { 0 };
            let surplus = units.width().saturating_sub(self.headings.len());
            let surplus = units.cells().take(surplus).take_while(|&cell| cell == "()").count();
            for (heading, unit) in self.headings.iter_mut().skip(shift).zip(units.cells().skip(surplus)) {
                heading.unit_below = unit.trim_matches(['(', ')', '[', ']', '#']).to_owned();
            }
        }
        self
    }

    fn names_repeated_in(&self, row: &Row) -> usize {
        self.headings
            .iter()
            .zip(row.cells())
            .filter(|(heading, cell)| heading.text.eq_ignore_ascii_case(cell))
            .count()
    }

    pub(crate) fn above(&self) -> impl Iterator<Item = &Row> {
        self.top.iter().take_while(|row| row.line < self.header_line)
    }

    /// The index of the column with this name, whatever its letter case and punctuation.
    pub fn index_of(&self, name: &str) -> Option<usize> {
        self.headings.iter().position(|heading| heading.is_called(name))
    }

    /// The names of the columns, for a message.
    pub fn names(&self) -> String {
        listed(self.headings.iter().map(|heading| heading.text.as_str()).filter(|name| !name.is_empty()))
    }

    pub fn check_width(&self, row: &Row) -> Result<(), String> {
        let (values, names) = (row.width(), self.headings.len());
        if self.separator == Separator::Blanks && row.cell_count() != names {
            Err(format!("the row has {values} values under {names} names"))
        } else if values > names && names < COLUMN_LIMIT {
            Err("the row has more values than the header has names; quote any decimal commas".to_owned())
        } else {
            Ok(())
        }
    }

    pub fn refuse(&self, problem: impl std::fmt::Display) -> Error {
        Error::at_line(&self.path, self.header_line, problem)
    }
}

/// A user's names or values, as many as suit a message.
pub fn listed<'a>(items: impl IntoIterator<Item = &'a str>) -> String {
    const MOST: usize = 20;
    let mut items = items.into_iter();
    let shown = items.by_ref().take(MOST).map(excerpt).collect::<Vec<_>>().join(", ");
    match items.count() {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}

/// Whether a row has a number or a date. A 1 alone may be the unit of a ratio.
fn is_data(row: &Row) -> bool {
    let with_digits = || row.cells().filter(|cell| cell.contains(|c: char| c.is_ascii_digit()));
    with_digits().any(|cell| cell != "1" && number(cell, "").is_ok())
        || with_digits().any(|cell| Readings::of(cell).is_date())
}

fn start_of(text: &str) -> &str {
    const LONGEST_BYTES: usize = 1 << 20;
    let text = &text[..text.floor_char_boundary(LONGEST_BYTES)];
    text.match_indices('\n').nth(HEADER_WITHIN_ROWS).map_or(text, |(end, _)| &text[..end])
}

/// The mark under which a row names the most. Blanks come last, since they also part the words of a title.
fn separator(text: &str, score: &dyn Fn(&Row) -> usize) -> Separator {
    let best = |separator| {
        let rows = delimited::rows(start_of(text), separator).filter(|row| !row.cell(0).starts_with('!'));
        rows.map(|row| (score(&row), row.width())).max().unwrap_or_default()
    };
    let is_spaced = || {
        let rows = Vec::from_iter(delimited::rows(start_of(text), Separator::Blanks));
        rows.windows(2).any(|pair| {
            pair[0].cell_count() == pair[1].cell_count()
                && is_data(&pair[1])
                && score(&pair[0]) >= NAMES_IN_A_HEADER
        })
    };
    // A lone column's heading and cells may hold blanks and decimal commas.
    let is_lone = || {
        let rows = Vec::from_iter(delimited::rows(start_of(text), Separator::Mark(b'\t')));
        let is_heading = |row: &Row| !row.cell(0).contains(MARKS.map(char::from)) && score(row) > 0;
        rows.windows(2).any(|pair| is_data(&pair[1]) && is_heading(&pair[0])) && !is_spaced()
    };
    let marks = MARKS.into_iter().rev().map(|mark| (best(Separator::Mark(mark)), Separator::Mark(mark)));
    match marks.max_by_key(|found| found.0) {
        Some(((names, _), mark)) if names >= NAMES_IN_A_HEADER => mark,
        _ if is_lone() => Separator::Mark(b'\t'),
        Some(((_, width), mark))
            if width > 1 && best(Separator::Blanks).0 <= NAMES_IN_A_HEADER && !is_spaced() =>
        {
            mark
        }
        _ if best(Separator::Blanks).1 <= 1 => Separator::Mark(b'\t'),
        _ => Separator::Blanks,
    }
}

//! Tables of delimited text, the way people and spreadsheets save them.

use std::path::Path;

use chrono::NaiveDate;
use csv::{ReaderBuilder, StringRecord, Trim};

use super::dates::Readings;
use crate::error::{Error, Result, excerpt};

const DELIMITERS: [u8; 4] = *b",;\t|";
const HEADER_WITHIN_ROWS: usize = 200;

/// A column's name, and others that it may have. Letter case and punctuation do not matter.
pub(crate) type Column = (&'static str, &'static [&'static str]);

pub(crate) struct Row<const N: usize> {
    pub line: usize,
    /// In the order in which the columns were asked for.
    pub cells: [String; N],
    /// More values than the header has names, as when decimal commas stand between commas.
    overflows: bool,
}

pub(crate) struct Table<const N: usize> {
    pub rows: Vec<Row<N>>,
    /// The names in the header that no column asked for.
    pub unread: Vec<String>,
}

/// No value in our tables needs a thousands separator, so a comma can only be a decimal one.
pub(crate) fn number(cell: &str, name: &str) -> Result<f64, String> {
    match cell.replace(',', ".").replace('−', "-").parse::<f64>() {
        Ok(value) if value.is_finite() => Ok(value),
        _ if cell.is_empty() => Err(format!("{name} is missing")),
        _ => Err(format!("{name} is \"{}\", which is not a number", excerpt(cell))),
    }
}

impl<const N: usize> Row<N> {
    pub fn check_width(&self) -> Result<(), String> {
        let problem = "the row has more values than the header has names; quote any decimal commas";
        if self.overflows { Err(problem.to_owned()) } else { Ok(()) }
    }

    /// The first cells as numbers.
    pub fn numbers<const M: usize>(&self, names: [&str; M]) -> Result<[f64; M], String> {
        self.check_width()?;
        let mut values = [0.0; M];
        for ((value, cell), name) in values.iter_mut().zip(&self.cells).zip(names) {
            *value = number(cell, name)?;
        }
        Ok(values)
    }
}

fn records(text: &str, delimiter: u8) -> impl Iterator<Item = StringRecord> {
    let mut builder = ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true).trim(Trim::All);
    builder.from_reader(text.as_bytes()).into_records().map_while(std::result::Result::ok)
}

fn width(record: &StringRecord) -> usize {
    record.len() - record.iter().rev().take_while(|cell| cell.is_empty()).count()
}

/// The reader's position is that of the empty lines before a record.
fn line_of(text: &str, record: &StringRecord) -> usize {
    let blank_lines = |byte: u64| text.bytes().skip(byte as usize).take_while(|&byte| byte == b'\n').count();
    record.position().map_or(0, |at| at.line() as usize + blank_lines(at.byte()))
}

/// For each column, the places in `record` that name it.
fn places<const N: usize>(record: &StringRecord, columns: &[Column; N]) -> [Vec<usize>; N] {
    let plain =
        |name: &str| name.chars().filter(char::is_ascii_alphanumeric).collect::<String>().to_lowercase();
    let names: Vec<String> = record.iter().map(plain).collect();
    columns.each_ref().map(|(name, others)| {
        let known: Vec<String> = others.iter().chain([name]).map(|name| plain(name)).collect();
        (0..names.len()).filter(|&place| known.contains(&names[place])).collect()
    })
}

impl<const N: usize> Table<N> {
    pub fn parse(path: &Path, text: &str, columns: [Column; N]) -> Result<Self> {
        Self::parse_some(path, text, columns, N)
    }

    /// The header is the first row, under any delimiter, that names the most columns.
    /// Only the first `required` must be there; the cells of any other that is not are empty.
    pub fn parse_some(path: &Path, text: &str, columns: [Column; N], required: usize) -> Result<Self> {
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let refuse = |problem: String| Error::input(path.display(), problem);
        let wanted =
            format!("the table needs the columns {}", columns.map(|column| column.0)[..required].join(", "));
        let candidates = DELIMITERS.into_iter().flat_map(|delimiter| {
            let top = records(&text, delimiter).take(HEADER_WITHIN_ROWS).enumerate();
            top.map(move |(row, record)| (delimiter, row, record.clone(), places(&record, &columns)))
        });
        let header =
            candidates.min_by_key(|(.., places)| places.iter().filter(|found| found.is_empty()).count());
        let (delimiter, header_row, header, places) =
            header.ok_or_else(|| refuse(format!("the file is empty; {wanted}")))?;

        let named = |among: usize, times: fn(usize) -> bool| {
            Vec::from_iter(
                (0..among).filter(|&column| times(places[column].len())).map(|column| columns[column].0),
            )
        };
        if let missing @ [_, ..] = &named(required, |times| times == 0)[..] {
            return Err(refuse(format!("no column is named {}; {wanted}", missing.join(" or "))));
        }
        if let Some(name) = named(N, |times| times > 1).first() {
            return Err(refuse(format!("two columns are named {name}; keep one")));
        }
        let rows = records(&text, delimiter)
            .skip(header_row + 1)
            .filter(|record| !record.as_slice().starts_with('#'))
            .map(|record| Row {
                line: line_of(&text, &record),
                cells: places.each_ref().map(|found| {
                    found.first().and_then(|&place| record.get(place)).unwrap_or_default().to_owned()
                }),
                overflows: width(&record) > width(&header),
            });
        let is_unread = |&(place, name): &(usize, &str)| {
            !name.is_empty() && !places.iter().any(|found| found.contains(&place))
        };
        let unread = header.iter().enumerate().filter(is_unread).map(|(_, name)| excerpt(name)).collect();
        Ok(Self { rows: rows.collect(), unread })
    }
}

impl<const N: usize> Table<N> {
    /// The rows that have a date in `column`. A single day above 12 settles the order of day and month for all.
    pub fn dated_rows(&self, path: &Path, column: usize) -> Result<Vec<(NaiveDate, &Row<N>)>> {
        // Rows without a digit in their date are blanks, units, notes and totals.
        let rows = self.rows.iter().filter(|row| row.cells[column].contains(|c: char| c.is_ascii_digit()));
        let readings: Vec<_> = rows.map(|row| (Readings::of(&row.cells[column]), row)).collect();
        let day_first =
            readings.iter().any(|(reading, _)| reading.day_first.is_some() && reading.month_first.is_none());
        let month_first =
            readings.iter().any(|(reading, _)| reading.month_first.is_some() && reading.day_first.is_none());
        let mut dated = Vec::new();
        for (reading, row) in readings {
            let settled = match (day_first, month_first) {
                (true, false) => reading.day_first,
                (false, true) => reading.month_first,
                _ => None,
            };
            let (text, filled) =
                (&row.cells[column], row.cells.iter().filter(|cell| !cell.is_empty()).count());
            match settled.map_or_else(|| reading.certain(), Ok) {
                Ok(date) => dated.push((date, row)),
                // A footnote.
                Err(_) if text.starts_with(char::is_alphabetic) && filled == 1 => {}
                Err(problem) => {
                    return Err(Error::at_line(
                        path,
                        row.line,
                        format!("the date \"{}\" {problem}", excerpt(text)),
                    ));
                }
            }
        }
        Ok(dated)
    }
}

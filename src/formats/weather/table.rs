//! Daily weather as a table of delimited text, the way spreadsheets save it.

use std::path::Path;

use chrono::NaiveDate;
use csv::{ReaderBuilder, StringRecord, Trim};

use super::{DayWeather, Record};
use crate::{
    error::{Error, Result, excerpt},
    formats::dates::Readings,
};

/// The names that each column may have, in lower case and without punctuation.
const COLUMNS: [(&str, &[&str]); 4] = [
    ("date", &["date"]),
    ("tmin_c", &["tminc", "tmin"]),
    ("tmax_c", &["tmaxc", "tmax"]),
    ("srad_mj_m2", &["sradmjm2", "sradmjm", "srad"]),
];
const DELIMITERS: [u8; 4] = *b",;\t|";
const HEADER_WITHIN_ROWS: usize = 200;
const MISSING_AT_OR_BELOW: f64 = -99.0;

struct Header {
    delimiter: u8,
    row: usize,
    columns: [Option<usize>; COLUMNS.len()],
    width: usize,
    repeated: Option<&'static str>,
}

fn rows(text: &str, delimiter: u8) -> impl Iterator<Item = StringRecord> {
    let mut builder = ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true).trim(Trim::All);
    builder.from_reader(text.as_bytes()).into_records().map_while(std::result::Result::ok)
}

fn width(row: &StringRecord) -> usize {
    row.len() - row.iter().rev().take_while(|cell| cell.is_empty()).count()
}

impl Header {
    fn of(delimiter: u8, row: usize, cells: &StringRecord) -> Self {
        let plain =
            |cell: &str| cell.chars().filter(char::is_ascii_alphanumeric).collect::<String>().to_lowercase();
        let names: Vec<String> = cells.iter().map(plain).collect();
        let places = |known: &[&str]| -> Vec<usize> {
            (0..names.len()).filter(|&i| known.contains(&&*names[i])).collect()
        };
        Self {
            delimiter,
            row,
            columns: COLUMNS.map(|(_, known)| places(known).first().copied()),
            width: width(cells),
            repeated: COLUMNS.iter().find(|(_, known)| places(known).len() > 1).map(|column| column.0),
        }
    }

    /// The first row, under any delimiter, that names the most columns.
    fn find(text: &str) -> Option<Self> {
        let candidates = DELIMITERS.into_iter().flat_map(|delimiter| {
            let top = rows(text, delimiter).take(HEADER_WITHIN_ROWS).enumerate();
            top.map(move |(row, cells)| Self::of(delimiter, row, &cells))
        });
        candidates.min_by_key(|header| header.columns.iter().filter(|column| column.is_none()).count())
    }
}

pub(super) fn records(path: &Path, text: &str) -> Result<Vec<Record>> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let refuse = |problem: String| Error::input(path.display(), problem);
    let wanted = "a weather table needs the columns date, tmin_c, tmax_c and srad_mj_m2";
    let header = Header::find(&text).ok_or_else(|| refuse(format!("the file is empty; {wanted}")))?;
    let [Some(date), Some(tmin), Some(tmax), Some(srad)] = header.columns else {
        let missing = COLUMNS.iter().zip(header.columns).filter(|(_, place)| place.is_none());
        let missing: Vec<&str> = missing.map(|(column, _)| column.0).collect();
        return Err(refuse(format!("no column is named {}; {wanted}", missing.join(" or "))));
    };
    if let Some(name) = header.repeated {
        return Err(refuse(format!("two columns are named {name}; keep one")));
    }

    // Rows without a digit in their date are blanks, units, notes and totals.
    let dated = rows(&text, header.delimiter).skip(header.row + 1).filter(|row| {
        row.get(date)
            .is_some_and(|cell| !cell.starts_with('#') && cell.contains(|c: char| c.is_ascii_digit()))
    });
    let dated: Vec<(usize, StringRecord)> = dated.map(|row| (line_of(&text, &row), row)).collect();
    let dates = read_dates(path, &dated.iter().map(|(line, row)| (*line, &row[date])).collect::<Vec<_>>())?;

    let weather = |row: &StringRecord| {
        if width(row) > header.width {
            return Err(
                "the row has more values than the header has names; quote any decimal commas".to_owned()
            );
        }
        let value = |column, name| number(row.get(column).unwrap_or_default(), name);
        DayWeather {
            tmin_c: value(tmin, "tmin_c")?,
            tmax_c: value(tmax, "tmax_c")?,
            srad_mj_m2: value(srad, "srad_mj_m2")?,
        }
        .check()
    };
    let records = dated
        .iter()
        .zip(dates)
        .filter_map(|((line, row), date)| Some(Record { line: *line, date: date?, weather: weather(row) }));
    Ok(records.collect())
}

/// The reader's position is that of the empty lines before a row.
fn line_of(text: &str, row: &StringRecord) -> usize {
    row.position().map_or(0, |at| {
        at.line() as usize + text.bytes().skip(at.byte() as usize).take_while(|&byte| byte == b'\n').count()
    })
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

/// No daily value reaches a thousand, so a comma can only be a decimal one.
fn number(cell: &str, name: &str) -> Result<f64, String> {
    match cell.replace(',', ".").replace('−', "-").parse::<f64>() {
        Ok(value) if value > MISSING_AT_OR_BELOW => Ok(value),
        Err(_) if !cell.is_empty() => Err(format!("{name} is \"{}\", which is not a number", excerpt(cell))),
        _ => Err(format!("{name} is missing")),
    }
}

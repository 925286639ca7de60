//! Rows of delimited text, the way people, programs and spreadsheets save them.

use std::{borrow::Cow, io::Cursor};

use crownshy_base::error::excerpt;
use csv::{ReaderBuilder, StringRecord};

const NOT_MEASURED: [&str; 14] =
    ["", "na", "n/a", "#n/a", "#div/0!", "nan", "null", "none", "nd", "n.d.", "-", "--", "–", "."];

#[derive(Clone, Copy, PartialEq)]
pub enum Separator {
    Mark(u8),
    /// Any run of blanks. `!` then starts a comment, and DSSAT's `@` a header of fixed widths.
    Blanks,
}

#[derive(Clone)]
pub struct Row {
    pub line: usize,
    cells: StringRecord,
    /// Whether it starts with a quote, as a program writes an empty value and a spreadsheet no empty row.
    pub is_quoted: bool,
}

impl Row {
    pub fn new(line: usize, cells: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        Self { line, cells: cells.into_iter().collect(), is_quoted: false }
    }

    /// Empty past the row's end.
    pub fn cell(&self, index: usize) -> &str {
        self.cells.get(index).unwrap_or_default().trim()
    }

    pub fn cells(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(str::trim)
    }

    /// With the empty cells at its end.
    pub fn cell_count(&self) -> usize {
        self.cells.len()
    }

    /// Up to the last cell that holds something.
    pub fn width(&self) -> usize {
        self.cells.len() - self.cells.iter().rev().take_while(|cell| cell.trim().is_empty()).count()
    }

    pub fn text(&self) -> String {
        self.cells().collect::<Vec<_>>().join(" ")
    }

    /// A formula that failed, such as `#VALUE!` or `#NAME?`, starts no comment.
    pub fn is_comment(&self) -> bool {
        let first = self.cell(0);
        let has_failed =
            first.ends_with(['!', '?']) && !first.contains(|c: char| c.is_lowercase() || c == ' ');
        first.starts_with(['#', '!']) && !is_blank(first) && !(has_failed && self.width() > 1)
    }

    /// Whether it is the `@` line above a block of a DSSAT file.
    pub(crate) fn is_dssat_header(&self) -> bool {
        self.cell(0).starts_with('@') && self.width() > 1
    }

    /// A line that only frames a table, as one is pasted from a chat or a README.
    fn is_frame(&self) -> bool {
        let is_rule = |cell: &str| cell.len() > 2 && cell.chars().all(|c| "-=~:+| ".contains(c));
        self.cell(0).starts_with("```")
            || self.width() > 0 && self.cells().all(|cell| cell.is_empty() || is_rule(cell))
    }
}

/// Whether a cell says that there is no value.
pub fn is_blank(cell: &str) -> bool {
    NOT_MEASURED.iter().any(|mark| mark.eq_ignore_ascii_case(cell))
}

/// Whether a number stands for a missing value among those that cannot be negative: -99, -999.99 and the like.
pub(crate) fn is_missing_mark(value: f64) -> bool {
    value <= -9.0 && value.to_string().chars().all(|c| "-9.".contains(c))
}

/// A number with the marks that group its thousands taken out, if they can be nothing else: `1.290,4`, `1 290`.
pub(crate) fn ungrouped(cell: &str) -> Option<String> {
    const MARKS: [char; 8] = [',', '.', ' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '’'];
    let mark = cell.chars().find(|c| MARKS.contains(c))?;
    let end = cell.find(|c| c != mark && MARKS.contains(&c)).unwrap_or(cell.len());
    let groups: Vec<&str> = cell[..end].trim_start_matches(['-', '−', '+']).split(mark).collect();
    let is_grouped = (1..=3).contains(&groups[0].len())
        && !groups[0].starts_with('0')
        && groups[1..].iter().all(|group| group.len() == 3)
        && groups.iter().all(|group| group.bytes().all(|byte| byte.is_ascii_digit()));
    let may_be_decimal = MARKS[..2].contains(&mark) && groups.len() == 2 && end == cell.len();
    (is_grouped && !may_be_decimal).then(|| cell[..end].replace(mark, "") + &cell[end..])
}

/// Whether a cell such as `1,234` or `1.234` could have a decimal mark or group thousands.
pub(crate) fn has_doubtful_mark(cell: &str) -> bool {
    cell.trim_start_matches('-').split_once([',', '.']).is_some_and(|(whole, rest)| {
        (1..=3).contains(&whole.len())
            && !whole.starts_with('0')
            && rest.len() == 3
            && whole.bytes().chain(rest.bytes()).all(|byte| byte.is_ascii_digit())
    })
}

/// A lone comma is a decimal one. Where it could group thousands, ask `check_comma` first.
pub fn number(cell: &str, name: &str) -> Result<f64, String> {
    let parse = |text: &str| text.replace(',', ".").replace('−', "-").parse::<f64>();
    match parse(cell).or_else(|_| parse(&ungrouped(cell).unwrap_or_default())) {
        Ok(value) if value.is_finite() => Ok(value),
        _ if is_blank(cell) => Err(format!("{name} is missing")),
        _ => Err(format!("{name} is \"{}\", which is not a number", excerpt(cell))),
    }
}

/// Refuses a cell such as `1,234` if it would stay below `most` with a comma that groups thousands.
pub fn check_comma(cell: &str, name: &str, most: f64) -> Result<(), String> {
    let grouped = || cell.replace(',', "").parse().is_ok_and(|value: f64| (0.0..most).contains(&value));
    if cell.contains(',') && has_doubtful_mark(cell) && grouped() {
        return Err(format!("{name} is \"{cell}\", whose comma could be a decimal one or group thousands"));
    }
    Ok(())
}

pub(crate) fn with_plain_line_ends(text: &str) -> Cow<'_, str> {
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n").into() } else { text.into() }
}

/// The rows that hold something. Lines end in `\n`.
pub fn rows(text: &str, separator: Separator) -> impl Iterator<Item = Row> {
    rows_and_empty_ones(text, separator).filter(|row| row.width() > 0)
}

/// Also the rows of empty cells, but no blank line.
pub(crate) fn rows_and_empty_ones(text: &str, separator: Separator) -> impl Iterator<Item = Row> {
    let rows: Box<dyn Iterator<Item = Row>> = match separator {
        Separator::Mark(mark) => Box::new(marked_rows(text, mark)),
        Separator::Blanks => Box::new(spaced_rows(text)),
    };
    rows.filter(|row| (row.width() > 0 || row.cell_count() > 1 || row.is_quoted) && !row.is_frame())
}

fn spaced_rows(text: &str) -> impl Iterator<Item = Row> {
    let mut ends = Vec::new();
    (1..).zip(text.lines()).filter_map(move |(line, text)| {
        if let Some(names) = text.trim_start().strip_prefix('@') {
            ends = word_ends(text).filter(|word| word.0 != "@").map(|word| word.1).collect();
            return Some(Row::new(line, words(&format!("@{}", names.trim_start()))));
        }
        // DSSAT's titles may stand between its blocks.
        if !ends.is_empty() && text.starts_with(['*', '$', '\u{1a}']) {
            return None;
        }
        Some(
            under_names(text, &ends)
                .map_or_else(|| Row::new(line, words(text)), |cells| Row::new(line, cells)),
        )
    })
}

/// The words before any comment, each with the place where it ends.
fn word_ends(line: &str) -> impl Iterator<Item = (&str, usize)> {
    let words = line.split('!').next().unwrap_or_default().split_whitespace();
    words.map(|word| (word, word.as_ptr().addr() - line.as_ptr().addr() + word.len()))
}

/// A row of fixed widths, which may have blank cells and a note behind it. `None` if a value ends where no name does.
fn under_names<'a>(line: &'a str, ends: &[usize]) -> Option<Vec<&'a str>> {
    let (last, mut cells) = (*ends.last()?, Vec::new());
    for (word, end) in word_ends(line).take_while(|(word, end)| end - word.len() <= last) {
        let skipped = ends[cells.len()..].iter().position(|own| own.abs_diff(end) <= 1)?;
        cells.extend(std::iter::repeat_n("", skipped).chain([word]));
    }
    cells.first()?;
    cells.resize(ends.len(), "");
    Some(cells)
}

fn marked_rows(text: &str, mark: u8) -> impl Iterator<Item = Row> + use<> {
    // To the csv crate, a quote after a space opens nothing.
    let mut tight = String::with_capacity(text.len());
    for piece in text.split_inclusive('"') {
        match piece.strip_suffix('"').map(|piece| piece.trim_end_matches(' ')) {
            Some(before) if before.ends_with(char::from(mark)) => tight.extend([before, "\""]),
            _ => tight.push_str(piece),
        }
    }
    let mut builder = ReaderBuilder::new();
    let mut reader =
        builder.delimiter(mark).has_headers(false).flexible(true).from_reader(Cursor::new(tight));
    std::iter::from_fn(move || {
        let mut cells = StringRecord::new();
        reader.read_record(&mut cells).ok().filter(|&found| found)?;
        // The position is that of the empty lines before a record.
        let at = cells.position()?;
        let rest = reader.get_ref().get_ref().as_bytes().get(at.byte() as usize..)?;
        let blank_lines = rest.iter().take_while(|&&byte| byte == b'\n').count();
        let is_quoted = rest.get(blank_lines) == Some(&b'"');
        Some(Row { line: at.line() as usize + blank_lines, cells, is_quoted })
    })
}

/// Quotes and brackets keep words together, and in `Tmin (°C)` the unit stays with its name.
fn words(line: &str) -> Vec<String> {
    let (mut words, mut rest) = (Vec::<String>::new(), line.trim_start());
    let is_units = rest.starts_with(['(', '[']);
    while let Some(first) = rest.chars().next().filter(|&first| first != '!') {
        let closing = ['"', '(', '['].iter().position(|&c| c == first).map(|kind| ['"', ')', ']'][kind]);
        let end = match closing {
            Some(closing) => rest[1..].find(closing).map(|at| at + 2),
            None => rest.find(|c: char| c.is_whitespace() || c == '!'),
        };
        let (word, after) = rest.split_at(end.unwrap_or(rest.len()));
        match words.last_mut().filter(|_| !is_units && matches!(first, '(' | '[')) {
            Some(name) => name.extend([" ", word]),
            None => words.push(word.trim_matches('"').to_owned()),
        }
        rest = after.trim_start();
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thousands_may_be_grouped_wherever_the_marks_can_mean_nothing_else() {
        for text in ["1,290.4", "1.290,4", "1 290,4", "1\u{a0}290,4", "1\u{202f}290.4", "1'290.4", "1290,4"] {
            assert_eq!(number(text, ""), Ok(1290.4), "{text}");
        }
        for text in ["-21,600,000", "−21.600.000", "-21 600 000"] {
            assert_eq!(number(text, ""), Ok(-21.6e6), "{text}");
        }
        for text in ["10.05.2023", "1,29.4", "1,290,4", "12 5", "0,290.4", "1,290.4.5", ",", "- 5"] {
            assert!(number(text, "").is_err(), "{text}");
        }
    }
}

//! What a provider says of its site above a table.

use super::height;
use crate::{
    delimited::{Row, number},
    table::{
        Heading, Table,
        units::{Dimension, Unit},
    },
};

/// SILO keeps its notes in a last column, beside the first days.
const NOTES_WITHIN_ROWS: usize = 10;

pub(super) fn mentions(table: &Table, word: &str) -> bool {
    table.above().any(|row| row.text().to_lowercase().contains(word))
}

/// The number that follows `key`, as in `Latitude = 42`, or that stands below it. True is 1.
pub(super) fn fact(table: &Table, key: &str) -> Option<f64> {
    let value = |word: &str| match word.trim_end_matches(',') {
        truth if truth.eq_ignore_ascii_case("true") => Some(1.0),
        truth if truth.eq_ignore_ascii_case("false") => Some(0.0),
        word => number(word, "").ok(),
    };
    let beside = |row: &Row| {
        let text = row.text().to_lowercase();
        let words = text.split(|c: char| c.is_whitespace() || "=:;()°'\"".contains(c));
        let mut after = words.filter(|word| !word.is_empty()).skip_while(|word| *word != key).skip(1);
        let value = value(after.next()?)?;
        Some(if after.next().is_some_and(|side| side == "s" || side == "south") {
            -value.abs()
        } else {
            value
        })
    };
    let below = |(row, next): (&Row, &Row)| {
        value(next.cell(row.cells().position(|cell| cell.eq_ignore_ascii_case(key))?))
    };
    let in_column = || value(table.rows.first()?.cell(table.index_of(key)?));
    (table.above().chain(table.rows.iter().take(NOTES_WITHIN_ROWS)).find_map(beside))
        .or_else(|| table.above().zip(table.above().skip(1)).find_map(below))
        .or_else(in_column)
}

/// The unit that a line above the table gives a column: `srad in kWh/m2`, or as NASA POWER has it,
/// `T2M  Temperature at 2 Meters (C)`.
pub(super) fn unit_of(table: &Table, name: &str, dimension: Dimension) -> Option<String> {
    const LONGEST_UNIT_WORDS: usize = 3;
    let is_unit = |text: &String| Unit::parse(text, dimension).is_some();
    let is_powers = mentions(table, "-end header-");
    let described = |row: &Row| {
        let text = row.text();
        let words = text.split(|c: char| c.is_whitespace() || ":=;".contains(c));
        let words: Vec<&str> = words.filter(|word| word.contains(char::is_alphanumeric)).collect();
        let index = words.iter().position(|word| word.trim_start_matches('#').eq_ignore_ascii_case(name))?;
        // Elsewhere than in POWER's header, brackets may hold a remark.
        let bracketed = Heading::new(&text)
            .stated_units()
            .pop()
            .filter(|unit| index == 0 && (is_powers || is_unit(unit)));
        let after =
            Vec::from_iter(words[index + 1..].iter().copied().skip_while(|word| ["is", "in"].contains(word)));
        let mut phrases =
            (1..=after.len().min(LONGEST_UNIT_WORDS)).rev().map(|count| after[..count].join(" "));
        phrases.find(is_unit).or(bracketed)
    };
    table.above().find_map(described)
}

/// The height that a line above the table gives a column: `wind in km/h at 10 m`.
pub(super) fn height_m(table: &Table, name: &str) -> Option<f64> {
    let name = name.trim().to_lowercase();
    table.above().find_map(|row| {
        let text = row.text().to_lowercase();
        let mut around = text.match_indices(&name).map(|(at, _)| (&text[..at], &text[at + name.len()..]));
        let (_, after) = around.find(|(before, after)| {
            !before.ends_with(char::is_alphanumeric) && !after.starts_with(char::is_alphanumeric)
        })?;
        let clause = after.split([',', ';']).next()?;
        // As in `measured at 10 m, and converted to 2 m`.
        let converted_m = after.split_once(" to ").and_then(|(_, rest)| height::split(rest).1);
        let (_, from_height) = clause.split_once(" at ").or(clause.split_once("height"))?;
        converted_m.or(height::split(from_height).1)
    })
}

/// APSIM's values for every day, such as `radn = 18.5 (MJ/m^2)`: each as a heading and a cell.
pub(super) fn constants(table: &Table) -> impl Iterator<Item = (Heading, String)> {
    table.above().filter_map(|row| {
        let text = row.text();
        let (name, rest) = text.split_once('=')?;
        let rest = Heading::new(rest);
        let (value, unit) = rest.name_and_unit();
        number(value.trim(), "").ok()?;
        Some((Heading { text: name.trim().to_owned(), unit_below: unit.to_owned() }, value.trim().to_owned()))
    })
}

//! The height at which a file says that its wind was measured.

use crate::table::{
    Heading,
    units::{Dimension, Unit},
};

/// The words around a height.
const FILLERS: [&str; 6] = ["at", "height", "above", "the", "ground", "agl"];
const DIGIT_LIMIT: usize = 20;

/// The text without its height, and the height in m: `WS10M`, or `km/h at 10 m`.
pub(super) fn split(text: &str) -> (String, Option<f64>) {
    let is_of_number = |c: char| c.is_ascii_digit() || ".,".contains(c);
    let is_gap = |c: char| " _.-".contains(c);
    let found = text.match_indices(|c: char| c.is_ascii_digit()).take(DIGIT_LIMIT).find_map(|(start, _)| {
        let (before, rest) = text.split_at(start);
        let before_mark = before.strip_suffix(['.', ',']).unwrap_or(before);
        let (number, rest) = split_while(rest, is_of_number);
        let (unit, after) = split_while(rest.trim_start_matches(is_gap), char::is_alphabetic);
        // As in `0.1 m/s`.
        let is_speed = after.starts_with('/')
            || split_while(after.trim_start_matches(is_gap), char::is_alphabetic).0 == "s";
        if is_speed || before_mark.ends_with(|c: char| c.is_ascii_digit()) {
            return None;
        }
        let number = number.trim_end_matches('.').replace(',', ".").parse().ok()?;
        Some((format!("{before} {after}"), Unit::parse(unit, Dimension::Length)?.convert(number, 0.0)))
    });
    let Some((rest, height_m)) = found else { return (text.to_owned(), None) };
    let is_mark = |c: char| !c.is_alphanumeric();
    let without_filler = |piece: &'_ str| {
        let word = piece.trim_end_matches(is_mark);
        let is_filler = FILLERS.iter().any(|filler| word.eq_ignore_ascii_case(filler));
        piece[if is_filler { word.len() } else { 0 }..].to_owned()
    };
    (rest.split_inclusive(is_mark).map(without_filler).collect(), Some(height_m))
}

/// The same for a heading and the unit below it.
pub(super) fn split_heading(heading: &Heading) -> (Heading, Option<f64>) {
    let [(text, in_text), (unit_below, below)] = [&heading.text, &heading.unit_below].map(|text| split(text));
    (Heading { text, unit_below }, in_text.or(below))
}

fn split_while(text: &str, test: impl Fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.find(|c| !test(c)).unwrap_or(text.len()))
}

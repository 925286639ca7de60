//! Where a measurement was taken: at a depth in the soil, or at a rank on the stem.

use crownshy_base::error::excerpt;

use super::Place;
use crate::{
    delimited::{Row, number},
    soil::{
        BOTTOM,
        columns::{Meaning, Measure, TOP},
        table::{split_span, split_unit},
    },
    table::{Heading, Table, plain},
};

const RANKS: &str = "rank leafrank noderank phytomer phytomerrank position leafposition nodeposition";
/// Beside a date these are counts.
const RANKS_OR_COUNTS: &str = "node leaf leafno leafnumber nodeno nodenumber";
const DEEPEST_M: f64 = 20.0;

pub(super) fn is_rank(heading: &Heading, is_dated: bool) -> bool {
    let name = plain(&heading.name_and_unit().0);
    RANKS.split(' ').chain(RANKS_OR_COUNTS.split(' ').filter(|_| !is_dated)).any(|known| known == name)
}

pub(super) fn rank(cell: &str) -> Result<Place, String> {
    let rank = number(cell, "").ok().filter(|rank| rank.fract() == 0.0 && (0.0..1e5).contains(rank));
    rank.map(|rank| Place::Rank(rank as u32))
        .ok_or_else(|| format!("the rank \"{}\" is not a whole number", excerpt(cell)))
}

fn depths(top_m: f64, bottom_m: f64) -> Option<Place> {
    [0.0, top_m, bottom_m, DEEPEST_M]
        .is_sorted()
        .then(|| Place::DepthsMm([top_m, bottom_m].map(|m| (1e3 * m).round() as u32)))
}

/// The columns that give each row's depth: one for a probe or a span such as `0-30`, or two.
#[derive(Clone, Copy)]
pub(super) struct DepthColumns {
    pub top: Option<usize>,
    pub bottom: usize,
}

impl DepthColumns {
    pub fn of(table: &Table) -> Option<Self> {
        let index = |field| {
            table.headings.iter().position(|own| Meaning::of(own).is_some_and(|own| own.field == field))
        };
        Some(Self { top: index(TOP), bottom: index(BOTTOM)? })
    }

    pub fn place(self, table: &Table, row: &Row) -> Result<Place, String> {
        let ends_m = |index: usize| {
            let ((numbers, unit), heading) = (split_unit(row.cell(index)), &table.headings[index]);
            let name = excerpt(&heading.text);
            let stated = Meaning::of(heading).map_or(Ok(None), |meaning| meaning.per_unit(&name))?;
            let per_unit = Measure::Depth.per_unit(unit).or(stated);
            let per_unit =
                per_unit.ok_or_else(|| format!("{name} has no unit; state it in brackets after the name"))?;
            let (top, bottom) = split_span(numbers);
            Ok::<_, String>([
                number(top.unwrap_or(bottom), &name)? / per_unit,
                number(bottom, &name)? / per_unit,
            ])
        };
        let ([top_m, _], [_, bottom_m]) = (ends_m(self.top.unwrap_or(self.bottom))?, ends_m(self.bottom)?);
        depths(top_m, bottom_m).ok_or_else(|| {
            format!("the depths {top_m} and {bottom_m} m must run downwards, from 0 to {DEEPEST_M} m")
        })
    }
}

/// For a heading such as `Water 0-30 cm (%)` or `swc_15cm`, the depths and the heading without them.
pub(super) fn depths_in(heading: &Heading) -> Option<(Place, Heading)> {
    let text = heading.text.as_str();
    let is_numeral = |c: char| c.is_ascii_digit() || c == '.';
    let last_number = |text: &str| {
        let start = text.trim_end_matches(is_numeral).len();
        Some((start, text[start..].parse::<f64>().ok()?))
    };
    let mut starts = text.char_indices().filter(|letter| letter.1.is_alphabetic()).map(|letter| letter.0);
    starts.find_map(|unit_start| {
        let rest = text[unit_start..].trim_start_matches(char::is_alphabetic);
        let per_unit = Measure::Depth.per_unit(&text[unit_start..text.len() - rest.len()])?;
        let (start, bottom) = last_number(text[..unit_start].trim_end_matches([' ', '_']))?;
        let before = text[..start].trim_end_matches([' ', '_', '-', '–']).trim_end_matches("to").trim_end();
        let (start, top) = last_number(before).unwrap_or((start, bottom));
        let bare =
            Heading { text: format!("{} {rest}", &text[..start]), unit_below: heading.unit_below.clone() };
        Some((depths(top / per_unit, bottom / per_unit)?, bare))
    })
}

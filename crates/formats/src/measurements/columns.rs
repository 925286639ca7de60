//! Which of a table's columns hold observations, and in which units.

use crownshy_base::error::excerpt;

use super::{VARIABLES, apsim, groups::is_statistic};
use crate::{
    delimited::{Row, check_comma, is_blank, is_missing_mark, number},
    table::{
        Heading, Meaning, Table, Vocabulary,
        timeline::part_of,
        units::{Dimension, Unit},
    },
};

/// No crop is heavier or taller, so a comma that would make it so is a decimal one.
const HEAVIEST_G_M2: f64 = 10_000.0;
const TALLEST_M: f64 = 10.0;

/// Each quantity is a place in `VARIABLES`.
const NAMES: Vocabulary<usize> = Vocabulary {
    fillers: &[
        "mean", "avg", "average", "obs", "observed", "measured", "dry", "weight", "wt", "mass", "matter",
        "dm", "dw",
    ],
    dimension: |variable| VARIABLES[variable].1,
    terms: &[
        (0, "lai leafareaindex laid", "m2/m2"),
        (1, "shoot shoots shootbiomass aboveground abovegroundbiomass agb tops biomass", ""),
        (2, "leaf leaves leafbiomass", ""),
        (3, "stem stems stembiomass", ""),
        (4, "fruit pod ear podorear fruits pods ears fruitbiomass podbiomass", ""),
        (5, "seed grain seedyield grainyield seedbiomass grainbiomass", ""),
        (6, "mainstemnodes nodes leafnumber nodesorleafnumber nodenumber", "count"),
        (7, "height plantheight canopyheight cropheight", ""),
        (8, "root roots rootbiomass", ""),
        (9, "interceptedshare fipar", "fraction"),
        (9, "intercepted interception lightinterception interceptedlight parinterception", ""),
        // DSSAT's codes
        (1, "cwad", "kg/ha"),
        (2, "lwad", "kg/ha"),
        (3, "swad", "kg/ha"),
        (4, "pwad", "kg/ha"),
        (5, "gwad", "kg/ha"),
        (7, "chtd", "m"),
        (8, "rwad", "kg/ha"),
    ],
};

/// `LAI (SE)` is no LAI.
fn meaning(heading: &Heading) -> Option<Meaning<usize>> {
    let is_spread = |unit: &String| {
        unit.split([',', ' ', ';'])
            .any(|word| is_statistic(word) && !NAMES.fillers.contains(&&*word.to_lowercase()))
    };
    let meaning = NAMES.meaning(heading).or_else(|| apsim::meaning(heading));
    meaning.filter(|meaning| !meaning.stated_units.iter().any(is_spread))
}

/// How many different things the cells would name as a header. All the parts of a date are one.
pub(super) fn score(cells: &[&str]) -> usize {
    let headings = || cells.iter().filter(|cell| !cell.is_empty()).map(|cell| Heading::new(cell));
    let mut variables: Vec<usize> =
        headings().filter_map(|heading| Some(meaning(&heading)?.quantity)).collect();
    variables.sort_unstable();
    variables.dedup();
    variables.len() + usize::from(headings().any(|heading| part_of(&heading).is_some()))
}

pub(super) fn names_a_variable(table: &Table) -> bool {
    table.headings.iter().any(|heading| meaning(heading).is_some())
}

pub(super) fn nothing_found(table: &Table) -> String {
    format!(
        "no row has a date and a value under any of {}. Another unit may be stated, as in Shoot (kg/ha), but a mass must be per area. The table has {}",
        VARIABLES.map(|variable| variable.0).join(", "),
        table.names()
    )
}

pub(super) fn why_unread(table: &Table, place: usize) -> String {
    let heading = &table.headings[place];
    let reason = meaning(heading).map(|meaning| match meaning.unit("", VARIABLES[meaning.quantity].1) {
        Ok(None) => " (no unit)".to_owned(),
        _ => format!(" (another column gives {})", VARIABLES[meaning.quantity].0),
    });
    excerpt(&heading.text) + &reason.unwrap_or_default()
}

pub(super) struct Column {
    pub variable: usize,
    place: usize,
    unit: Unit,
}

/// The column for each variable that has one, and the places of the rest that are not in `used`.
pub(super) fn of(table: &Table, used: &[usize]) -> Result<(Vec<Column>, Vec<usize>), String> {
    let meanings: Vec<_> = table.headings.iter().map(meaning).collect();
    let mut columns = Vec::new();
    for (variable, (name, dimension)) in VARIABLES.into_iter().enumerate() {
        let (mut found, mut fault) = (Vec::new(), None);
        for (place, meaning) in meanings.iter().enumerate() {
            let Some(meaning) = meaning.as_ref().filter(|meaning| meaning.quantity == variable) else {
                continue;
            };
            match meaning.unit(&table.headings[place].text, dimension) {
                Ok(unit) => found.extend(unit.map(|unit| ((unit != Unit::OURS, meaning.rank), place, unit))),
                Err(problem) => fault = Some(problem),
            }
        }
        found.sort_by_key(|column| column.0);
        match (&found[..], fault) {
            ([best, next, ..], _) if best.0 == next.0 && best.2 == next.2 => {
                return Err(format!("two columns are named {name}; keep one"));
            }
            (&[(_, place, unit), ..], _) => columns.push(Column { variable, place, unit }),
            ([], Some(problem)) => return Err(problem),
            ([], None) => {}
        }
    }
    let is_unread =
        |place: &usize| !used.contains(place) && columns.iter().all(|column| column.place != *place);
    let unread = (0..meanings.len())
        .filter(|&place| !table.headings[place].text.is_empty())
        .filter(is_unread)
        .collect();
    Ok((columns, unread))
}

impl Column {
    /// In our unit, or `None` if it was not measured.
    pub fn value(&self, row: &Row) -> Result<Option<f64>, String> {
        let (cell, (name, dimension)) = (row.cell(self.place), VARIABLES[self.variable]);
        if is_blank(cell) {
            return Ok(None);
        }
        let (cell, unit) = self.unit.or_own(cell, dimension);
        let most = match dimension {
            Dimension::MassPerArea => HEAVIEST_G_M2,
            Dimension::Length => TALLEST_M,
            _ => 0.0,
        };
        check_comma(cell, name, most / unit.convert(1.0, 0.0))?;
        match number(cell, name)? {
            mark if is_missing_mark(mark) => Ok(None),
            value if (0.0..1e9).contains(&value) => Ok(Some(unit.convert(value, 0.0))),
            _ => Err(format!("{name} is {}, and must be from 0 to 1e9", excerpt(cell))),
        }
    }

    /// Such as `height_m from Height (cm)`, unless the column is in our unit.
    pub fn conversion(&self, table: &Table) -> Option<String> {
        let heading = &table.headings[self.place];
        let source = excerpt(format!("{} {}", heading.text, heading.unit_below).trim_end());
        (self.unit != Unit::OURS).then(|| format!("{} from {source}", VARIABLES[self.variable].0))
    }
}

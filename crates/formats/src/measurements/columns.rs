//! Which of a table's columns hold observations, and in which units.

use crownshy_base::error::excerpt;

use super::{Observable, apsim, labels::is_statistic};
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

const FILLERS: &[&str] = &[
    "mean", "avg", "average", "obs", "observed", "measured", "dry", "weight", "wt", "mass", "matter", "dm",
    "dw",
];

/// The variables that can be observed, each by its index.
pub(super) struct Known {
    variables: &'static [Observable],
    names: Vocabulary<usize>,
}

impl Known {
    pub fn new(variables: &'static [Observable]) -> Self {
        let names = variables.iter().enumerate().map(|(index, own)| (index, own.dimension, own.headings));
        Self { variables, names: Vocabulary::new(FILLERS, names) }
    }

    /// `LAI (SE)` is no LAI.
    fn meaning(&self, heading: &Heading) -> Option<Meaning<usize>> {
        let is_spread = |unit: &String| {
            unit.split([',', ' ', ';'])
                .any(|word| is_statistic(word) && !FILLERS.contains(&&*word.to_lowercase()))
        };
        let meaning = self.names.meaning(heading).or_else(|| apsim::meaning(self.variables, heading));
        meaning.filter(|meaning| !meaning.stated_units.iter().any(is_spread))
    }

    /// How many different things the cells would name as a header. All the parts of a date are one.
    pub fn score(&self, cells: &[&str]) -> usize {
        let headings = || cells.iter().filter(|cell| !cell.is_empty()).map(|cell| Heading::new(cell));
        let mut variables: Vec<usize> =
            headings().filter_map(|heading| Some(self.meaning(&heading)?.quantity)).collect();
        variables.sort_unstable();
        variables.dedup();
        variables.len() + usize::from(headings().any(|heading| part_of(&heading).is_some()))
    }

    pub fn names_a_variable(&self, table: &Table) -> bool {
        table.headings.iter().any(|heading| self.meaning(heading).is_some())
    }

    pub fn nothing_found(&self, table: &Table) -> String {
        format!(
            "no row has a date and a value under any of {}. Another unit may be stated, as in Shoot (kg/ha), but a mass must be per area. The table has {}",
            Vec::from_iter(self.variables.iter().map(|variable| &*variable.name)).join(", "),
            table.names()
        )
    }

    pub fn why_unread(&self, table: &Table, index: usize) -> String {
        let heading = &table.headings[index];
        let reason = self.meaning(heading).map(|meaning| {
            match meaning.unit("", self.variables[meaning.quantity].dimension) {
                Ok(None) => " (no unit)".to_owned(),
                _ => format!(" (another column gives {})", self.variables[meaning.quantity].name),
            }
        });
        excerpt(&heading.text) + &reason.unwrap_or_default()
    }

    /// The column for each variable that has one, and the indices of the rest that are not in `used`.
    pub fn columns_of(&self, table: &Table, used: &[usize]) -> Result<(Vec<Column>, Vec<usize>), String> {
        let meanings: Vec<_> = table.headings.iter().map(|heading| self.meaning(heading)).collect();
        let mut columns = Vec::new();
        for (variable, declared @ &Observable { ref name, dimension, .. }) in
            self.variables.iter().enumerate()
        {
            let (mut found, mut fault) = (Vec::new(), None);
            for (index, meaning) in meanings.iter().enumerate() {
                let Some(meaning) = meaning.as_ref().filter(|meaning| meaning.quantity == variable) else {
                    continue;
                };
                match meaning.unit(&table.headings[index].text, dimension) {
                    Ok(unit) => {
                        found.extend(unit.map(|unit| ((unit != Unit::OURS, meaning.rank), index, unit)))
                    }
                    Err(problem) => fault = Some(problem),
                }
            }
            found.sort_by_key(|column| column.0);
            match (&found[..], fault) {
                ([best, next, ..], _) if best.0 == next.0 && best.2 == next.2 => {
                    return Err(format!("two columns are named {name}; keep one"));
                }
                (&[(_, index, unit), ..], _) => columns.push(Column { variable, declared, index, unit }),
                ([], Some(problem)) => return Err(problem),
                ([], None) => {}
            }
        }
        let is_unread =
            |index: &usize| !used.contains(index) && columns.iter().all(|column| column.index != *index);
        let unread = (0..meanings.len())
            .filter(|&index| !table.headings[index].text.is_empty())
            .filter(is_unread)
            .collect();
        Ok((columns, unread))
    }
}

pub(super) struct Column {
    pub variable: usize,
    declared: &'static Observable,
    index: usize,
    unit: Unit,
}

impl Column {
    /// In our unit, or `None` if it was not measured.
    pub fn value(&self, row: &Row) -> Result<Option<f64>, String> {
        let (cell, &Observable { ref name, dimension, .. }) = (row.cell(self.index), self.declared);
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
        let heading = &table.headings[self.index];
        let source = excerpt(format!("{} {}", heading.text, heading.unit_below).trim_end());
        (self.unit != Unit::OURS).then(|| format!("{} from {source}", self.declared.name))
    }
}

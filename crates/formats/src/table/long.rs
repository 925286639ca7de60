//! Long tables, which have a row for each variable's value, as R's tidy data do.

use std::collections::HashMap;

use crownshy_base::error::{Error, Result};

use super::{COLUMN_LIMIT, Heading, Table, plain};
use crate::delimited::{Row, Separator};

const VARIABLE: [&str; 6] = ["variable", "measurement", "trait", "parameter", "element", "name"];
const VALUE: [&str; 1] = ["value"];
const UNIT: [&str; 2] = ["unit", "units"];
/// These differ from one variable to the next, so they cannot tell which rows belong together.
const OF_THE_VALUE: [&str; 5] = ["", "se", "sd", "flag", "notes"];
const CELL_LIMIT: usize = 10_000_000;

fn place(cells: &[&str], names: &[&str]) -> Option<usize> {
    names.iter().find_map(|name| cells.iter().position(|cell| cell.eq_ignore_ascii_case(name)))
}

pub(super) fn is_header(cells: &[&str]) -> bool {
    place(cells, &VARIABLE).and(place(cells, &VALUE)).is_some()
}

/// Gives each variable a column. Any other table stays as it is.
pub(super) fn widen(table: Table) -> Result<Table> {
    let names: Vec<&str> = table.headings.iter().map(|heading| heading.text.as_str()).collect();
    let (Some(variable), Some(value)) = (place(&names, &VARIABLE), place(&names, &VALUE)) else {
        return Ok(table);
    };
    let unit = place(&names, &UNIT);
    let is_key = |&position: &usize| {
        ![Some(variable), Some(value), unit].contains(&Some(position))
            && !OF_THE_VALUE.contains(&plain(names[position]).as_str())
    };
    let keys: Vec<usize> = (0..names.len()).filter(is_key).collect();

    let mut columns: Vec<(&str, &str)> = Vec::new();
    let (mut wide, mut latest) = (Vec::<(usize, Vec<&str>)>::new(), HashMap::<Vec<&str>, usize>::new());
    for row in &table.rows {
        table.check_width(row).map_err(|problem| Error::at_line(&table.path, row.line, problem))?;
        let column = (row.cell(variable), unit.map_or("", |unit| row.cell(unit)));
        let known = columns.iter().position(|known| *known == column);
        let position = keys.len() + known.unwrap_or(columns.len());
        columns.extend(known.is_none().then_some(column));
        if columns.len() > COLUMN_LIMIT || wide.len() * (keys.len() + columns.len()) > CELL_LIMIT {
            return Err(table.refuse(format!("the limit is {COLUMN_LIMIT} variables and {CELL_LIMIT} cells")));
        }
        // A variable that comes again under the same keys is a replicate, and starts another row.
        let key: Vec<&str> = keys.iter().map(|&position| row.cell(position)).collect();
        let has_room = |&index: &usize| wide[index].1.get(position).is_none_or(|cell| cell.is_empty());
        let index = latest.get(&key).copied().filter(has_room).unwrap_or(wide.len());
        if index == wide.len() {
            wide.push((row.line, key.clone()));
            latest.insert(key, index);
        }
        let cells = &mut wide[index].1;
        cells.resize(cells.len().max(position + 1), "");
        cells[position] = row.cell(value);
    }
    let kept = keys.iter().map(|&position| (names[position], table.headings[position].unit_below.as_str()));
    let heading = |(text, unit): (&str, &str)| Heading { text: text.to_owned(), unit_below: unit.to_owned() };
    let headings = kept.chain(columns).map(heading).collect();
    let rows = wide.into_iter().map(|(line, cells)| Row::new(line, cells)).collect();
    Ok(Table { headings, rows, separator: Separator::Mark(b','), ..table })
}

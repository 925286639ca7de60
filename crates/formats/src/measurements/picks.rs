//! The tables and rows that the user has asked for.

use std::{collections::BTreeSet, path::Path, str::FromStr};

use crownshy_base::error::{Error, Result, excerpt};

use super::{Part, labels::labels};
use crate::table::{Table, listed, plain, timeline::Timeline};

/// What a pick calls the tables of a file: the sheets by name, and others by their number.
const TABLE_COLUMNS: [&str; 2] = ["sheet", "table"];
/// The value that pools all those of a column.
const ANY: &str = "*";

/// Keeps the rows that have `value` under `column`. Several picks for one column pool their values.
#[derive(Clone, Debug)]
pub struct Pick {
    pub(super) column: String,
    value: String,
}

impl FromStr for Pick {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (column, value) =
            text.split_once('=').ok_or("write COLUMN=VALUE, such as treatment=irrigated")?;
        Ok(Self { column: column.trim().to_owned(), value: value.trim().to_lowercase() })
    }
}

type Labelled<'a> = (String, &'a Table);

/// The tables that were picked, each with the pick that names it, and the picks that are left for their rows.
pub(crate) fn choose_tables<'a>(
    path: &Path,
    tables: &[&'a Table],
    picks: &[Pick],
) -> Result<(Vec<Labelled<'a>>, Vec<Pick>)> {
    let is_for_tables = |pick: &Pick| {
        TABLE_COLUMNS.contains(&plain(&pick.column).as_str())
            && tables.iter().all(|table| table.index_of(&pick.column).is_none())
    };
    let (for_tables, for_rows): (Vec<Pick>, Vec<Pick>) = picks.iter().cloned().partition(is_for_tables);
    let label = |(number, &table): (usize, &&'a Table)| {
        let is_alone = tables.iter().filter(|other| other.sheet == table.sheet).count() == 1;
        let sheet = table.sheet.as_ref().filter(|_| is_alone);
        (sheet.map_or(format!("table={number}"), |name| format!("sheet={name}")), table)
    };
    let mut labelled: Vec<Labelled> = (1..).zip(tables).map(label).collect();
    let names = |label: &str, pick: &Pick| {
        pick.value == ANY || label.to_lowercase() == format!("{}={}", plain(&pick.column), pick.value)
    };
    if let Some(pick) = for_tables.iter().find(|pick| !labelled.iter().any(|table| names(&table.0, pick))) {
        let known = listed(labelled.iter().map(|table| table.0.as_str()));
        return Err(Error::input(
            path.display(),
            format!("there is no {} {}; the file has {known}", pick.column, excerpt(&pick.value)),
        ));
    }
    labelled.retain(|table| for_tables.is_empty() || for_tables.iter().any(|pick| names(&table.0, pick)));
    Ok((labelled, for_rows))
}

/// The indices among the dated rows of those that were picked.
pub(crate) fn choose_rows(table: &Table, timeline: &Timeline, picks: &[Pick]) -> Result<Vec<usize>> {
    let mut kept: Vec<usize> = (0..timeline.dated.len()).collect();
    for pick in picks {
        let absent = || {
            let column = excerpt(&pick.column);
            table.refuse(format!("there is no column {column} to pick from; the table has {}", table.names()))
        };
        let index = table.index_of(&pick.column).ok_or_else(absent)?;
        let labels = labels(timeline, index);
        let rivals =
            Vec::from_iter(picks.iter().filter(|other| table.index_of(&other.column) == Some(index)));
        kept.retain(|&row| rivals.iter().any(|pick| pick.value == ANY || pick.value == labels[row]));
    }
    Ok(kept)
}

/// Refuses a pick that none of the tables answers.
pub(super) fn check_found(parts: &[Part], picks: &[Pick]) -> Result<()> {
    let table = parts[0].table;
    for pick in picks.iter().filter(|pick| pick.value != ANY) {
        let of_part = |part: &Part| Some(labels(&part.timeline, part.table.index_of(&pick.column)?));
        let known = BTreeSet::from_iter(parts.iter().filter_map(of_part).flatten());
        if !known.contains(&pick.value) {
            let (column, value) = (excerpt(&pick.column), excerpt(&pick.value));
            let known = listed(known.iter().map(String::as_str));
            return Err(table.refuse(format!("no row has {value} under {column}, which holds {known}")));
        }
    }
    if !picks.is_empty() && parts.iter().all(|part| part.samples.is_empty()) {
        return Err(table.refuse("no row with a measurement has all the values that were picked"));
    }
    Ok(())
}

//! A table with a row for each case, as one factor.

mod columns;

use std::path::Path;

use columns::Columns;
use crownshy_base::error::{Error, Result, excerpt};
use crownshy_config::{Scene, to_ron};
use crownshy_formats::{
    decoding,
    delimited::{Row, number},
    table::{Table, plain},
};
use crownshy_native::Disk;

use super::{Change, Factor, Level};
use crate::store::RUN_LIMIT;

const FILE_LIMIT_MIB: u64 = 64;

struct Cases<'a> {
    scene: &'a Scene,
    folder: &'a Path,
    table: &'a Table,
    columns: Columns,
}

impl Cases<'_> {
    fn level(&self, number: usize, row: &Row) -> Result<Level> {
        let place = format!("{}, line {}", self.table.path.display(), row.line);
        let at_row = |problem: String| Error::input(&place, problem);
        self.table.check_width(row).map_err(at_row)?;
        let mut cells = Vec::from_iter(self.columns.labels.iter().map(|label| row.cell(label.0).to_owned()));
        if cells.first().is_none_or(String::is_empty) {
            cells.splice(..cells.len().min(1), [number.to_string()]);
        }
        let mut changes = Vec::new();
        for field in &self.columns.fields {
            let value = field.value(row).map_err(at_row)?;
            if !value.is_empty() {
                let is_bare = field.is_text && value.starts_with(|c: char| c.is_ascii_digit());
                let ron = if is_bare { to_ron(&value) } else { value.clone() };
                changes.push(
                    Change::new(&field.path, &ron, self.folder).map_err(|error| at_row(error.to_string()))?,
                );
            }
            cells.push(value);
        }
        Ok(Level { cells, changes: vec![Change::Case { place, changes }] })
    }

    fn has_values(&self, row: &Row) -> bool {
        self.columns.fields.iter().any(|field| !row.cell(field.index).is_empty())
    }

    /// A case may be called `#12`. A comment is a sentence, whose commas give no values that the scene could take.
    fn is_comment(&self, row: &Row) -> bool {
        let first = row.cell(0);
        let is_name = first.contains(char::is_alphanumeric) && !first.contains(char::is_whitespace);
        let is_case = || match self.has_values(row) {
            true => {
                is_name
                    || row.cells().skip(1).any(|cell| number(cell, "").is_ok())
                    || self
                        .level(0, row)
                        .and_then(|level| Change::apply_all(self.scene, level.changes.iter()))
                        .is_ok()
            }
            false => is_name && row.cell_count() >= self.table.headings.len(),
        };
        row.is_comment() && !is_case()
    }

    /// Whether a row below the last values is a remark, such as the table's source, and no control.
    fn is_footnote(&self, row: &Row, above: &Row) -> bool {
        let text = row.cell(0);
        let is_apart = row.line > above.line + 1 || row.cell_count() < self.table.headings.len();
        let is_marked = text
            .split_once(':')
            .is_some_and(|(word, _)| ["source", "note", "notes"].contains(&&*plain(word)));
        let is_sentence = text.contains(':') || text.split_whitespace().count() > 3;
        row.width() == 1 && (is_marked || is_apart && is_sentence)
    }

    /// In a table without names, a control is a row of empty cells. Below the last case only quotes tell
    /// it from a spreadsheet's spare row.
    fn controls(&self, last_line: usize) -> Vec<Row> {
        let table = self.table;
        if table.sheet.is_none() {
            return table
                .empty_rows
                .iter()
                .filter(|row| row.line < last_line || row.is_quoted)
                .cloned()
                .collect();
        }
        let is_empty = |line: &usize| table.rows.binary_search_by_key(line, |row| row.line).is_err();
        (table.header_line + 1..last_line)
            .filter(is_empty)
            .take(RUN_LIMIT)
            .map(|line| Row::new(line, [""]))
            .collect()
    }

    fn rows(&self) -> Result<Vec<Row>> {
        let mut rows = Vec::from_iter(self.table.rows.iter().filter(|row| !self.is_comment(row)).cloned());
        if rows.first().is_some_and(|row| self.columns.are_units(row)) {
            rows.remove(0);
        }
        while let [.., above, last] = &rows[..]
            && self.is_footnote(last, above)
        {
            rows.pop();
        }
        let is_total = |row: &&Row| {
            let first = row.cells().find(|cell| !cell.is_empty()).unwrap_or_default();
            ["total", "totals", "grandtotal", "sum"].contains(&&*plain(first))
        };
        if let Some(row) = rows.last().filter(is_total) {
            let problem = format!(
                "`{}` looks like a row of sums; take it out, or give the case another name",
                excerpt(row.text().trim())
            );
            return Err(Error::at_line(&self.table.path, row.line, problem));
        }
        if self.columns.labels.is_empty() {
            rows.extend(self.controls(rows.last().map_or(0, |row| row.line)));
            rows.sort_by_key(|row| row.line);
        }
        Ok(rows)
    }
}

impl Factor {
    /// An empty cell leaves the scene's value.
    pub fn read(path: &Path, scene: &Scene) -> Result<Self> {
        let bytes = decoding::read_bytes(&Disk, path, FILE_LIMIT_MIB)?;
        let tables = Table::as_typed(path, &bytes, &|cells| columns::score(scene, cells))?;
        let mut of_cases = tables.iter().filter(|table| columns::has_fields(scene, table));
        let table = of_cases.next().unwrap_or(&tables[0]);
        if let Some(second) = of_cases.next() {
            return Err(second.refuse("this is a second table, and the cases must be one"));
        }
        if table.rows.len() + table.empty_rows.iter().filter(|row| row.is_quoted).count() > RUN_LIMIT {
            return Err(table.refuse(format!("the table has more than the limit of {RUN_LIMIT} cases")));
        }
        let columns = Columns::of(scene, table).map_err(|problem| table.refuse(problem))?;
        let cases = Cases { scene, folder: &path.with_file_name("."), table, columns };
        let rows = cases.rows()?;
        if rows.is_empty() || cases.columns.fields.is_empty() {
            return Err(table
                .refuse("the table needs a column for a field, such as co2_ppm, and a row for each case"));
        }
        Ok(Self {
            columns: cases.columns.titles().map(str::to_owned).collect(),
            levels: (1..).zip(&rows).map(|(number, row)| cases.level(number, row)).collect::<Result<_>>()?,
        })
    }
}

#[cfg(test)]
mod tests;

//! Whether `1,234` and `1.234` have decimals or thousands, as the table's other numbers show.

use super::Table;
use crate::delimited::{Row, Separator, has_doubtful_mark, number, ungrouped};

/// Whether any cell has a decimal comma, and whether any has a decimal point.
type Seen = [bool; 2];
const MARKS: [char; 2] = [',', '.'];

fn seen_in(cell: &str) -> Seen {
    if !cell.contains(MARKS) || has_doubtful_mark(cell) || number(cell, "").is_err() {
        return [false; 2];
    }
    match ungrouped(cell) {
        // The mark that groups leaves the other for decimals.
        Some(plain) if !plain.contains(MARKS) => [cell.contains('.'), cell.contains(',')],
        plain => MARKS.map(|mark| plain.as_deref().unwrap_or(cell).contains(mark)),
    }
}

fn either(a: Seen, b: Seen) -> Seen {
    [a[0] || b[0], a[1] || b[1]]
}

fn only_mark(seen: Seen) -> Option<char> {
    (seen[0] != seen[1]).then_some(MARKS[usize::from(seen[1])])
}

/// Writes such numbers plainly wherever their column, or else the table, has only one decimal mark.
pub(super) fn settle(table: &mut Table) {
    let cells = || table.rows.iter().flat_map(Row::cells);
    let has_semicolons = table.separator == Separator::Mark(b';');
    if !has_semicolons && !cells().any(|cell| cell.contains(',')) || !cells().any(has_doubtful_mark) {
        return;
    }
    let mut columns = vec![[false; 2]; table.headings.len()];
    for row in &table.rows {
        columns.iter_mut().zip(row.cells()).for_each(|(seen, cell)| *seen = either(*seen, seen_in(cell)));
    }
    let usual = only_mark(columns.iter().copied().fold([false; 2], either));
    // Semicolons go with decimal commas, and `4.100` below a plain `900` is no 4.1.
    if has_semicolons && columns.iter().all(|seen| !seen[1]) {
        let is_hundreds = |cell: &str| cell.len() == 3 && cell.bytes().all(|byte| byte.is_ascii_digit());
        for (index, seen) in columns.iter_mut().enumerate() {
            let cells = || table.rows.iter().map(|row| row.cell(index));
            seen[0] |= cells().any(is_hundreds) && !cells().any(|cell| cell.contains(','));
        }
    }
    let plainly =
        |(index, cell): (usize, &str)| match columns.get(index).and_then(|&seen| only_mark(seen).or(usual)) {
            Some(mark) if has_doubtful_mark(cell) => {
                if cell.contains(mark) {
                    cell.replace(mark, ".")
                } else {
                    cell.replace(MARKS, "")
                }
            }
            _ => cell.to_owned(),
        };
    for row in table.rows.iter_mut().filter(|row| row.cells().any(has_doubtful_mark)) {
        *row = Row::new(row.line, row.cells().enumerate().map(plainly));
    }
}

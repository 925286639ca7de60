//! Writing tables.

use std::{
    borrow::Borrow,
    io::{self, Write},
};

use rayon::prelude::*;

use crate::output::{IntoCell, Output, as_text};

/// So many rows are put into words on one thread, and so many are held at once.
const CHUNK_ROWS: usize = 64;
const HELD_ROWS: usize = 32 * CHUNK_ROWS;

/// As a table has it.
pub fn number(value: f64) -> String {
    value.into_cell().text()
}

/// Rows of one width, whose cells stay text in a spreadsheet.
pub fn csv(rows: impl IntoIterator<Item = Vec<String>>) -> Vec<u8> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    // They cannot fail to go into memory.
    rows.into_iter().for_each(|row| _ = writer.write_record(row.iter().map(|cell| as_text(cell))));
    writer.into_inner().unwrap_or_default()
}

pub(super) fn in_memory<Row>(
    columns: &[Output<Row>],
    rows: impl IntoIterator<Item = impl Borrow<Row> + Sync>,
) -> Vec<u8> {
    let mut bytes = Vec::new();
    Table::start(&mut bytes, columns)
        .and_then(|mut table| table.add(rows))
        .expect("memory can be written to");
    bytes
}

/// A CSV file that is being written.
pub struct Table<Row, Out: Write> {
    columns: Vec<Output<Row>>,
    out: Out,
}

impl<Row, Out: Write> Table<Row, Out> {
    pub fn start(mut out: Out, columns: &[Output<Row>]) -> io::Result<Self> {
        out.write_all(&csv([columns.iter().map(|column| column.name().to_owned()).collect()]))?;
        out.flush()?;
        Ok(Self { columns: columns.to_vec(), out })
    }

    /// The rows are in the file when this returns.
    pub fn add<Held: Borrow<Row> + Sync>(&mut self, rows: impl IntoIterator<Item = Held>) -> io::Result<()> {
        let (mut rows, columns) = (rows.into_iter().peekable(), &self.columns);
        let text = |rows: &[Held]| {
            let mut writer = csv::Writer::from_writer(Vec::new());
            for row in rows {
                writer.write_record(columns.iter().map(|column| column.cell(row.borrow()).text()))?;
            }
            writer.into_inner().map_err(csv::IntoInnerError::into_error)
        };
        while rows.peek().is_some() {
            let held = Vec::from_iter(rows.by_ref().take(HELD_ROWS));
            for text in held.par_chunks(CHUNK_ROWS).map(text).collect::<Vec<_>>() {
                self.out.write_all(&text?)?;
            }
        }
        self.out.flush()
    }
}

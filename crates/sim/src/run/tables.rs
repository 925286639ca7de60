//! Writing tables.

use std::{
    borrow::Borrow,
    io::{self, Write},
};

use crate::output::{IntoCell, Output, as_text};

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
    rows: impl IntoIterator<Item = impl Borrow<Row>>,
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
    writer: csv::Writer<Out>,
}

impl<Row, Out: Write> Table<Row, Out> {
    pub fn start(out: Out, columns: &[Output<Row>]) -> io::Result<Self> {
        let mut writer = csv::Writer::from_writer(out);
        writer.write_record(columns.iter().map(|column| as_text(column.name())))?;
        writer.flush()?;
        Ok(Self { columns: columns.to_vec(), writer })
    }

    /// The rows are in the file when this returns.
    pub fn add(&mut self, rows: impl IntoIterator<Item = impl Borrow<Row>>) -> io::Result<()> {
        for row in rows {
            self.writer.write_record(self.columns.iter().map(|column| column.cell(row.borrow()).text()))?;
        }
        self.writer.flush()
    }
}

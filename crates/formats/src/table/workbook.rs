//! The sheets of an `.xlsx` workbook, each as text with tabs, whose lines are the sheet's rows.

use std::{io::Cursor, path::Path};

use calamine::{DataRef, Reader, SheetType, Xlsx, XlsxError};
use chrono::NaiveTime;
use crownshy_base::error::{Error, Result};
use zip::{ZipArchive, result::ZipResult};

use super::{COLUMN_LIMIT, TABLE_LIMIT};
use crate::delimited::has_doubtful_mark;

const ZIP: &[u8] = b"PK\x03\x04";
/// The container of `.xls`, and of workbooks with a password.
const COMPOUND_FILE: &[u8] = b"\xd0\xcf\x11\xe0";
const UNPACKED_LIMIT_MIB: u64 = 256;
const TEXT_LIMIT_MIB: usize = 64;

pub(crate) fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(ZIP) || bytes.starts_with(COMPOUND_FILE)
}

/// Each sheet's name and text. Cells are read one by one, since a range would hold all the empty ones too.
pub(super) fn sheets(path: &Path, bytes: &[u8]) -> Result<Vec<(String, String)>> {
    let refuse = |problem: String| Error::input(path.display(), problem);
    let unreadable = |cause: XlsxError| {
        refuse(format!("this is not an .xlsx workbook that can be read ({cause}); save it as .xlsx or CSV"))
    };
    let too_large = || {
        refuse(format!(
            "the workbook is over the limit of {UNPACKED_LIMIT_MIB} MiB unpacked, or {TEXT_LIMIT_MIB} MiB of cells; save the one table as CSV"
        ))
    };
    if bytes.starts_with(ZIP)
        && unpacked_bytes(bytes).map_err(|cause| unreadable(cause.into()))? > UNPACKED_LIMIT_MIB << 20
    {
        return Err(too_large());
    }
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(unreadable)?;
    if workbook.sheets_metadata().len() > TABLE_LIMIT {
        return Err(refuse(format!("the workbook is over the limit of {TABLE_LIMIT} sheets")));
    }
    let (mut sheets, mut room) = (Vec::new(), TEXT_LIMIT_MIB << 20);
    for sheet in workbook.sheets_metadata().to_vec() {
        if sheet.typ != SheetType::WorkSheet {
            continue;
        }
        let mut cells = workbook.worksheet_cells_reader(&sheet.name).map_err(unreadable)?;
        let (mut text, mut row, mut column) = (String::new(), 0, 0);
        while let Some(cell) = cells.next_cell().map_err(unreadable)? {
            let (at, content) = (cell.get_position(), spelt(cell.get_value()));
            let at = (at.0 as usize, at.1 as usize);
            if content.is_empty() || at.1 >= COLUMN_LIMIT {
                continue;
            }
            if at < (row, column) {
                return Err(refuse("the workbook's cells are out of order; save it again".to_owned()));
            }
            let (breaks, tabs) = (at.0 - row, if at.0 == row { at.1 - column } else { at.1 });
            room = room.checked_sub(breaks.saturating_add(tabs + content.len())).ok_or_else(too_large)?;
            text.extend(["\n".repeat(breaks), "\t".repeat(tabs), content]);
            (row, column) = at;
        }
        sheets.push((sheet.name, text));
    }
    Ok(sheets)
}

fn spelt(value: &DataRef) -> String {
    let one_cell = |text: &str| match text.replace(['\t', '\n', '\r'], " ") {
        text if text.contains('"') => format!("\"{}\"", text.replace('"', "\"\"")),
        text => text,
    };
    match value {
        DataRef::Int(number) => number.to_string(),
        // A fourth decimal shows that the point of 1.234 groups no thousands, as it may in a cell of text.
        DataRef::Float(number) if has_doubtful_mark(&number.to_string()) => format!("{number}0"),
        DataRef::Float(number) => number.to_string(),
        DataRef::Bool(truth) => truth.to_string(),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => one_cell(text),
        DataRef::SharedString(text) => one_cell(text),
        DataRef::DateTime(stamp) if (0.0..=1.0).contains(&stamp.as_f64()) => {
            let minutes = (stamp.as_f64() * 1440.0).round() as u32;
            format!("{}:{:02}", minutes / 60, minutes % 60)
        }
        DataRef::DateTime(stamp) => {
            match (0.0..3e6).contains(&stamp.as_f64()).then(|| stamp.as_datetime()).flatten() {
                Some(time) if time.time() == NaiveTime::MIN => time.date().to_string(),
                // A column of times that was filled by adding drifts by a few milliseconds.
                Some(time) => {
                    (time + chrono::TimeDelta::milliseconds(500)).format("%Y-%m-%d %H:%M:%S").to_string()
                }
                None => stamp.as_f64().to_string(),
            }
        }
        DataRef::Error(_) => "#N/A".to_owned(),
        DataRef::Empty => String::new(),
    }
}

/// The sum of the sizes that the parts state, past which `zip` unpacks none of them. calamine holds all of a
/// workbook's strings at once.
fn unpacked_bytes(bytes: &[u8]) -> ZipResult<u64> {
    let mut archive = ZipArchive::new(Cursor::new(bytes))?;
    (0..archive.len())
        .try_fold(0_u64, |total, part| Ok(total.saturating_add(archive.by_index_raw(part)?.size())))
}

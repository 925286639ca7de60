//! From a user's file to its text.

use std::path::Path;

use chardet::{codecs::decode_to_utf8_lossy, pipeline::validity::filter_by_validity, registry};
use crownshy_base::{
    Files,
    error::{Error, Result},
    files::{read_raw, read_within},
};
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::table::is_workbook;

/// The first that a file is valid in is its own. A table has too few letters to guess by: a row of `ºC` passes for Chinese.
const ENCODINGS: [&str; 3] = ["utf-16", "utf-8-sig", "cp1252"];

fn over_limit(path: &Path, limit_mib: u64) -> Error {
    Error::input(path.display(), format!("the file is over the limit of {limit_mib} MiB"))
}

/// The file's text as UTF-8, whichever of `ENCODINGS` it was saved in. A workbook is no text, and stays as it is.
pub fn read_bytes(files: &dyn Files, path: &Path, limit_mib: u64) -> Result<Vec<u8>> {
    let bytes = read_raw(files, path, limit_mib).map_err(Error::reading(path))?;
    let bytes = bytes.ok_or_else(|| over_limit(path, limit_mib))?;
    if is_workbook(&bytes) {
        return Ok(bytes);
    }
    let valid =
        filter_by_validity(&bytes, &Vec::from_iter(ENCODINGS.into_iter().filter_map(registry::lookup)));
    Ok(valid.first().and_then(|encoding| decode_to_utf8_lossy(&bytes, encoding.name)).unwrap_or(bytes))
}

/// A model is too large to hold twice, and names its files by their bytes. Only a byte-order mark changes those.
pub(crate) fn read_model(files: &dyn Files, path: &Path, limit_mib: u64) -> Result<Vec<u8>> {
    let (file, length) = files.open(path).map_err(Error::reading(path))?;
    let decoder = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(file);
    read_within(decoder, length, limit_mib)
        .map_err(Error::reading(path))?
        .ok_or_else(|| over_limit(path, limit_mib))
}

pub fn read_text(files: &dyn Files, path: &Path, limit_mib: u64) -> Result<String> {
    Ok(String::from_utf8_lossy(&read_bytes(files, path, limit_mib)?).into_owned())
}
#[cfg(test)]
mod tests {
    use crownshy_base::{HeldFiles, error::excerpt};

    use super::*;

    fn text_of(bytes: &[u8]) -> String {
        read_text(&HeldFiles::new([("file", bytes)]), "file".as_ref(), 1).unwrap()
    }

    #[test]
    fn text_reads_the_same_in_every_encoding() {
        let late = "1,2\n".repeat(70_000) + "é\n";
        for text in [
            "Shoot (g/m²)",
            "Tmin (°C)\r\n",
            ",°C,°C,°C,°C,°C,°C",
            ",ºC,ºC",
            "µ\n",
            "PAR (µmol)",
            "a;Blé\r\n",
            "BMR, g/m²\n",
            &late,
        ] {
            let marked = format!("\u{feff}{text}");
            for bytes in [
                // These letters have the same numbers in Windows-1252.
                Vec::from_iter(text.chars().map(|letter| letter as u8)),
                text.into(),
                marked.clone().into(),
                marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
                marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            ] {
                assert!(text_of(&bytes) == text, "{}", excerpt(text));
            }
        }
        assert_eq!(text_of(b"\x93wet\x94 \x96 5 \x80"), "“wet” – 5 €");
        for text in ["", "BMR sorghum, g/m²", "a,b\n\u{1a}", "品種,№"] {
            assert_eq!(text_of(text.as_bytes()), text);
        }
    }
}

//! Zip files, in which several files come and go as one.

use std::{
    io::{self, Cursor, Read, Write},
    path::Path,
    sync::Arc,
};

use crownshy_base::{
    Files, HeldFiles,
    error::{Error, Result},
    files,
};
use zip::{ZipArchive, ZipWriter, write::SimpleFileOptions};

const LIMIT_MIB: u64 = 512;
const FILE_LIMIT: usize = 10_000;

pub(super) fn unpacked(host_files: &dyn Files, path: &Path) -> Result<HeldFiles> {
    let refuse = |problem: String| Error::input(path.display(), problem);
    let damaged = |error: &dyn std::error::Error| refuse(format!("the zip cannot be unpacked ({error})"));
    let too_large = || refuse(format!("a zip may hold {FILE_LIMIT} files, and {LIMIT_MIB} MiB in all"));
    let bytes = files::read_raw(host_files, path, LIMIT_MIB).map_err(Error::reading(path))?;
    let mut zip =
        ZipArchive::new(Cursor::new(bytes.ok_or_else(too_large)?)).map_err(|error| damaged(&error))?;
    if zip.len() > FILE_LIMIT {
        return Err(too_large());
    }
    let (mut held, mut room_bytes) = (HeldFiles::default(), LIMIT_MIB << 20);
    for index in 0..zip.len() {
        let entry = zip.by_index(index).map_err(|error| damaged(&error))?;
        let Some(name) = entry.enclosed_name().filter(|_| entry.is_file()) else { continue };
        room_bytes = room_bytes.checked_sub(entry.size()).ok_or_else(too_large)?;
        let (size, mut bytes) = (entry.size(), Vec::new());
        // The checksum is tested on reaching the end.
        entry.take(size + 1).read_to_end(&mut bytes).map_err(|error| damaged(&error))?;
        if bytes.len() as u64 != size {
            return Err(refuse("the zip is damaged: a file is not as long as it says".to_owned()));
        }
        held.by_name.insert(HeldFiles::plain_path(&name), Arc::new(bytes));
    }
    Ok(held)
}

#[cfg_attr(not(any(test, target_family = "wasm")), expect(dead_code))]
pub(in crate::viewer) fn packed(files: &HeldFiles) -> io::Result<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in &files.by_name {
        // A scene from Windows may name a drive, which no folder can be called.
        zip.start_file(name.replace(':', "_"), SimpleFileOptions::DEFAULT)?;
        zip.write_all(bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}

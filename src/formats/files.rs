//! Reading and replacing whole files.

use std::{
    fs::{self, File},
    io::{self, BufWriter, Read, Write},
    path::Path,
};

use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::error::{Error, Result};

/// The file's bytes, as UTF-8 if a byte-order mark names an encoding and otherwise unchanged.
pub(crate) fn read_bytes(path: &Path, limit_mib: u64) -> Result<Vec<u8>> {
    let file = File::open(path).map_err(Error::reading(path))?;
    let too_large = || Error::input(path.display(), format!("the file is over the limit of {limit_mib} MiB"));
    if file.metadata().is_ok_and(|about| about.len() > limit_mib << 20) {
        return Err(too_large());
    }
    let mut bytes = Vec::new();
    let decoder = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(file);
    decoder.take((limit_mib << 20) + 1).read_to_end(&mut bytes).map_err(Error::reading(path))?;
    if bytes.len() as u64 > limit_mib << 20 { Err(too_large()) } else { Ok(bytes) }
}

pub(crate) fn read_text(path: &Path, limit_mib: u64) -> Result<String> {
    Ok(String::from_utf8_lossy(&read_bytes(path, limit_mib)?).into_owned())
}

pub(crate) fn create_folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path).map_err(Error::writing(path))
}

/// Writes one of a run's results, which can be made again if the writing fails.
pub(crate) fn write_with(
    path: &Path,
    content: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>,
) -> Result<()> {
    let write = || {
        let mut out = BufWriter::with_capacity(1 << 16, File::create(path)?);
        content(&mut out)?;
        out.flush()
    };
    write().map_err(Error::writing(path))
}

pub(crate) fn write(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    fs::write(path, content).map_err(Error::writing(path))
}

/// Replaces a user's file in one step, so that a failure leaves the previous one whole.
pub(crate) fn replace(path: &Path, content: &[u8]) -> Result<()> {
    let write = || {
        // Follow a link, so that it stays one.
        let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let previous = fs::metadata(&target).ok().map(|about| about.permissions());
        if previous.as_ref().is_some_and(fs::Permissions::readonly) {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
        }
        let folder = target.parent().unwrap_or(&target);
        let mut draft = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        draft.write_all(content)?;
        if let Some(permissions) = previous {
            draft.as_file().set_permissions(permissions)?;
        }
        draft.as_file().sync_all()?;
        draft.persist(&target).map(drop).map_err(|failure| failure.error)
    };
    write().map_err(Error::writing(path))
}

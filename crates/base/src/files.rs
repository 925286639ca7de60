//! Where files come from and go to. The core knows no disk, only this trait.

use std::{
    ffi::OsString,
    fmt::Debug,
    io::{self, BufWriter, Read, Write},
    panic::RefUnwindSafe,
    path::{Path, PathBuf},
    time::Duration,
};

use crate::{
    error::{Error, Result},
    interrupt::{Interrupt, Interruptible},
};

pub trait Files: Debug + Send + Sync + RefUnwindSafe {
    /// A file's content, and its length in bytes as far as that is known beforehand.
    fn open(&self, path: &Path) -> io::Result<(Box<dyn Read + '_>, u64)>;
    /// Starts a file anew, with the folders that lead to it.
    fn create(&mut self, path: &Path) -> io::Result<Box<dyn Write + '_>>;
    /// Says that the file last started is whole. Some folders give it its name only then.
    fn complete(&mut self) -> io::Result<()> {
        Ok(())
    }
    fn is_file(&self, path: &Path) -> bool;
    /// The files and folders in a folder, in any order.
    fn names_in(&self, folder: &Path) -> Vec<OsString>;
    /// The one absolute path of a file or folder. It fails if nothing is there.
    fn canonical(&self, path: &Path) -> io::Result<PathBuf>;
    /// When a file last changed, counted from any fixed moment. `None` if it cannot change.
    fn modified(&self, path: &Path) -> Option<Duration>;
}

/// The file's bytes as they are. `None` if it has more than `limit_mib`.
pub fn read_raw(files: &dyn Files, path: &Path, limit_mib: u64) -> io::Result<Option<Vec<u8>>> {
    let (file, length) = files.open(path)?;
    read_within(file, length, limit_mib)
}

/// `None` if the stream, which says that it has `length` bytes, has more than `limit_mib`.
pub fn read_within(stream: impl Read, length: u64, limit_mib: u64) -> io::Result<Option<Vec<u8>>> {
    let (limit, mut bytes) = (limit_mib << 20, Vec::new());
    if length > limit {
        return Ok(None);
    }
    bytes.try_reserve_exact(length as usize)?;
    stream.take(limit + 1).read_to_end(&mut bytes)?;
    Ok((bytes.len() as u64 <= limit).then_some(bytes))
}

/// Writes one of a run's results, which can be made again if the writing fails.
pub fn write_with(
    files: &mut dyn Files,
    path: &Path,
    content: impl FnOnce(&mut BufWriter<Box<dyn Write + '_>>) -> io::Result<()>,
) -> Result<()> {
    let file =
        Interrupt::current().check().and_then(|()| files.create(path)).map_err(Error::writing(path))?;
    let mut out = BufWriter::with_capacity(1 << 16, Box::new(Interruptible(file)) as Box<dyn Write>);
    let written = content(&mut out).and_then(|()| out.flush());
    drop(out);
    written.and_then(|()| files.complete()).map_err(Error::writing(path))
}

pub fn write(files: &mut dyn Files, path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    write_with(files, path, |out| out.write_all(content.as_ref()))
}

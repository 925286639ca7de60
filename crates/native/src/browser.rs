//! What stands in for the disk and the machine in a browser. There is nothing to read, and what is written becomes a download.

use std::{
    ffi::OsString,
    io::{self, Read, Write},
    path::{Path, PathBuf},
    sync::{
        LazyLock, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicU64, Ordering},
    },
    time::Duration,
};

use crownshy_base::{Files, HeldFiles, Host, error::Result, files};

static MEMORY_BYTES: AtomicU64 = AtomicU64::new(1 << 30);

/// The files that the program has written, and not yet handed to the user.
pub fn written() -> MutexGuard<'static, HeldFiles> {
    static WRITTEN: LazyLock<Mutex<HeldFiles>> = LazyLock::new(Mutex::default);
    WRITTEN.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn set_memory(bytes: u64) {
    MEMORY_BYTES.store(bytes, Ordering::Relaxed);
}

pub fn host() -> Host {
    Host { memory_bytes: MEMORY_BYTES.load(Ordering::Relaxed), ..Host::holding(HeldFiles::default()) }
}

/// A `Stopwatch`. A browser's clock is too coarse to time a stage.
pub fn uptime() -> Duration {
    Duration::ZERO
}

pub fn replace(path: &Path, content: &[u8]) -> Result<()> {
    files::write(&mut *written(), path, content)
}

#[derive(Debug)]
pub struct Disk;

impl Files for Disk {
    fn open(&self, _: &Path) -> io::Result<(Box<dyn Read + '_>, u64)> {
        Err(io::ErrorKind::NotFound.into())
    }

    fn create(&mut self, _: &Path) -> io::Result<Box<dyn Write + '_>> {
        Err(io::ErrorKind::ReadOnlyFilesystem.into())
    }

    fn is_file(&self, _: &Path) -> bool {
        false
    }

    fn names_in(&self, _: &Path) -> Vec<OsString> {
        Vec::new()
    }

    fn canonical(&self, _: &Path) -> io::Result<PathBuf> {
        Err(io::ErrorKind::NotFound.into())
    }

    fn modified(&self, _: &Path) -> Option<Duration> {
        None
    }
}

//! One command at a time. The system frees a lock when its process ends, so none is ever stale.

use std::{
    fs::{File, TryLockError},
    io,
    path::Path,
};

use crownshy_base::error::{Error, Result};

#[derive(Debug)]
pub(super) struct Lock(File);

impl Lock {
    /// `None` if no command has made the lock's file yet.
    pub fn existing(path: &Path, folder: &Path) -> Result<Option<Self>> {
        let open = || Self::of(File::options().write(true).open(path), path, folder);
        path.is_file().then(open).transpose()
    }

    /// Fails if another command has made the file meanwhile, since what was seen of the folder then no longer holds.
    pub fn first(path: &Path, folder: &Path) -> Result<Self> {
        Self::of(File::create_new(path), path, folder)
    }

    fn of(file: io::Result<File>, path: &Path, folder: &Path) -> Result<Self> {
        let in_use = || {
            let problem =
                "another command is writing its results here; wait for it, or choose another folder";
            Err(Error::input(folder.display(), problem))
        };
        match file {
            Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists => in_use(),
            Err(cause) => Err(Error::writing(path)(cause)),
            Ok(file) => match file.try_lock() {
                Err(TryLockError::WouldBlock) => in_use(),
                // Some clusters' file systems have no locks, and must still take results.
                Ok(()) | Err(TryLockError::Error(_)) => Ok(Self(file)),
            },
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // Closing the file is not enough while a child that was forked has it open too.
        let _ = self.0.unlock();
    }
}

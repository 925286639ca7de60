//! The machine's own files: as the core sees them, and what only a disk needs.

use std::{
    ffi::OsString,
    fs::{self, File},
    io::{self, Read, Write},
    path::{Component, Path, PathBuf},
    time::{Duration, UNIX_EPOCH},
};

use crownshy_base::{
    Files,
    error::{Error, Result},
};

#[derive(Debug)]
pub struct Disk;

impl Files for Disk {
    fn open(&self, path: &Path) -> io::Result<(Box<dyn Read + '_>, u64)> {
        let file = File::open(path)?;
        let length = file.metadata()?.len();
        Ok((Box::new(file), length))
    }

    fn create(&mut self, path: &Path) -> io::Result<Box<dyn Write + '_>> {
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        Ok(Box::new(File::create(path)?))
    }

    fn is_file(&self, path: &Path) -> bool {
        path.is_file()
    }

    fn names_in(&self, folder: &Path) -> Vec<OsString> {
        folder.join(".").read_dir().into_iter().flatten().flatten().map(|entry| entry.file_name()).collect()
    }

    fn canonical(&self, path: &Path) -> io::Result<PathBuf> {
        Path::new(".").join(path).canonicalize()
    }

    fn modified(&self, path: &Path) -> Option<Duration> {
        path.metadata().ok()?.modified().ok()?.duration_since(UNIX_EPOCH).ok()
    }
}

pub fn create_folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path).map_err(Error::writing(path))
}

/// Up to `count` bytes from the start of a plain file. `None` for anything else, or if it cannot be read.
pub fn read_start(path: &Path, count: u64) -> Option<Vec<u8>> {
    let mut start = Vec::new();
    File::open(Some(path).filter(|path| path.is_file())?).ok()?.take(count).read_to_end(&mut start).ok()?;
    Some(start)
}

/// Where a path leads, with links followed as far as it exists.
pub fn real_path(path: &Path) -> PathBuf {
    let follow = |mut real: PathBuf, step| {
        if step == Component::ParentDir {
            real.pop();
        } else {
            real.push(step);
        }
        real.canonicalize().unwrap_or(real)
    };
    std::path::absolute(Path::new(".").join(path))
        .unwrap_or_default()
        .components()
        .fold(PathBuf::new(), follow)
}

/// Replaces a user's file in one step, so that a failure leaves the previous one whole.
pub fn replace(path: &Path, content: &[u8]) -> Result<()> {
    let write = || {
        let (target, previous) = target_of(path)?;
        let draft = Unfinished::beside(&target)?;
        draft.file().write_all(content)?;
        if let Some(permissions) = previous {
            draft.file().set_permissions(permissions)?;
        }
        draft.file().sync_all()?;
        draft.put_at(&target)
    };
    write().map_err(Error::writing(path))
}

/// Makes the folder of a file that is to be written later, and fails if it could not be.
pub fn prepare_replacing(path: &Path) -> Result<()> {
    path.parent().map_or(Ok(()), create_folder)?;
    check_replaceable(path)
}

/// Fails where `replace` would, short of a full disk, and changes nothing.
pub fn check_replaceable(path: &Path) -> Result<()> {
    target_of(path)
        .and_then(|(target, _)| Unfinished::beside(&target))
        .map(drop)
        .map_err(Error::writing(path))
}

/// The file that a path stands for, and its permissions if it is there.
fn target_of(path: &Path) -> io::Result<(PathBuf, Option<fs::Permissions>)> {
    // Follow a link, so that it stays one.
    let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    match fs::metadata(&target) {
        Ok(about) if !about.is_file() => Err(io::Error::other("it is a folder or a device, and not a file")),
        Ok(about) if about.permissions().readonly() => {
            Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"))
        }
        Ok(about) => Ok((target, Some(about.permissions()))),
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok((target, None)),
        Err(cause) => Err(cause),
    }
}

/// A file that is written before it takes another's place.
#[derive(Debug)]
pub(super) enum Unfinished {
    /// It has no name in its folder until it is complete, so a program that is killed leaves no part of it.
    #[cfg(target_os = "linux")]
    Nameless(File, PathBuf),
    Named(tempfile::NamedTempFile),
}

#[cfg(target_os = "linux")]
const OPEN_FILES: &str = "/proc/self/fd";

impl Unfinished {
    pub fn beside(target: &Path) -> io::Result<Self> {
        Self::within(target.parent().unwrap_or(target))
    }

    /// The folder must be on the file system where the file is to be put.
    pub fn within(folder: &Path) -> io::Result<Self> {
        // Not every file system has such files, and one can be given a name only by way of /proc.
        #[cfg(target_os = "linux")]
        if Path::new(OPEN_FILES).is_dir() {
            use rustix::fs::{Mode, OFlags, open};
            if let Ok(file) =
                open(folder, OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC, Mode::from(0o666))
            {
                return Ok(Self::Nameless(file.into(), folder.to_owned()));
            }
        }
        tempfile::Builder::new().make_in(folder, |path| File::create_new(path)).map(Self::Named)
    }

    pub fn file(&self) -> &File {
        match self {
            #[cfg(target_os = "linux")]
            Self::Nameless(file, _) => file,
            Self::Named(draft) => draft.as_file(),
        }
    }

    pub fn put_at(self, target: &Path) -> io::Result<()> {
        let named = match self {
            #[cfg(target_os = "linux")]
            Self::Nameless(file, folder) => {
                use rustix::fs::{AtFlags, CWD, linkat};
                let source = format!("{OPEN_FILES}/{}", std::os::fd::AsRawFd::as_raw_fd(&file));
                let link =
                    |name: &Path| io::Result::Ok(linkat(CWD, &source, CWD, name, AtFlags::SYMLINK_FOLLOW)?);
                match link(target) {
                    // A link cannot replace a file, so the draft has a name for the instant before it is renamed.
                    Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists => {
                        tempfile::Builder::new().make_in(folder, link)?.into_temp_path()
                    }
                    outcome => return outcome,
                }
            }
            Self::Named(draft) => draft.into_temp_path(),
        };
        named.persist(target).map_err(|failure| match failure.error.kind() {
            // Windows will not replace a file that a spreadsheet has open.
            kind @ io::ErrorKind::PermissionDenied if cfg!(windows) => {
                io::Error::new(kind, "access is denied; close it if another program has it open")
            }
            _ => failure.error,
        })
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn a_draft_has_no_name_while_it_is_written() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("run.save");
        for content in ["first", "second"] {
            let (before, draft) = (Disk.names_in(folder.path()), Unfinished::beside(&path).unwrap());
            draft.file().write_all(content.as_bytes()).unwrap();
            if matches!(draft, Unfinished::Nameless(..)) {
                assert_eq!(Disk.names_in(folder.path()), before);
            }
            draft.put_at(&path).unwrap();
            assert_eq!(
                (fs::read_to_string(&path).unwrap().as_str(), Disk.names_in(folder.path()).len()),
                (content, 1)
            );
        }
    }
}

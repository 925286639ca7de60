//! Writing in a folder: whole files, which appear only once they are complete, and tables that grow.

use std::{
    ffi::OsString,
    fs::{self, File},
    io::{self, Read, Write},
    path::{Path, PathBuf},
    time::Duration,
};

use crownshy_base::{
    Files,
    error::{Error, Result},
    files,
};

use super::{Folder, Holder, Stamp, Stamper, name_within};
use crate::{Disk, disk::Unfinished};

/// The file that is being written.
#[derive(Debug)]
pub(super) struct Pending {
    name: String,
    draft: Unfinished,
    stamper: Stamper,
}

impl Write for Pending {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.draft.file().write(bytes).inspect(|&count| self.stamper.add(&bytes[..count]))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// A file that others can read while it is added to.
pub struct Growing {
    name: String,
    file: File,
    stamper: Stamper,
}

impl Folder {
    pub fn write(&mut self, name: &str, content: impl AsRef<[u8]>) -> Result<()> {
        let path = self.path.join(name);
        files::write(self, &path, content)
    }

    /// The names of the files that `write` makes, which this does not let it make.
    pub fn rehearse(&mut self, write: impl FnOnce(&mut Self) -> Result<()>) -> Result<Vec<String>> {
        self.rehearsed = Some(Vec::new());
        let outcome = write(self);
        let names = self.rehearsed.take().unwrap_or_default();
        outcome.map(|()| names)
    }

    /// Counts a file as the command's own, since the user has agreed that it be replaced.
    pub fn adopt(&mut self, name: &str) {
        if let Ok(stamp) = Stamper::of_file(&self.path.join(name)) {
            self.manifest.files.insert(name.to_owned(), vec![stamp]);
        }
    }

    /// Starts an empty file.
    pub fn start_growing(&mut self, name: String) -> Result<Growing> {
        self.write(&name, "")?;
        let path = self.path.join(&name);
        let file = File::options().write(true).open(&path).map_err(Error::writing(&path))?;
        Ok(Growing { name, file, stamper: Stamper::default() })
    }

    /// After a failure the file is as it was, and must not be added to again.
    pub fn append(&mut self, Growing { name, file, stamper }: &mut Growing, bytes: &[u8]) -> Result<()> {
        let before = stamper.stamp();
        stamper.add(bytes);
        let add = || file.write_all(bytes).inspect_err(|_| _ = file.set_len(before.0));
        let outcome = self.manifest.change(name, [before, stamper.stamp()].map(Some), add);
        outcome.map_err(Error::writing(&self.path.join(name)))
    }

    /// What a new file of this name takes the place of. The user may have put one there since the names were checked.
    fn replaced_by(&self, name: &str) -> io::Result<Option<Stamp>> {
        match self.holder(name) {
            Holder::Nothing => Ok(None),
            Holder::Ours(stamp) => Ok(Some(stamp)),
            Holder::Theirs => {
                Err(io::Error::other("something else has taken its name, and is left as it is"))
            }
        }
    }
}

/// Paths start with the folder's own.
impl Files for Folder {
    fn create(&mut self, path: &Path) -> io::Result<Box<dyn Write + '_>> {
        let name = name_within(&self.path, path).ok_or(io::ErrorKind::InvalidInput)?;
        if let Some(names) = &mut self.rehearsed {
            names.push(name);
            return Ok(Box::new(io::sink()));
        }
        if !self.is_reached_plainly(&name) {
            return Err(io::Error::other("a link or a file has taken the name of its folder"));
        }
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        fs::create_dir_all(&self.drafts_path)?;
        let draft = Unfinished::within(&std::path::absolute(&self.drafts_path)?)?;
        Ok(Box::new(self.pending.insert(Pending { name, draft, stamper: Stamper::default() })))
    }

    fn complete(&mut self) -> io::Result<()> {
        let Some(Pending { name, draft, stamper }) = self.pending.take() else { return Ok(()) };
        let (before, after) = (self.replaced_by(&name)?, Some(stamper.stamp()));
        let path = std::path::absolute(self.path.join(&name))?;
        self.manifest.change(&name, [before, after], || draft.put_at(&path))
    }

    fn open(&self, path: &Path) -> io::Result<(Box<dyn Read + '_>, u64)> {
        Disk.open(path)
    }

    fn is_file(&self, path: &Path) -> bool {
        Disk.is_file(path)
    }

    fn names_in(&self, folder: &Path) -> Vec<OsString> {
        Disk.names_in(folder)
    }

    fn canonical(&self, path: &Path) -> io::Result<PathBuf> {
        Disk.canonical(path)
    }

    fn modified(&self, path: &Path) -> Option<Duration> {
        Disk.modified(path)
    }
}

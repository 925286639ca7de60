//! The list of the files that a command has written in a folder, each with its length and checksum.
//!
//! The file is a line of JSON for the purpose, and then one for each change. A change is listed before
//! it is made, beside the content that it replaces, so the list is true wherever the program is killed.

use std::{
    collections::BTreeMap,
    fs::File,
    io::{self, BufRead, BufReader, Write},
    path::{Component, Path, PathBuf},
};

use crownshy_base::error::{Error, Result};

use crate::disk;

/// A content's length in bytes, and its CRC-32.
pub(super) type Stamp = (u64, u32);

/// Finds the stamp of what is written to it.
#[derive(Debug, Default)]
pub(super) struct Stamper(u64, flate2::Crc);

impl Stamper {
    pub fn of_file(path: &Path) -> io::Result<Stamp> {
        let mut stamper = Self::default();
        io::copy(&mut BufReader::with_capacity(1 << 16, File::open(path)?), &mut stamper)?;
        Ok(stamper.stamp())
    }

    pub fn add(&mut self, bytes: &[u8]) {
        self.0 += bytes.len() as u64;
        self.1.update(bytes);
    }

    pub fn stamp(&self) -> Stamp {
        (self.0, self.1.sum())
    }
}

impl Write for Stamper {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.add(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[derive(Debug, Default)]
pub(super) struct Manifest {
    path: PathBuf,
    /// What the files were written for. Those of two purposes never share a list.
    pub purpose: String,
    /// By their paths within the folder, with `/` between the steps. Each has the contents that it may hold.
    pub files: BTreeMap<String, Vec<Stamp>>,
    /// The manifest's own file, from when changes may be made.
    journal: Option<File>,
}

fn line(value: &impl serde::Serialize) -> String {
    format!("{}\n", serde_json::json!(value))
}

fn is_inside(name: &str) -> bool {
    !name.is_empty() && Path::new(name).components().all(|step| matches!(step, Component::Normal(_)))
}

impl Manifest {
    /// A line that is damaged, or that names a place outside the folder, vouches for no file.
    pub fn read(path: PathBuf) -> Result<Self> {
        let mut manifest = Self { path, ..Self::default() };
        if !manifest.path.is_file() {
            return Ok(manifest);
        }
        let file = File::open(&manifest.path).map_err(Error::reading(&manifest.path))?;
        for line in BufReader::new(file).split(b'\n') {
            let line = line.map_err(Error::reading(&manifest.path))?;
            if let Ok((name, stamps)) = serde_json::from_slice::<(String, _)>(&line) {
                manifest.files.extend(is_inside(&name).then_some((name, stamps)));
            } else if let Ok(purpose) = serde_json::from_slice(&line) {
                manifest.purpose = purpose;
            }
        }
        Ok(manifest)
    }

    /// Writes the list afresh, with a line for each file.
    fn save(&self) -> Result<()> {
        let lines = [line(&self.purpose)].into_iter().chain(self.files.iter().map(|file| line(&file)));
        disk::replace(&self.path, String::from_iter(lines).as_bytes())
    }

    pub fn begin(&mut self) -> Result<()> {
        self.save()?;
        self.journal =
            Some(File::options().append(true).open(&self.path).map_err(Error::writing(&self.path))?);
        Ok(())
    }

    /// Lists a change to a file, and then makes it.
    pub fn change(
        &mut self,
        name: &str,
        [before, after]: [Option<Stamp>; 2],
        make: impl FnOnce() -> io::Result<()>,
    ) -> io::Result<()> {
        let either = Vec::from_iter(before.into_iter().chain(after));
        let journal = self.journal.as_mut().ok_or(io::ErrorKind::ReadOnlyFilesystem)?;
        journal.write_all(line(&(name, &either)).as_bytes())?;
        self.files.insert(name.to_owned(), either);
        make()?;
        self.files.insert(name.to_owned(), Vec::from_iter(after));
        Ok(())
    }

    pub fn has_begun(&self) -> bool {
        self.journal.is_some()
    }

    pub fn end(&mut self) {
        if self.journal.take().is_some() {
            // If this fails, the longer list still holds.
            let _ = self.save();
        }
    }
}

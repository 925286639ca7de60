//! The files that a command reads, and so must never write.

use std::path::{Path, PathBuf};

use crownshy_base::{
    Files,
    error::{Error, Result},
};

use super::Disk;

/// A scene reads a relative path from its own folder, so one that a command is given is made absolute.
pub fn absolute(path: &Path) -> Result<PathBuf> {
    std::path::absolute(path).map_err(Error::reading(path))
}

/// Fails if `path` leads to one of `inputs`.
pub fn spare(inputs: &[PathBuf], path: &Path) -> Result<()> {
    let is_read =
        |real: PathBuf| inputs.iter().any(|input| Disk.canonical(input).is_ok_and(|own| own == real));
    if Disk.canonical(path).is_ok_and(is_read) {
        return Err(Error::input(
            path.display(),
            "this file is an input, and would be lost; choose another name",
        ));
    }
    Ok(())
}

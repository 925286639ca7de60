//! Saved runs as files on the disk.

use std::{
    io::{self, Read},
    path::Path,
};

use crownshy_base::{
    Files,
    error::{Error, Result},
};
use crownshy_config::Scene;
use crownshy_native::{Disk, host, replace};
use crownshy_sim::{
    process::Process,
    run::{
        Checkpoint, Simulation,
        saved::{FIRST_LINE_BYTES, format_version},
    },
};

/// A file's first bytes, and the rest of it.
fn open<'a>(files: &'a dyn Files, path: &Path) -> io::Result<(Vec<u8>, Box<dyn Read + 'a>)> {
    let (mut start, (mut file, _)) = (Vec::new(), files.open(path)?);
    (&mut file).take(FIRST_LINE_BYTES as u64).read_to_end(&mut start)?;
    Ok((start, file))
}

pub(crate) fn is_saved_run(path: &Path) -> bool {
    is_among(&Disk, path)
}

pub(crate) fn is_among(files: &dyn Files, path: &Path) -> bool {
    open(files, path).is_ok_and(|(start, _)| format_version(&start).is_some())
}

/// A slip of the hand must not put a saved run in the place of a scene or a table.
pub(crate) fn check_destination(path: &Path) -> Result<()> {
    let ends_as_folder = path.to_string_lossy().trim_end_matches('.').ends_with(std::path::is_separator);
    if ends_as_folder || path.metadata().is_ok_and(|about| !about.is_file()) {
        return Err(Error::input(
            path.display(),
            "this is a folder or a device, and a saved run is a file; give it a file's name",
        ));
    }
    if path.metadata().is_ok_and(|about| about.len() > 0) && !is_saved_run(path) {
        return Err(Error::input(
            path.display(),
            "this is not a saved run, and would be lost; choose another name",
        ));
    }
    Ok(())
}

/// `days` replaces the length of the run.
pub(crate) fn read(
    files: &dyn Files,
    path: &Path,
    days: Option<u32>,
    added: &[Process],
) -> Result<(Scene, Checkpoint)> {
    let (mut bytes, mut file) = open(files, path).map_err(Error::reading(path))?;
    // Any other file is refused by its start, however long it is.
    if format_version(&bytes).is_some() {
        file.read_to_end(&mut bytes).map_err(Error::reading(path))?;
    }
    Checkpoint::from_bytes(&host(), path, &bytes, days, added)
}

pub(crate) fn save(simulation: &Simulation, path: &Path) -> Result<()> {
    check_destination(path)?;
    replace(path, &simulation.to_bytes()?)
}

pub(crate) fn resume(path: &Path, days: Option<u32>, added: &[Process]) -> Result<Simulation> {
    read(&Disk, path, days, added).map(|(scene, checkpoint)| Simulation::at(&scene, &checkpoint))
}

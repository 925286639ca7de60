//! Loading scenes from the disk, and saving them and their species to it.

use std::path::Path;

use crownshy_base::{
    Files,
    error::{Error, Result},
    files,
};
use crownshy_config::{Document, Edit, Scene};
use crownshy_native::{Disk, host, replace};

/// The built-in scene, which reads whatever it is later given from the disk.
pub(crate) fn default() -> Scene {
    Scene::default_on(&host())
}

/// Without a path, the built-in scene.
pub(crate) fn load(path: Option<&Path>, edits: &[Edit]) -> Result<Scene> {
    Scene::read(&host(), path, edits)
}

pub(crate) fn save(scene: &mut Scene, path: &Path) -> Result<()> {
    refuse_other_kind(path, "Species")?;
    settle_beside(scene, path)?;
    let saved = scene.moved_to(path)?;
    replace(path, saved.text().as_bytes())?;
    *scene = saved;
    Ok(())
}

pub(crate) fn save_species(scene: &Scene, planting: usize, path: &Path) -> Result<()> {
    let mut scene = scene.clone();
    refuse_other_kind(path, "Scene")?;
    if scene.species_needs_files(planting) {
        settle_beside(&mut scene, path)?;
    }
    replace(path, scene.species_text(planting, path, &Disk)?.as_bytes())
}

/// Gives files that are held in memory a lasting home, in a new folder beside `path`.
fn settle_beside(scene: &mut Scene, path: &Path) -> Result<()> {
    let Some(held) = &scene.host.held else { return Ok(()) };
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let mut homes = (1..).map(|number| path.with_file_name(format!("{stem}_files_{number}")));
    let home = homes.find(|home| Disk.canonical(home).is_err()).unwrap_or_default();
    held.by_name.iter().try_for_each(|(name, bytes)| files::write(&mut Disk, &home.join(name), &**bytes))?;
    *scene = scene.settled_in(&host(), &home)?;
    Ok(())
}

/// Scenes and species share an extension, so a slip in a dialog could replace one with the other.
fn refuse_other_kind(path: &Path, other: &str) -> Result<()> {
    if Document::read(&Disk, path).is_ok_and(|document| document.holds(other)) {
        return Err(Error::input(
            path.display(),
            format!("the file holds a {}, which would be lost; choose another name", other.to_lowercase()),
        ));
    }
    Ok(())
}

#[cfg(test)]
mod tests;

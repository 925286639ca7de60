//! Loading scenes from the disk, and saving them and their species to it.

use std::path::Path;

use super::{Disk, host, replace};
use crate::{
    config::{Document, Edit, Scene, Weather},
    error::{Error, Result},
    formats::{Files, files},
};

impl Default for Scene {
    /// The built-in scene: one soybean, from seed to maturity.
    fn default() -> Self {
        Self::load_edited(None, &[]).expect("the built-in scene is valid")
    }
}

impl Scene {
    /// Reads a scene file, with the species and weather files that it names.
    /// A species file gives the built-in scene with that species in it, and a name such as `maize` an example.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::load_edited(Some(path.as_ref()), &[])
    }

    /// A built-in scene, whatever files there are.
    #[cfg(feature = "viewer")]
    pub(crate) fn example(name: &str) -> Option<Self> {
        Self::built_in(&host(), name)
    }

    pub(crate) fn load_edited(path: Option<&Path>, edits: &[Edit]) -> Result<Self> {
        Self::read(&host(), path, edits)
    }

    /// Writes the scene with its comments and layout as they were. A file already at `path` is
    /// replaced only once the new one is complete. Paths in the scene go on naming the same files.
    pub fn save(&mut self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        refuse_other_kind(path, "Species")?;
        self.settle_beside(path)?;
        let saved = self.moved_to(path)?;
        replace(path, saved.text().as_bytes())?;
        *self = saved;
        Ok(())
    }

    /// Writes the file of a planting's species, comments and all, with the planting's parameters in it.
    pub fn save_species(&self, planting: usize, path: impl AsRef<Path>) -> Result<()> {
        let (path, mut scene) = (path.as_ref(), self.clone());
        refuse_other_kind(path, "Scene")?;
        if scene.species_needs_files(planting) {
            scene.settle_beside(path)?;
        }
        replace(path, scene.species_text(planting, path, &Disk)?.as_bytes())
    }

    /// Gives files that are held in memory a lasting home, in a new folder beside `path`.
    fn settle_beside(&mut self, path: &Path) -> Result<()> {
        let Some(held) = &self.host.held else { return Ok(()) };
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let mut homes = (1..).map(|number| path.with_file_name(format!("{stem}_files_{number}")));
        let home = homes.find(|home| Disk.canonical(home).is_err()).unwrap_or_default();
        held.by_name
            .iter()
            .try_for_each(|(name, bytes)| files::write(&mut Disk, &home.join(name), &**bytes))?;
        *self = self.settled_in(&host(), &home)?;
        Ok(())
    }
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

/// The scene would read a relative path from its own folder, so it is made absolute.
pub(crate) fn weather_file(path: &Path) -> Result<Edit> {
    let path = std::path::absolute(path).map_err(Error::reading(path))?;
    Ok(Edit::to("weather", &Weather::File(path.to_string_lossy().into_owned())))
}

use std::path::Path;

use crownshy_base::error::Result;

use crate::storage::scenes;

/// A site, its weather and what is sown there. It is always valid.
#[derive(Clone, Debug)]
pub struct Scene(pub(super) crownshy_config::Scene);

impl Default for Scene {
    /// The built-in scene: one soybean, from seed to maturity.
    fn default() -> Self {
        Self(scenes::default())
    }
}

impl Scene {
    /// Reads a scene file, with the species and weather files that it names.
    /// A species file gives the built-in scene with that species in it, and a name such as `maize` an example.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        scenes::load(Some(path.as_ref()), &[]).map(Self)
    }

    /// Reads the scene or species `name` from files in memory, given by their relative paths, and touches no disk.
    /// The species, weather, models, materials and textures that it names must be among them, or built in.
    ///
    /// Such a scene knows nothing of the machine, so only the address space limits its memory.
    pub fn from_files(
        files: impl IntoIterator<Item = (impl AsRef<Path>, impl Into<Vec<u8>>)>,
        name: impl AsRef<Path>,
    ) -> Result<Self> {
        crownshy_config::Scene::from_files(files, name).map(Self)
    }

    /// Replaces one field with a RON value, as `--set` does: `scene.set("collisions", "Off")`.
    /// After an error the scene is as it was.
    pub fn set(&mut self, path: &str, value: &str) -> Result<()> {
        self.0.set(path, value)
    }

    /// How many days the run lasts.
    pub fn days(&self) -> u32 {
        self.0.days()
    }

    /// What is amiss in the scene but does not stop a run, such as a missing texture or an event after its end.
    pub fn warnings(&self) -> impl Iterator<Item = &str> {
        self.0.warnings()
    }

    /// The file that the scene was loaded from or last saved to.
    pub fn path(&self) -> Option<&Path> {
        self.0.path()
    }

    /// Writes the scene with its comments and layout as they were. A file already at `path` is
    /// replaced only once the new one is complete. Paths in the scene go on naming the same files.
    pub fn save(&mut self, path: impl AsRef<Path>) -> Result<()> {
        scenes::save(&mut self.0, path.as_ref())
    }

    /// Writes the file of a planting's species, comments and all, with the planting's parameters in it.
    pub fn save_species(&self, planting: usize, path: impl AsRef<Path>) -> Result<()> {
        scenes::save_species(&self.0, planting, path.as_ref())
    }
}

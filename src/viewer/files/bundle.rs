//! A scene or a species with just the files that it needs, for a download or a link.

use std::{path::Path, sync::Arc};

use crownshy_base::{HeldFiles, error::Result};
use crownshy_config::Scene;

use super::lender;

pub(in crate::viewer) struct Bundle {
    pub files: HeldFiles,
    /// The one to open.
    pub chief: String,
}

/// `stem`, made longer while a file that the scene names is called so, as the species that was opened is.
pub(in crate::viewer) fn free_stem(scene: &Scene, mut stem: String, suffix: &str) -> String {
    let named = Vec::from_iter(scene.inputs().into_iter().filter(|path| !scene.is_own_path(path)));
    while named.iter().any(|path| path.file_name().is_some_and(|name| *name == *format!("{stem}.ron"))) {
        stem += suffix;
    }
    stem
}

impl Bundle {
    /// Of a scene that holds its files.
    pub fn of_scene(scene: &Scene, name: &str) -> Result<Self> {
        Self::around(scene, &scene.beside(name), scene.text())
    }

    pub fn of_species(scene: &Scene, planting: usize, name: &str) -> Result<Self> {
        let path = scene.beside(name);
        Self::around(scene, &path, &scene.species_text(planting, &path, &*scene.host.files)?)
    }

    fn around(scene: &Scene, path: &Path, text: &str) -> Result<Self> {
        let (mut held, chief) = (scene.held_files().unwrap_or_default(), HeldFiles::plain_path(path));
        held.by_name.insert(chief.clone(), Arc::new(text.into()));
        let needed = lender::read(&held, path)?.1.by_name;
        let folders = chief.match_indices('/').map(|(index, _)| &chief[..=index]);
        let shared = folders.take_while(|folder| needed.keys().all(|name| name.starts_with(folder))).last();
        let (skipped, mut files) = (shared.map_or(0, str::len), HeldFiles::default());
        files.by_name.extend(needed.into_iter().map(|(name, bytes)| (name[skipped..].to_owned(), bytes)));
        Ok(Self { files, chief: chief[skipped..].to_owned() })
    }
}

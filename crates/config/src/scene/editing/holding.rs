//! A scene that holds its files itself, as every scene in a browser does. Its files never change, and others can be added.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use crownshy_base::{HeldFiles, Host, error::Result};
use crownshy_formats::obj::serves_a_model;

use crate::{
    library,
    scene::{Origin, Scene, packing::holding},
};

/// On a machine with a disk, an edit may still name a file there.
fn host_with(machine: &Host, files: HeldFiles) -> Host {
    match machine.held {
        Some(_) => Host { memory_bytes: machine.memory_bytes, ..Host::holding(files) },
        None => holding(machine, files),
    }
}

impl Scene {
    /// Whether it names a file besides its own.
    pub fn needs_files(&self) -> bool {
        let is_built_in = |path: &PathBuf| {
            path.to_string_lossy().strip_prefix("built-in ").and_then(library::model).is_some()
        };
        self.observations().is_some()
            || self.inputs().iter().any(|path| !self.is_own_path(path) && !is_built_in(path))
    }

    pub fn is_own_path(&self, path: &Path) -> bool {
        Some(path) == self.path()
    }

    /// The path of a file in the scene's own folder.
    pub fn beside(&self, name: &str) -> PathBuf {
        self.root().join(&self.document.path).with_file_name(name)
    }

    pub(in crate::scene) fn root(&self) -> PathBuf {
        self.host.held.as_ref().map(|held| held.root()).unwrap_or_default()
    }

    /// By their paths from the very top, wherever they were mounted.
    pub fn held_files(&self) -> Option<HeldFiles> {
        let (held, mut files) = (self.host.held.as_ref()?, HeldFiles::default());
        let from_top = |name: &String| HeldFiles::plain_path(&held.root().join(name));
        files.by_name.extend(held.by_name.iter().map(|(name, bytes)| (from_top(name), bytes.clone())));
        Some(files)
    }

    /// The same scene, read from these files from now on.
    pub fn holding_only(&self, machine: &Host, files: HeldFiles) -> Result<Self> {
        Self::resolve(&host_with(machine, files), &self.document, Origin::Nameless, &[], Some(self))
    }

    /// With more files, in a new folder if their names are taken. It also gives that folder, as the start of a path.
    pub fn holding_too(&self, files: &HeldFiles) -> Result<(Self, String)> {
        let held = self.host.held.as_deref().cloned().unwrap_or_default();
        let own = self.document.path.strip_prefix(self.root()).unwrap_or(&self.document.path);
        let place =
            |folder: &str, name: &str| HeldFiles::plain_path(&own.with_file_name(format!("{folder}{name}")));
        let has_room = |folder: &String| {
            let mut all = files.by_name.iter();
            all.all(|(name, bytes)| held.by_name.get(&place(folder, name)).is_none_or(|own| own == bytes))
        };
        let mut folders = [String::new()].into_iter().chain((2..).map(|number| format!("files_{number}/")));
        let folder = folders.find(has_room).unwrap_or_default();
        let placed = files.by_name.iter().map(|(name, bytes)| (place(&folder, name), bytes.clone()));
        Ok((self.with_files(placed)?, folder))
    }

    /// With materials or pictures beside each model that lacks some. Those on a disk are looked for again.
    pub fn serving_models(&self, files: &HeldFiles) -> Result<Self> {
        if self.host.held.is_none() {
            return Self::resolve(&self.host, &self.document, self.origin, &[], None);
        }
        let beside = |model: &Path, name: &str| {
            HeldFiles::plain_path(&model.strip_prefix(self.root()).unwrap_or(model).with_file_name(name))
        };
        let beside_each =
            |model| files.by_name.iter().map(move |(name, bytes)| (beside(model, name), bytes.clone()));
        self.with_files(self.models.paths_with_warnings().flat_map(beside_each))
    }

    fn with_files(&self, more: impl Iterator<Item = (String, Arc<Vec<u8>>)>) -> Result<Self> {
        let mut held = self.host.held.as_deref().cloned().unwrap_or_default();
        more.for_each(|(name, bytes)| _ = held.by_name.entry(name).or_insert(bytes));
        let host = host_with(&self.host, held);
        Self::resolve(&host, &self.document, self.origin, &[], self.lender_of_models(&host))
    }

    /// Itself, if its models would be read from `host` just as they were.
    pub(in crate::scene) fn lender_of_models(&self, host: &Host) -> Option<&Self> {
        let none = HeldFiles::default();
        let [old, new] = [&self.host, host].map(|host| host.held.as_deref().unwrap_or(&none));
        let has_more = |one: &HeldFiles, other: &HeldFiles| {
            one.by_name.keys().any(|name| serves_a_model(name.as_ref()) && !other.by_name.contains_key(name))
        };
        let may_gain = self.models.warnings().next().is_some() && has_more(new, old);
        (old.agrees_with(new) && !has_more(old, new) && !may_gain).then_some(self)
    }

    /// Whether the two would be saved alike. A file that neither names does not count.
    pub fn is_same_as(&self, other: &Self) -> bool {
        let held = self.host.held.as_ref().zip(other.host.held.as_ref());
        self.text() == other.text()
            && held.is_none_or(|(ours, theirs)| {
                Arc::ptr_eq(ours, theirs)
                    || ours.agrees_with(theirs) && self.models.warnings().eq(other.models.warnings())
            })
    }
}

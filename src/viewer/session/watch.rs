//! Following the scene's files while they are edited in another program.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use crownshy_base::{Files, error::Result};
use crownshy_config::Scene;
use crownshy_formats::decoding;
use crownshy_native::Disk;

use super::{Notice, Session};

const LOOK_EVERY_S: f32 = 0.4;
const SCENE_LIMIT_MIB: u64 = 2;

type Stamp = Option<(Duration, u64)>;

pub(in crate::viewer) struct Watch {
    files: Vec<(PathBuf, Stamp)>,
    /// Those whose last change could not be taken in.
    unread: Vec<PathBuf>,
    /// The scene that named them.
    scene: Arc<Scene>,
    waited_s: f32,
    /// Why the files could not be read again. The last good scene stays.
    pub error: Option<String>,
}

fn stamp(scene: &Scene, path: &Path) -> Stamp {
    Some((scene.host.files.modified(path)?, scene.host.files.open(path).ok()?.1))
}

impl Watch {
    pub(super) fn new(scene: &Arc<Scene>) -> Self {
        Self {
            files: scene.inputs().into_iter().map(|path| (path.clone(), stamp(scene, &path))).collect(),
            unread: Vec::new(),
            scene: scene.clone(),
            waited_s: 0.0,
            error: None,
        }
    }

    fn changed(&self) -> impl Iterator<Item = &PathBuf> {
        self.files.iter().filter(|(path, before)| stamp(&self.scene, path) != *before).map(|file| &file.0)
    }
}

impl Session {
    /// Whether `path` is one of the scene's files, and holds an edit that the app has not taken in.
    pub fn has_unread_edit(&self, path: &Path) -> bool {
        let Ok(target) = Disk.canonical(path) else { return false };
        let is_target = |path: &Path| Disk.canonical(path).is_ok_and(|path| path == target);
        let saved = &self.edits.saved;
        if saved.path().is_some_and(is_target) {
            return !decoding::read_text(&Disk, path, SCENE_LIMIT_MIB).is_ok_and(|text| text == saved.text());
        }
        self.watch.changed().chain(&self.watch.unread).any(|path| is_target(path))
    }

    pub(super) fn reload_changed_files(&mut self, elapsed_s: f32) {
        self.watch.waited_s += elapsed_s;
        if self.watch.waited_s < LOOK_EVERY_S {
            return;
        }
        let changed: Vec<PathBuf> = self.watch.changed().cloned().collect();
        if !changed.is_empty() || !Arc::ptr_eq(&self.watch.scene, self.scene()) {
            // Stamped before they are read, so that a save in between is not missed.
            let (error, unread) = (self.watch.error.take(), std::mem::take(&mut self.watch.unread));
            self.watch = Watch { error, unread, ..Watch::new(self.scene()) };
        }
        self.watch.waited_s = 0.0;
        if !changed.is_empty() {
            self.watch.error = self.reload().err().map(|error| error.to_string());
            self.watch.unread.extend(changed);
            if self.watch.error.is_none() {
                self.watch.unread.clear();
            }
        }
    }

    fn reload(&mut self) -> Result<()> {
        let on_disk = Arc::new(self.edits.saved.reloaded(true)?);
        let scene = if on_disk.text() == self.edits.saved.text() {
            Arc::new(self.scene().reloaded(false)?)
        } else {
            self.edits.undo.push(self.run.scene.clone());
            self.notice = self.is_unsaved().then(|| {
                Notice::Done("The file has changed. Undo brings back your unsaved edits.".to_owned())
            });
            on_disk.clone()
        };
        self.edits.saved = on_disk;
        self.show_scene(scene);
        Ok(())
    }
}

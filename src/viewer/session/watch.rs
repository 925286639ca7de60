//! Following the scene's files while they are edited in another program.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
    time::SystemTime,
};

use super::{Notice, Session};
use crate::{config::Scene, error::Result};

const LOOK_EVERY_S: f32 = 0.4;

type Stamp = Option<(SystemTime, u64)>;

pub(in crate::viewer) struct Watch {
    files: Vec<(PathBuf, Stamp)>,
    /// The scene that named them.
    scene: Arc<Scene>,
    waited_s: f32,
    /// Why the files could not be read again. The last good scene stays.
    pub error: Option<String>,
}

fn stamp(path: &Path) -> Stamp {
    path.metadata().ok().and_then(|about| Some((about.modified().ok()?, about.len())))
}

impl Watch {
    pub(super) fn new(scene: &Arc<Scene>) -> Self {
        Self {
            files: scene.inputs().into_iter().map(|path| (path.clone(), stamp(&path))).collect(),
            scene: scene.clone(),
            waited_s: 0.0,
            error: None,
        }
    }
}

impl Session {
    pub(super) fn reload_changed_files(&mut self, elapsed_s: f32) {
        self.watch.waited_s += elapsed_s;
        if self.watch.waited_s < LOOK_EVERY_S {
            return;
        }
        let has_changed = self.watch.files.iter().any(|(path, before)| stamp(path) != *before);
        if has_changed || !Arc::ptr_eq(&self.watch.scene, self.scene()) {
            // Stamped before they are read, so that a save in between is not missed.
            self.watch = Watch { error: self.watch.error.take(), ..Watch::new(self.scene()) };
        }
        self.watch.waited_s = 0.0;
        if has_changed {
            self.watch.error = self.reload().err().map(|error| error.to_string());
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

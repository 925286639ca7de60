//! Changes to the scene, and undoing them.

use std::sync::Arc;

use super::Session;
use crate::{
    config::{Difference, Edit, Scene, can_change_in_season},
    error::Result,
};

const MOST_UNDOS: usize = 200;

pub(in crate::viewer) struct Edits {
    /// The scene as it was opened or last saved.
    pub saved: Arc<Scene>,
    /// How the scene differs from that.
    pub changed: Vec<Difference>,
    /// Whether an edit applies from the day on show, and not from sowing.
    pub from_today: bool,
    pub(super) undo: Vec<Arc<Scene>>,
    redo: Vec<Arc<Scene>>,
    /// The field that is being dragged, all of whose changes are undone as one.
    pub gesture: Option<String>,
}

impl Edits {
    pub(super) fn new(saved: &Arc<Scene>) -> Self {
        Self {
            saved: saved.clone(),
            changed: Vec::new(),
            from_today: false,
            undo: Vec::new(),
            redo: Vec::new(),
            gesture: None,
        }
    }

    pub(super) fn forget_steps(&mut self) {
        (self.undo, self.redo) = Default::default();
    }

    pub fn can_undo(&self) -> bool {
        !self.undo.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.redo.is_empty()
    }
}

impl Session {
    pub fn is_unsaved(&self) -> bool {
        !self.scene().is_same_as(&self.edits.saved)
    }

    /// The scene whose values the panel shows.
    pub fn scene_in_force(&self) -> &Scene {
        if self.edits.from_today { self.scene().on_day(self.day) } else { self.scene() }
    }

    pub(super) fn show_scene(&mut self, scene: Arc<Scene>) {
        self.edits.changed = scene.differences(&self.edits.saved);
        self.pinned.iter_mut().for_each(|pinned| pinned.contrasts = scene.contrasts(&pinned.run.scene));
        (self.planting, self.draft) = (self.planting.min(scene.crops.len() - 1), None);
        self.run.set_scene(scene);
    }

    /// Makes a change as one step that can be undone, or says why it cannot be made.
    pub fn change(&mut self, gesture: Option<&str>, change: impl FnOnce(&mut Scene) -> Result<()>) -> bool {
        let mut scene = Scene::clone(self.scene());
        // A slider that is held still goes on reporting its value.
        if !self.report_edit(change(&mut scene)) || scene.is_same_as(self.scene()) {
            return false;
        }
        if gesture.is_none() || gesture != self.edits.gesture.as_deref() {
            self.edits.undo.push(self.run.scene.clone());
        }
        self.edits.undo.drain(..self.edits.undo.len().saturating_sub(MOST_UNDOS));
        (self.edits.redo, self.edits.gesture) = (Vec::new(), gesture.map(str::to_owned));
        self.show_scene(Arc::new(scene));
        true
    }

    /// What cannot change in mid-season, such as the layout, always applies from sowing.
    pub fn edit(&mut self, edit: &Edit) {
        let day = (self.edits.from_today && can_change_in_season(&edit.path)).then_some(self.day);
        self.change(Some(&edit.path), |scene| match day {
            Some(day) => scene.edit_from_day(day, edit),
            None => scene.edit(std::slice::from_ref(edit)),
        });
    }

    /// One choice that takes several edits. It applies from sowing.
    pub fn edit_all(&mut self, edits: &[Edit]) {
        self.change(edits.first().map(|edit| edit.path.as_str()), |scene| scene.edit(edits));
    }

    /// Gives a field the value that it has in the file.
    pub fn reset(&mut self, path: &str) {
        let saved = self.edits.saved.clone();
        let Some(edit) = saved.value_at(path).map(|value| Edit::to(path, value)) else { return };
        self.change(None, |scene| {
            scene.edit(&[edit])?;
            if scene.differences(&saved).is_empty() {
                *scene = Scene::clone(&saved);
            }
            Ok(())
        });
    }

    /// A step from before the scene was saved elsewhere now belongs to that file.
    fn step_to(&mut self, scene: Arc<Scene>) {
        let moved =
            self.scene().path().filter(|path| scene.path() != Some(path)).map(|path| scene.moved_to(path));
        self.show_scene(moved.and_then(Result::ok).map_or(scene, Arc::new));
    }

    pub fn undo(&mut self) {
        let Some(scene) = self.edits.undo.pop() else { return };
        self.edits.redo.push(self.run.scene.clone());
        self.step_to(scene);
    }

    pub fn redo(&mut self) {
        let Some(scene) = self.edits.redo.pop() else { return };
        self.edits.undo.push(self.run.scene.clone());
        self.step_to(scene);
    }
}

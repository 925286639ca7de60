//! Scenes and parts of them that are shown before they are chosen.

use std::sync::Arc;

use crownshy_base::{Host, error::Result};
use crownshy_formats::obj::Model;
use glam::DAffine3;

use crate::{
    Document, library,
    scene::{Origin, Scene},
};

impl Scene {
    pub fn built_in(host: &Host, name: &str) -> Option<Self> {
        Self::resolve(host, &library::scene(name)?, Origin::Nameless, &[], None).ok()
    }

    /// Whether an error's place is in the scene's own text.
    pub fn is_own_place(&self, place: &str) -> bool {
        place.starts_with(&*self.document.path.to_string_lossy())
    }

    /// An obstacle's model and its place, whatever its day.
    pub fn placed(&self, obstacle: usize) -> Option<&(Arc<Model>, DAffine3)> {
        self.all_obstacles.placed.get(obstacle)
    }

    /// Reads the scene's files again. Its own text is kept unless `own_too`.
    pub fn reloaded(&self, own_too: bool) -> Result<Self> {
        let document = self
            .path()
            .filter(|_| own_too)
            .map_or(Ok(Document::clone(&self.document)), |path| Document::read(&*self.host.files, path))?;
        Self::resolve(&self.host, &document, self.origin, &[], Some(self))
    }

    /// For growing up to the moment on `day` at which a cut would be made, as if its event had never been.
    /// Its text is still this scene's.
    pub fn before_cut(&self, event: usize, day: u32) -> Self {
        let mut scene = self.clone();
        for (index, later) in scene.settings.events.iter_mut().enumerate().skip(event) {
            if index == event || later.day == day && later.action.cut().is_some() {
                (later.day, later.every_days, later.every_years) = (u32::MAX, None, None);
            } else if later.is_on(day, self.settings.sowing) && later.action.cut().is_some() {
                later.until_day = Some(day - 1);
            }
        }
        scene
    }
}

//! What the app remembers from one start to the next.

use std::path::{Path, PathBuf};

use crownshy_base::Files;
use crownshy_native::Disk;
use serde::{Deserialize, Serialize};

use crate::viewer::platform;

const MOST_RECENT: usize = 10;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(in crate::viewer) struct Preferences {
    pub recent: Vec<PathBuf>,
    pub low_graphics: bool,
    /// Leaves the ground whole in a scene with a soil.
    pub hides_roots: bool,
    /// Where the last file dialog ended.
    pub folder: Option<PathBuf>,
    /// Nothing is remembered unless they were loaded.
    #[serde(skip)]
    is_kept: bool,
}

impl Preferences {
    fn stored() -> Option<Self> {
        serde_json::from_slice(&platform::stored_preferences()?).ok()
    }

    /// `low_graphics` holds until the user has chosen.
    pub fn load_or(low_graphics: bool) -> Self {
        Self { is_kept: true, ..Self::stored().unwrap_or(Self { low_graphics, ..Self::default() }) }
    }

    /// Another window may have added to the recent files.
    pub fn store(&mut self) {
        self.store_with(|_| {});
    }

    fn store_with(&mut self, change: impl FnOnce(&mut Vec<PathBuf>)) {
        if let Some(stored) = self.is_kept.then(Self::stored).flatten() {
            self.recent = stored.recent;
        }
        change(&mut self.recent);
        if let (true, Ok(text)) = (self.is_kept, serde_json::to_vec_pretty(self)) {
            platform::store_preferences(&text);
        }
    }

    pub fn add_recent(&mut self, path: &Path) {
        let Ok(path) = Disk.canonical(path).map(|real| std::path::absolute(path).unwrap_or(real)) else {
            return;
        };
        self.store_with(|recent| {
            recent.retain(|known| *known != path);
            recent.insert(0, path);
            recent.truncate(MOST_RECENT);
        });
    }
}

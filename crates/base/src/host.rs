//! What the program around the core lends it.

use std::sync::Arc;

use super::{HeldFiles, files::Files};

/// The rest is for the program itself, and for what the allocator keeps in hand.
const LOADING_SHARE: f64 = 0.75;
/// The rest is for the program itself, the scene, and writing the results.
const ORGANS_SHARE: f64 = 0.5;

#[derive(Clone, Debug)]
pub struct Host {
    pub files: Arc<dyn Files>,
    /// The most that the whole process can have.
    pub memory_bytes: u64,
    /// `files` again, if they are in memory, so that they can be given a lasting home.
    pub held: Option<Arc<HeldFiles>>,
}

impl Host {
    /// It knows nothing of a machine, so only the address space bounds its memory.
    pub fn holding(files: HeldFiles) -> Self {
        let files = Arc::new(files);
        Self { files: files.clone(), memory_bytes: usize::MAX as u64, held: Some(files) }
    }

    /// What reading one model, or setting up a scene's obstacles, may take.
    pub fn loading_bytes(&self) -> u64 {
        (self.memory_bytes as f64 * LOADING_SHARE) as u64
    }

    /// What the organs of one of so many simultaneous runs may take.
    pub fn organ_bytes(&self, runs: usize) -> u64 {
        (self.memory_bytes as f64 * ORGANS_SHARE / runs as f64) as u64
    }
}

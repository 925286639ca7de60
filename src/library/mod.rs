//! What a Rust program sees of a scene and a run. The layers share much more among themselves, and these keep it private.

mod scene;
mod simulation;

pub use scene::Scene;
pub use simulation::Simulation;

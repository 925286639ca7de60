//! Finds the bodies that touch: plant boxes, an octree, the key-point table, then triangles.
//!
//! Only the triangles decide. Every earlier stage may only reject a pair, so switching one off
//! changes the speed and never the answer. The key-point table also tells the solver where there is room,
//! which is no stage and has no switch.

mod body;
mod grouped;
mod joints;
mod key_points;
mod octree;
mod outline;
mod pair;
mod parting;
mod patch_boxes;
mod patches;
mod room;
mod sifted;
mod sifting;
mod space;
mod stages;
mod surfaces;
#[cfg(test)]
mod tests;
mod triangles;

pub use body::Body;
pub(crate) use grouped::BodyId;
pub use grouped::Grouped;
pub use joints::{Joints, joint_reach_m};
pub use key_points::KeyPoint;
pub use octree::Octree;
pub use pair::Probe;
pub use patch_boxes::cores_cross;
pub use room::{KeyBlock, Movers, Room};
pub(crate) use space::tile_shifts;
pub use space::{Neighbour, Space};
pub use stages::{DetectionStage, DetectionStages, Funnel, Stopwatch};
pub use surfaces::Surfaces;

/// The gap that organs keep from each other, from obstacles and from the ground.
pub const CLEARANCE_M: f32 = 5e-4;
/// What the rejecting stages add to the clearance, to cover rounding up to 200 m from the origin.
const SLACK_M: f32 = 5e-5;

/// The settings that every test in one space shares.
#[derive(Clone, Copy, Debug)]
pub struct Detection {
    /// Bodies nearer than this touch.
    pub clearance_m: f32,
    /// The step L between the planes of the key-point table.
    pub layer_step_m: f32,
    pub stages: DetectionStages,
}

impl Detection {
    /// A stage may reject only what is farther apart than this.
    pub fn margin_m(&self) -> f32 {
        self.clearance_m + SLACK_M
    }
}

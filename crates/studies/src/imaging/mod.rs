//! Pictures and point clouds with the truth beside them, cast on the CPU.

mod camera;
pub mod cloud;
pub mod coco;
pub mod framing;
mod masks;
mod picture;
mod scenery;

pub use camera::Camera;
pub use masks::Masks;
pub use picture::{Picture, png};
pub use scenery::Scenery;

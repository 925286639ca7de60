//! Shapes, the tests between them, and the light that falls on them. It knows no plants and no ECS.

pub mod collision;
pub mod geometry;
pub mod light;

//! Boxes, spheres, triangles and meshes, and the tests between them. Lengths are metres.

mod aabb;
mod aabb_quad;
mod bits;
mod clusters;
mod facet;
mod gjk;
mod mesh;
mod obb;
mod obb_quad;
mod pose;
#[cfg(test)]
pub(crate) mod random;
pub mod rotation;
pub(crate) mod separating_axes;
mod shape;
mod sphere;
mod triangle;
mod vector_quad;
pub(crate) mod wide;

pub use aabb::Aabb;
pub(crate) use aabb_quad::AabbQuad;
pub(crate) use bits::{passing, set_bits};
pub use clusters::clusters;
pub(crate) use facet::Facet;
pub(crate) use gjk::Hull;
pub use mesh::Mesh;
pub(crate) use obb::Obb;
pub(crate) use obb_quad::ObbQuad;
pub use pose::Pose;
pub(crate) use shape::Patch;
pub use shape::{Shape, Topology};
pub use sphere::Sphere;
pub use triangle::Triangle;
pub(crate) use vector_quad::VectorQuad;

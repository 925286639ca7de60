//! The files that the user gives, and those that go back to them with a scene.
//!
//! A file on the disk stays there. One from a browser or a zip is held in memory, first by its `Source` and then
//! by the scene that accepts it. There is no store by name, so to look at a file changes nothing.

pub(super) mod archive;
mod bundle;
mod kind;
mod lender;
mod source;

pub(super) use bundle::{Bundle, free_stem};
pub(super) use kind::Kind;
pub(super) use source::Source;

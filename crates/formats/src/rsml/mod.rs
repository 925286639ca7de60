//! The Root System Markup Language (Lobet and others 2015).

mod reader;
mod writer;

pub use reader::{TracedRoot, Tracing};
pub use writer::{Point, Root, write};

//! OpenAlea's multiscale tree graph, in FORM-A, after the "File syntax" page of openalea.mtg's manual.

mod code;
mod reader;
#[cfg(test)]
mod tests;
mod writer;

pub use code::{Edge, Entity};
pub use reader::{Class, Graph};
pub use writer::{Plant, Vertex, write};

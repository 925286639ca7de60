//! What every layer needs: errors, portable mathematics, and files as a trait.

pub mod error;
pub mod files;
mod held_files;
mod host;
pub mod interrupt;
pub mod maths;

pub use files::Files;
pub use held_files::HeldFiles;
pub use host::Host;

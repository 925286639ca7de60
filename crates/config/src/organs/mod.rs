//! How scenes, tables and the promise speak of organs: by their kind, and by their address.

pub(crate) mod address;
mod kind;

pub use address::{Kin, addresses};
pub use kind::{Compartment, OrganKind};

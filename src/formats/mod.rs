//! Files that other programs read and write.

pub(crate) mod dates;
pub(crate) mod files;
pub(crate) mod obj;
pub(crate) mod weather;

//! A frame as a model file.

mod obj;

use std::path::Path;

use super::Frame;
use crate::{config::Scene, error::Result};

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub(crate) enum Format {
    /// Wavefront OBJ with its MTL
    Obj,
    /// Only the tables
    None,
}

/// Writes to `stem` with the format's extension.
pub(crate) fn write(format: Format, stem: &Path, frame: &Frame, scene: &Scene) -> Result<()> {
    match format {
        Format::Obj => obj::write(stem, frame, scene),
        Format::None => Ok(()),
    }
}

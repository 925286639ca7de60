//! `crownshy [FILE]`

use std::path::PathBuf;

use super::Overrides;
use crate::{config::Scene, error::Result};

#[derive(clap::Args)]
pub(super) struct Options {
    /// A scene or species to open in the desktop app; without one, a built-in soybean
    file: Option<PathBuf>,
    /// Open with the plants grown to this day
    #[arg(long, value_name = "N")]
    day: Option<u32>,
    #[command(flatten)]
    overrides: Overrides,
}

pub(super) fn run(options: &Options) -> Result<()> {
    let scene = Scene::load_edited(options.file.as_deref(), &options.overrides.edits()?)?;
    open(scene, options.day)
}

#[cfg(feature = "viewer")]
use crate::viewer::open;

#[cfg(not(feature = "viewer"))]
fn open(_: Scene, _: Option<u32>) -> Result<()> {
    Err(crate::Error::NoWindow("this crownshy was built without its `viewer` feature".to_owned()))
}

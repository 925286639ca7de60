//! `crownshy [FILE]`

use std::path::PathBuf;

use super::Overrides;
use crate::{
    config::Scene,
    error::Result,
    formats::obj::{Model, is_model_path},
};

#[derive(clap::Args)]
pub(super) struct Options {
    /// A scene, species or OBJ model to open in the desktop app, or an example such as maize; without one, a soybean
    file: Option<PathBuf>,
    /// Open with the plants grown to this day
    #[arg(long, value_name = "N")]
    day: Option<u32>,
    #[command(flatten)]
    overrides: Overrides,
}

pub(super) fn run(options: &Options) -> Result<()> {
    let (model, scene) = match options.file.as_deref() {
        Some(path) if is_model_path(path) => (Some((path, Model::read_surface(path)?)), None),
        other => (None, other),
    };
    open(Scene::load_edited(scene, &options.overrides.edits()?)?, options.day, model)
}

#[cfg(feature = "viewer")]
use crate::viewer::open;

#[cfg(not(feature = "viewer"))]
fn open(_: Scene, _: Option<u32>, _: Option<(&std::path::Path, Model)>) -> Result<()> {
    Err(crate::Error::NoWindow("this crownshy was built without its `viewer` feature".to_owned()))
}

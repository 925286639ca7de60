//! `crownshy check`

use std::path::PathBuf;

use crownshy_base::error::Result;
use crownshy_formats::obj::Model;
use crownshy_native::{Disk, host};
use crownshy_sim::run::audit::{OrganTable, crossing_pairs};
use serde_json::json;

use super::{Tile, Upright, print, warn};

const FOUND_CROSSINGS: u8 = 1;

#[derive(clap::Args)]
pub(super) struct Options {
    /// An OBJ file, whose `o` and `g` groups are its parts
    model: PathBuf,
    #[command(flatten)]
    upright: Upright,
    /// An organs.csv, so that organs may overlap inside their joints. An export of crownshy needs none
    #[arg(long, value_name = "FILE")]
    organs: Option<PathBuf>,
    #[command(flatten)]
    tile: Tile,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn run(options: &Options) -> Result<u8> {
    let model = options.upright.stand(Model::read(&host(), &options.model)?);
    model.warnings.iter().for_each(warn);
    let organs = options.organs.as_ref().map(|path| OrganTable::read(&Disk, path, &model)).transpose()?;
    let organs = organs.or_else(|| OrganTable::within(&model));
    let pairs = crossing_pairs(&model, organs.as_ref(), options.tile.period())?;
    let names: Vec<[&String; 2]> =
        pairs.iter().map(|pair| pair.map(|part| &model.parts[part as usize].name)).collect();
    if model.parts.len() < 2 && options.tile.period().is_none() {
        warn("the model has no two parts to compare; export it with an object or group for each organ");
    }
    print(&if options.json {
        format!("{}\n", json!({"parts": model.parts.len(), "crossing_pairs": pairs.len(), "pairs": names}))
    } else {
        let lines: String = names.iter().map(|[a, b]| format!("{a} crosses {b}\n")).collect();
        format!("{lines}{} crossing pairs among {} parts\n", pairs.len(), model.parts.len())
    })?;
    Ok(if pairs.is_empty() { 0 } else { FOUND_CROSSINGS })
}

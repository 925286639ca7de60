//! `crownshy species-from-table`

use std::path::{Path, PathBuf};

use crownshy_base::error::Result;
use crownshy_config::{Edit, Scene, built_in_scenes, built_in_species};
use crownshy_formats::organ_table::OrganTable;
use crownshy_native::{Disk, folder::Folder};
use crownshy_studies::sizing::{FILES, Sizing};

use super::{Overrides, Threads, print, warn};
use crate::storage::scenes;

const RECORD: &str = "species-from-table";

#[derive(clap::Args)]
pub(super) struct Options {
    /// The plant to start from, best in the scene in which yours grew: a built-in species such as maize, an example, or a species or scene file, whose first planting is taken
    base: PathBuf,
    /// A table or workbook with a row for each rank of the main stem, or each plant and rank, and columns such as Internode (cm), Collar height (cm), Petiole (cm), Leaf length (cm), Leaf width (mm), Leaf area (cm2), Leaf angle (deg) and Blade slope (deg)
    table: PathBuf,
    /// The folder for the species, the plots and the errors
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Use only the rows with this value, such as cultivar=A, or one sheet, as sheet=NAME; may repeat
    #[arg(long, value_name = "COLUMN=VALUE")]
    only: Vec<String>,
    /// The fewest plants whose mean is set against the table
    #[arg(long, value_name = "N", default_value = "12", value_parser = clap::value_parser!(u16).range(1..=1000))]
    plants: u16,
    #[command(flatten)]
    overrides: Overrides,
    #[command(flatten)]
    threads: Threads,
}

/// A built-in species grows in the example of its name, or else in the first that sows its crop.
fn base_scene(base: &Path, edits: &[Edit]) -> Result<Scene> {
    let Some(name) = built_in_species().find(|name| base.as_os_str() == *name && !base.is_file()) else {
        return scenes::load(Some(base), edits);
    };
    let examples = || built_in_scenes().map(|example| example.0);
    let crop = |name: &str| name.split('-').next().map(str::to_owned);
    let sows_its_crop = |example: &&str| {
        scenes::load(Some(example.as_ref()), &[])
            .is_ok_and(|scene| crop(&scene.species_name(0)) == crop(name))
    };
    let example = examples().find(|&example| example == name).or_else(|| examples().find(sows_its_crop));
    let species = [Edit::to("plantings.0.species", &name.to_owned())];
    scenes::load(example.map(Path::new), &[&species, edits].concat())
}

pub(super) fn run(options: &Options) -> Result<()> {
    options.threads.start()?;
    let base = base_scene(&options.base, &options.overrides.edits()?)?;
    let table = OrganTable::read(&Disk, &options.table, &options.only)?;
    let inputs = Vec::from_iter(base.protected_files().into_iter().chain([options.table.clone()]));
    let mut folder = Folder::open(&options.out, RECORD, &inputs)?;
    folder.check(FILES)?;
    base.warnings().for_each(warn);
    let sizing = Sizing::of(base, table, options.plants.into())?;
    folder.begin(RECORD)?;
    sizing.write(&mut folder)?;
    sizing.remarks().into_iter().for_each(warn);
    eprintln!("{} are in {}.", FILES.join(", "), options.out.display());
    print(&sizing.errors_text())
}

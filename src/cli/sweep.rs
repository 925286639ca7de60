//! `crownshy sweep`

use std::path::PathBuf;

use crownshy_base::error::Result;
use crownshy_studies::{
    store::Store,
    sweep::{Change, Factor, Sweep},
    years::Years,
};

use super::{Overrides, Threads, design::Piece, print, warn};
use crate::storage::scenes;

#[derive(clap::Args)]
pub(super) struct Options {
    /// A scene or species file, or an example such as soybean-field
    scene: PathBuf,
    /// A field and its values, such as plantings.0.layout.row_spacing_m=0.19,0.38 or weather=a.csv,b.csv, or PATH*=0.8,1.2 for factors of its present value; may repeat
    #[arg(long, value_name = "PATH=A,B,…")]
    vary: Vec<Factor>,
    /// A table with a row for each case and a column for each field, such as a population of genotypes
    #[arg(long, value_name = "FILE")]
    cases: Option<PathBuf>,
    /// Grow each treatment in these years, with every date moved: 1988, 1988=weather.csv, 1981..2010, or all that the weather file has
    #[arg(long, value_name = "YEAR,…", value_delimiter = ',')]
    year: Vec<Years>,
    /// Report the chance over those years of a yield below these, in t/ha, or in g/m² for a scene that is no field
    #[arg(long, value_name = "YIELD,…", value_delimiter = ',', requires = "year", value_parser = super::within(0.0, 1e6))]
    below: Vec<f64>,
    /// Keep each run's daily table, in DIR/daily
    #[arg(long)]
    keep_daily: bool,
    /// How many random seeds each treatment is grown from, counting up from the scene's
    #[arg(long, value_name = "N", default_value = "3", value_parser = clap::value_parser!(u16).range(1..))]
    replicates: u16,
    /// The folder for the results. Runs that it already holds are not repeated
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    overrides: Overrides,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    piece: Piece,
}

pub(super) fn run(options: &Options) -> Result<()> {
    options.threads.start()?;
    // The scene alone need not be valid, as when its weather is what varies.
    let first =
        options.vary.iter().flat_map(|factor| &factor.levels[0].changes).filter_map(Change::replacement);
    let (base, years) = if options.year.is_empty() {
        let edits = Vec::from_iter(options.overrides.edits()?.into_iter().chain(first));
        (scenes::load(Some(&options.scene), &edits)?, None)
    } else {
        let (base, weather) =
            options.overrides.scene_to_move(Some(&options.scene), &Vec::from_iter(first))?;
        let years = Years::listed(&options.year, &base, weather.as_ref())?;
        (base, Some(Factor::of_years(years)))
    };
    let cases = options.cases.as_deref().map(|path| Factor::read(path, &base)).transpose()?;
    let mut store = Store::at(&options.out, crate::FINGERPRINT);
    store.keeps_daily = options.keep_daily;
    let mut sweep = Sweep::new(
        base,
        cases.into_iter().chain(options.vary.clone()).chain(years).collect(),
        options.replicates.into(),
        store,
    )?;
    sweep.thresholds.clone_from(&options.below);
    if options.piece.list {
        return print(&sweep.list()?);
    }
    let failure = match options.piece.run {
        Some(index) => sweep.run_one(index)?,
        None => sweep.finish(!options.piece.collect, options.cases.clone()).inspect(|_| {
            eprintln!("results.csv, seasons.csv and report.html are in {}.", options.out.display())
        })?,
    };
    failure.into_iter().for_each(warn);
    Ok(())
}

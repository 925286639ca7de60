//! `crownshy sweep`

use std::path::PathBuf;

use crownshy_base::error::Result;
use crownshy_studies::{
    store::Store,
    sweep::{Change, Factor, Sweep},
};

use super::{Overrides, Threads, print, warn};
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
    /// Only print the runs, each with its index and the file that it will leave
    #[arg(long, group = "part")]
    list: bool,
    /// Only do the run with this index
    #[arg(long, value_name = "INDEX", group = "part")]
    run: Option<usize>,
    /// Only write the table and the report, from runs that have been done
    #[arg(long, group = "part")]
    collect: bool,
}

pub(super) fn run(options: &Options) -> Result<()> {
    options.threads.start()?;
    // The scene alone need not be valid, as when its weather is what varies.
    let first =
        options.vary.iter().flat_map(|factor| &factor.levels[0].changes).filter_map(Change::replacement);
    let base = scenes::load(
        Some(&options.scene),
        &options.overrides.edits()?.into_iter().chain(first).collect::<Vec<_>>(),
    )?;
    let cases = options.cases.as_deref().map(|path| Factor::read(path, &base)).transpose()?;
    let mut store = Store::at(&options.out, crate::FINGERPRINT);
    store.keeps_daily = options.keep_daily;
    let sweep = Sweep::new(
        base,
        cases.into_iter().chain(options.vary.clone()).collect(),
        options.replicates.into(),
        store,
    )?;
    if options.list {
        return print(&sweep.list()?);
    }
    let failure = match options.run {
        Some(index) => sweep.run_one(index)?,
        None => sweep
            .finish(!options.collect, options.cases.clone())
            .inspect(|_| eprintln!("results.csv and report.html are in {}.", options.out.display()))?,
    };
    failure.into_iter().for_each(warn);
    Ok(())
}

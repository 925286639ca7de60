//! `crownshy compare`

use std::path::PathBuf;

use chrono::NaiveDate;

use super::{print, warn};
use crate::{
    error::{Error, Result},
    formats::{dates::Readings, files, measurements::Measurements},
    study::comparison,
};

#[derive(clap::Args)]
pub(super) struct Options {
    /// The folder that `grow` wrote, or one of its daily tables
    run: PathBuf,
    /// A table with a date column, and any of lai, shoot_g_m2, seed_g_m2, height_m and others of daily.csv
    observations: PathBuf,
    /// Where to draw the plots [default: comparison.svg beside the daily table]
    #[arg(long, value_name = "FILE.svg", value_parser = super::ending_in("svg"))]
    out: Option<PathBuf>,
    /// Leave out observations after this date, such as those after maturity
    #[arg(long, value_name = "DATE", value_parser = |text: &str| Readings::of(text).certain())]
    until: Option<NaiveDate>,
    /// Print the errors as JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn run(options: &Options) -> Result<()> {
    let daily = if options.run.is_dir() { options.run.join("daily.csv") } else { options.run.clone() };
    let (simulated, observed) = (Measurements::read(&daily)?, Measurements::read(&options.observations)?);
    if !observed.unread.is_empty() {
        warn(format!("these columns are not compared: {}", observed.unread.join(", ")));
    }
    let dates = |measurements: &Measurements| {
        Vec::from_iter(measurements.series.iter().flatten().map(|point| point.0))
    };
    let (days, samples) = (dates(&simulated), dates(&observed));
    let [first, last] = [days.iter().min(), days.iter().max()].map(|date| date.copied().unwrap_or_default());
    let fits = comparison::fits(&simulated, &observed, options.until);
    if fits.is_empty() {
        let last = options.until.map_or(last, |until| until.min(last));
        return Err(Error::input(
            options.observations.display(),
            format!("nothing was observed in the run, from {first} to {last}"),
        ));
    }
    if let outside @ 1.. = samples.iter().filter(|date| !(first..=last).contains(date)).count() {
        warn(format!("{outside} values lie outside the run, from {first} to {last}, and are left out"));
    }
    let out = options.out.clone().unwrap_or_else(|| daily.with_file_name("comparison.svg"));
    files::write(&out, comparison::figure(&fits))?;
    eprintln!("The plots are in {}.", out.display());
    print(&if options.json { format!("{:#}\n", serde_json::json!(fits)) } else { comparison::table(&fits) })
}

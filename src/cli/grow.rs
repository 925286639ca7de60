//! `crownshy grow`

use std::{
    num::NonZeroU32,
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use indicatif::{ProgressBar, ProgressStyle};

use super::{Overrides, warn};
use crate::{
    config::Scene,
    error::{Error, Result},
    run::{Simulation, export::Format, output::Output},
};

#[derive(clap::Args)]
pub(super) struct Options {
    /// A scene or species file, or an example such as maize; without one, a soybean
    scene: Option<PathBuf>,
    /// The folder for the results
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    overrides: Overrides,
    /// How many threads to use, which never changes a result [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Also write organs.csv and the mesh every N days, to DIR/day_010 and so on
    #[arg(long, value_name = "N")]
    snapshot_every: Option<NonZeroU32>,
    /// The model formats to write
    #[arg(long, value_name = "LIST", value_delimiter = ',', default_value = "obj", ignore_case = true)]
    export: Vec<Format>,
    /// Export only this plant, numbered from 0, with its base at the origin
    #[arg(long, value_name = "N")]
    export_plant: Option<u32>,
    /// Print where the time went
    #[arg(long)]
    timings: bool,
}

pub(super) fn run(options: &Options) -> Result<()> {
    let start = Instant::now();
    let threads = rayon::ThreadPoolBuilder::new().num_threads(options.threads.map_or(0, usize::from));
    threads.build_global().map_err(|error| Error::input("--threads", error))?;
    let scene = Scene::load_edited(options.scene.as_deref(), &options.overrides.edits()?)?;
    scene.warnings().for_each(warn);
    let mut output = Output::create(&options.out, &scene, &options.export, options.export_plant)?;
    let is_snapshot = |day: u32| options.snapshot_every.is_some_and(|every| day.is_multiple_of(every.get()));

    let style = ProgressStyle::with_template("day {pos}/{len} {wide_bar} {msg}, {eta} left");
    let progress = ProgressBar::new(scene.days().into())
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
    let mut simulation = Simulation::new(&scene);
    while let Some(figures) = simulation.step()? {
        progress.set_message(figures.stage.clone());
        progress.inc(1);
        output.add_day(&simulation)?;
        if is_snapshot(simulation.day()) {
            output.add_snapshot(&simulation)?;
        }
    }
    output.finish(&simulation)?;
    progress.finish_and_clear();

    report(&simulation, &options.out);
    if options.timings {
        report_timings(&simulation, start.elapsed());
    }
    if let Some(first) = output.stale_results().first() {
        warn(format!("{} still holds results of an earlier run, such as {first}", options.out.display()));
    }
    Ok(())
}

fn report(simulation: &Simulation, folder: &Path) {
    let day = &simulation.record().scene;
    eprintln!(
        "Day {} ({}, {}): {:.2} m tall, {:.3} m² of leaf, {:.1} g/m² of shoot. Results are in {}.",
        day.day,
        day.date,
        day.stage,
        day.height_m,
        day.leaf_area_m2,
        day.shoot_g_m2,
        folder.display()
    );
    eprintln!(
        "{} organs gave way: {} bent, {} were shortened and {} waited. Contact cost {:.1}% of the growth.",
        day.organs_gave_way,
        day.organs_bent,
        day.organs_shortened,
        day.organs_waited,
        100.0 * day.growth_lost_share
    );
    simulation.warnings().for_each(warn);
}

fn report_timings(simulation: &Simulation, total: Duration) {
    let phases = &simulation.timings().phases;
    let files = total.saturating_sub(phases.iter().map(|phase| phase.1).sum());
    for (phase, time) in phases.iter().chain(&[("files", files), ("total", total)]) {
        eprintln!("{phase:<12}{:>9.3} s{:>5.0}%", time.as_secs_f64(), 100.0 * time.div_duration_f64(total));
    }
}

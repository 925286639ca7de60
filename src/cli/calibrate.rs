//! `crownshy calibrate`

use std::{collections::BTreeMap, path::PathBuf};

use chrono::Days;
use crownshy_base::error::{Error, Result};
use crownshy_formats::measurements::{Measurements, Pick};
use crownshy_native::Disk;
use crownshy_sim::run::outputs::observables;
use crownshy_studies::{
    calibration::{Calibration, Trial},
    search::Range,
    store::Store,
};

use super::{
    Overrides,
    design::{Effort, Piece},
    print, warn,
};
use crate::storage::scenes;

#[derive(clap::Args)]
pub(super) struct Options {
    /// A trial's scene and its table of observations, as for compare; may repeat
    #[arg(long, num_args = 2, value_names = ["SCENE", "OBSERVATIONS"], required = true)]
    trial: Vec<PathBuf>,
    /// A species parameter to fit, such as development.flowering_cd=400..700, or one of the soil, or PATH*=LOW..HIGH for factors; may repeat
    #[arg(long, value_name = "PATH=LOW..HIGH", required = true)]
    range: Vec<Range>,
    /// Use only the rows with this value, such as treatment=irrigated, or 2:treatment=rainfed for the second trial alone; may repeat
    #[arg(long, value_name = "[TRIAL:]COLUMN=VALUE", value_parser = parse_pick)]
    only: Vec<(Option<usize>, Pick)>,
    /// Also fit without each experiment in turn, and report the errors on it. NAMES gives each trial's experiment, such as a,a,b; without it each trial is its own
    #[arg(long, value_name = "NAMES", num_args = 0..=1, value_delimiter = ',')]
    leave_out: Option<Vec<String>>,
    /// How many sets of values that the observations allow go into samples.csv. Finding them takes twice as many runs of each trial
    #[arg(long, value_name = "N", default_value = "40", value_parser = clap::value_parser!(u16).range(20..=2000))]
    samples: u16,
    #[command(flatten)]
    piece: Piece,
    #[command(flatten)]
    effort: Effort,
    #[command(flatten)]
    overrides: Overrides,
}

fn parse_pick(text: &str) -> Result<(Option<usize>, Pick), &'static str> {
    match text.split_once(':').and_then(|(trial, pick)| Some((trial.parse().ok()?, pick))) {
        Some((trial, pick)) => Ok((Some(trial), pick.parse()?)),
        None => Ok((None, text.parse()?)),
    }
}

/// The trials of each experiment, by their places.
fn experiments(names: &[String], trials: usize) -> Result<Vec<Vec<usize>>> {
    let refuse = |problem: String| Err(Error::input("--leave-out", problem));
    if !names.is_empty() && names.len() != trials {
        return refuse(format!("there are {} names for {trials} trials; give one for each", names.len()));
    }
    let mut by_name = BTreeMap::<String, Vec<usize>>::new();
    for index in 0..trials {
        by_name
            .entry(names.get(index).map_or(index.to_string(), |name| name.trim().to_lowercase()))
            .or_default()
            .push(index);
    }
    if by_name.len() < 2 {
        return refuse("it takes two experiments or more to leave one out".to_owned());
    }
    Ok(by_name.into_values().collect())
}

pub(super) fn run(options: &Options) -> Result<()> {
    let effort = &options.effort;
    effort.threads.start()?;
    let store = Store::at(&effort.out, crate::FINGERPRINT);
    if let Some(index) = options.piece.run {
        return Calibration::run_listed(store, index).map(|failure| failure.into_iter().for_each(warn));
    }
    let mut trials = Vec::new();
    let pairs = options.trial.as_chunks().0;
    if let Some(number) =
        options.only.iter().filter_map(|pick| pick.0).find(|number| !(1..=pairs.len()).contains(number))
    {
        return Err(Error::input(
            "--only",
            format!("there is no trial {number}; they are numbered from 1 to {}", pairs.len()),
        ));
    }
    for (number, [path, observations]) in (1..).zip(pairs) {
        let scene = scenes::load(Some(path), &options.overrides.edits()?)?;
        let picks = options.only.iter().filter(|pick| pick.0.is_none_or(|trial| trial == number));
        let picks: Vec<Pick> = picks.map(|pick| pick.1.clone()).collect();
        let sowing = scene.settings.sowing;
        let days = sowing..=sowing + Days::new(u64::from(scene.days()) - 1);
        let (observed, account) =
            Measurements::observed(observables(), &Disk, observations, days, scene.start(None), &picks)?;
        eprintln!("{account}.");
        trials.push(Trial {
            name: path.display().to_string(),
            scene,
            observations: observations.clone(),
            observed,
        });
    }
    let calibration = Calibration {
        experiments: options
            .leave_out
            .as_deref()
            .map_or(Ok(Vec::new()), |names| experiments(names, trials.len()))?,
        trials,
        ranges: options.range.clone(),
        budget: effort.budget,
        samples: options.samples.into(),
        replicates: effort.replicates.into(),
        test_replicates: effort.test_replicates.into(),
    };
    if options.piece.list {
        return print(&calibration.list(store)?);
    }
    let finding = calibration.run(store, !options.piece.collect)?;
    eprintln!(
        "species.ron, parameters.csv, samples.csv, errors.csv, results.csv and report.html are in {}.",
        effort.out.display()
    );
    print(&(finding + "\n"))
}

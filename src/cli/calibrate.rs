//! `crownshy calibrate`

use std::path::PathBuf;

use super::{Overrides, design::Effort, print, warn};
use crate::{
    config::Scene,
    error::Result,
    formats::measurements::Measurements,
    study::{
        calibration::{Calibration, Trial},
        search::Range,
    },
};

#[derive(clap::Args)]
pub(super) struct Options {
    /// A trial's scene and its table of observations, as for compare; may repeat
    #[arg(long, num_args = 2, value_names = ["SCENE", "OBSERVATIONS"], required = true)]
    trial: Vec<PathBuf>,
    /// A species parameter to fit, such as development.flowering_cd=400..700, or PATH*=LOW..HIGH for factors; may repeat
    #[arg(long, value_name = "PATH=LOW..HIGH", required = true)]
    range: Vec<Range>,
    #[command(flatten)]
    effort: Effort,
    #[command(flatten)]
    overrides: Overrides,
}

pub(super) fn run(options: &Options) -> Result<()> {
    let effort = &options.effort;
    effort.threads.start()?;
    let mut trials = Vec::new();
    for [path, observations] in options.trial.as_chunks().0 {
        let (scene, observed) =
            (Scene::load_edited(Some(path), &options.overrides.edits()?)?, Measurements::read(observations)?);
        scene.warnings().for_each(warn);
        if !observed.unread.is_empty() {
            warn(format!(
                "{}: these columns are not fitted: {}",
                observations.display(),
                observed.unread.join(", ")
            ));
        }
        trials.push(Trial {
            name: path.display().to_string(),
            scene,
            observations: observations.clone(),
            observed,
        });
    }
    let calibration = Calibration {
        trials,
        ranges: options.range.clone(),
        budget: effort.budget,
        replicates: effort.replicates.into(),
        test_replicates: effort.test_replicates.into(),
    };
    let finding = calibration.run(&effort.out)?;
    eprintln!("species.ron, errors.csv, results.csv and report.html are in {}.", effort.out.display());
    print(&(finding + "\n"))
}

//! The runs of a calibration: the search, its test, the samples, and the fits that leave an experiment out.

use std::{ops::Range, sync::Mutex};

use crownshy_base::error::{Error, Result};
use glam::DVec2;
use rayon::prelude::*;

use super::{
    Calibration,
    emulator::Probe,
    misfit::{misfit, residuals},
    posterior::Posterior,
};
use crate::{
    design::{Case, grow_cases},
    report::rounded,
    results::Row,
    search::{Candidate, Search, Verdict},
    store::{Run, Store},
};

/// A search tells of its progress about so often.
const REPORTS: u64 = 10;

/// By random seed and then by trial, each with its trial's name.
pub(super) type Runs = Vec<(String, Run)>;

pub(super) struct Fitting<'a> {
    pub calibration: &'a Calibration,
    pub store: &'a Store,
    /// One for each trial.
    pub cases: Vec<Case>,
    pub search: Search,
}

/// A set of values that the observations allow.
pub(super) struct Sample {
    pub values: Vec<f64>,
    /// For each trial, each variable with its course.
    pub courses: Vec<Vec<(String, Vec<DVec2>)>>,
}

pub(super) struct Outcome {
    pub candidates: Vec<Candidate>,
    pub winner: Vec<f64>,
    pub before: Runs,
    pub after: Runs,
    /// Like `after`, but each from a fit without its experiment. Empty for a plain fit.
    pub left_out: Runs,
    pub posterior: Posterior<Sample>,
    /// Those of the samples, and those of the fits that left something out.
    pub sampled_rows: Vec<Row>,
    pub unlisted_rows: Vec<Row>,
}

/// For each trial, the name and the number of samples of each variable that is fitted.
type Layout = Vec<Vec<(String, usize)>>;

impl Fitting<'_> {
    fn grow(&self, cases: &[Case], values: &[f64], seeds: Range<u64>) -> Result<Runs> {
        grow_cases(self.store, cases, |scene| self.search.edits(scene, values), seeds)
    }

    /// The mean residuals of a candidate's runs of some trials. `None` if one failed, or lacks a variable.
    fn probe(&self, layout: &Layout, trials: &[usize], values: &[f64], runs: &Runs) -> Option<Probe> {
        let sizes = Vec::from_iter(trials.iter().flat_map(|&trial| &layout[trial]).map(|own| own.1));
        let mut means = vec![0.0; sizes.iter().sum()];
        for of_seed in runs.chunks(trials.len()) {
            let mut slots = means.iter_mut();
            for (&trial, (_, run)) in trials.iter().zip(of_seed) {
                let fits = self.calibration.trials[trial].fits(run);
                for (name, size) in &layout[trial] {
                    let own =
                        residuals(fits.iter().find(|fit| (&fit.variable, fit.samples) == (name, *size))?);
                    own.iter()
                        .zip(&mut slots)
                        .for_each(|(own, mean)| *mean += own / (runs.len() / trials.len()) as f64);
                }
            }
        }
        let shares =
            self.search.ranges.iter().zip(values).map(|(range, &value)| range.share(value)).collect();
        Some(Probe { shares, misfit: misfit(&sizes, &means), residuals: means })
    }

    /// What was observed above 0, as far as the fullest of these runs has it. A trial with nothing to fit is refused.
    fn layout(&self, runs: &[&Runs]) -> Result<Layout> {
        let of_trial = |(index, trial): (usize, &super::Trial)| {
            let own = || runs.iter().map(|runs| &runs[index].1);
            let (fits, remarks) = own()
                .map(|run| trial.fits_and_remarks(run))
                .max_by_key(|found| found.0.len())
                .unwrap_or_default();
            let fitted =
                fits.into_iter().filter(|fit| fit.observed_mean > 0.0).map(|fit| (fit.variable, fit.samples));
            let fitted = Vec::from_iter(fitted);
            if fitted.is_empty() {
                let cause = own().find_map(|run| run.error.clone()).or(remarks.into_iter().next());
                let cause = cause.unwrap_or("the run has none of the observed variables".to_owned());
                return Err(Error::input(&trial.name, format!("there is nothing to fit: {cause}")));
            }
            Ok(fitted)
        };
        self.calibration.trials.iter().enumerate().map(of_trial).collect()
    }

    /// Searches on some of the trials. Returns the candidates, the winner's values, and what each candidate gave.
    fn fit(&self, layout: &Layout, trials: &[usize]) -> Result<(Vec<Candidate>, Vec<f64>, Vec<Probe>)> {
        let (cases, replicates) = (
            Vec::from_iter(trials.iter().map(|&trial| self.cases[trial].clone())),
            self.calibration.replicates as u64,
        );
        let (probes, generations) = (Mutex::new(Vec::new()), self.search.last_generation());
        let tell = |brood: &[Candidate]| {
            let (number, least) = (
                brood[0].generation + 1,
                brood.iter().map(|own| -own.verdict.score).fold(f64::NAN, f64::min),
            );
            if number.is_multiple_of(generations.div_ceil(REPORTS)) {
                self.store.tell(&format!(
                    "Generation {number} of {generations}: the least misfit is {}.",
                    rounded(least)
                ));
            }
        };
        let (candidates, winner) = self.search.run(&self.cases[0].1, tell, |values, generation| {
            let runs = self.grow(&cases, values, generation * replicates..(generation + 1) * replicates)?;
            let probe = self.probe(layout, trials, values, &runs);
            let score = probe.as_ref().map_or(f64::NAN, |probe| -probe.misfit);
            probes
                .lock()
                .unwrap_or_else(|poisoned| poisoned.into_inner())
                .extend(probe.map(|probe| (generation, probe)));
            Ok(Verdict {
                score,
                excess: 0.0,
                runs: runs.into_iter().map(|(name, run)| (name, run.in_brief())).collect(),
            })
        })?;
        // They finished in any order.
        let mut probes = probes.into_inner().unwrap_or_else(|poisoned| poisoned.into_inner());
        probes.sort_by(|a, b| {
            (a.0, &a.1.shares).partial_cmp(&(b.0, &b.1.shares)).unwrap_or(std::cmp::Ordering::Equal)
        });
        Ok((candidates, winner, probes.into_iter().map(|probe| probe.1).collect()))
    }

    /// Each sample is grown from a random seed of its own, from `first_seed` on.
    fn sample(
        &self,
        layout: &Layout,
        searched: Vec<Probe>,
        mut first_seed: u64,
    ) -> Result<(Posterior<Sample>, Vec<Row>)> {
        let (scene, trials) = (&self.cases[0].1, Vec::from_iter(0..self.cases.len()));
        let mut rows = Vec::new();
        let grow = |round: usize, all_shares: Vec<Vec<f64>>| {
            self.store
                .tell(&format!("Sampling the values that the observations allow: round {}.", round + 1));
            let grow_one = |(index, shares): (usize, &Vec<f64>)| {
                let values =
                    self.search.ranges.iter().zip(shares).map(|(range, &share)| range.at_share(scene, share));
                let (values, seed) = (Vec::from_iter(values), first_seed + index as u64);
                let runs = self.grow(&self.cases, &values, seed..seed + 1)?;
                let courses = self.calibration.trials.iter().zip(&runs).map(|(trial, (_, run))| {
                    trial.fits(run).into_iter().map(|fit| (fit.variable, fit.course)).collect()
                });
                let (courses, own_rows) =
                    (courses.collect(), self.search.rows("sample", None, Some(&values), &runs));
                Ok((self.probe(layout, &trials, &values, &runs), Sample { values, courses }, own_rows))
            };
            // A job that lists runs must hear of all that are missing, and not only of the first.
            let grown: Vec<Result<_>> =
                all_shares.par_iter().enumerate().with_max_len(1).map(grow_one).collect();
            let mut probes = Vec::new();
            first_seed += all_shares.len() as u64;
            for (probe, sample, own_rows) in grown.into_iter().collect::<Result<Vec<_>>>()? {
                probes.extend(probe.map(|probe| (probe, sample)));
                rows.extend(own_rows);
            }
            Ok(probes)
        };
        let sizes = Vec::from_iter(layout.iter().flatten().map(|own| own.1));
        let posterior =
            Posterior::find(searched, &sizes, (self.calibration.samples, scene.settings.random_seed), grow)?;
        let failure = || {
            Error::input(
                "--range",
                "no candidate could be grown and compared in all the trials; try other ranges",
            )
        };
        Ok((posterior.ok_or_else(failure)?, rows))
    }

    pub fn outcome(&self) -> Result<Outcome> {
        let (Calibration { experiments, replicates, test_replicates, .. }, trials) =
            (self.calibration, self.cases.len());
        let fresh = (self.search.last_generation() + 1) * *replicates as u64;
        let fresh = fresh..fresh + *test_replicates as u64;
        // The starting plant may lack what one from the middle of the ranges has, such as a yield.
        let middle =
            Vec::from_iter(self.search.ranges.iter().map(|range| range.at_share(&self.cases[0].1, 0.5)));
        let (before, middle) = rayon::join(
            || self.grow(&self.cases, &[], fresh.clone()),
            || self.grow(&self.cases, &middle, fresh.start..fresh.start + 1),
        );
        let (before, middle) = (before?, middle?);
        let layout = self.layout(&[&middle, &before])?;

        let (candidates, winner, probes) = self.fit(&layout, &Vec::from_iter(0..trials))?;
        let after = self.grow(&self.cases, &winner, fresh.clone())?;
        let (posterior, sampled_rows) = self.sample(&layout, probes, fresh.end)?;

        let (mut left_out, mut unlisted_rows) =
            (if experiments.is_empty() { Vec::new() } else { after.clone() }, Vec::new());
        for (number, experiment) in (1..).zip(experiments) {
            self.store.tell(&format!("Fitting without experiment {number} of {}.", experiments.len()));
            let others = Vec::from_iter((0..trials).filter(|trial| !experiment.contains(trial)));
            let (candidates, values, _) = self.fit(&layout, &others)?;
            unlisted_rows.extend(self.search.search_rows(&candidates));
            for &trial in experiment {
                let runs = self.grow(&self.cases[trial..=trial], &values, fresh.clone())?;
                unlisted_rows.extend(self.search.rows("left out", None, Some(&values), &runs));
                left_out[trial..].iter_mut().step_by(trials).zip(runs).for_each(|(slot, run)| *slot = run);
            }
        }
        Ok(Outcome { candidates, winner, before, after, left_out, posterior, sampled_rows, unlisted_rows })
    }
}

//! Fitting a species' parameters to observations from one or more trials.

use std::path::PathBuf;

use crownshy_base::error::{Error, Result};
use crownshy_config::Scene;
use crownshy_formats::measurements::Measurements;
use crownshy_native::Disk;

use super::{
    comparison::{self, Fit},
    design::{Case, grow_cases, warnings_of},
    report::{Report, rounded},
    results::{self, Results},
    search::{Range, Search, Verdict},
    statistics::{Estimate, mean},
    store::{Run, Store},
};

const SPECIES_FILE: &str = "species.ron";
const ERRORS_FILE: &str = "errors.csv";
const SPECIES_PATH: &str = "plantings.0.parameters.";

pub struct Trial {
    pub name: String,
    pub scene: Scene,
    pub observations: PathBuf,
    pub observed: Measurements,
}

pub struct Calibration {
    pub trials: Vec<Trial>,
    /// The groups of trials to leave out in turn, by their places. Empty for a plain fit.
    pub experiments: Vec<Vec<usize>>,
    pub ranges: Vec<Range>,
    pub budget: usize,
    pub replicates: usize,
    pub test_replicates: usize,
}

impl Trial {
    fn fits(&self, run: &Run) -> Vec<Fit> {
        comparison::fits(&run.measurements(&self.scene), &self.observed, None)
    }

    /// The mean normalised RMSE of its variables, or not a number if the run failed.
    fn error(&self, run: &Run) -> f64 {
        mean(self.fits(run).iter().filter(|_| run.summary.is_some()).filter_map(|fit| fit.normalised_rmse))
    }

    fn check(&self, first: &Self) -> Result<()> {
        let (start, days) = (self.scene.settings.sowing, self.scene.days().into());
        if !self
            .observed
            .series
            .iter()
            .flatten()
            .any(|&(date, value)| value > 0.0 && (0..days).contains(&(date - start).num_days()))
        {
            return Err(Error::input(
                self.observations.display(),
                format!("nothing above 0 was observed in the {days} days from {start}"),
            ));
        }
        if self.scene.crops.len() > 1 || self.scene.crops[0].species != first.scene.crops[0].species {
            return Err(Error::input(
                &self.name,
                "every trial must have one planting, and all of the same species with the same parameters",
            ));
        }
        Ok(())
    }
}

impl Calibration {
    /// `runs` are by random seed and then by trial.
    fn error(&self, runs: &[(String, Run)]) -> f64 {
        mean(runs.iter().zip(self.trials.iter().cycle()).map(|((_, run), trial)| trial.error(run)))
    }

    /// Writes the study, and returns what it found.
    pub fn run(mut self, mut store: Store) -> Result<String> {
        self.trials.iter().try_for_each(|trial| trial.check(&self.trials[0]))?;
        for range in &mut self.ranges {
            range.path = format!("{SPECIES_PATH}{}", range.path.trim_start_matches(SPECIES_PATH));
        }
        let cases: Vec<Case> =
            self.trials.iter().map(|trial| (trial.name.clone(), trial.scene.clone())).collect();
        let (first, scenes) = (&cases[0].1, Vec::from_iter(cases.iter().map(|case| &case.1)));
        let search = Search::new(self.ranges.clone(), &scenes, self.budget, self.replicates * cases.len())?;
        let inputs: Vec<_> = self
            .trials
            .iter()
            .flat_map(|trial| trial.scene.protected_files().into_iter().chain([trial.observations.clone()]))
            .collect();
        let own = [SPECIES_FILE, ERRORS_FILE];
        let mut results = Results::begin(&store.folder, "calibrate", &inputs, &own, warnings_of(&cases))?;

        store.prepare(
            search.runs() * self.experiments.len().max(1)
                + (2 + usize::from(!self.experiments.is_empty())) * self.test_replicates * cases.len(),
        )?;

        let replicates = self.replicates as u64;
        let fit = |indices: &[usize]| {
            let own = Vec::from_iter(indices.iter().map(|&index| cases[index].clone()));
            search.run(first, |values, generation| {
                let seeds = generation * replicates..(generation + 1) * replicates;
                let runs = grow_cases(&store, &own, |scene| search.edits(scene, values), seeds)?;
                let errors = runs
                    .iter()
                    .zip(indices.iter().cycle())
                    .map(|((_, run), &index)| self.trials[index].error(run));
                Ok(Verdict {
                    score: -mean(errors),
                    excess: 0.0,
                    runs: runs.into_iter().map(|(name, run)| (name, run.in_brief())).collect(),
                })
            })
        };
        let (candidates, winner) = fit(&Vec::from_iter(0..cases.len()))?;
        let fresh = (search.last_generation() + 1) * replicates;
        let grow = |cases: &[Case], values: &[f64]| {
            grow_cases(
                &store,
                cases,
                |scene| search.edits(scene, values),
                fresh..fresh + self.test_replicates as u64,
            )
        };
        let (before, after) = (grow(&cases, &[])?, grow(&cases, &winner)?);

        let mut left_out = if self.experiments.is_empty() { Vec::new() } else { after.clone() };
        let mut unlisted = Vec::new();
        for experiment in &self.experiments {
            let (candidates, values) =
                fit(&Vec::from_iter((0..cases.len()).filter(|index| !experiment.contains(index))))?;
            unlisted.extend(search.search_rows(&candidates));
            for &index in experiment {
                let runs = grow(&cases[index..=index], &values)?;
                unlisted.extend(search.rows("left out", None, Some(&values), &runs));
                left_out[index..]
                    .iter_mut()
                    .step_by(cases.len())
                    .zip(runs)
                    .for_each(|(slot, run)| *slot = run);
            }
        }

        let rows = [
            search.search_rows(&candidates),
            search.rows("before", None, None, &before),
            search.rows("after", None, Some(&winner), &after),
        ]
        .concat();
        store.end_progress();
        results.write_tables(&search.labels("trial"), [&rows, &unlisted], |_, row| Search::treatment(row))?;
        let fitted = first.edited(&search.edits(first, &winner))?;
        results
            .folder
            .write(SPECIES_FILE, fitted.species_text(0, &store.folder.join(SPECIES_FILE), &Disk)?)?;
        let errors = self.errors_table([&before, &after, &left_out]);
        results.folder.write(ERRORS_FILE, crownshy_sim::run::tables::csv(errors.clone()))?;

        let fall = Estimate::of(
            before
                .chunks(cases.len())
                .zip(after.chunks(cases.len()))
                .map(|(before, after)| self.error(before) - self.error(after)),
        );
        let mut finding = format!(
            "On fresh random seeds the mean normalised RMSE is {} before and {} after: a fall of {fall} (95% confidence).",
            rounded(self.error(&before)),
            rounded(self.error(&after))
        );
        if !fall.is_above_zero() {
            finding += " No improvement was shown.";
        }
        if !left_out.is_empty() {
            let error = rounded(self.error(&left_out));
            finding = format!(
                "On experiments that were left out of the fit, the mean normalised RMSE is {error}. {finding}"
            );
        }
        finding.extend(results::failures(&rows).map(|text| format!(" {text}")));

        let mut report = Report::new("Calibration");
        report.paragraph(&finding);
        report.paragraph("The errors after are on the observations that were fitted. Only other trials can validate the result, or --leave-out.");
        report.table(&search.winner_table(first, &winner));
        report.table(&errors);
        results.describe_warnings(&mut report);
        for (index, trial) in self.trials.iter().enumerate() {
            for (when, runs) in [("before", &before), ("after", &after)] {
                report.heading(&format!("{}, {when}", trial.name));
                report.figure(&comparison::figure(&trial.fits(&runs[index].1)));
            }
        }
        let [start, fitted] = [&before[0].1, &after[0].1];
        if start.summary.is_some() && fitted.summary.is_some() {
            report.portraits(
                &store,
                [(&store.scene_of(&start.key)?, start), (&store.scene_of(&fitted.key)?, fitted)],
                ["before", "after"],
            )?;
        }
        search.describe(&mut report, &candidates, ("mean normalised RMSE", -1.0));
        results.finish(report)?;
        Ok(finding)
    }

    /// Of the runs before, after and left out. The last may be empty.
    fn errors_table(&self, runs @ [_, after, left_out]: [&[(String, Run)]; 3]) -> Vec<Vec<String>> {
        let heading = [
            "trial",
            "variable",
            "samples",
            "normalised_rmse_before",
            "normalised_rmse_after",
            "normalised_rmse_left_out",
        ];
        let columns = heading.len() - usize::from(left_out.is_empty());
        let mut table = vec![heading.map(str::to_owned)[..columns].to_vec()];
        for (index, trial) in self.trials.iter().enumerate() {
            let fits = runs.map(|runs| {
                Vec::from_iter(
                    runs.iter().skip(index).step_by(self.trials.len()).flat_map(|run| trial.fits(&run.1)),
                )
            });
            for Fit { variable, samples, .. } in trial.fits(&after[index].1) {
                let errors = fits.each_ref().map(|fits| {
                    mean(
                        fits.iter()
                            .filter(|fit| fit.variable == variable)
                            .filter_map(|fit| fit.normalised_rmse),
                    )
                });
                let cells =
                    errors.map(|error| if error.is_finite() { format!("{error:.6}") } else { String::new() });
                table.push(
                    [trial.name.clone(), variable.to_owned(), samples.to_string()]
                        .into_iter()
                        .chain(cells)
                        .take(columns)
                        .collect(),
                );
            }
        }
        table
    }
}

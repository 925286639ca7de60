//! How far a run is from observations.

mod simulated;

use std::path::Path;

use chrono::NaiveDate;
use crownshy_base::{
    Files,
    error::{Error, Result},
    maths::powi,
};
use crownshy_config::Scene;
use crownshy_formats::measurements::{Measurements, Observable, Pick, Scope, Series, Start};
use crownshy_sim::run::outputs::observables;
use glam::DVec2;
use serde::Serialize;
pub(crate) use simulated::Simulated;

use super::chart::{self, GREEN, GREY, Mark, Panel, RUST};

/// The errors of one variable. Bias is simulated less observed. A stage's date counts in days from the sowing.
#[derive(Clone, Debug, Serialize)]
pub struct Fit {
    pub variable: String,
    pub samples: usize,
    pub observed_mean: f64,
    pub bias: f64,
    pub rmse: f64,
    /// Over the observed mean, unless that is 0.
    pub normalised_rmse: Option<f64>,
    /// Nash and Sutcliffe's: 1 is a perfect fit, and 0 no better than the observed mean.
    pub efficiency: Option<f64>,
    #[serde(skip)]
    pub(crate) scope: Scope,
    /// In order: the day of the run or the rank, the observed value and the simulated one.
    #[serde(skip)]
    pub(crate) pairs: Vec<[f64; 3]>,
    /// Of the run, along the same axis. A season's figure has one point.
    #[serde(skip)]
    pub(crate) course: Vec<DVec2>,
}

impl Fit {
    /// `None` without any pairs.
    pub(crate) fn new(
        variable: String,
        scope: Scope,
        pairs: Vec<[f64; 3]>,
        course: Vec<DVec2>,
    ) -> Option<Self> {
        pairs.first()?;
        let mean = |of: &dyn Fn(f64, f64) -> f64| {
            pairs.iter().map(|&[_, observed, simulated]| of(observed, simulated)).sum::<f64>()
                / pairs.len() as f64
        };
        let (observed_mean, mse) =
            (mean(&|observed, _| observed), mean(&|observed, simulated| powi(simulated - observed, 2)));
        let variance = mean(&|observed, _| powi(observed - observed_mean, 2));
        Some(Self {
            variable,
            samples: pairs.len(),
            observed_mean,
            bias: mean(&|observed, simulated| simulated - observed),
            rmse: mse.sqrt(),
            normalised_rmse: (observed_mean > 0.0).then(|| mse.sqrt() / observed_mean),
            efficiency: (variance > 1e-12 * powi(observed_mean, 2)).then(|| 1.0 - mse / variance),
            scope,
            pairs,
            course,
        })
    }

    /// Its course and the observations, over any other marks.
    pub(crate) fn panel(&self, mut marks: Vec<Mark>) -> Panel {
        let (x_label, x_names, run) = match self.scope {
            Scope::Day | Scope::Layer => ("day", Vec::new(), Mark::Line(self.course.clone(), GREEN)),
            Scope::Rank => ("rank", Vec::new(), Mark::Line(self.course.clone(), GREEN)),
            Scope::Season => ("", vec!["the season".to_owned()], Mark::Dots(self.course.clone(), GREEN)),
            Scope::Stage => {
                ("", vec!["days after sowing".to_owned()], Mark::Dots(self.course.clone(), GREEN))
            }
        };
        let beside = if x_names.is_empty() { 0.0 } else { 0.15 };
        marks.extend([
            run,
            Mark::Dots(self.pairs.iter().map(|pair| DVec2::new(pair[0] + beside, pair[1])).collect(), RUST),
        ]);
        Panel {
            title: self.variable.clone(),
            x_label: x_label.to_owned(),
            x_names,
            marks,
            ..Panel::default()
        }
    }
}

/// A fit for each of a day's variables that was observed on a day of the run, up to `last`.
pub fn fits(simulated: &Measurements, observed: &Measurements, last: Option<NaiveDate>) -> Vec<Fit> {
    let fit = |((variable, run), samples): ((_, &Series), &Series)| {
        let (Observable { name, scope, .. }, first): (&Observable, _) = (variable, run.first()?.0);
        let day = |date: NaiveDate| (date - first).num_days() as f64 + 1.0;
        let paired = |&(date, value): &(NaiveDate, f64)| {
            let found = run.binary_search_by_key(&date, |point| point.0).ok()?;
            last.is_none_or(|last| date <= last).then(|| [day(date), value, run[found].1])
        };
        let course = run.iter().map(|&(date, value)| DVec2::new(day(date), value));
        Fit::new(name.clone(), *scope, samples.iter().filter_map(paired).collect(), course.collect())
    };
    simulated
        .variables
        .iter()
        .zip(&simulated.series)
        .zip(&observed.series)
        .filter(|own| !own.1.is_empty())
        .filter_map(fit)
        .collect()
}

/// What `compare` was asked, beside its two tables.
pub struct Question<'a> {
    /// The scene that was grown, if that is known.
    pub scene: Option<&'a Scene>,
    /// That of the daily table, if it is one of several.
    pub planting: Option<usize>,
    pub until: Option<NaiveDate>,
    pub only: &'a [Pick],
}

/// The fits of a daily table, and of the run's other tables beside it, to a table of observations, and an account of what was read.
/// Without a scene, the crop was sown on the table's first day.
pub fn of_tables(
    files: &dyn Files,
    [daily, observations]: [&Path; 2],
    question: &Question,
) -> Result<(Vec<Fit>, String)> {
    let Question { scene, planting, until, only } = *question;
    let simulated = Simulated::read(files, daily, planting)?;
    let (first, last) = simulated.span().into_inner();
    let start =
        scene.map(|scene| scene.start(planting)).filter(|start| (first..=last).contains(&start.planting));
    let (observed, mut account) = Measurements::observed(
        observables(),
        files,
        observations,
        first..=until.map_or(last, |until| until.min(last)),
        start.unwrap_or(Start::sown_on(first)),
        only,
    )?;
    let (fits, remarks) = simulated.fits(&observed, scene, until);
    account.extend(remarks.iter().map(|remark| format!("; {remark}")));
    if fits.is_empty() {
        let cause = remarks
            .first()
            .map_or("the table has none of the observed variables on their dates", String::as_str);
        return Err(Error::input(daily.display(), cause));
    }
    Ok((fits, account))
}

pub fn table(fits: &[Fit]) -> String {
    let ratio = |value: Option<f64>| value.map_or("-".to_owned(), |value| format!("{value:.3}"));
    let width = fits.iter().map(|fit| fit.variable.chars().count() + 1).fold(18, usize::max);
    let row = |fit: &Fit| {
        let Fit { variable, samples, observed_mean, bias, rmse, .. } = fit;
        let (normalised, efficiency) = (ratio(fit.normalised_rmse), ratio(fit.efficiency));
        let decimals = if matches!(fit.scope, Scope::Layer | Scope::Rank) { 4 } else { 2 };
        format!(
            "{variable:<width$}{samples:>8}{observed_mean:>15.decimals$}{bias:>+10.decimals$}{rmse:>10.decimals$}{normalised:>17}{efficiency:>12}\n"
        )
    };
    let heading = format!(
        "{:<width$} samples  observed mean      bias      RMSE  normalised RMSE  efficiency\n",
        "variable"
    );
    fits.iter().map(row).fold(heading, |table, row| table + &row)
}

/// For each variable its course through the run, and simulated against observed.
pub fn figure(fits: &[Fit]) -> String {
    let panels = |fit: &Fit| {
        let dots = Mark::Dots(fit.pairs.iter().map(|pair| DVec2::new(pair[1], pair[2])).collect(), RUST);
        let most = fit.pairs.iter().map(|pair| pair[1].max(pair[2])).fold(0.0, f64::max);
        let error = fit.normalised_rmse.map_or(String::new(), |error| format!(", nRMSE {error:.2}"));
        [
            fit.panel(Vec::new()),
            Panel {
                title: format!("simulated{error}"),
                x_label: format!("observed {}", fit.variable),
                marks: vec![Mark::Line(vec![DVec2::ZERO, DVec2::splat(most)], GREY), dots],
                ..Panel::default()
            },
        ]
    };
    let caption = "Green is the run, rust the observations, and grey a perfect fit.";
    chart::figure(caption, &fits.iter().flat_map(panels).collect::<Vec<_>>(), 4)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn errors_follow_their_definitions() {
        let lai = |points: &[(u32, f64)]| {
            let mut measurements = Measurements::from_fn(observables(), |_| Vec::new());
            measurements.series[0] =
                points.iter().map(|&(day, lai)| (NaiveDate::from_yo_opt(2025, day).unwrap(), lai)).collect();
            measurements
        };
        let (run, field) = (lai(&[(1, 2.0), (2, 9.0), (3, 2.0)]), lai(&[(1, 1.0), (3, 5.0), (4, 70.0)]));
        let [fit] = &fits(&run, &field, None)[..] else { panic!("only the LAI was observed") };
        assert_eq!((fit.samples, fit.observed_mean, fit.bias, fit.rmse), (2, 3.0, -1.0, 5_f64.sqrt()));
        assert_eq!((fit.normalised_rmse, fit.efficiency), (Some(5_f64.sqrt() / 3.0), Some(-0.25)));
        assert_eq!(fits(&run, &field, NaiveDate::from_yo_opt(2025, 2))[0].samples, 1);
    }
}

//! How far a run is from observations.

use std::path::Path;

use chrono::NaiveDate;
use crownshy_base::{
    Files,
    error::{Error, Result},
    maths::powi,
};
use crownshy_formats::measurements::{Measurements, Pick, Start};
use crownshy_sim::run::outputs::observables;
use glam::DVec2;
use serde::Serialize;

use super::chart::{self, GREEN, GREY, Mark, Panel, RUST};

/// The errors of one variable. Bias is simulated less observed.
#[derive(Debug, Serialize)]
pub struct Fit {
    pub variable: &'static str,
    pub samples: usize,
    pub observed_mean: f64,
    pub bias: f64,
    pub rmse: f64,
    /// Over the observed mean, unless that is 0.
    pub normalised_rmse: Option<f64>,
    /// Nash and Sutcliffe's: 1 is a perfect fit, and 0 no better than the observed mean.
    pub efficiency: Option<f64>,
    /// The day of the run, the observed value and the simulated one.
    #[serde(skip)]
    pairs: Vec<[f64; 3]>,
    #[serde(skip)]
    course: Vec<DVec2>,
}

/// A fit for each variable that was observed on a day of the run, up to `last`.
pub fn fits(simulated: &Measurements, observed: &Measurements, last: Option<NaiveDate>) -> Vec<Fit> {
    let fit = |index: usize| {
        let (run, samples) = (&simulated.series[index], &observed.series[index]);
        let day = |date: NaiveDate| (date - run[0].0).num_days() as f64 + 1.0;
        let paired = |&(date, value): &(NaiveDate, f64)| {
            let found = run.binary_search_by_key(&date, |point| point.0).ok()?;
            last.is_none_or(|last| date <= last).then(|| [day(date), value, run[found].1])
        };
        let pairs: Vec<[f64; 3]> = samples.iter().filter_map(paired).collect();
        pairs.first()?;
        let mean = |of: &dyn Fn(f64, f64) -> f64| {
            pairs.iter().map(|&[_, observed, simulated]| of(observed, simulated)).sum::<f64>()
                / pairs.len() as f64
        };
        let (observed_mean, mse) =
            (mean(&|observed, _| observed), mean(&|observed, simulated| powi(simulated - observed, 2)));
        let variance = mean(&|observed, _| powi(observed - observed_mean, 2));
        Some(Fit {
            variable: &observed.variables[index].name,
            samples: pairs.len(),
            observed_mean,
            bias: mean(&|observed, simulated| simulated - observed),
            rmse: mse.sqrt(),
            normalised_rmse: (observed_mean > 0.0).then(|| mse.sqrt() / observed_mean),
            efficiency: (variance > 1e-12 * powi(observed_mean, 2)).then(|| 1.0 - mse / variance),
            course: run.iter().map(|&(date, value)| DVec2::new(day(date), value)).collect(),
            pairs,
        })
    };
    (0..observed.variables.len()).filter_map(fit).collect()
}

/// The fits of a daily table to a table of observations, and an account of what was read.
/// Without a `start` in the table's days, the crop was sown on its first.
pub fn of_tables(
    files: &dyn Files,
    [daily, observations]: [&Path; 2],
    start: Option<Start>,
    until: Option<NaiveDate>,
    only: &[Pick],
) -> Result<(Vec<Fit>, String)> {
    let simulated = Measurements::read(observables(), files, daily)?;
    let (first, last) = simulated.span().into_inner();
    let (observed, account) = Measurements::observed(
        observables(),
        files,
        observations,
        first..=until.map_or(last, |until| until.min(last)),
        start.filter(|start| (first..=last).contains(&start.planting)).unwrap_or(Start::sown_on(first)),
        only,
    )?;
    let fits = fits(&simulated, &observed, until);
    if fits.is_empty() {
        return Err(Error::input(
            daily.display(),
            "the table has none of the observed variables on their dates",
        ));
    }
    Ok((fits, account))
}

pub fn table(fits: &[Fit]) -> String {
    let ratio = |value: Option<f64>| value.map_or("-".to_owned(), |value| format!("{value:.3}"));
    let row = |fit: &Fit| {
        let Fit { variable, samples, observed_mean, bias, rmse, .. } = fit;
        let (normalised, efficiency) = (ratio(fit.normalised_rmse), ratio(fit.efficiency));
        format!(
            "{variable:<18}{samples:>8}{observed_mean:>15.2}{bias:>+10.2}{rmse:>10.2}{normalised:>17}{efficiency:>12}\n"
        )
    };
    let heading =
        "variable           samples  observed mean      bias      RMSE  normalised RMSE  efficiency\n";
    fits.iter().map(row).fold(heading.to_owned(), |table, row| table + &row)
}

/// For each variable its course through the run, and simulated against observed.
pub fn figure(fits: &[Fit]) -> String {
    let panels = |fit: &Fit| {
        let dots = |x: usize, y: usize| {
            Mark::Dots(fit.pairs.iter().map(|pair| DVec2::new(pair[x], pair[y])).collect(), RUST)
        };
        let most = fit.pairs.iter().map(|pair| pair[1].max(pair[2])).fold(0.0, f64::max);
        let error = fit.normalised_rmse.map_or(String::new(), |error| format!(", nRMSE {error:.2}"));
        [
            Panel {
                title: fit.variable.to_owned(),
                x_label: "day".to_owned(),
                marks: vec![Mark::Line(fit.course.clone(), GREEN), dots(0, 1)],
                ..Panel::default()
            },
            Panel {
                title: format!("simulated{error}"),
                x_label: format!("observed {}", fit.variable),
                marks: vec![Mark::Line(vec![DVec2::ZERO, DVec2::splat(most)], GREY), dots(1, 2)],
                ..Panel::default()
            },
        ]
    };
    let caption = "Green is the run, dots are observations, and grey is a perfect fit.";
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

//! The spread of a sweep's yields over its years, and the chance of a poor one.

use crownshy_base::maths::powi;
use glam::DVec2;

use super::Sweep;
use crate::{
    chart::{self, Mark, Panel, SERIES},
    report::{Report, rounded, short_path},
    results::Row,
    statistics::{mean, quantile, sorted},
};

/// The table lists no more treatments than this.
const MOST_LISTED: usize = 300;

/// The share of the years that stay below each yield, as a flight of steps.
fn steps(yields: &[f64]) -> Vec<DVec2> {
    let percent = |years: usize| 100.0 * years as f64 / yields.len() as f64;
    let step =
        |(index, &value): (usize, &f64)| [index, index + 1].map(|years| DVec2::new(value, percent(years)));
    yields.iter().enumerate().flat_map(step).collect()
}

impl Sweep {
    /// `fallback` is the yield of a scene that has none per hectare. The years are the last factor.
    pub(super) fn describe_years(&self, report: &mut Report, rows: &[Row], fallback: &str) {
        let Some(years) = self.factors.last().filter(|last| last.is_of_years()).map(|last| last.levels.len())
        else {
            return;
        };
        let is_a_field =
            rows.iter().all(|row| row.1.summary.is_none() || row.1.number("market_yield_t_ha").is_finite());
        let output = if is_a_field && rows.iter().any(|row| row.1.number("market_yield_t_ha") > 0.0) {
            "market_yield_t_ha"
        } else {
            fallback
        };
        let of_treatment = |runs: &[Row]| {
            let labels = &runs[0].0[..runs[0].0.len() - 1];
            let of_year = |runs: &[Row]| mean(runs.iter().map(|run| run.1.number(output)));
            let name = if labels.is_empty() { "the scene".to_owned() } else { labels.join(", ") };
            (name, sorted(runs.chunks(self.replicates).map(of_year)))
        };
        let treatments =
            Vec::from_iter(rows.chunks(years * self.replicates).take(MOST_LISTED).map(of_treatment));
        let all = sorted(treatments.iter().flat_map(|own| own.1.clone()));
        let (Some(&least), Some(&most)) = (all.first(), all.last()) else { return };
        let mut thresholds = self.thresholds.clone();
        if thresholds.is_empty() {
            thresholds = chart::ticks(least, most).0;
            thresholds.retain(|&threshold| least < threshold && threshold < most);
        }

        let varied = self.factors[..self.factors.len() - 1].iter().flat_map(|factor| &factor.columns);
        let varied = Vec::from_iter(varied.map(|column| short_path(column))).join(", ");
        let header = [
            &varied,
            "years",
            "mean",
            "standard deviation",
            "worst",
            "1 in 10 below",
            "median",
            "1 in 10 above",
            "best",
        ];
        let chances = thresholds.iter().map(|&threshold| format!("chance below {}", threshold as f32));
        let mut table = vec![header.map(str::to_owned).into_iter().chain(chances).collect()];
        for (name, yields) in &treatments {
            let (count, centre) = (yields.len() as f64, mean(yields.iter().copied()));
            let deviation =
                (yields.iter().map(|value| powi(value - centre, 2)).sum::<f64>() / (count - 1.0)).sqrt();
            let spread = [centre, deviation]
                .into_iter()
                .chain([0.0, 0.1, 0.5, 0.9, 1.0].map(|share| quantile(yields, share)));
            let chance = |threshold: &f64| {
                format!(
                    "{:.0}%",
                    100.0 * yields.partition_point(|value| value < threshold) as f64 / count.max(1.0)
                )
            };
            table.push(
                [name.clone(), count.to_string()]
                    .into_iter()
                    .chain(spread.map(rounded))
                    .chain(thresholds.iter().map(chance))
                    .collect(),
            );
        }
        report.heading(&format!("The spread of {output} over the years"));
        report.paragraph("Each year counts once, with its mean over the random seeds. A chance is the share of these years, so few years give a rough one.");
        report.table(&table);
        let drawn = &treatments[..treatments.len().min(SERIES.len())];
        report.legend(
            if varied.is_empty() { "Treatment" } else { &varied },
            &Vec::from_iter(drawn.iter().map(|own| own.0.clone())),
        );
        let panel = Panel {
            x_label: output.to_owned(),
            y_label: "chance of falling below, %".to_owned(),
            marks: drawn
                .iter()
                .zip(SERIES)
                .map(|((_, yields), colour)| Mark::Line(steps(yields), colour))
                .collect(),
            ..Panel::default()
        };
        report.figure(&chart::handout(&panel, &[]));
    }
}

//! A run's course so far, in the plots that its outputs declare.

use crownshy_sim::{
    process::{DailyOutput, Emphasis, Plotting},
    run::{Simulation, outputs::DAILY},
};
use glam::DVec2;

use crate::chart::{self, Mark, Panel, SERIES};

const PER_ROW: usize = 3;
/// A panel is too narrow to show more, and a century's days would make a large file.
const MOST_POINTS: usize = 1000;

/// As SVG, in the units of the daily table. A curve that never leaves 0 is left out.
pub fn figure(simulation: &Simulation) -> String {
    let days = simulation.past();
    let course = |&output: &&DailyOutput| {
        let curve = output.curve.filter(|curve| curve.emphasis != Emphasis::Minor)?;
        let shown = days.iter().rev().step_by(days.len().div_ceil(MOST_POINTS).max(1));
        let points = Vec::from_iter(shown.filter_map(|rows| {
            Some(DVec2::new(rows.scene.day.into(), curve.plot.factor * output.value(&rows.scene)?))
        }));
        points.iter().any(|point| point.y != 0.0).then_some((curve, points))
    };
    let mut curves: Vec<(Plotting, Vec<DVec2>)> = DAILY.iter().filter_map(course).collect();
    curves.sort_by_key(|(own, _)| (own.plot.rank, own.plot.title, own.emphasis != Emphasis::Leading));
    let of_plot = |curves: &[(Plotting, Vec<DVec2>)]| {
        let (plot, coloured) = (curves[0].0.plot, || curves.iter().zip(SERIES));
        let panel = Panel {
            title: [plot.title, plot.unit].join(", ").trim_end_matches(", ").to_owned(),
            x_label: "day".to_owned(),
            starts_at_origin: true,
            marks: coloured().map(|((_, points), colour)| Mark::Line(points.clone(), colour)).collect(),
            ..Panel::default()
        };
        (panel, coloured().map(|((own, _), colour)| (own.label, colour)).collect())
    };
    let (panels, keys): (Vec<_>, Vec<_>) =
        curves.chunk_by(|a, b| a.0.plot.title == b.0.plot.title).map(of_plot).unzip();
    let caption = match days.last() {
        Some(last) => format!("From {} to {}", simulation.plan().settings.sowing, last.scene.date),
        None => "No day has been grown yet.".to_owned(),
    };
    chart::keyed_figure(&caption, &panels, &keys, PER_ROW)
}

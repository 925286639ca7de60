//! A trait against the first setting, with a line for each value of the second.

use bevy_egui::egui::{Color32, Ui};
use crownshy_studies::scaling::mean;
use egui_plot::{Line, Points};

use crate::viewer::{
    panel::{
        axes::{self, Axis},
        theme::{hint, rgb, swatch},
    },
    study::{Outcome, Trait, Vary},
};

const HEIGHT: f32 = 182.0;
/// A click or a finger this near to a dot means that dot.
const REACH: f32 = 24.0;
/// The second setting goes through these, from its least value.
const RAMP: [[f32; 3]; 4] =
    [[96.0, 160.0, 250.0], [80.0, 205.0, 150.0], [240.0, 210.0, 70.0], [245.0, 110.0, 90.0]];

fn colour(level: usize, levels: usize) -> [u8; 3] {
    let place = (level * (RAMP.len() - 1)) as f32 / (levels.max(2) - 1) as f32;
    let [from, to] = [place.floor(), place.ceil()].map(|index| RAMP[index as usize]);
    [0, 1, 2].map(|part| (from[part] + place.fract() * (to[part] - from[part])) as u8)
}

/// Returns the run whose dot was clicked.
pub(super) fn plot_ui(
    ui: &mut Ui,
    plan: &Vary,
    outcomes: &[Outcome],
    shown: Option<Trait>,
    opened: Option<usize>,
) -> Option<usize> {
    let ((along, places), second) = (&plan.factors[0], plan.factors.get(1));
    let levels = second.map_or(1, |second| second.1.len());
    let dot = |outcome: &Outcome| {
        Some((outcome.index, [plan.values(outcome.index).next()?.1, shown?.of(outcome)?]))
    };
    let dots = Vec::from_iter(outcomes.iter().filter_map(dot));
    let traits = [f64::min, f64::max].map(|end| dots.iter().map(|dot| dot.1[1]).reduce(end).unwrap_or(0.0));
    let sides = [Axis::through(places, |value| along.shown(value)), Axis::around(traits)];
    let click = axes::plot_ui(ui, "study", (sides, HEIGHT), |plot| {
        for level in 0..levels {
            let own = dots.iter().filter(|dot| dot.0 / plan.replicates % levels == level);
            let (own, colour) = (Vec::from_iter(own.map(|dot| dot.1)), rgb(colour(level, levels)));
            let means = own
                .chunk_by(|a, b| a[0] == b[0])
                .map(|runs| [runs[0][0], mean(runs.iter().map(|run| run[1]))]);
            plot.line(Line::new("", Vec::from_iter(means)).color(colour).allow_hover(false));
            plot.points(Points::new("", own).color(colour).radius(3.0).allow_hover(false));
        }
        let ringed = Vec::from_iter(dots.iter().filter(|dot| Some(dot.0) == opened).map(|dot| dot.1));
        plot.points(
            Points::new("", ringed).color(Color32::WHITE).filled(false).radius(6.0).allow_hover(false),
        );
    });
    axes::title_ui(ui, &along.title());
    if let Some((variable, values)) = second {
        let height = std::mem::take(&mut ui.spacing_mut().interact_size.y);
        ui.horizontal_wrapped(|ui| {
            ui.small(format!("{}:", variable.title()));
            (0..levels).for_each(|level| swatch(ui, colour(level, levels), &variable.shown(values[level])));
        });
        ui.spacing_mut().interact_size.y = height;
    }
    hint(ui, "A dot is a run, and a line joins the means. Click a dot or a row to open its run.");
    let click = click?;
    let near = dots.iter().map(|dot| (dot.0, click.distance(dot.1))).filter(|dot| dot.1 <= REACH);
    near.min_by(|a, b| a.1.total_cmp(&b.1)).map(|dot| dot.0)
}

//! A picked leaf at the hour on show: its response curves with its place on them, its day, and its figures.

use bevy_egui::egui::Ui;
use crownshy_sim::run::leaf_hours::LeafHour;
use egui_plot::{Line, Points};

use super::{
    axes::{self, Axis},
    hour_bar::{LOST, WORKING},
    inspect::{Rows, rows_ui},
    numbers::figure,
    theme::{self, ACCENT, heading, hint},
};
use crate::viewer::{
    hours::{HOURS, Hours, PickedLeaf, hour_in_words},
    painting::Picture,
    session::Session,
};

/// The marks of its shaded part, its sunlit part and the whole.
const MARKS: [(&str, [u8; 3]); 3] =
    [("in shade", [96, 178, 240]), ("in the sun", [240, 200, 70]), ("the whole, now", [255; 3])];

/// Assimilation against one condition. `marks` are in the order of `MARKS`. Returns the x that was clicked.
fn curve_ui(ui: &mut Ui, condition: &str, curve: &[[f64; 2]], marks: [Option<[f64; 2]>; 3]) -> Option<f64> {
    let range =
        |axis: usize| axes::range_of(curve.iter().chain(marks.iter().flatten()).map(|point| point[axis]));
    let sides = [Axis::spanning(range(0)), Axis::reaching(range(1))];
    let clicked = axes::plot_ui(ui, condition, (sides, axes::LEAST_HEIGHT), |plot| {
        plot.line(Line::new(condition, curve.to_vec()).color(ACCENT));
        for (mark, (name, colour)) in marks.into_iter().zip(MARKS) {
            plot.points(Points::new(name, Vec::from_iter(mark)).color(theme::rgb(colour)).radius(3.5));
        }
    });
    axes::title_ui(ui, condition);
    clicked.map(|click| click.x())
}

fn curves_ui(ui: &mut Ui, session: &mut Session, leaf: &PickedLeaf) {
    let (now, responses) = (leaf.now(), &leaf.responses);
    let at = |x: f64, own: LeafHour| [x, own.assimilation_umol_m2_s.into()];
    let in_its_light = |own: LeafHour| at(own.par_umol_m2_s.into(), own);
    let whole_at = |x: f64| [None, None, Some(at(x, now))];
    let has_parts = responses.parts.iter().all(Option::is_some);
    let [shaded, sunlit] = responses.parts.map(|part| part.filter(|_| has_parts).map(in_its_light));
    let middle = |hour: u32| f64::from(hour) + 0.5;
    let course = Vec::from_iter((0..HOURS).zip(&leaf.course).map(|(hour, &own)| at(middle(hour), own)));

    ui.label("Net assimilation, µmol/m²/s");
    ui.columns_const(|[left, right]| {
        curve_ui(left, "PPFD, µmol/m²/s", &responses.to_light, [shaded, sunlit, Some(in_its_light(now))]);
        curve_ui(right, "CO2 in the air, ppm", &responses.to_co2, whole_at(responses.co2_ppm));
    });
    let clicked = ui.columns_const(|[left, right]| {
        curve_ui(left, "Leaf temperature, °C", &responses.to_temperature, whole_at(now.leaf_c.into()));
        curve_ui(right, "Hour of the day", &course, whole_at(middle(leaf.hour)))
    });
    clicked.into_iter().for_each(|hour| session.go_to_hour(hour as u32));
    ui.horizontal_wrapped(|ui| {
        let marks = MARKS.into_iter().rev().take(if has_parts { 3 } else { 1 });
        marks.for_each(|(name, colour)| theme::swatch(ui, colour, name));
    });
    if has_parts {
        hint(ui, "Light saturates the sunlit part, so the whole lies below the curve of an evenly lit leaf.");
    }
}

fn rows(leaf: &PickedLeaf) -> Rows {
    let (now, with_unit) = (leaf.now(), |value: f32, unit: &str| format!("{} {unit}", figure(value.into())));
    vec![
        ("PPFD, both faces", with_unit(now.par_umol_m2_s, "µmol/m²/s")),
        ("Sunlit", format!("{:.0}% of its area", 100.0 * now.sunlit_share)),
        ("Red over far red", now.red_far_red.map_or("no light".to_owned(), |ratio| format!("{ratio:.2}"))),
        ("Temperature", format!("{:.1} °C, in air of {:.1} °C", now.leaf_c, leaf.responses.air_c)),
        ("Assimilation", with_unit(now.assimilation_umol_m2_s, "µmol/m²/s")),
        ("Conductance", with_unit(now.conductance_mol_m2_s, "mol/m²/s")),
        ("Transpiration", with_unit(now.transpiration_mmol_m2_s, "mmol/m²/s")),
    ]
}

/// That of the picture, if it is this organ's.
pub(super) fn picked(picture: &Picture, id: u32) -> Option<&PickedLeaf> {
    picture.hours.known()?.as_ref().filter(|leaf| leaf.id == id)
}

pub(super) fn leaf_ui(ui: &mut Ui, session: &mut Session, picture: &Picture, id: u32) {
    let Some(leaf) = picked(picture, id) else {
        match picture.hours {
            _ if session.inspected_leaf().is_none() => {}
            Hours::Lost => hint(ui, LOST),
            Hours::Known(_) if picture.request.style.leaf == Some(id) => hint(
                ui,
                "It has no response curves today: it takes up no CO2, is at rest, or has only just come out.",
            ),
            _ => hint(ui, WORKING),
        }
        return;
    };
    heading(ui, &format!("From {}", hour_in_words(leaf.hour)));
    ui.horizontal(|ui| {
        for (label, step) in [("An hour earlier", -1), ("An hour later", 1)] {
            ui.button(label).clicked().then(|| session.step_hours(step));
        }
    });
    curves_ui(ui, session, leaf);
    rows_ui(ui, ("hour", 0), rows(leaf));
}

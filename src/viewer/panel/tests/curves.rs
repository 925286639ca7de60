//! What the plots and the table of daily figures hold.

use super::{
    comparing::{LOAM, scene_with},
    *,
};
use crate::viewer::plots::{Choice, PLOTS, Stroke};

const LEAVES: usize = 0;
const SOIL_WATER: usize = 5;

#[test]
fn a_plot_of_two_sowing_dates_gives_both() {
    let mut app = app(lasting("5"));
    click(&mut app, "Pin");
    click(&mut app, "Plots");
    assert!(Choice::default().svg(LEAVES, session(&mut app)).contains(">Day (day 1 is 20 May 2025)<"));
    edit(&mut app, "sowing", "\"2025-06-10\"");
    let label = "Day (day 1 is 10 June 2025 if solid, 20 May 2025 if dashed)";
    app.get_by_label(label);
    assert!(Choice::default().svg(LEAVES, session(&mut app)).contains(label));
}

#[test]
fn a_run_has_no_curve_of_a_soil_or_a_planting_that_it_lacks() {
    let mut app = app(lasting("5"));
    click(&mut app, "Pin");
    session(&mut app)
        .alter(&crownshy_config::Alteration::Values(LOAM.map(|(path, value)| Edit::new(path, value)).into()));
    edit(&mut app, "plantings.1", "(species: \"maize\", layout: Single(x_m: 1, z_m: 0))");
    let maize = Choice { planting: Some(1), ..Choice::default() };
    for plot in [SOIL_WATER, LEAVES] {
        let all = maize.series(plot, session(&mut app));
        assert!(all.len() == 1 && all[0].stroke == Stroke::Solid && all[0].points.len() == 5);
    }
    let labels = [SOIL_WATER, LEAVES].map(|plot| maize.axis_label(plot, session(&mut app)));
    assert_eq!(labels, ["Soil water (mm)", "Maize: Leaf area (m² a plant)"]);
}

#[test]
fn only_a_field_has_figures_for_a_square_metre() {
    let rows = ("plantings.0.layout", "Rows(rows: 2, per_row: 2, row_spacing_m: 0.3, plants_per_m2: 20)");
    let small_plot = [rows, ("boundary", "Open"), ("events", "[(day: 12, action: Thin(plant: 0))]")];
    for (edits, is_a_field) in [(&[][..], false), (&small_plot, false), (&[rows], true)] {
        let mut app = app(scene_with(&[&[("days", "16")], edits].concat()));
        click(&mut app, "Plots");
        let frame = session(&mut app).plants_on_show().unwrap().frame().clone();
        let standing = frame.plants.iter().filter(|plant| !plant.is_removed).count() as f64;
        let each_m2 = frame.figures.leaf_area_m2 / standing;
        let (label, expected) = if is_a_field {
            ("Leaf area index (m²/m²)", frame.figures.lai)
        } else {
            ("Leaf area (m² a plant)", each_m2)
        };
        app.get_by_label(label);
        let drawn = Choice::default().series(LEAVES, session(&mut app))[0].points[15][1];
        assert!(expected > 0.0 && (drawn / expected - 1.0).abs() < 1e-9, "{drawn} {expected}");
        assert_eq!(Choice::default().svg(LEAVES, session(&mut app)).contains("index"), is_a_field);
        assert_eq!(app.query_all_by_label_contains("g/m²").count() > 0, is_a_field);

        let table = exported_table(&mut app).1;
        let mut last_day =
            table.lines().next().unwrap().split(',').zip(table.lines().last().unwrap().split(','));
        let stated_m2 =
            last_day.find(|cell| cell.0 == "leaf_area_m2_plant").map(|cell| cell.1.parse().unwrap());
        assert_eq!(stated_m2, (!is_a_field).then_some(each_m2 as f32));
    }
}

#[test]
fn only_a_crop_with_storage_organs_has_their_curve() {
    for (species, has_them) in [("\"soybean\"", false), ("\"potato\"", true)] {
        let mut app = app(scene_with(&[("days", "3"), ("plantings.0.species", species)]));
        let all = (0..PLOTS.len()).flat_map(|plot| Choice::default().series(plot, session(&mut app)));
        assert_eq!(Vec::from_iter(all.map(|series| series.curve)).contains(&"storage"), has_them);
    }
}

#[test]
fn what_a_plant_has_given_stays_when_its_crop_is_cleared_and_another_is_sown() {
    let mut app = app(scene_with(&[
        ("days", "40"),
        ("plantings.0", r#"(species: "lettuce", layout: Single(x_m: 0, z_m: 0))"#),
        (
            "plantings.1",
            r#"(species: "maize", sowing: "2025-06-22", layout: Rows(rows: 1, per_row: 3, row_spacing_m: 0.5, plant_spacing_m: 0.2))"#,
        ),
        ("boundary", "Open"),
        ("events", "[(day: 28, action: Harvest()), (day: 30, action: Clear(planting: 0))]"),
    ]));
    session(&mut app).go_to(40);
    settle(&mut app);
    let ground_m2 = session(&mut app).scene().ground_m2;
    let picked_g =
        ground_m2 * session(&mut app).plants_on_show().unwrap().frame().figures.harvested_fresh_g_m2;
    let plot = PLOTS.iter().position(|plot| plot.declared.title == "Picked, fresh").unwrap();
    let points = Choice::default().series(plot, session(&mut app)).remove(0).points;
    assert!(picked_g > 1.0 && points.len() == 40);
    assert!(
        points[28..].iter().all(|[_, kg]| (1e3 * kg / picked_g - 1.0).abs() < 1e-9),
        "{picked_g} {points:?}"
    );
    let stated_g: f64 = exported_table(&mut app).1.trim_end().rsplit(',').next().unwrap().parse().unwrap();
    assert!((stated_g / picked_g - 1.0).abs() < 1e-6, "{stated_g} {picked_g}");
}

//! While changes apply from a day, no earlier day changes unasked.

use crownshy_config::{Alteration, Stand};

use super::*;
use crate::storage::scenes;

/// It is on day 12 of 16.
fn from_day_12(edits: &[(&str, &str)]) -> App {
    let edits = Vec::from_iter(edits.iter().map(|(path, value)| Edit::new(path, value)));
    let mut app = app(lasting("16").edited(&edits).unwrap());
    session(&mut app).go_to(12);
    settle(&mut app);
    click(&mut app, "from day 12");
    app
}

/// Grown afresh, so that no history can hide a change.
fn season(app: &mut App) -> Vec<crate::DayFigures> {
    let mut run = crownshy_sim::run::Simulation::new(session(app).scene());
    Vec::from_iter((0..16).map(|_| run.step().unwrap().unwrap().clone()))
}

fn assert_parts_on_day_12(before: &[crate::DayFigures], after: &[crate::DayFigures]) {
    assert!(before[..11] == after[..11] && before[11..] != after[11..]);
}

fn remove_first(app: &mut App) {
    app.get_all_by_label("🗑").next().unwrap().click();
    settle(app);
}

#[test]
fn the_rain_of_a_site_changes_from_that_day() {
    let seasons = "Seasonal(january: (tmin_c: 15, tmax_c: 25, srad_mj_m2: 9, rain_mm: 1), july: (tmin_c: 18, tmax_c: 29, srad_mj_m2: 22, rain_mm: 3))";
    let mut app = from_day_12(&[("weather", seasons), ("soil", "Sand")]);
    let before = season(&mut app);
    ["9", "0"].iter().for_each(|mm| type_in(&mut app, "Rain a day (mm)", mm));
    assert_parts_on_day_12(&before, &season(&mut app));
    assert_eq!(session(&mut app).scene().settings.events.len(), 2);
    type_in(&mut app, "Rain a day (mm)", "2");
    assert!(!session(&mut app).is_unsaved());
}

#[test]
fn a_lamp_shows_its_hours_and_starts_on_that_day() {
    let mut app = from_day_12(&[]);
    let before = season(&mut app);
    click(&mut app, "Work");
    click(&mut app, "Lamp");
    app.get_by_label_contains("burn by day only");
    type_in(&mut app, "Lamps burn for (h)", "20");
    app.get_by_label_contains("can keep a plant from flowering");
    click(&mut app, "Put it there");
    let after = season(&mut app);
    assert_parts_on_day_12(&before, &after);
    assert_eq!(figures(&mut app), after[11]);
}

#[test]
fn a_lamp_a_model_or_a_rule_that_is_removed_ends_the_day_before() {
    for (list, items) in [
        ("lamps", "[(position_m: (0, 1, 0), par_umol_s: 900)]"),
        ("obstacles", "[(model: \"pane\", position_m: (0, 0.3, 0))]"),
        ("events", "[(day: 2, every_days: 5, action: Irrigate(mm: 9))]"),
    ] {
        let mut app = from_day_12(&[(list, items), ("soil", "Sand"), ("weather.rain_mm", "0")]);
        let before = season(&mut app);
        click(&mut app, "Work");
        remove_first(&mut app);
        app.get_by_label_contains("until day 11");
        assert_parts_on_day_12(&before, &season(&mut app));
    }
}

#[test]
fn a_stake_that_has_gone_already_is_struck_out_only_with_leave() {
    let stake = "[(model: \"stake\", position_m: (0.1, 0, 0), until_day: 5)]";
    let mut app = from_day_12(&[("obstacles", stake)]);
    click(&mut app, "Work");
    for (answer, stakes) in [("Leave it", 1), ("Apply it from sowing", 0)] {
        remove_first(&mut app);
        app.get_by_label("This cannot apply from day 12");
        assert!(!session(&mut app).is_unsaved() && !session(&mut app).edits.can_undo());
        click(&mut app, answer);
        assert_eq!(session(&mut app).scene().settings.obstacles.len(), stakes);
    }
}

#[test]
fn a_row_says_what_a_later_day_makes_of_it() {
    let mut app = from_day_12(&[]);
    type_in(&mut app, "Night low (°C)", "9");
    assert!(app.query_by_label("Day 12: set night low to 9 °C").is_none());
    click(&mut app, "from sowing");
    app.get_by_label("Day 12: set night low to 9 °C");
}

#[test]
fn whatever_would_reach_back_waits() {
    let mut session = Session::new(scenes::default(), Some(40));
    session.edits.from_today = true;
    session.edit(&Edit::new("co2_ppm", "800"));
    session.go_to(100);
    let (scene, value) =
        (session.scene().clone(), |path, value| Alteration::Values(vec![Edit::new(path, value)]));
    for (alteration, first_day) in [
        (value("random_seed", "2"), 1),
        (value("plantings.0.species", "\"maize\""), 1),
        (Alteration::Stand { planting: 0, stand: Stand::EndlessField, density_m2: Some(8.0) }, 1),
        (Alteration::Values(scene.soil_edits(Some(("texture", "Loam")))), 1),
        (Alteration::Values(scene.site_edits(&crownshy_config::sites::SITES[0])), 1),
        (Alteration::Reset(vec!["co2_ppm".to_owned()]), 40),
        (Alteration::Remove("events", 0), 40),
        (value("events.0.day", "120"), 40),
    ] {
        assert!(!session.alter(&alteration) && session.scene().text() == scene.text());
        assert_eq!(session.edits.held.as_ref().map(|held| held.first_day), Some(first_day), "{alteration:?}");
    }
    assert!(!session.change(None, |scene| scene.set("sowing", "\"2025-05-01\"")));
    assert!(session.alter(&value("days", "120")) && session.edits.held.is_none());
}

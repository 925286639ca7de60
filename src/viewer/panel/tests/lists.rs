//! The lists under Work: what goes with an item, and the preview of one that is opened again.

use crownshy_config::{Alteration, Stand};

use super::{baseline::changed, *};
use crate::storage::scenes;

fn scene(edits: &[(&str, &str)]) -> Scene {
    lasting("20").edited(&Vec::from_iter(edits.iter().map(|(path, value)| Edit::new(path, value)))).unwrap()
}

fn events(actions: &[&str]) -> String {
    let lines = actions.iter().map(|action| format!("    (day: 9, action: {action}),\n"));
    format!("[\n    // Mine\n{}]", String::from_iter(lines))
}

fn assert_events(session: &Session, actions: &[&str]) {
    let lines = events(actions).replace('\n', "\n    ");
    assert!(session.scene().text().contains(&lines), "{}\n{:?}", session.scene().text(), session.notice);
}

const ROWS: &str = "Rows(rows: 1, per_row: 2, row_spacing_m: 0.5, plants_per_m2: 8)";

fn two_plantings(actions: &[&str]) -> Session {
    let plantings = format!(
        "[(species: \"soybean\", layout: {ROWS}), (species: \"soybean\", layout: {ROWS}, offset_m: (1, 0), parameters: (stem: (max_nodes: 12)))]"
    );
    Session::new(scene(&[("plantings", &plantings), ("events", &events(actions))]), None)
}

#[test]
fn a_tie_keeps_its_stake_or_goes_with_it() {
    let stakes =
        [1, 2, 3].map(|number| format!("(model: \"stake\", position_m: (0.{number}, 0, 0))")).join(", ");
    let ties = events(&["Tie(obstacle: 0)", "Tie(obstacle: 1)", "Tie()", "Tie(obstacle: 2, planting: 0)"]);
    let mut session = Session::new(scene(&[("obstacles", &format!("[{stakes}]")), ("events", &ties)]), None);
    session.remove("obstacles", 0);
    assert_events(&session, &["Tie(obstacle: 0)", "Tie()", "Tie(obstacle: 1, planting: 0)"]);
    assert!(matches!(&session.notice, Some(Notice::Done(text)) if text.contains("1 event")));
    assert!(changed(&session).is_empty());
}

#[test]
fn the_events_of_a_planting_go_with_it_and_the_others_follow_their_own() {
    let set = |planting| {
        format!("Set(path: \"plantings.{planting}.parameters.branches.chance\", value: 0.{planting})")
    };
    let mut session = two_plantings(&[
        "Thin(plant: 1)",
        "Thin(plant: 3)",
        "Prune(plant: 2, organ: \"2\")",
        "Prune(organ: \"3\")",
        &set(0),
        &set(1),
        "Clear(planting: 0)",
        "Mow(height_m: 1, planting: 1)",
    ]);
    session.remove("plantings", 0);
    let moved = set(1).replace("plantings.1", "plantings.0");
    assert_events(
        &session,
        &[
            "Thin(plant: 1)",
            "Prune(plant: 0, organ: \"2\")",
            "Prune(organ: \"3\")",
            &moved,
            "Mow(height_m: 1, planting: 0)",
        ],
    );
    assert!(changed(&session).is_empty() && session.scene().period_m.is_none());

    let nodes = "plantings.0.parameters.stem.max_nodes";
    session.edit(&Edit::new(nodes, "15"));
    session.alter(&Alteration::Reset(vec![nodes.to_owned()]));
    assert_eq!(session.scene().crops[0].species.stem.max_nodes, 12);
}

#[test]
fn a_plant_keeps_its_events_when_another_planting_grows_or_a_place_goes() {
    let mut session = two_plantings(&["Thin(plant: 1)", "Thin(plant: 2)"]);
    session.edit(&Edit::new("plantings.0.layout.per_row", "5"));
    assert_events(&session, &["Thin(plant: 1)", "Thin(plant: 5)"]);
    session.alter(&Alteration::Stand { planting: 0, stand: Stand::OnePlant, density_m2: None });
    assert!(matches!(&session.notice, Some(Notice::Failed(text)) if text.contains("pull up plant 1")));

    session.edit(&Edit::new("plantings.0.layout", "Positions(at_m: [(0, 0), (0.2, 0), (0.4, 0)])"));
    session.edit(&Edit::new("plantings.0.layout.at_m", "[(0.2, 0), (0.4, 0)]"));
    assert_events(&session, &["Thin(plant: 0)", "Thin(plant: 2)"]);
}

#[test]
fn another_plant_does_not_inherit_the_dated_changes_of_the_last() {
    let set = "Set(path: \"plantings.1.parameters.branches.chance\", value: 0.1)";
    let mut session = two_plantings(&[set, "Harvest(planting: 1)"]);
    session.edit(&Edit::new("plantings.1.species", "\"maize\""));
    assert_events(&session, &["Harvest(planting: 1)"]);
}

#[test]
fn a_field_stays_as_it_was_when_something_is_put_in_it_and_taken_out() {
    let mut session = Session::new(scene(&[("plantings.0.layout", ROWS)]), None);
    let period_m = session.scene().period_m;
    for (list, item, index) in [
        ("lamps", "(position_m: (0, 2, 0), par_umol_s: 9)", 0),
        ("plantings", "(species: \"maize\", layout: Single(x_m: 0.2))", 1),
    ] {
        assert!(session.alter(&Alteration::Add(list, item.to_owned())));
        assert!(period_m.is_some() && session.scene().period_m == period_m);
        session.remove(list, index);
        assert!(!session.is_unsaved());
    }
}

#[test]
fn a_change_is_not_moved_onto_another_of_the_same_value() {
    let mut scene = lasting("20");
    [5, 9].iter().for_each(|&day| {
        scene = scene.with_event(day, &format!("Set(path: \"co2_ppm\", value: {day}00)")).unwrap()
    });
    let mut session = Session::new(scene, None);
    session.edit(&Edit::new("events.0.day", "9"));
    assert!(!session.is_unsaved() && matches!(session.notice, Some(Notice::Failed(_))));
}

#[test]
fn a_past_cut_is_shown_on_its_own_day_before_it_is_made() {
    let mut app = app(lasting("26"));
    session(&mut app).go_to(22);
    click(&mut app, "Work");
    click(&mut app, "Mow");
    let foreseen = session(&mut app).plants_on_show().unwrap().cut;
    click(&mut app, "Do it");
    session(&mut app).begin_event("Clear(planting: 0)");
    session(&mut app).keep_draft();
    session(&mut app).go_to(26);
    settle(&mut app);
    let past = session(&mut app).run.progress.past.clone();

    app.get_by_label_contains("Day 22: mow").click();
    settle(&mut app);
    app.get_by_label_contains(&format!("On day 22 this would take {} organs", foreseen.0));
    assert!(
        session(&mut app).plants_on_show().unwrap().cut == foreseen
            && session(&mut app).run.progress.past == past
    );
    session(&mut app).go_to(24);
    settle(&mut app);
    app.get_by_label("Go to day 22 to see what this would take.");
    session(&mut app).go_to(22);
    settle(&mut app);
    click(&mut app, "Cancel");
    assert_eq!(figures(&mut app), *past[21].scene);
}

#[test]
fn side_shoots_are_not_spared_by_a_count_of_leaves() {
    let mut app = app(scenes::default());
    click(&mut app, "Work");
    click(&mut app, "Remove");
    assert!(session(&mut app).plants_on_show().unwrap().cut.0 > 0);
    type_in(&mut app, "Keep", "16");
    choose(&mut app, "Organs", "Side shoots");
    assert!(session(&mut app).plants_on_show().unwrap().cut.0 > 0);
}

#[test]
fn work_is_for_the_day_that_is_asked_for_while_it_still_grows() {
    let mut app = app(lasting("9"));
    session(&mut app).go_to(4);
    session(&mut app).begin_event("Harvest()");
    assert_eq!(session(&mut app).draft.as_ref().unwrap().event().unwrap().day, 4);
}

#[test]
fn a_cut_starts_among_the_plants_however_tall_their_stake_is() {
    let mut app = app(scene(&[("obstacles", "[(model: \"stake\", position_m: (0.1, 0, 0))]")]));
    click(&mut app, "Work");
    click(&mut app, "Mow");
    assert!(session(&mut app).plants_on_show().unwrap().cut.0 > 0);
}

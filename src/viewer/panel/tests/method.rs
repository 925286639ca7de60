//! What Method shows, and its switches.

use crownshy_sim::giving_way::Fixture;

use super::{comparing::scene_with, *};

#[test]
fn a_stage_that_is_off_is_told_of_and_grows_the_same_plant() {
    let crowded = || {
        let rows = "Rows(rows: 1, per_row: 2, row_spacing_m: 0.14, plant_spacing_m: 0.06)";
        scene_with(&[("days", "30"), ("plantings.0.layout", rows)])
    };
    let mut app = app(crowded());
    let before = figures(&mut app);
    click(&mut app, "Method");
    click(&mut app, "Stages and funnel");
    app.run_steps(3);
    app.get_all_by_role_and_label(Role::CheckBox, "Key points").last().unwrap().click();
    settle(&mut app);
    click(&mut app, "Scene");
    session(&mut app).start(crate::viewer::session::Work::new("crowded", crowded(), None));
    settle(&mut app);
    app.get_by_label_contains("Switched off under Method: Key points.");
    assert!(before.organs_gave_way > 5 && figures(&mut app) == before);
}

#[test]
fn an_obstacle_that_was_met_is_named_and_drawn() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("roof.obj");
    fs::write(&path, "v -1 0.04 -1\nv 1 0.04 -1\nv 1 0.04 1\nv -1 0.04 1\nf 1 2 3 4").unwrap();
    let obstacles =
        format!("[(model: \"stake\", position_m: (2, 0, 0)), (model: {path:?}, clear_share: 0.9)]");
    let mut app = app(scene_with(&[("days", "15"), ("obstacles", &obstacles)]));
    click(&mut app, "Method");
    let step = (8..=15).find_map(|day| {
        session(&mut app).go_to(day);
        settle(&mut app);
        let encounters = &session(&mut app).plants_on_show().unwrap().frame().encounters;
        encounters.iter().position(|encounter| matches!(encounter.fixture, Some(Fixture::Obstacle(_))))
    });
    session(&mut app).step = step.unwrap();
    settle(&mut app);
    app.get_by_label_contains("met the roof.obj (obstacle 1)");
    app.get_by_label_contains("what it met");
    let (shape, pose) = session(&mut app).encounter_poses().unwrap()[0].clone().unwrap();
    assert!(pose.points(&shape.points).iter().all(|point| (point.y - 0.04).abs() < 1e-6));
}

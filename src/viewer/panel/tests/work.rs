//! Cuts, supports and models, from the panel and the view.

use crownshy_sim::plant::OrganKind;

use super::*;
use crate::storage::scenes;

/// Points at a place from 3 m in front of it.
fn point_at(app: &mut App, place_m: Vec3, reach_rad: f32) {
    session(app).eye.position_m = place_m + 3.0 * Vec3::Z;
    session(app).pick(Vec3::NEG_Z, reach_rad);
    settle(app);
}

#[test]
fn a_click_near_a_stem_picks_it_and_a_cut_is_shown_before_it_is_made() {
    let mut app = app(scenes::default());
    let (before, beside_m) = (figures(&mut app), Vec3::new(0.009, 0.008, 0.0));
    point_at(&mut app, beside_m, 0.0);
    assert!(session(&mut app).selection().is_none());
    point_at(&mut app, beside_m, 0.004);
    assert_eq!(session(&mut app).selection().unwrap().kind, OrganKind::Internode);

    let frame = session(&mut app).plants_on_show().unwrap().frame().clone();
    let twig = frame
        .organs
        .iter()
        .find(|organ| organ.kind == OrganKind::Petiole && organ.axis_order == 1 && organ.drawn.is_some());
    session(&mut app).selected_organ = Some(twig.unwrap().id);
    settle(&mut app);
    click(&mut app, "Prune its branch…");
    let (organs, mass_g) = session(&mut app).plants_on_show().unwrap().cut;
    app.get_by_label_contains(&format!("would take {organs} organs"));
    assert_eq!(figures(&mut app), before);
    assert_eq!(
        ["19/17/9/blade", "19/17/1", "19/4.2", "19/1", "5/petiole"]
            .map(crate::viewer::panel::work::lower_address),
        [Some("19/17/1"), Some("19/1"), Some("19/1.2"), None, None].map(|own| own.map(str::to_owned))
    );
    click(&mut app, "Do it");
    assert!(mass_g > 0.0 && (figures(&mut app).litter_g_m2 - before.litter_g_m2 - mass_g).abs() < 1e-9);

    app.get_by_label_contains("Day 45: prune the branch on node").click();
    settle(&mut app);
    session(&mut app).edit_draft(&[Edit::new("events.0.day", "46")]);
    click(&mut app, "Keep the change");
    assert!(figures(&mut app).day == 46 && *session(&mut app).run.progress.past[44].scene == before);
    app.get_all_by_label("🗑").next().unwrap().click();
    settle(&mut app);
    assert!(session(&mut app).scene().settings.events.is_empty());
}

#[test]
fn every_kind_of_work_can_be_begun_and_kept() {
    let mut app =
        app(lasting("45").edited(&[Edit::new("soil", "Loam"), Edit::new("weather.rain_mm", "2")]).unwrap());
    session(&mut app).go_to(20);
    click(&mut app, "Work");
    for button in ["Irrigate", "Fertilise", "Harvest", "Remove", "Top", "Mow", "Hedge", "Clear"] {
        click(&mut app, button);
        assert!(!["Mow", "Hedge"].contains(&button) || session(&mut app).plants_on_show().unwrap().cut.0 > 0);
        click(&mut app, "Do it");
        assert_eq!(session(&mut app).scene().settings.events[0].action.verb(), button.to_lowercase());
        click(&mut app, "Undo");
    }
    click(&mut app, "Lamp");
    session(&mut app).move_draft(Vec2::new(0.1, 0.2));
    click(&mut app, "Put it there");
    app.get_by_label_contains("at 0.1 m east, 0.2 m south");
}

#[test]
fn a_cage_is_refused_on_a_plant_and_placed_beside_it() {
    let mut app = app(scenes::default());
    click(&mut app, "Work");
    click(&mut app, "from day 45");
    session(&mut app).spot_m = Vec2::new(0.17, 0.0);
    click(&mut app, "Support or cover…");
    click(&mut app, "Cage");
    click(&mut app, "Put it there");
    app.get_by_label_contains("would touch a plant");
    session(&mut app).move_draft(Vec2::new(1.5, 0.0));
    click(&mut app, "Put it there");
    app.get_by_label("Cage at 1.5 m east, 0 m south, from day 46");
    session(&mut app).begin_planting("maize");
    settle(&mut app);
    click(&mut app, "Put it there");
    app.get_by_label("Maize: 1 plant, from day 46");
}

#[test]
fn a_model_in_millimetres_is_sized_and_stood_up_before_it_is_placed() {
    let (folder, mut app) = (tempfile::tempdir().unwrap(), app(lasting("10")));
    let path = folder.path().join("board.obj");
    fs::write(&path, "v 0 0 0\nv 500 0 0\nv 0 0 2000\nf 1 2 3").unwrap();
    answer(&mut app, Purpose::PlaceModel, &path);
    choose(&mut app, "Up axis", "Z");
    type_in(&mut app, "Longest side (m)", "1");
    app.get_by_label_contains("0.25 m wide, 1 m high");
    assert!(!session(&mut app).is_unsaved());
    click(&mut app, "Put it there");
    assert_eq!(session(&mut app).scene().settings.obstacles[0].scale, 0.0005);
}

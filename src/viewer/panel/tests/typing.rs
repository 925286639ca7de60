//! Slips of the hand: text that is no number, a double click, and a rank that is taken.

use super::*;

/// It leaves the focus in the box.
fn start_typing(app: &mut App, label: &str, text: &str) {
    app.get_all_by_role_and_label(Role::TextInput, label).next().unwrap().click();
    app.run_steps(4);
    app.event(egui::Event::Text(text.to_owned()));
    app.run_steps(1);
}

/// Each press and release has a frame of its own, as in the app.
fn double_click(app: &mut App, label: &str) {
    let pos = app.get_all_by_label(label).next().unwrap().rect().center();
    app.event(egui::Event::PointerMoved(pos));
    for pressed in [true, false, true, false] {
        let (button, modifiers) = (egui::PointerButton::Primary, egui::Modifiers::NONE);
        app.event(egui::Event::PointerButton { pos, button, pressed, modifiers });
    }
    settle(app);
}

#[test]
fn text_that_is_refused_blocks_the_work_until_it_is_mended() {
    for (work, label, bad, reason, good) in [
        ("Mow", "Height (m)", "abc", "is not a number", "0.01"),
        ("Mow", "Repeat every (days)", "2.5", "is not a whole number", "2"),
        ("Hedge", "West and east sides (m)", "3", "must be on the side that stays", "-1"),
    ] {
        let mut app = app(lasting("3"));
        click(&mut app, "Work");
        click(&mut app, work);
        start_typing(&mut app, label, bad);
        for _ in 0..2 {
            click(&mut app, "Do it");
            app.get_by_label_contains(reason);
            assert!(!session(&mut app).is_unsaved());
        }
        start_typing(&mut app, label, good);
        click(&mut app, "Do it");
        assert!(session(&mut app).is_unsaved() && session(&mut app).notice.is_none(), "{label}");
    }
}

#[test]
fn a_form_that_was_dropped_leaves_no_refusal_behind() {
    let mut app = app(lasting("3"));
    click(&mut app, "Work");
    click(&mut app, "Mow");
    type_in(&mut app, "Height (m)", "abc");
    ["Cancel", "Mow", "Do it"].iter().for_each(|label| click(&mut app, label));
    assert!(session(&mut app).is_unsaved());
}

#[test]
fn text_that_is_no_number_blocks_a_dialog() {
    let mut app = app(lasting("3"));
    let (session, dialogs) = app.state_mut();
    dialogs.figure.open(figure_dialog::FigureKind::View, session);
    settle(&mut app);
    start_typing(&mut app, "Width", "wide");
    click(&mut app, "Save…");
    app.get_by_label("Width: “wide” is not a number");
    assert!(app.state().1.figure.is_open);
}

#[test]
fn no_other_plant_is_exported_in_place_of_one_that_is_refused() {
    let mut app = app(lasting("3"));
    ["Export", "Models of one plant"].iter().for_each(|label| click(&mut app, label));
    start_typing(&mut app, "Models of one plant", "abc");
    app.get_by_label_contains("binary glTF").click();
    settle(&mut app);
    app.get_by_label("Plant: “abc” is not a number");
    assert!(!app.state().1.is_asking(&app.state().0));
}

#[test]
fn a_double_click_acts_once() {
    let mut scene = lasting("3");
    (1..=3).for_each(|day| scene = scene.with_event(day, "Harvest()").unwrap());
    let mut app = app(scene);
    click(&mut app, "Work");
    for left in [2, 1] {
        double_click(&mut app, "🗑");
        assert_eq!(session(&mut app).scene().settings.events.len(), left);
    }
    double_click(&mut app, "Harvest");
    assert!(session(&mut app).draft.is_some());
    double_click(&mut app, "Do it");
    assert!(session(&mut app).draft.is_none() && session(&mut app).scene().settings.events.len() == 2);
}

#[test]
fn a_rank_that_another_point_has_is_refused() {
    let curve = Edit::new("plantings.0.parameters.stem.internode_length_m", "[(1, 0.02), (5, 0.04)]");
    let mut app = app(lasting("3").edited(&[curve]).unwrap());
    click(&mut app, "Species");
    click(&mut app, "Stem");
    app.get_all_by_label("by rank").next().unwrap().click();
    settle(&mut app);
    start_typing(&mut app, "At rank", "5");
    app.key_press(egui::Key::Enter);
    settle(&mut app);
    app.get_by_label_contains("already a point at rank 5");
    assert!(!session(&mut app).is_unsaved());
}

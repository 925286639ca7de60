//! The method made visible: a day's collisions one at a time, the layer in which each took place, and the indexes.

use bevy_egui::egui::{Key, Modifiers, Slider, Ui};
use crownshy_config::wording::{count, file_name};
use crownshy_sim::{
    giving_way::{Concession, Encounter, Fixture},
    run::Frame,
};
use crownshy_space::geometry::Aabb;

use super::{
    detection::{detection_ui, frame_cost_ui},
    inspect::name_of,
    keys::presses,
    menus::overlays_ui,
    slice::slice_ui,
    theme::{heading, hint},
};
use crate::viewer::session::Session;

fn met_in_words(session: &Session, encounter: &Encounter, frame: &Frame) -> String {
    let is_root = frame.organ(encounter.organ).is_some_and(|organ| organ.kind.lives_below_ground());
    let obstacle = session.obstacle_met().zip(session.plants_on_show());
    match (encounter.met, encounter.fixture, obstacle) {
        (Some(id), ..) => name_of(frame, id),
        (.., Some(((index, _), picture))) => {
            format!(
                "the {} (obstacle {index})",
                file_name(&picture.request.scene.settings.obstacles[index].model)
            )
        }
        (_, Some(Fixture::Ground), _) if is_root => "the top or the bottom of the soil".to_owned(),
        (_, Some(Fixture::Ground), _) => "the ground".to_owned(),
        (_, Some(Fixture::Fence), _) => "the line at which a large field is split for speed".to_owned(),
        _ => "something in its way".to_owned(),
    }
}

fn story(session: &Session, encounter: &Encounter, frame: &Frame) -> String {
    let met = met_in_words(session, encounter, frame);
    let outcome = match encounter.concession {
        Concession::Bent if encounter.joint != encounter.organ => {
            format!("was carried clear by a bend of {}", name_of(frame, encounter.joint))
        }
        Concession::Bent => "bent".to_owned(),
        Concession::Shortened => "held back its turn or its growth".to_owned(),
        Concession::Waited => "waited".to_owned(),
    };
    format!(
        "The {} {} {met}, and {outcome}.",
        name_of(frame, encounter.organ),
        if encounter.was_pushed { "was pushed by the later" } else { "met" }
    )
}

/// The height at which the wanted pose comes nearest to what it met, and the box around that pose.
fn scene_of_contact(session: &Session) -> Option<(f32, Aabb)> {
    let [met, wanted, _] = session.encounter_poses()?;
    let wanted = wanted.map(|(shape, pose)| pose.points(&shape.points))?;
    // A stake has corners only at its ends, so the gap is that to its triangles.
    let met = met.map_or(Vec::new(), |(shape, pose)| {
        shape.topology.triangles_of(&pose.points(&shape.points)).collect()
    });
    let gap_m = |&point: &glam::Vec3A| {
        met.iter()
            .map(|triangle| triangle.nearest_point(point).distance(point))
            .reduce(f32::min)
            .unwrap_or(point.y.abs())
    };
    let nearest = wanted.iter().map(|point| (gap_m(point), point.y)).min_by(|a, b| a.0.total_cmp(&b.0))?;
    Some((nearest.1, Aabb::around(wanted)))
}

fn steps_ui(ui: &mut Ui, session: &mut Session, frame: &Frame) {
    heading(ui, &format!("{} on day {}", count(frame.encounters.len(), "collision"), frame.figures.day));
    let Some(last) = frame.encounters.len().checked_sub(1) else {
        return hint(
            ui,
            "No organ gave way on this day. A crowded plant changes its shape only every few days, so try the next.",
        );
    };
    let (before, mut wants_close_up) = (session.step, false);
    ui.horizontal(|ui| {
        let [back, on] = [
            ("Before", "The collision before (,)", Key::Comma),
            ("After", "The next collision (.)", Key::Period),
        ]
        .map(|(label, meaning, key)| {
            usize::from(ui.button(label).on_hover_text(meaning).clicked())
                + presses(ui.ctx(), Modifiers::NONE, key)
        });
        let mut number = (session.step + on).saturating_sub(back).min(last) + 1;
        ui.spacing_mut().slider_width = 48.0;
        ui.add(Slider::new(&mut number, 1..=last + 1));
        session.step = number - 1;
        wants_close_up = ui.button("Look closer").clicked() || session.step != before;
    });
    ui.label(story(session, &frame.encounters[session.step], frame));
    let (memory, shown) = (ui.id().with("encounter"), (frame.figures.day, session.step));
    let is_new = ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or_default(memory), shown)) != shown;
    if let Some((height_m, bounds)) = (is_new || wants_close_up).then(|| scene_of_contact(session)).flatten()
    {
        (session.style.slice_m, session.close_up) = (Some(height_m), wants_close_up.then_some(bounds));
    }
}

pub(super) fn method_ui(ui: &mut Ui, session: &mut Session) {
    let Some(picture) = session.plants_on_show().cloned() else { return };
    steps_ui(ui, session, picture.frame());
    slice_ui(ui, session, &picture);
    heading(ui, "Indexes and speed");
    ui.horizontal_wrapped(|ui| overlays_ui(ui, session));
    detection_ui(ui, session);
    frame_cost_ui(ui, &mut session.frame_cost);
}

//! The choices for a model or an animation, and the progress of the exports that are under way.

use bevy_egui::egui::{Panel, ProgressBar, Ui};
use crownshy_config::wording::file_name;
use crownshy_sim::run::Detail;

use super::editors::whole_ui;
use crate::viewer::{exports::Modelling, session::Session};

const DETAILS: [(Detail, &str, &str); 3] = [
    (Detail::Low, "Low", "For games: far fewer triangles. Organs may cross"),
    (Detail::Normal, "Normal", "The triangles that were tested for collisions"),
    (Detail::High, "High", "For a close look: smooth outlines and puckered leaves"),
];

pub(super) fn modelling_ui(ui: &mut Ui, session: &Session, how: &mut Modelling) {
    ui.horizontal(|ui| {
        let (mut alone, mut plant) = (how.only_plant.is_some(), how.only_plant.unwrap_or(0));
        let label = ui.checkbox(&mut alone, "Models of one plant");
        let label = label.on_hover_text("One plant alone, with its base at the origin").id;
        if alone {
            whole_ui(ui, (label, "Plant"), &mut plant, [0, session.scene().plant_count() as u32 - 1]);
        }
        how.only_plant = alone.then_some(plant);
    });
    ui.horizontal(|ui| {
        ui.label("Detail").on_hover_text("Of 3D models and animations");
        for (detail, name, meaning) in DETAILS {
            ui.selectable_value(&mut how.detail, detail, name).on_hover_text(meaning);
        }
    });
}

pub(super) fn progress_ui(ui: &mut Ui, session: &mut Session) {
    if session.exports.is_empty() {
        return;
    }
    Panel::bottom("exports").show(ui, |ui| {
        session.exports.retain(|export| {
            let name = file_name(&export.path.to_string_lossy());
            let done = export.done_share.map_or(String::new(), |share| format!(": {:.0}%", 100.0 * share));
            let row = ui.horizontal(|ui| {
                let is_cancelled = ui.button("Cancel").clicked();
                ui.add(
                    ProgressBar::new(export.done_share.unwrap_or(0.0)).text(format!("Making {name}{done}")),
                );
                is_cancelled
            });
            !row.inner
        });
    });
}

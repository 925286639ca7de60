//! A switch for each stage of detection, the funnel of pairs through them, and the frame time.

use bevy_egui::egui::{Checkbox, CollapsingHeader, Grid, Ui};
use crownshy_config::wording::grouped;
use crownshy_space::collision::DetectionStage;

use crate::viewer::{frame_cost::FrameCost, platform::IS_BROWSER, session::Session};

/// The switches outlast the tab and the scene, so any that is off is told of under the view.
pub(super) fn stages_off_in_words(session: &Session) -> Option<String> {
    let off = Vec::from_iter(
        DetectionStage::ALL
            .into_iter()
            .filter(|&stage| !session.detection.0.has(stage))
            .map(DetectionStage::name),
    );
    (!off.is_empty())
        .then(|| format!("Switched off under Method: {}. That changes only the speed.", off.join(", ")))
}

pub(super) fn detection_ui(ui: &mut Ui, session: &mut Session) {
    let funnel_ui = |ui: &mut Ui| {
        ui.label("Pairs tested so far. A switch changes the speed, and never the plants.");
        Grid::new("funnel").striped(true).min_col_width(0.0).show(ui, |ui| {
            for heading in ["Stage", "Entered", "Left", if IS_BROWSER { "" } else { "Time" }] {
                ui.strong(heading);
            }
            ui.end_row();
            for stage in DetectionStage::ALL {
                let mut on = session.detection.0.has(stage);
                ui.add_enabled(stage != DetectionStage::Triangles, Checkbox::new(&mut on, stage.name()));
                session.detection.0 = session.detection.0.with(stage, on);
                if let Some(tally) =
                    session.run.picture.as_ref().map(|picture| picture.day.funnel.tally(stage)).filter(|_| on)
                {
                    ui.small(grouped(tally.entered));
                    ui.small(grouped(tally.passed));
                    ui.small(if IS_BROWSER {
                        String::new()
                    } else {
                        format!("{:.0} ms", tally.time.as_secs_f64() * 1e3)
                    });
                }
                ui.end_row();
            }
        });
    };
    // Reading the clock slows a run, so it is read only while someone is looking.
    session.detection.1 =
        CollapsingHeader::new("Stages and funnel").show(ui, funnel_ui).body_returned.is_some() && !IS_BROWSER;
}

pub(super) fn frame_cost_ui(ui: &mut Ui, cost: &mut FrameCost) {
    CollapsingHeader::new("Frame time").show(ui, |ui| {
        let [usual_ms, worst_ms] = [cost.usual, cost.worst].map(|time| time.as_secs_f64() * 1e3);
        ui.label(format!(
            "The app's own work takes {usual_ms:.1} ms a frame, and took {worst_ms:.0} ms at most."
        ));
        if ui.button("Measure again").clicked() {
            cost.worst = cost.usual;
        }
    });
}

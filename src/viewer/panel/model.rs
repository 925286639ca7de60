//! The panel for a model: what it holds, how it is drawn, and its parts.

use bevy_egui::egui::{Key, RichText, ScrollArea, Ui};

use super::{figures::ERROR, keys::switch};
use crate::viewer::model::ModelView;

pub(super) fn model_ui(ui: &mut Ui, view: &mut ModelView) {
    ui.heading(view.path.file_name().unwrap_or_default().to_string_lossy());
    let (Some(picture), options) = (&view.picture, &mut view.options) else { return };
    let (model, size) = (&picture.loaded.model, picture.size.as_vec3());
    let triangles: usize =
        model.parts.iter().flat_map(|part| &part.pieces).map(|piece| piece.triangles.len()).sum();
    ui.label(format!(
        "{} parts, {triangles} triangles, {} materials",
        model.parts.len(),
        model.materials.len()
    ));
    ui.label(format!("{} × {} × {} in the file's units", size.x, size.y, size.z));
    ui.horizontal(|ui| {
        switch(ui, &mut options.wireframe, "Wireframe", "Draw only the edges", Key::W);
        switch(ui, &mut options.z_up, "Z is up", "Stand up a model from a CAD program or a scanner", Key::Z);
        switch(
            ui,
            &mut options.mark_crossings,
            "Mark crossings",
            "Draw the parts that cross another in red",
            Key::X,
        );
    });
    let crossings = picture.loaded.crossings.get().filter(|_| options.mark_crossings);
    if let Some(crossings) = crossings {
        let joints = if crossings.knows_joints { ", outside the joints in organs.csv" } else { "" };
        ui.label(format!("{} pairs of parts cross{joints}.", crossings.pairs));
    }

    ui.separator();
    ui.horizontal(|ui| {
        ui.heading("Parts");
        if ui.button("Show all").clicked() {
            options.hidden_parts.clear();
        }
        if ui.button("Hide all").clicked() {
            options.hidden_parts = (0..model.parts.len()).collect();
        }
    });
    ScrollArea::both().auto_shrink(false).show_rows(
        ui,
        ui.spacing().interact_size.y,
        model.parts.len(),
        |ui, rows| {
            for part in rows {
                let (name, mut shown) =
                    (RichText::new(&model.parts[part].name), !options.hidden_parts.contains(&part));
                let crosses = crossings.is_some_and(|crossings| crossings.parts.contains(&part));
                if ui.checkbox(&mut shown, if crosses { name.color(ERROR) } else { name }).changed()
                    && !options.hidden_parts.remove(&part)
                {
                    options.hidden_parts.insert(part);
                }
            }
        },
    );
}

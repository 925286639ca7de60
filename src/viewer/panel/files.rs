//! Opening and saving.

use std::path::Path;

use bevy::prelude::Resource;
use bevy_egui::egui::{
    Align2, Context, DragValue, Key, Modifiers, PopupCloseBehavior, Ui,
    containers::menu::{MenuButton, MenuConfig},
};
use egui_file_dialog::{DialogState, FileDialog};

use super::keys::uses;
use crate::{
    config::{Edit, Weather, built_in_scenes},
    run::export::Format,
    viewer::session::Session,
};

#[derive(Clone, Copy)]
pub(super) enum Purpose {
    Open,
    OpenWeather,
    Export(Format),
    SaveScene,
    SaveSpecies { planting: usize },
}

#[derive(Resource, Default)]
pub(super) struct Files {
    dialog: Option<(Purpose, FileDialog)>,
    /// The one plant to export, in place of the scene.
    only_plant: Option<u32>,
}

impl Files {
    pub fn is_asking(&self) -> bool {
        self.dialog.is_some()
    }

    pub fn buttons_ui(&mut self, ui: &mut Ui, session: &mut Session) {
        ui.horizontal(|ui| {
            if uses(
                ui.button("Open…"),
                "Open a scene, a species or an OBJ model, or drop one on the window",
                Modifiers::COMMAND,
                Key::O,
            ) > 0
            {
                self.ask(Purpose::Open, session);
            }
            ui.menu_button("Examples", |ui| {
                for (name, about) in built_in_scenes() {
                    if ui.button(name).on_hover_text(about).clicked() {
                        session.open(name.as_ref());
                    }
                }
            });
            if session.model.is_some() {
                if ui.button("Back to the plants").clicked() {
                    (session.model, session.reframe) = (None, true);
                }
                return;
            }
            let (save, save_as) = (ui.button("Save"), ui.button("Save as…"));
            let menu = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
            MenuButton::new("Export").config(menu).ui(ui, |ui| self.export_ui(ui, session));
            if uses(save_as, "Save the scene under a new name", Modifiers::COMMAND | Modifiers::SHIFT, Key::S)
                > 0
            {
                self.ask(Purpose::SaveScene, session);
            }
            if uses(save, "Save the scene, keeping its comments", Modifiers::COMMAND, Key::S) > 0 {
                match session.scene().path().map(Path::to_owned) {
                    Some(path) => session.save(&path),
                    None => self.ask(Purpose::SaveScene, session),
                }
            }
        });
    }

    fn export_ui(&mut self, ui: &mut Ui, session: &Session) {
        ui.horizontal(|ui| {
            let (mut alone, mut plant) = (self.only_plant.is_some(), self.only_plant.unwrap_or(0));
            ui.checkbox(&mut alone, "Only plant")
                .on_hover_text("One plant alone, with its base at the origin");
            ui.add_enabled(alone, DragValue::new(&mut plant).range(0..=session.scene().plant_count() - 1));
            self.only_plant = alone.then_some(plant);
        });
        for (format, label) in [
            (Format::Obj, "OBJ with textures…"),
            (Format::Glb, "Binary glTF…"),
            (Format::Mtg, "OpenAlea MTG…"),
        ] {
            if ui.button(label).clicked() {
                self.ask(Purpose::Export(format), session);
                ui.close();
            }
        }
    }

    pub fn ask(&mut self, purpose: Purpose, session: &Session) {
        let mut dialog = FileDialog::new().anchor(Align2::CENTER_CENTER, [0.0; 2]);
        let scene_path = session.scene().path().and_then(|path| std::path::absolute(path).ok());
        if let Some(folder) = scene_path.as_deref().and_then(Path::parent) {
            dialog = dialog.initial_directory(folder.to_owned());
        }
        let saving = |dialog: FileDialog, title, stem: &str, extension| {
            let dialog = dialog.title(title).default_file_name(&format!("{stem}.{extension}"));
            let mut dialog =
                dialog.add_save_extension(extension, extension).default_save_extension(extension);
            dialog.save_file();
            dialog
        };
        let opening = |mut dialog: FileDialog| {
            dialog.pick_file();
            dialog
        };
        let dialog = match purpose {
            Purpose::Open => {
                let (dialog, filter) = (dialog.title("Open"), "Scenes, species and models");
                opening(
                    dialog
                        .add_file_filter_extensions(filter, vec!["ron", "RON", "obj", "OBJ"])
                        .default_file_filter(filter),
                )
            }
            Purpose::OpenWeather => opening(dialog.title("Choose a weather file")),
            Purpose::Export(format) => {
                saving(dialog, "Export", &format!("day_{:03}", session.day), format.extension())
            }
            Purpose::SaveScene => saving(dialog, "Save the scene", "scene", "ron"),
            Purpose::SaveSpecies { planting } => saving(
                dialog,
                "Save the species",
                &format!("my-{}", session.scene().species_name(planting)),
                "ron",
            ),
        };
        self.dialog = Some((purpose, dialog));
    }

    pub fn dialog_ui(&mut self, context: &Context, session: &mut Session) {
        let Some((purpose, dialog)) = &mut self.dialog else { return };
        dialog.update(context);
        match (dialog.take_picked(), *purpose) {
            (None, _) => {}
            (Some(path), Purpose::Open) => session.open(&path),
            (Some(path), Purpose::OpenWeather) => {
                session.edit(&[Edit::to("weather", &Weather::File(path.to_string_lossy().into_owned()))])
            }
            (Some(path), Purpose::Export(format)) => session.export(format, self.only_plant, path),
            (Some(path), Purpose::SaveScene) => session.save(&path),
            (Some(path), Purpose::SaveSpecies { planting }) => {
                let outcome = session.scene().save_species(planting, &path);
                session.report(outcome, Some(("Saved", &path)));
            }
        }
        if *dialog.state() != DialogState::Open {
            self.dialog = None;
        }
    }
}

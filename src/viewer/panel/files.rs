//! Opening and saving.

use std::path::Path;

use bevy::prelude::Resource;
use bevy_egui::egui::{Align2, Context, Key, Modifiers, Ui};
use egui_file_dialog::{DialogState, FileDialog};

use super::keys::uses;
use crate::{
    config::{Edit, Weather},
    viewer::session::Session,
};

#[derive(Clone, Copy)]
pub(super) enum Purpose {
    Open,
    OpenWeather,
    SaveScene,
    SaveSpecies { planting: usize },
}

#[derive(Resource, Default)]
pub(super) struct Files {
    dialog: Option<(Purpose, FileDialog)>,
}

impl Files {
    pub fn is_asking(&self) -> bool {
        self.dialog.is_some()
    }

    pub fn buttons_ui(&mut self, ui: &mut Ui, session: &mut Session) {
        ui.horizontal(|ui| {
            let (open, save, save_as) = (ui.button("Open…"), ui.button("Save"), ui.button("Save as…"));
            if uses(open, "Open a scene or a species", Modifiers::COMMAND, Key::O) > 0 {
                self.ask(Purpose::Open, session);
            }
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

    pub fn ask(&mut self, purpose: Purpose, session: &Session) {
        let mut dialog = FileDialog::new().anchor(Align2::CENTER_CENTER, [0.0; 2]);
        let scene_path = session.scene().path().and_then(|path| std::path::absolute(path).ok());
        if let Some(folder) = scene_path.as_deref().and_then(Path::parent) {
            dialog = dialog.initial_directory(folder.to_owned());
        }
        let saving = |dialog: FileDialog, title, name: &str| {
            let mut dialog = dialog
                .title(title)
                .default_file_name(name)
                .add_save_extension("RON", "ron")
                .default_save_extension("RON");
            dialog.save_file();
            dialog
        };
        let opening = |mut dialog: FileDialog| {
            dialog.pick_file();
            dialog
        };
        let dialog = match purpose {
            Purpose::Open => opening(
                dialog
                    .title("Open")
                    .add_file_filter_extensions("RON", vec!["ron"])
                    .default_file_filter("RON"),
            ),
            Purpose::OpenWeather => opening(dialog.title("Choose a table of daily weather")),
            Purpose::SaveScene => saving(dialog, "Save the scene", "scene.ron"),
            Purpose::SaveSpecies { planting } => saving(
                dialog,
                "Save the species",
                &format!("my-{}.ron", session.scene().species_name(planting)),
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

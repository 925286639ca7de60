//! Opening and saving.

use std::path::Path;

use bevy::prelude::Resource;
use bevy_egui::egui::{Align2, Context, Id, Key, Modifiers, Ui};
use egui_file_dialog::{DialogState, FileDialog};

use super::used;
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

/// Where egui's memory says whether keys belong to a dialog.
pub(super) fn dialog_is_open() -> Id {
    Id::new("a file dialog is open")
}

impl Files {
    pub fn buttons_ui(&mut self, ui: &mut Ui, session: &mut Session) {
        ui.horizontal(|ui| {
            let (open, save, save_as) = (ui.button("Open…"), ui.button("Save"), ui.button("Save as…"));
            if used(open, "Open a scene or a species", Modifiers::COMMAND, Key::O) {
                self.ask(Purpose::Open, session);
            }
            // The longer shortcut goes first, since the shorter one matches it too.
            if used(save_as, "Save the scene under a new name", Modifiers::COMMAND | Modifiers::SHIFT, Key::S)
            {
                self.ask(Purpose::SaveScene, session);
            }
            if used(save, "Save the scene, keeping its comments", Modifiers::COMMAND, Key::S) {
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
        context.data_mut(|data| data.insert_temp(dialog_is_open(), self.dialog.is_some()));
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

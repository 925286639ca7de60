//! Opening and saving, with a question before changes are dropped.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{Edits, Notice, OpenRun, Session, Watch, opening_day};
use crate::{
    config::{Document, Scene, to_ron, wording::plainly},
    error::{Error, Result},
    formats::obj::is_model_path,
    imaging::framing::Viewpoint,
    native::{
        Disk,
        saved_runs::{self, is_saved_run},
    },
    run::Checkpoint,
    viewer::{model::ModelView, platform},
};

pub(super) const UNTITLED: &str = "untitled";
const TABLE_ENDINGS: [&str; 4] = ["csv", "tsv", "txt", "xlsx"];
/// What only serves a model.
const SERVING_ENDINGS: [&str; 6] = ["mtl", "png", "jpg", "jpeg", "bmp", "tga"];

/// What would drop the scene that is open.
pub(in crate::viewer) enum Intent {
    Open(PathBuf),
    /// The run that is open is pinned, to be compared with this one.
    OpenBeside(PathBuf),
    Ready {
        scene: Box<Scene>,
        name: String,
        day: Option<u32>,
    },
    /// A run of the open study, by its key.
    #[cfg(not(target_family = "wasm"))]
    StudyRun(String),
    Quit,
}

fn ends_in(path: &Path, endings: &[&str]) -> bool {
    path.extension().is_some_and(|own| endings.iter().any(|ending| own.eq_ignore_ascii_case(ending)))
}

impl Session {
    /// Of files that are given together, the one to open. The others are what it names.
    pub fn chief_of(paths: Vec<PathBuf>) -> Option<PathBuf> {
        paths.into_iter().min_by_key(|path| match () {
            () if is_saved_run(path) => 0,
            () if ends_in(path, &["ron"]) => {
                1 + usize::from(Document::read(&Disk, path).is_ok_and(|own| own.holds("Species")))
            }
            () if is_model_path(path) => 3,
            () => 4 + usize::from(ends_in(path, &SERVING_ENDINGS)),
        })
    }

    /// A scene, species, saved run, model, study, soil, weather file or table of observations.
    pub fn open(&mut self, path: &Path) {
        #[cfg(not(target_family = "wasm"))]
        if self.open_study(path) {
            return;
        }
        if ends_in(path, &TABLE_ENDINGS) {
            let outcome = self.observe(path).or_else(|error| self.offer_weather(path).map_err(|_| error));
            outcome.err().into_iter().for_each(|error| _ = self.report(Err(error), None));
        } else if is_model_path(path) {
            (self.model, self.playing, self.viewpoint, self.notice) =
                (Some(ModelView::open(path, None)), false, Some(Viewpoint::OBLIQUE), None);
            self.preferences.add_recent(path);
        } else if ends_in(path, &["sol"]) {
            self.take_soil_file(path);
        } else if ends_in(path, &SERVING_ENDINGS) {
            self.report(
                Err(Error::input(platform::shown(path), "this belongs to a model; open its OBJ file")),
                None,
            );
        } else if ends_in(path, &["ron"]) || is_saved_run(path) || self.offer_weather(path).is_err() {
            self.intend(Intent::Open(path.to_owned()));
        }
    }

    pub fn take_soil_file(&mut self, path: &Path) {
        let file = to_ron(&path.to_string_lossy().into_owned());
        self.change(None, |scene| scene.edit(&scene.soil_edits(Some(("file", &file)))));
    }

    pub fn intend(&mut self, intent: Intent) {
        self.pending = Some(intent);
        if !self.is_unsaved() {
            self.go_ahead();
        }
    }

    /// Does what was pending, whatever is unsaved.
    pub fn go_ahead(&mut self) {
        let Some(intent) = self.pending.take() else { return };
        let is_beside = matches!(intent, Intent::OpenBeside(_));
        match intent {
            Intent::Open(path) | Intent::OpenBeside(path) => {
                let read = match is_saved_run(&path) {
                    true => {
                        saved_runs::read(&path, None).map(|(scene, checkpoint)| (scene, Some(checkpoint)))
                    }
                    false => Scene::load(&path).map(|scene| (scene, None)),
                };
                let opened = read.map(|(scene, checkpoint)| {
                    if is_beside && self.pinned.is_none() {
                        self.toggle_pin();
                    }
                    if is_beside {
                        self.replace_run(scene, checkpoint)
                    } else {
                        self.start(scene, checkpoint)
                    }
                });
                if self.report(opened, None) {
                    self.note_opened(&path);
                }
            }
            Intent::Ready { scene, name, day } => {
                self.start(*scene, None);
                (self.name, self.day, self.notice) = (name, day.unwrap_or(self.day), None);
            }
            #[cfg(not(target_family = "wasm"))]
            Intent::StudyRun(key) => self.open_study_run(&key),
            Intent::Quit => {
                self.stop_shoot();
                self.has_quit = true;
            }
        }
    }

    /// Starts afresh: with no pin, on the scene's own day, and from the usual side.
    pub fn start(&mut self, scene: Scene, checkpoint: Option<Checkpoint>) {
        (self.pinned, self.day, self.viewpoint) = (None, opening_day(&scene), Some(Viewpoint::OBLIQUE));
        (self.copies, self.fills_view, self.style.slice_m, self.edits.from_today) =
            (false, false, None, false);
        self.replace_run(scene, checkpoint);
    }

    pub(super) fn replace_run(&mut self, scene: Scene, checkpoint: Option<Checkpoint>) {
        let scene = Arc::new(scene);
        self.stop_shoot();
        self.go_to(checkpoint.as_ref().map_or(self.day, |checkpoint| checkpoint.state.day));
        let run =
            OpenRun::new(scene.clone(), checkpoint.map(|checkpoint| (scene.clone(), Arc::new(checkpoint))));
        let old = std::mem::replace(&mut self.run, run);
        self.retire(old);
        (self.edits, self.watch, self.name) = (Edits::new(&scene), Watch::new(&scene), UNTITLED.to_owned());
        (self.model, self.selected_organ, self.planting, self.reframe) = (None, None, 0, true);
        self.observations = Default::default();
        self.show_scene(scene);
    }

    /// `path` may be the name of an example.
    pub fn note_opened(&mut self, path: &Path) {
        self.name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        self.preferences.add_recent(path);
    }

    pub fn save(&mut self, path: &Path) {
        let mut scene = Scene::clone(self.scene());
        if !self.report(scene.save(path).and_then(|()| platform::hand_over(path)), Some(("Saved", path))) {
            return;
        }
        let scene = Arc::new(scene);
        // Earlier steps name the files that it held, which have now been given another home.
        if self.scene().host.held.is_some() {
            self.edits.forget_steps();
        }
        (self.edits.saved, self.watch) = (scene.clone(), Watch::new(&scene));
        self.show_scene(scene);
        self.note_opened(path);
        self.go_ahead();
    }

    pub fn save_species(&mut self, planting: usize, path: &Path) {
        let outcome = self.scene().save_species(planting, path).and_then(|()| platform::hand_over(path));
        self.report(outcome, Some(("Saved", path)));
    }

    /// Tells the user how something went, and returns whether it worked.
    pub fn report(&mut self, outcome: Result<()>, done: Option<(&str, &Path)>) -> bool {
        self.notice = match &outcome {
            Ok(()) => done.map(|(verb, path)| Notice::Done(format!("{verb} {}", platform::shown(path)))),
            Err(error) => Some(Notice::Failed(error.to_string())),
        };
        outcome.is_ok()
    }

    /// The same for an edit in the panel, whose user has seen neither the scene's text nor its names.
    pub(super) fn report_edit(&mut self, outcome: Result<()>) -> bool {
        let reworded = outcome.map_err(|error| match error {
            Error::Input { place, problem } if place.contains('=') || self.scene().is_own_place(&place) => {
                Error::input("Not changed", plainly(&problem))
            }
            Error::Input { place, problem } => Error::input(place, plainly(&problem)),
            other => other,
        });
        self.report(reworded, None)
    }
}

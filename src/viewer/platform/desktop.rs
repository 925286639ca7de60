//! Threads, file dialogs and the folder for settings.

use std::{
    any::Any,
    panic::{self, AssertUnwindSafe},
    path::{Path, PathBuf},
    thread::{self, JoinHandle},
};

use bevy::prelude::*;
use bevy_egui::egui::{Align2, Context};
use crownshy_base::{
    HeldFiles,
    error::{Error, Result},
};
use crownshy_formats::decoding;
use crownshy_native::{Disk, disk};
use egui_file_dialog::{DialogState, FileDialog};

use super::{Answer, Wanted};

const PREFERENCES: &str = "preferences.json";

/// `panic` is what `catch_unwind` or `join` gave.
pub(in crate::viewer) fn crash(panic: Box<dyn Any + Send>) -> Error {
    Error::Limit(format!(
        "the program failed: {}. Please report it",
        cause_of(&*panic).unwrap_or("it gave no reason")
    ))
}

/// Work that the window does not wait for.
pub(in crate::viewer) struct Task<T>(JoinHandle<Result<T>>);

impl<T: Send + 'static> Task<T> {
    pub fn start(work: impl FnOnce() -> Result<T> + Send + 'static) -> Self {
        Self(thread::spawn(work))
    }

    pub fn is_finished(&self) -> bool {
        self.0.is_finished()
    }

    pub fn outcome(self) -> Result<T> {
        self.0.join().map_err(crash)?
    }
}

/// Frees a day of a large field on another thread, since that takes longer than a frame.
pub(in crate::viewer) fn discard(value: impl Send + 'static) {
    rayon::spawn(move || drop(value));
}

pub(in crate::viewer) fn shown(path: &Path) -> String {
    path.display().to_string()
}

/// Files that were written are already where the user wants them.
pub(in crate::viewer) fn hand_over(_: &Path) -> Result<()> {
    Ok(())
}

pub(in crate::viewer) fn write_as_png(path: &Path, svg: &str) -> Result<()> {
    disk::replace(path, &super::raster::png(svg)?)
}

fn settings_folder() -> Option<PathBuf> {
    directories::ProjectDirs::from("", "", "crownshy").map(|folders| folders.config_dir().to_owned())
}

pub(in crate::viewer) fn stored_preferences() -> Option<Vec<u8>> {
    decoding::read_bytes(&Disk, &settings_folder()?.join(PREFERENCES), 1).ok()
}

/// A home that cannot be written is no reason to trouble the user.
pub(in crate::viewer) fn store_preferences(content: &[u8]) {
    if let Some(folder) = settings_folder().filter(|folder| disk::create_folder(folder).is_ok()) {
        let _ = disk::replace(&folder.join(PREFERENCES), content);
    }
}

/// A desktop goes back to the files themselves.
pub(in crate::viewer) fn keep_recent(_: &HeldFiles, _: &Path) {}

pub(in crate::viewer) struct Chooser(Box<FileDialog>);

impl Chooser {
    pub fn new(title: &str, wanted: Wanted, folder: Option<PathBuf>) -> Self {
        let mut dialog = FileDialog::new().anchor(Align2::CENTER_CENTER, [0.0; 2]).title(title);
        if let Some(folder) = folder.filter(|folder| folder.is_dir()) {
            dialog = dialog.initial_directory(folder);
        }
        match wanted {
            Wanted::File => dialog.pick_file(),
            Wanted::Folder => dialog.pick_directory(),
            Wanted::NewFile(stem, ending) => {
                dialog = dialog
                    .default_file_name(&format!("{stem}.{ending}"))
                    .add_save_extension(ending, ending)
                    .default_save_extension(ending);
                dialog.save_file();
            }
        }
        Self(Box::new(dialog))
    }

    pub fn show(&mut self, context: &Context) -> Answer {
        self.0.update(context);
        match self.0.take_picked() {
            Some(path) => Answer::Chosen(vec![path.into()]),
            None if *self.0.state() == DialogState::Open => Answer::Awaited,
            None => Answer::Cancelled,
        }
    }
}

/// Bevy reports a missing display or driver only by panicking, so that is caught and reworded.
pub(in crate::viewer) fn start_drawing(add_plugins: impl FnOnce()) -> Result<()> {
    let usual_hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let outcome = panic::catch_unwind(AssertUnwindSafe(add_plugins));
    panic::set_hook(usual_hook);
    outcome.map_err(|panic| {
        Error::NoWindow(match cause_of(&*panic).unwrap_or_default() {
            detail if detail.contains("GPU") => {
                "no graphics driver was found; drawing needs Vulkan, Metal or DirectX 12, and a software driver will do".to_owned()
            }
            detail if detail.contains("event loop") => "there is no display to open a window on".to_owned(),
            detail => format!("the window could not be opened ({detail})"),
        })
    })
}

fn cause_of(panic: &(dyn Any + Send)) -> Option<&str> {
    panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied())
}

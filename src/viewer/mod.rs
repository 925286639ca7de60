//! The desktop app. The panel edits a session, a worker thread grows it, and the view draws the
//! pictures that come back.

mod looks;
mod model;
mod panel;
mod photographer;
mod picture;
mod session;
mod view;
mod worker;

use std::{
    panic::{self, AssertUnwindSafe},
    path::Path,
};

use bevy::{
    app::PluginGroupBuilder,
    log::{Level, LogPlugin},
    prelude::*,
    window::WindowResizeConstraints,
};

use crate::{
    config::Scene,
    error::{Error, Result},
    formats::obj::Model,
};
use model::ModelView;
pub(crate) use photographer::{Photographer, Shot};
use session::Session;
pub(crate) use view::framing::Viewpoint;

/// Opens the window with the plants grown to `day`, or on a model, and returns when it closes.
pub(crate) fn open(scene: Scene, day: Option<u32>, model: Option<(&Path, Model)>) -> Result<()> {
    let mut app = App::new();
    add_window(&mut app)?;
    let mut session = Session::new(scene, day);
    session.model = model.map(|(path, model)| ModelView::open(path, Some(model)));
    app.insert_resource(session)
        .add_systems(PreUpdate, (session::open_dropped_files, session::advance).chain())
        .add_plugins((view::plugin, panel::plugin));
    match app.run() {
        AppExit::Success => Ok(()),
        AppExit::Error(_) => Err(Error::NoWindow("the graphics driver failed".to_owned())),
    }
}

fn add_window(app: &mut App) -> Result<()> {
    let window = Window {
        title: "crownshy".to_owned(),
        resolution: (1280, 720).into(),
        resize_constraints: WindowResizeConstraints { min_width: 800.0, min_height: 480.0, ..default() },
        ..default()
    };
    add_renderer(app, DefaultPlugins.set(WindowPlugin { primary_window: Some(window), ..default() }))
}

/// Bevy reports a missing display or driver only by panicking, so that is caught and reworded.
fn add_renderer(app: &mut App, plugins: PluginGroupBuilder) -> Result<()> {
    let plugins =
        plugins.set(LogPlugin { level: Level::ERROR, filter: "wgpu_hal=off".to_owned(), ..default() });
    let usual_hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let outcome = panic::catch_unwind(AssertUnwindSafe(|| {
        app.add_plugins(plugins);
    }));
    panic::set_hook(usual_hook);
    outcome.map_err(|payload| {
        let detail =
            payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied());
        Error::NoWindow(match detail.unwrap_or_default() {
            detail if detail.contains("GPU") => {
                "no graphics driver was found; drawing needs Vulkan, Metal or DirectX 12, and a software driver will do".to_owned()
            }
            detail if detail.contains("event loop") => "there is no display to open a window on".to_owned(),
            detail => format!("the window could not be opened ({detail})"),
        })
    })
}

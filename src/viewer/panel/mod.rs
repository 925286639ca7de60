//! Everything that egui draws: the menu, the parameters, the figures and the playback bar.

mod detection;
mod editors;
mod figures;
mod files;
mod keys;
mod model;
mod parameters;
mod playback;

use std::path::Path;

use bevy::{
    camera::{CameraOutputMode, visibility::RenderLayers},
    prelude::*,
    render::render_resource::BlendState,
};
use bevy_egui::{
    EguiContexts, EguiGlobalSettings, EguiPlugin, EguiPrimaryContextPass, PrimaryEguiContext,
    egui::{self, Ui},
};

use super::{
    session::Session,
    view::{ViewArea, setting::Focus},
};
use files::Files;

const PANEL_WIDTH: f32 = 390.0;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(EguiPlugin::default())
        .init_resource::<Files>()
        .add_systems(Startup, spawn_camera)
        .add_systems(EguiPrimaryContextPass, (keys::collect, draw).chain())
        .add_systems(Update, name_window);
}

/// egui needs a camera of its own, since the 3D view's covers only part of the window.
fn spawn_camera(mut commands: Commands, mut settings: ResMut<EguiGlobalSettings>) {
    settings.auto_create_primary_context = false;
    let output_mode = CameraOutputMode::Write {
        blend_state: Some(BlendState::ALPHA_BLENDING),
        clear_color: ClearColorConfig::None,
    };
    let camera =
        Camera { order: 1, output_mode, clear_color: ClearColorConfig::Custom(Color::NONE), ..default() };
    commands.spawn((PrimaryEguiContext, Camera2d, RenderLayers::none(), Msaa::Off, camera));
}

fn draw(
    mut contexts: EguiContexts,
    mut session: ResMut<Session>,
    mut files: ResMut<Files>,
    mut area: ResMut<ViewArea>,
    focus: Single<&Focus>,
) -> Result {
    let context = contexts.ctx_mut()?;
    let whole_window =
        egui::UiBuilder::new().layer_id(egui::LayerId::background()).max_rect(context.viewport_rect());
    let mut ui = Ui::new(context.clone(), "window".into(), whole_window);
    ui.visuals_mut().override_text_color = Some(egui::Color32::from_gray(215));

    egui::Panel::left("parameters").default_size(PANEL_WIDTH).min_size(PANEL_WIDTH).show(&mut ui, |ui| {
        ui.add_space(4.0);
        files.buttons_ui(ui, &mut session);
        ui.separator();
        match &mut session.model {
            Some(view) => model::model_ui(ui, view),
            None => parameters::parameters_ui(ui, &mut session, &mut files),
        }
    });
    egui::Panel::bottom("playback").show(&mut ui, |ui| playback::playback_ui(ui, &mut session));
    let free = ui.available_rect_before_wrap();
    figures::figures_ui(context, free, &mut session);
    if session.model.is_none() {
        figures::scale_bar_ui(&ui, free, focus.distance_m);
    }
    files.dialog_ui(context, &mut session);

    let pixel =
        |point: egui::Pos2| (Vec2::new(point.x, point.y) * context.pixels_per_point()).round().as_uvec2();
    let over_dialog = context
        .pointer_hover_pos()
        .and_then(|at| context.layer_id_at(at))
        .is_some_and(|layer| layer.order != egui::Order::Background);
    *area = ViewArea {
        pixels: URect::from_corners(pixel(free.min), pixel(free.max)),
        pointer_taken: over_dialog || context.egui_is_using_pointer(),
    };
    Ok(())
}

/// The title tells a task bar, and a test, what is on show.
fn name_window(session: Res<Session>, mut window: Single<&mut Window>) {
    let name_of = |path: Option<&Path>| {
        path.and_then(Path::file_name).map_or("untitled".into(), |name| name.to_string_lossy().into_owned())
    };
    let scene = format!("{}{}", name_of(session.scene().path()), if session.unsaved { "*" } else { "" });
    let title = match (&session.model, &session.picture) {
        (Some(view), _) => format!(
            "{} - {} - crownshy",
            name_of(Some(&view.path)),
            if view.is_busy() { "working" } else { "model" }
        ),
        (None, Some(picture)) if session.playing || session.growing().is_none() => {
            let (day, seed) = (&picture.frame.figures, picture.request.scene.settings.random_seed);
            format!("{scene} - day {}, {}, random seed {seed} - crownshy", day.day, day.stage)
        }
        _ => format!("{scene} - growing - crownshy"),
    };
    if window.title != title {
        window.title = title;
    }
}

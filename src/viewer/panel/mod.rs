//! Everything that egui draws. Each part is a function of the session, and so is tested without a window.

mod comparison;
mod detection;
mod dialogs;
mod editors;
mod events;
mod figures;
mod fonts;
mod keys;
mod menu;
mod model;
mod organ;
mod parameters;
mod playback;
mod plots;
mod slice;
#[cfg(test)]
mod tests;
mod timeline;

use std::time::Instant;

use bevy::{
    camera::{CameraOutputMode, visibility::RenderLayers},
    prelude::*,
    render::render_resource::BlendState,
};
use bevy_egui::{
    EguiContexts, EguiGlobalSettings, EguiPlugin, EguiPrimaryContextPass, PrimaryEguiContext,
    egui::{self, Ui},
};
use dialogs::Dialogs;

use super::{
    session::{Session, Tab},
    view::{ViewArea, setting::Focus},
};

const PANEL_WIDTH: f32 = 404.0;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(EguiPlugin::default())
        .init_resource::<Dialogs>()
        .add_systems(Startup, spawn_camera)
        .add_systems(EguiPrimaryContextPass, (fonts::add_for_chinese, keys::collect, draw).chain());
}

/// egui needs a camera of its own, since the 3D view's covers only part of the window.
fn spawn_camera(mut commands: Commands, mut settings: ResMut<EguiGlobalSettings>) {
    settings.auto_create_primary_context = false;
    let output_mode = CameraOutputMode::Write {
        blend_state: Some(BlendState::ALPHA_BLENDING),
        clear_color: ClearColorConfig::None,
    };
    let camera =
        Camera { order: 2, output_mode, clear_color: ClearColorConfig::Custom(Color::NONE), ..default() };
    commands.spawn((PrimaryEguiContext, Camera2d, RenderLayers::none(), Msaa::Off, camera));
}

fn tabs_ui(ui: &mut Ui, session: &mut Session, dialogs: &mut Dialogs) {
    let tabs = [Tab::Parameters, Tab::Organ, Tab::Events, Tab::Steps, Tab::Slice, Tab::Compare]
        .into_iter()
        .chain(session.study.is_some().then_some(Tab::Study));
    ui.horizontal(|ui| {
        tabs.for_each(|tab| _ = ui.selectable_value(&mut session.tab, tab, format!("{tab:?}")))
    });
    ui.separator();
    if let Some(error) = &session.watch.error {
        ui.colored_label(
            figures::ERROR,
            format!("{error}\nThe last good run stays until the file is mended."),
        );
        ui.separator();
    }
    match session.tab {
        Tab::Parameters => parameters::parameters_ui(ui, session, dialogs),
        Tab::Organ => organ::organ_ui(ui, session),
        Tab::Events => events::events_ui(ui, session, dialogs),
        Tab::Steps => organ::steps_ui(ui, session),
        Tab::Slice => slice::slice_ui(ui, session),
        Tab::Compare => comparison::comparison_ui(ui, session),
        Tab::Study => comparison::study_ui(ui, session),
    }
}

/// Returns the parts that are left for the run and for a pinned run.
fn window_ui(ui: &mut Ui, session: &mut Session, dialogs: &mut Dialogs, distance_m: f32) -> [egui::Rect; 2] {
    ui.visuals_mut().override_text_color = Some(egui::Color32::from_gray(215));
    egui::Panel::left("parameters").default_size(PANEL_WIDTH).min_size(PANEL_WIDTH).show(ui, |ui| {
        ui.add_space(4.0);
        menu::menu_ui(ui, session, dialogs);
        ui.separator();
        match &mut session.model {
            Some(view) => model::model_ui(ui, view),
            None => tabs_ui(ui, session, dialogs),
        }
    });
    egui::Panel::bottom("playback").show(ui, |ui| playback::playback_ui(ui, session, dialogs));
    if dialogs.shows_plots && session.model.is_none() {
        egui::Panel::bottom("plots")
            .resizable(true)
            .default_size(190.0)
            .min_size(120.0)
            .show(ui, |ui| plots::plots_ui(ui, session, dialogs));
    }
    let free = ui.available_rect_before_wrap();
    let (pinned, view) =
        free.split_left_right_at_fraction(if session.pinned_on_show().is_some() { 0.5 } else { 0.0 });
    figures::figures_ui(ui, [view, pinned], session, distance_m);
    dialogs.show(ui.ctx(), session);
    if !ui.input(|input| input.pointer.any_down()) {
        session.edits.gesture = None;
    }
    [view, pinned]
}

fn draw(
    mut contexts: EguiContexts,
    mut session: ResMut<Session>,
    mut dialogs: ResMut<Dialogs>,
    mut area: ResMut<ViewArea>,
    focus: Single<&Focus>,
    mut pressed: Local<Option<egui::Pos2>>,
) -> Result {
    let (start, context) = (Instant::now(), contexts.ctx_mut()?);
    let whole_window =
        egui::UiBuilder::new().layer_id(egui::LayerId::background()).max_rect(context.viewport_rect());
    let [view, pinned] = window_ui(
        &mut Ui::new(context.clone(), "window".into(), whole_window),
        &mut session,
        &mut dialogs,
        focus.distance_m,
    );

    let pixel =
        |point: egui::Pos2| (Vec2::new(point.x, point.y) * context.pixels_per_point()).round().as_uvec2();
    let is_free = |at: egui::Pos2| {
        view.union(pinned).contains(at)
            && context.layer_id_at(at).is_none_or(|layer| layer.order == egui::Order::Background)
    };
    // egui takes a press that lasts, as any does on a slow machine, for no click.
    for event in context.input(|input| input.events.clone()) {
        if let egui::Event::PointerButton {
            pos,
            button: egui::PointerButton::Primary,
            pressed: is_down,
            ..
        } = event
        {
            let has_stayed = std::mem::replace(&mut *pressed, is_down.then_some(pos))
                .is_some_and(|start| start.distance(pos) < 4.0);
            area.click = (has_stayed && view.contains(pos) && is_free(pos)).then(|| pixel(pos).as_vec2());
        }
    }
    [area.pixels, area.pinned_pixels] =
        [view, pinned].map(|rect| URect::from_corners(pixel(rect.min), pixel(rect.max)));
    area.pointer_taken =
        !pressed.or(context.pointer_hover_pos()).is_some_and(is_free) || context.egui_is_using_pointer();
    session.frame_cost.so_far += start.elapsed();
    Ok(())
}

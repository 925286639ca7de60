//! The 3D view.

mod camera;
mod drawings;
pub(super) mod framing;
mod overlays;
pub(super) mod setting;
mod sky;

use bevy::prelude::*;
use bevy_panorbit_camera::PanOrbitCameraPlugin;

pub(super) use camera::ViewArea;

/// The plants, the soil and the sky, for any camera made by `setting::camera`.
pub(super) fn scenery_plugin(app: &mut App) {
    app.add_systems(Startup, (setting::spawn, sky::spawn))
        .add_systems(Update, (drawings::show, setting::show_soil, setting::aim_sun, sky::paint).chain());
}

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((scenery_plugin, PanOrbitCameraPlugin))
        .init_resource::<ViewArea>()
        .add_systems(Startup, camera::spawn)
        .add_systems(
            Update,
            (overlays::show, camera::fit_viewport, camera::frame_plants).chain().before(setting::aim_sun),
        );
}

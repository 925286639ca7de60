//! The 3D view.

mod camera;
mod drawings;
mod overlays;
mod setting;

use bevy::prelude::*;
use bevy_panorbit_camera::PanOrbitCameraPlugin;
pub(super) use camera::ViewArea;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(PanOrbitCameraPlugin)
        .init_resource::<ViewArea>()
        .add_systems(Startup, (setting::spawn, camera::spawn))
        .add_systems(
            Update,
            (
                drawings::show,
                setting::show_soil,
                overlays::show,
                camera::fit_viewport,
                camera::frame_plants,
                setting::aim_sun,
            )
                .chain(),
        );
}

//! The 3D view.

mod camera;
mod images;
mod overlays;
mod plants;
mod setting;

use bevy::prelude::*;
use bevy_panorbit_camera::PanOrbitCameraPlugin;
pub(super) use camera::ViewArea;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(PanOrbitCameraPlugin)
        .init_resource::<ViewArea>()
        .add_systems(Startup, (setting::spawn, camera::spawn, plants::make_materials))
        .add_systems(
            Update,
            (plants::show, overlays::show, camera::fit_viewport, camera::frame_plants, setting::aim_sun)
                .chain(),
        );
}

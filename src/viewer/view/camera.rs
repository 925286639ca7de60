//! An orbit camera that keeps the plants in frame until the user zooms or pans.

use std::f32::consts::{PI, TAU};

use bevy::{
    camera::Viewport,
    core_pipeline::tonemapping::Tonemapping,
    pbr::{DistanceFog, FogFalloff},
    prelude::*,
};
use bevy_panorbit_camera::PanOrbitCamera;

use super::setting::SKY;
use crate::viewer::session::Session;

const FIELD_OF_VIEW_RAD: f32 = 35.0_f32.to_radians();
const SMALLEST_FRAMED_RADIUS_M: f32 = 0.05;

/// The part of the window that the panels leave free.
#[derive(Resource, Default)]
pub(in crate::viewer) struct ViewArea {
    pub pixels: URect,
    /// Whether the pointer is busy with a panel or a dialog.
    pub pointer_taken: bool,
}

pub(super) fn spawn(mut commands: Commands) {
    commands.spawn((
        Camera3d::default(),
        Projection::Perspective(PerspectiveProjection { fov: FIELD_OF_VIEW_RAD, near: 0.005, ..default() }),
        Tonemapping::TonyMcMapface,
        DistanceFog { color: SKY, falloff: FogFalloff::Linear { start: 10.0, end: 100.0 }, ..default() },
        PanOrbitCamera {
            yaw: Some(0.5),
            pitch: Some(0.38),
            radius: Some(1.0),
            zoom_lower_limit: 0.02,
            zoom_upper_limit: Some(2000.0),
            ..default()
        },
    ));
}

pub(super) fn fit_viewport(
    area: Res<ViewArea>,
    window: Single<&Window>,
    camera: Single<(&mut Camera, &mut PanOrbitCamera)>,
) {
    let (mut camera, mut orbit) = camera.into_inner();
    // The panels were measured a frame ago, and the window may have shrunk since.
    let pixels = area.pixels.intersect(URect::from_corners(UVec2::ZERO, window.physical_size()));
    camera.viewport = (!pixels.is_empty()).then(|| Viewport {
        physical_position: pixels.min,
        physical_size: pixels.size(),
        ..default()
    });
    orbit.enabled = !area.pointer_taken;
}

pub(super) fn frame_plants(
    mut session: ResMut<Session>,
    area: Res<ViewArea>,
    mut orbit: Single<&mut PanOrbitCamera>,
    mut framed: Local<(Vec3, f32)>,
) {
    let Some(bounds) = session.bounds().filter(|_| orbit.initialized) else { return };
    if let Some((yaw_rad, pitch_rad)) = session.viewpoint_rad.take() {
        // The short way round, however often the user has circled.
        orbit.target_yaw += (yaw_rad - orbit.target_yaw + PI).rem_euclid(TAU) - PI;
        (orbit.target_pitch, session.reframe) = (pitch_rad, true);
    }
    if std::mem::take(&mut session.reframe) || *framed == (orbit.target_focus, orbit.target_radius) {
        let aspect = (area.pixels.width() as f32 / area.pixels.height().max(1) as f32).clamp(0.2, 1.0);
        let radius_m = (0.48 * bounds.size().length()).max(SMALLEST_FRAMED_RADIUS_M);
        *framed = (bounds.centre().into(), radius_m / (0.5 * FIELD_OF_VIEW_RAD * aspect).sin());
        (orbit.target_focus, orbit.target_radius) = *framed;
    }
}

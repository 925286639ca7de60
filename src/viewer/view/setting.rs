//! Soil, sky and sun.

use bevy::{
    light::{CascadeShadowConfig, CascadeShadowConfigBuilder, NotShadowCaster},
    math::Affine2,
    pbr::{DistanceFog, FogFalloff},
    prelude::*,
};
use bevy_panorbit_camera::PanOrbitCamera;
use chrono::{Datelike, Days};

use crate::{
    light::sun,
    run::textures,
    viewer::{looks::texture, session::Session},
};

pub(super) const SKY: Color = Color::srgb(0.72, 0.82, 0.92);
const SOIL_SIDE_M: f32 = 600.0;
const SOIL_TILE_M: f32 = 0.75;
/// Mid-morning light shows a plant's form better than noon's.
const SOLAR_HOUR: f64 = 10.0;
/// Keeps the plants lit in a polar winter.
const LOWEST_SUN_SINE: f32 = 0.3;

#[derive(Component)]
pub(super) struct Soil;

pub(super) fn spawn(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
    mut images: ResMut<Assets<Image>>,
) {
    commands.insert_resource(ClearColor(SKY));
    commands.insert_resource(GlobalAmbientLight {
        color: Color::srgb(0.9, 0.95, 1.0),
        brightness: 650.0,
        ..default()
    });
    commands.spawn(DirectionalLight {
        color: Color::srgb(1.0, 0.97, 0.9),
        illuminance: 5000.0,
        shadow_maps_enabled: true,
        shadow_depth_bias: 0.003,
        ..default()
    });
    let soil = StandardMaterial {
        base_color_texture: Some(images.add(texture(textures::soil(), true))),
        uv_transform: Affine2::from_scale(Vec2::splat(SOIL_SIDE_M / SOIL_TILE_M)),
        perceptual_roughness: 1.0,
        reflectance: 0.1,
        ..default()
    };
    let mut ground = Plane3d::default().mesh().size(SOIL_SIDE_M, SOIL_SIDE_M).subdivisions(63).build();
    // Texture coordinates are most exact near 0, so that is put under the plants.
    if let Some(bevy::mesh::VertexAttributeValues::Float32x2(uvs)) =
        ground.attribute_mut(Mesh::ATTRIBUTE_UV_0)
    {
        uvs.iter_mut().flatten().for_each(|coordinate| *coordinate -= 0.5);
    }
    commands.spawn((Mesh3d(meshes.add(ground)), MeshMaterial3d(materials.add(soil)), NotShadowCaster, Soil));
}

pub(super) fn show_soil(session: Res<Session>, mut soil: Single<&mut Visibility, With<Soil>>) {
    soil.set_if_neq(if session.model.is_some() { Visibility::Hidden } else { Visibility::Inherited });
}

/// Places the sun for the site and date, and spends the shadow map and the haze where the camera looks.
pub(super) fn aim_sun(
    session: Res<Session>,
    camera: Single<(&PanOrbitCamera, &mut DistanceFog)>,
    light: Single<(&mut Transform, &mut CascadeShadowConfig), With<DirectionalLight>>,
) {
    let Some(bounds) = session.bounds() else { return };
    let ((orbit, mut fog), (mut transform, mut cascades)) = (camera.into_inner(), light.into_inner());
    let towards_sun = match session.plants_on_show() {
        Some(picture) => {
            let settings = &picture.request.scene.settings;
            let date = settings.sowing + Days::new(picture.frame.figures.day.into());
            let towards_sun = settings.scene_from_compass()
                * sun::direction(settings.site.latitude_deg, date.ordinal(), SOLAR_HOUR);
            towards_sun.with_y(towards_sun.y.max(LOWEST_SUN_SINE))
        }
        // A model is lit from over the viewer's shoulder, whichever side is looked at.
        None => {
            Quat::from_euler(EulerRot::YXZ, orbit.target_yaw, -orbit.target_pitch, 0.0)
                * Vec3::new(-0.5, 0.6, 1.0)
        }
    };
    transform.look_to(-towards_sun, Vec3::Y);

    let (distance_m, size_m) = (orbit.radius.unwrap_or(1.0), bounds.size().length());
    *cascades = CascadeShadowConfigBuilder {
        num_cascades: 2,
        minimum_distance: 0.005,
        first_cascade_far_bound: 1.3 * distance_m,
        maximum_distance: 2.0 * distance_m + size_m,
        ..default()
    }
    .build();
    let start = 2.0 * distance_m + size_m;
    fog.falloff = FogFalloff::Linear { start, end: start + 25.0 * distance_m };
}

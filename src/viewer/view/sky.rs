//! A dome around the camera, coloured by the height of the sun.

use bevy::{
    light::{NotShadowCaster, NotShadowReceiver},
    pbr::DistanceFog,
    prelude::*,
};

use super::setting::Focus;

const RADIUS_M: f32 = 900.0;
/// At the zenith and at the horizon.
const DAY: [Vec3; 2] = [Vec3::new(0.16, 0.42, 1.25), Vec3::new(1.05, 1.3, 1.65)];
const DUSK: [Vec3; 2] = [Vec3::new(0.07, 0.12, 0.33), Vec3::new(0.95, 0.58, 0.4)];
const NIGHT: [Vec3; 2] = [Vec3::new(0.005, 0.01, 0.04), Vec3::new(0.03, 0.045, 0.1)];

#[derive(Component)]
pub(super) struct Dome;

pub(super) fn spawn(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    let material = StandardMaterial { unlit: true, fog_enabled: false, cull_mode: None, ..default() };
    let dome = (Mesh3d(meshes.add(dome(Vec3::Y))), MeshMaterial3d(materials.add(material)));
    commands.spawn((Dome, dome, NotShadowCaster, NotShadowReceiver));
}

fn colour(direction: Vec3, towards_sun: Vec3) -> LinearRgba {
    let (other, share) =
        if towards_sun.y > 0.0 { (DAY, towards_sun.y / 0.3) } else { (NIGHT, -towards_sun.y / 0.15) };
    let [zenith, horizon] = [0, 1].map(|place| DUSK[place].lerp(other[place], share.min(1.0)));
    let height = direction.y.max(0.0);
    let glow = direction.dot(towards_sun).max(0.0).powi(40) * (8.0 * height).min(1.0);
    LinearRgba::from_vec3(zenith.lerp(horizon, (-7.0 * height).exp()) + glow * Vec3::new(2.0, 1.7, 1.2))
}

fn dome(towards_sun: Vec3) -> Mesh {
    let mesh = Sphere::new(RADIUS_M).mesh().uv(48, 96);
    let points =
        mesh.attribute(Mesh::ATTRIBUTE_POSITION).and_then(|points| points.as_float3()).unwrap_or_default();
    let colours: Vec<_> = points
        .iter()
        .map(|&point| colour(Vec3::from(point) / RADIUS_M, towards_sun).to_f32_array())
        .collect();
    mesh.with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, colours)
}

type Eye<'a> = (&'a Transform, &'a Focus, &'a mut DistanceFog);

pub(super) fn paint(
    camera: Single<Eye, Without<Dome>>,
    sky: Single<(&mut Transform, &mut Mesh3d), With<Dome>>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut painted_for: Local<Vec3>,
) {
    let ((eye, focus, mut fog), (mut place, mut mesh)) = (camera.into_inner(), sky.into_inner());
    place.translation = eye.translation;
    if *painted_for != focus.towards_sun {
        *painted_for = focus.towards_sun;
        mesh.0 = meshes.add(dome(focus.towards_sun));
        fog.color = colour(Vec3::X, focus.towards_sun).into();
    }
}

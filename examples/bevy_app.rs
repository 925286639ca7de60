//! A grown plant inside a Bevy app of your own, with an entity for each organ.
//!
//! `cargo run --example bevy_app`

use bevy::{
    asset::RenderAssetUsages,
    mesh::{Indices, PrimitiveTopology},
    prelude::*,
};
use crownshy::Simulation;

fn main() -> AppExit {
    App::new().add_plugins(DefaultPlugins).add_systems(Startup, (set_stage, grow_plant)).run()
}

fn set_stage(mut commands: Commands) {
    commands
        .spawn((Camera3d::default(), Transform::from_xyz(0.8, 0.9, 1.1).looking_at(Vec3::Y * 0.3, Vec3::Y)));
    let sun = DirectionalLight { illuminance: 5000.0, shadow_maps_enabled: true, ..default() };
    commands.spawn((sun, Transform::from_xyz(1.0, 3.0, 2.0).looking_at(Vec3::ZERO, Vec3::Y)));
}

fn grow_plant(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) -> Result {
    let mut scene = crownshy::Scene::default();
    scene.set("days", "60")?;
    let mut simulation = Simulation::new(&scene);
    while simulation.step()?.is_some() {}

    for organ in simulation.frame().organs {
        let Some(mesh) = organ.mesh() else { continue };
        let mesh = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
            .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, mesh.positions_m)
            .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, mesh.normals)
            .with_inserted_indices(Indices::U32(mesh.triangles.into_flattened()));
        let [red, green, blue] = organ.colour;
        let material = StandardMaterial {
            double_sided: true,
            cull_mode: None,
            ..Color::srgb_u8(red, green, blue).into()
        };
        commands.spawn((
            Name::new(format!("{} {}", organ.kind.name(), organ.id)),
            Mesh3d(meshes.add(mesh)),
            MeshMaterial3d(materials.add(material)),
        ));
    }
    Ok(())
}

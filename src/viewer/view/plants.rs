//! Each plant as one mesh of blades and one of everything else.

use std::sync::Arc;

use bevy::{
    asset::RenderAssetUsages,
    light::TransmittedShadowReceiver,
    mesh::{Indices, PrimitiveTopology},
    prelude::*,
};

use super::images::texture;
use crate::{
    run::textures::{self, LAMINA_SHADE},
    viewer::{
        picture::{Batch, PlantPicture},
        session::Session,
    },
};

/// The share of a blade's scattered light that leaves by its other face.
const TRANSMITTED_SHARE: f32 = 0.3;

#[derive(Resource)]
pub(super) struct PlantMaterials {
    blade: Handle<StandardMaterial>,
    solid: Handle<StandardMaterial>,
}

pub(super) fn make_materials(
    mut commands: Commands,
    mut materials: ResMut<Assets<StandardMaterial>>,
    mut images: ResMut<Assets<Image>>,
) {
    let solid = StandardMaterial { perceptual_roughness: 0.7, reflectance: 0.25, ..default() };
    // Makes up for the shade of the lamina in the picture, and for the light that passes through.
    let gain = 1.0 / (Srgba::gamma_function(LAMINA_SHADE) * (1.0 - TRANSMITTED_SHARE));
    let blade = StandardMaterial {
        base_color: Color::linear_rgb(gain, gain, gain),
        base_color_texture: Some(images.add(texture(textures::veins(Vec3::ONE)))),
        perceptual_roughness: 0.55,
        reflectance: 0.25,
        diffuse_transmission: TRANSMITTED_SHARE,
        double_sided: true,
        cull_mode: None,
        ..default()
    };
    commands.insert_resource(PlantMaterials { blade: materials.add(blade), solid: materials.add(solid) });
}

fn to_bevy(Batch { mesh, colours }: &Batch) -> Mesh {
    Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, mesh.positions_m.clone())
        .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, mesh.normals.clone())
        .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, mesh.uvs.clone())
        .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, colours.clone())
        .with_inserted_indices(Indices::U32(mesh.triangles.as_flattened().to_vec()))
}

type Shown = (Arc<PlantPicture>, Entity);

pub(super) fn show(
    mut commands: Commands,
    (session, materials): (Res<Session>, Res<PlantMaterials>),
    mut meshes: ResMut<Assets<Mesh>>,
    (mut shown, mut shown_tiles): (Local<Vec<Shown>>, Local<Vec<Vec3>>),
) {
    let Some(picture) = &session.picture else { return };
    let tiles = session.tile_shifts_m();
    let kept = if tiles == *shown_tiles { picture.plants.len().min(shown.len()) } else { 0 };
    *shown_tiles = tiles;
    shown.drain(kept..).for_each(|(_, entity)| commands.entity(entity).despawn());
    for (index, plant) in picture.plants.iter().enumerate() {
        if shown.get(index).is_some_and(|(old, _)| Arc::ptr_eq(old, plant)) {
            continue;
        }
        let mut root = commands.spawn((Transform::default(), Visibility::default()));
        for (batch, material) in [(&plant.blades, &materials.blade), (&plant.solids, &materials.solid)] {
            if !batch.colours.is_empty() {
                let mesh = meshes.add(to_bevy(batch));
                for &shift_m in shown_tiles.iter() {
                    root.with_child((
                        Mesh3d(mesh.clone()),
                        MeshMaterial3d(material.clone()),
                        Transform::from_translation(shift_m),
                        TransmittedShadowReceiver,
                    ));
                }
            }
        }
        let new = (plant.clone(), root.id());
        match shown.get_mut(index) {
            Some(slot) => commands.entity(std::mem::replace(slot, new).1).despawn(),
            None => shown.push(new),
        }
    }
}

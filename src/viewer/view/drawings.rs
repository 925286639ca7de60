//! Puts the session's drawings on screen, replacing only those that changed.

use std::sync::Arc;

use bevy::{light::TransmittedShadowReceiver, prelude::*};

use crate::viewer::{
    looks::{Drawing, Look},
    session::Session,
};

#[derive(Default)]
pub(super) struct Shown {
    drawings: Vec<(Arc<Drawing>, Entity)>,
    tiles_m: Vec<Vec3>,
    materials: Vec<(Arc<Look>, Handle<StandardMaterial>)>,
}

pub(super) fn show(
    mut commands: Commands,
    session: Res<Session>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
    mut images: ResMut<Assets<Image>>,
    mut shown: Local<Shown>,
) {
    let (drawings, tiles_m) = (session.drawings(), session.tile_shifts_m());
    let kept = if tiles_m == shown.tiles_m { drawings.len().min(shown.drawings.len()) } else { 0 };
    shown.drawings.drain(kept..).for_each(|(_, entity)| commands.entity(entity).despawn());
    for (index, drawing) in drawings.iter().enumerate() {
        if shown.drawings.get(index).is_some_and(|(old, _)| Arc::ptr_eq(old, drawing)) {
            continue;
        }
        let mut root = commands.spawn((Transform::default(), Visibility::default()));
        for (look, mesh) in drawing.iter() {
            let place =
                shown.materials.iter().position(|known| Arc::ptr_eq(&known.0, look)).unwrap_or_else(|| {
                    shown.materials.push((look.clone(), materials.add(look.to_material(&mut images))));
                    shown.materials.len() - 1
                });
            let drawn = (Mesh3d(meshes.add(mesh.clone())), MeshMaterial3d(shown.materials[place].1.clone()));
            for &shift_m in &tiles_m {
                root.with_child((
                    drawn.clone(),
                    Transform::from_translation(shift_m),
                    TransmittedShadowReceiver,
                ));
            }
        }
        let new = (drawing.clone(), root.id());
        match shown.drawings.get_mut(index) {
            Some(slot) => commands.entity(std::mem::replace(slot, new).1).despawn(),
            None => shown.drawings.push(new),
        }
    }
    shown.tiles_m = tiles_m;
    shown.materials.retain(|(look, _)| Arc::strong_count(look) > 1);
}

//! Outlines that show through the leaves: the chosen organ, an encounter, the slice and the marked spot.

use std::sync::Arc;

use bevy::{camera::visibility::RenderLayers, prelude::*};

use super::MAIN_LAYER;
use crate::{
    geometry::{Pose, Shape},
    viewer::session::{Session, Tab},
};

pub(in crate::viewer) const CHOSEN: [u8; 3] = [255, 235, 60];
pub(in crate::viewer) const GHOST: [u8; 3] = [120, 225, 255];
pub(in crate::viewer) const MET: [u8; 3] = [255, 110, 200];

pub(super) fn set_up(mut store: ResMut<GizmoConfigStore>) {
    let config = store.config_mut::<DefaultGizmoConfigGroup>().0;
    (config.depth_bias, config.line.width, config.render_layers) =
        (-1.0, 1.5, RenderLayers::layer(MAIN_LAYER));
}

fn outline(gizmos: &mut Gizmos, drawn: Option<&(Arc<Shape>, Pose)>, colour: [u8; 3]) {
    let Some((shape, pose)) = drawn else { return };
    let points = pose.points(&shape.points);
    for &[a, b] in shape.topology.patches.iter().flat_map(|patch| &patch.edges) {
        gizmos.line(
            points[a as usize].into(),
            points[b as usize].into(),
            Srgba::from_u8_array_no_alpha(colour),
        );
    }
}

pub(super) fn draw(session: Res<Session>, mut gizmos: Gizmos) {
    let Some(picture) = session.plants_on_show() else { return };
    let drawn = |id: Option<u32>| picture.frame().organ(id?)?.drawn.as_ref();
    // In an endless field it was the nearest copy that the organ met.
    let beside = |met: Option<u32>, organ: u32| {
        let (shape, pose) = drawn(met)?;
        let offset_m = drawn(Some(organ)).map_or(Vec2::ZERO, |ours| (ours.1.position - pose.position).xz());
        let shift_m = picture
            .request
            .scene
            .period_m
            .map_or(Vec2::ZERO, |period_m| (offset_m / period_m).round() * period_m);
        Some((
            shape.clone(),
            Pose { position: pose.position + Vec3A::new(shift_m.x, 0.0, shift_m.y), ..*pose },
        ))
    };
    let (level, size_m) = (Quat::from_rotation_x(std::f32::consts::FRAC_PI_2), picture.bounds.size());
    if let Some(encounter) = session.encounter() {
        outline(&mut gizmos, beside(encounter.met, encounter.organ).as_ref(), MET);
        outline(&mut gizmos, encounter.wanted.as_ref(), GHOST);
        outline(&mut gizmos, drawn(Some(encounter.organ)), CHOSEN);
    } else if let Some(organ) = session.selection().filter(|_| session.tab == Tab::Organ) {
        outline(&mut gizmos, beside(organ.gave_way_to, organ.id).as_ref(), MET);
        outline(&mut gizmos, organ.drawn.as_ref(), CHOSEN);
    } else if session.tab == Tab::Events {
        let spot_m = Vec3::new(session.spot_m.x, 0.0, session.spot_m.y);
        gizmos.circle(
            Isometry3d::new(spot_m, level),
            0.01 + 0.02 * size_m.length(),
            Srgba::from_u8_array_no_alpha(CHOSEN),
        );
    }
    for height_m in picture.slice.iter().flat_map(|slice| slice.layer_m) {
        let centre_m = Vec3::from(picture.bounds.centre()).with_y(height_m);
        gizmos.rect(
            Isometry3d::new(centre_m, level),
            size_m.xz() + 0.04,
            Srgba::from_u8_array_no_alpha(GHOST),
        );
    }
}

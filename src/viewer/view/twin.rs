//! The pinned run's camera and sun, which follow the main ones in all but what they see.

use bevy::{camera::RenderTarget, light::CascadeShadowConfig, pbr::DistanceFog, prelude::*};

use super::{ViewArea, setting, setting::Twin};
use crate::viewer::{session::Session, view::focus::Focus};

type Eye<'a> = (&'a Transform, &'a DistanceFog, &'a EnvironmentMapLight, &'a Msaa);
type Sun<'a> = (&'a Transform, &'a DirectionalLight, &'a CascadeShadowConfig);

pub(super) fn follow(
    mut commands: Commands,
    (session, area): (Res<Session>, Res<ViewArea>),
    eye: Single<Eye, With<Focus>>,
    sun: Single<Sun, Without<Twin>>,
    mut twins: Local<Option<[Entity; 2]>>,
) {
    if session.pinned_on_show().is_none() {
        twins.take().into_iter().flatten().for_each(|twin| commands.entity(twin).despawn());
        return;
    }
    let [camera, light] = *twins.get_or_insert_with(|| {
        [
            commands
                .spawn((
                    Twin,
                    setting::lens(),
                    setting::backdrop(1, false),
                    RenderTarget::from(area.targets[1].clone()),
                ))
                .id(),
            commands.spawn((Twin, setting::lit_by_sun(1))).id(),
        ]
    });
    commands.entity(camera).insert((*eye.0, eye.1.clone(), eye.2.clone(), *eye.3));
    commands.entity(light).insert((*sun.0, *sun.1, sun.2.clone()));
}

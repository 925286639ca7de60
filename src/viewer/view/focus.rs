use bevy::prelude::*;

/// What a camera looks at, and in which light.
#[derive(Component, Default)]
pub(in crate::viewer) struct Focus {
    pub distance_m: f32,
    pub(super) towards_sun: Vec3,
}

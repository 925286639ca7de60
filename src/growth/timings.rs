use std::time::{Duration, Instant};

use bevy::ecs::{resource::Resource, system::ResMut};

/// The wall time that each phase has taken since sowing. No result depends on it.
#[derive(Resource, Default)]
pub(crate) struct Timings {
    pub phases: Vec<(&'static str, Duration)>,
    lap_start: Option<Instant>,
}

pub(super) fn start(mut timings: ResMut<Timings>) {
    timings.lap_start = Some(Instant::now());
}

/// A system that books the time since the last lap to `phase`.
pub(super) fn lap(phase: &'static str) -> impl FnMut(ResMut<Timings>) {
    move |mut timings| {
        let time = timings.lap_start.replace(Instant::now()).map(|start| start.elapsed()).unwrap_or_default();
        match timings.phases.iter_mut().find(|known| known.0 == phase) {
            Some(known) => known.1 += time,
            None => timings.phases.push((phase, time)),
        }
    }
}

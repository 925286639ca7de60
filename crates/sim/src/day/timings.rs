//! Where a run's time goes. No result depends on it.

use std::time::Duration;

use bevy_ecs::{resource::Resource, system::ResMut};
use crownshy_space::collision::Stopwatch;

use crate::process::Phase;

#[derive(Resource, Default)]
pub struct Timings {
    /// Nothing is timed until the caller lends one.
    pub stopwatch: Option<Stopwatch>,
    /// What each phase has taken so far.
    pub phases: Vec<(Phase, Duration)>,
    lap_start: Duration,
}

/// A system that books the time since the last lap to `phase`.
pub(super) fn lap(phase: Option<Phase>) -> impl FnMut(ResMut<Timings>) {
    move |mut timings| {
        let Some(now) = timings.stopwatch.map(|read| read()) else { return };
        let time = now - std::mem::replace(&mut timings.lap_start, now);
        match timings.phases.iter_mut().find(|known| Some(known.0) == phase) {
            Some(known) => known.1 += time,
            None => timings.phases.extend(phase.map(|phase| (phase, time))),
        }
    }
}

//! What the app's own systems cost the window's thread, and a way to spare it.

use std::time::{Duration, Instant};

use bevy::{
    app::MainScheduleOrder,
    ecs::schedule::{ScheduleLabel, SingleThreadedExecutor},
    prelude::*,
};

use super::session::Session;

/// The panel and the session add their own time. All else of ours is in `Update`, which is timed whole.
#[derive(Default)]
pub(super) struct FrameCost {
    pub so_far: Duration,
    pub usual: Duration,
    pub worst: Duration,
    update_start: Option<Instant>,
}

impl FrameCost {
    pub fn end_frame(&mut self) {
        let spent = std::mem::take(&mut self.so_far);
        (self.usual, self.worst) = ((self.usual * 3 + spent) / 4, self.worst.max(spent));
    }
}

#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
enum AroundUpdate {
    Before,
    After,
}

pub(super) fn plugin(app: &mut App) {
    // Our systems are brief, and would wait longer for a thread that the renderer is using.
    for label in [AroundUpdate::Before.intern(), Update.intern(), AroundUpdate::After.intern()] {
        app.edit_schedule(label, |schedule| {
            schedule.set_executor(SingleThreadedExecutor::new());
        });
    }
    let mut order = app.world_mut().resource_mut::<MainScheduleOrder>();
    order.insert_before(Update, AroundUpdate::Before);
    order.insert_after(Update, AroundUpdate::After);
    app.add_systems(AroundUpdate::Before, |mut session: ResMut<Session>| {
        session.frame_cost.update_start = Some(Instant::now());
    });
    app.add_systems(AroundUpdate::After, |mut session: ResMut<Session>| {
        let cost = &mut session.frame_cost;
        cost.so_far += cost.update_start.take().map(|start| start.elapsed()).unwrap_or_default();
    });
}

/// Frees a day of a large field on another thread, since that takes longer than a frame.
pub(super) fn discard(value: impl Send + 'static) {
    rayon::spawn(move || drop(value));
}

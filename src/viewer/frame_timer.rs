//! Times the `Update` schedule, for the frame's cost.

use bevy::{
    app::MainScheduleOrder,
    ecs::schedule::{ScheduleLabel, SingleThreadedExecutor},
    prelude::*,
};
use web_time::Instant;

use super::session::Session;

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

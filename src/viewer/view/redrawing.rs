//! Each run is drawn to a picture, which the panel shows. It is drawn again only when something in it has changed,
//! so that a slow driver or a phone's battery pays only for the panel while the plants stand still.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

use bevy::{
    prelude::*,
    render::{
        Render, RenderApp, RenderSystems,
        render_resource::{Extent3d, PipelineCache, PipelineDescriptor},
    },
};

use super::{ViewArea, drawings::Shown, setting::Twin};
use crate::viewer::{
    session::{Session, Tab},
    view::focus::Focus,
};

/// A change takes some frames to reach the picture.
const SETTLING_FRAMES: u32 = 3;

/// Whether the renderer is still compiling a shader, and so leaves something out.
#[derive(Resource, Clone, Default)]
pub(super) struct IsCompiling(Arc<AtomicBool>);

impl IsCompiling {
    pub fn now(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// Without storage buffers, as in WebGL2, Bevy still queues its pipeline for sparse buffers, but with no shader.
/// That one waits for ever, and nothing uses it.
fn has_shader(pipeline: &PipelineDescriptor) -> bool {
    !matches!(pipeline, PipelineDescriptor::ComputePipelineDescriptor(compute) if compute.shader == Handle::default())
}

/// All that the view's look depends on, beside its drawings.
#[derive(PartialEq)]
struct Sight {
    eye: Transform,
    sizes: [UVec2; 2],
    pictures: [Option<usize>; 2],
    marks: (Tab, Option<u32>, usize, Vec2, Option<String>),
    switches: [bool; 4],
}

pub(super) fn plugin(app: &mut App) {
    let is_compiling = IsCompiling::default();
    let note = |cache: Res<PipelineCache>, flag: Res<IsCompiling>| {
        let mut waiting = cache.waiting_pipelines().filter_map(|id| cache.pipelines().nth(id));
        flag.0.store(waiting.any(|pipeline| has_shader(&pipeline.descriptor)), Ordering::Relaxed)
    };
    if let Some(renderer) = app.get_sub_app_mut(RenderApp) {
        renderer
            .insert_resource(is_compiling.clone())
            .add_systems(Render, note.in_set(RenderSystems::Cleanup));
    }
    app.insert_resource(is_compiling);
}

type Cameras<'w, 's> = Query<'w, 's, &'static mut Camera, Or<(With<Focus>, With<Twin>)>>;

#[derive(Default)]
pub(super) struct Last {
    sight: Option<Sight>,
    still_frames: u32,
}

pub(super) fn decide(
    (session, shown, is_compiling): (Res<Session>, Res<Shown>, Res<IsCompiling>),
    (mut area, mut images): (ResMut<ViewArea>, ResMut<Assets<Image>>),
    (eye, mut cameras): (Single<&Transform, With<Focus>>, Cameras),
    mut last: Local<Last>,
) {
    for (target, size) in area.targets.iter().zip(area.sizes.map(|size| size.max(UVec2::ONE))) {
        if images.get(target).is_some_and(|image| image.size() != size)
            && let Some(mut image) = images.get_mut(target)
        {
            image.resize(Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 });
        }
    }
    let draft = session.draft.as_ref().map(|draft| draft.path() + draft.trial.text());
    let sight = Some(Sight {
        eye: **eye,
        sizes: area.sizes,
        pictures: session.pictures().map(|picture| picture.map(|picture| Arc::as_ptr(picture).addr())),
        marks: (session.tab, session.selected_organ, session.step, session.spot_m, draft),
        switches: [
            session.preferences.low_graphics,
            session.copies,
            session.fills_view,
            session.shoot.is_some(),
        ],
    });
    let is_still = sight == last.sight && shown.is_up_to_date && !is_compiling.now();
    *last = Last { sight, still_frames: if is_still { last.still_frames.saturating_add(1) } else { 0 } };
    // Behind the dialog of a time-lapse, once a day is enough.
    let first_frame = if session.shoot.is_some() { SETTLING_FRAMES - 1 } else { 0 };
    area.is_redrawn = (first_frame..SETTLING_FRAMES).contains(&last.still_frames);
    cameras.iter_mut().for_each(|mut camera| camera.is_active = area.is_redrawn);
}

//! What the user has open, and which day of it they want to see.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
    thread::{self, JoinHandle},
};

use bevy::prelude::{FileDragAndDrop, MessageReader, Res, ResMut, Resource, Time, Vec2, Vec3};

use super::{
    looks::Drawing,
    model::ModelView,
    picture::{Overlays, Picture},
    view::framing::Viewpoint,
    worker::{Request, Worker},
};
use crate::{
    collision::Stages,
    config::{Edit, Scene},
    error::Result,
    formats::obj::is_model_path,
    geometry::Aabb,
    run::export::{Format, Subject},
};

/// Copies of a small tile reach about this far to each side.
const COPIES_REACH_M: f32 = 1.0;
pub(super) const SPEEDS_DAYS_S: [f32; 7] = [1.0, 2.0, 5.0, 10.0, 20.0, 50.0, 100.0];

/// Old enough to be plainly the plant that it is, with much of its life to come.
fn opening_day(scene: &Scene) -> u32 {
    if scene.crops[0].species.is_perennial() { 880 } else { 45 }
}

pub(super) enum Notice {
    Done(String),
    Failed(String),
}

#[derive(Resource)]
pub(super) struct Session {
    /// A new `Arc` is what tells the worker to start again from sowing.
    scene: Arc<Scene>,
    pub unsaved: bool,
    /// The day that the user wants to see.
    pub day: u32,
    pub playing: bool,
    /// A place in `SPEEDS_DAYS_S`.
    pub speed: usize,
    pub overlays: Overlays,
    /// Whether to draw the tiles around a periodic one.
    pub copies: bool,
    pub stages: Stages,
    /// Whether to time each stage of detection.
    pub timed: bool,
    pub notice: Option<Notice>,
    /// The latest finished picture, which may be of an earlier request.
    pub picture: Option<Arc<Picture>>,
    /// Whether the camera should frame the plants again.
    pub reframe: bool,
    /// A direction to look from that the camera has yet to take.
    pub viewpoint: Option<Viewpoint>,
    /// It places the sun in the picture, and changes nothing in the run.
    pub solar_hour: f64,
    /// A model that is on show in place of the scene.
    pub model: Option<ModelView>,
    exports: Vec<JoinHandle<(Result<()>, PathBuf)>>,
    days_owed: f32,
    sent: Option<Request>,
    worker: Worker,
}

impl Session {
    pub fn new(scene: Scene, day: Option<u32>) -> Self {
        Self {
            day: day.unwrap_or(opening_day(&scene)),
            scene: Arc::new(scene),
            unsaved: false,
            playing: false,
            speed: 2,
            overlays: Overlays::default(),
            copies: false,
            stages: Stages::default(),
            timed: false,
            notice: None,
            picture: None,
            reframe: true,
            viewpoint: None,
            // Mid-morning light shows a plant's form better than noon's.
            solar_hour: 10.0,
            model: None,
            exports: Vec::new(),
            days_owed: 0.0,
            sent: None,
            worker: Worker::start(),
        }
    }

    pub fn scene(&self) -> &Arc<Scene> {
        &self.scene
    }

    /// The day that the worker has reached, while the picture is not yet the one asked for.
    pub fn growing(&self) -> Option<u32> {
        let is_current = self.picture.as_ref().is_some_and(|picture| picture.request == self.request());
        (!is_current).then(|| self.worker.day())
    }

    /// The plants' picture, unless a model is on show.
    pub fn plants_on_show(&self) -> Option<&Arc<Picture>> {
        self.picture.as_ref().filter(|_| self.model.is_none())
    }

    pub fn drawings(&self) -> &[Arc<Drawing>] {
        match &self.model {
            Some(model) => {
                model.picture.as_ref().map_or(&[], |picture| std::slice::from_ref(&picture.drawing))
            }
            None => self.picture.as_ref().map_or(&[], |picture| &picture.drawings),
        }
    }

    /// Holds all that is on show.
    pub fn bounds(&self) -> Option<Aabb> {
        let bounds = match &self.model {
            Some(model) => model.picture.as_ref()?.bounds,
            None => self.picture.as_ref()?.bounds,
        };
        self.tile_shifts_m().into_iter().map(|shift_m| bounds.shifted(shift_m.into())).reduce(Aabb::union)
    }

    /// Where to draw the picture's tile: in its own place, and around it if copies are on.
    pub fn tile_shifts_m(&self) -> Vec<Vec3> {
        let period_m = self.plants_on_show().and_then(|picture| picture.request.scene.period_m);
        let Some(period_m) = period_m.filter(|_| self.copies) else { return vec![Vec3::ZERO] };
        let reach = (COPIES_REACH_M / period_m).round().clamp(Vec2::ONE, Vec2::splat(10.0)).as_ivec2();
        let tiles =
            (-reach.x..=reach.x).flat_map(|i| (-reach.y..=reach.y).map(move |k| (i as f32, k as f32)));
        tiles.map(|(i, k)| Vec3::new(i * period_m.x, 0.0, k * period_m.y)).collect()
    }

    pub fn edit(&mut self, edits: &[Edit]) {
        let mut scene = Scene::clone(&self.scene);
        // A slider that is held still goes on reporting its value.
        if self.report(scene.edit(edits), None) && scene.text() != self.scene.text() {
            (self.scene, self.unsaved) = (Arc::new(scene), true);
        }
    }

    pub fn open(&mut self, path: &Path) {
        (self.reframe, self.notice) = (true, None);
        if is_model_path(path) {
            (self.model, self.playing) = (Some(ModelView::open(path, None)), false);
            return;
        }
        let opened = Scene::load(path).map(|scene| {
            if opening_day(&scene) != opening_day(&self.scene) {
                self.day = opening_day(&scene);
            }
            (self.scene, self.unsaved, self.model) = (Arc::new(scene), false, None);
        });
        self.report(opened, Some(("Opened", path)));
    }

    /// Writes the day on show, on another thread.
    pub fn export(&mut self, format: Format, only_plant: Option<u32>, path: PathBuf) {
        let Some(picture) = self.picture.clone() else { return };
        self.notice = Some(Notice::Done(format!("Writing {}", path.display())));
        self.exports.push(thread::spawn(move || {
            let subject = Subject::new(&picture.frame, &picture.request.scene, only_plant);
            (subject.and_then(|subject| subject.write(format, &path)), path)
        }));
    }

    pub fn save(&mut self, path: &Path) {
        let mut scene = Scene::clone(&self.scene);
        if self.report(scene.save(path), Some(("Saved", path))) {
            (self.scene, self.unsaved) = (Arc::new(scene), false);
        }
    }

    /// Tells the user how something went, and returns whether it worked.
    pub fn report(&mut self, outcome: Result<()>, done: Option<(&str, &Path)>) -> bool {
        self.notice = match &outcome {
            Ok(()) => done.map(|(verb, path)| Notice::Done(format!("{verb} {}", path.display()))),
            Err(error) => Some(Notice::Failed(error.to_string())),
        };
        outcome.is_ok()
    }

    pub fn toggle_play(&mut self) {
        if !self.playing && self.day >= self.scene.days() {
            self.day = 1;
        }
        self.playing = !self.playing;
    }

    pub fn go_to(&mut self, day: u32) {
        (self.day, self.playing) = (day, false);
    }

    /// Collects the worker's newest picture, plays on, and asks for what is now wanted.
    pub fn advance(&mut self, elapsed_s: f32) {
        if let Some(Err(error)) = self.model.as_mut().map(ModelView::advance) {
            (self.model, self.notice) = (None, Some(Notice::Failed(error.to_string())));
        }
        if let Some(Ok((outcome, path))) =
            self.exports.pop_if(|export| export.is_finished()).map(JoinHandle::join)
        {
            self.report(outcome, Some(("Exported", &path)));
        }
        if let Some(picture) = self.worker.newest() {
            self.playing &= picture.failure.is_none();
            self.picture = Some(Arc::new(picture));
        }
        if self.playing {
            let speed = SPEEDS_DAYS_S[self.speed];
            // Play never runs ahead of the worker, so that a pause stops on the day in view.
            self.days_owed = (self.days_owed + speed * elapsed_s).min(1.0 + 0.25 * speed);
            if self.growing().is_none() {
                self.day += self.days_owed as u32;
                self.days_owed = self.days_owed.fract();
                self.playing = self.day < self.scene.days();
            }
        }
        let request = self.request();
        self.day = request.day;
        if self.sent.as_ref() != Some(&request) {
            self.worker.ask(request.clone());
            self.sent = Some(request);
        }
    }

    fn request(&self) -> Request {
        Request {
            scene: self.scene.clone(),
            day: self.day.clamp(1, self.scene.days()),
            overlays: self.overlays,
            stages: self.stages,
            timed: self.timed,
        }
    }
}

pub(super) fn open_dropped_files(mut session: ResMut<Session>, mut drops: MessageReader<FileDragAndDrop>) {
    for drop in drops.read() {
        if let FileDragAndDrop::DroppedFile { path_buf, .. } = drop {
            session.open(path_buf);
        }
    }
}

pub(super) fn advance(mut session: ResMut<Session>, time: Res<Time>) {
    session.advance(time.delta_secs());
}

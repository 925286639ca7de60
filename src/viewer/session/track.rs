use std::sync::Arc;

use crate::{
    config::Scene,
    run::{Checkpoint, DayRows},
    viewer::{
        frame_cost::discard,
        picture::Picture,
        worker::{Request, Worker},
    },
};

/// A scene that is being grown: the one that the user edits, or one that they have pinned.
pub(in crate::viewer) struct Track {
    /// A new `Arc` is what tells the worker that something has changed.
    pub scene: Arc<Scene>,
    pub origin: Option<(Arc<Scene>, Arc<Checkpoint>)>,
    /// The latest finished picture, which may be of an earlier request.
    pub picture: Option<Arc<Picture>>,
    /// The figures of every day that has been grown.
    pub past: Vec<DayRows>,
    pub day_reached: u32,
    sent: Option<Request>,
    worker: Worker,
}

impl Track {
    pub fn new(scene: Arc<Scene>, origin: Option<(Arc<Scene>, Arc<Checkpoint>)>) -> Self {
        Self {
            scene,
            origin,
            picture: None,
            past: Vec::new(),
            day_reached: 0,
            sent: None,
            worker: Worker::start(),
        }
    }

    pub fn shows(&self, request: &Request) -> bool {
        self.picture.as_ref().is_some_and(|picture| picture.request == *request)
    }

    pub fn collect(&mut self) {
        let news = self.worker.news();
        if let Some(picture) = news.picture {
            discard(self.picture.replace(Arc::new(picture)));
        }
        if let Some(progress) = news.progress {
            (self.day_reached, self.past) = progress;
        }
    }

    pub fn ask(&mut self, request: Request) {
        if self.sent.as_ref() != Some(&request) {
            self.worker.ask(request.clone());
            self.sent = Some(request);
        }
    }
}

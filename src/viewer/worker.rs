//! The thread that grows the plants, so that the window never waits for them.

use std::{
    sync::{
        Arc, Mutex,
        atomic::{AtomicU32, Ordering},
        mpsc::{self, Receiver, Sender},
    },
    thread,
};

use super::picture::{Overlays, Painter, Picture};
use crate::{collision::Stages, config::Scene, run::Simulation};

#[derive(Clone)]
pub(super) struct Request {
    pub scene: Arc<Scene>,
    pub day: u32,
    pub overlays: Overlays,
    pub stages: Stages,
    pub timed: bool,
}

impl Request {
    /// Whether a run made for `earlier` can simply go on.
    fn continues(&self, earlier: &Self) -> bool {
        Arc::ptr_eq(&self.scene, &earlier.scene)
            && self.stages == earlier.stages
            && self.timed <= earlier.timed
    }

    fn start(&self) -> Simulation {
        let mut simulation = Simulation::new(&self.scene);
        simulation.canopy().space.rules.stages = self.stages;
        simulation.canopy().probe.funnel.timed = self.timed;
        simulation
    }
}

impl PartialEq for Request {
    fn eq(&self, other: &Self) -> bool {
        self.continues(other)
            && (self.day, self.overlays, self.timed) == (other.day, other.overlays, other.timed)
    }
}

#[derive(Default)]
struct Shared {
    day: AtomicU32,
    picture: Mutex<Option<Picture>>,
}

/// The thread ends when this is dropped.
pub(super) struct Worker {
    requests: Sender<Request>,
    shared: Arc<Shared>,
}

impl Worker {
    pub fn start() -> Self {
        let ((requests, inbox), shared) = (mpsc::channel(), Arc::new(Shared::default()));
        let outbox = shared.clone();
        thread::spawn(move || serve(&inbox, &outbox));
        Self { requests, shared }
    }

    /// Replaces any request that is not yet finished.
    pub fn ask(&self, request: Request) {
        let _ = self.requests.send(request);
    }

    pub fn newest(&self) -> Option<Picture> {
        self.shared.picture.lock().ok()?.take()
    }

    pub fn day(&self) -> u32 {
        self.shared.day.load(Ordering::Relaxed)
    }
}

fn serve(inbox: &Receiver<Request>, outbox: &Shared) -> Option<()> {
    let mut request = inbox.recv().ok()?;
    let (mut simulation, mut painter) = (request.start(), Painter::new());
    loop {
        let failure = (simulation.day() < request.day).then(|| simulation.step().err()).flatten();
        outbox.day.store(simulation.day(), Ordering::Relaxed);
        let mut waited_for = None;
        if failure.is_some() || simulation.day() >= request.day {
            let picture = painter.paint(&mut simulation, &request, failure);
            *outbox.picture.lock().ok()? = Some(picture);
            waited_for = Some(inbox.recv().ok()?);
        }
        if let Some(next) = inbox.try_iter().last().or(waited_for) {
            if !next.continues(&request) || next.day < simulation.day() {
                simulation = next.start();
            }
            request = next;
        }
    }
}

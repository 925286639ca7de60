//! The measurements that a scene names, and how far the run is from them.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use chrono::{Days, NaiveDate};
use crownshy_base::{HeldFiles, Host, error::Result};
use crownshy_config::{Edit, Scene};
use crownshy_formats::measurements::{Measurements, Start};
use crownshy_sim::run::outputs::{daily_observables, observable};
use crownshy_studies::comparison::{Fit, fits};

use super::{Notice, Session};
use crate::viewer::files::Source;

#[derive(Default)]
pub(in crate::viewer) struct Observations {
    /// The file, the sowing date and the days that they were read for.
    read_for: Option<(PathBuf, NaiveDate, u32, Start)>,
    /// Held files may differ from one step of Undo to another under one name.
    read_from: Option<Arc<HeldFiles>>,
    pub outcome: Option<Result<Measurements, String>>,
}

fn read(scene: &Scene, host: &Host, path: &Path) -> Result<(Measurements, String)> {
    let sowing = scene.settings.sowing;
    Measurements::observed(
        daily_observables(),
        &*host.files,
        path,
        sowing..=sowing + Days::new(u64::from(scene.days()) - 1),
        scene.start(None),
        &[],
    )
}

impl Observations {
    pub fn found(&self) -> Option<&Measurements> {
        self.outcome.as_ref()?.as_ref().ok()
    }

    pub(super) fn follow(&mut self, scene: &Arc<Scene>) {
        let wanted =
            scene.observations().map(|path| (path, scene.settings.sowing, scene.days(), scene.start(None)));
        let [old, new] = [&self.read_from, &scene.host.held].map(|held| held.as_ref().map(Arc::as_ptr));
        if wanted != self.read_for || old != new {
            self.outcome = wanted.as_ref().map(|wanted| {
                read(scene, &scene.host, &wanted.0).map(|read| read.0).map_err(|error| error.to_string())
            });
            (self.read_for, self.read_from) = (wanted, scene.host.held.clone());
        }
    }
}

impl Session {
    /// Names a table in the scene, if it has measurements for it.
    pub fn observe(&mut self, source: &Source) {
        let outcome = read(self.scene(), &source.host(), &source.path).map(|(_, account)| {
            self.name_file(source, |_, name| vec![Edit::to("observations", &name)]);
            self.observations = Observations::default();
            self.notice.get_or_insert(Notice::Done(account));
        });
        self.report_failure(outcome);
    }

    pub fn clear_observations(&mut self) {
        self.change(None, |scene| scene.set("observations", "None"));
    }

    /// For each variable that was observed on the days that have been grown.
    pub fn fits(&self) -> Vec<Fit> {
        let Some(observed) = self.observations.found() else { return Vec::new() };
        let simulated = Measurements::from_fn(daily_observables(), |index| {
            let days = self.scene().settings.sowing.iter_days().zip(&self.run.progress.past);
            days.filter_map(|(date, rows)| Some((date, observable(index, &rows.scene)?))).collect()
        });
        fits(&simulated, observed, None)
    }
}

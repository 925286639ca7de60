//! The measurements that a scene names, and how far the run is from them.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use chrono::{Days, NaiveDate};

use super::{Notice, Session};
use crate::{
    config::{Edit, Scene},
    error::Result,
    formats::measurements::{Measurements, Start, VARIABLES},
    study::comparison::{Fit, fits},
    viewer::handout::plots::PLOTS,
};

#[derive(Default)]
pub(in crate::viewer) struct Observations {
    /// The file, the sowing date and the days that they were read for.
    read_for: Option<(PathBuf, NaiveDate, u32, Start)>,
    pub outcome: Option<Result<Measurements, String>>,
}

fn read(scene: &Scene, path: &Path) -> Result<(Measurements, String)> {
    let sowing = scene.settings.sowing;
    Measurements::observed(
        &*scene.host.files,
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
        if wanted != self.read_for {
            self.outcome = wanted
                .as_ref()
                .map(|wanted| read(scene, &wanted.0).map(|read| read.0).map_err(|error| error.to_string()));
            self.read_for = wanted;
        }
    }
}

impl Session {
    /// Names a table in the scene, if it has measurements for it.
    pub fn observe(&mut self, path: &Path) -> Result<()> {
        let account = read(self.scene(), path)?.1;
        let edit = Edit::to("observations", &path.to_string_lossy().into_owned());
        self.change(None, |scene| scene.edit(&[edit]));
        self.observations = Observations::default();
        self.notice.get_or_insert(Notice::Done(account));
        Ok(())
    }

    pub fn clear_observations(&mut self) {
        self.change(None, |scene| scene.set("observations", "None"));
    }

    /// For each plotted variable that was observed on the days that have been grown.
    pub fn fits(&self) -> Vec<Fit> {
        let (Some(observed), mut simulated) = (self.observations.found(), Measurements::default()) else {
            return Vec::new();
        };
        for curve in PLOTS.iter().flat_map(|plot| plot.curves) {
            if let Some(place) = VARIABLES.iter().position(|known| known.0 == curve.column) {
                let days = self.scene().settings.sowing.iter_days().zip(&self.run.progress.past);
                simulated.series[place] =
                    days.filter_map(|(date, rows)| Some((date, (curve.value)(&rows[0])?))).collect();
            }
        }
        fits(&simulated, observed, None)
    }
}

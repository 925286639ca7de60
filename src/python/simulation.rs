//! A run, which Python's threads take turns at.

use std::{
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
};

use crownshy_base::{
    HeldFiles,
    error::{Error, Result},
    interrupt::Interrupt,
};
use crownshy_formats::dates::Readings;
use crownshy_native::{Disk, host};
use crownshy_sim::{
    run,
    run::{Checkpoint, ModelFormat, results::Exports},
};
use crownshy_space::geometry::Mesh;
use crownshy_studies::{comparison, imaging::png, run_plots};
use pyo3::prelude::*;

use super::{
    calls::{detached, in_turn},
    parsed,
    scene::Scene,
};
use crate::{
    cli::dataset::{Sensors, parse_place},
    storage::{output::RunFolder, saved_runs},
};

#[pyclass(frozen, module = "crownshy._core")]
pub(super) struct Simulation(Arc<Mutex<run::Simulation>>);

impl Simulation {
    fn of(simulation: run::Simulation) -> Result<Self> {
        simulation.check_limits().map(|()| Self(Arc::new(simulation.into())))
    }

    fn with<T: Send + 'static>(
        &self,
        py: Python,
        work: impl FnOnce(&mut run::Simulation) -> Result<T> + Send + 'static,
    ) -> PyResult<T> {
        in_turn(py, self.0.clone(), work)
    }
}

#[pymethods]
impl Simulation {
    /// From a saved run's bytes, by which it is pickled.
    #[new]
    fn new(py: Python, saved: &[u8]) -> PyResult<Self> {
        let saved = saved.to_vec();
        detached(py, move || {
            let (scene, checkpoint) =
                Checkpoint::from_bytes(&host(), "saved run".as_ref(), &saved, None, &[])?;
            Self::of(run::Simulation::at(&scene, &checkpoint))
        })
    }

    fn __getnewargs__(&self, py: Python) -> PyResult<(Vec<u8>,)> {
        self.with(py, |run| Ok((run.to_bytes()?,)))
    }

    #[staticmethod]
    fn sow(py: Python, scene: &Scene) -> PyResult<Self> {
        let scene = scene.0.clone();
        detached(py, move || Self::of(run::Simulation::new(&scene)))
    }

    #[staticmethod]
    fn resume(py: Python, path: PathBuf, days: Option<u32>) -> PyResult<Self> {
        detached(py, move || Self::of(saved_runs::resume(&path, days, &[])?))
    }

    fn save(&self, py: Python, path: PathBuf) -> PyResult<()> {
        self.with(py, move |run| saved_runs::save(run, &path))
    }

    fn fork(&self, py: Python, days: Option<u32>) -> PyResult<Self> {
        self.with(py, move |run| Self::of(run.fork(days)?))
    }

    fn scene(&self, py: Python) -> PyResult<Scene> {
        self.with(py, |run| Ok(Scene(run.plan().clone())))
    }

    fn day(&self, py: Python) -> PyResult<u32> {
        self.with(py, |run| Ok(run.day()))
    }

    fn warnings(&self, py: Python) -> PyResult<Vec<String>> {
        self.with(py, |run| Ok(run.warnings().collect()))
    }

    /// The day's row as a table, and what there is to tell by now: after the last day all warnings,
    /// and before it those about events that came to nothing, unless they may yet be repeated.
    fn step(&self, py: Python) -> PyResult<Option<(Vec<u8>, Vec<String>)>> {
        self.with(py, |run| {
            let known = run.record().warnings.len();
            if run.step()?.is_none() {
                return Ok(None);
            }
            let settings = &run.plan().settings;
            let mut today = settings.events.iter().filter(|event| event.is_on(run.day(), settings.sowing));
            let warnings = if run.day() == run.plan().days() {
                run.warnings().collect()
            } else if today.all(|event| event.every_days.is_none()) {
                run.record().warnings.iter().skip(known).cloned().collect()
            } else {
                Vec::new()
            };
            Ok(Some((run.daily_table(0, run.day()), warnings)))
        })
    }

    /// Returns the scene's warnings, now that it has the event.
    fn apply(&self, py: Python, action: String) -> PyResult<Vec<String>> {
        self.with(py, move |run| {
            run.apply(&action).map(|()| run.plan().warnings().map(str::to_owned).collect())
        })
    }

    /// One of the tables of `grow`, or its summary.
    fn result(&self, py: Python, name: String) -> PyResult<Vec<u8>> {
        self.with(py, move |run| {
            let mut files = HeldFiles::default();
            match run::results::daily_names(run.plan()).position(|own| own == name) {
                Some(index) => return Ok(run.daily_table(index, 1)),
                None if name == run::results::HOURLY => return Ok(run.hourly_table()),
                None => Exports::default().write_last_day(&mut files, "".as_ref(), run)?,
            }
            let table = files.into_contents().find(|file| file.0 == name).map(|file| file.1);
            table.ok_or_else(|| Error::input(name, "this scene has no such table"))
        })
    }

    fn write(&self, py: Python, folder: PathBuf, extensions: Vec<String>) -> PyResult<()> {
        let format = |name: &String| {
            let known = [ModelFormat::Obj, ModelFormat::Glb, ModelFormat::Mtg, ModelFormat::Rsml];
            let found = known.into_iter().find(|format| format.extension().eq_ignore_ascii_case(name));
            found.ok_or_else(|| Error::input(name, "the formats are obj, glb, mtg and rsml"))
        };
        self.with(py, move |run| {
            let exports = Exports {
                formats: extensions.iter().map(format).collect::<Result<_>>()?,
                ..Exports::default()
            };
            let mut output = RunFolder::plan(&folder, run.plan(), exports, |_| false, false)?;
            output.start(run)?;
            output.finish(run)
        })
    }

    /// Positions, triangles and each triangle's organ, as little-endian numbers of four bytes.
    fn mesh(&self, py: Python) -> PyResult<[Vec<u8>; 3]> {
        self.with(py, |run| {
            let (mut mesh, mut ids) = (Mesh::default(), Vec::new());
            for organ in run.frame().organs {
                organ.mesh().inspect(|own| mesh.append(own));
                ids.resize(mesh.triangles.len(), organ.id);
            }
            let bytes = |numbers: &[u32]| numbers.iter().flat_map(|number| number.to_le_bytes()).collect();
            let positions = mesh.positions_m.as_flattened().iter().flat_map(|metres| metres.to_le_bytes());
            Ok([positions.collect(), bytes(mesh.triangles.as_flattened()), bytes(&ids)])
        })
    }

    /// Its pixels, its camera as JSON, and its PNG.
    fn picture(&self, py: Python, flags: Vec<String>) -> PyResult<(Vec<u8>, String, Vec<u8>)> {
        self.with(py, |run| {
            let sensors = parsed::<Sensors>(flags)?;
            let scenery = sensors.scenery(run)?;
            let picture = scenery.picture(sensors.camera(&scenery, sensors.view[0]));
            Interrupt::current().check().map_err(Error::writing("the picture".as_ref()))?;
            Ok((picture.records(), picture.camera.parameters().to_string(), png(picture.colours())))
        })
    }

    /// As PLY.
    fn cloud(&self, py: Python, scanner: Option<String>, flags: Vec<String>) -> PyResult<Vec<u8>> {
        self.with(py, move |run| {
            let sensors = parsed::<Sensors>(flags)?;
            let place_m = scanner
                .as_deref()
                .map(parse_place)
                .transpose()
                .map_err(|problem| Error::input("scanner_m", problem))?;
            sensors.cloud(&sensors.scenery(run)?, place_m, run)
        })
    }

    /// Its course so far, as SVG.
    fn plots(&self, py: Python) -> PyResult<String> {
        self.with(py, |run| Ok(run_plots::figure(run)))
    }

    /// The JSON and the SVG of `crownshy compare`. The observations are a file's, or else those of `table`.
    fn compare(
        &self,
        py: Python,
        file: Option<PathBuf>,
        table: &[u8],
        only: Vec<String>,
        until: Option<String>,
    ) -> PyResult<(String, String)> {
        let table = table.to_vec();
        self.with(py, move |run| {
            let names = ["daily.csv", "observations"];
            let mut files = HeldFiles::new(names.into_iter().zip([run.daily_table(0, 1), table]));
            run.write_run_tables(&mut files, "".as_ref())?;
            let files = files.mounted("tables", Arc::new(Disk));
            let pick = |text: &String| text.parse().map_err(|problem| Error::input("only", problem));
            let only = only.iter().map(pick).collect::<Result<Vec<_>>>()?;
            let [daily, held] = names.map(Path::new);
            let date =
                |text: &str| Readings::of(text).certain().map_err(|problem| Error::input("until", problem));
            let until = until.as_deref().map(date).transpose()?;
            let question =
                comparison::Question { scene: Some(run.plan()), planting: None, until, only: &only };
            let (fits, _) =
                comparison::of_tables(&files, [daily, file.as_deref().unwrap_or(held)], &question)?;
            Ok((serde_json::json!(fits).to_string(), comparison::figure(&fits)))
        })
    }
}

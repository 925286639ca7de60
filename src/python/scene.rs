//! A scene that never changes: an edit gives another.

use std::{collections::BTreeMap, path::PathBuf};

use crownshy_base::{HeldFiles, error};
use crownshy_config::{Document, Edit, to_ron};
use crownshy_native::host;
use pyo3::prelude::*;

use super::{Error, calls::detached, values};
use crate::storage::scenes;

#[pyclass(frozen, module = "crownshy._core")]
pub(super) struct Scene(pub crownshy_config::Scene);

/// Its file, its text, and any files that it holds in memory.
type Parts = (PathBuf, String, Option<BTreeMap<String, Vec<u8>>>);

pub(super) fn edits(changes: &[(String, String)]) -> Vec<Edit> {
    changes.iter().map(|(path, value)| Edit::new(path, value)).collect()
}

#[pymethods]
impl Scene {
    #[new]
    fn new(py: Python, parts: Parts) -> PyResult<Self> {
        let (path, text, held) = parts;
        detached(py, move || {
            crownshy_config::Scene::from_document(&host(), &Document { path, text }, held.map(HeldFiles::new))
                .map(Self)
        })
    }

    /// By this it is pickled.
    fn __getnewargs__(&self) -> (Parts,) {
        let Document { path, text } = self.0.document().clone();
        ((path, text, self.0.host.held.as_deref().map(|held| held.clone().into_contents().collect())),)
    }

    #[staticmethod]
    fn load(py: Python, path: Option<PathBuf>, changes: Vec<(String, String)>) -> PyResult<Self> {
        detached(py, move || scenes::load(path.as_deref(), &edits(&changes)).map(Self))
    }

    /// The changes may name any of `tables` as a file.
    fn edited(
        &self,
        py: Python,
        changes: Vec<(String, String)>,
        tables: BTreeMap<String, Vec<u8>>,
    ) -> PyResult<Self> {
        let scene = self.0.clone();
        detached(py, move || match tables.is_empty() {
            true => scene.edited(&edits(&changes)).map(Self),
            false => scene.with_tables(&host(), tables.into_iter().collect(), &edits(&changes)).map(Self),
        })
    }

    fn in_year(&self, py: Python, year: i32) -> PyResult<Self> {
        let scene = self.0.clone();
        detached(py, move || match year {
            1000..=9999 => scene.in_year(&[], year).map(Self),
            _ => Err(error::Error::input(year, "write the year in full, as 1988")),
        })
    }

    fn save_species(&self, py: Python, path: PathBuf, planting: usize) -> PyResult<()> {
        let scene = self.0.clone();
        detached(py, move || scenes::save_species(&scene, planting, &path))
    }

    /// The value that is in force. `choice` makes an option that has fields, from its name and a dict.
    fn get<'py>(&self, path: &str, choice: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        let setting = self.0.require_value_at(path).map_err(|error| Error::new_err(error.to_string()))?;
        values::to_python(setting, choice)
    }

    fn save(&self, py: Python, path: PathBuf) -> PyResult<()> {
        let mut scene = self.0.clone();
        detached(py, move || scenes::save(&mut scene, &path))
    }

    fn text(&self) -> &str {
        self.0.text()
    }

    /// The RON of the value that is in force, whether the scene, its species or a default gives it.
    fn value(&self, path: &str) -> Option<String> {
        self.0.value_at(path).map(to_ron)
    }

    fn warnings(&self) -> Vec<&str> {
        self.0.warnings().collect()
    }

    fn days(&self) -> u32 {
        self.0.days()
    }

    fn describe(&self) -> String {
        let species = Vec::from_iter((0..self.0.crops.len()).map(|planting| self.0.species_name(planting)));
        format!(
            "{} × {}, {} days from {}",
            self.0.plant_count(),
            species.join(" and "),
            self.0.days(),
            self.0.settings.sowing
        )
    }
}

//! `crownshy leaf`, for a species' name or file, or for a scene.

use std::path::PathBuf;

use crownshy_base::error::Result;
use crownshy_config::Edit;
use crownshy_sim::physiology::leaf::Cuvette;
use crownshy_studies::leaf_curves::Curves;
use pyo3::prelude::*;

use super::{
    calls::detached,
    parsed,
    scene::{Scene, edits},
};
use crate::cli::leaf::{Conditions, of_species, scene_of};

#[derive(FromPyObject)]
pub(super) enum Source {
    Scene(Py<Scene>),
    Named(PathBuf),
}

impl Source {
    fn measured<T: Send + 'static>(
        self,
        py: Python,
        (parameters, flags): (Vec<Edit>, Vec<String>),
        measure: fn(&crownshy_config::Scene, Cuvette) -> Result<T>,
    ) -> PyResult<T> {
        detached(py, move || {
            let scene = match &self {
                Self::Scene(scene) => {
                    scene.get().0.edited(&Vec::from_iter(parameters.iter().map(of_species)))?
                }
                Self::Named(path) => scene_of(path, &parameters)?,
            };
            measure(&scene, parsed::<Conditions>(flags)?.cuvette())
        })
    }
}

/// Its exchange, as JSON.
#[pyfunction]
pub(super) fn leaf(
    py: Python,
    source: Source,
    changes: Vec<(String, String)>,
    flags: Vec<String>,
) -> PyResult<String> {
    source.measured(py, (edits(&changes), flags), |scene, cuvette| {
        Ok(serde_json::json!(cuvette.exchange(&scene.crops[0].species)?).to_string())
    })
}

/// Its response curves, as CSV and as SVG.
#[pyfunction]
pub(super) fn leaf_curves(
    py: Python,
    source: Source,
    changes: Vec<(String, String)>,
    flags: Vec<String>,
) -> PyResult<(String, String)> {
    source.measured(py, (edits(&changes), flags), |scene, cuvette| {
        let curves = Curves::of(&scene.crops[0].species, cuvette)?;
        Ok((curves.table(), curves.figure(&scene.species_name(0))))
    })
}

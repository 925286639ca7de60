//! `light` and `check` on a user's arrays.

use crownshy_base::error::{Error, Result};
use crownshy_formats::obj::Model;
use crownshy_sim::run::{audit::crossing_pairs, lighting::Budget};
use glam::DVec3;
use pyo3::prelude::*;

use super::{calls::detached, parsed};
use crate::cli::{Tile, light::Lighting};

/// Rows of little-endian numbers of eight bytes.
fn rows<const N: usize, T>(bytes: &[u8], read: fn([u8; 8]) -> T) -> impl Iterator<Item = [T; N]> {
    bytes.as_chunks::<8>().0.as_chunks::<N>().0.iter().map(move |row| row.map(read))
}

fn model(positions: &[u8], triangles: &[u8]) -> Result<Model> {
    let positions = rows(positions, f64::from_le_bytes).map(DVec3::from).collect();
    Model::of_triangles(positions, &Vec::from_iter(rows(triangles, i64::from_le_bytes)))
        .map_err(|problem| Error::input("mesh", problem))
}

/// The JSON of `crownshy light`.
#[pyfunction]
pub(super) fn light(py: Python, positions: &[u8], triangles: &[u8], flags: Vec<String>) -> PyResult<String> {
    let (positions, triangles) = (positions.to_vec(), triangles.to_vec());
    detached(py, move || {
        let budget = Budget::of(&model(&positions, &triangles)?, &parsed::<Lighting>(flags)?.conditions()?)?;
        Ok(serde_json::json!(budget).to_string())
    })
}

/// The names of the parts that cross.
#[pyfunction]
pub(super) fn check(
    py: Python,
    positions: &[u8],
    triangles: &[u8],
    flags: Vec<String>,
) -> PyResult<Vec<[String; 2]>> {
    let (positions, triangles) = (positions.to_vec(), triangles.to_vec());
    detached(py, move || {
        let model = model(&positions, &triangles)?;
        let pairs = crossing_pairs(&model, None, parsed::<Tile>(flags)?.period())?;
        Ok(pairs.into_iter().map(|pair| pair.map(|part| model.parts[part as usize].name.clone())).collect())
    })
}

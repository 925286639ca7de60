//! A soil's profile, from DSSAT's .SOL format or from a table of layers.

pub(crate) mod columns;
mod dssat;
pub(crate) mod table;

use std::{collections::BTreeMap, path::Path};

use crownshy_base::{
    Files,
    error::{Error, Result, excerpt},
};

use super::table::listed;
use crate::decoding;

const FILE_LIMIT_MIB: u64 = 256;

// Values go by the names that a scene has for them, and are in its units.
pub const BOTTOM: &str = "bottom_m";
pub const WILTING_POINT: &str = "wilting_point";
pub const FIELD_CAPACITY: &str = "field_capacity";
pub const SATURATION: &str = "saturation";
pub const BULK_DENSITY: &str = "bulk_density_g_cm3";
pub const CARBON: &str = "organic_carbon_percent";
pub const ROOT_PREFERENCE: &str = "root_preference";
pub const CURVE_NUMBER: &str = "runoff_curve_number";
const REQUIRED: [&str; 4] = [BOTTOM, WILTING_POINT, FIELD_CAPACITY, SATURATION];
/// A table that lacks some of those may have these two.
pub const SAND: &str = "sand_percent";
pub const CLAY: &str = "clay_percent";
/// Van Bemmelen's factor.
pub const CARBON_IN_ORGANIC_MATTER: f64 = 0.58;

/// This and all below it mark a value that was not measured.
const MISSING: f64 = -99.0;

#[derive(Default)]
pub struct Row {
    pub line: usize,
    pub values: BTreeMap<&'static str, f64>,
}

#[derive(Default)]
pub struct Profile {
    pub surface: Row,
    /// At least one, each with the required values, or with its bottom, sand and clay.
    pub layers: Vec<Row>,
    /// What the file calls each value.
    pub headings: BTreeMap<&'static str, String>,
    pub warnings: Vec<String>,
}

/// `id` picks one of several profiles.
pub fn read(files: &dyn Files, path: &Path, id: Option<&str>) -> Result<Profile> {
    let bytes = decoding::read_bytes(files, path, FILE_LIMIT_MIB)?;
    if dssat::is_its_format(path, &bytes) {
        dssat::read(path, &decoding::read_text(files, path, FILE_LIMIT_MIB)?, id)
    } else {
        table::read(path, &bytes, id)
    }
}

/// The one of a file's `ids` that is meant. There is at least one, and they may repeat.
fn choose<'a>(path: &Path, ids: impl Iterator<Item = &'a str>, wanted: Option<&str>) -> Result<&'a str> {
    let ids: BTreeMap<String, &str> = ids.map(|id| (id.to_ascii_lowercase(), id)).collect();
    let (count, all) = (ids.len(), listed(ids.values().copied()));
    let found = match wanted {
        None => ids.values().next().filter(|_| count == 1),
        Some(wanted) => ids.get(&wanted.trim().to_ascii_lowercase()),
    };
    let problem = || match wanted.map(excerpt) {
        None => format!("there are {count} profiles: {all}; name one with `profile`"),
        Some(wanted) if all.is_empty() => {
            format!("there is no profile {wanted}; the table has no column `profile` to name any")
        }
        Some(wanted) => format!("there is no profile {wanted}; it has {all}"),
    };
    found.copied().ok_or_else(|| Error::input(path.display(), problem()))
}

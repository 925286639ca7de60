//! What a file is for.

use crownshy_config::Scene;
use crownshy_formats::{
    measurements::Measurements,
    obj::{is_model_path, serves_a_model},
    soil, weather,
};
use crownshy_sim::run::outputs::daily_observables;

use super::{Source, source::ends_in};
use crate::storage::saved_runs;

const TABLE_ENDINGS: [&str; 6] = ["csv", "tsv", "txt", "xlsx", "xls", "ods"];

/// Of files that come together, the first kind is opened first. It may name the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::viewer) enum Kind {
    SavedRun,
    Scene,
    Species,
    Model,
    Weather,
    Soil,
    Observations,
    /// A model's materials or pictures.
    Serving,
    Unknown,
}

impl Kind {
    /// As far as a file's ending or its first words tell.
    pub fn by_form(source: &Source) -> Option<Self> {
        let (files, path) = (&*source.host().files, &source.path);
        Some(match () {
            () if saved_runs::is_among(files, path) => Self::SavedRun,
            () if source.is_a_species() => Self::Species,
            () if ends_in(path, &["ron"]) => Self::Scene,
            () if is_model_path(path) => Self::Model,
            () if serves_a_model(path) => Self::Serving,
            () if ends_in(path, &["sol"]) => Self::Soil,
            () => return None,
        })
    }

    /// A table's columns tell what it is meant to be, so that a faulty one gets the right message.
    pub fn of(source: &Source, scene: &Scene) -> Self {
        let (files, path) = (&*source.host().files, &source.path);
        Self::by_form(source).unwrap_or_else(|| match () {
            () if Measurements::are_in(daily_observables(), files, path, scene.start(None)) => {
                Self::Observations
            }
            () if weather::is_in(files, path) => Self::Weather,
            () if soil::read(files, path, None).is_ok() => Self::Soil,
            () if ends_in(path, &TABLE_ENDINGS) => Self::Observations,
            () => Self::Unknown,
        })
    }
}

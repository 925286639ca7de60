//! Scenes and species: their schema, loading, overrides and saving.
//!
//! A scene is its RON text. Every edit is a `path = value` patch on that text, after which the
//! text is read again, so comments survive and all edits meet the same checks.

mod addresses;
mod colour;
mod curve;
mod document;
mod dotted_paths;
mod events;
mod lamps;
mod layout;
mod library;
mod named_files;
mod obstacles;
mod reference;
pub(crate) mod rules;
mod scene;
mod scene_settings;
pub(crate) mod schema;
#[cfg(feature = "viewer")]
pub(crate) mod sites;
pub(crate) mod soil;
pub(crate) mod species;
mod starters;
mod stay;
mod syntax;
#[cfg(test)]
mod tests;
mod tokens;
mod trackers;
mod values;
mod weather;
#[cfg(feature = "viewer")]
pub(crate) mod wording;
mod writing;

pub(crate) use colour::Colour;
pub(crate) use curve::Curve;
pub(crate) use document::{Document, Edit};
pub(crate) use events::{Action, Event, can_change_in_season};
pub(crate) use obstacles::Obstacles;
pub(crate) use reference::reference_page;
#[cfg(all(feature = "viewer", any(test, target_family = "wasm")))]
pub(crate) use scene::Parcel;
pub use scene::Scene;
pub(crate) use scene::{Ground, Models, PackedFile};
pub(crate) use scene_settings::{Collisions, LightModel, Planting, SceneSettings};
pub(crate) use species::Species;
pub(crate) use starters::{scene_starter, species_starter};
pub(crate) use values::as_written;
pub(crate) use weather::Weather;
pub(crate) use writing::to_ron;
#[cfg(feature = "viewer")]
pub(crate) use {
    library::{built_in_scenes, built_in_species},
    obstacles::UpAxis,
    scene::{Alteration, Baseline, Contrast, Stand},
};

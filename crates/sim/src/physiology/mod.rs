//! The rules of growth, as plain functions over plain values. `day/` feeds them from the components.

pub mod allometry;
pub(crate) mod buds;
pub(crate) mod canopy;
pub mod changes;
pub(crate) mod climate;
pub(crate) mod climbing;
mod course;

pub(crate) mod allocation;
pub(crate) mod fruit_set;
pub mod leaf;
pub mod nitrogen;
pub(crate) mod organ_types;
pub(crate) mod organogenesis;
pub(crate) mod phenology;
pub mod photosynthesis;
pub(crate) mod posture;
pub mod regrowth;
pub(crate) mod rooting;
pub(crate) mod senescence;
pub(crate) mod shade;
pub mod stage;
mod steering;
pub(crate) mod temperature;
pub mod tint;
pub(crate) mod transplant;
pub mod waiting;
pub(crate) mod wanted_form;
pub mod water;

//! The rules of growth, as plain functions over plain values. `day/` feeds them from the components.

pub mod allometry;
pub mod buds;
pub mod changes;
pub mod climbing;
mod course;

pub mod fruit_set;
pub mod nitrogen;
pub mod organ_types;
pub mod organogenesis;
pub mod phenology;
pub mod photosynthesis;
pub mod posture;
pub mod regrowth;
pub mod rooting;
pub mod senescence;
pub mod sharing;
pub mod stage;
mod steering;
pub mod temperature;
pub mod tint;
pub mod transplant;
pub mod waiting;
pub mod wanted_form;
pub mod water;

//! Plants as entities, and a day as a schedule of systems. Start at `schedule.rs`.

mod allometry;
mod chance;
mod figures;
mod form;
mod giving_way;
mod moulds;
mod organ;
mod phases;
mod phytomer;
mod plant;
mod posture;
mod schedule;
mod season;

pub use figures::{DayFigures, PlantFigures};
pub(crate) use form::Form;
pub(crate) use giving_way::Canopy;
pub(crate) use moulds::Skin;
pub use organ::OrganKind;
pub(crate) use organ::{Ageing, Biomass, Identity, OrganId, Role};
pub(crate) use phases::record::Record;
pub(crate) use plant::{Organs, Plant, Plants};
pub(crate) use schedule::{day, sow};
pub(crate) use season::{Halt, Season};

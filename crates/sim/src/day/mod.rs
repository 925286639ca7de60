//! A day as systems, which feed the rules of `physiology/` and the solver of `giving_way/` from the
//! components. Start at `schedule.rs`.

mod assimilate;
mod branches;
mod commit;
mod cut;
mod develop;
mod figures;
mod give_way;
mod light;
mod limits;
mod queries;
mod record;
mod revise;
mod schedule;
mod season;
mod shape;
mod shed;
mod shoot_light;
mod snapshot;
mod soil_figures;
mod sowing;
mod timings;
mod uptake;
mod weather;

pub use figures::{DayFigures, PlantFigures};
pub use give_way::{Encounters, rebuild_solver};
pub use limits::{MemoryBudget, Stop, StopReason};
pub use record::Record;
pub use revise::late_change_in;
pub use schedule::schedule;
pub use season::Season;
pub use snapshot::{OrganSnapshot, PlantSnapshot, Snapshot};
pub use soil_figures::{LayerFigures, NitrogenFigures, SoilFigures};
pub use sowing::sow;
pub use timings::Timings;

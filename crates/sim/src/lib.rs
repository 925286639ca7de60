//! The plants and their growth, on Bevy's ECS alone. Each module uses only those listed before it.
//!
//! `plant` (the components), `shapes`, `physiology`, `giving_way`, `day` (the systems) and `run`.

pub mod day;
pub mod giving_way;
pub mod physiology;
pub mod plant;
pub mod run;
pub mod shapes;

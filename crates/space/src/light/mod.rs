//! How much light plants catch. A `Transfer` follows from the geometry alone, by `projection` or by `beer_lambert`.
//! `Daylight` is a day's weather, which multiplies it.

pub mod bands;
pub mod beer_lambert;
mod daylight;
mod lattice;
pub mod projection;
pub mod sun;
pub mod tracer;
mod transfer;

pub use daylight::{
    BySource, Daylight, LAMPS, Moment, PAR_SHARE, PHOTONS_UMOL_J, SKY, SUN, SUN_POSITIONS, sun_positions,
};
pub use transfer::{Shadow, Transfer};

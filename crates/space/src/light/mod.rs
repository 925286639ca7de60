//! How much light plants catch.

mod balance;
pub mod beer_lambert;
mod daylight;
mod exposure;
pub mod sun;
pub mod tracer;

pub use balance::{Balance, Catch};
pub use daylight::{Daylight, MOMENTS, PAR_SHARE};
pub use exposure::{Exposure, LightResponse, PHOTONS_UMOL_J};

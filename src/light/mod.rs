//! How much light plants catch.

pub(crate) mod beer_lambert;
mod daylight;
mod exposure;
pub(crate) mod sun;
pub(crate) mod tracer;

pub(crate) use daylight::{Daylight, MOMENTS};
pub(crate) use exposure::{Exposure, LightResponse};

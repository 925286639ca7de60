//! How much light plants catch.

pub(crate) mod beer_lambert;
pub(crate) mod sun;
pub(crate) mod tracer;

/// The share of sunlight's energy that is photosynthetically active.
pub(crate) const PAR_SHARE: f64 = 0.5;

//! How much light plants catch.

pub(crate) mod beer_lambert;
pub(crate) mod sun;

/// The share of sunlight's energy that is photosynthetically active.
pub(crate) const PAR_SHARE: f64 = 0.5;

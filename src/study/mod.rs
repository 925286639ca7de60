//! Questions that are put to runs.

mod chart;
pub(crate) mod comparison;

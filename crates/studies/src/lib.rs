//! Questions that are put to runs: comparisons, sweeps, design and calibration.

pub mod chart;
pub mod comparison;
pub mod imaging;
pub mod leaf_curves;
pub mod run_plots;

// A study keeps its runs in a folder, which a browser does not have.
#[cfg(not(target_family = "wasm"))]
pub mod calibration;
#[cfg(not(target_family = "wasm"))]
pub mod design;
#[cfg(not(target_family = "wasm"))]
pub mod listing;
#[cfg(not(target_family = "wasm"))]
mod report;
#[cfg(not(target_family = "wasm"))]
pub mod results;
#[cfg(not(target_family = "wasm"))]
mod scaling;
#[cfg(not(target_family = "wasm"))]
pub mod search;
#[cfg(not(target_family = "wasm"))]
pub mod sizing;
#[cfg(not(target_family = "wasm"))]
mod statistics;
#[cfg(not(target_family = "wasm"))]
pub mod store;
#[cfg(not(target_family = "wasm"))]
pub mod sweep;
#[cfg(not(target_family = "wasm"))]
pub mod warnings;
#[cfg(not(target_family = "wasm"))]
pub mod years;

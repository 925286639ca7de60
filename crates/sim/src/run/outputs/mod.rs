//! What a run reports. The daily outputs are declared by their processes, and the others here.

mod observed;
#[cfg(test)]
mod observed_tests;
mod reference;
pub(super) mod rows;
pub(super) mod seasons;
mod summary;

use std::sync::LazyLock;

pub use observed::{daily_observables, observable, observables};
pub use reference::{descriptions, reference_page};
pub use summary::Summary;

use crate::{day::BUILT_IN, process::DailyOutput};

/// Those of the built-in processes, in the order of their columns.
pub static DAILY: LazyLock<Vec<&DailyOutput>> = LazyLock::new(|| BUILT_IN.outputs());

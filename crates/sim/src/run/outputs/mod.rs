//! What a run reports. The daily outputs are declared by their processes, and the others here.

#[cfg(test)]
mod observed_tests;
mod reference;
pub(super) mod rows;
pub(super) mod seasons;
mod summary;

use std::sync::LazyLock;

use crownshy_formats::measurements::Observable;
pub use reference::{descriptions, reference_page};
pub use summary::Summary;

use crate::{
    day::BUILT_IN,
    process::{DailyOutput, DayFigures},
};

/// Those of the built-in processes, in the order of their columns.
pub static DAILY: LazyLock<Vec<&DailyOutput>> = LazyLock::new(|| BUILT_IN.outputs());

static OBSERVED: LazyLock<(Vec<&DailyOutput>, Vec<Observable>)> = LazyLock::new(|| {
    let mut all = Vec::from_iter(DAILY.iter().filter_map(|&output| Some((output, output.observed.clone()?))));
    all.sort_by_key(|(_, (rank, _))| *rank);
    all.into_iter().map(|(output, (_, observable))| (output, observable)).unzip()
});

/// The daily outputs that users may have measured.
pub fn observables() -> &'static [Observable] {
    &OBSERVED.1
}

/// A day's value of one of those, by its index.
pub fn observable(index: usize, day: &DayFigures) -> Option<f64> {
    OBSERVED.0[index].value(day)
}

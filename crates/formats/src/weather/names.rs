//! What providers' headings leave unsaid.

use std::sync::LazyLock;

use super::variables::{MESONET_SUNLIGHT, Variable};
use crate::table::Vocabulary;

pub(super) static NAMES: LazyLock<Vocabulary<Variable>> = LazyLock::new(|| {
    let fillers = &["air", "daily", "hourly", "avg", "average", "mean", "tot", "total", "sum", "2m", "24h"];
    Vocabulary::new(fillers, Variable::ALL.iter().map(|&own| (own, own.dimension(), own.declared().headings)))
});

/// A temperature with one of these in its name is the air's.
pub(super) const OF_THE_AIR: [&str; 3] = ["air", "2m", "drybulb"];

/// Units that a provider leaves unstated, and that are not the usual ones for the name.
pub(super) struct Custom {
    /// A table with any of these columns is the provider's.
    pub marks: &'static str,
    pub units: &'static [(&'static str, &'static str)],
}

pub(super) const CUSTOMS: [Custom; 2] = [
    Custom { marks: MESONET_SUNLIGHT, units: &[("low", "°F"), ("high", "°F"), ("precip", "in")] },
    Custom {
        marks: "temperatureair2mmin24h",
        units: &[("temperatureair2mmin24h", "K"), ("temperatureair2mmax24h", "K")],
    },
];

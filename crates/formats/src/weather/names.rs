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
    /// Headings between blanks, and their unit.
    pub units: &'static [(&'static str, &'static str)],
}

/// The Mesonet's summaries of airports have this heading, and leave the height unsaid.
pub(super) const AIRPORT_WIND: (&str, f64) = ("avgwindspeedkts", 10.0);

pub(super) const CUSTOMS: [Custom; 8] = [
    Custom { marks: MESONET_SUNLIGHT, units: &[("low", "°F"), ("high", "°F"), ("precip", "in")] },
    Custom {
        marks: "temperatureair2mmin24h",
        units: &[("temperatureair2mmin24h", "K"), ("temperatureair2mmax24h", "K")],
    },
    Custom {
        marks: "solarradiationflux",
        units: &[
            ("dewpointtemperature2mmean dewpointtemperature2mmean24h", "K"),
            ("vapourpressuremean vapourpressuremean24h", "hPa"),
            ("windspeed10mmean windspeed10mmean24h", "m/s"),
        ],
    },
    // NASA POWER
    Custom { marks: "allskysfcswdwn t2mmin t2m", units: &[("ws2m ws10m ws50m", "m/s")] },
    // APSIM, and SILO's own layouts.
    Custom { marks: "radn", units: &[("vp", "hPa"), ("wind windspeed", "m/s")] },
    Custom { marks: "vpsource maxtempsource rhtmax etshortcrop", units: &[("vp", "hPa")] },
    // Daymet
    Custom { marks: "dayl dayls", units: &[("vp", "Pa")] },
    // PCSE
    Custom { marks: "irrad", units: &[("vap", "kPa"), ("wind", "m/s")] },
];

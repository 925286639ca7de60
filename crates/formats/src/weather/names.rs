//! The names and units that providers of weather give their columns.

use crate::table::{Vocabulary, units::Dimension};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Quantity {
    Tmin,
    Tmax,
    /// At a moment, or the mean of a row's interval.
    Temperature,
    Srad,
    Sunshine,
    DayLength,
    Rain,
}

use Quantity::{DayLength, Rain, Srad, Sunshine, Temperature, Tmax, Tmin};

impl Quantity {
    pub(super) fn dimension(self) -> Dimension {
        match self {
            Tmin | Tmax | Temperature => Dimension::Temperature,
            Srad => Dimension::Sunlight,
            Sunshine | DayLength => Dimension::Duration,
            Rain => Dimension::Rain,
        }
    }
}

/// Names are spelt as `Vocabulary::meaning` leaves them: `temperature_2m_max` is `maxtemp`.
pub(super) const NAMES: Vocabulary<Quantity> = Vocabulary {
    fillers: &["air", "daily", "hourly", "avg", "average", "mean", "tot", "total", "sum", "2m", "24h"],
    dimension: Quantity::dimension,
    terms: &[
        // Ours and Daymet's, APSIM's, SILO's and Open-Meteo's, NASA POWER's, Campbell's, and others.
        (Tmin, "tmin mint mintemp mint2m minairt minairtemp tempmin airtempmin minta mintair lowtemp", "°C"),
        (Tmax, "tmax maxt maxtemp maxt2m maxairt maxairtemp tempmax airtempmax maxta maxtair hightemp", "°C"),
        (Temperature, "temp t2m airt airtemp tair ta t tavg tmean drybulb drybulbtemp", "°C"),
        (Srad, "srad radn radiation rad", "MJ/m2"),
        (Sunshine, "sunshine sunshineduration sunhours sun ssd brightsunshine hoursofsunshine", "h"),
        (DayLength, "dayl", "s"),
        (Rain, "precipitation rain prcp precip rainfall prectotcorr prectot prec ppt", "mm"),
        // These come in several units, so the file must say which.
        (Srad, "allskysfcswdwn shortwaveradiation solarradiation globalradiation solarrad solrad solar", ""),
        (
            Srad,
            "slr slrtf slrfd irradiance irradiation solarirradiance ghi globalhorizontalirradiance rs swin",
            "",
        ),
        (Tmin, "low", ""),
        (Tmax, "high", ""),
        // PCSE
        (Srad, "irrad", "kJ/m2"),
        // AgERA5
        (Tmin, "mintempnighttime", "K"),
        (Tmax, "maxtempdaytime", "K"),
        (Srad, "solarradiationflux", "J/m2"),
        (Rain, "precipitationflux", "mm"),
        // Iowa Environmental Mesonet
        (Srad, MESONET_SUNLIGHT, "MJ/m2"),
    ],
};

/// A temperature with one of these in its name is the air's.
pub(super) const OF_THE_AIR: [&str; 3] = ["air", "2m", "drybulb"];

const MESONET_SUNLIGHT: &str = "era5landsrad powersrad merrasrad narrsrad hrrrsrad";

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

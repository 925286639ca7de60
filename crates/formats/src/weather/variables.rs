//! The weather's variables, each declared once for every reader, for a scene's own weather and for the tables.

use std::ops::{Index, IndexMut};

use crate::table::units::Dimension;

pub struct Declaration {
    /// In a scene, in our own tables and in `daily.csv`.
    pub name: &'static str,
    pub unit: &'static str,
    pub meaning: &'static str,
    /// What the panel calls it.
    pub label: &'static str,
    /// What a warning calls it.
    pub noun: &'static str,
    pub dimension: Dimension,
    /// What a recorded day can have.
    pub range: [f64; 2],
    /// What a sound instrument can show, if that differs. A reading beyond `range` is brought back to it.
    pub(super) readable: Option<[f64; 2]>,
    /// The most that a scene can state for a mean day, if that is less.
    pub most_typical: Option<f64>,
    /// Whether the parts of a day add up to it. Otherwise it is their mean.
    pub is_total: bool,
    /// Whether a day that lacks it has an estimate.
    pub(super) is_estimated: bool,
    /// The optional variable that a file may give it in place of.
    pub(super) stands_for: Option<Variable>,
    /// What every growth chamber records.
    pub in_chamber: Option<f64>,
    /// The headings of tables, as `Vocabulary::meaning` spells them, with the unit that they imply. Earlier ones are preferred.
    pub headings: &'static [(&'static str, &'static str)],
    /// Its column in each fixed format, and its unit there. Numbered columns count from 0, and blanks part other names.
    pub dssat: Option<(&'static str, &'static str)>,
    pub(super) cabo: Option<(usize, &'static str)>,
    pub(super) epw: Option<(usize, &'static str)>,
}

const fn variable(
    name: &'static str,
    unit: &'static str,
    dimension: Dimension,
    meaning: &'static str,
) -> Declaration {
    Declaration {
        name,
        unit,
        meaning,
        label: "",
        noun: name,
        dimension,
        range: [0.0, f64::MAX],
        readable: None,
        most_typical: None,
        is_total: false,
        is_estimated: false,
        stands_for: None,
        in_chamber: None,
        headings: &[],
        dssat: None,
        cabo: None,
        epw: None,
    }
}

macro_rules! variables {
    (basic { $($basic:ident = $of_basic:expr;)* } optional { $($optional:ident = $of_optional:expr;)* }) => {
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub enum Variable { $($basic,)* $($optional,)* }

        impl Variable {
            pub const ALL: &[Self] = &[$(Self::$basic,)* $(Self::$optional,)*];
            pub const OPTIONAL: &[Self] = &[$(Self::$optional,)*];

            pub const fn declared(self) -> &'static Declaration {
                match self {
                    $(Self::$basic => const { &$of_basic },)*
                    $(Self::$optional => const { &$of_optional },)*
                }
            }

            /// What a scene's `weather_columns` calls it.
            pub fn choice(self) -> &'static str {
                match self { $(Self::$basic => stringify!($basic),)* $(Self::$optional => stringify!($optional),)* }
            }
        }
    };
}

const AIR_C: [f64; 2] = [-70.0, 60.0];
/// Sensors overshoot in fog. Less than this is a fraction, or a zero that fills a gap.
const READABLE_PERCENT: [f64; 2] = [1.5, 110.0];
/// The Iowa Environmental Mesonet's.
pub(super) const MESONET_SUNLIGHT: &str = "era5landsrad powersrad merrasrad narrsrad hrrrsrad";

// Headings are ours and Daymet's, APSIM's, SILO's and Open-Meteo's, NASA POWER's, Campbell's, PCSE's and AgERA5's.
variables! {
    // What every day needs, and what a table may give in its place.
    basic {
        Tmin = Declaration {
            label: "Night low",
            range: AIR_C,
            headings: &[
                ("tmin mint mintemp mint2m minairt minairtemp tempmin airtempmin minta mintair lowtemp", "°C"),
                ("low", ""),
                ("mintempnighttime", "K"),
            ],
            dssat: Some(("TMIN", "°C")),
            cabo: Some((4, "°C")),
            ..variable("tmin_c", "°C", Dimension::Temperature, "The lowest air temperature of the day.")
        };
        Tmax = Declaration {
            label: "Daytime high",
            range: AIR_C,
            headings: &[
                ("tmax maxt maxtemp maxt2m maxairt maxairtemp tempmax airtempmax maxta maxtair hightemp", "°C"),
                ("high", ""),
                ("maxtempdaytime", "K"),
            ],
            dssat: Some(("TMAX", "°C")),
            cabo: Some((5, "°C")),
            ..variable("tmax_c", "°C", Dimension::Temperature, "The highest air temperature of the day.")
        };
        Temperature = Declaration {
            headings: &[("temp t2m airt airtemp tair ta t tavg tmean drybulb drybulbtemp", "°C")],
            epw: Some((6, "°C")),
            ..variable(
                "temperature_c",
                "°C",
                Dimension::Temperature,
                "The air temperature, in a table with a row every three hours or more often.",
            )
        };
        Srad = Declaration {
            label: "Sunlight a day",
            range: [0.0, 50.0],
            is_total: true,
            headings: &[
                ("srad radn radiation rad", "MJ/m2"),
                // These come in several units, so the file must say which.
                ("allskysfcswdwn shortwaveradiation solarradiation globalradiation solarrad solrad solar", ""),
                ("slr slrtf slrfd irradiance irradiation solarirradiance ghi globalhorizontalirradiance rs swin", ""),
                ("irrad", "kJ/m2"),
                ("solarradiationflux", "J/m2"),
                (MESONET_SUNLIGHT, "MJ/m2"),
            ],
            dssat: Some(("SRAD", "MJ/m2")),
            cabo: Some((3, "kJ/m2")),
            epw: Some((13, "W/m2")),
            ..variable("srad_mj_m2", "MJ/m²", Dimension::Sunlight, "The day's global radiation on level ground.")
        };
        Sunshine = Declaration {
            headings: &[("sunshine sunshineduration sunhours sun ssd brightsunshine hoursofsunshine", "h")],
            ..variable("sunshine_h", "h", Dimension::Duration, "The duration of sunshine.")
        };
        DayLength = Declaration {
            headings: &[("dayl", "s")],
            ..variable("dayl_h", "h", Dimension::Duration, "The daylight over which Daymet averages its radiation.")
        };
        VapourPressure = Declaration {
            range: [0.001, 10.0],
            stands_for: Some(Variable::Humidity),
            headings: &[
                ("vapour vapor vapourpressure vaporpressure actualvapourpressure actualvaporpressure", ""),
                ("vp vap vapr ea", ""),
            ],
            dssat: Some(("VAPR VPRS", "kPa")),
            cabo: Some((6, "kPa")),
            ..variable("vapour_kpa", "kPa", Dimension::Pressure, "The air's vapour pressure, in place of humidity.")
        };
        DewPoint = Declaration {
            range: AIR_C,
            stands_for: Some(Variable::Humidity),
            headings: &[("dewpoint dewpointtemp tdew t2mdew dewp dewpt dwp td", "°C")],
            dssat: Some(("DEWP TDEW", "°C")),
            epw: Some((7, "°C")),
            ..variable("dew_point_c", "°C", Dimension::Temperature, "The dew point, in place of humidity.")
        };
        HumidityMax = Declaration {
            range: [0.0, 100.0],
            readable: Some(READABLE_PERCENT),
            stands_for: Some(Variable::Humidity),
            headings: &[
                ("maxrh rhmax maxrelativehumidity maxrelhumidity maxhumidity maxderivedrelativehumidity", "%"),
                ("rhmint rhtmin", "%"),
            ],
            ..variable(
                "rh_max_percent",
                "%",
                Dimension::Humidity,
                "The day's highest relative humidity, or that at its lowest temperature.",
            )
        };
        HumidityMin = Declaration {
            range: [0.0, 100.0],
            readable: Some(READABLE_PERCENT),
            stands_for: Some(Variable::Humidity),
            headings: &[
                ("minrh rhmin minrelativehumidity minrelhumidity minhumidity minderivedrelativehumidity", "%"),
                ("rhmaxt rhtmax", "%"),
            ],
            ..variable(
                "rh_min_percent",
                "%",
                Dimension::Humidity,
                "The day's lowest relative humidity, or that at its highest temperature.",
            )
        };
    }
    // A run can do without these, so a faulty value is only a missing one.
    optional {
        Rain = Declaration {
            label: "Rain a day",
            noun: "rain",
            // Above the most that any gauge has caught in a day.
            range: [0.0, 2000.0],
            most_typical: Some(200.0),
            is_total: true,
            in_chamber: Some(0.0),
            headings: &[
                ("precipitation rain prcp precip rainfall prectotcorr prectot prec ppt", "mm"),
                ("precipitationflux", "mm"),
            ],
            dssat: Some(("RAIN", "mm")),
            cabo: Some((8, "mm")),
            epw: Some((33, "mm")),
            ..variable("rain_mm", "mm", Dimension::Rain, "Rain and melted snow, which a soil needs.")
        };
        Humidity = Declaration {
            label: "Humidity",
            noun: "humidity",
            range: [0.0, 100.0],
            readable: Some(READABLE_PERCENT),
            is_estimated: true,
            headings: &[("rh rh2m rhmean rhavg relativehumidity relhumidity relhum relh rhum percentrh humidity", "%")],
            dssat: Some(("RHUM RH2M", "%")),
            epw: Some((8, "%")),
            ..variable("rh_percent", "%", Dimension::Humidity, "The day's mean relative humidity.")
        };
        Wind = Declaration {
            label: "Wind",
            noun: "wind",
            // Above the windiest day on the coast of Antarctica.
            range: [0.0, 50.0],
            most_typical: Some(20.0),
            is_estimated: true,
            headings: &[
                ("wind windspeed windspd windvelocity wspd ws windrun", ""),
                ("u2 wsmsswvt", "m/s"),
                ("wsmphswvt", "mph"),
            ],
            dssat: Some(("WIND", "km/d")),
            cabo: Some((7, "m/s")),
            epw: Some((21, "m/s")),
            ..variable("wind_m_s", "m/s", Dimension::Speed, "The day's mean wind speed, 2 m above the ground.")
        };
    }
}

impl Variable {
    /// Those of which no day may lack one.
    pub const NEEDED: [Self; 3] = [Self::Tmin, Self::Tmax, Self::Srad];

    pub fn name(self) -> &'static str {
        self.declared().name
    }

    pub(super) fn dimension(self) -> Dimension {
        self.declared().dimension
    }

    pub(super) fn readable(self) -> [f64; 2] {
        self.declared().readable.unwrap_or(self.declared().range)
    }

    /// The variable of a day that it gives: itself, or the one that it stands for.
    pub(super) fn serves(self) -> Self {
        self.declared().stands_for.unwrap_or(self)
    }

    /// Itself, and those that stand for it.
    pub(super) fn sources(self) -> impl Iterator<Item = Self> {
        let others = Self::ALL.iter().copied().filter(move |other| other.declared().stands_for == Some(self));
        [self].into_iter().chain(others)
    }

    /// Whether a run has an estimate in its place. Such a variable has no say in whether a file can be read.
    pub fn is_estimated(self) -> bool {
        self.serves().declared().is_estimated
    }

    /// How a warning starts that says why a file's values of it are not used.
    pub fn left_out(self) -> String {
        format!("the {} is left out", self.declared().noun)
    }
}

/// Something of each optional variable.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Optional<T>(pub [T; Variable::OPTIONAL.len()]);

impl<T> Optional<T> {
    pub fn from_fn(mut of: impl FnMut(Variable) -> T) -> Self {
        Self(std::array::from_fn(|index| of(Variable::OPTIONAL[index])))
    }
}

impl Optional<bool> {
    pub(super) fn or(self, other: Self) -> Self {
        Self::from_fn(|variable| self[variable] || other[variable])
    }
}

impl<T> Index<Variable> for Optional<T> {
    type Output = T;

    fn index(&self, variable: Variable) -> &T {
        &self.0[variable as usize - Variable::OPTIONAL[0] as usize]
    }
}

impl<T> IndexMut<Variable> for Optional<T> {
    fn index_mut(&mut self, variable: Variable) -> &mut T {
        &mut self.0[variable as usize - Variable::OPTIONAL[0] as usize]
    }
}

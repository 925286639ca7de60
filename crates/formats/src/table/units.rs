//! The units that tables state, and their worth in ours.

use super::spelling::words;

pub(crate) const DAY_S: f64 = 86_400.0;
const HOUR_S: f64 = 3600.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Dimension {
    /// In °C.
    Temperature,
    /// In MJ/m².
    Sunlight,
    /// In mm.
    Rain,
    /// In %.
    Humidity,
    /// In kPa.
    Pressure,
    /// In m/s.
    Speed,
    /// In hours.
    Duration,
    /// In g/m².
    MassPerArea,
    /// In m.
    Length,
    /// In m².
    Area,
    /// In degrees.
    Angle,
    Share,
    AreaRatio,
    Count,
}

/// Spellings, as `plain` leaves them, and the factor.
type Spellings = &'static [(&'static str, f64)];

const ENERGIES_MJ: Spellings = &[
    ("mj megajoules", 1.0),
    ("kj", 1e-3),
    ("j joules", 1e-6),
    ("kwh kwhr", 3.6),
    ("wh whr", 0.0036),
    ("ly langley langleys calcm2", 0.04184),
    ("jcm2", 0.01),
];
const POWERS_MJ_S: Spellings = &[("w watt watts", 1e-6), ("kw", 1e-3)];
const DEPTHS_MM: Spellings = &[
    ("mm millimeters millimetres kgm2 lm2", 1.0),
    ("01mm m3ha m3ha1", 0.1),
    ("cm", 10.0),
    ("m", 1000.0),
    ("in inch inches acinac acreinacre acreinchesacre", 25.4),
];
const PERIODS_S: Spellings = &[("day day1 d d1", DAY_S), ("hour hr hr1 h h1", HOUR_S), ("s s1", 1.0)];
const HUMIDITIES_PERCENT: Spellings = &[("percent pct percentrh", 1.0), ("01 fraction frac ratio", 100.0)];
const PRESSURES_KPA: Spellings = &[
    ("kpa kilopascals", 1.0),
    ("hpa hectopascals mb mbar millibar millibars", 0.1),
    ("pa pascals", 0.001),
    ("mmhg", 0.133_322),
];
const MILE_M: f64 = 1609.344;
const SPEEDS_M_S: Spellings = &[
    ("ms ms1 mps msec meterssecond metressecond", 1.0),
    ("01ms", 0.1),
    ("kmh kmh1 kmhr kmhour kph kmph kilometershour kilometreshour", 1000.0 / HOUR_S),
    ("kmd kmd1 kmday kmday1", 1000.0 / DAY_S),
    ("mph mih mileshour", MILE_M / HOUR_S),
    ("milesday miday", MILE_M / DAY_S),
    ("kn kt kts knot knots", 1852.0 / HOUR_S),
];
const DURATIONS_H: Spellings = &[
    ("h hr hrs hour hours", 1.0),
    ("01h", 0.1),
    ("min minutes", 1.0 / 60.0),
    ("s sec seconds", 1.0 / HOUR_S),
];
const MASSES_G_M2: Spellings = &[
    ("gm2 gsqm gnm2", 1.0),
    ("kgm2", 1000.0),
    ("kgha kgha1 kgnha kgnha1", 0.1),
    ("dtha dtha1 qha qha1", 10.0),
    ("tha tha1 tonnesha tonneha mgha mgha1", 100.0),
    ("lbac lbac1 lbsac lbacre lbsacre lbnac lbsnac lbnacre lbsnacre", 0.112_085_116),
];
const LENGTHS_M: Spellings = &[
    ("m meter meters metre metres", 1.0),
    ("cm", 0.01),
    ("mm", 0.001),
    ("um", 1e-6),
    ("in inch inches", 0.0254),
    ("ft feet", 0.3048),
];
const AREAS_M2: Spellings = &[("m2", 1.0), ("dm2", 0.01), ("cm2 sqcm", 1e-4), ("mm2", 1e-6)];
const ANGLES_DEG: Spellings =
    &[("deg degree degrees o", 1.0), ("rad radian radians", 180.0 / std::f64::consts::PI)];
const SHARES: Spellings = &[
    ("1 01 share fraction ratio unitless dimensionless m3m3 cm3cm3 vv", 1.0),
    ("percent pct volpercent percentvol percentvv", 0.01),
];
const AREA_RATIOS: Spellings = &[("1 m2m2 cm2cm2 haha haha1 ratio index unitless dimensionless", 1.0)];
const COUNTS: Spellings =
    &[("1 n no count number nodes leaves plant plant1 noplant nodesplant leavesplant unitless", 1.0)];

fn look_up(spellings: Spellings, text: &str) -> Option<f64> {
    spellings.iter().find(|(names, _)| names.split(' ').any(|name| name == text)).map(|found| found.1)
}

impl Dimension {
    /// Those that tell a row of units. `Rad` may as well be a name for sunlight.
    const TELLING: [Self; 13] = [
        Self::Temperature,
        Self::Sunlight,
        Self::Rain,
        Self::Humidity,
        Self::Pressure,
        Self::Speed,
        Self::Duration,
        Self::MassPerArea,
        Self::Length,
        Self::Area,
        Self::Share,
        Self::AreaRatio,
        Self::Count,
    ];

    pub fn examples(self) -> &'static str {
        match self {
            Self::Temperature => "°C, °F or K",
            Self::Sunlight => "MJ/m2, kJ/m2, J/m2, J/cm2, kWh/m2, Wh/m2, W/m2 or langleys",
            Self::Rain => "mm, cm, m, in, kg/m2 or m3/ha",
            Self::Humidity => "%, or fraction",
            Self::Pressure => "kPa, hPa, mbar, Pa or mmHg",
            Self::Speed => "m/s, km/h, km/d, mph or knots",
            Self::Duration => "h, min or s",
            Self::MassPerArea => {
                "g/m2, kg/m2, kg/ha, t/ha or lb/ac, so multiply a mass per plant by the plants per m2"
            }
            Self::Length => "m, cm, mm, in or ft",
            Self::Area => "m2, cm2 or mm2",
            Self::Angle => "degrees or radians",
            Self::Share => "% or a fraction",
            Self::AreaRatio => "m2/m2",
            Self::Count => "a number per plant",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Unit {
    /// What the unit reads at our zero.
    zero: f64,
    factor: f64,
    /// The time that a rate refers to. Without one, a value is the whole amount of its row.
    period_s: Option<f64>,
}

impl Unit {
    pub const OURS: Self = Self { zero: 0.0, factor: 1.0, period_s: None };

    pub fn parse(text: &str, dimension: Dimension) -> Option<Self> {
        let is_degree_sign = matches!(text.trim(), "°" | "º");
        let mut words = words(text);
        words.retain(|word| !["per", "mean", "dry", "matter", "dm", "dw"].contains(&word.as_str()));
        let text = words.concat();
        let scaled =
            |spellings, text: &str| look_up(spellings, text).map(|factor| Self { factor, ..Self::OURS });
        let or_rate = |amount: &dyn Fn(&str) -> Option<Self>| {
            let mut periods =
                PERIODS_S.iter().flat_map(|(names, s)| names.split(' ').map(move |name| (name, *s)));
            let rate = |(name, period_s)| {
                let amount = amount(text.strip_suffix(name)?)?;
                Some(Self { period_s: Some(period_s), ..amount })
            };
            amount(&text).or_else(|| periods.find_map(rate))
        };
        let per_m2 = |spellings, text: &str| {
            ["", "m2", "sqm", "m"].iter().find_map(|area| scaled(spellings, text.strip_suffix(area)?))
        };
        match dimension {
            Dimension::Temperature => temperature(&text),
            Dimension::Sunlight => per_m2(POWERS_MJ_S, &text)
                .map(|power| Self { period_s: Some(1.0), ..power })
                .or_else(|| or_rate(&|text| per_m2(ENERGIES_MJ, text))),
            Dimension::Rain => or_rate(&|text| scaled(DEPTHS_MM, text)),
            Dimension::Humidity => scaled(HUMIDITIES_PERCENT, &text),
            Dimension::Pressure => scaled(PRESSURES_KPA, &text),
            Dimension::Speed => scaled(SPEEDS_M_S, &text),
            Dimension::Duration => or_rate(&|text| scaled(DURATIONS_H, text)),
            Dimension::MassPerArea => scaled(MASSES_G_M2, &text),
            Dimension::Length => scaled(LENGTHS_M, &text),
            Dimension::Area => scaled(AREAS_M2, &text),
            Dimension::Angle => scaled(ANGLES_DEG, if is_degree_sign { "deg" } else { &text }),
            Dimension::Share => scaled(SHARES, &text),
            Dimension::AreaRatio => scaled(AREA_RATIOS, &text),
            Dimension::Count => scaled(COUNTS, &text),
        }
    }

    /// A cell's number and its unit: this one, unless the cell has its own, as `12 mm` and `40%` do.
    pub(crate) fn or_own(self, cell: &str, dimension: Dimension) -> (&str, Self) {
        let own = cell
            .find(|c: char| c.is_alphabetic() || "°%".contains(c))
            .filter(|&at| at > 0)
            .and_then(|at| Some((cell[..at].trim_end(), Self::parse(&cell[at..], dimension)?)));
        own.unwrap_or((cell, self))
    }

    /// A value in our unit. A rate becomes the amount in `duration_s`.
    pub fn convert(self, value: f64, duration_s: f64) -> f64 {
        (value - self.zero) * self.factor * self.period_s.map_or(1.0, |period_s| duration_s / period_s)
    }

    pub(crate) fn times(self, factor: f64) -> Self {
        Self { factor: self.factor * factor, ..self }
    }

    /// Whether it is a rate per second, such as W/m².
    pub(crate) fn is_flux(self) -> bool {
        self.period_s == Some(1.0)
    }

    /// A column named for `mm` may say `mm/day` below.
    pub(super) fn agrees_with(self, other: Self) -> bool {
        let key = |unit: Self| (unit.zero, unit.factor, unit.is_flux());
        key(self) == key(other) && self.period_s.zip(other.period_s).is_none_or(|(a, b)| a == b)
    }
}

fn temperature(text: &str) -> Option<Unit> {
    let scale = ["degrees", "degree", "deg", "o"].iter().find_map(|sign| text.strip_prefix(sign));
    let (zero, factor) = match scale.unwrap_or(text) {
        "c" | "celsius" | "centigrade" => (0.0, 1.0),
        "01c" | "01degc" => (0.0, 0.1),
        "f" | "fahrenheit" => (32.0, 5.0 / 9.0),
        "k" | "kelvin" => (273.15, 1.0),
        _ => return None,
    };
    Some(Unit { zero, factor, period_s: None })
}

pub(super) fn is_known(text: &str) -> bool {
    Dimension::TELLING.into_iter().any(|dimension| Unit::parse(text, dimension).is_some())
}

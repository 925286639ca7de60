//! The values of a row, and how rows that are less than a day apart add up to days.

use std::{path::Path, rc::Rc};

use chrono::{Datelike, NaiveDate, NaiveDateTime};
use crownshy_space::light::sun;

use super::{
    DayWeather, Optional, Record,
    Variable::{self, DewPoint, Humidity, HumidityMax, HumidityMin, VapourPressure},
    air, summer_time,
};
use crate::{
    delimited::{is_blank, number},
    table::units::Unit,
};

/// Covers the marks of every format: -99, -99.9, -999 and a logger's -7999.
const MISSING_AT_OR_BELOW: f64 = -99.0;
/// No optional variable has these values, though others can, and a pressure in Pa.
const MISSING_MARKS: [f64; 3] = [999.0, 999.9, 999.99];
/// EPW's mark for a temperature.
const NO_DEW_POINT: f64 = 99.9;
/// Well above the sun's own 1361 W/m², which the edge of a cloud can add to for a moment.
const MOST_FLUX_MJ_M2_S: f64 = 2000e-6;
/// Near the poles, refraction shows the sun for this much longer than geometry does.
const REFRACTION_H: f64 = 2.0;
pub(super) const DAY_S: i64 = 86_400;

/// What was recorded over a day or a part of one.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Values {
    pub tmin_c: f64,
    pub tmax_c: f64,
    pub srad_mj_m2: f64,
    pub optional: Optional<Option<f64>>,
    /// It gives the humidity where none is stated, once the day's temperatures are known.
    vapour_kpa: Option<f64>,
}

impl Values {
    /// `read` gives the row's optional variables, and those that stand for them.
    pub fn new([tmin_c, tmax_c, srad_mj_m2]: [f64; 3], read: impl Fn(Variable) -> Option<f64>) -> Self {
        let vapour_kpa = read(VapourPressure)
            .or_else(|| read(DewPoint).map(air::saturation_kpa))
            .or_else(|| air::vapour_of_extremes_kpa([tmin_c, tmax_c], [HumidityMax, HumidityMin].map(&read)));
        Self { tmin_c, tmax_c, srad_mj_m2, optional: Optional::from_fn(read), vapour_kpa }
    }

    pub fn with_sunlight(self, srad_mj_m2: f64) -> Self {
        Self { srad_mj_m2, ..self }
    }

    pub fn day(mut self, is_recorded: Optional<bool>) -> DayWeather {
        self.optional[Humidity] = self.optional[Humidity]
            .or_else(|| air::humidity_percent(self.vapour_kpa?, self.tmin_c, self.tmax_c));
        let optional = Optional::from_fn(|variable| {
            let [low, high] = variable.declared().range;
            self.optional[variable].filter(|value| is_recorded[variable] && (low..=high).contains(value))
        });
        DayWeather { optional, is_recorded, ..DayWeather::new(self.tmin_c, self.tmax_c, self.srad_mj_m2) }
    }

    pub fn needed(self) -> [f64; 3] {
        [self.tmin_c, self.tmax_c, self.srad_mj_m2]
    }

    /// Without the optional values in which two rows of one date differ.
    pub fn agreed_with(self, other: Self) -> Self {
        let agreed = |variable| self.optional[variable].filter(|&own| other.optional[variable] == Some(own));
        let vapour_kpa = self.vapour_kpa.filter(|&own| other.vapour_kpa == Some(own));
        Self { optional: Optional::from_fn(agreed), vapour_kpa, ..self }
    }

    /// For a day that a calendar lacks, on which nothing falls.
    pub fn repeated(self) -> Self {
        let repeated = |variable: Variable| {
            if variable.declared().is_total { Some(0.0) } else { self.optional[variable] }
        };
        Self { optional: Optional::from_fn(repeated), ..self }
    }

    /// From the sum of so many readings to their day.
    fn over(self, readings: usize) -> Self {
        let parts = |variable: Variable| if variable.declared().is_total { 1.0 } else { readings as f64 };
        Self {
            optional: Optional::from_fn(|variable| Some(self.optional[variable]? / parts(variable))),
            vapour_kpa: self.vapour_kpa.map(|sum| sum / readings as f64),
            ..self
        }
    }

    fn and(self, later: Self) -> Self {
        Self {
            tmin_c: self.tmin_c.min(later.tmin_c),
            tmax_c: self.tmax_c.max(later.tmax_c),
            srad_mj_m2: self.srad_mj_m2 + later.srad_mj_m2,
            optional: Optional::from_fn(|variable| {
                Some(self.optional[variable]? + later.optional[variable]?)
            }),
            vapour_kpa: self.vapour_kpa.zip(later.vapour_kpa).map(|(sum, own)| sum + own),
        }
    }
}

/// A cell's number, in the file's own unit.
pub(super) fn value(cell: &str, name: &str) -> Result<f64, String> {
    match number(if cell == "M" { "" } else { cell }, name)? {
        ..=MISSING_AT_OR_BELOW => Err(format!("{name} is missing")),
        value => Ok(value),
    }
}

/// The same for an optional variable, unless it is a mark.
pub(super) fn stated(cell: &str) -> Option<f64> {
    value(cell, "").ok().filter(|value| !MISSING_MARKS.contains(value))
}

/// Whether a fixed format's cell says that nothing was measured. One that is only faulty does not.
pub(super) fn is_missing(variable: Variable, cell: &str) -> bool {
    let is_mark = |value: f64| {
        value <= MISSING_AT_OR_BELOW
            || MISSING_MARKS.contains(&value)
            || (variable, value) == (DewPoint, NO_DEW_POINT)
    };
    is_blank(cell) || number(cell, "").is_ok_and(is_mark)
}

/// An optional variable's cell, in our unit. `T` is a trace.
pub(super) fn optional(variable: Variable, cell: &str, unit: Unit, duration_s: f64) -> Option<f64> {
    let (own, [least, most]) = (variable.declared(), variable.readable());
    let stated = match variable {
        VapourPressure => value(cell, "").ok()?,
        _ if own.is_total && cell == "T" => 0.0,
        _ => stated(cell)?,
    };
    let value = unit.convert(stated, duration_s);
    (least..=most).contains(&value).then_some(value.min(own.range[1]))
}

/// Ångström's formula, as equation 35 of FAO 56 has it.
#[derive(Clone, Copy)]
pub(super) struct Angstrom {
    pub latitude_deg: f64,
    pub a: f64,
    pub b: f64,
}

impl Angstrom {
    pub fn srad_mj_m2(self, date: NaiveDate, sunshine_h: f64) -> Result<f64, String> {
        let day_length_h = sun::day_length_h(self.latitude_deg, date.ordinal());
        if !(0.0..=day_length_h + REFRACTION_H).contains(&sunshine_h) {
            return Err(format!(
                "the sunshine is {sunshine_h} hours, and the sun is up for {day_length_h:.1}"
            ));
        }
        let sunny_share = sunshine_h / day_length_h.max(1e-9);
        Ok((self.a + self.b * sunny_share) * sun::above_atmosphere_mj_m2(self.latitude_deg, date.ordinal()))
    }
}

#[derive(Clone)]
pub(super) struct Reading {
    pub line: usize,
    /// A moment within the time that it covers.
    pub time: NaiveDateTime,
    pub values: Result<Values, String>,
}

impl Reading {
    /// Whether another of the same time only repeats it. Optional values in which they differ are lost.
    fn takes_in(&mut self, other: &Self) -> bool {
        match (&mut self.values, &other.values) {
            (Ok(own), Ok(other)) if own.needed() == other.needed() => {
                *own = own.agreed_with(*other);
                true
            }
            (own, other) => own == other,
        }
    }
}

/// Refuses a part of a day that no sun could give, which a day's total would hide.
pub(super) fn check_flux(srad_mj_m2: f64, step_s: i64) -> Result<f64, String> {
    match srad_mj_m2 / step_s as f64 {
        flux if flux > MOST_FLUX_MJ_M2_S => {
            Err(format!("srad_mj_m2 comes to {:.0} W/m², more than the sun gives", flux * 1e6))
        }
        _ => Ok(srad_mj_m2),
    }
}

/// A day needs every one of its readings, which are `step_s` apart.
pub(super) fn into_days(path: &Rc<Path>, mut readings: Vec<Reading>, step_s: i64) -> Vec<Record> {
    readings.sort_by_key(|reading| reading.time);
    let day = |day: &[Reading]| {
        let mut day = day.to_vec();
        let times = |day: &[Reading]| Vec::from_iter(day.iter().map(|reading| reading.time));
        let is_long = summer_time::repeats_an_hour(&times(&day), step_s);
        if !is_long {
            day.dedup_by(|later, earlier| later.time == earlier.time && earlier.takes_in(later));
        }
        let (mut line, due) = (day[0].line, (DAY_S / step_s) as usize);
        let mut total = day[0].values.clone();
        for pair in day.windows(2) {
            let Ok(sum) = total else { break };
            total = match pair[0].time == pair[1].time && !is_long {
                true => Err(format!("line {} gives other values for the same time", pair[0].line)),
                false => pair[1].values.clone().map(|values| sum.and(values)),
            };
            line = if total.is_err() { pair[1].line } else { line };
        }
        let is_short = summer_time::skips_an_hour(&times(&day), step_s);
        if total.is_ok() && day.len() != due && !is_long && !is_short {
            let (rows, minutes) = (day.len(), step_s as f64 / 60.0);
            total = Err(format!("the day has {rows} rows, and needs {due}, one every {minutes} minutes"));
        }
        let filling = is_short
            .then_some("has 23 hours, and is taken as the day on which summer time starts")
            .or(is_long.then_some("has 25 hours, and is taken as the day on which summer time ends"));
        Record {
            filling,
            ..Record::new(path, line, day[0].time.date(), total.map(|sum| sum.over(day.len())))
        }
    };
    readings.chunk_by(|a, b| a.time.date() == b.time.date()).map(day).collect()
}

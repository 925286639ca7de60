//! One day of weather, whatever its source.

use super::{Optional, Variable, variables::Declaration};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DayWeather {
    pub tmin_c: f64,
    pub tmax_c: f64,
    pub srad_mj_m2: f64,
    pub optional: Optional<Option<f64>>,
    /// Whether the source records a variable at all, though this day's may be missing.
    pub is_recorded: Optional<bool>,
    pub chamber: Option<ChamberDay>,
}

/// A growth chamber's day, which is one step of light and warmth around noon.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ChamberDay {
    pub day_c: f64,
    pub night_c: f64,
    pub lit_h: f64,
}

impl DayWeather {
    /// A day from a source that has nothing optional.
    pub fn new(tmin_c: f64, tmax_c: f64, srad_mj_m2: f64) -> Self {
        Self {
            tmin_c,
            tmax_c,
            srad_mj_m2,
            optional: Optional::default(),
            is_recorded: Optional::default(),
            chamber: None,
        }
    }

    /// From a source that has these on every day.
    pub fn with(self, optional: Optional<Option<f64>>) -> Self {
        Self { optional, is_recorded: Optional::from_fn(|variable| optional[variable].is_some()), ..self }
    }

    /// `None` for one that the day lacks, or that only stands in for another in a file.
    pub fn value(&self, variable: Variable) -> Option<f64> {
        match Variable::NEEDED.iter().position(|&needed| needed == variable) {
            Some(index) => Some([self.tmin_c, self.tmax_c, self.srad_mj_m2][index]),
            None => Variable::OPTIONAL.contains(&variable).then(|| self.optional[variable])?,
        }
    }

    pub fn check(self) -> Result<Self, String> {
        for variable in Variable::NEEDED {
            let (&Declaration { name, unit, range: [low, high], .. }, value) =
                (variable.declared(), self.value(variable).unwrap_or_default());
            if !(low..=high).contains(&value) {
                return Err(format!("{name} is {value}; it must be from {low} to {high} {unit}"));
            }
        }
        if self.tmin_c > self.tmax_c {
            return Err(format!("tmin_c ({}) must not be above tmax_c ({})", self.tmin_c, self.tmax_c));
        }
        Ok(self)
    }
}

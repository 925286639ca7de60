//! The columns of a table that a run can do without. A doubtful one is left out, and never refuses the file.

use crownshy_base::error::excerpt;

use super::{
    Optional,
    Variable::{self, DewPoint, HumidityMax, HumidityMin, Wind},
    air,
    columns::{Column, Columns},
    readings,
};
use crate::{
    delimited::Row,
    table::{
        Table, plain,
        units::{Dimension, Unit},
    },
};

/// No air is this dry in %, in every row.
const MOST_FRACTION: f64 = 1.1;
/// A logger's name says how it sums up an interval. Without one of these, it holds the last moment's value.
const SUMMARIES: [&str; 5] = ["avg", "mean", "wvt", "max", "min"];

/// What the rest of the table tells.
pub(super) struct Context<'a> {
    pub table: &'a Table,
    pub columns: &'a Columns,
    pub air_unit: Unit,
    pub is_loggers_days: bool,
}

struct Chosen<'a> {
    variable: Variable,
    column: &'a Column,
    unit: Unit,
    /// From the column's height to ours.
    factor: f64,
}

pub(super) struct OptionalColumns<'a>(Vec<Chosen<'a>>);

impl<'a> OptionalColumns<'a> {
    pub fn choose(context: &Context<'a>, warnings: &mut Vec<String>) -> Self {
        let mut all = Vec::new();
        for &variable in Variable::OPTIONAL {
            // What the scene names goes before any other source, but extremes come in pairs.
            let is_named = |source| context.columns.is_named(source);
            let serves = |&source: &Variable| {
                is_named(source)
                    || [HumidityMax, HumidityMin].contains(&source)
                    || !variable.sources().any(is_named)
            };
            let (before, mut problem) = (all.len(), None);
            for source in variable.sources().filter(serves) {
                match context.chosen(source, warnings) {
                    Ok(chosen) => all.extend(chosen),
                    Err(cause) => problem = problem.or(Some(cause)),
                }
            }
            let problem = problem.filter(|_| all.len() == before);
            warnings.extend(problem.map(|problem| format!("{}, since {problem}", variable.left_out())));
        }
        Self(all)
    }

    pub fn is_recorded(&self) -> Optional<bool> {
        Optional::from_fn(|variable| self.0.iter().any(|chosen| chosen.variable.serves() == variable))
    }

    pub fn read(&self, variable: Variable, row: &Row, duration_s: f64) -> Option<f64> {
        let chosen = self.0.iter().find(|chosen| chosen.variable == variable)?;
        let (cell, unit) = chosen.unit.or_own(chosen.column.cell(row), variable.dimension());
        readings::optional(variable, cell, unit.times(chosen.factor), duration_s)
    }
}

impl<'a> Context<'a> {
    fn chosen(&self, variable: Variable, warnings: &mut Vec<String>) -> Result<Option<Chosen<'a>>, String> {
        let Some(column) = self.columns.get(variable)? else {
            return match Columns::strongest_wind(self.table).filter(|_| variable == Wind) {
                Some(name) => Err(format!("{} is a maximum, and a run needs the mean", excerpt(name))),
                None => Ok(None),
            };
        };
        let (name, mut unit) = (excerpt(&column.name), column.known_unit()?);
        let is_summary = SUMMARIES.iter().any(|word| plain(&column.name).contains(word));
        if self.is_loggers_days && variable.is_estimated() && !is_summary && !self.columns.is_named(variable)
        {
            return Err(format!(
                "{name} is the logger's sample of one moment; if it is the day's mean, name it in the scene's `weather_columns`"
            ));
        }
        if variable == DewPoint && !column.states_unit() && unit != self.air_unit {
            return Err(column.without_unit());
        }
        // A spreadsheet shows 65% and keeps 0.65.
        if variable.dimension() == Dimension::Humidity
            && unit == Unit::OURS
            && self.has_only_fractions(column)
        {
            warnings.push(format!("{name} is read as a fraction, the only unit that its values allow"));
            unit = unit.times(100.0);
        }
        let factor = column.height_m.map_or(Ok(1.0), air::wind_at_2_m_share)?;
        Ok(Some(Chosen { variable, column, unit, factor }))
    }

    fn has_only_fractions(&self, column: &Column) -> bool {
        let values = self.table.rows.iter().filter_map(|row| readings::stated(column.cell(row)));
        values.reduce(f64::max).is_some_and(|most| most > 0.0 && most <= MOST_FRACTION)
    }
}

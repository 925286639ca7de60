//! Where a fixed format keeps each variable, and in which unit.

use super::{
    Optional, Variable,
    readings::{self, Values},
    variables::Declaration,
};
use crate::table::units::Unit;

#[derive(Clone)]
pub(super) struct FixedColumns<Column>(Vec<Option<(Column, Unit)>>);

impl<Column: Copy> FixedColumns<Column> {
    pub fn new(of: fn(&Declaration) -> Option<(Column, &'static str)>) -> Self {
        let column = |variable: &Variable| {
            let (column, unit) = of(variable.declared())?;
            Some((column, Unit::parse(unit, variable.dimension()).expect("a declared unit is known")))
        };
        Self(Variable::ALL.iter().map(column).collect())
    }

    /// For a variable that the format is declared to have.
    pub fn of(&self, variable: Variable) -> (Column, Unit) {
        self.0[variable as usize].expect("the format has this variable")
    }

    pub fn has(&self, variable: Variable, is_there: impl Fn(Column) -> bool) -> bool {
        self.0[variable as usize].is_some_and(|(column, _)| is_there(column))
    }

    /// For a file whose values are so many times what they seem.
    pub fn scale(&mut self, variable: Variable, factor: f64) {
        self.0[variable as usize].iter_mut().for_each(|(_, unit)| *unit = unit.times(factor));
    }

    pub fn leave_out(&mut self, variable: Variable) {
        self.0[variable as usize] = None;
    }

    /// A format has its columns of humidity and wind whether or not they were measured, and writers fill them with
    /// blanks, marks or zeros. This leaves those out, and tells which of the estimated variables remain.
    pub fn without_placeholders<'a, Cells: Iterator<Item = &'a str>>(
        &mut self,
        cells: impl Fn(Column) -> Cells,
        warnings: &mut Vec<String>,
    ) -> Optional<bool> {
        Optional::from_fn(|variable| {
            let (mut has_zeros, mut is_recorded) = (false, false);
            for source in variable.sources().filter(|source| source.is_estimated()) {
                let Some((column, _)) = self.0[source as usize] else { continue };
                let mut given = cells(column).filter(|cell| !readings::is_missing(source, cell)).peekable();
                has_zeros |= given.peek().is_some();
                match given.any(|cell| readings::stated(cell) != Some(0.0)) {
                    true => is_recorded = true,
                    false => self.leave_out(source),
                }
            }
            if has_zeros && !is_recorded {
                let left_out = variable.left_out();
                warnings.push(format!("{left_out}, since it is 0 in every row, as where none was recorded"));
            }
            is_recorded
        })
    }

    /// A row, from what every day needs and from its other cells.
    pub fn values<'a>(&self, needed: [f64; 3], cell: impl Fn(Column) -> &'a str, duration_s: i64) -> Values {
        Values::new(needed, |variable| self.optional(variable, &cell, duration_s))
    }

    pub fn optional<'a>(
        &self,
        variable: Variable,
        cell: impl Fn(Column) -> &'a str,
        duration_s: i64,
    ) -> Option<f64> {
        let (column, unit) = self.0[variable as usize]?;
        readings::optional(variable, cell(column), unit, duration_s as f64)
    }
}

//! The one declaration of an output. Tables, summaries, Python and the reference page all walk it.

use std::{borrow::Cow, sync::Arc};

use serde::{Deserialize, Serialize};

/// An output's value in one row.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Cell {
    Empty,
    Flag(bool),
    Whole(u64),
    /// It is written in single precision, which has seven or more significant digits.
    Real(#[serde(serialize_with = "in_single_precision")] f64),
    Text(String),
    Pair([f32; 2]),
}

fn in_single_precision<S: serde::Serializer>(value: &f64, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_f32(*value as f32)
}

impl Cell {
    pub fn number(&self) -> Option<f64> {
        match *self {
            Self::Whole(count) => Some(count as f64),
            Self::Real(value) => Some(value),
            _ => None,
        }
    }

    /// As a table has it.
    pub fn text(&self) -> String {
        match self {
            Self::Empty => String::new(),
            Self::Flag(flag) => flag.to_string(),
            Self::Whole(count) => count.to_string(),
            Self::Real(value) => (*value as f32).to_string(),
            Self::Text(text) => as_text(text),
            Self::Pair([x, z]) => format!("{x} {z}"),
        }
    }
}

/// A leading quote keeps a spreadsheet from running a user's text as a formula.
pub fn as_text(value: &str) -> String {
    let is_formula =
        value.trim_start().starts_with(['=', '+', '-', '@']) && !value.parse().is_ok_and(f64::is_finite);
    format!("{}{value}", if is_formula { "'" } else { "" })
}

/// What an output's cells hold, whatever their values.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CellType {
    Flag,
    Whole,
    Real,
    Text,
    Pair,
}

/// What an output may be read as.
pub(crate) trait IntoCell {
    const TYPE: CellType;

    fn into_cell(self) -> Cell;
}

macro_rules! cells {
    ($($type:ty => $variant:ident($cell:expr),)*) => {$(
        impl IntoCell for $type {
            const TYPE: CellType = CellType::$variant;

            fn into_cell(self) -> Cell {
                Cell::$variant($cell(self))
            }
        }
    )*};
}

cells! {
    bool => Flag(bool::from),
    u32 => Whole(u64::from),
    usize => Whole(|count| count as u64),
    f32 => Real(f64::from),
    // A sum of nothing is -0.
    f64 => Real(|value| if value as f32 == 0.0 { 0.0 } else { value }),
    String => Text(String::from),
    &'static str => Text(String::from),
    [f32; 2] => Pair(<[f32; 2]>::from),
}

impl<T: IntoCell> IntoCell for Option<T> {
    /// A column of whole numbers has no gaps.
    const TYPE: CellType = if matches!(T::TYPE, CellType::Whole) { CellType::Real } else { T::TYPE };

    fn into_cell(self) -> Cell {
        self.map_or(Cell::Empty, T::into_cell)
    }
}

/// What is said of an output, whatever its table.
#[derive(Clone, Debug)]
pub struct Description {
    pub name: Cow<'static, str>,
    pub unit: Cow<'static, str>,
    pub meaning: Cow<'static, str>,
    pub cell_type: CellType,
}

/// A column of a table of `Row`s. A new one goes at the end of its list, and none is ever renamed.
pub struct Output<Row> {
    pub description: Description,
    read: Arc<dyn Fn(&Row) -> Cell + Send + Sync>,
}

impl<Row> Clone for Output<Row> {
    fn clone(&self) -> Self {
        Self { description: self.description.clone(), read: self.read.clone() }
    }
}

impl<Row> Output<Row> {
    pub fn name(&self) -> &str {
        &self.description.name
    }

    pub fn cell(&self, row: &Row) -> Cell {
        (self.read)(row)
    }
}

pub(crate) fn output<Row, T: IntoCell>(
    name: impl Into<Cow<'static, str>>,
    unit: impl Into<Cow<'static, str>>,
    meaning: impl Into<Cow<'static, str>>,
    read: impl Fn(&Row) -> T + Send + Sync + 'static,
) -> Output<Row> {
    let description =
        Description { name: name.into(), unit: unit.into(), meaning: meaning.into(), cell_type: T::TYPE };
    Output { description, read: Arc::new(move |row| read(row).into_cell()) }
}

/// Declares a table's columns: `/// Meaning. name, "unit" = |row| value;`.
macro_rules! outputs {
    ($row:ty; $($(#[doc = $doc:literal])+ $name:ident $(, $unit:literal)? = $read:expr;)*) => {
        vec![$(
            $crate::output::output::<$row, _>(stringify!($name), concat!($($unit)?), concat!($($doc),+).trim(), $read)
        ),*]
    };
}

pub(crate) use outputs;

//! Structs whose fields can be read as numbers, so that Python gets each as a column.

use crate::plant::OrganKind;

/// What a column's numbers stand for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FieldType {
    Real,
    /// NaN is none.
    Optional,
    Whole,
    Flag,
    /// An index in `OrganKind::ALL`.
    Kind,
}

pub trait Number {
    const TYPE: FieldType;

    fn number(&self) -> f64;

    fn of(number: f64) -> Self;
}

macro_rules! numbers {
    ($($type:ty: $kind:ident, $to:expr, $from:expr;)*) => {$(
        impl Number for $type {
            const TYPE: FieldType = FieldType::$kind;

            fn number(&self) -> f64 {
                $to(*self)
            }

            fn of(number: f64) -> Self {
                $from(number)
            }
        }
    )*};
}

numbers! {
    f64: Real, f64::from, f64::from;
    f32: Real, f64::from, |number| number as f32;
    u32: Whole, f64::from, |number| number as u32;
    bool: Flag, f64::from, |number| number != 0.0;
    Option<f64>: Optional, |own: Self| own.unwrap_or(f64::NAN), |number: f64| (!number.is_nan()).then_some(number);
    OrganKind: Kind, |kind| f64::from(kind as u8), |number| OrganKind::ALL[number as usize % OrganKind::ALL.len()];
}

/// A field's name, type and meaning.
pub type Field = (&'static str, FieldType, &'static str);

pub trait Row: Sized {
    const FIELDS: &[Field];

    fn numbers(&self) -> impl Iterator<Item = f64>;

    /// `next` gives each field's number in turn.
    fn of_numbers(next: impl FnMut() -> f64) -> Self;
}

/// A lone value is a row of one field, which has no name.
macro_rules! lone_values {
    ($($type:ty),*) => {$(
        impl Row for $type {
            const FIELDS: &[Field] = &[("", <$type as Number>::TYPE, "")];

            fn numbers(&self) -> impl Iterator<Item = f64> {
                [self.number()].into_iter()
            }

            fn of_numbers(mut next: impl FnMut() -> f64) -> Self {
                Number::of(next())
            }
        }
    )*};
}

lone_values!(f64, bool);

/// Declares a struct that is a `Row`.
macro_rules! row {
    ($(#[$meta:meta])* struct $name:ident { $($(#[doc = $doc:literal])+ $field:ident: $type:ty,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq)]
        #[non_exhaustive]
        pub struct $name { $($(#[doc = $doc])+ pub $field: $type,)* }

        const _: () = {
            use $crate::process::equations::rows::{Field, Number, Row};

            impl Row for $name {
                const FIELDS: &[Field] = &[$((stringify!($field), <$type as Number>::TYPE, concat!($($doc),+))),*];

                fn numbers(&self) -> impl Iterator<Item = f64> {
                    [$(self.$field.number()),*].into_iter()
                }

                fn of_numbers(mut next: impl FnMut() -> f64) -> Self {
                    Self { $($field: Number::of(next()),)* }
                }
            }
        };
    };
}

pub(crate) use row;

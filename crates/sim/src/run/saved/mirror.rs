//! How a type of the file stands for one of the program's.

use std::collections::BTreeMap;

use chrono::NaiveDate;
use glam::{Quat, Vec3, Vec3A, Vec4};

pub(super) trait Mirror<Own> {
    fn of(own: &Own) -> Self;

    /// `None` if the file holds what this program does not know.
    fn restore(self) -> Option<Own>;
}

macro_rules! stored_as_they_are {
    ($($type:ty),*) => {$(
        impl Mirror<$type> for $type {
            fn of(own: &$type) -> Self {
                own.to_owned()
            }

            fn restore(self) -> Option<$type> {
                Some(self)
            }
        }
    )*};
}

stored_as_they_are!(
    bool,
    i8,
    u8,
    [[i8; 3]; 4],
    u32,
    u64,
    f32,
    f64,
    String,
    NaiveDate,
    Quat,
    Vec3,
    Vec3A,
    [f32; 3],
    [f32; 6],
    [Vec3; 3],
    [Vec4; 3],
    (u32, u32)
);

impl<Own, Stored: Mirror<Own>> Mirror<Option<Own>> for Option<Stored> {
    fn of(own: &Option<Own>) -> Self {
        own.as_ref().map(Stored::of)
    }

    fn restore(self) -> Option<Option<Own>> {
        self.map_or(Some(None), |stored| stored.restore().map(Some))
    }
}

impl<Own, Stored: Mirror<Own>> Mirror<Vec<Own>> for Vec<Stored> {
    fn of(own: &Vec<Own>) -> Self {
        own.iter().map(Stored::of).collect()
    }

    fn restore(self) -> Option<Vec<Own>> {
        self.into_iter().map(Stored::restore).collect()
    }
}

impl<Own, Stored: Mirror<Own>> Mirror<BTreeMap<String, Own>> for BTreeMap<String, Stored> {
    fn of(own: &BTreeMap<String, Own>) -> Self {
        own.iter().map(|(key, own)| (key.clone(), Stored::of(own))).collect()
    }

    fn restore(self) -> Option<BTreeMap<String, Own>> {
        self.into_iter().map(|(key, stored)| Some((key, stored.restore()?))).collect()
    }
}

/// Declares types of the file that have the fields or variants of the program's own. It stops
/// compiling when one of those changes, so that no change can reach the file unnoticed.
macro_rules! mirrors {
    ($(struct $name:ident for $own:path { $($(#[$meta:meta])* $field:ident: $type:ty,)* })*) => {$(
        #[derive(serde::Serialize, serde::Deserialize)]
        pub(super) struct $name { $($(#[$meta])* pub $field: $type,)* }

        impl Mirror<$own> for $name {
            fn of(own: &$own) -> Self {
                Self { $($field: Mirror::of(&own.$field),)* }
            }

            fn restore(self) -> Option<$own> {
                type Own = $own;
                Some(Own { $($field: self.$field.restore()?,)* })
            }
        }
    )*};
    ($(enum $name:ident for $own:path {
        $($variant:ident $(($only:ident: $only_type:ty))? $({ $($field:ident: $type:ty),* })?,)*
    })*) => {$(
        #[derive(serde::Serialize, serde::Deserialize)]
        pub(super) enum $name { $($variant $(($only_type))? $({ $($field: $type),* })?,)* }

        impl Mirror<$own> for $name {
            fn of(own: &$own) -> Self {
                type Own = $own;
                match own {$(
                    Own::$variant $(($only))? $({ $($field),* })? =>
                        Self::$variant $((Mirror::of($only)))? $({ $($field: Mirror::of($field)),* })?,
                )*}
            }

            fn restore(self) -> Option<$own> {
                type Own = $own;
                Some(match self {$(
                    Self::$variant $(($only))? $({ $($field),* })? =>
                        Own::$variant $(($only.restore()?))? $({ $($field: $field.restore()?),* })?,
                )*})
            }
        }
    )*};
}

pub(super) use mirrors;

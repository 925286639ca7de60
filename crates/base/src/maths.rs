//! Sines, powers and the like, with the same bits on every platform.
//!
//! The standard library takes them from the system, and systems round differently. Contact turns a last digit
//! into another plant, so `clippy.toml` forbids those. Arithmetic and square roots are exact everywhere.

use std::ops::{Div, Mul};

use libm::Libm;

/// Declares each function for `f32` and `f64` alike, by its name in `libm`.
macro_rules! portable {
    ($($name:ident($($argument:ident),+) = $own:ident;)+) => {
        pub trait Float: Copy + From<u8> + Mul<Output = Self> + Div<Output = Self> {
            $(fn $own($($argument: Self),+) -> Self;)+
        }

        impl Float for f32 {
            $(#[inline] fn $own($($argument: Self),+) -> Self { Libm::<Self>::$own($($argument),+) })+
        }

        impl Float for f64 {
            $(#[inline] fn $own($($argument: Self),+) -> Self { Libm::<Self>::$own($($argument),+) })+
        }

        $(pub fn $name<T: Float>($($argument: T),+) -> T { T::$own($($argument),+) })+
    };
}

portable! {
    sin(angle_rad) = sin;
    cos(angle_rad) = cos;
    tan(angle_rad) = tan;
    asin(sine) = asin;
    acos(cosine) = acos;
    atan2(y, x) = atan2;
    exp(x) = exp;
    exp_m1(x) = expm1;
    ln(x) = log;
    log2(x) = log2;
    log10(x) = log10;
    powf(base, power) = pow;
    cbrt(x) = cbrt;
    hypot(x, y) = hypot;
}

pub fn sin_cos<T: Float>(angle_rad: T) -> (T, T) {
    (sin(angle_rad), cos(angle_rad))
}

pub fn powi<T: Float>(base: T, power: i32) -> T {
    let product = (0..power.unsigned_abs()).fold(T::from(1), |product, _| product * base);
    if power < 0 { T::from(1) / product } else { product }
}

//! What the tests of several crates share.

mod dice;
pub mod workbook;

pub use dice::Dice;

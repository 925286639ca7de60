//! Files that other programs read and write.

pub mod dates;
pub mod decoding;
pub mod delimited;
pub mod glb;
mod material;
pub mod measurements;
pub mod mtg;
pub mod obj;
pub mod organ_table;
pub mod rsml;
pub mod schedule;
pub mod soil;
pub mod table;
pub mod weather;

pub use material::{Material, Picture, Texture};

/// A user's text as one harmless word, for a name in a model or of a file.
pub fn plain_name(text: &str) -> String {
    text.chars().take(60).map(|c| if c.is_alphanumeric() || c == '-' { c } else { '_' }).collect()
}

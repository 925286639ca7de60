//! Figures to take away: pictures of the view, time-lapses and plots.

pub(super) mod animation;
pub(super) mod by_plant;
#[cfg(not(target_family = "wasm"))]
pub(super) mod photographer;
pub(super) mod plots;
pub(super) mod printed_plot;
pub(super) mod scale_bar;
pub(super) mod stamp;

use std::io::Cursor;

use image::{ImageFormat, RgbImage};

pub(crate) fn png(picture: &RgbImage) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    picture.write_to(&mut bytes, ImageFormat::Png).expect("a PNG can always be written to memory");
    bytes.into_inner()
}

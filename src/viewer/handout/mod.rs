//! Figures to take away: time-lapses, captions and figures for each plant.

pub(super) mod animation;
pub(super) mod by_plant;

pub(super) mod scale_bar;
pub(super) mod stamp;

use std::io::Cursor;

use image::{ImageFormat, RgbImage};

pub(crate) fn png(picture: &RgbImage) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    picture.write_to(&mut bytes, ImageFormat::Png).expect("a PNG can always be written to memory");
    bytes.into_inner()
}

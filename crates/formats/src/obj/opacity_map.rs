//! Laying a `map_d` into the alpha of the colour picture, which is where all else looks for a cut-out.

use std::sync::Arc;

use glam::{UVec2, Vec2, Vec3};
use image::{Pixel, Rgba, RgbaImage, imageops};

use crate::{Picture, Texture};

const LARGEST_SIDE: u32 = 4096;

/// What is seen where the map is opaque.
#[derive(Clone, PartialEq)]
pub(super) enum Ground {
    Colour(Vec3),
    Texture(Texture),
}

fn size(image: &RgbaImage) -> UVec2 {
    image.dimensions().into()
}

fn decoded(texture: &Texture) -> Option<RgbaImage> {
    let image = texture.picture.decode()?;
    let fitted = size(&image).min(UVec2::splat(LARGEST_SIDE));
    Some(if fitted == size(&image) { image } else { imageops::thumbnail(&image, fitted.x, fitted.y) })
}

/// `at` runs down from the top left, and the picture repeats.
fn pixel(image: &RgbaImage, at: Vec2) -> Rgba<u8> {
    let index = (at.fract_gl() * size(image).as_vec2()).as_uvec2().min(size(image) - 1);
    image[index.into()]
}

/// `channel` is the letter after `-imfchan`. `None` if a picture is damaged.
pub(super) fn cut_out(ground: &Ground, map: &Texture, channel: Option<u8>) -> Option<Texture> {
    let mask = decoded(map)?;
    // The standard's default is luminance, but exporters that name a picture with alpha mean that.
    let channel = channel.unwrap_or(if mask.pixels().any(|pixel| pixel[3] < 255) { b'm' } else { b'l' });
    let index = b"rgbm".iter().position(|&letter| letter == channel);
    let (colours, scale, offset) = match ground {
        Ground::Texture(texture) => (decoded(texture)?, texture.scale, texture.offset_from_top()),
        Ground::Colour(colour) => {
            let bytes = colour.extend(1.0).to_array().map(|share| (255.0 * share).round() as u8);
            (RgbaImage::from_pixel(1, 1, bytes.into()), Vec2::ONE, Vec2::ZERO)
        }
    };
    let size = size(&mask).max(size(&colours));
    let merged = RgbaImage::from_fn(size.x, size.y, |x, y| {
        let at = (UVec2::new(x, y).as_vec2() + 0.5) / size.as_vec2();
        let (level, uv) = (pixel(&mask, at), (at - map.offset_from_top()) / map.scale);
        let mut colour = pixel(&colours, uv * scale + offset);
        colour[3] = colour[3].min(index.map_or_else(|| level.to_luma()[0], |index| level[index]));
        colour
    });
    Some(Texture { picture: Arc::new(Picture::png(&merged, true)), ..map.clone() })
}

//! Pictures that the program makes for the surfaces of organs.

use crownshy_base::maths::{exp, powi};
use crownshy_config::{Colour, species::Venation};
use glam::{FloatExt, UVec2, Vec2, Vec3};
use image::{Rgba, RgbaImage};

use crate::shapes::{Motif, Paint, Skin};

/// The mean brightness, in sRGB, of a picture that shades an organ's colour. Veins need room above it.
pub const LAMINA_SHADE: f32 = 0.68;
const BLADE_SIZE: UVec2 = UVec2::new(128, 256);
const BARK_SIZE: UVec2 = UVec2::splat(128);

/// From 0 to 1 for a cell of a grid that repeats after `cells`.
pub fn chance(cell: UVec2, cells: u32, salt: u32) -> f32 {
    let mixed = ((cell.x % cells) * 7919 + (cell.y % cells) * 104_729 + cells + salt * 15_485_863)
        .wrapping_mul(0x9E37_79B1);
    ((mixed ^ mixed >> 15).wrapping_mul(0x85EB_CA6B) >> 16) as f32 / 65_535.0
}

/// Smooth noise from 0 to 1 that repeats after `cells` cells across the unit square.
pub fn noise(at: Vec2, cells: u32) -> f32 {
    let at = at.fract_gl() * cells as f32;
    let (cell, blend) = (at.as_uvec2(), at.fract() * at.fract() * (3.0 - 2.0 * at.fract()));
    let row = |cell: UVec2| chance(cell, cells, 0).lerp(chance(cell + UVec2::X, cells, 0), blend.x);
    row(cell).lerp(row(cell + UVec2::Y), blend.y)
}

fn middle(x: u32, y: u32, size: UVec2) -> Vec2 {
    (UVec2::new(x, y).as_vec2() + 0.5) / size.as_vec2()
}

fn paint(size: UVec2, colour: impl Fn(Vec2) -> Vec3) -> RgbaImage {
    RgbaImage::from_fn(size.x, size.y, |x, y| {
        Rgba(colour(middle(x, y, size)).extend(1.0).to_array().map(|channel| (channel * 255.0).round() as u8))
    })
}

/// Normals for a surface whose heights are in pixels. Alpha holds blotches, which tell one organ from the next.
fn emboss(size: UVec2, height: impl Fn(Vec2) -> f32) -> RgbaImage {
    RgbaImage::from_fn(size.x, size.y, |x, y| {
        let at = middle(x, y, size);
        let rise =
            |step: Vec2| height(at + 0.5 * step / size.as_vec2()) - height(at - 0.5 * step / size.as_vec2());
        let normal = Vec3::new(-rise(Vec2::X), rise(Vec2::Y), 1.0).normalize();
        let blotches = 0.55 * noise(at, 4) + 0.3 * noise(at, 9) + 0.15 * noise(at, 23);
        Rgba((0.5 + 0.5 * normal).extend(blotches).to_array().map(|channel| (channel * 255.0).round() as u8))
    })
}

impl Skin {
    /// Whether the organ's colour is laid over the picture, which then has `LAMINA_SHADE`.
    pub fn shades(&self) -> bool {
        matches!(self, Self::Veined(_) | Self::Bark { .. })
    }

    /// The picture that the program makes for this skin. Shades are multiplied by `tint`.
    pub fn picture(&self, tint: Vec3) -> Option<RgbaImage> {
        match self {
            Self::Veined(lamina) => Some(paint(BLADE_SIZE, |at| lamina_shade(lamina.venation, at) * tint)),
            &Self::Bark { is_banded } => Some(paint(BARK_SIZE, |at| bark(is_banded, at) * tint)),
            Self::Painted(colours) => Some(paint(UVec2::new(128, 192), |at| bands(colours, at))),
            Self::Plain | Self::Pictured(_) => None,
        }
    }

    /// Its map of normals, if it is not smooth.
    pub fn relief(&self) -> Option<RgbaImage> {
        match self {
            Self::Veined(lamina) => {
                Some(emboss(BLADE_SIZE, |at| lamina.relief_share * lamina_height(lamina.venation, at)))
            }
            &Self::Bark { is_banded } => {
                Some(emboss(BARK_SIZE, |at| furrows(at) * if is_banded { 0.8 } else { 4.0 }))
            }
            Self::Plain | Self::Painted(_) | Self::Pictured(_) => None,
        }
    }
}

fn line(distance: f32, width: f32) -> f32 {
    exp(-powi(distance / width, 2))
}

/// From 0 on each whole number to 0.5 between two.
fn from_whole(value: f32) -> f32 {
    (value - value.round()).abs()
}

/// How much of a vein is at a place, and how far that lies between two, from 0 to 1. The blade's base is at the top.
fn veins(venation: Venation, at: Vec2) -> (f32, f32) {
    const PAIRS: f32 = 6.5;
    let (out, side) = ((at.x - 0.5).abs(), f32::from(at.x > 0.5));
    if venation == Venation::Parallel {
        let from_vein = from_whole(out * 16.0);
        return ((0.6 * line(out, 0.045.lerp(0.01, at.y))).max(0.1 * line(from_vein, 0.2)), 2.0 * from_vein);
    }
    // Side veins sweep towards the tip, wander a little, and alternate between the halves.
    let from_vein =
        from_whole((at.y - 0.42 * out - 0.35 * out * out) * PAIRS + 0.35 * side + 0.7 * out * noise(at, 5));
    let side_vein = line(from_vein / PAIRS, 0.005.lerp(0.0025, 2.0 * out)) * (0.55 - 0.6 * out);
    let basal = 0.65
        * line(at.y - 0.03 - 0.4 * out - 1.9 * out * out, 0.009)
        * f32::from(venation == Venation::Palmate);
    let between = (2.0 * from_vein).min(9.0 * out);
    ((0.8 * line(out, 0.014.lerp(0.005, at.y))).max(side_vein).max(basal), between)
}

fn lamina_shade(venation: Venation, at: Vec2) -> Vec3 {
    let (vein, between) = veins(venation, at);
    let grain = match venation {
        Venation::Parallel => noise(Vec2::new(at.x, 0.04 * at.y), 48),
        _ => 0.5 * line(noise(at, 22) - 0.5, 0.06) + 0.5 * (1.0 - between),
    };
    let shade = LAMINA_SHADE * (0.92 + 0.1 * grain + 0.05 * noise(at, 40) + 0.04 * noise(at, 9));
    Vec3::splat(shade).lerp(Vec3::new(1.0, 0.92, 1.0), vein)
}

fn lamina_height(venation: Venation, at: Vec2) -> f32 {
    let between = veins(venation, at).1;
    let bulge = between * (2.0 - between);
    match venation {
        // A grass's margins ripple, and its midrib lies in a groove.
        Venation::Parallel => {
            let out = (at.x - 0.5).abs();
            0.7 * bulge - 4.0 * line(out, 0.06) + 16.0 * out * noise(Vec2::new(0.1 * at.x, at.y), 26)
        }
        _ => 5.0 * bulge + 2.2 * noise(at, 17) + 9.0 * noise(at, 5),
    }
}

fn furrows(at: Vec2) -> f32 {
    0.6 * noise(Vec2::new(at.x, 0.25 * at.y), 16) + 0.4 * noise(at, 32)
}

/// Fine furrows along the stem with pale lenticels, or a smooth skin with dark marks across it.
fn bark(is_banded: bool, at: Vec2) -> Vec3 {
    let above = |value: f32, least: f32| ((value - least) * 9.0).clamp(0.0, 1.0);
    Vec3::splat(if is_banded {
        let marks = above(noise(Vec2::new(0.2 * at.x, at.y), 14), 0.74)
            .max(0.6 * above(noise(Vec2::new(0.25 * at.x, at.y), 40), 0.8));
        (LAMINA_SHADE * (0.9 + 0.14 * noise(at, 6))).lerp(0.12, marks)
    } else {
        (LAMINA_SHADE * (0.68 + 0.64 * furrows(at))).lerp(1.0, above(noise(at, 24), 0.86))
    })
}

fn bands(paint: &Paint, at: Vec2) -> Vec3 {
    let [stalk, body, trim] =
        [paint.stalk, paint.body, paint.trim].map(|Colour(bytes)| Vec3::from(bytes.map(f32::from)) / 255.0);
    let streaks = noise(Vec2::new(at.x, 0.1 * at.y), 30);
    let along = ((at.y - Paint::BODY[0]) / (Paint::BODY[1] - Paint::BODY[0])).clamp(0.0, 1.0);
    match ((3.0 * at.y) as u32, paint.motif) {
        (0, _) => stalk * (0.92 + 0.16 * streaks),
        (2, _) => trim * (0.92 + 0.12 * streaks),
        (_, Motif::Smooth) => body,
        (_, Motif::Streaked) => body * (0.84 + 0.28 * streaks),
        (_, Motif::Blushed) => body.lerp(trim, 0.75 * streaks * streaks * (0.3 + along)),
        (_, Motif::Scaled) => body * (0.72 + 0.45 * along),
        (_, Motif::Florets) => {
            // Two families of spirals cross, and the florets near the rim are in flower.
            let spirals = [1.0, -1.0].map(|way| from_whole(17.0 * at.x + way * 11.0 * along));
            let floret = 2.0 * spirals[0].min(spirals[1]);
            body.lerp(trim, 0.5 * floret * line(along - 0.38, 0.16)) * (0.62 + 0.9 * floret)
        }
    }
}

//! Pictures that the program makes for the surfaces of leaves and soil.

use glam::{FloatExt, UVec2, Vec2, Vec3};
use image::{Rgba, RgbaImage};

/// The lamina's brightness in the vein picture, in sRGB. Veins need room above it.
pub(crate) const LAMINA_SHADE: f32 = 0.68;

/// Smooth noise from 0 to 1 that repeats after `cells` cells across the unit square.
fn noise(at: Vec2, cells: u32) -> f32 {
    let corner = |cell: UVec2| {
        let mixed = ((cell.x % cells) * 7919 + (cell.y % cells) * 104_729 + cells).wrapping_mul(0x9E37_79B1);
        ((mixed ^ mixed >> 15).wrapping_mul(0x85EB_CA6B) >> 16) as f32 / 65_535.0
    };
    let (cell, within) = ((at * cells as f32).as_uvec2(), (at * cells as f32).fract());
    let blend = within * within * (3.0 - 2.0 * within);
    let row = |cell: UVec2| corner(cell).lerp(corner(cell + UVec2::X), blend.x);
    row(cell).lerp(row(cell + UVec2::Y), blend.y)
}

fn paint(size: UVec2, colour: impl Fn(Vec2) -> Vec3) -> RgbaImage {
    RgbaImage::from_fn(size.x, size.y, |x, y| {
        let colour = colour((UVec2::new(x, y).as_vec2() + 0.5) / size.as_vec2());
        Rgba(colour.extend(1.0).to_array().map(|channel| (channel * 255.0).round() as u8))
    })
}

/// A midrib with side veins, in shades to be multiplied by `tint`. The base is at the top.
pub(crate) fn veins(tint: Vec3) -> RgbaImage {
    const PAIRS: f32 = 6.5;
    let line = |distance: f32, width: f32| (-(distance / width).powi(2)).exp();
    paint(UVec2::new(128, 256), |at| {
        let (out, side) = ((at.x - 0.5).abs(), f32::from(at.x > 0.5));
        let midrib = line(out, 0.016.lerp(0.006, at.y));
        // Side veins sweep towards the tip, and alternate between the halves.
        let phase = (at.y - 0.42 * out - 0.35 * out * out) * PAIRS + 0.35 * side;
        let from_vein = (phase - phase.round()).abs();
        let vein = line(from_vein / PAIRS, 0.0055.lerp(0.003, 2.0 * out)) * (0.7 - 0.6 * out);
        let lamina =
            LAMINA_SHADE * (0.9 + 0.12 * from_vein.sqrt() + 0.05 * noise(at, 40) + 0.04 * noise(at, 9));
        Vec3::splat(lamina).lerp(Vec3::new(1.0, 0.92, 1.0), midrib.max(vein)) * tint
    })
}

/// Crumbly brown earth that repeats without a seam.
pub(crate) fn soil() -> RgbaImage {
    paint(UVec2::splat(512), |at| {
        let crumbs = |at: Vec2| {
            [(7, 0.15), (23, 0.2), (61, 0.35), (157, 0.3)]
                .iter()
                .map(|&(cells, weight)| weight * noise(at, cells))
                .sum::<f32>()
        };
        let relief = crumbs(at) - crumbs(at + 0.003);
        Vec3::new(0.36, 0.28, 0.21) * (0.7 + 0.6 * crumbs(at) + 0.9 * relief)
    })
}

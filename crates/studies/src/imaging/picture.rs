//! A picture, and for each pixel what its middle shows and how far off that is.

use std::io::Cursor;

use crownshy_base::interrupt::Interrupt;
use crownshy_space::light::tracer::{evenly, lambertian};
use glam::{Vec2, Vec3, Vec3A};
use image::{DynamicImage, GrayImage, ImageBuffer, ImageFormat, Luma, Rgb, RgbImage};
use rayon::prelude::*;

use super::{
    Camera, Scenery,
    scenery::{Label, Spot},
};

/// A pixel's colour is the mean of its middle and these places in it.
const OFFSETS_PX: [[f32; 2]; 4] = [[0.13, 0.38], [0.38, -0.13], [-0.13, -0.38], [-0.38, 0.13]];
const SKY_RAYS: u32 = 2;
const GAMMA: f32 = 2.2;
/// In linear light, where 1 shows a colour as it is.
const SUNLIGHT: Vec3 = Vec3::new(1.45, 1.38, 1.22);
const SKYLIGHT: Vec3 = Vec3::new(0.56, 0.62, 0.7);
/// What stands in for light that other surfaces scatter.
const SCATTERED_LIGHT: Vec3 = Vec3::new(0.27, 0.3, 0.22);
/// A leaf against the sun.
const THROUGH_A_LEAF: Vec3 = Vec3::new(0.6, 0.65, 0.25);
const SKY_COLOUR: Vec3 = Vec3::new(0.7, 0.8, 0.92);
/// Rays start this far off a surface.
const GAP_M: f32 = 2e-4;

struct Pixel {
    colour: [u8; 3],
    label: Label,
    depth_m: f32,
}

pub struct Picture {
    pub camera: Camera,
    /// Row by row, from the top left.
    pixels: Vec<Pixel>,
}

impl Scenery {
    /// In linear light. `sample` picks the directions in which the sky is tested.
    fn shade(&self, spot: Option<&Spot>, direction: Vec3A, sample: u32) -> Vec3 {
        let Some(spot) = spot else { return SKY_COLOUR };
        let normal = spot.normal * -spot.normal.dot(direction).signum();
        let is_lit_from = |way: Vec3A| {
            way.y > 0.0
                && self.is_open(spot.point_m + way * GAP_M + normal * GAP_M * normal.dot(way).signum(), way)
        };
        let facing = normal.dot(self.towards_sun);
        let sunlight = match facing {
            0.0.. => SUNLIGHT * facing,
            _ => SUNLIGHT * THROUGH_A_LEAF * -facing * f32::from(spot.is_translucent),
        };
        let sees_sky = |ray: &u32| {
            let [x, y, ..] = evenly(sample.wrapping_mul(SKY_RAYS).wrapping_add(*ray));
            is_lit_from(lambertian(normal, Vec2::new(x, y)))
        };
        let sky_share = (0..SKY_RAYS).filter(sees_sky).count() as f32 / SKY_RAYS as f32;
        let sun_share = f32::from(sunlight != Vec3::ZERO && is_lit_from(self.towards_sun));
        spot.colour.powf(GAMMA) * (SCATTERED_LIGHT + SKYLIGHT * sky_share + sunlight * sun_share)
    }

    pub fn picture(&self, camera: Camera) -> Picture {
        let interrupt = Interrupt::current();
        let pixel = |index: u32| {
            if interrupt.is_raised() {
                return Pixel { colour: [0; 3], label: Label::SKY, depth_m: 0.0 };
            }
            let middle = Vec2::new((index % camera.size.x) as f32, (index / camera.size.x) as f32);
            let look = |sample: u32, offset: Vec2| {
                let direction = camera.direction(middle + offset);
                let spot = self.seen(camera.position_m, direction);
                (self.shade(spot.as_ref(), direction, index * (OFFSETS_PX.len() as u32 + 1) + sample), spot)
            };
            let (light, spot) = look(0, Vec2::ZERO);
            let around: Vec3 =
                (1..).zip(OFFSETS_PX).map(|(sample, offset)| look(sample, offset.into()).0).sum();
            let colour = ((light + around) / (OFFSETS_PX.len() + 1) as f32).powf(GAMMA.recip());
            let (label, depth_m) =
                spot.map_or((Label::SKY, 0.0), |spot| (spot.label, camera.depth_m(spot.point_m)));
            Pixel { colour: colour.to_array().map(|channel| (255.0 * channel).round() as u8), label, depth_m }
        };
        Picture { camera, pixels: (0..camera.size.element_product()).into_par_iter().map(pixel).collect() }
    }
}

pub fn png(image: impl Into<DynamicImage>) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.into().write_to(&mut bytes, ImageFormat::Png).expect("a PNG can always be written to memory");
    bytes.into_inner()
}

impl Picture {
    /// The folder in a data set and the extension of each of `files`. The picture itself comes last,
    /// so that a kill never leaves one without its truth.
    pub const PLACES: [(&str, &str); 6] = [
        ("kind_masks", "png"),
        ("plant_masks", "png"),
        ("organ_masks", "png"),
        ("depths", "npy"),
        ("cameras", "json"),
        ("images", "png"),
    ];

    fn image<P: image::Pixel>(&self, of: impl Fn(&Pixel) -> P) -> ImageBuffer<P, Vec<P::Subpixel>> {
        let size = self.camera.size;
        ImageBuffer::from_fn(size.x, size.y, |x, y| of(&self.pixels[(y * size.x + x) as usize]))
    }

    pub fn colours(&self) -> RgbImage {
        self.image(|pixel| Rgb(pixel.colour))
    }

    /// Each pixel's colour, kind, plant, organ and depth, packed and little-endian.
    pub fn records(&self) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(16 * self.pixels.len());
        for Pixel { colour, label, depth_m } in &self.pixels {
            bytes.extend(colour.iter().chain(&[label.kind]));
            bytes.extend(
                [label.plant.to_le_bytes(), label.organ.to_le_bytes(), depth_m.to_le_bytes()].as_flattened(),
            );
        }
        bytes
    }

    /// In the order of `PLACES`. Masks hold an id plus 1, so that 0 is none.
    pub fn files(&self) -> [Vec<u8>; 6] {
        let kinds: GrayImage = self.image(|pixel| Luma([pixel.label.kind]));
        let organs = self.image(|pixel| {
            let [red, green, blue, _] = (pixel.label.organ + 1).to_le_bytes();
            Rgb([red, green, blue])
        });
        [
            png(kinds),
            png(self.image(|pixel| Luma([(pixel.label.plant + 1) as u16]))),
            png(organs),
            self.depths(),
            format!("{}\n", self.camera.parameters()).into_bytes(),
            png(self.colours()),
        ]
    }

    /// Version 1.0 of NumPy's format, whose header is padded to a multiple of 64 bytes.
    fn depths(&self) -> Vec<u8> {
        let size = self.camera.size;
        let header = format!("{{'descr': '<f4', 'fortran_order': False, 'shape': ({}, {})}}", size.y, size.x);
        let header = format!("{header:117}\n");
        let start =
            [&b"\x93NUMPY\x01\x00"[..], &(header.len() as u16).to_le_bytes(), header.as_bytes()].concat();
        start.into_iter().chain(self.pixels.iter().flat_map(|pixel| pixel.depth_m.to_le_bytes())).collect()
    }
}

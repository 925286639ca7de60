//! A surface's look, in the terms of MTL.

use std::{io::Cursor, path::Path, sync::Arc};

use crownshy_base::{
    Files, files,
    maths::{powf, powi},
};
use glam::{Vec2, Vec3};
use image::{ImageFormat, ImageReader, RgbaImage};
use zune_jpeg::{JpegDecoder, zune_core::bytestream::ZCursor};

const PICTURE_LIMIT_MIB: u64 = 256;
const PICTURE_SIDE_LIMIT: u32 = 16_384;

/// An image file's bytes, still compressed.
#[derive(Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Picture {
    pub bytes: Vec<u8>,
    #[serde(with = "by_extension")]
    pub format: ImageFormat,
    /// Whether it has an alpha channel, as a leaf cut out of its background does.
    pub has_alpha: bool,
}

mod by_extension {
    use image::ImageFormat;
    use serde::{Deserialize, Deserializer, Serializer, de::Error};

    pub fn serialize<S: Serializer>(format: &ImageFormat, out: S) -> Result<S::Ok, S::Error> {
        out.serialize_str(format.extensions_str()[0])
    }

    pub fn deserialize<'a, D: Deserializer<'a>>(source: D) -> Result<ImageFormat, D::Error> {
        ImageFormat::from_extension(String::deserialize(source)?).ok_or(D::Error::custom("no such format"))
    }
}

/// serde does this itself only by a feature that would apply to all of Bevy.
mod unshared {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::{Arc, Picture};

    pub fn serialize<S: Serializer>(picture: &Arc<Picture>, out: S) -> Result<S::Ok, S::Error> {
        Picture::serialize(picture, out)
    }

    pub fn deserialize<'a, D: Deserializer<'a>>(source: D) -> Result<Arc<Picture>, D::Error> {
        Picture::deserialize(source).map(Arc::new)
    }
}

impl Picture {
    pub fn read(files: &dyn Files, path: &Path) -> Result<Self, String> {
        let bytes = files::read_raw(files, path, PICTURE_LIMIT_MIB)
            .map_err(|error| error.to_string())?
            .ok_or_else(|| format!("it is over the limit of {PICTURE_LIMIT_MIB} MiB"))?;
        // TGA has no signature, so only its extension tells.
        let format = image::guess_format(&bytes).or_else(|_| ImageFormat::from_path(path));
        let format = format
            .ok()
            .filter(ImageFormat::reading_enabled)
            .ok_or("it is not a PNG, JPEG, BMP or TGA picture")?;
        let header = ImageReader::with_format(Cursor::new(&bytes), format)
            .into_decoder()
            .map_err(|error| error.to_string())?;
        let ((width, height), has_alpha) =
            (image::ImageDecoder::dimensions(&header), image::ImageDecoder::color_type(&header).has_alpha());
        drop(header);
        if ![width, height].iter().all(|side| (1..=PICTURE_SIDE_LIMIT).contains(side)) {
            return Err(format!(
                "it is {width} by {height} pixels, and the limit is {PICTURE_SIDE_LIMIT} a side"
            ));
        }
        Ok(Self { bytes, format, has_alpha })
    }

    pub fn png(image: &RgbaImage, has_alpha: bool) -> Self {
        let (mut bytes, image) = (Cursor::new(Vec::new()), image::DynamicImage::from(image.clone()));
        let image = if has_alpha { image } else { image.into_rgb8().into() };
        image.write_to(&mut bytes, ImageFormat::Png).expect("a PNG can always be written to memory");
        Self { bytes: bytes.into_inner(), format: ImageFormat::Png, has_alpha }
    }

    /// Whether it is a PNG, or a JPEG in grey or colour and not in a printer's four inks.
    pub(crate) fn suits_gltf(&self) -> bool {
        let is_for_screens = || {
            let mut header = JpegDecoder::new(ZCursor::new(&self.bytes));
            header.decode_headers().is_ok()
                && header.info().is_some_and(|info| matches!(info.components, 1 | 3))
        };
        self.format == ImageFormat::Png || (self.format == ImageFormat::Jpeg && is_for_screens())
    }

    /// `None` if the file is damaged beyond its header.
    pub fn decode(&self) -> Option<RgbaImage> {
        let mut reader = ImageReader::with_format(Cursor::new(&self.bytes), self.format);
        reader.no_limits();
        reader.decode().ok().map(image::DynamicImage::into_rgba8)
    }
}

#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Texture {
    #[serde(with = "unshared")]
    pub picture: Arc<Picture>,
    /// `-s` and `-o`, which apply to OBJ's coordinates, where v runs up.
    pub scale: Vec2,
    pub offset: Vec2,
}

impl Texture {
    pub fn of(picture: Arc<Picture>) -> Self {
        Self { picture, scale: Vec2::ONE, offset: Vec2::ZERO }
    }

    /// The offset for coordinates that run down from the top left.
    pub fn offset_from_top(&self) -> Vec2 {
        Vec2::new(self.offset.x, 1.0 - self.scale.y - self.offset.y)
    }
}

/// Colours are sRGB, from 0 to 1.
#[derive(Clone, Debug, PartialEq)]
pub struct Material {
    pub name: String,
    pub ambient: Vec3,
    pub diffuse: Vec3,
    pub specular: Vec3,
    pub transmission_filter: Vec3,
    pub opacity: f32,
    pub shininess: f32,
    pub refractive_index: f32,
    pub illumination: u8,
    pub ambient_map: Option<Texture>,
    pub diffuse_map: Option<Texture>,
    pub specular_map: Option<Texture>,
    /// In tangent space, with green up.
    pub normal_map: Option<Texture>,
    /// Heights, and the factor that `-bm` gives them. Only MTL can hold these.
    pub height_map: Option<Texture>,
    pub height_factor: f32,
}

impl Material {
    pub const NEUTRAL_GREY: Vec3 = Vec3::splat(0.7);

    pub fn plain(name: &str, diffuse: Vec3) -> Self {
        Self {
            name: name.to_owned(),
            ambient: Vec3::ZERO,
            diffuse,
            specular: Vec3::splat(0.1),
            transmission_filter: Vec3::ONE,
            opacity: 1.0,
            shininess: 12.0,
            refractive_index: 1.5,
            illumination: 2,
            ambient_map: None,
            diffuse_map: None,
            specular_map: None,
            normal_map: None,
            height_map: None,
            height_factor: 1.0,
        }
    }

    /// `Tf` tints only what is see-through: 3ds Max writes `Tf 1 1 1` on opaque materials, and others `Tf 0 0 0`.
    pub fn base_colour(&self) -> Vec3 {
        let filter =
            if self.transmission_filter == Vec3::ZERO { Vec3::ONE } else { self.transmission_filter };
        (self.diffuse * filter.lerp(Vec3::ONE, self.opacity)).clamp(Vec3::ZERO, Vec3::ONE)
    }

    /// The perceptual roughness whose highlight is as wide as Phong's of this shininess.
    pub fn roughness(&self) -> f32 {
        powf(2.0 / (self.shininess.max(0.0) + 2.0), 0.25)
    }

    /// The inverse of `roughness`.
    pub fn shininess_of(roughness: f32) -> f32 {
        2.0 / powi(roughness, 4) - 2.0
    }

    pub fn maps(&self) -> impl Iterator<Item = (&'static str, &Texture)> {
        let maps = [
            ("map_Ka", &self.ambient_map),
            ("map_Kd", &self.diffuse_map),
            ("map_Ks", &self.specular_map),
            ("norm", &self.normal_map),
            ("bump", &self.height_map),
        ];
        maps.into_iter().filter_map(|(keyword, map)| Some((keyword, map.as_ref()?)))
    }
}

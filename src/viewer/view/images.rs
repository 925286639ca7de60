use bevy::{
    asset::RenderAssetUsages,
    image::{Image, ImageAddressMode, ImageSampler, ImageSamplerDescriptor},
    render::render_resource::{Extent3d, TextureDimension, TextureFormat},
};
use image::{RgbaImage, imageops};

/// A repeating texture with mipmaps, which Bevy does not make itself.
pub(super) fn texture(mut picture: RgbaImage) -> Image {
    let size = Extent3d { width: picture.width(), height: picture.height(), depth_or_array_layers: 1 };
    let mut image = Image::new_uninit(
        size,
        TextureDimension::D2,
        TextureFormat::Rgba8UnormSrgb,
        RenderAssetUsages::RENDER_WORLD,
    );
    let mut data = picture.to_vec();
    while picture.width().max(picture.height()) > 1 {
        picture = imageops::thumbnail(&picture, (picture.width() / 2).max(1), (picture.height() / 2).max(1));
        data.extend_from_slice(&picture);
        image.texture_descriptor.mip_level_count += 1;
    }
    image.data = Some(data);
    let mut sampler = ImageSamplerDescriptor::linear();
    sampler.set_address_mode(ImageAddressMode::Repeat);
    image.sampler = ImageSampler::Descriptor(sampler);
    image
}

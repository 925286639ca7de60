//! Wavefront OBJ models and their MTL materials.

mod coverage;
mod foreign;
mod lines;
#[cfg(test)]
mod material_tests;
mod model;
mod mtl;
mod names;
mod opacity_map;
mod paths;
mod polygons;
mod reader;
mod shade;
#[cfg(test)]
mod shade_tests;
#[cfg(test)]
mod tests;
mod writer;

pub use model::Model;
pub use writer::write;

/// Other formats count too, so that they reach the reader, which refuses them by name.
pub fn is_model_path(path: &std::path::Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("obj"))
        || foreign::by_extension(path).is_some()
}

/// Whether it is a material library or a picture, by its ending.
pub fn serves_a_model(path: &std::path::Path) -> bool {
    let endings = ["mtl", "png", "jpg", "jpeg", "bmp", "tga"];
    path.extension().is_some_and(|own| endings.iter().any(|ending| own.eq_ignore_ascii_case(ending)))
}

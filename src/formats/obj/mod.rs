//! Wavefront OBJ models and their MTL materials.

mod lines;
mod model;
mod mtl;
mod paths;
mod polygons;
mod reader;
#[cfg(test)]
mod tests;
mod writer;

pub(crate) use model::Model;
pub(crate) use writer::write;

pub(crate) fn is_model_path(path: &std::path::Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("obj"))
}

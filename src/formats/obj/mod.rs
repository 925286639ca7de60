//! Wavefront OBJ models and their MTL materials.

mod writer;

pub(crate) use writer::{ObjWriter, plain_name, write_material};

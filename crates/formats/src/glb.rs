//! Binary glTF 2.0.

use std::{io::Write, path::Path, sync::Arc};

use crownshy_base::{
    Files,
    error::{Error, Result},
    files,
    maths::powf,
};
use crownshy_space::geometry::Mesh;
use glam::{Vec2, Vec3};
use serde_json::{Value, json};

use super::{Material, Picture, Texture};

const FLOAT: u32 = 5126;
const UNSIGNED_INT: u32 = 5125;
const VERTEX_BUFFER: u32 = 34962;
const INDEX_BUFFER: u32 = 34963;

pub struct Primitive {
    /// A place in the materials.
    pub material: usize,
    pub mesh: Mesh,
    /// For each vertex, or empty.
    pub organ_ids: Vec<u32>,
}

pub struct Node {
    pub name: String,
    /// Its meshes are measured from here.
    pub origin_m: Vec3,
    pub primitives: Vec<Primitive>,
}

#[derive(Default)]
struct Document {
    binary: Vec<u8>,
    views: Vec<Value>,
    accessors: Vec<Value>,
    images: Vec<Value>,
    pictures: Vec<Arc<Picture>>,
}

fn linear(colour: Vec3) -> Vec3 {
    colour.map(|channel| {
        if channel <= 0.04045 { channel / 12.92 } else { powf((channel + 0.055) / 1.055, 2.4) }
            .clamp(0.0, 1.0)
    })
}

pub fn write(
    files: &mut dyn Files,
    path: &Path,
    materials: &[Material],
    nodes: impl Iterator<Item = Node>,
) -> Result<()> {
    let mut document = Document::default();
    let described: Vec<Value> = materials.iter().map(|material| document.material(material)).collect();
    let (mut listed, mut meshes) = (Vec::new(), Vec::new());
    for Node { name, origin_m, primitives } in nodes {
        let mut node = json!({"name": name, "translation": origin_m.to_array()});
        if !primitives.is_empty() {
            node["mesh"] = meshes.len().into();
            let primitives: Vec<Value> = primitives
                .iter()
                .map(|primitive| document.primitive(primitive, &materials[primitive.material]))
                .collect();
            meshes.push(json!({"name": name, "primitives": primitives}));
        }
        listed.push(node);
    }

    let Document { mut binary, views, accessors, images, .. } = document;
    let mut root = json!({
        "asset": {"version": "2.0", "generator": concat!("crownshy ", env!("CARGO_PKG_VERSION"))},
        "scene": 0,
        "scenes": [{"nodes": Vec::from_iter(0..listed.len())}],
    });
    let textures = (0..images.len()).map(|image| json!({"source": image})).collect();
    let buffers = Vec::from_iter((!binary.is_empty()).then(|| json!({"byteLength": binary.len()})));
    let lists = [
        ("nodes", listed),
        ("meshes", meshes),
        ("materials", described),
        ("textures", textures),
        ("images", images),
        ("accessors", accessors),
        ("bufferViews", views),
        ("buffers", buffers),
    ];
    // glTF forbids an empty list.
    for (key, list) in lists.into_iter().filter(|(_, list)| !list.is_empty()) {
        root[key] = list.into();
    }
    let mut text = root.to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    binary.resize(binary.len().next_multiple_of(4), 0);

    let chunks = [(b"JSON", text), (b"BIN\0", binary)];
    let chunks = || chunks.iter().filter(|chunk| !chunk.1.is_empty());
    let length =
        u32::try_from(12 + chunks().map(|chunk| 8 + chunk.1.len()).sum::<usize>()).map_err(|_| {
            Error::input(path.display(), "a glb file cannot pass 4 GiB; export one plant, or use obj")
        })?;
    files::write_with(files, path, |out| {
        out.write_all([*b"glTF", 2_u32.to_le_bytes(), length.to_le_bytes()].as_flattened())?;
        chunks().try_for_each(|(kind, content)| {
            out.write_all([(content.len() as u32).to_le_bytes(), **kind].as_flattened())?;
            out.write_all(content)
        })
    })
}

impl Document {
    fn view(&mut self, bytes: impl IntoIterator<Item = u8>, target: Option<u32>) -> usize {
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        let start = self.binary.len();
        self.binary.extend(bytes);
        let mut view = json!({"buffer": 0, "byteOffset": start, "byteLength": self.binary.len() - start});
        if let Some(target) = target {
            view["target"] = target.into();
        }
        self.views.push(view);
        self.views.len() - 1
    }

    fn attribute<const N: usize>(&mut self, values: impl ExactSizeIterator<Item = [f32; N]>) -> usize {
        let (count, kind) = (values.len(), ["SCALAR", "VEC2", "VEC3"][N - 1]);
        let view = self.view(values.flatten().flat_map(f32::to_le_bytes), Some(VERTEX_BUFFER));
        self.accessors
            .push(json!({"bufferView": view, "componentType": FLOAT, "count": count, "type": kind}));
        self.accessors.len() - 1
    }

    fn primitive(&mut self, Primitive { material, mesh, organ_ids }: &Primitive, look: &Material) -> Value {
        let positions = self.attribute(mesh.positions_m.iter().copied());
        let points = || mesh.positions_m.iter().copied().map(Vec3::from);
        self.accessors[positions]["min"] = json!(points().fold(Vec3::MAX, Vec3::min).to_array());
        self.accessors[positions]["max"] = json!(points().fold(Vec3::MIN, Vec3::max).to_array());
        // Scale and offset are baked in, so that no reader needs an extension.
        let (scale, offset) = look
            .diffuse_map
            .as_ref()
            .map_or((Vec2::ONE, Vec2::ZERO), |map| (map.scale, map.offset_from_top()));
        let mut attributes = json!({
            "POSITION": positions,
            "NORMAL": self.attribute(mesh.normals.iter().copied()),
            "TEXCOORD_0": self.attribute(mesh.uvs.iter().map(|&uv| (Vec2::from(uv) * scale + offset).to_array())),
        });
        if !mesh.colours.is_empty() {
            attributes["COLOR_0"] =
                self.attribute(mesh.colours.iter().map(|&colour| linear(colour).to_array())).into();
        }
        if !organ_ids.is_empty() {
            // glTF allows no 32-bit integer on a vertex. A float is exact up to 16 million, past our limit.
            attributes["_ORGAN_ID"] = self.attribute(organ_ids.iter().map(|&id| [id as f32])).into();
        }
        let view = self.view(
            mesh.triangles.as_flattened().iter().flat_map(|index| index.to_le_bytes()),
            Some(INDEX_BUFFER),
        );
        self.accessors.push(json!({"bufferView": view, "componentType": UNSIGNED_INT, "count": 3 * mesh.triangles.len(), "type": "SCALAR"}));
        json!({"attributes": attributes, "indices": self.accessors.len() - 1, "material": material})
    }

    fn texture(&mut self, picture: &Arc<Picture>) -> Option<usize> {
        if let Some(known) = self.pictures.iter().position(|known| known == picture) {
            return Some(known);
        }
        let embedded = if picture.suits_gltf() {
            &**picture
        } else {
            &Picture::png(&picture.decode()?, picture.has_alpha)
        };
        let view = self.view(embedded.bytes.iter().copied(), None);
        self.images.push(json!({"bufferView": view, "mimeType": embedded.format.to_mime_type()}));
        self.pictures.push(picture.clone());
        Some(self.images.len() - 1)
    }

    fn material(&mut self, material: &Material) -> Value {
        let picture = material.diffuse_map.as_ref().map(|map| &map.picture);
        let mut surface = json!({
            "baseColorFactor": linear(material.base_colour()).extend(material.opacity).to_array(),
            "metallicFactor": 0.0,
            "roughnessFactor": material.roughness(),
        });
        if let Some(texture) = picture.and_then(|picture| self.texture(picture)) {
            surface["baseColorTexture"] = json!({"index": texture});
        }
        let alpha_mode = match picture {
            _ if material.opacity < 1.0 => "BLEND",
            Some(picture) if picture.has_alpha => "MASK",
            _ => "OPAQUE",
        };
        let mut described = json!({"name": material.name, "doubleSided": true, "alphaMode": alpha_mode, "pbrMetallicRoughness": surface});
        // The vertices have one set of texture coordinates, which is laid out for the colours.
        let layout =
            |map: Option<&Texture>| map.map_or((Vec2::ONE, Vec2::ZERO), |map| (map.scale, map.offset));
        let normal_map = material
            .normal_map
            .as_ref()
            .filter(|&map| layout(Some(map)) == layout(material.diffuse_map.as_ref()));
        if let Some(texture) = normal_map.and_then(|map| self.texture(&map.picture)) {
            described["normalTexture"] = json!({"index": texture});
        }
        described
    }
}

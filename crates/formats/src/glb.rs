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
use gltf_json::{
    self as gltf, Index,
    accessor::{ComponentType, GenericComponentType, Type},
    buffer::{Target, View},
    material::AlphaMode,
    mesh::{Mode, Semantic},
    validation::Checked::Valid,
};

use super::{Material, Picture, Texture};

pub struct Primitive {
    /// An index in the materials.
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
    root: gltf::Root,
    binary: Vec<u8>,
    /// One for each texture.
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
    let mut scene =
        gltf::Scene { nodes: Vec::new(), name: None, extensions: None, extras: Default::default() };
    materials.iter().for_each(|material| document.add_material(material));
    scene.nodes.extend(nodes.map(|node| document.add_node(node, materials)));

    let Document { mut root, mut binary, .. } = document;
    root.asset.generator = Some(concat!("crownshy ", env!("CARGO_PKG_VERSION")).to_owned());
    root.scene = Some(root.push(scene));
    if !binary.is_empty() {
        root.push(gltf::Buffer {
            byte_length: binary.len().into(),
            name: None,
            uri: None,
            extensions: None,
            extras: Default::default(),
        });
    }
    let mut text = root.to_vec().map_err(|cause| Error::writing(path)(cause.into()))?;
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
    fn add_view(&mut self, bytes: impl IntoIterator<Item = u8>, target: Option<Target>) -> Index<View> {
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        let start = self.binary.len();
        self.binary.extend(bytes);
        self.root.push(View {
            buffer: Index::new(0),
            byte_offset: Some(start.into()),
            byte_length: (self.binary.len() - start).into(),
            byte_stride: None,
            target: target.map(Valid),
            name: None,
            extensions: None,
            extras: Default::default(),
        })
    }

    fn add_accessor(
        &mut self,
        view: Index<View>,
        count: usize,
        shape: Type,
        component: ComponentType,
    ) -> Index<gltf::Accessor> {
        self.root.push(gltf::Accessor {
            buffer_view: Some(view),
            byte_offset: None,
            count: count.into(),
            component_type: Valid(GenericComponentType(component)),
            type_: Valid(shape),
            min: None,
            max: None,
            normalized: false,
            sparse: None,
            name: None,
            extensions: None,
            extras: Default::default(),
        })
    }

    fn add_attribute<const N: usize>(
        &mut self,
        values: impl ExactSizeIterator<Item = [f32; N]>,
    ) -> Index<gltf::Accessor> {
        let count = values.len();
        let view = self.add_view(values.flatten().flat_map(f32::to_le_bytes), Some(Target::ArrayBuffer));
        self.add_accessor(view, count, [Type::Scalar, Type::Vec2, Type::Vec3][N - 1], ComponentType::F32)
    }

    fn add_node(
        &mut self,
        Node { name, origin_m, primitives }: Node,
        materials: &[Material],
    ) -> Index<gltf::Node> {
        let primitives =
            Vec::from_iter(primitives.iter().map(|own| self.primitive(own, &materials[own.material])));
        let mesh = (!primitives.is_empty()).then(|| {
            self.root.push(gltf::Mesh {
                name: Some(name.clone()),
                primitives,
                weights: None,
                extensions: None,
                extras: Default::default(),
            })
        });
        self.root.push(gltf::Node {
            name: Some(name),
            translation: Some(origin_m.into()),
            mesh,
            ..Default::default()
        })
    }

    fn primitive(
        &mut self,
        Primitive { material, mesh, organ_ids }: &Primitive,
        look: &Material,
    ) -> gltf::mesh::Primitive {
        let positions = self.add_attribute(mesh.positions_m.iter().copied());
        let (points, accessor) =
            (mesh.positions_m.iter().copied().map(Vec3::from), &mut self.root.accessors[positions.value()]);
        accessor.min = Some(points.clone().fold(Vec3::MAX, Vec3::min).to_array()[..].into());
        accessor.max = Some(points.fold(Vec3::MIN, Vec3::max).to_array()[..].into());
        // Scale and offset are baked in, so that no reader needs an extension.
        let (scale, offset) = look
            .diffuse_map
            .as_ref()
            .map_or((Vec2::ONE, Vec2::ZERO), |map| (map.scale, map.offset_from_top()));
        let uvs = mesh.uvs.iter().map(|&uv| (Vec2::from(uv) * scale + offset).to_array());
        let mut attributes = vec![
            (Semantic::Positions, positions),
            (Semantic::Normals, self.add_attribute(mesh.normals.iter().copied())),
            (Semantic::TexCoords(0), self.add_attribute(uvs)),
        ];
        if !mesh.colours.is_empty() {
            let colours = mesh.colours.iter().map(|&colour| linear(colour).to_array());
            attributes.push((Semantic::Colors(0), self.add_attribute(colours)));
        }
        if !organ_ids.is_empty() {
            // glTF allows no 32-bit integer on a vertex. A float is exact up to 16 million, past our limit.
            let ids = organ_ids.iter().map(|&id| [id as f32]);
            attributes.push((Semantic::Extras("ORGAN_ID".to_owned()), self.add_attribute(ids)));
        }
        let corners = mesh.triangles.as_flattened();
        let view = self
            .add_view(corners.iter().flat_map(|index| index.to_le_bytes()), Some(Target::ElementArrayBuffer));
        gltf::mesh::Primitive {
            attributes: attributes
                .into_iter()
                .map(|(semantic, accessor)| (Valid(semantic), accessor))
                .collect(),
            indices: Some(self.add_accessor(view, corners.len(), Type::Scalar, ComponentType::U32)),
            material: Some(Index::new(*material as u32)),
            mode: Valid(Mode::Triangles),
            targets: None,
            extensions: None,
            extras: Default::default(),
        }
    }

    /// `None` if the picture cannot be read.
    fn texture(&mut self, picture: &Arc<Picture>) -> Option<Index<gltf::Texture>> {
        if let Some(known) = self.pictures.iter().position(|known| known == picture) {
            return Some(Index::new(known as u32));
        }
        let embedded = if picture.suits_gltf() {
            &**picture
        } else {
            &Picture::png(&picture.decode()?, picture.has_alpha)
        };
        let view = self.add_view(embedded.bytes.iter().copied(), None);
        let source = self.root.push(gltf::Image {
            buffer_view: Some(view),
            mime_type: Some(gltf::image::MimeType(embedded.format.to_mime_type().to_owned())),
            uri: None,
            name: None,
            extensions: None,
            extras: Default::default(),
        });
        self.pictures.push(picture.clone());
        Some(self.root.push(gltf::Texture {
            source,
            sampler: None,
            name: None,
            extensions: None,
            extras: Default::default(),
        }))
    }

    fn add_material(&mut self, material: &Material) {
        use gltf::{
            material::{NormalTexture, PbrBaseColorFactor, PbrMetallicRoughness, StrengthFactor},
            texture::Info,
        };

        let picture = material.diffuse_map.as_ref().map(|map| &map.picture);
        let colours = picture.and_then(|picture| self.texture(picture));
        // The vertices have one set of texture coordinates, which is laid out for the colours.
        let layout =
            |map: Option<&Texture>| map.map_or((Vec2::ONE, Vec2::ZERO), |map| (map.scale, map.offset));
        let normal_map = material
            .normal_map
            .as_ref()
            .filter(|&map| layout(Some(map)) == layout(material.diffuse_map.as_ref()));
        let normals = normal_map.and_then(|map| self.texture(&map.picture));
        self.root.push(gltf::Material {
            name: Some(material.name.clone()),
            double_sided: true,
            alpha_mode: Valid(match picture {
                _ if material.opacity < 1.0 => AlphaMode::Blend,
                Some(picture) if picture.has_alpha => AlphaMode::Mask,
                _ => AlphaMode::Opaque,
            }),
            pbr_metallic_roughness: PbrMetallicRoughness {
                base_color_factor: PbrBaseColorFactor(
                    linear(material.base_colour()).extend(material.opacity).into(),
                ),
                base_color_texture: colours.map(|index| Info {
                    index,
                    tex_coord: 0,
                    extensions: None,
                    extras: Default::default(),
                }),
                metallic_factor: StrengthFactor(0.0),
                roughness_factor: StrengthFactor(material.roughness()),
                ..Default::default()
            },
            normal_texture: normals.map(|index| NormalTexture {
                index,
                scale: 1.0,
                tex_coord: 0,
                extensions: None,
                extras: Default::default(),
            }),
            ..Default::default()
        });
    }
}

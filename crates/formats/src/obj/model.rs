use std::{
    collections::{BTreeMap, HashMap},
    sync::{Arc, OnceLock},
};

use crownshy_space::geometry::{Mesh, Triangle};
use glam::{DAffine3, DVec3, Vec2, Vec3};

use super::{coverage::Coverage, polygons::scaled_normal};
use crate::Material;

/// It starts each comment that holds a line of the table of organs.
pub(super) const ORGAN_MARK: &[u8] = b"# organ: ";

/// Indices of a position, a texture coordinate and a normal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Corner {
    pub position: u32,
    pub uv: u32,
    pub normal: u32,
}

impl Corner {
    pub(super) const NONE: u32 = u32::MAX;
}

/// The triangles of one part that have one material.
#[derive(Debug)]
pub struct Piece {
    /// `None` if the faces name no material, or one that is not defined.
    pub material: Option<usize>,
    pub triangles: Vec<[Corner; 3]>,
}

/// An `o` or `g` that has faces.
#[derive(Debug)]
pub struct Part {
    pub name: String,
    pub pieces: Vec<Piece>,
}

/// A model in the units of its file. Positions are doubles, as survey models lie far from the origin.
#[derive(Debug, Default)]
pub struct Model {
    pub positions: Vec<DVec3>,
    /// For each position, or empty.
    pub(super) colours: Vec<Vec3>,
    pub(super) uvs: Vec<Vec2>,
    pub(super) normals: Vec<Vec3>,
    pub parts: Vec<Part>,
    /// Those that are both used and defined.
    pub materials: Vec<Material>,
    /// For each material, once light has needed it.
    pub(super) coverages: OnceLock<Vec<Option<Arc<Coverage>>>>,
    pub warnings: Vec<String>,
    /// In our own exports, the CSV that says where the parts are joined.
    pub organ_table: Vec<u8>,
}

impl Part {
    pub fn triangles(&self) -> impl Iterator<Item = &[Corner; 3]> {
        self.pieces.iter().flat_map(|piece| &piece.triangles)
    }
}

impl Model {
    /// Each triangle comes with the number that names its part.
    pub fn of_triangles(positions: Vec<DVec3>, triangles: &[[i64; 4]]) -> Result<Self, String> {
        if let Some(vertex) = positions.iter().position(|point| !point.as_vec3().is_finite()) {
            return Err(format!("vertex {vertex} is not a finite position"));
        }
        let mut parts = BTreeMap::<i64, Vec<[Corner; 3]>>::new();
        for (vertex, &[corners @ .., part]) in triangles.iter().enumerate() {
            if let Some(corner) =
                corners.iter().find(|&&corner| !(0..positions.len() as i64).contains(&corner))
            {
                return Err(format!(
                    "triangle {vertex} names vertex {corner}, and there are {}, from 0",
                    positions.len()
                ));
            }
            let corner =
                |position| Corner { position: position as u32, uv: Corner::NONE, normal: Corner::NONE };
            parts.entry(part).or_default().push(corners.map(corner));
        }
        let part = |(number, triangles): (i64, _)| Part {
            name: number.to_string(),
            pieces: vec![Piece { material: None, triangles }],
        };
        Ok(Self { positions, parts: parts.into_iter().map(part).collect(), ..Self::default() })
    }

    /// Stands up a model that has z up, exactly: its z becomes y, and its y north.
    pub fn turn_z_to_y(&mut self) {
        self.positions.iter_mut().for_each(|point| *point = DVec3::new(point.x, point.z, 0.0 - point.y));
        self.normals.iter_mut().for_each(|normal| *normal = Vec3::new(normal.x, normal.z, 0.0 - normal.y));
    }

    pub fn corners(&self, triangle: &[Corner; 3]) -> [DVec3; 3] {
        triangle.map(|corner| self.positions[corner.position as usize])
    }

    pub fn triangles(&self) -> impl Iterator<Item = &[Corner; 3]> {
        self.parts.iter().flat_map(Part::triangles)
    }

    pub fn placed_triangles(&self, part: &Part, placement: &DAffine3) -> impl Iterator<Item = Triangle> {
        part.triangles().map(|triangle| {
            Triangle(self.corners(triangle).map(|corner| placement.transform_point3(corner).as_vec3().into()))
        })
    }

    pub fn area(&self, part: &Part) -> f64 {
        part.triangles().map(|triangle| 0.5 * scaled_normal(&self.corners(triangle)).length()).sum()
    }

    /// The lowest and highest corner of the vertices that faces use, once placed.
    pub fn bounds(&self, placement: &DAffine3) -> Option<[DVec3; 2]> {
        let points = self
            .triangles()
            .flat_map(|triangle| self.corners(triangle))
            .map(|point| [placement.transform_point3(point); 2]);
        points.reduce(|[low, high], [point, _]| [low.min(point), high.max(point)])
    }

    /// Where a corner is in its picture, from the top left.
    pub fn uv(&self, corner: Corner) -> Vec2 {
        self.uvs.get(corner.uv as usize).map_or(Vec2::ZERO, |uv| Vec2::new(uv.x, 1.0 - uv.y))
    }

    /// The materials, and after them one for faces that have none. That one is white under vertex
    /// colours, so that they show as they are.
    pub fn all_materials(&self) -> impl Iterator<Item = Material> {
        let colour = if self.colours.is_empty() { Material::NEUTRAL_GREY } else { Vec3::ONE };
        self.materials.iter().cloned().chain([Material::plain("plain", colour)])
    }

    /// The chosen parts, merged into one mesh for each index in `all_materials`.
    pub fn meshes_by_material(
        &self,
        placement: &DAffine3,
        is_chosen: impl Fn(usize) -> bool,
    ) -> BTreeMap<usize, Mesh> {
        let mut meshes = BTreeMap::<usize, Mesh>::new();
        for piece in self
            .parts
            .iter()
            .enumerate()
            .filter(|(index, _)| is_chosen(*index))
            .flat_map(|(_, part)| &part.pieces)
        {
            meshes
                .entry(piece.material.unwrap_or(self.materials.len()))
                .or_default()
                .append(&self.mesh(piece, placement));
        }
        meshes
    }

    pub(super) fn mesh(&self, piece: &Piece, placement: &DAffine3) -> Mesh {
        let turn_normal = placement.matrix3.inverse().transpose();
        let (mut mesh, mut vertices) = (Mesh::default(), HashMap::new());
        for triangle in &piece.triangles {
            let indices = triangle.map(|corner| {
                *vertices.entry(corner).or_insert_with(|| {
                    let normal = turn_normal * DVec3::from(self.normals[corner.normal as usize]);
                    mesh.positions_m.push(
                        placement.transform_point3(self.positions[corner.position as usize]).as_vec3().into(),
                    );
                    mesh.normals.push(normal.normalize_or(DVec3::Y).as_vec3().into());
                    mesh.uvs.push(self.uv(corner).into());
                    mesh.colours.extend(self.colours.get(corner.position as usize));
                    mesh.positions_m.len() as u32 - 1
                })
            });
            mesh.triangles.push(indices);
        }
        mesh
    }
}

//! Cutting the faces that were read into triangles, with a normal at every corner.

use std::collections::HashMap;

use earcut::Earcut;
use glam::Vec3;

use super::{BAD_NORMAL, BAD_UV, Reader};
use crate::obj::{
    model::{Corner, Model, Piece},
    polygons,
};

impl Reader {
    pub(super) fn triangulate(&mut self, materials: &[Option<usize>]) -> Result<(), (usize, String)> {
        let Model { positions, uvs, normals, parts, .. } = &mut self.model;
        let given_normals = normals.len();
        let (mut earcut, mut points, mut cut) = (Earcut::new(), Vec::new(), Vec::new());
        let (mut smooth_normals, mut pieces) = (HashMap::new(), HashMap::new());
        for run in self.faces.chunk_by(|a, b| (a.part, a.material) == (b.part, b.material)) {
            let (part, material) =
                (&mut parts[run[0].part], run[0].material.and_then(|name| materials[name]));
            let piece = *pieces.entry((run[0].part, material)).or_insert_with(|| {
                part.pieces.push(Piece { material, triangles: Vec::new() });
                part.pieces.len() - 1
            });
            for face in run {
                let corners = &mut self.corners[face.corners.clone()];
                points.clear();
                for corner in corners.iter_mut() {
                    let stated = [
                        (&mut corner.uv, uvs.len(), BAD_UV),
                        (&mut corner.normal, given_normals, BAD_NORMAL),
                    ];
                    for (index, count, fault) in stated {
                        if *index != Corner::NONE && *index as usize >= count {
                            *index = Corner::NONE;
                            self.blemishes.entry(fault).or_insert(face.line);
                        }
                    }
                    points.push(*positions.get(corner.position as usize).ok_or_else(|| {
                        let (vertex, count) = (corner.position + 1, positions.len());
                        (face.line, format!("the face uses vertex {vertex}, but the file has {count}"))
                    })?);
                }

                // A flat face gets a normal of its own; a smoothing group shares one at each vertex.
                let (face_normal, mut flat) =
                    (polygons::scaled_normal(&points).normalize_or_zero().as_vec3(), None);
                let lacks_normal = |normals: &[Vec3], corner: &Corner| {
                    normals.get(corner.normal as usize).is_none_or(|normal| *normal == Vec3::ZERO)
                };
                for corner in corners.iter_mut() {
                    if lacks_normal(normals, corner) {
                        let add = || {
                            normals.push(Vec3::ZERO);
                            normals.len() as u32 - 1
                        };
                        corner.normal = match face.smoothing {
                            0 => *flat.get_or_insert_with(add),
                            group => *smooth_normals.entry((corner.position, group)).or_insert_with(add),
                        };
                        normals[corner.normal as usize] += face_normal;
                    }
                }
                polygons::triangulate(&points, &mut earcut, &mut cut);
                part.pieces[piece].triangles.extend(
                    cut.as_chunks::<3>().0.iter().map(|triangle| triangle.map(|corner| corners[corner])),
                );
            }
        }
        // A face with no area, or two that lie back to back, leave no direction.
        normals[given_normals..]
            .iter_mut()
            .filter(|normal| **normal == Vec3::ZERO)
            .for_each(|normal| *normal = Vec3::Y);
        Ok(())
    }
}

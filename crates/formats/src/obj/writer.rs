//! Writing a model with its materials and pictures, which stay together when the folder moves.

use std::{
    io::{self, Write},
    path::Path,
    sync::Arc,
};

use crownshy_base::{Files, error::Result, files};
use crownshy_space::geometry::Mesh;
use glam::{Vec2, Vec3};

use super::model::{Corner, Model, ORGAN_MARK};
use crate::{Material, Picture, plain_name};

/// Writes objects of triangles with positive indices. Each mesh comes with its index in `materials`,
/// whose names must differ even as plain names. The lines of `organ_table` go in as comments.
pub fn write(
    files: &mut dyn Files,
    path: &Path,
    materials: &[Material],
    organ_table: &[u8],
    objects: impl Iterator<Item = (String, Vec<(usize, Mesh)>)>,
) -> Result<()> {
    let (library, names) = write_library(files, path, materials)?;
    files::write_with(files, path, |out| {
        writeln!(out, "# crownshy {}. Metres, y up.\nmtllib {library}", env!("CARGO_PKG_VERSION"))?;
        for line in organ_table.split_inclusive(|&byte| byte == b'\n') {
            out.write_all(&[ORGAN_MARK, line].concat())?;
        }
        let mut vertices = 0;
        for (name, meshes) in objects {
            writeln!(out, "o {}", plain_name(&name))?;
            for (material, mesh) in meshes {
                write_mesh(out, &mesh, &names[material], vertices)?;
                vertices += mesh.positions_m.len() as u64;
            }
        }
        Ok(())
    })
}

impl Model {
    /// Writes a copy that reads back the same, to the last bit of its geometry.
    pub fn write_copy(&self, files: &mut dyn Files, path: &Path) -> Result<()> {
        let (library, names) = write_library(files, path, &self.materials)?;
        files::write_with(files, path, |out| {
            writeln!(out, "mtllib {library}")?;
            for (vertex, point) in self.positions.iter().enumerate() {
                let colour = self.colours.get(vertex).map(|&colour| spaced(colour)).unwrap_or_default();
                writeln!(out, "v {} {} {} {colour}", point.x, point.y, point.z)?;
            }
            self.uvs.iter().try_for_each(|uv| writeln!(out, "vt {} {}", uv.x, uv.y))?;
            self.normals.iter().try_for_each(|&normal| writeln!(out, "vn {}", spaced(normal)))?;
            let indices = |Corner { position, uv, normal }| {
                let uv = uv.checked_add(1).map(|uv| uv.to_string()).unwrap_or_default();
                format!("{}/{uv}/{}", position + 1, normal + 1)
            };
            for part in &self.parts {
                writeln!(out, "o {}", part.name)?;
                for piece in &part.pieces {
                    writeln!(out, "usemtl {}", piece.material.map_or("", |material| &names[material]))?;
                    piece
                        .triangles
                        .iter()
                        .try_for_each(|corners| writeln!(out, "f {}", corners.map(indices).join(" ")))?;
                }
            }
            Ok(())
        })
    }
}

/// Writes the MTL and pictures for the model at `path`. Returns the MTL's name and the materials'.
fn write_library(
    files: &mut dyn Files,
    path: &Path,
    materials: &[Material],
) -> Result<(String, Vec<String>)> {
    // Other readers split a mtllib line at blanks.
    let given = path.file_stem().unwrap_or_default().to_string_lossy();
    let mut stem = plain_name(&given);
    if stem != given {
        // The plain name could be that of another model's library.
        stem += &format!(
            "_{:04x}",
            given.bytes().fold(0_u16, |sum, byte| sum.wrapping_mul(257) ^ u16::from(byte))
        );
    }
    let (library, names) =
        (format!("{stem}.mtl"), Vec::from_iter(materials.iter().map(|material| plain_name(&material.name))));
    let mut pictures: Vec<(&Arc<Picture>, String)> = Vec::new();
    files::write_with(files, &path.with_file_name(&library), |out| {
        for (material, name) in materials.iter().zip(&names) {
            write_colours(out, material, name)?;
            for (keyword, map) in material.maps() {
                let index = pictures.iter().position(|known| *known.0 == map.picture).unwrap_or_else(|| {
                    let extension = map.picture.format.extensions_str()[0];
                    pictures.push((
                        &map.picture,
                        format!("{stem}_textures/{name}_{}.{extension}", keyword.trim_start_matches("map_")),
                    ));
                    pictures.len() - 1
                });
                write!(out, "{keyword} ")?;
                if keyword == "bump" && material.height_factor != 1.0 {
                    write!(out, "-bm {} ", material.height_factor)?;
                }
                if (map.scale, map.offset) != (Vec2::ONE, Vec2::ZERO) {
                    write!(
                        out,
                        "-s {} {} 1 -o {} {} 0 ",
                        map.scale.x, map.scale.y, map.offset.x, map.offset.y
                    )?;
                }
                writeln!(out, "{}", pictures[index].1)?;
            }
        }
        Ok(())
    })?;
    for (picture, name) in pictures {
        files::write(files, &path.with_file_name(name), &picture.bytes)?;
    }
    Ok((library, names))
}

fn write_mesh(out: &mut impl Write, mesh: &Mesh, material: &str, vertices_before: u64) -> io::Result<()> {
    for (vertex, [x, y, z]) in mesh.positions_m.iter().enumerate() {
        match mesh.colours.get(vertex) {
            Some(colour) => writeln!(out, "v {x:.7} {y:.7} {z:.7} {}", spaced(*colour))?,
            None => writeln!(out, "v {x:.7} {y:.7} {z:.7}")?,
        }
    }
    // OBJ counts v up from the bottom of the picture.
    for [u, v] in &mesh.uvs {
        writeln!(out, "vt {u:.6} {:.6}", 1.0 - v)?;
    }
    for [x, y, z] in &mesh.normals {
        writeln!(out, "vn {x:.6} {y:.6} {z:.6}")?;
    }
    writeln!(out, "usemtl {material}")?;
    for corners in &mesh.triangles {
        let [a, b, c] = corners.map(|corner| vertices_before + u64::from(corner) + 1);
        writeln!(out, "f {a}/{a}/{a} {b}/{b}/{b} {c}/{c}/{c}")?;
    }
    Ok(())
}

fn spaced(colour: Vec3) -> String {
    format!("{} {} {}", colour.x, colour.y, colour.z)
}

fn write_colours(out: &mut impl Write, material: &Material, name: &str) -> io::Result<()> {
    let Material { opacity, shininess, refractive_index, illumination, .. } = material;
    let [ambient, diffuse, specular] = [material.ambient, material.diffuse, material.specular].map(spaced);
    writeln!(out, "\nnewmtl {name}\nKa {ambient}\nKd {diffuse}\nKs {specular}")?;
    if material.transmission_filter != Vec3::ONE {
        writeln!(out, "Tf {}", spaced(material.transmission_filter))?;
    }
    writeln!(out, "d {opacity}\nNs {shininess}\nNi {refractive_index}\nillum {illumination}")
}

//! Reading an OBJ file: first its statements, then its faces, which may name later vertices.

use std::{
    collections::{BTreeSet, HashMap, HashSet},
    ops::Range,
    path::Path,
};

use earcut::Earcut;
use glam::{DVec3, Vec2, Vec3};

use super::{
    lines::{self, Statement, shown},
    model::{Corner, Model, Part, Piece},
    mtl::Library,
    paths, polygons,
};
use crate::{
    error::{Error, Result},
    formats::files,
};

const FILE_LIMIT_MIB: u64 = 2048;
const TRIANGLE_LIMIT: usize = 20_000_000;
const FACE_CORNER_LIMIT: usize = 20_000;
const MOST_WARNINGS: usize = 12;

struct Face {
    line: usize,
    corners: Range<usize>,
    part: usize,
    /// A place in `material_names`.
    material: Option<usize>,
    /// 0 for a flat face.
    smoothing: u32,
}

#[derive(Default)]
struct Reader {
    model: Model,
    faces: Vec<Face>,
    corners: Vec<Corner>,
    triangle_count: usize,
    object: Vec<u8>,
    group: Vec<u8>,
    /// The current object's groups that have faces, since a group can be taken up again.
    parts_by_group: HashMap<Vec<u8>, usize>,
    part: Option<usize>,
    material_names: Vec<Vec<u8>>,
    materials_by_name: HashMap<Vec<u8>, usize>,
    material: Option<usize>,
    smoothing: u32,
    library_lines: Vec<Vec<u8>>,
    skipped: BTreeSet<String>,
}

impl Model {
    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(path, &files::read_bytes(path, FILE_LIMIT_MIB)?)
    }

    /// As `read`, for a purpose that needs a surface.
    pub fn read_surface(path: &Path) -> Result<Self> {
        let model = Self::read(path)?;
        if model.parts.is_empty() {
            return Err(Error::input(
                path.display(),
                "the model has no faces; points, lines and curves are not drawn",
            ));
        }
        Ok(model)
    }

    pub fn parse(path: &Path, text: &[u8]) -> Result<Self> {
        let mut reader = Reader::default();
        let at_line = |(line, problem)| Error::at_line(path, line, problem);
        lines::for_each(text, |statement| reader.take(statement)).map_err(at_line)?;
        if reader.model.positions.is_empty() && !reader.skipped.is_empty() && reader.faces.is_empty() {
            return Err(Error::input(path.display(), "this is not an OBJ model: it has no vertices"));
        }
        let materials = reader.load_materials(path.parent().unwrap_or(Path::new("")))?;
        reader.triangulate(&materials).map_err(at_line)?;

        let Reader { mut model, skipped, .. } = reader;
        if !model.colours.is_empty() {
            model.colours.resize(model.positions.len(), Vec3::ONE);
            // Scanners write 0 to 255.
            let full =
                if model.colours.iter().any(|colour| colour.max_element() > 2.0) { 255.0 } else { 1.0 };
            model
                .colours
                .iter_mut()
                .for_each(|colour| *colour = (*colour / full).clamp(Vec3::ZERO, Vec3::ONE));
        }
        let mut seen = HashSet::new();
        model.warnings.retain(|warning| seen.insert(warning.clone()));
        if model.warnings.len() > MOST_WARNINGS {
            let more = model.warnings.split_off(MOST_WARNINGS).len();
            model.warnings.push(format!("{more} more materials or textures are missing"));
        }
        if !skipped.is_empty() {
            model.warnings.push(format!("skipped what is not drawn: {}", Vec::from_iter(skipped).join(", ")));
        }
        model.warnings.iter_mut().for_each(|warning| *warning = format!("{}: {warning}", path.display()));
        Ok(model)
    }
}

impl Reader {
    fn take(&mut self, statement: &Statement) -> Result<(), String> {
        let model = &mut self.model;
        match statement.keyword {
            b"v" => {
                // A fourth number alone is a weight, which only curves use.
                let ([x, y, z, red, green, blue], count) = statement.numbers(3)?;
                if count == 6 {
                    model.colours.resize(model.positions.len(), Vec3::ONE);
                    model.colours.push(DVec3::new(red, green, blue).as_vec3());
                }
                model.positions.push(DVec3::new(x, y, z));
            }
            b"vt" => model.uvs.push(Vec2::from(statement.numbers::<2>(1)?.0.map(|value| value as f32))),
            b"vn" => model.normals.push(DVec3::from(statement.numbers::<3>(3)?.0).as_vec3()),
            b"f" | b"fo" => self.take_face(statement)?,
            b"o" => {
                (self.object, self.group, self.part) = (statement.rest.to_vec(), Vec::new(), None);
                self.parts_by_group = HashMap::new();
            }
            b"g" => (self.group, self.part) = (statement.rest.to_vec(), None),
            b"s" => {
                let word = statement.words().next().unwrap_or_default();
                self.smoothing = lines::number(word)
                    .map_or(u32::from(word.eq_ignore_ascii_case(b"on")), |group| group as u32);
            }
            b"usemtl" => {
                let (name, names) = (statement.rest, &mut self.material_names);
                self.material = Some(*self.materials_by_name.entry(name.to_vec()).or_insert_with(|| {
                    names.push(name.to_vec());
                    names.len() - 1
                }));
            }
            b"mtllib" => self.library_lines.push(statement.rest.to_vec()),
            keyword => self.skip(shown(keyword)),
        }
        Ok(())
    }

    fn skip(&mut self, what: String) {
        if self.skipped.len() < MOST_WARNINGS {
            self.skipped.insert(what);
        }
    }

    fn take_face(&mut self, statement: &Statement) -> Result<(), String> {
        let (start, model) = (self.corners.len(), &self.model);
        for word in statement.words().take(FACE_CORNER_LIMIT + 1) {
            let mut fields = word.split(|&byte| byte == b'/');
            let mut next = |count: usize| index(fields.next().unwrap_or_default(), count);
            match [next(model.positions.len()), next(model.uvs.len()), next(model.normals.len())] {
                [Some(position), Some(uv), Some(normal)] if position != Corner::NONE => {
                    self.corners.push(Corner { position, uv, normal })
                }
                _ => {
                    return Err(format!(
                        "`{}` is not a valid index; indices count from 1, or back from -1",
                        shown(word)
                    ));
                }
            }
        }
        let corners = start..self.corners.len();
        self.triangle_count += corners.len().saturating_sub(2);
        if corners.len() > FACE_CORNER_LIMIT || self.triangle_count > TRIANGLE_LIMIT {
            return Err(format!(
                "the limits are {TRIANGLE_LIMIT} triangles in a model and {FACE_CORNER_LIMIT} corners in a face"
            ));
        }
        if corners.len() < 3 {
            self.skip("faces with fewer than three corners".to_owned());
            return Ok(());
        }
        let part = self.part.unwrap_or_else(|| self.open_part());
        self.faces.push(Face {
            line: statement.line,
            corners,
            part,
            material: self.material,
            smoothing: self.smoothing,
        });
        Ok(())
    }

    fn open_part(&mut self) -> usize {
        let parts = &mut self.model.parts;
        let part = *self.parts_by_group.entry(self.group.clone()).or_insert_with(|| {
            let mut names: Vec<String> = [&self.object, &self.group]
                .iter()
                .filter(|name| !name.is_empty())
                .map(|name| shown(name))
                .collect();
            names.dedup();
            parts.push(Part {
                name: if names.is_empty() { "unnamed".to_owned() } else { names.join("/") },
                pieces: Vec::new(),
            });
            parts.len() - 1
        });
        *self.part.insert(part)
    }

    /// For each of `material_names`, its place in the model's materials.
    fn load_materials(&mut self, folder: &Path) -> Result<Vec<Option<usize>>> {
        let (mut library, mut seen, warnings) =
            (Library::default(), HashSet::new(), &mut self.model.warnings);
        for name in self
            .library_lines
            .iter()
            .flat_map(|line| paths::library_names(folder, line))
            .filter(|name| seen.insert(*name))
        {
            match paths::find(folder, name) {
                Some(path) => library.read(&path)?,
                None => warnings.push(format!("the material library {} was not found", shown(name))),
            }
        }
        let used: HashSet<usize> =
            self.faces.chunk_by(|a, b| a.material == b.material).filter_map(|run| run[0].material).collect();
        let (materials, mut places) = (&mut self.model.materials, HashMap::new());
        let load = |(index, name): (usize, &Vec<u8>)| {
            let definition = library.find(name).filter(|_| used.contains(&index));
            if definition.is_none() && used.contains(&index) && !name.is_empty() {
                warnings.push(format!("the material {} is not defined, and is drawn grey", shown(name)));
            }
            Some(*places.entry(definition?).or_insert_with_key(|&definition| {
                materials.push(library.material(definition, warnings));
                materials.len() - 1
            }))
        };
        Ok(self.material_names.iter().enumerate().map(load).collect())
    }

    fn triangulate(&mut self, materials: &[Option<usize>]) -> Result<(), (usize, String)> {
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
                for corner in &*corners {
                    let stated = [
                        (corner.position, positions.len(), "vertex"),
                        (corner.uv, uvs.len(), "texture coordinate"),
                        (corner.normal, given_normals, "normal"),
                    ];
                    if let Some((index, count, what)) =
                        stated.iter().find(|entry| entry.0 != Corner::NONE && entry.0 as usize >= entry.1)
                    {
                        return Err((
                            face.line,
                            format!("the face uses {what} {}, but the file has {count}", index + 1),
                        ));
                    }
                    points.push(positions[corner.position as usize]);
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
                    cut.as_chunks::<3>().0.iter().map(|triangle| triangle.map(|place| corners[place])),
                );
            }
        }
        Ok(())
    }
}

/// An index from 0, `Corner::NONE` for an empty field, or `None` for a bad one.
fn index(field: &[u8], count_so_far: usize) -> Option<u32> {
    if field.is_empty() {
        return Some(Corner::NONE);
    }
    let stated: i32 = std::str::from_utf8(field).ok()?.parse().ok()?;
    u32::try_from(if stated < 0 { count_so_far as i64 + i64::from(stated) } else { i64::from(stated) - 1 })
        .ok()
}

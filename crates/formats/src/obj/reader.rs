//! Reading an OBJ file: first its statements, then its faces, which may name later vertices.

mod faces;

use std::{
    collections::{BTreeMap, BTreeSet, HashMap, HashSet},
    ops::Range,
    path::Path,
};

use crownshy_base::{
    Files, Host,
    error::{Error, Result},
};
use glam::{DVec2, DVec3, Vec3};

use super::{
    foreign,
    lines::{self, Statement, shown},
    model::{Corner, Model, ORGAN_MARK, Part},
    mtl::Library,
    names, paths,
};
use crate::decoding;

const FILE_LIMIT_MIB: u64 = 2048;
const TRIANGLE_LIMIT: usize = 20_000_000;
const FACE_CORNER_LIMIT: usize = 20_000;
/// What a part, or a change of material, takes besides its faces.
const BYTES_PER_GROUPING: usize = 400;
const MOST_WARNINGS: usize = 12;
/// Stands for a bad index, which then fares as one that is out of range.
const PAST_ALL: u32 = Corner::NONE - 1;
const BAD_NORMAL: &str = "a normal is missing or not three finite numbers; such normals are made anew";
const BAD_UV: &str = "a texture coordinate is missing or not finite; such corners take the picture's corner";
const BAD_COLOUR: &str = "what follows a vertex is not finite numbers; such vertices have no colour";

struct Face {
    line: usize,
    corners: Range<usize>,
    part: usize,
    /// An index in `material_names`.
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
    /// What the parts, materials and their names take.
    grouping_bytes: usize,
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
    /// Faults that spoil only the look, each with the first line that has it.
    blemishes: BTreeMap<&'static str, usize>,
}

impl Model {
    pub fn read(host: &Host, path: &Path) -> Result<Self> {
        let limit_mib = FILE_LIMIT_MIB.min(host.loading_bytes() >> 20);
        Self::parse(host, path, &decoding::read_model(&*host.files, path, limit_mib)?)
    }

    /// As `read`, for a purpose that needs a surface.
    pub fn read_surface(host: &Host, path: &Path) -> Result<Self> {
        let model = Self::read(host, path)?;
        if model.parts.is_empty() {
            return Err(Error::input(
                path.display(),
                "the model has no faces; points, lines and curves are not drawn",
            ));
        }
        Ok(model)
    }

    pub fn parse(host: &Host, path: &Path, text: &[u8]) -> Result<Self> {
        // That is what a failed export leaves, and `check` must not pass it.
        if text.trim_ascii().is_empty() {
            return Err(Error::input(path.display(), "the file is empty"));
        }
        let (mut reader, spare_bytes) =
            (Reader::default(), host.loading_bytes().saturating_sub(text.len() as u64));
        let at_line = |(line, problem)| Error::at_line(path, line, problem);
        let outcome = lines::for_each(text, |statement| {
            reader.take(statement)?;
            reader.check_room(spare_bytes)
        });
        if reader.model.positions.is_empty()
            && let Some(format) = foreign::by_content(text).or_else(|| foreign::by_extension(path))
        {
            let problem = format!(
                "this file is in the {format} format, and only Wavefront OBJ is read; export it as OBJ, for example from Blender"
            );
            return Err(Error::input(path.display(), problem));
        }
        outcome.map_err(at_line)?;
        if reader.model.positions.is_empty() && !reader.skipped.is_empty() && reader.faces.is_empty() {
            return Err(Error::input(path.display(), "this is not an OBJ model: it has no vertices"));
        }
        let materials = reader.load_materials(&*host.files, path.parent().unwrap_or(Path::new("")))?;
        reader.triangulate(&materials).map_err(at_line)?;

        let Reader { mut model, skipped, blemishes, .. } = reader;
        model.settle_materials();
        let head = text
            .split_inclusive(|&byte| byte == b'\n')
            .take_while(|line| line.starts_with(b"#") || line.starts_with(b"mtllib"));
        model.organ_table =
            head.filter_map(|line| line.strip_prefix(ORGAN_MARK)).flatten().copied().collect();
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
            model.warnings.push(format!("{more} more faults in materials or textures"));
        }
        model.warnings.extend(blemishes.iter().map(|(fault, line)| format!("line {line}: {fault}")));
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
        let mut blemish = |fault| _ = self.blemishes.entry(fault).or_insert(statement.line);
        match statement.keyword {
            b"v" => {
                // A fourth number alone is a weight, which only curves use.
                let ([x, y, z, red, green, blue], count) = statement.numbers(3).or_else(|_| {
                    blemish(BAD_COLOUR);
                    statement.numbers(3).map(|([x, y, z], count)| ([x, y, z, 0.0, 0.0, 0.0], count))
                })?;
                if count == 6 {
                    model.colours.resize(model.positions.len(), Vec3::ONE);
                    model.colours.push(DVec3::new(red, green, blue).as_vec3());
                }
                model.positions.push(DVec3::new(x, y, z));
            }
            b"vt" => {
                let (uv, _) = statement.numbers(1).inspect_err(|_| blemish(BAD_UV)).unwrap_or_default();
                model.uvs.push(DVec2::from_array(uv).as_vec2());
            }
            b"vn" => {
                let (normal, _) =
                    statement.numbers(3).inspect_err(|_| blemish(BAD_NORMAL)).unwrap_or_default();
                model.normals.push(DVec3::from_array(normal).as_vec3());
            }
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
                    self.grouping_bytes += BYTES_PER_GROUPING + name.len();
                    names.push(name.to_vec());
                    names.len() - 1
                }));
            }
            b"mtllib" => {
                self.grouping_bytes += BYTES_PER_GROUPING + statement.rest.len();
                self.library_lines.push(statement.rest.to_vec());
            }
            keyword => self.skip(shown(keyword)),
        }
        Ok(())
    }

    /// An allocation that fails ends the program, so what the model will need is reckoned beforehand.
    fn check_room(&self, spare_bytes: u64) -> Result<(), String> {
        let Model { positions, colours, uvs, normals, .. } = &self.model;
        let read = size_of_val(&positions[..])
            + size_of_val(&colours[..])
            + size_of_val(&uvs[..])
            + size_of_val(&normals[..])
            + size_of_val(&self.faces[..])
            + size_of_val(&self.corners[..]);
        let to_come = self.triangle_count * size_of::<([Corner; 3], Vec3)>();
        // A list that grows has room for up to twice its length.
        if 2 * (read as u64 + to_come as u64 + self.grouping_bytes as u64) <= spare_bytes {
            return Ok(());
        }
        Err(format!(
            "with {} vertices and {} triangles so far, the model passes the limit of what this machine's memory can hold; decimate it",
            positions.len(),
            self.triangle_count
        ))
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
                [Some(position), uv, normal] if position != Corner::NONE => {
                    let [uv, normal] = [uv, normal].map(|index| index.unwrap_or(PAST_ALL));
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
            self.grouping_bytes += BYTES_PER_GROUPING + self.object.len() + self.group.len();
            parts.push(Part { name: names::of_part(&self.object, &self.group), pieces: Vec::new() });
            parts.len() - 1
        });
        *self.part.insert(part)
    }

    /// For each of `material_names`, its index in the model's materials.
    fn load_materials(&mut self, files: &dyn Files, folder: &Path) -> Result<Vec<Option<usize>>> {
        let (mut library, mut seen, warnings) =
            (Library::default(), HashSet::new(), &mut self.model.warnings);
        for name in self
            .library_lines
            .iter()
            .flat_map(|line| paths::library_names(files, folder, line))
            .filter(|name| seen.insert(*name))
        {
            match paths::find(files, folder, name) {
                Some(path) => library.read(files, &path, warnings)?,
                None => warnings.push(format!("the material library {} was not found", shown(name))),
            }
        }
        let used: HashSet<usize> =
            self.faces.chunk_by(|a, b| a.material == b.material).filter_map(|run| run[0].material).collect();
        let (materials, mut numbers) = (&mut self.model.materials, HashMap::new());
        let load = |(index, name): (usize, &Vec<u8>)| {
            let definition = library.find(name).filter(|_| used.contains(&index));
            if definition.is_none() && used.contains(&index) && !name.is_empty() {
                warnings.push(format!("the material {} is not defined, and is drawn grey", shown(name)));
            }
            Some(*numbers.entry(definition?).or_insert_with_key(|&definition| {
                materials.push(library.material(files, definition, warnings));
                materials.len() - 1
            }))
        };
        Ok(self.material_names.iter().enumerate().map(load).collect())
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

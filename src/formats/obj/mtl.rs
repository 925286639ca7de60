//! Reading material libraries.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    sync::Arc,
};

use glam::{DVec3, Vec2, Vec3};

use super::{
    lines::{self, Statement, before_comment, number, shown, split_word},
    paths,
};
use crate::{
    error::{Error, Result},
    formats::{Material, Picture, Texture, files},
};

const FILE_LIMIT_MIB: u64 = 64;

/// A map as written. Its picture is read only if some face uses the material.
struct Map {
    file: Vec<u8>,
    scale: Vec2,
    offset: Vec2,
}

struct Definition {
    material: Material,
    folder: PathBuf,
    /// What settles the colour and the opacity once the whole definition is in.
    diffuse: Option<Vec3>,
    dissolve: Option<f32>,
    transparency: Option<f32>,
    /// Ambient, diffuse and specular.
    maps: [Option<Map>; 3],
}

#[derive(Default)]
pub(super) struct Library {
    definitions: Vec<Definition>,
    by_name: HashMap<Vec<u8>, usize>,
    pictures: HashMap<PathBuf, Result<Arc<Picture>, String>>,
}

impl Library {
    pub fn read(&mut self, path: &Path) -> Result<()> {
        let (bytes, first) = (files::read_bytes(path, FILE_LIMIT_MIB)?, self.definitions.len());
        let take = |statement: &Statement| {
            if statement.keyword == b"newmtl" {
                self.by_name.insert(statement.rest.to_vec(), self.definitions.len());
                self.by_name.entry(before_comment(statement.rest).to_vec()).or_insert(self.definitions.len());
                self.definitions.push(Definition::new(statement.rest, path));
            }
            self.definitions[first..].last_mut().map_or(Ok(()), |definition| definition.take(statement))
        };
        lines::for_each(&bytes, take).map_err(|(line, problem)| Error::at_line(path, line, problem))
    }

    pub fn find(&self, name: &[u8]) -> Option<usize> {
        // "Material #25" is a name, and "leaf # green" is a name with a comment.
        let has_comment = name.windows(2).any(|pair| pair[0] == b'#' && !pair[1].is_ascii_digit());
        self.by_name
            .get(name)
            .or_else(|| self.by_name.get(before_comment(name)).filter(|_| has_comment))
            .copied()
    }

    /// Completes a material, with its pictures.
    pub fn material(&mut self, index: usize, warnings: &mut Vec<String>) -> Material {
        let Definition { material, folder, diffuse, dissolve, transparency, maps } = &self.definitions[index];
        let [ambient_map, diffuse_map, specular_map] = maps.each_ref().map(|map| {
            let Map { file, scale, offset } = map.as_ref()?;
            let read = |path: &PathBuf| Picture::read(path).map(Arc::new);
            let picture = paths::find(folder, file).ok_or_else(|| "it was not found".to_owned());
            let picture = picture.and_then(|path| self.pictures.entry(path).or_insert_with_key(read).clone());
            let picture = picture
                .map_err(|why| warnings.push(format!("the texture {} is left out: {why}", shown(file))))
                .ok()?;
            Some(Texture { picture, scale: *scale, offset: *offset })
        });
        let diffuse = match (diffuse, &diffuse_map, &maps[1]) {
            (_, None, Some(_)) | (None, None, _) => Material::NEUTRAL_GREY,
            // Maya writes black under a texture, and means the texture.
            (Some(colour), map, _) if *colour != Vec3::ZERO || map.is_none() => *colour,
            _ => Vec3::ONE,
        };
        let opacity = dissolve.or(transparency.map(|share| 1.0 - share)).unwrap_or(1.0).clamp(0.0, 1.0);
        Material { diffuse, opacity, ambient_map, diffuse_map, specular_map, ..material.clone() }
    }
}

impl Definition {
    fn new(name: &[u8], path: &Path) -> Self {
        Self {
            material: Material::plain(&shown(name), Material::NEUTRAL_GREY),
            folder: path.parent().unwrap_or(Path::new("")).to_owned(),
            diffuse: None,
            dissolve: None,
            transparency: None,
            maps: [None, None, None],
        }
    }

    fn take(&mut self, statement: &Statement) -> Result<(), String> {
        let (first, after_first) = split_word(statement.rest);
        // A curve from another file is beyond us; CIE XYZ is near enough to take as RGB.
        if statement.words().next().is_none() || first == b"spectral" {
            return Ok(());
        }
        let values = Statement {
            rest: if matches!(first, b"xyz" | b"-halo") { after_first } else { statement.rest },
            ..*statement
        };
        let scalar = || values.numbers::<1>(1).map(|([value], _)| value as f32);
        let colour = || {
            values
                .numbers::<3>(1)
                .map(|(rgb, count)| if count < 3 { DVec3::splat(rgb[0]) } else { rgb.into() }.as_vec3())
        };
        match statement.keyword {
            b"ka" => self.material.ambient = colour()?,
            b"kd" => self.diffuse = Some(colour()?),
            b"ks" => self.material.specular = colour()?,
            b"tf" => self.material.transmission_filter = colour()?,
            b"d" => self.dissolve = Some(scalar()?),
            b"tr" => self.transparency = Some(scalar()?),
            b"ns" => self.material.shininess = scalar()?,
            b"ni" => self.material.refractive_index = scalar()?,
            b"illum" => self.material.illumination = scalar()? as u8,
            b"map_ka" => self.maps[0] = Map::parse(statement.rest),
            b"map_kd" => self.maps[1] = Map::parse(statement.rest),
            b"map_ks" => self.maps[2] = Map::parse(statement.rest),
            _ => {}
        }
        Ok(())
    }
}

impl Map {
    /// `None` if no file follows the options.
    fn parse(mut rest: &[u8]) -> Option<Self> {
        let (mut scale, mut offset) = (Vec2::ONE, Vec2::ZERO);
        loop {
            let (option, after) = split_word(rest);
            let most_numbers = match option {
                b"-s" | b"-o" | b"-t" => 3,
                b"-mm" => 2,
                b"-bm" | b"-boost" | b"-texres" => 1,
                b"-blendu" | b"-blendv" | b"-cc" | b"-clamp" | b"-imfchan" | b"-type" | b"-colorspace" => {
                    rest = split_word(after).1;
                    continue;
                }
                _ => return (!rest.is_empty()).then(|| Self { file: rest.to_vec(), scale, offset }),
            };
            rest = after;
            for axis in 0..most_numbers {
                let (word, after) = split_word(rest);
                let Some(value) = number(word).ok().filter(|_| !after.is_empty()) else { break };
                rest = after;
                match option {
                    b"-s" if axis < 2 => scale[axis] = value as f32,
                    b"-o" if axis < 2 => offset[axis] = value as f32,
                    _ => {}
                }
            }
        }
    }
}

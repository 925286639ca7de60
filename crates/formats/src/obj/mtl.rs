//! Reading material libraries.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    sync::Arc,
};

use crownshy_base::{
    Files,
    error::{Error, Result},
    maths::powf,
};
use glam::{DVec3, Mat3, Vec2, Vec3};

use super::{
    lines::{self, Statement, before_comment, number, shown, split_word},
    opacity_map::{self, Ground},
    paths,
};
use crate::{Material, Picture, Texture, decoding};

const FILE_LIMIT_MIB: u64 = 64;
/// The matrix of IEC 61966-2-1, by columns.
const LINEAR_SRGB_FROM_XYZ: Mat3 =
    Mat3::from_cols_array(&[3.2406, -0.9689, 0.0557, -1.5372, 1.8758, -0.2040, -0.4986, 0.0415, 1.0570]);

/// A map as written. Its picture is read only if some face uses the material.
struct Map {
    file: Vec<u8>,
    scale: Vec2,
    offset: Vec2,
    /// The letter after `-imfchan`.
    channel: Option<u8>,
    /// The number after `-bm`.
    height_factor: f32,
}

struct Definition {
    material: Material,
    folder: PathBuf,
    /// What settles the colour and the opacity once the whole definition is in.
    diffuse: Option<Vec3>,
    dissolve: Option<f32>,
    transparency: Option<f32>,
    /// Ambient, diffuse, specular, opacity, normals and heights.
    maps: [Option<Map>; 6],
}

#[derive(Default)]
pub(super) struct Library {
    definitions: Vec<Definition>,
    by_name: HashMap<Vec<u8>, usize>,
    /// By what stands before a `#`.
    by_bare_name: HashMap<Vec<u8>, usize>,
    pictures: HashMap<PathBuf, Result<Arc<Picture>, String>>,
    cut_outs: Vec<(CutOut, Option<Texture>)>,
}

/// What is cut, by which map, and by which of its channels.
type CutOut = (Ground, Texture, Option<u8>);

/// A colour that sRGB cannot show becomes the nearest that it can.
fn srgb_from_xyz(xyz: Vec3) -> Vec3 {
    let encoded = |share: f32| {
        if share <= 0.003_130_8 { 12.92 * share } else { 1.055 * powf(share, 1.0 / 2.4) - 0.055 }
    };
    (LINEAR_SRGB_FROM_XYZ * xyz).map(|share| encoded(share.clamp(0.0, 1.0)))
}

impl Library {
    /// Libraries are searched in order, so a name that an earlier one defines stays its own.
    pub fn read(&mut self, files: &dyn Files, path: &Path, warnings: &mut Vec<String>) -> Result<()> {
        let (bytes, first) = (decoding::read_model(files, path, FILE_LIMIT_MIB)?, self.definitions.len());
        let take = |statement: &Statement| {
            if statement.keyword == b"newmtl" {
                let number = self.definitions.len();
                let known = self.by_name.entry(statement.rest.to_vec()).or_insert(number);
                if *known >= first {
                    *known = number;
                }
                self.by_bare_name.entry(before_comment(statement.rest).to_vec()).or_insert(number);
                self.definitions.push(Definition::new(statement.rest, path));
            }
            if let Some(Err(problem)) = self.definitions[first..].last_mut().map(|last| last.take(statement))
            {
                warnings.push(format!("skipped line {} of {}: {problem}", statement.line, path.display()));
            }
            Ok(())
        };
        lines::for_each(&bytes, take).map_err(|(line, problem)| Error::at_line(path, line, problem))
    }

    pub fn find(&self, name: &[u8]) -> Option<usize> {
        // "Material #25" is a name, and "leaf # green" is a name with a comment.
        let has_comment = name.windows(2).any(|pair| pair[0] == b'#' && !pair[1].is_ascii_digit());
        let named = |name: &[u8]| self.by_name.get(name).or_else(|| self.by_bare_name.get(name));
        named(name).or_else(|| named(before_comment(name)).filter(|_| has_comment)).copied()
    }

    /// Completes a material, with its pictures.
    pub fn material(&mut self, files: &dyn Files, index: usize, warnings: &mut Vec<String>) -> Material {
        let Definition { material, folder, diffuse, dissolve, transparency, maps } = &self.definitions[index];
        let [ambient_map, mut diffuse_map, specular_map, opacity_map, normal_map, height_map] =
            maps.each_ref().map(|map| {
                let Map { file, scale, offset, .. } = map.as_ref()?;
                let read = |path: &PathBuf| Picture::read(files, path).map(Arc::new);
                let picture = paths::find(files, folder, file).ok_or_else(|| "it was not found".to_owned());
                let picture =
                    picture.and_then(|path| self.pictures.entry(path).or_insert_with_key(read).clone());
                let picture = picture
                    .map_err(|why| warnings.push(format!("the texture {} is left out: {why}", shown(file))))
                    .ok()?;
                Some(Texture { picture, scale: *scale, offset: *offset })
            });
        let mut diffuse = match (diffuse, &diffuse_map, &maps[1]) {
            (_, None, Some(_)) | (None, None, _) => Material::NEUTRAL_GREY,
            // Maya writes black under a texture, and means the texture.
            (Some(colour), map, _) if *colour != Vec3::ZERO || map.is_none() => *colour,
            _ => Vec3::ONE,
        };
        let channel = maps[3].as_ref().and_then(|map| map.channel);
        // An exporter that repeats the colour picture as map_d means its alpha, if it has any.
        if let Some(map) = opacity_map.filter(|map| channel.is_some() || Some(map) != diffuse_map.as_ref()) {
            let wanted = (diffuse_map.clone().map_or(Ground::Colour(diffuse), Ground::Texture), map, channel);
            let number = self.cut_outs.iter().position(|known| known.0 == wanted).unwrap_or_else(|| {
                let texture = opacity_map::cut_out(&wanted.0, &wanted.1, channel);
                self.cut_outs.push((wanted, texture));
                self.cut_outs.len() - 1
            });
            match self.cut_outs[number].1.clone() {
                Some(texture) if diffuse_map.is_some() => diffuse_map = Some(texture),
                Some(texture) => (diffuse, diffuse_map) = (Vec3::ONE, Some(texture)),
                None => {
                    warnings.push(format!("the map_d of {} is left out: a picture is damaged", material.name))
                }
            }
        }
        // Some exporters write opacity as Tr, and nobody models what cannot be seen at all.
        let transparency = transparency.filter(|&share| share < 1.0);
        let opacity = dissolve.or(transparency.map(|share| 1.0 - share)).unwrap_or(1.0).clamp(0.0, 1.0);
        let height_factor = maps[5].as_ref().map_or(1.0, |map| map.height_factor);
        Material {
            diffuse,
            opacity,
            ambient_map,
            diffuse_map,
            specular_map,
            normal_map,
            height_map,
            height_factor,
            ..material.clone()
        }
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
            maps: Default::default(),
        }
    }

    fn take(&mut self, statement: &Statement) -> Result<(), String> {
        let (first, after_first) = split_word(statement.rest);
        let first = &first.to_ascii_lowercase()[..];
        // A curve from another file is beyond us.
        if statement.words().next().is_none() || first == b"spectral" {
            return Ok(());
        }
        let values = Statement {
            rest: if matches!(first, b"xyz" | b"-halo") { after_first } else { statement.rest },
            ..*statement
        };
        let scalar = || values.numbers::<1>(1).map(|([value], _)| value as f32);
        let colour = || {
            let (numbers, count) = values.numbers::<3>(1)?;
            let stated = if count < 3 { DVec3::splat(numbers[0]) } else { numbers.into() }.as_vec3();
            Ok::<_, String>(if first == b"xyz" { srgb_from_xyz(stated) } else { stated })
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
            b"map_d" => self.maps[3] = Map::parse(statement.rest),
            b"norm" => self.maps[4] = Map::parse(statement.rest),
            b"bump" | b"map_bump" => self.maps[5] = Map::parse(statement.rest),
            _ => {}
        }
        Ok(())
    }
}

impl Map {
    /// `None` if no file follows the options.
    fn parse(mut rest: &[u8]) -> Option<Self> {
        let (mut scale, mut offset, mut channel, mut height_factor) = (Vec2::ONE, Vec2::ZERO, None, 1.0);
        loop {
            let (option, after) = split_word(rest);
            let most_numbers = match option {
                b"-s" | b"-o" | b"-t" => 3,
                b"-mm" => 2,
                b"-bm" | b"-boost" | b"-texres" => 1,
                b"-blendu" | b"-blendv" | b"-cc" | b"-clamp" | b"-imfchan" | b"-type" | b"-colorspace" => {
                    if option == b"-imfchan" {
                        channel = after.first().map(u8::to_ascii_lowercase);
                    }
                    rest = split_word(after).1;
                    continue;
                }
                _ => {
                    return (!rest.is_empty()).then(|| Self {
                        file: rest.to_vec(),
                        scale,
                        offset,
                        channel,
                        height_factor,
                    });
                }
            };
            rest = after;
            for axis in 0..most_numbers {
                let (word, after) = split_word(rest);
                let Some(value) = number(word).ok().filter(|_| !after.is_empty()) else { break };
                rest = after;
                match option {
                    b"-s" if axis < 2 => scale[axis] = value as f32,
                    b"-o" if axis < 2 => offset[axis] = value as f32,
                    b"-bm" => height_factor = value as f32,
                    _ => {}
                }
            }
        }
    }
}

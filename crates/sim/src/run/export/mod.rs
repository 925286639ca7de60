//! A frame as a model file.

mod graph;
mod palette;
mod roots;

use std::{collections::BTreeMap, path::Path};

use crownshy_base::{
    Files,
    error::{Error, Result},
};
use crownshy_config::Scene;
use crownshy_formats::{
    Material, glb,
    glb::{Node, Primitive},
    obj,
};
use crownshy_space::geometry::Mesh;
use glam::Vec3;
use palette::Palette;

use super::{Frame, Organ, audit};
use crate::process::PlantFigures;

/// A kind of file that plants can be exported to.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum ModelFormat {
    /// Wavefront OBJ, with its MTL and textures.
    Obj,
    /// Binary glTF.
    Glb,
    /// OpenAlea's plant graph.
    Mtg,
    /// The roots alone, in the Root System Markup Language.
    Rsml,
}

impl ModelFormat {
    /// Whether a scene has anything to write in it.
    pub fn check(self, scene: &Scene) -> Result<()> {
        match (self, &scene.ground) {
            (Self::Rsml, None) => Err(Error::input("RSML", "only a scene with a `soil` has roots to write")),
            _ => Ok(()),
        }
    }

    pub fn extension(self) -> &'static str {
        match self {
            Self::Obj => "obj",
            Self::Glb => "glb",
            Self::Mtg => "mtg",
            Self::Rsml => "rsml",
        }
    }
}

/// What goes into one file: the whole scene, or one plant alone with its base at the origin.
pub struct Subject<'a> {
    scene: &'a Scene,
    plants: Vec<(&'a PlantFigures, &'a [Organ])>,
    origin_m: Vec3,
    with_obstacles: bool,
    date: &'a str,
    value_names: &'a [String],
}

fn base_m(plant: &PlantFigures) -> Vec3 {
    Vec3::new(plant.x_m, plant.y_m, plant.z_m)
}

fn mesh_from(origin_m: Vec3, organ: &Organ) -> Option<Mesh> {
    let mut mesh = organ.mesh()?;
    mesh.positions_m.iter_mut().for_each(|position| *position = (Vec3::from(*position) - origin_m).into());
    Some(mesh)
}

pub fn check_plant(scene: &Scene, plant: Option<u32>) -> Result<()> {
    match plant.filter(|&plant| plant as usize >= scene.plant_count()) {
        Some(plant) => Err(Error::input(
            format!("plant {plant}"),
            format!("the scene's plants are numbered from 0 to {}", scene.plant_count() - 1),
        )),
        None => Ok(()),
    }
}

impl<'a> Subject<'a> {
    pub fn new(frame: &'a Frame, scene: &'a Scene, only_plant: Option<u32>) -> Result<Self> {
        check_plant(scene, only_plant)?;
        let chosen = frame.plants.iter().filter(|plant| only_plant.is_none_or(|only| only == plant.plant));
        let plants: Vec<_> = chosen.map(|plant| (plant, frame.organs_of(plant.plant))).collect();
        let origin_m = only_plant.and(plants.first()).map_or(Vec3::ZERO, |(plant, _)| base_m(plant));
        Ok(Self {
            scene,
            plants,
            origin_m,
            with_obstacles: only_plant.is_none(),
            date: &frame.figures.date,
            value_names: &frame.value_names,
        })
    }

    /// The organ with its base where the exported mesh has it.
    pub fn placed(&self, organ: &Organ) -> Organ {
        Organ { base_m: (Vec3::from(organ.base_m) - self.origin_m).into(), ..organ.clone() }
    }

    pub fn write(&self, files: &mut dyn Files, format: ModelFormat, path: &Path) -> Result<()> {
        format.check(self.scene)?;
        match format {
            ModelFormat::Obj => self.write_obj(files, path),
            ModelFormat::Glb => self.write_glb(files, path),
            ModelFormat::Mtg => graph::write(files, path, self),
            ModelFormat::Rsml => roots::write(files, path, self),
        }
    }

    /// Hands over every mesh with its material's number and its organ, or else its obstacle's number. Returns the materials.
    pub fn each_mesh(&self, mut visit: impl FnMut(Result<&Organ, usize>, usize, Mesh)) -> Vec<Material> {
        let palette = Palette::of(self);
        for &(plant, organs) in &self.plants {
            for (organ, mesh) in
                organs.iter().filter_map(|organ| Some((organ, mesh_from(self.origin_m, organ)?)))
            {
                visit(Ok(organ), palette.of_organ(plant, organ), mesh);
            }
        }
        for (index, meshes) in palette.numbered_obstacles() {
            meshes.into_iter().for_each(|(material, mesh)| visit(Err(index), material, mesh));
        }
        palette.materials
    }

    fn write_obj(&self, files: &mut dyn Files, path: &Path) -> Result<()> {
        let palette = Palette::of(self);
        let organs =
            self.plants.iter().flat_map(|&(plant, organs)| organs.iter().map(move |organ| (plant, organ)));
        let table = audit::table_of(organs.clone().map(|(_, organ)| self.placed(organ)));
        let organs = organs.filter_map(|(plant, organ)| {
            let mesh = mesh_from(self.origin_m, organ)?;
            Some((
                format!("{}_{}", organ.kind.name(), organ.id),
                vec![(palette.of_organ(plant, organ), mesh)],
            ))
        });
        obj::write(files, path, &palette.materials, &table, organs.chain(palette.obstacles()))
    }

    fn write_glb(&self, files: &mut dyn Files, path: &Path) -> Result<()> {
        let palette = Palette::of(self);
        let plants = self.plants.iter().map(|&(plant, organs)| {
            let mut primitives = BTreeMap::new();
            for (organ, mesh) in
                organs.iter().filter_map(|organ| Some((organ, mesh_from(base_m(plant), organ)?)))
            {
                let material = palette.of_organ(plant, organ);
                let merged = primitives.entry(material).or_insert_with(|| Primitive {
                    material,
                    mesh: Mesh::default(),
                    organ_ids: Vec::new(),
                });
                merged.mesh.append(&mesh);
                merged.organ_ids.resize(merged.mesh.positions_m.len(), organ.id);
            }
            Node {
                name: format!("plant_{}", plant.plant),
                origin_m: base_m(plant) - self.origin_m,
                primitives: primitives.into_values().collect(),
            }
        });
        let obstacles = palette.obstacles().map(|(name, meshes)| {
            let primitives = meshes.into_iter().map(|(material, mesh)| Primitive {
                material,
                mesh,
                organ_ids: Vec::new(),
            });
            Node { name, origin_m: Vec3::ZERO, primitives: primitives.collect() }
        });
        glb::write(files, path, &palette.materials, plants.chain(obstacles))
    }
}

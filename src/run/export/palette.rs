//! The materials of an export.

use std::{collections::HashMap, sync::Arc};

use glam::{DAffine3, Vec3};

use super::Subject;
use crate::{
    formats::{Material, Picture, Texture, obj::Model, plain_name},
    geometry::Mesh,
    growth::{OrganKind, PlantFigures, Role, Skin},
    run::{
        Organ,
        textures::{self, LAMINA_SHADE},
    },
};

pub(super) struct Palette<'a> {
    pub materials: Vec<Material>,
    organs: HashMap<(usize, Role, [u8; 3]), usize>,
    /// Each obstacle, with the place of its first material.
    obstacles: Vec<(&'a Model, &'a DAffine3, usize)>,
}

impl<'a> Palette<'a> {
    pub fn of(subject: &Subject<'a>) -> Self {
        let mut palette = Self { materials: Vec::new(), organs: HashMap::new(), obstacles: Vec::new() };
        let scene = subject.scene;
        for (plant, organs) in &subject.plants {
            for organ in organs.iter().filter(|organ| organ.drawn.is_some()) {
                let key = (plant.planting, organ.role, organ.colour);
                if !palette.organs.contains_key(&key) {
                    let place = palette.add(organ_material(&scene.species_name(plant.planting), organ));
                    palette.organs.insert(key, place);
                }
            }
        }
        for (model, placement) in scene.obstacles.placed.iter().filter(|_| subject.with_obstacles) {
            palette.obstacles.push((model, placement, palette.materials.len()));
            model.all_materials().for_each(|material| _ = palette.add(material));
        }
        palette
    }

    /// The number keeps names apart, whatever a format has to strip from them.
    fn add(&mut self, material: Material) -> usize {
        let name: String = plain_name(&material.name).chars().take(48).collect();
        self.materials.push(Material { name: format!("{name}_{}", self.materials.len()), ..material });
        self.materials.len() - 1
    }

    pub fn of_organ(&self, plant: &PlantFigures, organ: &Organ) -> usize {
        self.organs[&(plant.planting, organ.role, organ.colour)]
    }

    pub fn obstacles(&self) -> impl Iterator<Item = (String, Vec<(usize, Mesh)>)> {
        self.obstacles.iter().enumerate().map(|(index, &(model, placement, first))| {
            let meshes = model
                .meshes_by_material(placement, |_| true)
                .into_iter()
                .map(|(material, mesh)| (first + material, mesh));
            (format!("obstacle_{index}"), meshes.collect())
        })
    }
}

fn organ_material(species: &str, organ: &Organ) -> Material {
    let colour = Vec3::from(organ.colour.map(f32::from)) / 255.0;
    let name = format!("{}_{}", plain_name(species), organ.kind.name());
    let (diffuse, diffuse_map) = match &organ.skin {
        Skin::Plain => (colour, None),
        Skin::Pictured(texture) => (colour, Some(texture.clone())),
        // The colour goes into the picture, since many programs ignore Kd under a texture.
        Skin::Veined => (
            Vec3::ONE,
            Some(Texture::of(Arc::new(Picture::png(&textures::veins(colour / LAMINA_SHADE), false)))),
        ),
    };
    Material {
        diffuse_map,
        shininess: if organ.kind == OrganKind::Blade { 20.0 } else { 6.0 },
        ..Material::plain(&name, diffuse)
    }
}

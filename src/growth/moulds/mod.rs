//! Turns a size into a mesh. The last vertex of every mesh is the organ's tip.

mod blade;
mod imported;
mod spindle;

use std::sync::Arc;

use blade::BladeMould;
use imported::ImportedMould;
use spindle::SpindleMould;

use super::{
    form::Size,
    organ::{LeafType, Role},
};
use crate::{
    config::{Models, Species},
    formats::Texture,
    geometry::Shape,
};

/// What an organ's colour is laid over.
#[derive(Clone, Debug)]
pub(crate) enum Skin {
    Plain,
    Veined,
    Pictured(Texture),
}

#[derive(Debug)]
pub(super) enum Mould {
    Blade(BladeMould),
    Spindle(SpindleMould),
    Imported(ImportedMould, Skin),
}

impl Mould {
    pub fn shape(&self, size: &Size) -> Arc<Shape> {
        Arc::new(match self {
            Self::Blade(mould) => mould.shape(size),
            Self::Spindle(mould) => mould.shape(size),
            Self::Imported(mould, _) => mould.shape(size),
        })
    }

    pub fn blade_area_m2(&self, length_m: f32, width_m: f32) -> f32 {
        match self {
            Self::Blade(mould) => mould.area_share() * length_m * width_m,
            Self::Spindle(_) => 0.0,
            Self::Imported(mould, _) => mould.area_m2(length_m),
        }
    }

    pub fn skin(&self) -> Skin {
        match self {
            Self::Blade(_) => Skin::Veined,
            Self::Spindle(_) => Skin::Plain,
            Self::Imported(_, skin) => skin.clone(),
        }
    }
}

/// The moulds of one species.
pub(super) struct Moulds {
    internode: Arc<Mould>,
    petiole: Arc<Mould>,
    short_stalk: Arc<Mould>,
    blades: [Arc<Mould>; LeafType::ALL.len()],
    flower: Arc<Mould>,
    fruit: Arc<Mould>,
}

impl Moulds {
    pub fn new(species: &Species, models: &Models) -> Self {
        let spindle = |mould| Arc::new(Mould::Spindle(mould));
        let unless_imported = |path: &Option<String>, own: Mould| {
            let imported = models.get(path.as_ref()).map(|model| {
                let picture = model.materials.iter().find_map(|material| material.diffuse_map.clone());
                Mould::Imported(
                    ImportedMould::new(model, matches!(own, Mould::Blade(_))),
                    picture.map_or(Skin::Plain, Skin::Pictured),
                )
            });
            Arc::new(imported.unwrap_or(own))
        };
        Self {
            internode: spindle(SpindleMould::internode()),
            petiole: spindle(SpindleMould::petiole()),
            short_stalk: spindle(SpindleMould::short_stalk()),
            blades: LeafType::ALL
                .map(|leaf| &leaf.of(species).blade)
                .map(|blade| unless_imported(&blade.model, Mould::Blade(BladeMould::new(blade)))),
            flower: unless_imported(&species.flowers.model, Mould::Spindle(SpindleMould::flower())),
            fruit: unless_imported(
                &species.fruits.model,
                Mould::Spindle(SpindleMould::fruit(&species.fruits)),
            ),
        }
    }

    pub fn of(&self, role: Role) -> &Arc<Mould> {
        match role {
            Role::Hypocotyl | Role::Internode => &self.internode,
            Role::Petiole(_) => &self.petiole,
            Role::Rachis(_) | Role::Peduncle => &self.short_stalk,
            Role::Blade(leaf) => &self.blades[leaf as usize],
            Role::Flower => &self.flower,
            Role::Fruit => &self.fruit,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{collision::Body, geometry::Pose};

    const SIZE: Size = Size {
        length_m: 0.1,
        radius_m: 0.004,
        width_m: 0.05,
        area_m2: 0.0035,
        arch_rad: 0.6,
        openness: 0.7,
        ripple_rad: 1.0,
    };

    #[test]
    fn a_blade_has_exactly_its_area() {
        let shape = Moulds::new(&Species::default(), &Models::default())
            .of(Role::Blade(LeafType::Adult))
            .shape(&SIZE);
        assert!((shape.topology.area(&shape.points) / SIZE.area_m2 - 1.0).abs() < 1e-4);
    }

    #[test]
    fn stalks_flowers_and_fruits_are_solids_that_face_outward() {
        let moulds = Moulds::new(&Species::default(), &Models::default());
        for role in
            [Role::Internode, Role::Petiole(LeafType::Adult), Role::Peduncle, Role::Flower, Role::Fruit]
        {
            let size = Size { arch_rad: 0.1, ..SIZE };
            let body = Body::new(moulds.of(role).shape(&size), Pose::IDENTITY);
            let inside = size.frame_at(0.5).position;
            let solid_angle: f32 = body.triangles().map(|face| face.solid_angle(inside)).sum();
            assert!((solid_angle - 4.0 * std::f32::consts::PI).abs() < 1e-3, "{role:?}: {solid_angle}");
        }
    }
}

//! A finished day, made ready to draw while still off the window's thread.

use std::{collections::HashSet, sync::Arc};

use bevy::color::{ColorToComponents, Srgba};
use glam::{Vec3, Vec3A};

use super::worker::Request;
use crate::{
    collision::Funnel,
    config::Collisions,
    error::Error,
    geometry::{Aabb, Mesh},
    growth::{DayFigures, OrganKind},
    run::{Organ, Simulation},
};

const CROSSING_COLOUR: [u8; 3] = [225, 30, 25];
/// More than this would only be a fog, and slow to draw.
const MOST_KEY_POINTS: usize = 150_000;

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Overlays {
    pub plant_boxes: bool,
    pub octree_cells: bool,
    pub key_points: bool,
}

/// Organs of one material, merged.
#[derive(Default)]
pub(super) struct Batch {
    pub mesh: Mesh,
    /// In linear RGBA, for each vertex.
    pub colours: Vec<[f32; 4]>,
}

#[derive(Default)]
pub(super) struct PlantPicture {
    pub blades: Batch,
    pub solids: Batch,
    organs: Vec<Organ>,
}

pub(super) struct Picture {
    pub request: Request,
    pub figures: DayFigures,
    /// A plant that has not changed keeps its `Arc`.
    pub plants: Vec<Arc<PlantPicture>>,
    /// Holds every organ and every seed.
    pub bounds: Aabb,
    /// How many organs touch another, when collisions are off.
    pub crossing_organs: Option<usize>,
    pub plant_boxes: Vec<Aabb>,
    pub octree_cells: Vec<Aabb>,
    pub key_points: Vec<Vec3>,
    pub funnel: Funnel,
    pub warning: Option<String>,
    pub failure: Option<String>,
}

/// Remembers the last picture's plants, to rebuild only those that change.
#[derive(Default)]
pub(super) struct Painter {
    plants: Vec<Arc<PlantPicture>>,
}

impl Painter {
    pub fn paint(
        &mut self,
        simulation: &mut Simulation,
        request: &Request,
        failure: Option<Error>,
    ) -> Picture {
        let (mut frame, warning, settings) =
            (simulation.frame(), simulation.contact_warning(), &request.scene.settings);
        let mut canopy = simulation.canopy();
        let funnel = canopy.probe.funnel.clone();
        let crossing: Option<HashSet<u32>> =
            (settings.collisions == Collisions::Off).then(|| canopy.touching_organs().into_iter().collect());
        frame.organs.retain(|organ| organ.drawn.is_some());
        for organ in frame
            .organs
            .iter_mut()
            .filter(|organ| crossing.as_ref().is_some_and(|ids| ids.contains(&organ.id)))
        {
            organ.colour = CROSSING_COLOUR;
        }
        let mut plants = vec![Arc::default(); frame.plants.len()];
        for organs in frame.organs.chunk_by(|a, b| a.plant == b.plant) {
            let index = organs[0].plant as usize;
            let unchanged = self.plants.get(index).filter(|plant| plant.shows(organs)).cloned();
            plants[index] = unchanged.unwrap_or_else(|| Arc::new(PlantPicture::of(organs)));
        }
        self.plants.clone_from(&plants);

        let (space, overlays) = (&canopy.space, request.overlays);
        let seeds = Aabb::around(frame.plants.iter().map(|plant| Vec3A::new(plant.x_m, 0.0, plant.z_m)));
        let key_points = space
            .bodies()
            .filter(|_| overlays.key_points)
            .flat_map(|(_, body)| body.plane_crossings(settings.layer_step_m));
        Picture {
            request: request.clone(),
            figures: frame.figures,
            plants,
            bounds: space.octrees().fold(seeds, |bounds, octree| bounds.union(octree.bounds())),
            crossing_organs: crossing.map(|ids| ids.len()),
            plant_boxes: space
                .octrees()
                .filter(|_| overlays.plant_boxes)
                .map(|octree| octree.bounds())
                .collect(),
            octree_cells: space
                .octrees()
                .filter(|_| overlays.octree_cells)
                .flat_map(|octree| octree.cells())
                .collect(),
            key_points: key_points.take(MOST_KEY_POINTS).map(Vec3::from).collect(),
            funnel,
            warning,
            failure: failure.map(|error| error.to_string()),
        }
    }
}

impl PlantPicture {
    fn of(organs: &[Organ]) -> Self {
        let mut picture = Self { organs: organs.to_vec(), ..Self::default() };
        for (organ, mesh) in organs.iter().filter_map(|organ| Some((organ, organ.mesh()?))) {
            let batch =
                if organ.kind == OrganKind::Blade { &mut picture.blades } else { &mut picture.solids };
            let [red, green, blue] = organ.colour;
            batch.mesh.append(&mesh);
            batch.colours.resize(
                batch.mesh.positions_m.len(),
                bevy::color::LinearRgba::from(Srgba::rgb_u8(red, green, blue)).to_f32_array(),
            );
        }
        picture
    }

    fn shows(&self, organs: &[Organ]) -> bool {
        let look = |organ: &Organ| {
            (organ.colour, organ.drawn.as_ref().map(|(shape, pose)| (Arc::as_ptr(shape), *pose)))
        };
        self.organs.iter().map(look).eq(organs.iter().map(look))
    }
}

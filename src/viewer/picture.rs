//! A finished day, made ready to draw while still off the window's thread.

use std::{
    collections::{BTreeMap, HashSet},
    sync::Arc,
};

use glam::{Vec3, Vec3A};

use super::{
    looks::{self, CROSSING_COLOUR, Drawing, Look},
    worker::Request,
};
use crate::{
    collision::Funnel,
    config::{Collisions, Obstacles},
    error::Error,
    formats::Material,
    geometry::{Aabb, Mesh},
    growth::{OrganKind, Skin},
    run::{Frame, Organ, Simulation},
};

/// More than this would only be a fog, and slow to draw.
const MOST_KEY_POINTS: usize = 150_000;
/// The camera takes in obstacles this near to the plants, but not a whole glasshouse.
const FRAMED_SURROUNDINGS_M: f32 = 0.25;

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Overlays {
    pub plant_boxes: bool,
    pub octree_cells: bool,
    pub key_points: bool,
}

pub(super) struct Picture {
    pub request: Request,
    pub frame: Frame,
    /// The obstacles, and then each plant. What has not changed keeps its `Arc`.
    pub drawings: Vec<Arc<Drawing>>,
    /// Holds every organ and every seed.
    pub bounds: Aabb,
    /// How many organs touch something, when collisions are off.
    pub crossing_organs: Option<usize>,
    pub plant_boxes: Vec<Aabb>,
    pub octree_cells: Vec<Aabb>,
    pub key_points: Vec<Vec3>,
    pub funnel: Funnel,
    pub warnings: Vec<String>,
    pub failure: Option<String>,
}

/// Remembers what it last drew, to rebuild only what changes.
pub(super) struct Painter {
    /// For each skin, on a blade or not.
    looks: Vec<((Skin, bool), Arc<Look>)>,
    plants: Vec<(Vec<Organ>, Arc<Drawing>)>,
    obstacles: Option<(Arc<Obstacles>, Arc<Drawing>)>,
}

impl Painter {
    pub fn new() -> Self {
        Self { looks: Vec::new(), plants: Vec::new(), obstacles: None }
    }

    pub fn paint(
        &mut self,
        simulation: &mut Simulation,
        request: &Request,
        failure: Option<Error>,
    ) -> Picture {
        let (frame, scene) = (simulation.frame(), &request.scene);
        let warnings = simulation.warnings().chain(scene.warnings().map(str::to_owned)).collect();
        let mut canopy = simulation.canopy();
        let funnel = canopy.probe.funnel.clone();
        let crossing: Option<HashSet<u32>> = (scene.settings.collisions == Collisions::Off)
            .then(|| canopy.touching_organs().into_iter().collect());

        let mut drawings = vec![self.draw_obstacles(&scene.obstacles)];
        self.plants.resize_with(frame.plants.len(), Default::default);
        for plant in &frame.plants {
            let mut organs: Vec<Organ> =
                frame.organs_of(plant.plant).iter().filter(|organ| organ.drawn.is_some()).cloned().collect();
            for organ in
                organs.iter_mut().filter(|organ| crossing.as_ref().is_some_and(|ids| ids.contains(&organ.id)))
            {
                (organ.colour, organ.skin) = (CROSSING_COLOUR, Skin::Plain);
            }
            drawings.push(self.draw_plant(plant.plant as usize, organs));
        }

        let (space, overlays) = (&canopy.space, request.overlays);
        let seeds =
            Aabb::around(frame.plants.iter().map(|plant| Vec3A::new(plant.x_m, plant.y_m, plant.z_m)));
        let (plants, obstacles) = (seeds.union(space.bounds()), scene.obstacles.surfaces.space.bounds());
        let surroundings = obstacles.intersection(plants.inflated(FRAMED_SURROUNDINGS_M));
        let key_points = space
            .bodies()
            .filter(|_| overlays.key_points)
            .flat_map(|(_, body)| body.plane_crossings(scene.settings.layer_step_m));
        Picture {
            request: request.clone(),
            frame,
            drawings,
            bounds: if surroundings.is_empty() { plants } else { plants.union(surroundings) },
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
            warnings,
            failure: failure.map(|error| error.to_string()),
        }
    }

    fn draw_obstacles(&mut self, obstacles: &Arc<Obstacles>) -> Arc<Drawing> {
        self.obstacles.take_if(|(drawn, _)| !Arc::ptr_eq(drawn, obstacles));
        let draw =
            || {
                let mut drawing = Drawing::new();
                for (model, placement) in &obstacles.placed {
                    let materials: Vec<Material> = model.all_materials().collect();
                    let meshes = model.meshes_by_material(placement, |_| true).into_iter();
                    drawing.extend(meshes.map(|(material, mesh)| {
                        (Look::of(&materials[material]).into(), looks::triangles(mesh))
                    }));
                }
                (obstacles.clone(), Arc::new(drawing))
            };
        self.obstacles.get_or_insert_with(draw).1.clone()
    }

    fn draw_plant(&mut self, index: usize, organs: Vec<Organ>) -> Arc<Drawing> {
        let state = |organ: &Organ| {
            (
                organ.colour,
                organ.skin.clone(),
                organ.drawn.as_ref().map(|(shape, pose)| (Arc::as_ptr(shape), *pose)),
            )
        };
        if !self.plants[index].0.iter().map(state).eq(organs.iter().map(state)) {
            let mut merged = BTreeMap::<usize, Mesh>::new();
            for (organ, mut mesh) in organs.iter().filter_map(|organ| Some((organ, organ.mesh()?))) {
                if !matches!(organ.skin, Skin::Painted(_)) {
                    mesh.colours =
                        vec![Vec3::from(organ.colour.map(f32::from)) / 255.0; mesh.positions_m.len()];
                }
                merged.entry(self.look_of(organ)).or_default().append(&mesh);
            }
            let drawing =
                merged.into_iter().map(|(look, mesh)| (self.looks[look].1.clone(), looks::triangles(mesh)));
            self.plants[index] = (organs, Arc::new(drawing.collect()));
        }
        self.plants[index].1.clone()
    }

    fn look_of(&mut self, organ: &Organ) -> usize {
        let key = (organ.skin.clone(), organ.kind == OrganKind::Blade);
        self.looks.iter().position(|known| known.0 == key).unwrap_or_else(|| {
            self.looks.push((key.clone(), Look::of_skin(&key.0, key.1).into()));
            self.looks.len() - 1
        })
    }
}

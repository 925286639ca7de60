//! The rival ways of finding which boxes overlap.

use std::collections::HashMap;

use crownshy_space::{
    collision::{Body, CLEARANCE_M, Funnel, Neighbour, Space},
    geometry::Aabb,
};
use glam::{IVec3, Vec3A};

use crate::scenes::Organs;

const MARGIN_M: f32 = 1.1 * CLEARANCE_M;

pub trait Index {
    /// Ids first come in order. Returns the body that was replaced.
    fn set(&mut self, id: u32, plant: u32, body: Body) -> Option<Body>;
    fn body(&self, id: u32) -> &Body;
    fn near(&self, bounds: &Aabb, funnel: &mut Funnel, found: &mut Vec<Neighbour>);
    /// The upkeep at the end of a day.
    fn tidy(&mut self) {}
}

impl Index for Space {
    fn set(&mut self, id: u32, plant: u32, body: Body) -> Option<Body> {
        self.replace(id, plant, Some(body))
    }

    fn body(&self, id: u32) -> &Body {
        self.body(id).expect("the id was set")
    }

    fn near(&self, bounds: &Aabb, funnel: &mut Funnel, found: &mut Vec<Neighbour>) {
        self.near(bounds, funnel, found);
    }

    fn tidy(&mut self) {
        self.refit();
    }
}

/// Tests every box. The others keep their bodies in one.
#[derive(Default)]
pub struct Scan {
    bodies: Vec<Body>,
    boxes: Vec<Aabb>,
}

impl Scan {
    fn neighbour(&self, id: u32) -> Neighbour {
        Neighbour { bounds: self.boxes[id as usize], shift: Vec3A::ZERO, id }
    }
}

impl Index for Scan {
    fn set(&mut self, id: u32, _: u32, body: Body) -> Option<Body> {
        if id as usize == self.bodies.len() {
            self.boxes.push(body.bounds);
            self.bodies.push(body);
            return None;
        }
        self.boxes[id as usize] = body.bounds;
        Some(std::mem::replace(&mut self.bodies[id as usize], body))
    }

    fn body(&self, id: u32) -> &Body {
        &self.bodies[id as usize]
    }

    fn near(&self, bounds: &Aabb, _: &mut Funnel, found: &mut Vec<Neighbour>) {
        let region = bounds.inflated(MARGIN_M);
        found.clear();
        found.extend(
            (0..)
                .zip(&self.boxes)
                .filter(|(_, aabb)| aabb.overlaps(&region))
                .map(|(id, _)| self.neighbour(id)),
        );
    }
}

/// A hashed grid, with cells as large as the mean organ's diagonal.
pub struct Grid {
    store: Scan,
    cell_m: f32,
    cells: HashMap<IVec3, Vec<u32>, bevy_platform::hash::FixedHasher>,
}

impl Grid {
    pub fn new(organs: &Organs) -> Self {
        let cell_m = organs.0.iter().map(|organ| organ.shape.bounds.size().length()).sum::<f32>()
            / organs.0.len() as f32;
        Self { store: Scan::default(), cell_m, cells: HashMap::default() }
    }

    fn cell_of(&self, point: Vec3A) -> IVec3 {
        (point / self.cell_m).floor().as_ivec3()
    }

    fn cells_of(&self, aabb: &Aabb) -> impl Iterator<Item = IVec3> + use<> {
        let (low, high) = (self.cell_of(aabb.min), self.cell_of(aabb.max));
        (low.x..=high.x).flat_map(move |x| {
            (low.y..=high.y).flat_map(move |y| (low.z..=high.z).map(move |z| IVec3::new(x, y, z)))
        })
    }
}

impl Index for Grid {
    fn set(&mut self, id: u32, plant: u32, body: Body) -> Option<Body> {
        let (bounds, old) = (body.bounds, self.store.set(id, plant, body));
        if old.as_ref().is_none_or(|old| !self.cells_of(&old.bounds).eq(self.cells_of(&bounds))) {
            for cell in old.as_ref().map(|old| self.cells_of(&old.bounds)).into_iter().flatten() {
                self.cells.entry(cell).or_default().retain(|&other| other != id);
            }
            self.cells_of(&bounds).for_each(|cell| self.cells.entry(cell).or_default().push(id));
        }
        old
    }

    fn body(&self, id: u32) -> &Body {
        self.store.body(id)
    }

    fn near(&self, bounds: &Aabb, _: &mut Funnel, found: &mut Vec<Neighbour>) {
        let region = bounds.inflated(MARGIN_M);
        found.clear();
        for cell in self.cells_of(&region) {
            let inside = self.cells.get(&cell).into_iter().flatten().map(|&id| self.store.neighbour(id));
            // A pair counts only in the cell where its overlap starts.
            found.extend(inside.filter(|other| {
                other.bounds.overlaps(&region) && self.cell_of(other.bounds.min.max(region.min)) == cell
            }));
        }
    }
}

#[cfg(feature = "bench-parry")]
pub use parry::Parry;

#[cfg(feature = "bench-parry")]
mod parry {
    use parry3d::partitioning::{Bvh, BvhBuildStrategy, BvhWorkspace};

    use super::*;

    /// Built in one go from the first boxes, then updated in place, and refitted and optimised each day.
    #[derive(Default)]
    pub struct Parry {
        store: Scan,
        tree: Bvh,
        workspace: BvhWorkspace,
    }

    fn convert(aabb: &Aabb) -> parry3d::bounding_volume::Aabb {
        parry3d::bounding_volume::Aabb::new(aabb.min.to_array().into(), aabb.max.to_array().into())
    }

    impl Index for Parry {
        fn set(&mut self, id: u32, plant: u32, body: Body) -> Option<Body> {
            if !self.tree.is_empty() {
                self.tree.insert(convert(&body.bounds), id);
            }
            self.store.set(id, plant, body)
        }

        fn body(&self, id: u32) -> &Body {
            self.store.body(id)
        }

        fn near(&self, bounds: &Aabb, _: &mut Funnel, found: &mut Vec<Neighbour>) {
            found.clear();
            found.extend(
                self.tree
                    .intersect_aabb(&convert(&bounds.inflated(MARGIN_M)))
                    .map(|id| self.store.neighbour(id)),
            );
        }

        fn tidy(&mut self) {
            if self.tree.is_empty() {
                self.tree = Bvh::from_iter(
                    BvhBuildStrategy::Binned,
                    self.store.boxes.iter().map(convert).enumerate(),
                );
            } else {
                self.tree.refit(&mut self.workspace);
                self.tree.optimize_incremental(&mut self.workspace);
            }
        }
    }
}

//! Seeded random shapes for property tests.

use std::sync::Arc;

use glam::{Quat, Vec2, Vec3A};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

use super::{Pose, Shape, Topology, Triangle};

pub(crate) struct Dice(Xoshiro256PlusPlus);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        self.0.random_range(low..high)
    }

    pub fn below(&mut self, count: usize) -> usize {
        self.0.random_range(0..count)
    }

    pub fn point(&mut self, spread: f32) -> Vec3A {
        Vec3A::from_array([(); 3].map(|()| self.between(-spread, spread)))
    }

    pub fn triangle(&mut self, spread: f32, size: f32) -> Triangle {
        let centre = self.point(spread);
        Triangle([(); 3].map(|()| centre + self.point(size)))
    }

    /// One pose in four keeps the axes, since level and parallel faces are the hard cases.
    pub fn pose(&mut self, spread: f32) -> Pose {
        let turn = if self.below(4) == 0 { Vec3A::ZERO } else { self.point(3.0) };
        Pose { rotation: Quat::from_scaled_axis(turn.into()), position: self.point(spread) }
    }

    /// A flat ribbon, a crumpled one, a hair or a solid tetrahedron.
    pub fn shape(&mut self, size: f32) -> Arc<Shape> {
        let (width, crumple) = match self.below(4) {
            0 => (0.3, 1e-9),
            1 => (0.3, 0.15),
            2 => (0.01, 0.01),
            _ => return Self::tetrahedron(size * self.between(0.05, 0.5)),
        };
        let steps = 1 + self.below(6) as u32;
        let points: Vec<Vec3A> = (0..2 * steps + 2)
            .map(|i| Vec3A::new((i % 2) as f32 * width, 0.0, (i / 2) as f32 / steps as f32))
            .map(|point| (point + self.point(crumple)) * size)
            .collect();
        let quads = (0..steps).map(|step| 2 * step).map(|i| vec![[i, i + 1, i + 2], [i + 1, i + 3, i + 2]]);
        let topology = Topology::new(quads, vec![Vec2::ZERO; points.len()], false);
        Arc::new(Shape::new(points, Arc::new(topology)))
    }

    pub fn tetrahedron(size: f32) -> Arc<Shape> {
        let points = [Vec3A::ZERO, Vec3A::X, Vec3A::Y, Vec3A::Z].map(|point| point * size);
        let faces = [vec![[0, 2, 1], [0, 1, 3]], vec![[0, 3, 2], [1, 2, 3]]];
        let topology = Topology::new(faces, vec![Vec2::ZERO; 4], true);
        Arc::new(Shape::new(points.to_vec(), Arc::new(topology)))
    }
}

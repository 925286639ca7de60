//! Seeded random shapes for property tests.

use std::sync::Arc;

use crownshy_testing::Dice;
use glam::{Quat, Vec2, Vec3A};

use super::{Pose, Shape, Topology, Triangle};

pub(crate) fn triangle(dice: &mut Dice, spread: f32, size: f32) -> Triangle {
    let centre = dice.point(spread);
    Triangle([(); 3].map(|()| centre + dice.point(size)))
}
/// One pose in four keeps the axes, since level and parallel faces are the hard cases.
pub(crate) fn pose(dice: &mut Dice, spread: f32) -> Pose {
    let turn = if dice.below(4) == 0 { Vec3A::ZERO } else { dice.point(3.0) };
    Pose { rotation: Quat::from_scaled_axis(turn.into()), position: dice.point(spread) }
}
/// A flat ribbon, a crumpled one, a hair or a solid tetrahedron.
pub(crate) fn shape(dice: &mut Dice, size: f32) -> Arc<Shape> {
    let (width, crumple) = match dice.below(4) {
        0 => (0.3, 1e-9),
        1 => (0.3, 0.15),
        2 => (0.01, 0.01),
        _ => return tetrahedron(size * dice.between(0.05, 0.5)),
    };
    let steps = 1 + dice.below(6) as u32;
    ribbon(dice, [size, width, crumple], steps)
}

/// Its width and crumple are shares of its size.
pub(crate) fn ribbon(dice: &mut Dice, [size, width, crumple]: [f32; 3], steps: u32) -> Arc<Shape> {
    let points: Vec<Vec3A> = (0..2 * steps + 2)
        .map(|i| Vec3A::new((i % 2) as f32 * width, 0.0, (i / 2) as f32 / steps as f32))
        .map(|point| (point + dice.point(crumple)) * size)
        .collect();
    let quads = (0..steps).map(|step| 2 * step).map(|i| vec![[i, i + 1, i + 2], [i + 1, i + 3, i + 2]]);
    let topology = Topology::new(quads, vec![Vec2::ZERO; points.len()], false);
    Arc::new(Shape::new(points, Arc::new(topology)))
}

pub(crate) fn tetrahedron(size: f32) -> Arc<Shape> {
    let points = [Vec3A::ZERO, Vec3A::X, Vec3A::Y, Vec3A::Z].map(|point| point * size);
    let faces = [vec![[0, 2, 1], [0, 1, 3]], vec![[0, 3, 2], [1, 2, 3]]];
    let topology = Topology::new(faces, vec![Vec2::ZERO; 4], true);
    Arc::new(Shape::new(points.to_vec(), Arc::new(topology)))
}

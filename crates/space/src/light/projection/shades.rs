//! The triangles that cast shade, stored so that many are projected at once.

use glam::Vec3A;

use crate::geometry::{
    Aabb, Triangle,
    wide::{LANES, VectorBlock},
};

/// Spare lanes hold points, which no line crosses.
pub(super) struct Block {
    pub corners: [VectorBlock; 3],
    pub organs: [u32; LANES],
}

/// Some of a canopy's triangles, each with the number of its organ.
pub struct Shades {
    pub(super) blocks: Vec<Block>,
    pub(super) bounds: Aabb,
    count: usize,
}

impl Shades {
    pub fn of(triangles: &[(Triangle, u32)]) -> Self {
        let block = |some: &[(Triangle, u32)]| {
            let point = (Triangle([some[0].0.0[0]; 3]), some[0].1);
            let lane = |lane: usize| some.get(lane).unwrap_or(&point);
            Block {
                corners: [0, 1, 2].map(|corner| VectorBlock::of(|index| lane(index).0.0[corner])),
                organs: std::array::from_fn(|index| lane(index).1),
            }
        };
        Self {
            blocks: triangles.chunks(LANES).map(block).collect(),
            bounds: triangles.iter().fold(Aabb::EMPTY, |all, (triangle, _)| all.union(triangle.bounds())),
            count: triangles.len(),
        }
    }

    pub(super) fn triangles(&self) -> impl Iterator<Item = (Triangle, u32)> {
        (0..self.count).map(|index| {
            let (Block { corners, organs }, lane) = (&self.blocks[index / LANES], index % LANES);
            let corners: [Vec3A; 3] = corners.each_ref().map(|corner| corner.lane(lane));
            (Triangle(corners), organs[lane])
        })
    }
}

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
    /// Each organ's triangles come together, and stay in their order.
    pub fn of(triangles: &[(Triangle, u32)]) -> Self {
        // A block takes as long as its largest triangle, so organs of like size share one.
        let mut organs = Vec::from_iter(triangles.chunk_by(|a, b| a.1 == b.1));
        organs.sort_by_cached_key(|own| own[0].0.bounds().size().length_squared().to_bits());
        let by_size = Vec::from_iter(organs.into_iter().flatten());
        let block = |some: &[&(Triangle, u32)]| {
            let point = (Triangle([some[0].0.0[0]; 3]), some[0].1);
            let lane = |lane: usize| some.get(lane).copied().unwrap_or(&point);
            Block {
                corners: [0, 1, 2].map(|corner| VectorBlock::of(|index| lane(index).0.0[corner])),
                organs: std::array::from_fn(|index| lane(index).1),
            }
        };
        Self {
            blocks: by_size.chunks(LANES).map(block).collect(),
            bounds: triangles.iter().fold(Aabb::EMPTY, |all, (triangle, _)| all.union(triangle.bounds())),
            count: triangles.len(),
        }
    }

    /// In order of organ.
    pub(super) fn triangles(&self) -> Vec<(Triangle, u32)> {
        let mut triangles = Vec::from_iter((0..self.count).map(|index| {
            let (Block { corners, organs }, lane) = (&self.blocks[index / LANES], index % LANES);
            let corners: [Vec3A; 3] = corners.each_ref().map(|corner| corner.lane(lane));
            (Triangle(corners), organs[lane])
        }));
        triangles.sort_by_key(|triangle| triangle.1);
        triangles
    }
}

//! Evenly spaced points on the ground, each of which stands for the light on its cell.

use glam::{IVec2, Vec2};

/// Points are counted in `f32`, which must still tell the parts of a cell apart.
const MOST_CELLS_ACROSS: f32 = 100_000.0;

#[derive(Clone, Copy)]
pub(super) struct Lattice {
    pub origin_m: Vec2,
    pub cell_m: Vec2,
    /// The cells of a periodic tile, after which the points repeat.
    counts: Option<IVec2>,
}

impl Lattice {
    /// Its cells have about this area, and fill a tile exactly. It is used within `reach_m` of `centre_m`.
    pub fn new(cell_m2: f32, (centre_m, reach_m): (Vec2, f32), period_m: Option<Vec2>) -> Self {
        let side_m = cell_m2.sqrt().max(reach_m / MOST_CELLS_ACROSS);
        let counts = period_m.map(|period_m| (period_m / side_m).round().max(Vec2::ONE));
        Self {
            origin_m: centre_m,
            cell_m: period_m.zip(counts).map_or(Vec2::splat(side_m), |(period_m, counts)| period_m / counts),
            counts: counts.map(|counts| counts.as_ivec2()),
        }
    }

    /// By a share of a cell.
    pub fn shifted(self, shares: Vec2) -> Self {
        Self { origin_m: self.origin_m + shares * self.cell_m, ..self }
    }

    pub fn cell_m2(&self) -> f32 {
        self.cell_m.element_product()
    }

    /// A number that a point shares only with its copies in other tiles.
    #[inline]
    pub fn key(&self, point: IVec2) -> u64 {
        let point = self.counts.map_or(point, |counts| point.rem_euclid(counts));
        u64::from(point.x as u32) << 32 | u64::from(point.y as u32)
    }

    pub fn place_m(&self, key: u64) -> Vec2 {
        self.origin_m + IVec2::new((key >> 32) as i32, key as i32).as_vec2() * self.cell_m
    }
}

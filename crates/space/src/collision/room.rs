//! Where a blocked body has room to turn, read from the key-point table.
//!
//! A turn about an axis keeps each point's place along the axis and its distance from it. A key point
//! of a neighbour therefore blocks one angle: that between itself and the part of the body that shares
//! both. One pass over its key points gives all the angles that it blocks. It is a guide and no proof.

use fearless_simd::{Level, dispatch, f32x16, i32x16, prelude::*};
use glam::{Vec3, Vec3A, Vec4, Vec4Swizzles};

use super::KeyPoint;
use crate::geometry::{
    set_bits,
    wide::{LANES, VectorBlock},
};

const STEPS: usize = 64;
/// The body is sorted into so many cells along the axis, and as many away from it.
const CELLS: usize = 10;
const GRID: usize = CELLS + 2;
/// Within so many cells of the axis, angles say nothing.
const AXIS_CELLS: f32 = 2.0;

/// Some key points, in the frame of the pivot.
#[derive(Clone, Copy)]
pub struct KeyBlock {
    positions: VectorBlock,
    radii_m: [f32; LANES],
    count: usize,
}

impl KeyBlock {
    /// The last point fills any spare lanes.
    pub fn all_of(points: &[KeyPoint]) -> impl Iterator<Item = Self> {
        points.chunks(LANES).map(|some| {
            let point = |lane: usize| some[lane.min(some.len() - 1)];
            let radii_m = std::array::from_fn(|lane| point(lane).radius_m());
            Self { positions: VectorBlock::of(|lane| point(lane).position()), radii_m, count: some.len() }
        })
    }
}

/// The key points of what turns: first those that must come free, and then those that can give way in their turn.
pub type Movers = [Vec<KeyBlock>; 2];

/// What a turn about one axis would meet, at each of its steps.
pub struct Room {
    /// The x points at the farthest mover, and the z along the axis.
    axes: [Vec3A; 3],
    /// The low corner of the grid: along the axis, and away from it.
    corner_m: [f32; 2],
    per_m: f32,
    near_m: f32,
    /// For each cell, the least angle and the negative of the greatest: first of the movers that must come free, and then of the rest.
    grid: Vec<Vec4>,
    step_rad: f32,
    blocked: u64,
    /// The steps at which only the other movers meet something.
    crowded: u64,
}

/// Some key points about the axis. A distance is negative behind the axis, so that angles stay within a quarter turn.
struct Polar<S: Simd> {
    /// In cells from the grid's corner.
    rows: f32x16<S>,
    columns: f32x16<S>,
    angles_rad: f32x16<S>,
    half_widths_rad: f32x16<S>,
    /// A bit for each point that is far enough from the axis.
    counted: u64,
}

#[inline(always)]
fn cells<S: Simd>(rows: f32x16<S>, columns: f32x16<S>) -> [i32; LANES] {
    (rows.to_int::<i32x16<S>>() * GRID as i32 + columns.to_int::<i32x16<S>>()).to_array()
}

impl Room {
    /// `axis` is a unit vector. `least_cell_m` should be about the spacing of the movers.
    pub fn new(movers: &Movers, axis: Vec3, most_rad: f32, least_cell_m: f32) -> Self {
        dispatch!(Level::new(), simd => Self::new_on(simd, movers, axis.into(), [most_rad, least_cell_m]))
    }

    #[inline(always)]
    fn new_on<S: Simd>(simd: S, movers: &Movers, axis: Vec3A, [most_rad, least_cell_m]: [f32; 2]) -> Self {
        let outward = farthest(simd, movers, axis)
            .reject_from_normalized(axis)
            .normalize_or(axis.any_orthonormal_vector());
        let ([least_x, most_x], [least_z, most_z]) =
            (extent_m(simd, movers, outward), extent_m(simd, movers, axis));
        let least_x = if least_x < -0.2 * most_x { -most_x } else { 0.0 };
        let cell_m = ((most_x - least_x).max(most_z - least_z) / CELLS as f32).max(least_cell_m).max(1e-4);
        let mut room = Self {
            axes: [outward, axis.cross(outward), axis],
            corner_m: [least_z, least_x].map(|least_m| least_m - 0.5 * cell_m),
            per_m: cell_m.recip(),
            near_m: AXIS_CELLS * cell_m,
            grid: vec![Vec4::INFINITY; GRID * GRID],
            step_rad: 2.0 * most_rad / STEPS as f32,
            blocked: 0,
            crowded: 0,
        };
        for (blocks, must_come_free) in movers.iter().zip([true, false]) {
            for block in blocks {
                room.enter(simd, block, must_come_free);
            }
        }
        room
    }

    #[inline(always)]
    fn polar<S: Simd>(&self, simd: S, block: &KeyBlock, gap_m: f32) -> Polar<S> {
        let points = block.positions.load(simd);
        let (x, y, z) = (points.dot(self.axes[0]), points.dot(self.axes[1]), points.dot(self.axes[2]));
        let sizes_m = (x * x + y * y).sqrt().max(1e-6);
        let (distances_m, sines) = (sizes_m.copysign(x), y / sizes_m.copysign(x));
        Polar {
            rows: (z - self.corner_m[0]) * self.per_m,
            columns: (distances_m - self.corner_m[1]) * self.per_m,
            angles_rad: sines * (sines * sines * (sines * 0.2 * sines + 0.14) + 1.0),
            half_widths_rad: (f32x16::load_array_ref(simd, &block.radii_m) + gap_m) / sizes_m,
            counted: sizes_m.simd_gt(self.near_m).to_bitmask() & ((1 << block.count) - 1),
        }
    }

    /// Each mover is entered in the four cells nearest to it.
    #[inline(always)]
    fn enter<S: Simd>(&mut self, simd: S, block: &KeyBlock, must_come_free: bool) {
        let Polar { rows, columns, angles_rad, half_widths_rad, counted } = self.polar(simd, block, 0.0);
        let firsts =
            cells((rows - 0.5).max(0.0).min(CELLS as f32), (columns - 0.5).max(0.0).min(CELLS as f32));
        let (lows, highs) =
            ((angles_rad - half_widths_rad).to_array(), (-angles_rad - half_widths_rad).to_array());
        for lane in set_bits(counted) {
            let ends = Vec4::new(lows[lane], highs[lane], f32::INFINITY, f32::INFINITY);
            let span = if must_come_free { ends } else { ends.zwxy() };
            let cells = &mut self.grid[firsts[lane] as usize..][..GRID + 2];
            for index in [0, 1, GRID, GRID + 1] {
                cells[index] = cells[index].min(span);
            }
        }
    }

    /// Takes out the angles that one neighbour blocks, with a gap around it. Returns whether it blocks the body where it stands.
    pub fn add(&mut self, neighbour: &[KeyBlock], gap_m: f32) -> bool {
        let mut turns = Vec4::INFINITY;
        dispatch!(Level::new(), simd => {
            for block in neighbour {
                let Polar { rows, columns, angles_rad, half_widths_rad, counted } = self.polar(simd, block, gap_m);
                let is_inside = rows.min(columns).simd_ge(0.0) & rows.max(columns).simd_lt(GRID as f32);
                let (cells, angles_rad, half_widths_rad) = (cells(rows, columns), angles_rad.to_array(), half_widths_rad.to_array());
                for lane in set_bits(counted & is_inside.to_bitmask()) {
                    let span = self.grid[cells[lane] as usize];
                    turns = turns.min(
                        span.yxwz() + Vec4::new(1.0, -1.0, 1.0, -1.0) * angles_rad[lane] - half_widths_rad[lane],
                    );
                }
            }
        });
        self.block(turns.x, -turns.y);
        self.crowded |= self.steps(turns.z, -turns.w);
        turns.x.max(turns.y) < self.step_rad
    }

    fn steps(&self, from_rad: f32, to_rad: f32) -> u64 {
        let [from, to] = [from_rad, to_rad]
            .map(|angle_rad| ((angle_rad / self.step_rad + (STEPS / 2) as f32 + 0.5) as usize).min(STEPS));
        if from < to { u64::MAX >> (STEPS - (to - from)) << from } else { 0 }
    }

    pub fn block(&mut self, from_rad: f32, to_rad: f32) {
        self.blocked |= self.steps(from_rad, to_rad);
    }

    /// The least turn to one side that is free and uncrowded, and the least that is free at all. Each
    /// goes on by up to `margin_rad`, but no further than the middle of its gap.
    #[inline]
    pub fn least_turns_rad(&self, is_positive: bool, margin_rad: f32) -> [Option<f32>; 2] {
        [self.blocked | self.crowded, self.blocked].map(|taken| {
            let taken = (if is_positive { taken } else { taken.reverse_bits() } >> (STEPS / 2)) as u32;
            let first = Some(taken.trailing_ones()).filter(|&first| first < u32::BITS)?;
            let gap = (taken >> first).trailing_zeros().min(u32::BITS - first);
            let angle_rad =
                (first as f32 + 0.5) * self.step_rad + margin_rad.min(0.5 * (gap - 1) as f32 * self.step_rad);
            Some(if is_positive { angle_rad } else { -angle_rad })
        })
    }
}

/// The least and the greatest place of a mover along a direction.
#[inline(always)]
fn extent_m<S: Simd>(simd: S, movers: &Movers, direction: Vec3A) -> [f32; 2] {
    let (mut least, mut most) = (f32x16::splat(simd, f32::INFINITY), f32x16::splat(simd, f32::NEG_INFINITY));
    for block in movers.iter().flatten() {
        let places = block.positions.load(simd).dot(direction);
        (least, most) = (least.min(places), most.max(places));
    }
    [least.reduce_min(), most.reduce_max()]
}

/// The first mover that is farthest from an axis.
#[inline(always)]
fn farthest<S: Simd>(simd: S, movers: &Movers, axis: Vec3A) -> Vec3A {
    let (mut most, mut best) = (0.0, Vec3A::ZERO);
    for KeyBlock { positions, .. } in movers.iter().flatten() {
        let (points, along) = (positions.load(simd), positions.load(simd).dot(axis));
        let squares = points.x * points.x + points.y * points.y + points.z * points.z - along * along;
        let own = squares.reduce_max();
        if own > most {
            (most, best) = (own, positions.lane(squares.simd_eq(own).to_bitmask().trailing_zeros() as usize));
        }
    }
    best
}

//! Where a blocked body has room to turn, read from the key-point table.
//!
//! A turn about an axis keeps each point's place along the axis and its distance from it. A key point
//! of a neighbour therefore blocks one angle: that between itself and the part of the body that shares
//! both. One pass over its key points gives all the angles that it blocks. It is a guide and no proof.

use glam::{Mat4, Vec3, Vec3A, Vec4, Vec4Swizzles};

use super::KeyPoint;
use crate::geometry::{VectorQuad, set_bits};

const STEPS: usize = 64;
/// The body is sorted into so many cells along the axis, and as many away from it.
const CELLS: usize = 10;
const GRID: usize = CELLS + 2;
/// Within so many cells of the axis, angles say nothing.
const AXIS_CELLS: f32 = 2.0;

/// Four key points, in the frame of the pivot.
#[derive(Clone, Copy)]
pub struct KeyQuad {
    positions: VectorQuad,
    radii_m: Vec4,
}

impl KeyQuad {
    /// The last point fills any spare lanes.
    pub fn all_of(points: &[KeyPoint]) -> impl Iterator<Item = Self> {
        points.chunks(4).map(|some| {
            let column = |lane: usize| {
                let point = some[lane.min(some.len() - 1)];
                point.position().extend(point.radius_m())
            };
            let rows = Mat4::from_cols(column(0), column(1), column(2), column(3)).transpose();
            Self { positions: VectorQuad([rows.x_axis, rows.y_axis, rows.z_axis]), radii_m: rows.w_axis }
        })
    }
}

/// The key points of what turns: first those that must come free, and then those that can give way in their turn.
pub type Movers = [Vec<KeyQuad>; 2];

/// What a turn about one axis would meet, at each of its steps.
pub struct Room {
    /// The x points at the farthest mover, and the z along the axis.
    axes: [VectorQuad; 3],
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

/// Four key points about the axis. A distance is negative behind the axis, so that angles stay within a quarter turn.
struct Polar {
    /// In cells from the grid's corner.
    rows: Vec4,
    columns: Vec4,
    angles_rad: Vec4,
    half_widths_rad: Vec4,
    /// A bit for each point that is far enough from the axis.
    counted: u32,
}

impl Room {
    /// `axis` is a unit vector. `least_cell_m` should be about the spacing of the movers.
    pub fn new(movers: &Movers, axis: Vec3, most_rad: f32, least_cell_m: f32) -> Self {
        let axis = Vec3A::from(axis);
        let outward =
            farthest(movers, axis).reject_from_normalized(axis).normalize_or(axis.any_orthonormal_vector());
        let axes = [outward, axis.cross(outward), axis].map(VectorQuad::splat);
        let [[least_x, most_x], [least_z, most_z]] = [&axes[0], &axes[2]].map(|axis| {
            let places = movers.iter().flatten().map(|quad| quad.positions.dot(axis));
            let (least, most) = places.fold((Vec4::INFINITY, Vec4::NEG_INFINITY), |(least, most), places| {
                (least.min(places), most.max(places))
            });
            [least.min_element(), most.max_element()]
        });
        let least_x = if least_x < -0.2 * most_x { -most_x } else { 0.0 };
        let cell_m = ((most_x - least_x).max(most_z - least_z) / CELLS as f32).max(least_cell_m).max(1e-4);
        let mut room = Self {
            axes,
            corner_m: [least_z, least_x].map(|least_m| least_m - 0.5 * cell_m),
            per_m: cell_m.recip(),
            near_m: AXIS_CELLS * cell_m,
            grid: vec![Vec4::INFINITY; GRID * GRID],
            step_rad: 2.0 * most_rad / STEPS as f32,
            blocked: 0,
            crowded: 0,
        };
        for (quads, must_come_free) in movers.iter().zip([true, false]) {
            quads.iter().for_each(|quad| room.enter(quad, must_come_free));
        }
        room
    }

    #[inline]
    fn polar(&self, quad: &KeyQuad, gap_m: f32) -> Polar {
        let VectorQuad([x, y, z]) = quad.positions.along(&self.axes);
        let sizes_m = (x * x + y * y).sqrt().max(Vec4::splat(1e-6));
        let (distances_m, sines) = (sizes_m.copysign(x), y / sizes_m.copysign(x));
        Polar {
            rows: (z - self.corner_m[0]) * self.per_m,
            columns: (distances_m - self.corner_m[1]) * self.per_m,
            angles_rad: sines * (1.0 + sines * sines * (0.14 + 0.2 * sines * sines)),
            half_widths_rad: (quad.radii_m + gap_m) / sizes_m,
            counted: sizes_m.cmpgt(Vec4::splat(self.near_m)).bitmask(),
        }
    }

    /// Each mover is entered in the four cells nearest to it.
    #[inline]
    fn enter(&mut self, quad: &KeyQuad, must_come_free: bool) {
        let polar = self.polar(quad, 0.0);
        let [rows, columns] = [polar.rows, polar.columns]
            .map(|cells| (cells - 0.5).clamp(Vec4::ZERO, Vec4::splat(CELLS as f32)).as_ivec4());
        let (lows, highs) =
            (polar.angles_rad - polar.half_widths_rad, -polar.angles_rad - polar.half_widths_rad);
        for lane in set_bits(polar.counted) {
            let ends = Vec4::new(lows[lane], highs[lane], f32::INFINITY, f32::INFINITY);
            let span = if must_come_free { ends } else { ends.zwxy() };
            let first = (rows[lane] * GRID as i32 + columns[lane]) as usize;
            for index in [first, first + 1, first + GRID, first + GRID + 1] {
                self.grid[index] = self.grid[index].min(span);
            }
        }
    }

    /// Takes out the angles that one neighbour blocks, with a gap around it. Returns whether it blocks the body where it stands.
    #[inline]
    pub fn add(&mut self, neighbour: &[KeyQuad], gap_m: f32) -> bool {
        let mut turns = Vec4::INFINITY;
        for quad in neighbour {
            let Polar { rows, columns, angles_rad, half_widths_rad, counted } = self.polar(quad, gap_m);
            let is_inside =
                rows.min(columns).cmpge(Vec4::ZERO) & rows.max(columns).cmplt(Vec4::splat(GRID as f32));
            for lane in set_bits(counted & is_inside.bitmask()) {
                let span = self.grid[(rows[lane] as i32 * GRID as i32 + columns[lane] as i32) as usize];
                turns = turns.min(
                    span.yxwz() + Vec4::new(1.0, -1.0, 1.0, -1.0) * angles_rad[lane] - half_widths_rad[lane],
                );
            }
        }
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

/// The mover that is farthest from an axis.
fn farthest(movers: &Movers, axis: Vec3A) -> Vec3A {
    let (axis, mut most, mut best) = (VectorQuad::splat(axis), Vec4::ZERO, [Vec4::ZERO; 3]);
    for KeyQuad { positions, .. } in movers.iter().flatten() {
        let along = positions.dot(&axis);
        let squares = positions.dot(positions) - along * along;
        best = std::array::from_fn(|part| Vec4::select(squares.cmpgt(most), positions.0[part], best[part]));
        most = most.max(squares);
    }
    VectorQuad(best).lane(most.max_position())
}

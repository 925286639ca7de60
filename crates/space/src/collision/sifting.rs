//! The part of the key-point table that settles a pair of small organs, by layers in their own frames.
//!
//! Each organ's box is cut into layers along its three axes, and the table gives the layers of the other's key points.
//! Against any box of layers, each point is then marked with the planes that it lies beyond, as in the clipping of Cohen
//! and Sutherland. A triangle whose corners share a mark misses the box. The boxes are first those of the whole organs,
//! and then those of the triangles that are left.

use fearless_simd::{Level, dispatch, f32x4, i8x32, i32x4, i32x16, prelude::*, u8x32};
use glam::{Affine3A, Mat3A, Vec3A, Vec4};

use super::Body;
use crate::geometry::{
    Aabb, Shape, Topology, Triangle, set_bits,
    wide::{VectorBlock, Vectors},
};

/// A triangle of one shape, and a bit for each triangle of the other that it may touch.
pub(super) type Row = (u32, u128);

/// An organ's box is cut into so many layers to each side of its middle, along each axis, so that a byte names a layer.
const LAYERS: f32 = 120.0;
const LEAST_LAYER_M: f32 = 1e-5;
/// Two shapes of this size are no more layers apart than 32 bits can count.
const MOST_SIZE_M: f32 = 1000.0;

/// What lies between two planes across a direction.
#[derive(Clone, Copy)]
struct Slab {
    direction: Vec3A,
    low: f32,
    high: f32,
}

/// An organ's key points among the layers of another, in one or two runs.
struct Table<'a, S: Simd, const RUNS: usize> {
    simd: S,
    topology: &'a Topology,
    /// These take a point of the other organ to its layers.
    middle_m: Vec3A,
    per_m: Vec3A,
    points: [[Vectors<S>; 2]; RUNS],
    /// For each axis, the layer of each point. The outermost have no end.
    layers: [[i8x32<S>; 3]; RUNS],
}

#[inline]
pub(super) fn can_sift(body: &Body) -> bool {
    !body.topology().corners.is_empty() && body.local_bounds.size().max_element() < MOST_SIZE_M
}

/// Lists in order the triangles of one shape that may lie within `margin_m` of the other's box, and returns which shape
/// that is: the one with fewer, unless it `must_be_first`. `frames` takes each shape into the other's frame.
#[inline]
pub(super) fn near_triangles(
    level: Level,
    pair: ([&Shape; 2], &[Affine3A; 2]),
    wanted: (f32, bool),
    rows: &mut Vec<Row>,
) -> usize {
    rows.clear();
    if pair.0[0].points.len().max(pair.0[1].points.len()) <= Topology::RUN {
        dispatch!(level, simd => sift::<_, 1>(simd, pair, wanted, rows))
    } else {
        dispatch!(level, simd => sift::<_, 2>(simd, pair, wanted, rows))
    }
}

#[inline(always)]
fn sift<S: Simd, const RUNS: usize>(
    simd: S,
    (shapes, frames): ([&Shape; 2], &[Affine3A; 2]),
    (margin_m, must_be_first): (f32, bool),
    rows: &mut Vec<Row>,
) -> usize {
    let (first, first_near) =
        Table::<S, RUNS>::new(simd, shapes[0], &frames[0], &shapes[1].bounds.inflated(margin_m));
    if first_near == 0 {
        return 0;
    }
    let (second, second_near) =
        Table::<S, RUNS>::new(simd, shapes[1], &frames[1], &shapes[0].bounds.inflated(margin_m));
    if second_near == 0 {
        return 0;
    }
    let few = usize::from(!must_be_first && second_near.count_ones() < first_near.count_ones());
    let (triangles, table, near) =
        if few == 0 { (first_near, &second, second_near) } else { (second_near, &first, first_near) };
    let (shape, margins) = (shapes[few], table.per_m * margin_m);
    for own in set_bits(triangles) {
        let [a, b, c] = shape.topology.triangles[own];
        let corner = |vertex| (shape.point(vertex) - table.middle_m) * table.per_m;
        let triangle = Triangle([corner(a), corner(b), corner(c)]);
        // The slab is fitted to the corners, since rounding can turn a sliver's normal any way.
        let (direction, Aabb { min, max }) = (triangle.scaled_normal(), triangle.bounds());
        let ([a, b, c], thickness) = (triangle.0, margins.dot(direction.abs()));
        let heights = Mat3A::from_cols(a, b, c).transpose() * direction;
        let slab = Slab {
            direction,
            low: heights.min_element() - thickness,
            high: heights.max_element() + thickness,
        };
        let ends = [layer_of(simd, min - margins), layer_of(simd, max + margins)];
        rows.push((own as u32, table.meeting(near, ends, Some(slab))));
    }
    few
}

impl<'a, S: Simd, const RUNS: usize> Table<'a, S, RUNS> {
    /// Also returns the triangles that may reach into the other's `bounds`.
    #[inline(always)]
    fn new(simd: S, shape: &'a Shape, frame: &Affine3A, bounds: &Aabb) -> (Self, u128) {
        let half_m = 0.5 * bounds.size();
        let (middle_m, per_m) = (bounds.centre(), LAYERS / half_m.max(Vec3A::splat(LAYERS * LEAST_LAYER_M)));
        let mut into_layers = Affine3A { translation: frame.translation - middle_m, ..*frame };
        for column in [
            &mut into_layers.matrix3.x_axis,
            &mut into_layers.matrix3.y_axis,
            &mut into_layers.matrix3.z_axis,
            &mut into_layers.translation,
        ] {
            *column *= per_m;
        }
        let mut points = [moved(simd, shape.first_run(), &into_layers); RUNS];
        if RUNS > 1
            && let Some(second) = shape.second_run()
        {
            points[RUNS - 1] = moved(simd, &second, &into_layers);
        }
        let mut layers = [[i8x32::splat(simd, 0); 3]; RUNS];
        for (layers, [a, b]) in layers.iter_mut().zip(&points) {
            *layers = [
                bytes(a.x.to_int(), b.x.to_int()),
                bytes(a.y.to_int(), b.y.to_int()),
                bytes(a.z.to_int(), b.z.to_int()),
            ];
        }
        let table = Self { simd, topology: &shape.topology, middle_m, per_m, points, layers };
        let all = u128::MAX >> (u128::BITS as usize - shape.topology.triangles.len());
        let near =
            table.meeting(all, [layer_of(simd, -half_m * per_m), layer_of(simd, half_m * per_m)], None);
        (table, near)
    }

    /// Those of some triangles that may reach into the layers from one corner to another, and into a slab.
    #[inline(always)]
    fn meeting(&self, triangles: u128, [low, high]: [[i8; 3]; 2], slab: Option<Slab>) -> u128 {
        let simd = self.simd;
        // For each point, a bit for each plane that it lies beyond.
        let mut marks = [u8x32::splat(simd, 0); RUNS];
        for (run, marks) in marks.iter_mut().enumerate() {
            let mut beyond = i8x32::splat(simd, 0);
            if let Some(slab) = slab {
                beyond = bytes(slab.marks(&self.points[run][0]), slab.marks(&self.points[run][1]));
            }
            for (axis, layers) in self.layers[run].iter().enumerate() {
                beyond |= layers.simd_lt(low[axis]).to_vector() & (1 << (2 * axis));
                beyond |= layers.simd_gt(high[axis]).to_vector() & (2 << (2 * axis));
            }
            *marks = beyond.bitcast();
        }
        let mut met = [0; u128::BITS as usize / Topology::RUN];
        let wanted = [0, 1, 2, 3].map(|run| (triangles >> (run * Topology::RUN)) as u32);
        for ((met, wanted), corners) in
            met.iter_mut().zip(wanted).zip(self.topology.corners.chunks_exact(3 * Topology::RUN))
        {
            if wanted == 0 {
                continue;
            }
            let mut shared = u8x32::splat(simd, u8::MAX);
            for vertices in corners.chunks_exact(Topology::RUN) {
                let vertices = u8x32::from_slice(simd, vertices);
                shared &= if RUNS == 1 {
                    marks[0].swizzle_dyn(vertices)
                } else {
                    marks[0].concat_swizzle_dyn(marks[RUNS - 1], vertices)
                };
            }
            *met = wanted & shared.simd_eq(0).to_bitmask() as u32;
        }
        met.iter().rev().fold(0, |all, &run| all << Topology::RUN | u128::from(run))
    }
}

impl Slab {
    /// The two highest bits of a byte, as signed numbers that narrow to it unchanged.
    #[inline(always)]
    fn marks<S: Simd>(&self, points: &Vectors<S>) -> i32x16<S> {
        let heights = points.dot(self.direction);
        heights.simd_lt(self.low).to_vector() & 64 | heights.simd_gt(self.high).to_vector() & -128
    }
}

/// Of a place inside the box.
#[inline(always)]
fn layer_of<S: Simd>(simd: S, place: Vec3A) -> [i8; 3] {
    let layers: i32x4<S> = f32x4::load_array(simd, Vec4::from((place, 0.0)).to_array()).to_int();
    [layers[0] as i8, layers[1] as i8, layers[2] as i8]
}

#[inline(always)]
fn moved<S: Simd>(simd: S, run: &[VectorBlock; 2], frame: &Affine3A) -> [Vectors<S>; 2] {
    [run[0].load(simd).moved(frame), run[1].load(simd).moved(frame)]
}

#[inline(always)]
fn bytes<S: Simd>(first: i32x16<S>, second: i32x16<S>) -> i8x32<S> {
    let (low, high) = first.saturating_narrow(second).split();
    low.saturating_narrow(high)
}

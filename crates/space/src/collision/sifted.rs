//! The test of the triangles that the key-point table has left over.

use fearless_simd::{Level, dispatch};
use glam::{Affine3A, Vec3A};

use super::{sifting::Row, triangles::Pair};
use crate::geometry::{
    Facet, Patch, Shape, Sphere, Triangle,
    separating_axes::{Meetings, PAIRS, Triangles},
    set_bits,
};

/// It is used for pair after pair, so that no test allocates.
#[derive(Default)]
pub(super) struct SiftedTriangles {
    pub rows: Vec<Row>,
    /// Which of the two bodies the rows go by.
    pub side: usize,
    near_misses: Vec<[Facet; 2]>,
    /// In the frame of the first body.
    joints: Vec<Sphere>,
}

/// The corners of some triangles of each body, pair by pair.
type Batch = [[[u32; 3]; PAIRS]; 2];

impl SiftedTriangles {
    /// A place where they touch: with `is_in_order` the one that a search patch by patch would find, and
    /// otherwise any of the first body. The pair comes with the move from the second's frame to the first's.
    pub fn contact(&mut self, level: Level, pair: (&Pair, &Affine3A), is_in_order: bool) -> Option<Vec3A> {
        let (joints, pose) = (pair.0.joints.0.iter().flatten(), &pair.0.bodies[0].pose);
        self.joints.clear();
        self.joints.extend(joints.map(|joint| Sphere { centre: pose.local_point(joint.centre), ..*joint }));
        if !is_in_order {
            return self.contact_among(level, pair, [u128::MAX; 2], self.joints.is_empty());
        }
        let triangles = |patch: &Patch| {
            u128::MAX
                .unbounded_shr(u128::BITS - patch.triangles.len() as u32)
                .unbounded_shl(patch.triangles.start as u32)
        };
        let [ours, theirs] = pair.0.bodies.map(|body| body.topology().patches.iter().map(triangles));
        ours.into_iter().find_map(|own| {
            let met = self.rows.iter().filter(|row| own >> row.0 & 1 == 1).fold(0, |met, row| met | row.1);
            theirs
                .clone()
                .filter(|other| other & met != 0)
                .find_map(|other| self.contact_among(level, pair, [own, other], false))
        })
    }

    /// The first crossing of these rows and columns, or else their first near miss.
    fn contact_among(
        &mut self,
        level: Level,
        (pair, frame): (&Pair, &Affine3A),
        [rows, columns]: [u128; 2],
        any_place_serves: bool,
    ) -> Option<Vec3A> {
        let Self { near_misses, side, joints, .. } = self;
        near_misses.clear();
        let (shapes, margin_m) = (pair.bodies.map(|body| &*body.shape), pair.detection.margin_m());
        let mut test = |batch: &Batch, count: usize| {
            let (Meetings { near, deep }, filled) =
                (meetings(level, (shapes, frame), batch, (margin_m, joints)), (1 << count) - 1);
            if any_place_serves && deep & filled != 0 {
                return Some(pair.bodies[0].tip());
            }
            set_bits(near & filled).find_map(|lane| {
                let (ours, theirs) = (facet(pair, 0, batch[0][lane]), facet(pair, 1, batch[1][lane]));
                let crossing = pair.crossing(&ours, &theirs, ours.least_gap(&theirs));
                near_misses.extend(crossing.is_none().then_some([ours, theirs]));
                crossing
            })
        };
        let (mut batch, mut count) = ([[[0; 3]; PAIRS]; 2], 0);
        let (by_row, by_column) = (&shapes[*side].topology.triangles, &shapes[1 - *side].topology.triangles);
        for &(row, met) in self.rows.iter().filter(|row| rows >> row.0 & 1 == 1) {
            for column in set_bits(met & columns) {
                (batch[*side][count], batch[1 - *side][count]) = (by_row[row as usize], by_column[column]);
                count = (count + 1) % PAIRS;
                if count == 0
                    && let Some(point) = test(&batch, PAIRS)
                {
                    return Some(point);
                }
            }
        }
        let last = if count > 0 { test(&batch, count) } else { None };
        last.or_else(|| {
            near_misses.iter().find_map(|[ours, theirs]| pair.place_within_clearance(ours, theirs))
        })
    }
}

#[inline(never)]
fn meetings(
    level: Level,
    (shapes, frame): ([&Shape; 2], &Affine3A),
    batch: &Batch,
    (margin_m, joints): (f32, &[Sphere]),
) -> Meetings {
    dispatch!(level, simd => {
        let theirs = Triangles::of(simd, &shapes[1].points, &batch[1]).moved(frame);
        Triangles::of(simd, &shapes[0].points, &batch[0]).meet(&theirs, margin_m, joints)
    })
}

#[inline(always)]
fn facet(pair: &Pair, side: usize, [a, b, c]: [u32; 3]) -> Facet {
    let (point, shift) = (pair.bodies[side].placer(), if side == 0 { Vec3A::ZERO } else { pair.shift });
    let triangle = Triangle([point(a) + shift, point(b) + shift, point(c) + shift]);
    Facet::new(triangle, triangle.bounds().inflated(0.5 * pair.detection.margin_m()))
}

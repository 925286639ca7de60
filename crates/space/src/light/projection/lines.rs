//! Parallel lines, one through each point of a lattice, and the organs that each crosses.

use fearless_simd::{Level, dispatch, prelude::*};
use glam::{IVec2, Vec2, Vec3A, Vec3Swizzles};

use super::shades::{Block, Shades};
use crate::{
    geometry::{set_bits, wide::LANES},
    light::lattice::Lattice,
};

/// A sum this large has no room for a fraction, so adding it rounds alike on every platform.
const WHOLE: f32 = (3 << 22) as f32;

/// Crossings sort by their line, and then upwards along it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Crossing(u128);

impl Crossing {
    #[inline]
    fn new(line: u64, height_m: f32, upper_face: u32) -> Self {
        // The bits of positive numbers sort as the numbers do.
        let height = height_m.max(f32::MIN_POSITIVE).to_bits();
        Self(u128::from(line) << 64 | u128::from(height) << 32 | u128::from(upper_face))
    }

    #[inline]
    pub fn line(self) -> u64 {
        (self.0 >> 64) as u64
    }

    #[inline]
    pub fn height_m(self) -> f32 {
        f32::from_bits((self.0 >> 32) as u32)
    }

    /// The face that looks up the line. An organ's faces are twice its number, and the next.
    #[inline]
    pub fn upper_face(self) -> u32 {
        self.0 as u32
    }

    #[inline]
    pub fn lower_face(self) -> u32 {
        self.upper_face() ^ 1
    }
}

/// The points that were last tried. Few are hits, and to ask after each step would mostly be mispredicted.
struct Steps {
    columns: [i32; Self::LANES],
    rows: [i32; Self::LANES],
    heights_m: [f32; Self::LANES],
    upper_faces: [u32; Self::LANES],
    hits: u64,
    count: usize,
}

impl Steps {
    const LANES: usize = u64::BITS as usize;
    const NONE: Self = Self {
        columns: [0; Self::LANES],
        rows: [0; Self::LANES],
        heights_m: [0.0; Self::LANES],
        upper_faces: [0; Self::LANES],
        hits: 0,
        count: 0,
    };
}

pub(super) struct Lines {
    /// A unit vector that points above the horizon.
    pub direction: Vec3A,
    lattice: Lattice,
    /// In their order.
    pub crossings: Vec<Crossing>,
}

impl Lines {
    /// Each triangle's shadow on the ground, in cells, is added to its organ's in `shadows`, if those are wanted.
    pub fn through(
        level: Level,
        shades: &[Shades],
        (direction, lattice): (Vec3A, Lattice),
        mut shadows: Option<&mut [f32]>,
    ) -> Self {
        let blocks: usize = shades.iter().map(|some| some.blocks.len()).sum();
        let mut lines = Self { direction, lattice, crossings: Vec::with_capacity(LANES / 2 * blocks) };
        let (slant, per_m) = (direction.xz() / direction.y, lattice.cell_m.recip());
        let mut steps = Steps::NONE;
        dispatch!(level, simd => {
            for some in shades {
                for block in &some.blocks {
                    lines.cross(simd, block, [slant, per_m], (&mut steps, shadows.as_deref_mut()));
                }
            }
        });
        lines.take(&mut steps);
        lines.crossings = sorted(&lines.crossings);
        lines
    }

    /// Each lane walks over the points in its own triangle's box, so the width of the vectors changes nothing.
    #[inline(always)]
    fn cross<S: Simd>(
        &mut self,
        simd: S,
        block: &Block,
        [slant, per_m]: [Vec2; 2],
        (steps, mut shadows): (&mut Steps, Option<&mut [f32]>),
    ) {
        let (width, origin_m) = (S::f32s::LEN, self.lattice.origin_m);
        for first in (0..LANES).step_by(width) {
            let (organs, zero) = (&block.organs[first..first + width], S::f32s::splat(simd, 0.0));
            let [mut u, mut heights, mut v] = [[zero; 3]; 3];
            for (corner, stored) in block.corners.iter().enumerate() {
                let [x, y, z] = &stored.0;
                heights[corner] = S::f32s::from_slice(simd, &y[first..first + width]);
                u[corner] = (S::f32s::from_slice(simd, &x[first..first + width])
                    - origin_m.x
                    - heights[corner] * slant.x)
                    * per_m.x;
                v[corner] = (S::f32s::from_slice(simd, &z[first..first + width])
                    - origin_m.y
                    - heights[corner] * slant.y)
                    * per_m.y;
            }
            let ([du1, du2], [dv1, dv2]) = ([u[1] - u[0], u[2] - u[0]], [v[1] - v[0], v[2] - v[0]]);
            let twice_area = du1 * dv2 - du2 * dv1;
            if let Some(shadows) = &mut shadows {
                for (&organ, area) in organs.iter().zip((twice_area.abs() * 0.5).as_slice()) {
                    shadows[organ as usize] += area;
                }
            }

            let first_u = u[0].min(u[1]).min(u[2]) + 0.5 + WHOLE - WHOLE;
            let (mut at_u, mut at_v) = (first_u, v[0].min(v[1]).min(v[2]) + 0.5 + WHOLE - WHOLE);
            let (last_u, last_v) = (u[0].max(u[1]).max(u[2]), v[0].max(v[1]).max(v[2]));
            let scale = S::f32s::splat(simd, 1.0) / twice_area;
            let organs = S::u32s::from_slice(simd, organs);
            let upper_faces = twice_area.simd_gt(0.0).select(organs + organs + 1, organs + organs);
            let mut is_walking = at_u.simd_le(last_u) & at_v.simd_le(last_v);
            while is_walking.any_true() {
                let (off_u, off_v) = (at_u - u[0], at_v - v[0]);
                let (second, third) =
                    ((off_u * dv2 - off_v * du2) * scale, (off_v * du1 - off_u * dv1) * scale);
                let is_inside = second.simd_ge(0.0) & third.simd_ge(0.0) & (second + third).simd_lt(1.0);
                let height_m =
                    heights[0] + second * (heights[1] - heights[0]) + third * (heights[2] - heights[0]);
                let lanes = steps.count..steps.count + width;
                at_u.to_int::<S::i32s>().store_slice(&mut steps.columns[lanes.clone()]);
                at_v.to_int::<S::i32s>().store_slice(&mut steps.rows[lanes.clone()]);
                height_m.store_slice(&mut steps.heights_m[lanes.clone()]);
                upper_faces.store_slice(&mut steps.upper_faces[lanes]);
                steps.hits |= (is_inside & is_walking).to_bitmask() << steps.count;
                steps.count += width;
                if steps.count == Steps::LANES {
                    self.take(steps);
                }
                let goes_on = (at_u + 1.0).simd_le(last_u);
                (at_u, at_v) = (goes_on.select(at_u + 1.0, first_u), goes_on.select(at_v, at_v + 1.0));
                is_walking &= at_v.simd_le(last_v);
            }
        }
    }

    #[inline(never)]
    fn take(&mut self, steps: &mut Steps) {
        for lane in set_bits(steps.hits) {
            let line = self.lattice.key(IVec2::new(steps.columns[lane], steps.rows[lane]));
            self.crossings.push(Crossing::new(line, steps.heights_m[lane], steps.upper_faces[lane]));
        }
        (steps.hits, steps.count) = (0, 0);
    }

    /// The crossings of each line that has any, from the lowest up.
    pub fn each(&self) -> impl Iterator<Item = &[Crossing]> {
        self.crossings.chunk_by(|a, b| a.line() == b.line())
    }

    /// The highest crossing of each line.
    pub fn tops(&self) -> Vec<Crossing> {
        let (mut tops, mut count) = (self.crossings.clone(), 0);
        // Without a branch, which would be mispredicted.
        for [below, above] in self.crossings.array_windows() {
            count += usize::from(below.line() != above.line());
            tops[count] = *above;
        }
        tops.truncate(count + 1);
        tops
    }

    pub fn point_m(&self, crossing: Crossing) -> Vec3A {
        let foot_m = self.lattice.place_m(crossing.line());
        Vec3A::new(foot_m.x, 0.0, foot_m.y) + self.direction * (crossing.height_m() / self.direction.y)
    }
}

/// They are dealt into about as many heaps as they number, by the leading bits in which their lines differ.
fn sorted(crossings: &[Crossing]) -> Vec<Crossing> {
    let point = |crossing: &Crossing| [(crossing.line() >> 32) as i32, crossing.line() as i32];
    let spread =
        crossings.iter().map(point).fold([0; 2], |[us, vs], [u, v]| [us | u ^ u >> 31, vs | v ^ v >> 31]);
    let [u_bits, v_bits] = spread.map(|spread| i32::BITS + 1 - spread.leading_zeros());
    let heap_bits = (u_bits + v_bits).min(crossings.len().max(1).ilog2() + 2);
    let heap = |crossing: &Crossing| {
        let [u, v] = point(crossing).map(|index| index as u64);
        ((u << (u64::BITS - u_bits) | v << (u64::BITS - v_bits) >> u_bits) >> (u64::BITS - heap_bits))
            as usize
    };
    let mut ends = vec![0_u32; 1 << heap_bits];
    crossings.iter().for_each(|crossing| ends[heap(crossing)] += 1);
    // Each count becomes its heap's start, which dealing moves to its end.
    ends.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
    let mut dealt = vec![Crossing(0); crossings.len()];
    for crossing in crossings {
        let end = &mut ends[heap(crossing)];
        dealt[*end as usize] = *crossing;
        *end += 1;
    }
    dealt.chunk_by_mut(|a, b| heap(a) == heap(b)).for_each(<[_]>::sort_unstable);
    dealt
}

#[cfg(test)]
mod tests {
    use crownshy_testing::Dice;

    use super::*;
    use crate::geometry::{random, wide::every_level};

    #[test]
    fn dealing_sorts_as_comparing_does() {
        let mut dice = Dice::new(3);
        for reach in [1.0, 7.0, 300.0, 1e5, 2e9] {
            for count in [0, 1, 5, 2000] {
                let crossing = |_| {
                    let [u, v] = [(); 2].map(|()| dice.between(-reach, reach) as i32 as u32);
                    Crossing::new(
                        u64::from(u) << 32 | u64::from(v),
                        dice.between(0.0, 2.0),
                        dice.below(9) as u32,
                    )
                };
                let mut crossings = Vec::from_iter((0..count).map(crossing));
                let dealt = sorted(&crossings);
                crossings.sort();
                assert_eq!(dealt, crossings);
            }
        }
    }

    #[test]
    fn every_width_of_vector_finds_the_crossings_that_single_rays_do() {
        let mut dice = Dice::new(4);
        let triangle = |organ| {
            let corners = random::triangle(&mut dice, 0.5, 0.15).0;
            (crate::geometry::Triangle(corners.map(|corner| corner + Vec3A::Y)), organ)
        };
        let triangles = Vec::from_iter((0..75).map(triangle));
        let (direction, lattice) =
            (Vec3A::new(0.36, 0.8, -0.48), Lattice::new(9e-4, (Vec2::ZERO, 3.0), None));
        let shades = Vec::from_iter(triangles.chunks(40).map(Shades::of));
        let found = Vec::from_iter(every_level().into_iter().map(|level| {
            let mut shadows = vec![0.0; triangles.len()];
            (Lines::through(level, &shades, (direction, lattice), Some(&mut shadows)).crossings, shadows)
        }));
        assert!(found.iter().all(|other| *other == found[0]));

        let mut by_rays = Vec::new();
        for line in (-70..70).flat_map(|u| (-70..70).map(move |v| lattice.key(IVec2::new(u, v)))) {
            let foot_m = Vec3A::new(lattice.place_m(line).x, 0.0, lattice.place_m(line).y);
            let met =
                triangles.iter().filter(|own| own.0.crossing(foot_m, foot_m + 3.0 * direction).is_some());
            by_rays.extend(met.map(|own| (line, own.1)));
        }
        let mut by_lanes = Vec::from_iter(found[0].0.iter().map(|own| (own.line(), own.upper_face() / 2)));
        by_rays.sort_unstable();
        by_lanes.sort_unstable();
        assert!(by_rays.len() > 200);
        assert_eq!(by_lanes, by_rays);
    }
}

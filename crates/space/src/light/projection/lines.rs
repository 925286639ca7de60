//! Parallel lines, one through each point of a lattice, and the organs that each crosses.

use std::array::from_fn;

use glam::{IVec2, Vec3A, Vec3Swizzles, Vec4};

use crate::{
    geometry::{Triangle, VectorQuad, set_bits},
    light::lattice::Lattice,
};

const LANES: usize = 4;

/// A sum this large has no room for a fraction. It rounds alike on every platform, which glam's `ceil` does not.
#[inline]
fn next_whole(numbers: Vec4) -> Vec4 {
    const WHOLE: f32 = (3 << 22) as f32;
    numbers + 0.5 + WHOLE - WHOLE
}

/// Four triangles, each with the number of its organ.
pub(super) struct Quad {
    corners: [VectorQuad; 3],
    organs: [u32; LANES],
}

impl Quad {
    /// Spare lanes hold points, which no line crosses.
    pub fn of(triangles: &[(Triangle, u32)]) -> Self {
        let point = (Triangle([triangles[0].0.0[0]; 3]), triangles[0].1);
        let lane = |lane: usize| triangles.get(lane).unwrap_or(&point);
        Self {
            corners: from_fn(|corner| VectorQuad::of(|index| lane(index).0.0[corner])),
            organs: from_fn(|index| lane(index).1),
        }
    }
}

/// Crossings sort by their line, and then upwards along it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Crossing(u128);

impl Crossing {
    #[inline]
    fn new(line: u64, height_m: f32, upper_face: u32) -> Self {
        // The bits of positive numbers sort as the numbers do.
        let height = height_m.max(f32::MIN_POSITIVE).to_bits();
        Self(u128::from(line) << 64 | u128::from(height) << 32 | u128::from(upper_face))
    }

    #[inline]
    fn line(self) -> u64 {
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

pub(super) struct Lines {
    /// A unit vector that points above the horizon.
    pub direction: Vec3A,
    lattice: Lattice,
    crossings: Vec<Crossing>,
}

impl Lines {
    /// Each triangle's shadow on the ground, in cells, goes to `shadow` with its organ.
    pub fn through(
        quads: &[Quad],
        direction: Vec3A,
        lattice: Lattice,
        mut shadow: impl FnMut(u32, f32),
    ) -> Self {
        let (slant, per_m) = (direction.xz() / direction.y, lattice.cell_m.recip());
        let mut crossings = Vec::with_capacity(2 * quads.len());
        for Quad { corners, organs } in quads {
            let heights = corners.map(|corner| corner.0[1]);
            let [u, v] = [0, 1].map(|axis| {
                corners.map(|VectorQuad(corner)| {
                    (corner[2 * axis] - lattice.origin_m[axis] - corner[1] * slant[axis]) * per_m[axis]
                })
            });
            let ([du1, du2], [dv1, dv2]) = ([u[1] - u[0], u[2] - u[0]], [v[1] - v[0], v[2] - v[0]]);
            let twice_area = du1 * dv2 - du2 * dv1;
            organs
                .iter()
                .zip(twice_area.abs().to_array())
                .for_each(|(&organ, area)| shadow(organ, 0.5 * area));

            let [first_u, first_v] = [u, v].map(|[a, b, c]| next_whole(a.min(b).min(c)));
            let [last_u, last_v] = [u, v].map(|[a, b, c]| a.max(b).max(c));
            let may_cross = first_u.cmple(last_u) & first_v.cmple(last_v);
            if !may_cross.any() {
                continue;
            }
            let [more_u, more_v] = [last_u - first_u, last_v - first_v]
                .map(|span| Vec4::select(may_cross, span, Vec4::ZERO).max_element() as u32);
            let (scale, is_face_down) = (twice_area.recip(), twice_area.cmpgt(Vec4::ZERO).bitmask());
            for step_v in 0..=more_v {
                for step_u in 0..=more_u {
                    let (at_u, at_v) = (first_u + step_u as f32, first_v + step_v as f32);
                    let (off_u, off_v) = (at_u - u[0], at_v - v[0]);
                    let (second, third) =
                        ((off_u * dv2 - off_v * du2) * scale, (off_v * du1 - off_u * dv1) * scale);
                    let is_inside = second.cmpge(Vec4::ZERO)
                        & third.cmpge(Vec4::ZERO)
                        & (second + third).cmplt(Vec4::ONE);
                    let height_m =
                        heights[0] + second * (heights[1] - heights[0]) + third * (heights[2] - heights[0]);
                    for lane in set_bits((is_inside & may_cross).bitmask()) {
                        let point = IVec2::new(at_u.as_ref()[lane] as i32, at_v.as_ref()[lane] as i32);
                        let upper_face = 2 * organs[lane] + (is_face_down >> lane & 1);
                        crossings.push(Crossing::new(
                            lattice.key(point),
                            height_m.as_ref()[lane],
                            upper_face,
                        ));
                    }
                }
            }
        }
        crossings.sort_unstable();
        Self { direction, lattice, crossings }
    }

    /// The crossings of each line that has any, from the lowest up.
    pub fn each(&self) -> impl Iterator<Item = &[Crossing]> {
        self.crossings.chunk_by(|a, b| a.line() == b.line())
    }

    pub fn point_m(&self, crossing: Crossing) -> Vec3A {
        let foot_m = self.lattice.place_m(crossing.line());
        Vec3A::new(foot_m.x, 0.0, foot_m.y) + self.direction * (crossing.height_m() / self.direction.y)
    }
}

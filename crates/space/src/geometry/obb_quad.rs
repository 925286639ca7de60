//! Four oriented boxes at once, each in a lane of the processor's vectors.

use std::array::from_fn;

use glam::{BVec4A, Mat3A, Vec3A, Vec4};

use super::{Obb, Sphere, VectorQuad};

#[derive(Clone, Copy, Debug)]
pub(crate) struct ObbQuad {
    centres: VectorQuad,
    axes: [VectorQuad; 3],
    half_sizes: VectorQuad,
    /// A bit for each lane that holds a box.
    filled: u32,
}

impl ObbQuad {
    pub const LANES: usize = 4;

    /// Of one to four boxes.
    pub fn new(boxes: &[Obb]) -> Self {
        let four: [&Obb; 4] = from_fn(|lane| &boxes[lane.min(boxes.len() - 1)]);
        Self {
            centres: VectorQuad::of(|lane| four[lane].centre),
            axes: from_fn(|axis| VectorQuad::of(|lane| four[lane].axes.col(axis))),
            half_sizes: VectorQuad::of(|lane| four[lane].half_size),
            filled: (1 << boxes.len()) - 1,
        }
    }

    #[inline]
    pub(crate) fn lane(&self, lane: usize) -> Obb {
        let [x, y, z] = &self.axes;
        Obb {
            centre: self.centres.lane(lane),
            axes: Mat3A::from_cols(x.lane(lane), y.lane(lane), z.lane(lane)),
            half_size: self.half_sizes.lane(lane),
        }
    }

    #[inline]
    pub(crate) fn filled(&self) -> u32 {
        self.filled
    }

    /// The same boxes, each scaled about its centre along its own axes.
    #[inline]
    pub fn scaled(&self, shares: Vec3A) -> Self {
        Self { half_sizes: VectorQuad(from_fn(|axis| self.half_sizes.0[axis] * shares[axis])), ..*self }
    }

    /// The least and the greatest product of a direction with any point of each box.
    #[inline]
    pub(crate) fn spans(&self, direction: Vec3A) -> [Vec4; 2] {
        let direction = VectorQuad::splat(direction);
        let reach = VectorQuad(direction.along(&self.axes).0.map(Vec4::abs)).dot(&self.half_sizes);
        let middle = self.centres.dot(&direction);
        [middle - reach, middle + reach]
    }

    /// Cuts off any end of a box, along its y axis, that lies wholly inside `sphere`.
    #[inline]
    pub fn trim(&mut self, sphere: &Sphere) {
        let VectorQuad([x, y, z]) = (VectorQuad::splat(sphere.centre) - self.centres).along(&self.axes);
        let [half_x, half_y, half_z] = self.half_sizes.0;
        let (far_x, far_z) = (x.abs() + half_x, z.abs() + half_z);
        let room = sphere.radius * sphere.radius - far_x * far_x - far_z * far_z;
        let reach = room.max(Vec4::ZERO).sqrt();
        let low = Vec4::select((y + half_y).abs().cmplt(reach), y + reach, -half_y);
        let high = Vec4::select((y - half_y).abs().cmplt(reach), y - reach, half_y);
        self.centres.0 = from_fn(|axis| self.centres.0[axis] + self.axes[1].0[axis] * (0.5 * (low + high)));
        self.half_sizes.0[1] = 0.5 * (high - low);
        self.filled &= low.cmple(high).bitmask();
    }

    /// A bit for each box that none of the 15 separating axes puts over `margin` from `other`.
    #[inline]
    pub(crate) fn meeting(&self, other: &Obb, margin: f32) -> u32 {
        let turns = [other.axes.x_axis, other.axes.y_axis, other.axes.z_axis];
        let turns = [
            VectorQuad::splat(turns[0]).along(&self.axes),
            VectorQuad::splat(turns[1]).along(&self.axes),
            VectorQuad::splat(turns[2]).along(&self.axes),
        ];
        let offset = (VectorQuad::splat(other.centre) - self.centres).along(&self.axes);
        // Parallel edges have a null cross product, which rounding could make look separating.
        let spans: [VectorQuad; 3] = from_fn(|j| VectorQuad(from_fn(|i| turns[j].0[i].abs() + 1e-5)));
        let (ours, theirs) = (&self.half_sizes, VectorQuad::splat(other.half_size + margin).0);

        let mut apart = BVec4A::FALSE;
        for i in 0..3 {
            let their_reach =
                spans[0].0[i] * theirs[0] + spans[1].0[i] * theirs[1] + spans[2].0[i] * theirs[2];
            apart |= offset.0[i].abs().cmpgt(ours.0[i] + their_reach);
            apart |= offset.dot(&turns[i]).abs().cmpgt(theirs[i] + spans[i].dot(ours));
        }
        if self.filled & !apart.bitmask() == 0 {
            return 0;
        }
        for (j, k, l) in [(0, 1, 2), (1, 2, 0), (2, 0, 1)] {
            for (i, m, n) in [(0, 1, 2), (1, 2, 0), (2, 0, 1)] {
                let our_reach = ours.0[m] * spans[j].0[n] + ours.0[n] * spans[j].0[m];
                let their_reach = theirs[k] * spans[l].0[i] + theirs[l] * spans[k].0[i];
                let distance = offset.0[n] * turns[j].0[m] - offset.0[m] * turns[j].0[n];
                apart |= distance.abs().cmpgt(our_reach + their_reach);
            }
        }
        self.filled & !apart.bitmask()
    }
}

#[cfg(test)]
mod tests {
    use crownshy_testing::Dice;

    use super::*;
    use crate::geometry::{Aabb, Hull, random};

    fn random_box(dice: &mut Dice) -> Obb {
        let half_size = dice.point(1.0).abs().powf(2.0) * 0.05 + 1e-4;
        Obb::placed(&Aabb { min: -half_size, max: half_size }, &random::pose(dice, 0.03).affine())
    }

    fn point_in(obb: &Obb, shares: Vec3A) -> Vec3A {
        obb.centre + obb.axes * (obb.half_size * shares)
    }

    fn hull(obb: &Obb) -> Hull {
        let sign = |corner: usize, axis: usize| if corner >> axis & 1 == 0 { -1.0 } else { 1.0 };
        Hull::of(&from_fn::<_, 8, _>(|corner| {
            point_in(obb, Vec3A::from_array(from_fn(|axis| sign(corner, axis))))
        }))
    }

    #[test]
    fn each_lane_agrees_with_the_distance_between_the_corners_hulls() {
        let (mut dice, mut met, mut differing) = (Dice::new(8), 0, 0);
        for _ in 0..2000 {
            let boxes: Vec<Obb> = (0..=dice.below(4)).map(|_| random_box(&mut dice)).collect();
            let other = random_box(&mut dice);
            let lanes = ObbQuad::new(&boxes).meeting(&other, 0.0);
            assert_eq!(lanes >> boxes.len(), 0);
            for (lane, obb) in boxes.iter().enumerate() {
                let (meets, is_apart) =
                    (lanes >> lane & 1 == 1, hull(obb).is_apart_from(&hull(&other), 1e-5));
                assert!(!(meets && is_apart), "{obb:?} {other:?}");
                met += usize::from(meets);
                differing += usize::from(!meets && !is_apart);
            }
        }
        // GJK is cautious, so it may fail to part a few.
        assert!(met > 500 && differing < 50, "{met} met, {differing} differ");
    }

    #[test]
    fn trimming_cuts_off_only_what_is_inside_the_sphere() {
        let (mut dice, mut cut_off) = (Dice::new(9), 0);
        for _ in 0..2000 {
            let obb = random_box(&mut dice);
            let sphere =
                Sphere { centre: point_in(&obb, dice.point(1.2)), radius: dice.between(0.003, 0.06) };
            let mut quad = ObbQuad::new(&[obb]);
            quad.trim(&sphere);
            let (left, point) = (quad.lane(0), point_in(&obb, dice.point(1.0)));
            if quad.filled() == 0
                || (point - left.centre).dot(left.axes.y_axis).abs() > left.half_size.y + 1e-6
            {
                assert!(point.distance(sphere.centre) <= sphere.radius + 1e-6, "{obb:?} {sphere:?}");
                cut_off += 1;
            }
        }
        assert!(cut_off > 200, "{cut_off}");
    }
}

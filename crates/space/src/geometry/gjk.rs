//! The Gilbert-Johnson-Keerthi distance test between the convex hulls of two point sets.

use glam::{Mat3A, Vec3A, Vec3Swizzles, Vec4};

use super::VectorQuad;

const MAX_STEPS: usize = 12;

/// The points that span a convex hull.
#[derive(Default)]
pub(crate) struct Hull {
    /// The last point fills any spare lanes.
    quads: Vec<VectorQuad>,
    middle: Vec3A,
}

impl Hull {
    #[cfg(test)]
    pub fn of(points: &[Vec3A]) -> Self {
        let mut hull = Self::default();
        hull.span(points);
        hull
    }

    /// Takes other points, and keeps its memory.
    pub fn span(&mut self, points: &[Vec3A]) {
        self.middle = points.iter().sum::<Vec3A>() / points.len() as f32;
        self.quads.clear();
        self.quads.extend(points.chunks(4).map(|some| VectorQuad::of(|lane| some[lane.min(some.len() - 1)])));
    }

    /// The answer is yes only with a separating plane in hand, so rounding in the search, or running
    /// out of steps, can only give a cautious no.
    #[inline]
    pub fn is_apart_from(&self, other: &Self, margin: f32) -> bool {
        if self.quads.is_empty() || other.quads.is_empty() {
            return true;
        }
        // The line between the middles often separates them at once.
        let mut nearest = self.middle - other.middle;
        let mut simplex = [nearest; 3];
        for _ in 0..MAX_STEPS {
            let distance = nearest.length();
            if distance <= margin {
                return false;
            }
            let support = self.farthest(-nearest) - other.farthest(nearest);
            if support.dot(nearest) > margin * distance {
                return true;
            }
            (simplex, nearest) = nearest_face(support, simplex);
            if nearest.length_squared() >= distance * distance * 0.9999 {
                return false;
            }
        }
        false
    }

    #[inline]
    fn farthest(&self, direction: Vec3A) -> Vec3A {
        // Without a branch, which would be mispredicted half the time.
        let (mut most, mut best) = (Vec4::NEG_INFINITY, self.quads[0].0);
        for &VectorQuad([x, y, z]) in &self.quads {
            let reach = x * direction.x + y * direction.y + z * direction.z;
            let is_farther = reach.cmpgt(most);
            best = [
                Vec4::select(is_farther, x, best[0]),
                Vec4::select(is_farther, y, best[1]),
                Vec4::select(is_farther, z, best[2]),
            ];
            most = most.max(reach);
        }
        let lane = most.cmpeq(Vec4::splat(most.max_element())).bitmask().trailing_zeros() as usize % 4;
        VectorQuad(best).lane(lane)
    }
}

/// Of the three faces between `apex` and a side of `base`, the nearest to the origin, and its nearest point.
/// Each face has a lane.
#[inline]
fn nearest_face(apex: Vec3A, base: [Vec3A; 3]) -> ([Vec3A; 3], Vec3A) {
    let Mat3A { x_axis: x, y_axis: y, z_axis: z } =
        Mat3A::from_cols(base[0] - apex, base[1] - apex, base[2] - apex).transpose();
    let (length_squared, with_next) = (x * x + y * y + z * z, x * x.yzx() + y * y.yzx() + z * z.yzx());
    let towards_origin = -(x * apex.x + y * apex.y + z * apex.z);
    let determinant = length_squared * length_squared.yzx() - with_next * with_next;
    let along_own = (towards_origin * length_squared.yzx() - towards_origin.yzx() * with_next) / determinant;
    let along_next = (towards_origin.yzx() * length_squared - towards_origin * with_next) / determinant;
    let is_inside = along_own.cmpge(Vec3A::ZERO)
        & along_next.cmpge(Vec3A::ZERO)
        & (along_own + along_next).cmple(Vec3A::ONE);
    // Otherwise it takes its own edge from the apex. Its other edge is the next lane's.
    let on_edge =
        (towards_origin / length_squared.max(Vec3A::splat(f32::MIN_POSITIVE))).clamp(Vec3A::ZERO, Vec3A::ONE);
    let (own, next) =
        (Vec3A::select(is_inside, along_own, on_edge), Vec3A::select(is_inside, along_next, Vec3A::ZERO));
    let (x, y, z) = (
        apex.x + x * own + x.yzx() * next,
        apex.y + y * own + y.yzx() * next,
        apex.z + z * own + z.yzx() * next,
    );
    let distances = x * x + y * y + z * z;
    let lane = distances.cmpeq(Vec3A::splat(distances.min_element())).bitmask().trailing_zeros() as usize % 3;
    (
        [base[lane], base[(lane + 1) % 3], apex],
        Vec3A::new(x.as_ref()[lane], y.as_ref()[lane], z.as_ref()[lane]),
    )
}

#[cfg(test)]
mod tests {
    use crownshy_testing::Dice;

    use super::*;
    use crate::geometry::random;

    #[test]
    fn separates_triangles_that_are_apart_and_no_others() {
        let mut dice = Dice::new(1);
        let (mut apart, mut found) = (0, 0);
        for _ in 0..5000 {
            let (a, b) = (random::triangle(&mut dice, 0.05, 0.08), random::triangle(&mut dice, 0.05, 0.08));
            let margin = dice.between(1e-4, 0.01);
            let separated = Hull::of(&a.0).is_apart_from(&Hull::of(&b.0), margin + 1e-6);
            let touching = a.touches(&b, margin, |_| true);
            assert!(!(separated && touching), "{a:?} {b:?}");
            apart += usize::from(!touching);
            found += usize::from(separated);
        }
        assert!(found * 100 > apart * 98, "separated {found} of {apart}");
    }
}

use glam::{Mat3A, Vec3A, Vec3Swizzles};

use super::{Aabb, Triangle, triangle::ROUNDING_DEPTH};

/// A triangle that is made ready to be sifted against many others.
#[derive(Clone, Copy)]
pub(crate) struct Facet {
    pub triangle: Triangle,
    pub bounds: Aabb,
    /// The corners' x, their y and their z, so that all three meet a plane at once.
    coordinates: Mat3A,
    /// Zero if the triangle has no area.
    normal: Vec3A,
}

impl Facet {
    #[inline]
    pub fn new(triangle: Triangle, bounds: Aabb) -> Self {
        let [a, b, c] = triangle.0;
        Self {
            triangle,
            bounds,
            coordinates: Mat3A::from_cols(a, b, c).transpose(),
            normal: triangle.scaled_normal().normalize_or_zero(),
        }
    }

    /// How high the corners of `other` stand over this facet's plane.
    #[inline]
    fn heights_of(&self, other: &Self) -> Vec3A {
        let (corner, Mat3A { x_axis, y_axis, z_axis }) = (self.triangle.0[0], other.coordinates);
        (x_axis - corner.x) * self.normal.x
            + (y_axis - corner.y) * self.normal.y
            + (z_axis - corner.z) * self.normal.z
    }

    /// How far `other` stays to one side of this facet's plane. It is negative if the plane cuts it.
    #[inline]
    fn clearance_of(&self, other: &Self) -> f32 {
        let heights = self.heights_of(other);
        heights.min_element().max(-heights.max_element())
    }

    /// Whether an edge of `other` passes through this facet at a place that `counts`. Each edge has a lane.
    #[inline]
    pub fn is_pierced_by(&self, other: &Self, counts: impl Fn(Vec3A) -> bool) -> bool {
        let from = self.heights_of(other);
        let (to, depth) = (from.yzx(), Vec3A::splat(ROUNDING_DEPTH));
        let mut passes = from.min(to).cmplt(-depth) & from.max(to).cmpgt(depth);
        let (share, Mat3A { x_axis, y_axis, z_axis }) = (from / (from - to), other.coordinates);
        let (x, y, z) = (
            x_axis + (x_axis.yzx() - x_axis) * share,
            y_axis + (y_axis.yzx() - y_axis) * share,
            z_axis + (z_axis.yzx() - z_axis) * share,
        );
        let [a, b, c] = self.triangle.0;
        for (start, end) in [(a, b), (b, c), (c, a)] {
            let inward = self.normal.cross(end - start);
            passes &= ((x - start.x) * inward.x + (y - start.y) * inward.y + (z - start.z) * inward.z)
                .cmpge(Vec3A::ZERO);
        }
        passes.any() && (0..3).any(|edge| passes.test(edge) && counts(Vec3A::new(x[edge], y[edge], z[edge])))
    }

    /// Whether `other`, seen from above this facet, lies over `margin` outside one of its edges.
    #[inline]
    pub fn is_beside(&self, other: &Self, margin: f32) -> bool {
        let ([a, b, c], Mat3A { x_axis, y_axis, z_axis }) = (self.triangle.0, other.coordinates);
        let is_outside = |start: Vec3A, end: Vec3A| {
            let inward = self.normal.cross(end - start);
            let depth = ((x_axis - start.x) * inward.x
                + (y_axis - start.y) * inward.y
                + (z_axis - start.z) * inward.z)
                .max_element();
            (depth < 0.0) & (depth * depth > margin * margin * inward.length_squared())
        };
        is_outside(a, b) | is_outside(b, c) | is_outside(c, a)
    }

    /// Whether a plane along one edge of each keeps the two over `margin` apart. Each of the other's edges has a lane.
    #[inline]
    pub fn is_skew_to(&self, other: &Self, margin: f32) -> bool {
        let (Mat3A { x_axis, y_axis, z_axis }, [a, b, c]) = (other.coordinates, self.triangle.0);
        let (x, y, z) = (x_axis.yzx() - x_axis, y_axis.yzx() - y_axis, z_axis.yzx() - z_axis);
        let is_parted = |start: Vec3A, end: Vec3A, third: Vec3A| {
            let (edge, third) = (end - start, third - start);
            let normals = [y * edge.z - z * edge.y, z * edge.x - x * edge.z, x * edge.y - y * edge.x];
            let dot = |[x, y, z]: [Vec3A; 3]| normals[0] * x + normals[1] * y + normals[2] * z;
            let of_ours = |point: Vec3A| dot([point.xxx(), point.yyy(), point.zzz()]);
            let (x, y, z) = (x_axis - start.x, y_axis - start.y, z_axis - start.z);
            let ours = [Vec3A::ZERO, of_ours(edge), of_ours(third)];
            let theirs = [dot([x, y, z]), dot([x.yzx(), y.yzx(), z.yzx()]), dot([x.zxy(), y.zxy(), z.zxy()])];
            let gap = |[a, b, c]: [Vec3A; 3], [d, e, f]: [Vec3A; 3]| a.min(b).min(c) - d.max(e).max(f);
            let gaps = gap(ours, theirs).max(gap(theirs, ours)).max(Vec3A::ZERO);
            (gaps * gaps).cmpgt(dot(normals) * (margin * margin) + f32::MIN_POSITIVE)
        };
        (is_parted(a, b, c) | is_parted(b, c, a) | is_parted(c, a, b)).any()
    }

    /// The two are at least this far apart. They can cross only if it is not positive.
    #[inline]
    pub fn least_gap(&self, other: &Self) -> f32 {
        self.clearance_of(other).max(other.clearance_of(self))
    }
}

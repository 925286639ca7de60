use glam::Vec3A;

/// A closed box with sides along the axes.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Aabb {
    pub min: Vec3A,
    pub max: Vec3A,
}

impl Default for Aabb {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl Aabb {
    /// Overlaps nothing, and leaves any box unchanged in a union.
    pub const EMPTY: Self = Self { min: Vec3A::INFINITY, max: Vec3A::NEG_INFINITY };

    pub const EVERYWHERE: Self = Self { min: Vec3A::NEG_INFINITY, max: Vec3A::INFINITY };

    #[inline]
    pub fn around(points: impl IntoIterator<Item = Vec3A>) -> Self {
        points.into_iter().fold(Self::EMPTY, Self::including)
    }

    #[inline]
    pub fn including(self, point: Vec3A) -> Self {
        Self { min: self.min.min(point), max: self.max.max(point) }
    }

    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    #[inline]
    pub fn intersection(self, other: Self) -> Self {
        Self { min: self.min.max(other.min), max: self.max.min(other.max) }
    }

    #[inline]
    pub fn inflated(self, margin: f32) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    #[inline]
    pub fn shifted(self, shift: Vec3A) -> Self {
        Self { min: self.min + shift, max: self.max + shift }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.min.cmpgt(self.max).any()
    }

    #[inline]
    pub fn overlaps(&self, other: &Self) -> bool {
        (self.min.cmple(other.max) & other.min.cmple(self.max)).all()
    }

    #[inline]
    pub fn contains(&self, other: &Self) -> bool {
        (self.min.cmple(other.min) & other.max.cmple(self.max)).all()
    }

    #[inline]
    pub fn contains_point(&self, point: Vec3A) -> bool {
        (self.min.cmple(point) & point.cmple(self.max)).all()
    }

    /// Whether the straight line between two points may pass through the box.
    #[inline]
    pub fn meets_line(&self, from: Vec3A, to: Vec3A) -> bool {
        let (half_size, half_line) = (self.size() * 0.5 + 1e-4, (to - from) * 0.5);
        let (offset, span) = (from + half_line - self.centre(), half_line.abs());
        let next = |v: Vec3A| Vec3A::new(v.y, v.z, v.x);
        let across = next(half_size) * next(next(span)) + next(next(half_size)) * next(span);
        (offset.abs().cmple(half_size + span) & offset.cross(half_line).abs().cmple(across)).all()
    }

    #[inline]
    pub fn centre(&self) -> Vec3A {
        (self.min + self.max) * 0.5
    }

    #[inline]
    pub fn size(&self) -> Vec3A {
        self.max - self.min
    }
}

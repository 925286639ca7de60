use glam::Vec3A;

use super::Aabb;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sphere {
    pub centre: Vec3A,
    pub radius: f32,
}

impl Sphere {
    #[inline]
    pub fn contains_point(&self, point: Vec3A) -> bool {
        point.distance_squared(self.centre) <= self.radius * self.radius
    }

    #[inline]
    pub fn overlaps(&self, aabb: &Aabb) -> bool {
        self.contains_point(self.centre.max(aabb.min).min(aabb.max))
    }

    #[inline]
    pub fn bounds(&self) -> Aabb {
        Aabb::around([self.centre]).inflated(self.radius)
    }
}

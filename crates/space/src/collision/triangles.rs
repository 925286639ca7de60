//! What decides: whether two triangles cross or lie within the clearance, and whether a solid holds the other body.

use std::cell::Cell;

use glam::Vec3A;

use super::{Body, Detection, Joints};
use crate::geometry::Facet;

pub(super) struct Pair<'a> {
    pub bodies: [&'a Body; 2],
    /// Moves the second body.
    pub shift: Vec3A,
    pub joints: Joints,
    pub detection: &'a Detection,
}

impl Pair<'_> {
    /// Surfaces that do not touch leave a body wholly inside a solid or wholly outside it, but for
    /// a joint. So one vertex tells, and an organ's tip is the farthest from its joint.
    pub fn one_holds_the_other(&self) -> bool {
        let holds = |solid: &Body, other: &Body, shift: Vec3A| {
            let may_be_inside = self.joints.0 != [None; 2]
                || solid.bounds.inflated(self.detection.margin_m()).contains(&other.bounds.shifted(shift));
            may_be_inside && solid.topology().closed && {
                let tip = other.tip();
                self.joints.counts(tip) && solid.encloses(tip + shift)
            }
        };
        let [a, b] = self.bodies;
        holds(b, a, -self.shift) || holds(a, b, self.shift)
    }

    /// Whether all the places where the facets could touch lie inside a joint.
    #[inline]
    fn is_in_a_joint(&self, ours: &Facet, theirs: &Facet) -> bool {
        self.joints.hold(&ours.bounds.intersection(theirs.bounds).inflated(0.5 * self.detection.margin_m()))
    }

    /// `gap_m` is the facets' least gap.
    #[inline]
    pub fn crossing(&self, ours: &Facet, theirs: &Facet, gap_m: f32) -> Option<Vec3A> {
        self.place_found(|counts| {
            gap_m <= 0.0 && (ours.is_pierced_by(theirs, counts) || theirs.is_pierced_by(ours, counts))
        })
    }

    /// A place where they lie within the clearance.
    #[inline]
    pub fn near_miss(&self, ours: &Facet, theirs: &Facet) -> Option<Vec3A> {
        let margin_m = self.detection.margin_m();
        let is_clear = self.is_in_a_joint(ours, theirs)
            || ours.is_beside(theirs, margin_m)
            || theirs.is_beside(ours, margin_m)
            || ours.is_skew_to(theirs, margin_m);
        if is_clear { None } else { self.place_within_clearance(ours, theirs) }
    }

    /// The same, for facets that no plane has been found to part.
    #[inline]
    pub fn place_within_clearance(&self, ours: &Facet, theirs: &Facet) -> Option<Vec3A> {
        let clearance_m = self.detection.clearance_m;
        self.place_found(|counts| {
            clearance_m > 0.0 && ours.triangle.is_near(&theirs.triangle, clearance_m, counts)
        })
    }

    /// The place that ends a search, which asks of each whether it counts.
    #[inline]
    fn place_found(&self, search: impl FnOnce(&dyn Fn(Vec3A) -> bool) -> bool) -> Option<Vec3A> {
        let last = Cell::new(Vec3A::ZERO);
        search(&|point| {
            last.set(point);
            self.joints.counts(point)
        })
        .then(|| last.get())
    }
}

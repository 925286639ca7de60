//! The last stages of detection, which work on the vertices of one patch from each body.

use glam::Vec3A;

use super::{Body, triangles::Pair};
use crate::geometry::{Aabb, Facet, Hull, Patch, Sphere, Triangle, passing};

/// Two patches in their places. It is used for pair after pair, so that no test allocates.
#[derive(Default)]
pub(super) struct PlacedPatches {
    sides: [Side; 2],
    /// The pairs of facets that nearly meet.
    near_pairs: Vec<[u32; 2]>,
}

#[derive(Default)]
struct Side {
    patch: usize,
    /// By vertex. Only those of the patch mean anything.
    points: Vec<Vec3A>,
    /// The patch's vertices, and the corners of the part of it that is outside its joint.
    corners: Vec<Vec3A>,
    cut_corners: Vec<Vec3A>,
    bounds: Aabb,
    hull: Hull,
    /// The triangles that reach the other patch's box.
    facets: Vec<Facet>,
}

impl PlacedPatches {
    pub fn take(&mut self, pair: &Pair, patches: [u32; 2]) {
        self.sides[0].take(pair.bodies[0], patches[0], Vec3A::ZERO);
        self.sides[1].take(pair.bodies[1], patches[1], pair.shift);
    }

    pub fn hulls_are_apart(&mut self, pair: &Pair) -> bool {
        let margin_m = pair.detection.margin_m();
        for (index, side) in self.sides.iter_mut().enumerate() {
            let inner = pair.joints.0[index].map(|joint| Sphere { radius: joint.radius - margin_m, ..joint });
            let is_cut = inner.is_some_and(|joint| side.cut_off(&joint, pair.bodies[index]));
            side.hull.span(if is_cut { &side.cut_corners } else { &side.corners });
        }
        self.sides[0].hull.is_apart_from(&self.sides[1].hull, margin_m)
    }

    /// A place where they touch.
    pub fn contact(&mut self, pair: &Pair) -> Option<Vec3A> {
        let Self { sides: [first, second], near_pairs } = self;
        let margin_m = pair.detection.margin_m();
        let region = first.gather_facets(pair.bodies[0], second.bounds.inflated(0.5 * margin_m), margin_m);
        if first.facets.is_empty() {
            return None;
        }
        second.gather_facets(pair.bodies[1], region, margin_m);

        // Most contacts are crossings, which are far cheaper to find than near misses.
        near_pairs.clear();
        for (i, ours) in (0..).zip(&first.facets) {
            for j in passing(&second.facets, |theirs| ours.bounds.overlaps(&theirs.bounds)) {
                let theirs = &second.facets[j];
                let gap_m = ours.least_gap(theirs);
                if let Some(point) = pair.crossing(ours, theirs, gap_m) {
                    return Some(point);
                }
                if gap_m <= margin_m {
                    near_pairs.push([i, j as u32]);
                }
            }
        }
        near_pairs
            .iter()
            .find_map(|&[i, j]| pair.near_miss(&first.facets[i as usize], &second.facets[j as usize]))
    }
}

impl Side {
    fn patch_of<'a>(&self, body: &'a Body) -> &'a Patch {
        &body.topology().patches[self.patch]
    }

    #[inline]
    fn take(&mut self, body: &Body, patch: u32, shift: Vec3A) {
        self.patch = patch as usize;
        if self.points.len() < body.shape.points.len() {
            self.points.resize(body.shape.points.len(), Vec3A::ZERO);
        }
        let (vertex_at, vertices, points, mut bounds) =
            (body.placer(), &self.patch_of(body).vertices, &mut self.points[..], Aabb::EMPTY);
        self.corners.clear();
        self.corners.extend(vertices.iter().map(|&vertex| {
            let point = vertex_at(vertex) + shift;
            (points[vertex as usize], bounds) = (point, bounds.including(point));
            point
        }));
        self.bounds = bounds;
    }

    /// Returns the box around those that it gathers. Each facet's box is wider by half the margin.
    #[inline]
    fn gather_facets(&mut self, body: &Body, region: Aabb, margin_m: f32) -> Aabb {
        let triangles = &body.topology().triangles[self.patch_of(body).triangles.clone()];
        let points = &self.points[..];
        let triangle =
            |&[a, b, c]: &[u32; 3]| Triangle([points[a as usize], points[b as usize], points[c as usize]]);
        let (region, mut all) = (region.inflated(0.5 * margin_m), Aabb::EMPTY);
        self.facets.clear();
        for place in passing(triangles, |corners| triangle(corners).bounds().overlaps(&region)) {
            let triangle = triangle(&triangles[place]);
            let bounds = triangle.bounds().inflated(0.5 * margin_m);
            self.facets.push(Facet::new(triangle, bounds));
            all = all.union(bounds);
        }
        all
    }

    /// Cuts the patch across the body's y axis and lists the corners of the part beyond the cut.
    /// It fails unless something was cut off, and that lies in `joint`, where no contact counts.
    fn cut_off(&mut self, joint: &Sphere, body: &Body) -> bool {
        let (cut, patch) = (0.8 * joint.radius, self.patch_of(body));
        let height = |vertex: u32| body.shape.points[vertex as usize].y - cut;
        let point = |vertex: u32| self.points[vertex as usize];
        if cut <= 0.0 || patch.vertices.iter().all(|&vertex| height(vertex) >= 0.0) {
            return false;
        }
        self.cut_corners.clear();
        for &vertex in &patch.vertices {
            if height(vertex) >= 0.0 {
                self.cut_corners.push(point(vertex));
            } else if !joint.contains_point(point(vertex)) {
                return false;
            }
        }
        for &[a, b] in &patch.edges {
            if (height(a) < 0.0) != (height(b) < 0.0) {
                let crossing = point(a).lerp(point(b), height(a) / (height(a) - height(b)));
                if !joint.contains_point(crossing) {
                    return false;
                }
                self.cut_corners.push(crossing);
            }
        }
        true
    }
}

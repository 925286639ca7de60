//! The narrow phase: whether two bodies touch.

use glam::Vec3A;

use super::{Body, BodyId, Funnel, Joints, Neighbour, Rules, Stage};
use crate::geometry::{Aabb, Patch, Sphere, Triangle, hulls_apart};

const TRACKED_PAIRS: usize = 1024;

/// The triangles at which two bodies last touched.
#[derive(Clone, Copy)]
struct Features {
    bodies: [BodyId; 2],
    triangles: [usize; 2],
}

/// One thread's means of testing pairs. Nothing that it remembers can change an answer.
pub(crate) struct Probe {
    pub funnel: Funnel,
    tracked: Vec<Option<Features>>,
    patch_pairs: Vec<[u32; 2]>,
    hulls: [Vec<Vec3A>; 2],
    nearby: Vec<(usize, Triangle, Aabb)>,
}

impl Default for Probe {
    fn default() -> Self {
        Self {
            funnel: Funnel::default(),
            tracked: vec![None; TRACKED_PAIRS],
            patch_pairs: Vec::new(),
            hulls: Default::default(),
            nearby: Vec::new(),
        }
    }
}

struct Pair<'a> {
    bodies: [&'a Body; 2],
    /// Moves the second body.
    shift: Vec3A,
    joints: Joints,
    rules: &'a Rules,
}

impl Probe {
    /// The cheapest stage, which callers run before they look a neighbour up.
    pub fn boxes_meet(&mut self, rules: &Rules, body: &Body, neighbour: &Neighbour) -> bool {
        !rules.stages.has(Stage::OrganBoxes)
            || self.funnel.passes(Stage::OrganBoxes, || {
                body.bounds.inflated(rules.margin_m()).overlaps(&neighbour.bounds)
            })
    }

    /// Whether `body` touches `other`, the body of `neighbour`, anywhere outside their joints.
    pub fn touches(
        &mut self,
        rules: &Rules,
        (id, body): (BodyId, &Body),
        (neighbour, other): (&Neighbour, &Body),
        joints: Joints,
    ) -> bool {
        let pair = Pair { bodies: [body, other], shift: neighbour.shift, joints, rules };
        let ids = [id, neighbour.id];
        let memory = (id.wrapping_mul(0x9E37_79B1) ^ neighbour.id) as usize % TRACKED_PAIRS;

        if rules.stages.has(Stage::FeatureTracking) {
            let last = self.tracked[memory].filter(|last| last.bodies == ids);
            let still_touch = || last.is_some_and(|last| pair.triangles_touch(last.triangles));
            if !self.funnel.passes(Stage::FeatureTracking, || !still_touch()) {
                return true;
            }
        }
        if rules.stages.has(Stage::OrientedBoxes)
            && !self.funnel.passes(Stage::OrientedBoxes, || {
                !body.obb().apart(&other.obb(), pair.shift, rules.margin_m())
            })
        {
            return false;
        }
        if let Some(triangles) = self.first_contact(&pair) {
            self.tracked[memory] = Some(Features { bodies: ids, triangles });
            return true;
        }
        pair.one_holds_the_other()
    }

    fn first_contact(&mut self, pair: &Pair) -> Option<[usize; 2]> {
        let Self { funnel, patch_pairs, hulls, nearby, .. } = self;
        let (rules, [a, b]) = (pair.rules, pair.bodies);
        patch_pairs.clear();
        if rules.stages.has(Stage::KeyPoints) {
            funnel.passes(Stage::KeyPoints, || {
                a.key_points(rules).meeting_patches(
                    b.key_points(rules),
                    pair.shift,
                    rules.margin_m(),
                    patch_pairs,
                );
                !patch_pairs.is_empty()
            });
        } else {
            let patches = |body: &Body| 0..body.topology().patches.len() as u32;
            patch_pairs.extend(patches(a).flat_map(|i| patches(b).map(move |j| [i, j])));
        }
        patch_pairs.iter().find_map(|&[i, j]| {
            let patches = [&a.topology().patches[i as usize], &b.topology().patches[j as usize]];
            if rules.stages.has(Stage::Gjk)
                && !funnel.passes(Stage::Gjk, || !pair.hulls_apart(patches, hulls))
            {
                return None;
            }
            let start = funnel.start();
            let contact = pair.contact_between(patches, nearby);
            funnel.record(Stage::Triangles, start, 1, contact.is_some().into());
            contact
        })
    }
}

impl Pair<'_> {
    fn triangles_touch(&self, [i, j]: [usize; 2]) -> bool {
        let [a, b] = self.bodies;
        i < a.topology().triangles.len()
            && j < b.topology().triangles.len()
            && self.touch(&a.triangle(i), &b.triangle(j).shifted(self.shift))
    }

    fn touch(&self, a: &Triangle, b: &Triangle) -> bool {
        a.bounds().inflated(self.rules.margin_m()).overlaps(&b.bounds())
            && a.touches(b, self.rules.clearance_m, |contact| self.joints.counts(contact))
    }

    fn contact_between(
        &self,
        patches: [&Patch; 2],
        nearby: &mut Vec<(usize, Triangle, Aabb)>,
    ) -> Option<[usize; 2]> {
        let [a, b] = self.bodies;
        let margin = self.rules.margin_m();
        let region = Aabb::around(patches[0].vertices.iter().map(|&vertex| a.points[vertex as usize]))
            .inflated(margin);
        nearby.clear();
        for j in patches[1].triangles.clone() {
            let triangle = b.triangle(j).shifted(self.shift);
            if triangle.bounds().overlaps(&region) {
                nearby.push((j, triangle, triangle.bounds().inflated(margin)));
            }
        }
        if nearby.is_empty() {
            return None;
        }
        patches[0].triangles.clone().find_map(|i| {
            let ours = a.triangle(i);
            let bounds = ours.bounds();
            let met = nearby
                .iter()
                .find(|(_, theirs, around)| around.overlaps(&bounds) && self.touch(&ours, theirs));
            met.map(|&(j, ..)| [i, j])
        })
    }

    fn hulls_apart(&self, patches: [&Patch; 2], hulls: &mut [Vec<Vec3A>; 2]) -> bool {
        for (side, hull) in hulls.iter_mut().enumerate() {
            let (body, patch) = (self.bodies[side], patches[side]);
            hull.clear();
            let trimmed = self.joints.0[side].is_some_and(|joint| {
                let safe = Sphere { radius: joint.radius - self.rules.margin_m(), ..joint };
                hull_beyond(&safe, body, patch, hull)
            });
            if !trimmed {
                hull.clear();
                hull.extend(patch.vertices.iter().map(|&vertex| body.points[vertex as usize]));
            }
        }
        hulls[1].iter_mut().for_each(|point| *point += self.shift);
        hulls_apart(&hulls[0], &hulls[1], self.rules.margin_m())
    }

    /// Surfaces that do not touch leave a body wholly inside a solid or wholly outside it, but for
    /// a joint. So one vertex tells, and the last is an organ's tip, the farthest from its joint.
    fn one_holds_the_other(&self) -> bool {
        let [a, b] = self.bodies;
        a.points.last().is_some_and(|&tip| self.joints.counts(tip) && b.encloses(tip - self.shift))
            || b.points.last().is_some_and(|&tip| self.joints.counts(tip) && a.encloses(tip + self.shift))
    }
}

/// Cuts a patch across the body's y axis and lists the corners of the part beyond the cut.
/// It fails unless all that it cut off lies in `joint`, where no contact counts.
fn hull_beyond(joint: &Sphere, body: &Body, patch: &Patch, hull: &mut Vec<Vec3A>) -> bool {
    let cut = 0.8 * joint.radius;
    let height = |vertex: u32| body.shape.points[vertex as usize].y - cut;
    let point = |vertex: u32| body.points[vertex as usize];
    if cut <= 0.0 {
        return false;
    }
    for &vertex in &patch.vertices {
        if height(vertex) >= 0.0 {
            hull.push(point(vertex));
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
            hull.push(crossing);
        }
    }
    true
}

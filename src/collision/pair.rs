//! The narrow phase: whether two bodies touch.

use glam::Vec3A;

use super::{Body, BodyId, Funnel, Joints, Neighbour, Rules, Stage};
use crate::geometry::{Aabb, Facet, Patch, Sphere, Triangle, hulls_apart};

const TRACKED_PAIRS: usize = 1024;

/// The patches at which two bodies last touched.
#[derive(Clone, Copy)]
struct Features {
    bodies: [BodyId; 2],
    patches: [u32; 2],
}

/// One thread's means of testing pairs. Nothing that it remembers can change an answer.
pub(crate) struct Probe {
    pub funnel: Funnel,
    tracked: Vec<Option<Features>>,
    patch_pairs: Vec<[u32; 2]>,
    hulls: [Vec<Vec3A>; 2],
    nearby: Nearby,
}

/// The triangles of two patches that reach each other's box, and the pairs of them that nearly meet.
#[derive(Default)]
struct Nearby {
    facets: [Vec<Facet>; 2],
    pairs: Vec<[u32; 2]>,
}

impl Default for Probe {
    fn default() -> Self {
        Self {
            funnel: Funnel::default(),
            tracked: vec![None; TRACKED_PAIRS],
            patch_pairs: Vec::new(),
            hulls: Default::default(),
            nearby: Default::default(),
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
            let mut still_touch =
                || last.is_some_and(|last| pair.patches_touch(last.patches, 0.0, &mut self.nearby));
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
        if let Some(patches) = self.first_contact(&pair) {
            self.tracked[memory] = Some(Features { bodies: ids, patches });
            return true;
        }
        pair.one_holds_the_other()
    }

    fn first_contact(&mut self, pair: &Pair) -> Option<[u32; 2]> {
        let Self { funnel, patch_pairs, hulls, nearby, .. } = self;
        let (rules, [a, b]) = (pair.rules, pair.bodies);
        // Joined organs always share key points, so their whole hulls are tried first.
        let whole = pair.bodies.map(|body| &body.topology().patches[..]);
        if rules.stages.has(Stage::Gjk)
            && pair.joints.0 != [None; 2]
            && !funnel.passes(Stage::Gjk, || !pair.hulls_apart(whole, hulls))
        {
            return None;
        }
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
        patch_pairs.iter().copied().find(|&patches| {
            let parts = [0, 1].map(|side| &whole[side][patches[side] as usize..][..1]);
            (!rules.stages.has(Stage::Gjk) || funnel.passes(Stage::Gjk, || !pair.hulls_apart(parts, hulls)))
                && funnel.passes(Stage::Triangles, || pair.patches_touch(patches, rules.clearance_m, nearby))
        })
    }
}

impl Pair<'_> {
    fn patches_touch(&self, patches: [u32; 2], clearance_m: f32, nearby: &mut Nearby) -> bool {
        let [Some(ours), Some(theirs)] =
            [0, 1].map(|side| self.bodies[side].topology().patches.get(patches[side] as usize))
        else {
            return false;
        };
        let ([a, b], margin_m, Nearby { facets: [near_ours, near_theirs], pairs }) =
            (self.bodies, self.rules.margin_m(), nearby);
        let gather = |body: &Body, patch: &Patch, shift: Vec3A, region: Aabb, near: &mut Vec<Facet>| {
            let mut all = Aabb::EMPTY;
            near.clear();
            for corners in &body.topology().triangles[patch.triangles.clone()] {
                let [a, b, c] = *corners;
                let triangle = Triangle([
                    body.points[a as usize] + shift,
                    body.points[b as usize] + shift,
                    body.points[c as usize] + shift,
                ]);
                let bounds = triangle.bounds().inflated(0.5 * margin_m);
                if bounds.overlaps(&region) {
                    near.push(Facet::new(triangle, bounds));
                    all = all.union(bounds);
                }
            }
            all
        };
        let their_bounds = Aabb::around(theirs.vertices.iter().map(|&vertex| b.points[vertex as usize]));
        let region =
            gather(a, ours, Vec3A::ZERO, their_bounds.shifted(self.shift).inflated(margin_m), near_ours);
        if near_ours.is_empty() {
            return false;
        }
        gather(b, theirs, self.shift, region, near_theirs);

        // Most contacts are crossings, which are far cheaper to find than near misses.
        let counts = |contact| self.joints.counts(contact);
        pairs.clear();
        for (i, ours) in (0..).zip(&*near_ours) {
            for (j, theirs) in
                (0..).zip(&*near_theirs).filter(|(_, theirs)| ours.bounds.overlaps(&theirs.bounds))
            {
                let gap_m = ours.least_gap(theirs);
                if gap_m <= 0.0 && (ours.is_pierced_by(theirs, counts) || theirs.is_pierced_by(ours, counts))
                {
                    return true;
                }
                if gap_m <= margin_m {
                    pairs.push([i, j]);
                }
            }
        }
        clearance_m > 0.0
            && pairs.iter().map(|&[i, j]| (&near_ours[i as usize], &near_theirs[j as usize])).any(
                |(ours, theirs)| {
                    !self.joints.hold(&ours.bounds.intersection(theirs.bounds).inflated(0.5 * margin_m))
                        && !ours.is_beside(theirs, margin_m)
                        && !theirs.is_beside(ours, margin_m)
                        && ours.triangle.is_near(&theirs.triangle, clearance_m, counts)
                },
            )
    }

    fn hulls_apart(&self, patches: [&[Patch]; 2], hulls: &mut [Vec<Vec3A>; 2]) -> bool {
        for (side, hull) in hulls.iter_mut().enumerate() {
            let body = self.bodies[side];
            let joint = self.joints.0[side]
                .map(|joint| Sphere { radius: joint.radius - self.rules.margin_m(), ..joint });
            hull.clear();
            for patch in patches[side] {
                let length = hull.len();
                if !joint.is_some_and(|joint| hull_beyond(&joint, body, patch, hull)) {
                    hull.truncate(length);
                    hull.extend(patch.vertices.iter().map(|&vertex| body.points[vertex as usize]));
                }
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
/// It fails unless something was cut off, and that lies in `joint`, where no contact counts.
fn hull_beyond(joint: &Sphere, body: &Body, patch: &Patch, hull: &mut Vec<Vec3A>) -> bool {
    let cut = 0.8 * joint.radius;
    let height = |vertex: u32| body.shape.points[vertex as usize].y - cut;
    let point = |vertex: u32| body.points[vertex as usize];
    if cut <= 0.0 || patch.vertices.iter().all(|&vertex| height(vertex) >= 0.0) {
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

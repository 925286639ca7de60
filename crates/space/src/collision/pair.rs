//! The narrow phase: whether two bodies touch.

use fearless_simd::Level;
use glam::Vec3A;

use super::{
    Body, BodyId, Detection, DetectionStage, Funnel, Joints, Neighbour, parting, patch_boxes::BoxedPair,
    patches::PlacedPatches, sifted::SiftedTriangles, sifting, triangles::Pair,
};
use crate::geometry::passing;

const TRACKED_PAIRS: usize = 1024;

/// The patches at which two bodies last touched.
#[derive(Clone, Copy)]
struct Features {
    bodies: [BodyId; 2],
    patches: [u32; 2],
}

/// What the key-point table can say of two surfaces.
#[derive(Clone, Copy)]
enum Verdict {
    Apart,
    /// Only the triangles that it has listed may touch.
    Sifted,
    Open,
}

/// One thread's means of testing pairs. Nothing that it remembers can change an answer.
pub struct Probe {
    pub funnel: Funnel,
    pub(super) level: Level,
    tracked: Vec<Option<Features>>,
    sifted: SiftedTriangles,
    patch_pairs: Vec<[u32; 2]>,
    placed: PlacedPatches,
}

impl Default for Probe {
    fn default() -> Self {
        Self {
            funnel: Funnel::default(),
            level: Level::new(),
            tracked: vec![None; TRACKED_PAIRS],
            sifted: SiftedTriangles::default(),
            patch_pairs: Vec::new(),
            placed: PlacedPatches::default(),
        }
    }
}

impl Probe {
    /// The cheapest stage, which callers run before they look a neighbour up.
    #[inline]
    pub fn boxes_meet(&mut self, detection: &Detection, body: &Body, neighbour: &Neighbour) -> bool {
        !detection.stages.has(DetectionStage::OrganBoxes)
            || self.funnel.passes(DetectionStage::OrganBoxes, || {
                body.bounds.inflated(detection.margin_m()).overlaps(&neighbour.bounds)
            })
    }

    /// The same stage for many neighbours at once.
    pub fn those_whose_boxes_meet(
        &mut self,
        detection: &Detection,
        body: &Body,
        neighbours: &[Neighbour],
        met: &mut Vec<Neighbour>,
    ) {
        met.clear();
        if !detection.stages.has(DetectionStage::OrganBoxes) {
            return met.extend_from_slice(neighbours);
        }
        let (start, region) = (self.funnel.start(), body.bounds.inflated(detection.margin_m()));
        met.extend(
            passing(neighbours, |neighbour| neighbour.bounds.overlaps(&region))
                .map(|index| neighbours[index]),
        );
        self.funnel.record(DetectionStage::OrganBoxes, start, neighbours.len(), met.len());
    }

    /// Whether `body` touches `other`, the body of `neighbour`, anywhere outside their joints.
    pub fn touches(
        &mut self,
        detection: &Detection,
        ours: (BodyId, &Body),
        theirs: (&Neighbour, &Body),
        joints: impl FnOnce() -> Joints,
    ) -> bool {
        self.test(detection, ours, theirs, joints, false).is_some()
    }

    /// A place where they touch, on the first of the body's patches that has one.
    pub fn contact(
        &mut self,
        detection: &Detection,
        ours: (BodyId, &Body),
        theirs: (&Neighbour, &Body),
        joints: impl FnOnce() -> Joints,
    ) -> Option<Vec3A> {
        self.test(detection, ours, theirs, joints, true)
    }

    /// Without `is_in_order`, the place means nothing.
    #[inline]
    fn test(
        &mut self,
        detection: &Detection,
        (id, body): (BodyId, &Body),
        (neighbour, other): (&Neighbour, &Body),
        joints: impl FnOnce() -> Joints,
        is_in_order: bool,
    ) -> Option<Vec3A> {
        let (boxed, margin_m) = (BoxedPair::new([body, other], neighbour.shift), detection.margin_m());
        if detection.stages.has(DetectionStage::OrientedBoxes)
            && !self.funnel.passes(DetectionStage::OrientedBoxes, || boxed.wholes_meet(margin_m))
        {
            return None;
        }
        let pair = Pair { bodies: [body, other], shift: neighbour.shift, joints: joints(), detection };
        let contact = match self.consult_table(&pair, &boxed, is_in_order) {
            Verdict::Apart => None,
            Verdict::Sifted => {
                let mut contact = None;
                self.funnel.passes(DetectionStage::Triangles, || {
                    contact = self.sifted.contact(self.level, (&pair, &boxed.frames()[1]), is_in_order);
                    contact.is_some()
                });
                contact
            }
            Verdict::Open => self.contact_by_patches(&pair, &boxed, [id, neighbour.id], is_in_order),
        };
        contact.or_else(|| pair.one_holds_the_other().then(|| body.tip()))
    }

    #[inline]
    fn consult_table(&mut self, pair: &Pair, boxed: &BoxedPair, is_in_order: bool) -> Verdict {
        let (&Pair { bodies: [body, other], shift, detection, .. }, mut verdict) = (pair, Verdict::Open);
        let (margin_m, Self { funnel, level, sifted, .. }) = (detection.margin_m(), self);
        if !detection.stages.has(DetectionStage::KeyPoints) {
            return verdict;
        }
        let is_parted = |side: usize| {
            let (bodies, poses) =
                ([pair.bodies[side], pair.bodies[1 - side]], [&boxed.poses[side], &boxed.poses[1 - side]]);
            pair.joints.0[side]
                .is_some_and(|joint| parting::are_parted(*level, bodies, poses, &joint, margin_m))
        };
        let may_touch = funnel.passes(DetectionStage::KeyPoints, || {
            if !(sifting::can_sift(body) && sifting::can_sift(other)) {
                return body.shares_a_layer_with(other, shift, detection);
            }
            if pair.joints.0 != [None; 2] {
                // The younger mostly stands on the other, and is mostly the first.
                if is_parted(0) || is_parted(1) {
                    return false;
                }
            }
            verdict = Verdict::Sifted;
            let shapes = ([&*body.shape, &*other.shape], &boxed.frames());
            sifted.side = sifting::near_triangles(*level, shapes, (margin_m, is_in_order), &mut sifted.rows);
            sifted.rows.iter().fold(0, |all, row| all | row.1) != 0
        });
        if may_touch { verdict } else { Verdict::Apart }
    }

    fn contact_by_patches(
        &mut self,
        pair: &Pair,
        boxed: &BoxedPair,
        ids: [BodyId; 2],
        is_in_order: bool,
    ) -> Option<Vec3A> {
        let (&Pair { bodies: [body, other], detection, .. }, Self { funnel, patch_pairs, .. }) =
            (pair, &mut *self);
        patch_pairs.clear();
        if detection.stages.has(DetectionStage::PatchBoxes) {
            funnel.passes(DetectionStage::PatchBoxes, || {
                boxed.meeting_patches(&pair.joints, detection.margin_m(), patch_pairs);
                !patch_pairs.is_empty()
            });
        } else {
            let patches = |body: &Body| 0..body.topology().patches.len() as u32;
            patch_pairs.extend(patches(body).flat_map(|i| patches(other).map(move |j| [i, j])));
        }
        if patch_pairs.is_empty() { None } else { self.contact_of_patches(pair, ids, is_in_order) }
    }

    /// Of those in `patch_pairs`.
    fn contact_of_patches(&mut self, pair: &Pair, ids: [BodyId; 2], is_in_order: bool) -> Option<Vec3A> {
        let Self { funnel, tracked, patch_pairs, placed, .. } = self;
        let detection = pair.detection;
        let memory = &mut tracked[(ids[0].wrapping_mul(0x9E37_79B1) ^ ids[1]) as usize % TRACKED_PAIRS];
        let mut touch = |patches: [u32; 2], funnel: &mut Funnel| {
            placed.take(pair, patches);
            let mut contact = None;
            if !detection.stages.has(DetectionStage::Gjk)
                || funnel.passes(DetectionStage::Gjk, || !placed.hulls_are_apart(pair))
            {
                funnel.passes(DetectionStage::Triangles, || {
                    contact = placed.contact(pair);
                    contact.is_some()
                });
            }
            contact
        };
        if is_in_order {
            patch_pairs.sort_unstable();
        } else if detection.stages.has(DetectionStage::FeatureTracking) {
            let last = memory
                .filter(|last| last.bodies == ids)
                .and_then(|last| patch_pairs.iter().position(|&patches| patches == last.patches));
            let contact = last.and_then(|index| touch(patch_pairs.swap_remove(index), funnel));
            if !funnel.passes(DetectionStage::FeatureTracking, || contact.is_none()) {
                return contact;
            }
        }
        let (patches, contact) =
            patch_pairs.iter().find_map(|&patches| Some((patches, touch(patches, funnel)?)))?;
        *memory = Some(Features { bodies: ids, patches });
        Some(contact)
    }
}

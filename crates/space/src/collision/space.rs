//! The broad phase: which bodies lie near a region.

use glam::{Vec2, Vec3A};
use rayon::prelude::*;
use smallvec::SmallVec;

use super::{Body, BodyId, Detection, DetectionStage, Funnel, Grouped, Octree};
use crate::geometry::{Aabb, Sphere};

/// A body, or one of its copies in a periodic space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Neighbour {
    /// The box of this copy.
    pub bounds: Aabb,
    pub shift: Vec3A,
    pub id: BodyId,
}

impl Neighbour {
    #[inline]
    pub fn is_copy(&self) -> bool {
        self.shift != Vec3A::ZERO
    }

    /// Earliest first, and the same whichever way they were found.
    #[inline]
    pub fn rank(&self) -> (BodyId, u32, u32) {
        (self.id, self.shift.x.to_bits(), self.shift.z.to_bits())
    }

    /// The earliest that passes a test. Mostly none does, so they are not sorted first.
    #[inline]
    pub fn first(neighbours: &[Self], mut test: impl FnMut(&Self) -> bool) -> Option<Self> {
        let mut first: Option<&Self> = None;
        for neighbour in neighbours {
            if first.is_none_or(|first| neighbour.rank() < first.rank()) && test(neighbour) {
                first = Some(neighbour);
            }
        }
        first.copied()
    }
}

/// The bodies of one plant or obstacle. The bounds of the octree are the plant's box.
#[derive(Debug, Default)]
struct Group {
    octree: Octree,
    members: Vec<BodyId>,
}

#[derive(Debug)]
pub struct Space {
    pub detection: Detection,
    /// The size in x and z of the tile, if the space repeats without end.
    pub period: Option<Vec2>,
    /// A body's place in its group is its key in that group's octree.
    slots: Grouped<Option<Body>>,
    groups: Vec<Group>,
    group_boxes: Octree,
}

impl Space {
    pub fn new(detection: Detection, period: Option<Vec2>) -> Self {
        Self {
            detection,
            period,
            slots: Grouped::default(),
            groups: Vec::new(),
            group_boxes: Octree::default(),
        }
    }

    #[inline]
    pub fn body(&self, id: BodyId) -> Option<&Body> {
        self.slots.get(id)?.as_ref()
    }

    pub(crate) fn group_of(&self, id: BodyId) -> Option<u32> {
        Some(self.slots.home(id)?.0)
    }

    pub fn bodies(&self) -> impl Iterator<Item = (BodyId, &Body)> {
        (0..self.slots.id_count() as BodyId).filter_map(|id| Some((id, self.body(id)?)))
    }

    /// Gives an id its group, for good. A space that is on loan cannot take new ids.
    pub(crate) fn enrol(&mut self, id: BodyId, group: u32) -> (u32, u32) {
        self.groups.resize_with(self.groups.len().max(group as usize + 1), Group::default);
        let members = &mut self.groups[group as usize].members;
        members.push(id);
        self.slots.insert(id, group, None);
        (group, members.len() as u32 - 1)
    }

    /// Exact after a refit, and then widened by every body that has since been placed.
    pub fn group_bounds(&self, group: u32) -> Aabb {
        self.groups[group as usize].octree.bounds()
    }

    /// Moves some groups into a space of their own, until `take_back`.
    pub fn lend(&mut self, groups: &[u32]) -> Self {
        let mut loan = Self { slots: self.slots.lend(groups), ..Self::new(self.detection, self.period) };
        loan.groups.resize_with(self.groups.len(), Group::default);
        self.hand_over(&mut loan, groups);
        loan
    }

    pub fn take_back(&mut self, loan: &mut Self, groups: &[u32]) {
        self.slots.swap(&mut loan.slots, groups);
        loan.hand_over(self, groups);
    }

    fn hand_over(&mut self, taker: &mut Self, groups: &[u32]) {
        for &group in groups {
            taker.groups[group as usize] = std::mem::take(&mut self.groups[group as usize]);
            if !taker.group_bounds(group).is_empty() {
                taker.group_boxes.set(group, taker.group_bounds(group));
            }
        }
    }

    /// Adds, moves or removes a body, and returns the one that had its id. An id keeps its group.
    pub fn replace(&mut self, id: BodyId, group: u32, body: Option<Body>) -> Option<Body> {
        let (group, key) = self.slots.home(id).unwrap_or_else(|| self.enrol(id, group));
        let octree = &mut self.groups[group as usize].octree;
        if let Some(body) = &body {
            let group_grows = !octree.bounds().contains(&body.bounds);
            octree.set(key, body.bounds);
            if group_grows {
                self.group_boxes.set(group, octree.bounds());
            }
        } else {
            octree.remove(key);
        }
        std::mem::replace(&mut self.slots[id], body)
    }

    /// Tightens every box after a round of changes.
    pub fn refit(&mut self) {
        self.groups.par_iter_mut().with_min_len(32).for_each(|group| group.octree.refit());
        for (index, group) in (0..).zip(&self.groups) {
            if group.octree.bounds().is_empty() {
                self.group_boxes.remove(index);
            } else {
                self.group_boxes.set(index, group.octree.bounds());
            }
        }
        self.group_boxes.refit();
    }

    pub fn bounds(&self) -> Aabb {
        self.group_boxes.bounds()
    }

    pub fn octrees(&self) -> impl Iterator<Item = &Octree> {
        self.groups.iter().map(|group| &group.octree).filter(|octree| !octree.bounds().is_empty())
    }

    /// Lists, in no set order, at least every body that may touch something inside `bounds`.
    pub fn near(&self, bounds: &Aabb, funnel: &mut Funnel, found: &mut Vec<Neighbour>) {
        found.clear();
        let region = bounds.inflated(self.detection.margin_m());
        for shift in tile_shifts(self.period, &self.group_boxes.bounds(), &region) {
            let region = region.shifted(-shift);
            let (start, mut groups) = (funnel.start(), SmallVec::<[&Group; 64]>::new());
            let has_boxes = self.detection.stages.has(DetectionStage::PlantBoxes);
            if has_boxes {
                self.group_boxes.search(&region, &mut |group, _| groups.push(&self.groups[group as usize]));
            } else {
                groups.extend(&self.groups);
            }
            let members = groups.iter().map(|group| group.members.len()).sum();
            if has_boxes {
                funnel.record(DetectionStage::PlantBoxes, start, self.slots.id_count(), members);
            }

            let (start, before) = (funnel.start(), found.len());
            let mut add = |id: BodyId, bounds: &Aabb| {
                found.push(Neighbour { bounds: bounds.shifted(shift), shift, id })
            };
            if self.detection.stages.has(DetectionStage::Octree) {
                let octrees = groups.iter().map(|&group| (&group.octree, group));
                Octree::search_all(octrees, &region, &mut |group, key, bounds| {
                    add(group.members[key as usize], bounds)
                });
                funnel.record(DetectionStage::Octree, start, members, found.len() - before);
            } else {
                let ids = groups.iter().flat_map(|group| &group.members);
                ids.filter_map(|&id| Some((id, self.body(id)?))).for_each(|(id, body)| add(id, &body.bounds));
            }
        }
    }

    /// Lists the bodies that something could touch while it stays inside `sphere`.
    pub fn within(&self, sphere: &Sphere, funnel: &mut Funnel, found: &mut Vec<Neighbour>) {
        self.near(&sphere.bounds(), funnel, found);
        let (start, entered) = (funnel.start(), found.len());
        let sphere = Sphere { radius: sphere.radius + self.detection.margin_m(), ..*sphere };
        found.retain(|neighbour| sphere.overlaps(&neighbour.bounds));
        funnel.record(DetectionStage::Sphere, start, entered, found.len());
    }
}

/// The shifts by whole tiles that bring `content` over `region`; without a period, only no shift.
#[inline]
pub(crate) fn tile_shifts(
    period: Option<Vec2>,
    content: &Aabb,
    region: &Aabb,
) -> impl Iterator<Item = Vec3A> + use<> {
    let (low, high) = (region.min - content.max, region.max - content.min);
    let tiles = |low: f32, high: f32, period: Option<f32>| match period {
        Some(period) if low <= high => (low / period).ceil() as i32..=(high / period).floor() as i32,
        _ => 0..=0,
    };
    let along_x = tiles(low.x, high.x, period.map(|period| period.x));
    let along_z = tiles(low.z, high.z, period.map(|period| period.y));
    let tile = period.unwrap_or_default();
    along_x.flat_map(move |i| {
        along_z.clone().map(move |k| Vec3A::new(i as f32 * tile.x, 0.0, k as f32 * tile.y))
    })
}

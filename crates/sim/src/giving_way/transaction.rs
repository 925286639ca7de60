//! A change to some organs and all that they carry, which ends valid or exactly undone.

use std::sync::Arc;

use crownshy_config::Collisions;
use crownshy_space::{
    collision::{Body, Grouped, Neighbour},
    geometry::{Pose, Shape},
};
use glam::Vec3A;

use super::{
    CachedOrgan, Encounter, Solver,
    cache::Mark,
    conflict::{Means, Remedies},
    contacts::{Blocker, touches},
};
use crate::plant::{Form, OrganId};

#[derive(Clone)]
pub(super) struct Change {
    pub id: OrganId,
    pub form: Form,
    pub shape: Arc<Shape>,
}

#[derive(Default)]
pub(super) struct Transaction {
    pub number: u64,
    /// Each organ's state before each change to it.
    journal: Vec<(OrganId, Form, Option<Body>)>,
    moved: Vec<OrganId>,
    pub dodges: Vec<Encounter>,
    /// Whether some pose was refused only because it lay past the fence of a plot.
    pub met_fence: bool,
    pub near: Vec<Neighbour>,

    /// The dodges that have failed in this plant's turn, and would fail again.
    pub failures: Vec<(OrganId, Means)>,
    /// The organ that last found no room in this plant's turn. It is tested first, so that a failure costs little.
    pub stuck: Option<OrganId>,
    /// What the last conflict was with. After a failure, that is what could not be avoided.
    pub last_blocker: Option<Blocker>,
}

impl Solver {
    /// Makes the changes, which are in order of id, if all can be made free. A change to an organ
    /// whose parent is not shown is left out.
    pub(super) fn attempt(&mut self, changes: &[Change], remedies: Remedies) -> bool {
        self.displace(changes);
        let free = self.first_stuck(remedies).is_none();
        if free {
            self.commit()
        } else {
            self.undo_to(0)
        }
        free
    }

    /// Whether the change could be made without touching anything. What stopped the last such change is tested first.
    pub(super) fn would_be_free(&mut self, change: Change) -> bool {
        let id = change.id;
        self.displace(&[change]);
        let free = !self.organ(id).stopped_by.is_some_and(|pair| self.touch_again(pair)) && {
            let stuck = self.first_stuck(Remedies::None);
            self.organs[id].stopped_by = stuck.zip(self.transaction.last_blocker.and_then(Blocker::organ));
            stuck.is_none()
        };
        self.undo_to(0);
        free
    }

    /// Whether the first has moved and touches the second, which has not.
    fn touch_again(&mut self, (id, other): (OrganId, OrganId)) -> bool {
        let Self { organs, space, probe, transaction, policy, .. } = self;
        let (Some(body), Some(&Body { bounds, .. })) = (space.body(id), space.body(other)) else {
            return false;
        };
        let has_moved = |id| organs[id].mark.transaction == transaction.number;
        *policy != Collisions::Off
            && has_moved(id)
            && !has_moved(other)
            && touches(organs, space, probe, (id, body), &Neighbour { bounds, shift: Vec3A::ZERO, id: other })
    }

    pub(super) fn journal_length(&self) -> usize {
        self.transaction.journal.len()
    }

    pub(super) fn place(&mut self, id: OrganId, form: Form, body: Body) {
        let organ = &mut self.organs[id];
        organ.is_stirred = true;
        let before = self.space.replace(id, organ.plant, Some(body));
        self.transaction.journal.push((id, std::mem::replace(&mut organ.form, form), before));
    }

    pub(super) fn undo_to(&mut self, length: usize) {
        for (id, form, body) in self.transaction.journal.drain(length..).rev() {
            let organ = &mut self.organs[id];
            organ.form = form;
            self.space.replace(id, organ.plant, body);
        }
    }

    /// The frame of an organ's seat, or `None` while its parent is not shown.
    pub(super) fn seat_frame(&self, id: OrganId) -> Option<Pose> {
        let organ = self.organ(id);
        match organ.parent {
            Some(parent) => Some(organ.seat.frame(&self.body(parent)?.pose, &self.organ(parent).form.size)),
            None => Some(organ.seat.frame(&Pose::IDENTITY, &organ.form.size)),
        }
    }

    /// Makes the changes, and tests nothing.
    fn displace(&mut self, changes: &[Change]) {
        self.transaction.number += 1;
        self.transaction.moved.clear();
        self.transaction.dodges.clear();
        for change in changes {
            if self.organ(change.id).mark.transaction != self.transaction.number {
                self.carry(change.id, changes);
            }
        }
    }

    /// Frees one moved organ after another, until one cannot be.
    fn first_stuck(&mut self, remedies: Remedies) -> Option<OrganId> {
        if self.policy == Collisions::Off {
            return None;
        }
        let Transaction { moved, stuck, .. } = &mut self.transaction;
        moved.sort_unstable_by_key(|&id| (Some(id) != *stuck, id));
        let failed =
            (0..moved.len()).find(|&index| !self.make_free(self.transaction.moved[index], remedies))?;
        let id = self.transaction.moved[failed];
        if remedies != Remedies::None {
            self.transaction.stuck = Some(id);
        }
        Some(id)
    }

    pub(super) fn commit(&mut self) {
        for (id, ..) in self.transaction.journal.drain(..) {
            self.organs[id].contact.revision += 1;
        }
        for encounter in std::mem::take(&mut self.transaction.dodges) {
            self.concede(encounter);
        }
    }

    /// Gives `root` its new form, and moves everything on it that this displaces.
    fn carry(&mut self, root: OrganId, changes: &[Change]) {
        let mut pending = vec![(root, root, None)];
        while let Some((id, piece, stem)) = pending.pop() {
            let (organ, before) = (self.organ(id), self.body(id));
            let change =
                changes.binary_search_by_key(&id, |change| change.id).ok().map(|index| &changes[index]);
            let (form, shape) = match (change, before) {
                (Some(change), _) => (change.form, &change.shape),
                (None, Some(before)) => (organ.form, &before.shape),
                (None, None) => continue,
            };
            let Some(pose) = self.seat_frame(id).map(|seat| form.on(&seat)) else { continue };
            if change.is_none() && before.is_some_and(|before| before.pose == pose) {
                continue;
            }
            let piece = if change.is_some() { id } else { piece };
            let stem = if change.is_some() && organ.is_stem() { Some(id) } else { stem };
            let is_rigid = form.size == organ.form.size;
            pending.extend(
                organ.children.iter().map(|&child| (child, if is_rigid { piece } else { child }, stem)),
            );
            self.place(id, form, Body::new(shape.clone(), pose));
            self.organ_mut(id).mark =
                Mark { transaction: self.transaction.number, piece, stem, tested: false };
            self.transaction.moved.push(id);
        }
    }

    /// Resolves the conflicts of one moved organ. Each dodge ends one and starts none, so this ends.
    fn make_free(&mut self, id: OrganId, remedies: Remedies) -> bool {
        let ours = self.organ(id).mark;
        let matters = |organs: &Grouped<CachedOrgan>, other: &Neighbour| {
            // A transaction marks the organs of one plant only.
            !organs.are_together(id, other.id) || other.is_copy() || {
                let theirs = organs[other.id].mark;
                theirs.transaction != ours.transaction || !(theirs.tested || theirs.piece == ours.piece)
            }
        };
        let mut resolved = Vec::new();
        while let Some(blocker) = self.first_blocker(id, matters) {
            self.transaction.last_blocker = Some(blocker);
            // At the very edge of the clearance, rounding lets one of a pair touch the other and not be touched. No dodge ends that.
            let met = blocker.neighbour().map(|other| (other.id, other.shift));
            if remedies == Remedies::None || resolved.contains(&met) || !self.resolve(id, blocker, remedies) {
                return false;
            }
            resolved.push(met);
            // An organ that has dodged by itself has just been tested against all the others.
            if self.organ(id).children.is_empty()
                && self.transaction.dodges.last().is_some_and(|dodge| dodge.joint == id)
            {
                break;
            }
        }
        self.organ_mut(id).mark.tested = true;
        true
    }
}

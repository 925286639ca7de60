//! The solver's copy of the organs. The components own all of it, and it can be rebuilt from them on any day.

use std::sync::Arc;

use crownshy_space::collision::Body;
use glam::{Vec3, Vec3A};

use super::Solver;
use crate::{
    plant::{Contact, Flex, Form, OrganId, OrganKind, Placement, Seat},
    shapes::Mesher,
};

/// A blade that is narrower than this for its length drapes over what it meets.
const LONG_BLADE_WIDTH_SHARE: f32 = 0.25;

/// What the solver reads of an organ's components.
pub struct OrganState<'a> {
    pub id: OrganId,
    pub parent: Option<OrganId>,
    pub kind: OrganKind,
    pub seat: Seat,
    pub mesher: &'a Arc<Mesher>,
    pub max_bend_deg: f32,
    pub form: &'a Form,
    pub placement: &'a Placement,
    pub contact: &'a Contact,
}

/// What is read of every organ, or of every neighbour, comes first and shares a line of the processor's cache.
#[repr(C, align(64))]
pub(super) struct CachedOrgan {
    pub id: OrganId,
    pub parent: Option<OrganId>,
    pub plant: u32,
    /// The stalk at the base of its leaf or cluster, whose parts flex for one another.
    /// An internode is a unit by itself.
    pub unit: OrganId,
    pub max_bend_rad: f32,
    pub kind: OrganKind,
    /// A fallen organ keeps its place until the cache is rebuilt.
    pub has_fallen: bool,
    /// False only if a dawn would change nothing about it, and its components are up to date.
    pub is_stirred: bool,
    pub mark: Mark,
    pub form: Form,
    pub seat: Seat,
    pub children: Vec<OrganId>,
    pub mesher: Arc<Mesher>,
    /// For a root, the height of the soil's surface, which it stays under.
    pub surface_m: Option<f32>,
    /// Its flex when the day began.
    pub dawn_flex: Flex,
    pub contact: Contact,
    /// The two organs that met when it last tried to relax. It is only a guess at the next, and is not saved.
    pub stopped_by: Option<(OrganId, OrganId)>,
    /// Its vertices when the day began, if it was shown and there are obstacles to sweep against.
    pub dawn_points: Box<[Vec3A]>,
}

impl CachedOrgan {
    /// Whether it is the stalk at the base of a leaf or cluster.
    pub fn has_tips(&self) -> bool {
        self.unit == self.id && !self.is_stem() && !self.children.is_empty()
    }

    pub fn is_long_blade(&self) -> bool {
        self.mesher.jointed().is_some()
            && self.form.size.width_m < LONG_BLADE_WIDTH_SHARE * self.form.size.length_m
    }

    /// A root gives way as a stem does.
    pub fn is_stem(&self) -> bool {
        self.kind.is_axis()
    }

    /// The heading that it would rather keep.
    pub fn plumb(&self) -> Vec3 {
        if self.surface_m.is_some() { Vec3::NEG_Y } else { Vec3::Y }
    }
}

impl Solver {
    /// Drops a plant's organs that are not listed, in order of birth and with their greatest bends in degrees.
    /// Returns how many of the list it knows: the rest are new.
    pub fn keep(&mut self, plant: u32, organs: impl Iterator<Item = (OrganId, f32)>) -> usize {
        let (mut organs, mut kept) = (organs.peekable(), 0);
        for index in 0..self.organs.groups.get(plant as usize).map_or(0, Vec::len) {
            let known = &mut self.organs.groups[plant as usize][index];
            if let Some((_, max_bend_deg)) = organs.next_if(|organ| organ.0 == known.id) {
                (known.max_bend_rad, kept) = (max_bend_deg.to_radians(), kept + 1);
            } else if !known.has_fallen {
                let id = known.id;
                self.remove(id);
            }
        }
        kept
    }

    /// Gives a shown organ a form that lies inside its present one, and so needs no test.
    pub(crate) fn cut_back(&mut self, id: OrganId, form: Form) {
        let organ = &mut self.organs[id];
        let body = self.space.body(id).map(|body| Body::new(organ.mesher.shape(&form), body.pose));
        (organ.form, organ.is_stirred) = (form, true);
        self.space.replace(id, organ.plant, body);
    }

    /// What the solver changes of a plant's organs, each with its index in order of birth, for their components to take back.
    /// With `stirred_only`, it leaves out those that cannot have changed today.
    pub fn results(
        &self,
        plant: u32,
        stirred_only: bool,
    ) -> impl Iterator<Item = (usize, &Form, Placement, &Contact)> {
        let standing =
            self.organs.groups.get(plant as usize).into_iter().flatten().filter(|organ| !organ.has_fallen);
        standing.enumerate().filter(move |organ| organ.1.is_stirred || !stirred_only).map(|(index, organ)| {
            (index, &organ.form, Placement(self.body(organ.id).map(|body| body.pose)), &organ.contact)
        })
    }

    /// About how much memory the organs take at the height of a day.
    pub fn bytes(&self) -> u64 {
        self.load.bytes
    }

    /// Whether fallen organs take up most of the cache.
    pub(crate) fn is_stale(&self) -> bool {
        self.load.fallen > self.load.standing.max(1000)
    }

    pub fn add(&mut self, plant: u32, organ: &OrganState) {
        let &OrganState { id, parent, kind, seat, mesher, form, .. } = organ;
        let bearer = parent.map(|parent| self.organ(parent)).filter(|parent| !parent.is_stem());
        let cached = CachedOrgan {
            id,
            parent,
            children: Vec::new(),
            plant,
            kind,
            unit: bearer.map_or(id, |bearer| bearer.unit),
            seat,
            mesher: mesher.clone(),
            max_bend_rad: organ.max_bend_deg.to_radians(),
            surface_m: (kind.lives_below_ground()).then(|| {
                match self.organs.groups[plant as usize][0].seat {
                    Seat::Ground(base_m) => base_m.y,
                    _ => 0.0,
                }
            }),
            form: *form,
            contact: *organ.contact,
            stopped_by: None,
            has_fallen: false,
            is_stirred: true,
            mark: Mark::default(),
            dawn_flex: form.flex,
            dawn_points: Box::default(),
        };
        self.organs.insert(id, plant, cached);
        self.space.replace(id, plant, organ.placement.0.map(|pose| Body::new(mesher.shape(form), pose)));
        if let Some(parent) = parent {
            self.organ_mut(parent).children.push(id);
        }
        self.load.standing += 1;
        self.load.bytes += mesher.organ_bytes();
    }

    fn remove(&mut self, id: OrganId) {
        let organ = &mut self.organs[id];
        (organ.has_fallen, organ.dawn_points) = (true, Box::default());
        self.space.replace(id, organ.plant, None);
        self.load = Load {
            standing: self.load.standing - 1,
            fallen: self.load.fallen + 1,
            bytes: self.load.bytes - organ.mesher.organ_bytes(),
        };
        if let Some(parent) = organ.parent {
            self.organ_mut(parent).children.retain(|&child| child != id);
        }
    }
}

/// How much the cache holds.
#[derive(Default)]
pub(super) struct Load {
    standing: usize,
    fallen: usize,
    bytes: u64,
}

/// What the running transaction has noted on an organ. An older number means nothing.
#[derive(Clone, Copy, Default)]
pub(super) struct Mark {
    pub transaction: u64,
    /// Organs that moved as one rigid piece share this, and cannot have come into contact.
    pub piece: OrganId,
    /// The changing internode that moved it, if one did.
    pub stem: Option<OrganId>,
    pub tested: bool,
}

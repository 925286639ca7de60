//! The birth of organs: which ones a phytomer or a flower bud brings, where, and for what size.

mod flower;
mod leaf;
mod measured;
mod phytomer;
mod root;
mod storage;

pub(crate) use measured::{Posed, Specimen};
pub(crate) use root::Footing;

use super::organ_types::{OrganType, OrganTypes};
use crate::plant::{
    Ageing, Biomass, Expansion, Habit, Identity, Key, Lineage, OrganId, OrganTypeId, Plant, Seat, Size,
};

/// Where on a shoot organs are being born, and when.
#[derive(Clone, Copy)]
pub struct Node {
    pub shoot: OrganId,
    pub axis_order: u32,
    pub rank: u32,
    pub size_rank: u32,
    pub born_cd: f64,
}

impl Node {
    pub fn of(organ: &Identity, born_cd: f64) -> Self {
        Self {
            shoot: organ.shoot,
            axis_order: organ.axis_order,
            rank: organ.rank,
            size_rank: organ.rank,
            born_cd,
        }
    }
}

#[derive(Clone, Copy)]
struct Primordium {
    organ_type: OrganTypeId,
    parent: Option<OrganId>,
    seat: Seat,
    lineage: Lineage,
    habit: Habit,
    full_size: Size,
    lifespan_cd: Option<f64>,
    seeds: f64,
}

impl Primordium {
    /// An organ on the tip of another, with its size and angles still to be set.
    fn terminal(organ_type: OrganTypeId, parent: OrganId, lineage: Lineage) -> Self {
        Self {
            organ_type,
            parent: Some(parent),
            seat: Seat::Tip,
            lineage,
            habit: Habit::default(),
            full_size: Size::default(),
            lifespan_cd: None,
            seeds: 0.0,
        }
    }

    /// The same on the side of a node.
    fn lateral(organ_type: OrganTypeId, node: OrganId, azimuth_rad: f32, lineage: Lineage) -> Self {
        Self {
            seat: Seat::side(1.0, azimuth_rad),
            habit: Habit { turn_rad: azimuth_rad, ..Habit::default() },
            ..Self::terminal(organ_type, node, lineage)
        }
    }
}

/// An organ at its birth.
pub(crate) struct NewOrgan {
    pub identity: Identity,
    pub parent: Option<OrganId>,
    pub seat: Seat,
    pub expansion: Expansion,
    pub ageing: Ageing,
    pub mass: Biomass,
}

/// Forms one plant's new organs.
pub(crate) struct Organogenesis<'a> {
    pub plant: &'a Plant,
    pub types: &'a OrganTypes,
    pub day: u32,
    /// The share of full light that the shoot at hand senses.
    pub light_share: f32,
    /// The id of the first organ that it forms.
    pub first_id: OrganId,
    /// It starts no phytomer or flower once it has formed so many.
    pub most_organs: usize,
    pub formed: Vec<NewOrgan>,
}

impl Organogenesis<'_> {
    pub fn is_within_limits(&self) -> bool {
        self.formed.len() < self.most_organs
    }

    fn next_id(&self) -> OrganId {
        self.first_id + self.formed.len() as OrganId
    }

    fn vary_size(&self, lineage: Lineage) -> f32 {
        1.0 + lineage.spread(Key::Size, self.plant.species.variation.size_share)
    }

    /// In radians.
    fn vary_angle(&self, angle_deg: f32, lineage: Lineage, key: Key) -> f32 {
        (angle_deg + lineage.spread(key, self.plant.species.variation.angle_deg)).to_radians()
    }

    fn add(&mut self, node: Node, primordium: Primordium) -> OrganId {
        self.add_grown(node, primordium, 0.0).0
    }

    /// Also returns the mass that the organ starts with.
    fn add_grown(&mut self, node: Node, primordium: Primordium, grown_share: f64) -> (OrganId, f64) {
        let Primordium { organ_type, parent, seat, lineage, habit, full_size, lifespan_cd, seeds } =
            primordium;
        let Node { shoot, axis_order, rank, size_rank, born_cd } = node;
        let (id, OrganType { kind, full_mass, sink, .. }) = (self.next_id(), &self.types[organ_type]);
        // The floor keeps the share of it finite, however often a branch's sizes were scaled down.
        let full_g = full_mass.of(&full_size, size_rank).max(1e-12);
        self.formed.push(NewOrgan {
            identity: Identity {
                id,
                organ_type,
                kind: *kind,
                axis_order,
                rank,
                born_day: self.day,
                shoot,
                born_cd,
                lineage,
                habit,
            },
            parent,
            seat,
            expansion: Expansion { full_size, full_g, clock_cd: grown_share * sink.duration_cd },
            ageing: Ageing { lifespan_cd, ..Ageing::default() },
            mass: Biomass { expanded_g: grown_share * full_g, seeds, ..Biomass::default() },
        });
        (id, grown_share * full_g)
    }
}

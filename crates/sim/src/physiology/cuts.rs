//! Which of a plant's organs a grower's action takes. Each goes whole, with all that it carries.

use std::collections::HashMap;

use crownshy_config::{
    Action,
    rules::{Picked, Place, Removal},
};
use crownshy_space::collision::Body;
use glam::{Vec3, Vec3A};

use crate::plant::{Identity, Kin, OrganId, OrganKind, addresses};

/// An organ, as a grower sees it.
pub struct Part<'a> {
    pub organ: &'a Identity,
    pub parent: Option<usize>,
    pub body: Option<&'a Body>,
    pub mass_g: f64,
    /// A fruit's ripeness.
    pub old_share: f32,
}

/// A plant on a day. Its parts are in order of birth.
pub struct Standing<'a> {
    pub base_m: Vec3A,
    pub parts: &'a [Part<'a>],
    pub day: u32,
}

impl Standing<'_> {
    /// The places of the parts that an action takes. Place 0 is the whole plant, which no rule takes.
    pub fn taken_by(&self, action: &Action) -> Vec<usize> {
        match action {
            Action::Set(_) | Action::Irrigate(_) | Action::Fertilise(_) | Action::Tie(_) => Vec::new(),
            Action::Thin(_) | Action::Clear(_) => vec![0],
            Action::Prune(cut) => {
                self.at_address(&cut.organ.replace(' ', "").to_lowercase()).into_iter().collect()
            }
            Action::Harvest(harvest) => self.all(|part| {
                part.organ.kind == OrganKind::Fruit
                    && part.body.is_some()
                    && part.old_share >= harvest.min_ripeness
            }),
            Action::Remove(removal) => self.removed(removal),
            Action::Top(topping) => self.all(|part| {
                part.organ.kind.is_stem()
                    && part.organ.axis_order == 0
                    && (topping.rank.is_some_and(|rank| part.organ.rank > rank)
                        || topping
                            .height_m
                            .is_some_and(|height_m| self.passes(part, (Vec3::Y * height_m, Vec3::Y))))
            }),
            Action::Mow(mowing) => self.all(|part| self.passes(part, (Vec3::Y * mowing.height_m, Vec3::Y))),
            Action::Hedge(hedging) => {
                self.all(|part| hedging.all_planes().any(|plane| self.passes(part, plane)))
            }
        }
    }

    fn all(&self, is_taken: impl Fn(&Part) -> bool) -> Vec<usize> {
        let is_taken =
            |&place: &usize| self.parts[place].organ.kind != OrganKind::Root && is_taken(&self.parts[place]);
        (1..self.parts.len()).filter(is_taken).collect()
    }

    fn at_address(&self, address: &str) -> Option<usize> {
        let kin = |&Part { organ: &Identity { id, kind, axis_order, rank, .. }, parent, .. }: &Part| Kin {
            id,
            parent: parent.map(|parent| self.parts[parent].organ.id),
            kind,
            axis_order,
            rank,
        };
        addresses(&self.parts.iter().map(kin).collect::<Vec<_>>()).iter().position(|own| own == address)
    }

    fn passes(&self, part: &Part, (through_m, facing): (Vec3, Vec3)) -> bool {
        let through_m = self.base_m + Vec3A::from(through_m);
        part.body.is_some_and(|body| body.points().any(|point| (point - through_m).dot(facing.into()) > 0.0))
    }

    fn removed(&self, removal: &Removal) -> Vec<usize> {
        let mut places = self.all(|part| self.matches(part, removal));
        places.reverse();
        if removal.organs == Picked::Fruits {
            places.sort_by(|&a, &b| self.parts[b].mass_g.total_cmp(&self.parts[a].mass_g));
        }
        let mut counts = HashMap::<OrganId, u32>::new();
        places.retain(|&place| {
            let bearer = self.parts[self.parts[place].parent.unwrap_or(0)].organ;
            let key = match removal.keep_per {
                Place::Plant => 0,
                Place::Shoot => bearer.shoot,
                Place::Cluster => bearer.id,
            };
            *counts.entry(key).and_modify(|count| *count += 1).or_insert(1) > removal.keep
        });
        if removal.stub_nodes == 0 {
            return places;
        }
        let mut shoots: Vec<OrganId> = places.iter().map(|&place| self.parts[place].organ.id).collect();
        shoots.sort_unstable();
        self.all(|&Part { organ, .. }| {
            organ.kind.is_stem()
                && organ.rank > removal.stub_nodes
                && shoots.binary_search(&organ.shoot).is_ok()
        })
    }

    fn matches(&self, part: &Part, removal: &Removal) -> bool {
        let (organ, bearer) = (part.organ, self.parts[part.parent.unwrap_or(0)].organ);
        let is_of_kind = match removal.organs {
            Picked::SideShoots => organ.kind.is_stem() && organ.id == organ.shoot,
            Picked::Leaves => {
                matches!(organ.kind, OrganKind::Petiole | OrganKind::Blade) && bearer.kind.is_stem()
            }
            Picked::Flowers => organ.kind == OrganKind::Flower,
            Picked::Fruits => organ.kind == OrganKind::Fruit,
            Picked::Clusters => organ.kind == OrganKind::Peduncle,
        };
        let is_within =
            |value: u32, ends: Option<(u32, u32)>| ends.is_none_or(|ends| (ends.0..=ends.1).contains(&value));
        let height_m = part.body.map(|body| body.pose.position.y - self.base_m.y);
        is_of_kind
            && is_within(bearer.rank, removal.ranks)
            && is_within(organ.axis_order, removal.orders)
            && is_within(self.day - organ.born_day, removal.age_days)
            && removal
                .height_m
                .is_none_or(|[low_m, high_m]| height_m.is_some_and(|own_m| (low_m..=high_m).contains(&own_m)))
    }
}

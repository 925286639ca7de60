//! A measured shoot's stems, then its leaves and clusters from the oldest on, and the tips and buds that grow on.

use crownshy_config::{MeasuredOrgan, species::FlowerPlace};

use super::{Architecture, Builder, age::vigour_nodes};
use crate::{
    physiology::{organ_types::TWINING, organogenesis::Node},
    plant::{Apex, Key, Meristems, OrganId, Seat},
};

/// The length of an internode that nobody measured, as in the rosette at a shoot's tip.
const SHORT_INTERNODE_M: f32 = 3e-3;
/// Wood of earlier seasons has long had its bark.
const OLD_WOOD_CD: f64 = 1e6;
/// A tree's shoot is a spur if its internodes are less than so many times as long as a spur's.
const SPUR_FACTOR: f32 = 2.0;

/// What a stem hands on to all that it bears.
#[derive(Clone, Copy)]
pub(super) struct Bearing {
    pub id: OrganId,
    pub node: Node,
    pub size_share: f32,
    /// Of its first leaf.
    pub azimuth_rad: f32,
}

impl Builder<'_, '_> {
    pub(super) fn add_shoot(&mut self, shoot: &Architecture, idle_cd: f64) {
        let Some(mut main_stem) = self.meristems.apices.pop() else { return };
        if shoot.organs.is_empty() {
            return self.add_first_shoot(&mut main_stem);
        }
        let (radii_m, mut bearings) = (self.radii_m(shoot), vec![None::<Bearing>; shoot.organs.len()]);
        for axis in shoot.shoots() {
            let bearer = shoot.organs[axis[0]].parent.and_then(|parent| bearings[parent]);
            // A shoot on a cluster's stalk is taken to stand on that cluster's node.
            let mut ancestors =
                std::iter::successors(shoot.organs[axis[0]].parent, |&own| shoot.organs[own].parent);
            let apex = bearer
                .or_else(|| ancestors.find_map(|own| bearings[own]))
                .map(|own| self.branch_on(own, axis[0]));
            self.add_axis(
                (shoot, axis),
                apex.unwrap_or(main_stem.clone()),
                (&radii_m, idle_cd),
                &mut bearings,
            );
        }
        let mut others = Vec::new();
        for axis in shoot.axes.iter().filter(|axis| !shoot.organs[axis[0]].kind.is_stem()) {
            let bearing = shoot.organs[axis[0]].parent.and_then(|parent| bearings[parent]);
            axis.iter().for_each(|&index| bearings[index] = bearing);
            others.extend(bearing.map(|bearing| (bearing.node.born_cd, axis)));
        }
        others.sort_by(|a, b| a.0.total_cmp(&b.0));
        for &index in others.into_iter().flat_map(|own| own.1) {
            let Some(bearing) = shoot.organs[index].parent.and_then(|parent| bearings[parent]) else {
                continue;
            };
            bearings[index] = Some(Bearing { id: self.add_appendage(shoot, index, bearing), ..bearing });
        }
        for index in 0..self.posed.forms.len() {
            let (next, size) =
                (&self.maker.formed[index], self.standing(Some(self.maker.first_id + index as u32)).1);
            let below =
                next.parent.filter(|_| next.identity.kind.is_stem() && matches!(next.seat, Seat::Tip));
            if let Some(form) =
                below.map(|id| self.index(id)).and_then(|below| self.posed.forms[below].as_mut())
            {
                form.size.tip_radius_m = size.radius_m;
            }
        }
    }

    /// Roots that were measured alone bear a seedling that comes up today, or a whip.
    fn add_first_shoot(&mut self, main_stem: &mut Apex) {
        match &self.maker.plant.species.development.perennial {
            Some(perennial) => _ = self.maker.add_whip(main_stem, perennial, self.meristems),
            None => {
                self.maker.add_phytomer(main_stem, self.meristems);
                main_stem.next_node_cd +=
                    f64::from(self.maker.plant.species.development.phyllochron_cd.at(1));
            }
        }
        self.meristems.apices.insert(0, main_stem.clone());
        self.pose_the_rest();
        self.posed.measured_organs.start = self.posed.forms.len();
        // What has no mass yet comes out by itself.
        let is_bare = self.maker.formed.iter().map(|organ| organ.mass.total_g() == 0.0);
        self.posed.forms.iter_mut().zip(is_bare).skip(1).filter(|own| own.1).for_each(|own| *own.0 = None);
    }

    /// A stem without a measured girth has the cross-section of all the shoots that it carries (Shinozaki and others 1964).
    fn radii_m(&self, shoot: &Architecture) -> Vec<f32> {
        let mut radii_m = vec![0.0; shoot.organs.len()];
        for (index, organ) in shoot.organs.iter().enumerate().rev().filter(|own| own.1.kind.is_stem()) {
            let carried_m2: f32 =
                shoot.children[index].iter().map(|&child| radii_m[child] * radii_m[child]).sum();
            let usual_m = self.maker.plant.species.stem.radius_m.at(shoot.ranks[index]);
            radii_m[index] = organ.radius_m.unwrap_or(usual_m.max(carried_m2.sqrt()));
        }
        radii_m
    }

    fn branch_on(&self, Bearing { id, node, size_share, azimuth_rad }: Bearing, number: usize) -> Apex {
        let (plant, branches) = (self.maker.plant, &self.maker.plant.species.branches);
        let (lineage, size_rank) =
            (plant.lineage.child(Key::Branch, number as u32), node.size_rank + 1 + branches.skipped_ranks);
        Apex {
            size_share: size_share * branches.size_share,
            azimuth_rad,
            ..Apex::bud(&plant.species, lineage, (id, node.shoot, node.rank), node.axis_order + 1, size_rank)
        }
    }

    fn add_axis(
        &mut self,
        (shoot, axis): (&Architecture, &[usize]),
        mut apex: Apex,
        (radii_m, idle_cd): (&[f32], f64),
        bearings: &mut [Option<Bearing>],
    ) {
        let (species, now_cd) = (&*self.maker.plant.species, self.clock.thermal.now_cd);
        let (perennial, top) = (species.development.perennial.as_ref(), axis[axis.len() - 1]);
        let length_m = |index: &usize| shoot.organs[*index].length_m.unwrap_or(SHORT_INTERNODE_M);
        let bears = |index: usize, what: fn(&MeasuredOrgan) -> bool| shoot.borne(index).any(what);
        let is_in_flower = |organ: &MeasuredOrgan| !organ.kind.is_stem() && !organ.kind.is_foliar();
        let ends_in_flower =
            !species.is_perennial() && self.flowers_at_tip(&apex) && bears(top, is_in_flower);
        let flowered_cd =
            self.clock.since_flowering_cd() + species.flowers.lead_cd + species.flowers.delay_cd;
        let idle_cd = if ends_in_flower { idle_cd.max(flowered_cd) } else { idle_cd };
        // Only wood of the last season has buds that can still wake, and that of this one has its leaves.
        let last_fork = axis.iter().rposition(|&index| bears(index, |organ| organ.kind.is_stem()));
        let mut first_bud = 0;
        if let Some(perennial) = perennial {
            apex.vigour_nodes = vigour_nodes(species, perennial, apex.order, self.clock.season);
            apex.is_spur = apex.order > 0
                && axis.iter().map(length_m).sum::<f32>()
                    < SPUR_FACTOR * perennial.spur_internode_m * axis.len() as f32;
            first_bud = last_fork
                .map_or(0, |fork| fork + 1)
                .min(axis.len().saturating_sub(apex.vigour_nodes as usize));
        }
        let first_leaf =
            axis.iter().position(|&index| shoot.bears_a_leaf(index)).filter(|_| !self.clock.is_dormant());
        let held_rank = species
            .stem
            .bolting
            .as_ref()
            .filter(|_| self.clock.holds_back_shoots(species))
            .map(|own| own.rank);

        let mut buds = Meristems::default();
        for (place, &index) in axis.iter().enumerate() {
            let (organ, rank) = (&shoot.organs[index], shoot.ranks[index]);
            let is_old_wood = perennial.is_some() && first_leaf.is_none_or(|first| place < first);
            apex.size_rank = match first_leaf.filter(|_| perennial.is_some()) {
                Some(first) => 1 + place.saturating_sub(first) as u32,
                None => {
                    (apex.size_rank + rank).saturating_sub(apex.next_rank).min(held_rank.unwrap_or(u32::MAX))
                }
            };
            let phyllochron_cd = f64::from(species.development.phyllochron_cd.at(apex.size_rank));
            let age_cd = idle_cd + (f64::from(shoot.ranks[top] - rank) + 0.5) * phyllochron_cd;
            (apex.next_rank, apex.next_node_cd) =
                (rank, now_cd - if is_old_wood { OLD_WOOD_CD } else { age_cd });
            let (node, mut usual) = self.maker.next_internode(&mut apex);
            usual.lineage = usual.lineage.child(Key::Part, place as u32);
            if apex.twining(species).is_some() && !is_old_wood {
                usual.full_size.length_m = length_m(&index);
            }
            let own = MeasuredOrgan {
                length_m: Some(length_m(&index)),
                radius_m: Some(radii_m[index]),
                ..organ.clone()
            };
            let id = self.add_organ(&own, node, usual);
            if apex.twining(species).is_some() {
                // Its support holds it from now on.
                self.maker.formed.last_mut().expect("it has just been formed").identity.organ_type = TWINING;
            }

            self.maker.turn(&mut apex, node, 1, usual.lineage);
            let leaf = shoot.borne(index).find(|organ| organ.kind.is_foliar());
            apex.azimuth_rad = leaf.and_then(|leaf| self.azimuth_rad(leaf, id)).unwrap_or(apex.azimuth_rad);
            bearings[index] =
                Some(Bearing { id, node, size_share: apex.size_share, azimuth_rad: apex.azimuth_rad });
            let is_a_node = axis.get(place + 1).is_none_or(|&next| shoot.ranks[next] > rank);
            let (apices, flower_buds) = (buds.apices.len(), buds.flower_buds.len());
            self.maker.add_buds(
                &apex,
                node,
                (id, apex.azimuth_rad, usual.lineage.child(Key::Leaf, 0)),
                &mut buds,
            );
            if !is_a_node || place < first_bud || bears(index, |organ| organ.kind.is_stem()) {
                buds.apices.truncate(apices);
            }
            let has_flowered =
                self.clock.since_flowering_cd() > 0.0 && node.born_cd + species.flowers.delay_cd < now_cd;
            if !is_a_node || place < first_bud || has_flowered || bears(index, is_in_flower) {
                buds.flower_buds.truncate(flower_buds);
            }
            apex.next_node_cd = now_cd + 0.5 * phyllochron_cd;
            apex.pass(id);
            self.meristems.newest_node_cd = self.meristems.newest_node_cd.max(node.born_cd);
        }

        let (most_nodes, made_nodes) = match (perennial, apex.order) {
            (Some(_), _) => (apex.vigour_nodes.round() as u32, apex.size_rank - 1),
            (None, 0) => (species.stem.max_nodes + 1, apex.size_rank),
            (None, _) => (species.branches.max_nodes + 1, apex.next_rank),
        };
        apex.nodes_left = most_nodes
            .saturating_sub(made_nodes)
            .min((species.stem.max_nodes + 1).saturating_sub(apex.size_rank));
        apex.is_resting = perennial.is_some() && (first_leaf.is_none() || apex.is_spur);
        self.meristems.apices.extend((!ends_in_flower && !shoot.organs[top].is_dead).then_some(apex));
        // A bud whose time has passed was held back, and makes up no nodes.
        buds.apices.iter_mut().for_each(|bud| bud.next_node_cd = bud.next_node_cd.max(now_cd));
        self.meristems.apices.append(&mut buds.apices);
        self.meristems.flower_buds.append(&mut buds.flower_buds);
    }

    fn flowers_at_tip(&self, apex: &Apex) -> bool {
        let species = &self.maker.plant.species;
        species.flowers.place == FlowerPlace::Tips || apex.order == 0 && species.tassel.is_some()
    }
}

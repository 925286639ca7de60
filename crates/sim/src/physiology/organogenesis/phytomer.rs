//! A phytomer: an internode, its leaves and their buds.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use crownshy_config::{
    Species,
    species::{FlowerPlace, Perennial, Twining},
};
use glam::FloatExt;

use super::{Node, Organogenesis, Primordium};
use crate::{
    physiology::organ_types::{HYPOCOTYL, INTERNODE, LeafType, SHEATH, TWINING},
    plant::{Apex, FlowerBud, Habit, Key, Lineage, Meristems, OrganId, Seat, Size},
};

/// A whip's internodes are as long as those of this rank.
pub(super) const WHIP_RANK: u32 = 6;
/// A twining stem twists its leaves away from its support, to this side of that and the other in turn.
const TWINING_LEAF_RAD: f32 = 35.0_f32.to_radians();

/// Whether a shoot ends in a truss at this rank.
fn ends_sympodium(species: &Species, order: u32, rank: u32) -> bool {
    let flowers = &species.flowers;
    let first_rank = if order == 0 { flowers.first_rank } else { flowers.sympodium_nodes + 1 };
    flowers.place == FlowerPlace::Sympodial
        && (first_rank..=flowers.last_rank).contains(&rank)
        && (rank - first_rank).is_multiple_of(flowers.sympodium_nodes)
}

impl Organogenesis<'_> {
    /// Adds the apex's next phytomer, and puts its buds in `buds`. A twining one comes a segment at a time.
    /// Returns the share of a phytomer that it has added.
    pub fn add_phytomer(&mut self, apex: &mut Apex, buds: &mut Meristems) -> f64 {
        let species = &self.plant.species;
        let (node, mut internode) = self.next_internode(apex);
        let segments = apex.twining(species).map_or(1, |twining| {
            let length_m = species.stem.internode_length_m.at(node.size_rank) * apex.size_share;
            internode.organ_type = TWINING;
            (length_m / twining.segment_m).ceil() as u32
        });
        internode.full_size.length_m /= segments as f32;
        let lineage = internode.lineage;
        if apex.segment + 1 < segments {
            apex.segment += 1;
            internode.lineage = lineage.child(Key::Part, apex.segment);
            apex.below = Some(self.add(node, internode));
            return 1.0 / f64::from(segments);
        }
        let (length_m, internode) = (internode.full_size.length_m, self.add(node, internode));
        let leaf_type = LeafType::at(species, apex.order, node.rank);
        let per_node = leaf_type.of(species).per_node;
        self.turn(apex, node, per_node, lineage);
        for index in 0..per_node {
            let azimuth_rad = apex.azimuth_rad + TAU * index as f32 / per_node as f32;
            let base = Primordium::lateral(
                leaf_type.petiole(),
                internode,
                azimuth_rad,
                lineage.child(Key::Leaf, index),
            );
            self.add_leaf(apex, (node, length_m), leaf_type, base);
            self.add_buds(apex, node, (internode, azimuth_rad, base.lineage), buds);
        }
        buds.newest_node_cd = buds.newest_node_cd.max(node.born_cd);
        apex.pass(internode);
        1.0 / f64::from(segments)
    }

    /// Adds a perennial's bare first stem, full-grown, and returns its mass.
    pub fn add_whip(&mut self, apex: &mut Apex, perennial: &Perennial, buds: &mut Meristems) -> f64 {
        let nodes =
            (perennial.whip_height_m / self.plant.species.stem.internode_length_m.at(WHIP_RANK)).ceil();
        let mut whip_g = 0.0;
        for rank in 0..nodes as u32 {
            let (node, mut internode) = self.next_internode(apex);
            internode.full_size.length_m = perennial.whip_height_m / nodes;
            internode.full_size.radius_m =
                perennial.whip_radius_m * 1.0.lerp(perennial.whip_tip_share, rank as f32 / nodes);
            // It grew long enough ago to have bark.
            let (id, mass_g) = self.add_grown(Node { born_cd: f64::from(f32::MIN), ..node }, internode, 1.0);
            self.turn(apex, node, 1, internode.lineage);
            self.add_buds(apex, node, (id, apex.azimuth_rad, internode.lineage.child(Key::Leaf, 0)), buds);
            apex.pass(id);
            whip_g += mass_g;
        }
        whip_g
    }

    pub(super) fn next_internode(&self, apex: &mut Apex) -> (Node, Primordium) {
        let species = &self.plant.species;
        let (stem, branches) = (&species.stem, &species.branches);
        let (rank, lineage) = (apex.next_rank, apex.lineage.child(Key::Node, apex.next_rank));
        let starts_branch = apex.shoot.is_none() && apex.order > 0;
        let shoot = *apex.shoot.get_or_insert(self.next_id());
        let node = Node {
            shoot,
            axis_order: apex.order,
            rank,
            size_rank: apex.size_rank,
            born_cd: apex.next_node_cd,
        };

        let wobble_rad = 0.25 * self.vary_angle(0.0, lineage, Key::Slope);
        let (seat, turn_rad, slope_rad) = match apex.below {
            None => (Seat::Ground(self.plant.position_m), apex.azimuth_rad, wobble_rad),
            Some(_) if starts_branch => (
                Seat::side(1.0, apex.azimuth_rad),
                apex.azimuth_rad,
                branches.angle_deg.to_radians() + 2.0 * wobble_rad,
            ),
            Some(_) if ends_sympodium(species, apex.order, rank - 1) => (
                Seat::Tip,
                apex.azimuth_rad,
                (stem.zigzag_deg + stem.sympodial_kink_deg).to_radians() + wobble_rad,
            ),
            Some(_) => {
                let away_from_leaf_rad = apex.azimuth_rad + PI + lineage.spread(Key::Roll, 0.7);
                (Seat::Tip, away_from_leaf_rad, stem.zigzag_deg.to_radians() + wobble_rad)
            }
        };
        let spur = species.development.perennial.as_ref().filter(|_| apex.is_spur);
        // A perennial's shoot that is due less than a node in the year makes that share of an internode.
        let usual_m = stem.internode_length_m.at(node.size_rank)
            * apex.vigour_nodes.min(1.0)
            * apex.size_share
            * if apex.order > 0 { branches.internode_factor } else { 1.0 };
        let length_m = branches
            .first_internode_m
            .filter(|_| starts_branch)
            .or(spur.map(|spur| spur.spur_internode_m))
            .unwrap_or(usual_m);
        // In shade the same mass makes a longer and thinner internode.
        let stretch = 1.0 + stem.shade_stretch_share * (1.0 - self.light_share).max(0.0);
        let internode = Primordium {
            organ_type: match apex.below {
                None if !species.is_perennial() => HYPOCOTYL,
                _ if species.is_sheathed() => SHEATH,
                _ => INTERNODE,
            },
            parent: apex.below,
            seat,
            lineage,
            habit: Habit { turn_rad, slope_rad, roll_rad: 0.0 },
            full_size: Size {
                length_m: length_m * stretch * self.vary_size(lineage),
                radius_m: stem.radius_m.at(node.size_rank) * apex.size_share / stretch.sqrt(),
                ..Size::default()
            },
            lifespan_cd: None,
            seeds: 0.0,
        };
        (node, internode)
    }

    /// Turns the apex to the azimuth of the node's first leaf.
    pub(super) fn turn(&self, apex: &mut Apex, node: Node, per_node: u32, lineage: Lineage) {
        let species = &self.plant.species;
        let scatter_rad = lineage.spread(Key::Turn, species.stem.phyllotaxy_spread_deg.to_radians());
        let whorl_below = if species.development.juvenile_nodes > 0 {
            &species.juvenile_leaves
        } else {
            &species.cotyledons
        };
        let follows_whorl = apex.order == 0
            && node.rank == species.development.juvenile_nodes + 1
            && whorl_below.per_node > 1;
        apex.azimuth_rad = if apex.twining(species).is_some() {
            TWINING_LEAF_RAD * if node.rank.is_multiple_of(2) { 1.0 } else { -1.0 } + scatter_rad
        } else if apex.order > 0 && node.rank == 1 {
            FRAC_PI_2 + scatter_rad
        } else if per_node > 1 || follows_whorl {
            // A whorl's leaves stand in the gaps of the whorl below.
            apex.azimuth_rad + PI / per_node.max(2) as f32 + 0.25 * scatter_rad
        } else {
            apex.azimuth_rad + species.stem.phyllotaxy_deg.to_radians() + scatter_rad
        } % TAU;
    }

    pub(super) fn add_buds(
        &self,
        apex: &Apex,
        node: Node,
        (internode, azimuth_rad, lineage): (OrganId, f32, Lineage),
        buds: &mut Meristems,
    ) {
        let species = &self.plant.species;
        let (branches, flowers) = (&species.branches, &species.flowers);
        let offset_rad = branches.axil_offset_deg.to_radians().copysign(lineage.spread(Key::Branch, 1.0));
        let bears_truss = ends_sympodium(species, apex.order, node.rank);
        let waiting_rank =
            species.stem.bolting.as_ref().map(|bolting| bolting.rank).filter(|&rank| rank >= node.size_rank);
        let size_rank = (node.size_rank + 1 + branches.skipped_ranks).min(waiting_rank.unwrap_or(u32::MAX));
        // Whether a bud may grow is asked when its time comes, so that a change in mid-season reaches it.
        let count =
            if apex.is_spur || bears_truss { 0 } else { branches.whorl_buds.at(apex.order).round() as u32 };
        for index in 0..count {
            let bearer = (internode, node.shoot, node.rank);
            buds.apices.push(Apex {
                vigour_nodes: apex.vigour_nodes.min(branches.max_nodes as f32),
                size_share: apex.size_share * branches.size_share,
                azimuth_rad: azimuth_rad
                    + if count > 1 { TAU * index as f32 / count as f32 } else { offset_rad },
                next_node_cd: node.born_cd + branches.delay_cd,
                ..Apex::bud(species, lineage.child(Key::Branch, index), bearer, apex.order + 1, size_rank)
            });
        }
        let is_axillary = flowers.place == FlowerPlace::Axils
            && node.rank <= flowers.last_rank
            && (apex.order > 0 || node.rank >= flowers.first_rank);
        if is_axillary || bears_truss {
            buds.flower_buds.push(FlowerBud {
                lineage: lineage.child(Key::Cluster, 0),
                node: internode,
                azimuth_rad: azimuth_rad - if bears_truss { PI } else { 1.5 * offset_rad },
                ready_cd: node.born_cd + flowers.delay_cd,
                is_terminal: false,
            });
        }
    }
}

impl Apex {
    /// On a node, which is given by its internode, shoot and rank. Its size, azimuth and time are still to be set.
    pub fn bud(
        species: &Species,
        lineage: Lineage,
        (node, shoot, rank): (OrganId, OrganId, u32),
        order: u32,
        size_rank: u32,
    ) -> Self {
        let most_nodes = species.branches.max_nodes;
        Self {
            lineage,
            shoot: None,
            below: Some(node),
            order,
            next_rank: 1,
            size_rank,
            nodes_left: most_nodes.min((species.stem.max_nodes + 1).saturating_sub(size_rank)),
            vigour_nodes: most_nodes as f32,
            is_spur: false,
            is_woken: false,
            segment: 0,
            is_resting: species.is_perennial(),
            bearer: (shoot, rank),
            size_share: 1.0,
            azimuth_rad: 0.0,
            next_node_cd: 0.0,
        }
    }

    /// How its next phytomer twines, if it does.
    pub(super) fn twining<'a>(&self, species: &'a Species) -> Option<&'a Twining> {
        species
            .twining
            .as_ref()
            .filter(|twining| !self.is_spur && (self.order > 0 || self.next_rank >= twining.first_rank))
    }

    pub(super) fn pass(&mut self, internode: OrganId) {
        (self.below, self.segment) = (Some(internode), 0);
        self.next_rank += 1;
        self.size_rank += 1;
        self.nodes_left = self.nodes_left.saturating_sub(1);
    }
}

//! The birth of organs: a phytomer's internode, leaves and buds, and later its flowers and fruits.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use bevy::ecs::system::Commands;

use super::{
    Ageing, Biomass, Canopy, Form, Identity, OrganId, Organs, Plant, Role,
    allometry::full_mass_g,
    chance::{Key, Lineage},
    form::{Seat, Size},
    organ::{Expansion, Habit, LeafType, Offer},
    plant::{Apex, FlowerBud, Meristems},
};

/// Buds stand this far to either side of their petiole, which leaves all three a way out.
const AXIL_OFFSET_DEG: f32 = 42.0;
const PEDUNCLE_ANGLE_DEG: f32 = 50.0;
const FLOWER_INCLINATION_DEG: f32 = 25.0;
const RACHIS_RADIUS_SHARE: f32 = 0.62;
/// Even a stiff petiole is not quite straight.
const PETIOLE_ARCH_DEG: f32 = 6.0;
/// The flowers of a cluster open in turn, over this share of one flower's life.
const CLUSTER_SPREAD_SHARE: f64 = 0.5;

/// Where on a shoot organs are being born, and when.
#[derive(Clone, Copy)]
pub(super) struct Node {
    pub shoot: OrganId,
    pub axis_order: u32,
    pub rank: u32,
    pub born_cd: f64,
}

impl Node {
    pub fn of(organ: &Identity, born_cd: f64) -> Self {
        Self { shoot: organ.shoot, axis_order: organ.axis_order, rank: organ.rank, born_cd }
    }
}

struct Primordium {
    role: Role,
    parent: Option<OrganId>,
    seat: Seat,
    lineage: Lineage,
    habit: Habit,
    full_size: Size,
    lifespan_cd: Option<f64>,
}

/// Adds organs to one plant.
pub(super) struct Nursery<'a, 'w, 's> {
    pub commands: &'a mut Commands<'w, 's>,
    pub canopy: &'a mut Canopy,
    pub organs: &'a mut Organs,
    pub plant: &'a Plant,
    pub day: u32,
}

impl Nursery<'_, '_, '_> {
    /// Adds the apex's next phytomer, and puts its buds in `buds`.
    pub fn add_phytomer(&mut self, apex: &mut Apex, buds: &mut Meristems) {
        let species = &self.plant.species;
        let (rank, lineage) = (apex.next_rank, apex.lineage.child(Key::Node, apex.next_rank));
        let starts_branch = apex.shoot.is_none() && apex.order > 0;
        let shoot = *apex.shoot.get_or_insert(self.canopy.next_id());
        let node = Node { shoot, axis_order: apex.order, rank, born_cd: apex.next_node_cd };
        let internode = self.add_internode(apex, node, lineage, starts_branch);

        let leaf_type = match rank {
            0 => LeafType::Cotyledon,
            _ if apex.order == 0 && rank <= species.development.juvenile_nodes => LeafType::Juvenile,
            _ => LeafType::Adult,
        };
        let per_node = leaf_type.of(species).per_node;
        let scatter_rad = lineage.spread(Key::Turn, species.stem.phyllotaxy_spread_deg.to_radians());
        let follows_whorl = apex.order == 0 && rank == species.development.juvenile_nodes + 1;
        apex.azimuth_rad = if starts_branch {
            FRAC_PI_2 + scatter_rad
        } else if per_node > 1 || follows_whorl {
            // A whorl's leaves stand in the gaps of the whorl below.
            apex.azimuth_rad + PI / per_node.max(2) as f32 + 0.25 * scatter_rad
        } else {
            apex.azimuth_rad + species.stem.phyllotaxy_deg.to_radians() + scatter_rad
        } % TAU;

        for place in 0..per_node {
            let azimuth_rad = apex.azimuth_rad + TAU * place as f32 / per_node as f32;
            let lineage = lineage.child(Key::Leaf, place);
            self.add_leaf(
                apex,
                node,
                leaf_type,
                Primordium::lateral(Role::Petiole(leaf_type), internode, azimuth_rad, lineage),
            );
            self.add_buds(apex, node, (internode, azimuth_rad, lineage), buds);
        }
        apex.below = Some(internode);
        apex.next_rank += 1;
    }

    pub fn add_flower_cluster(&mut self, bud: &FlowerBud, node: Node) {
        let flowers = &self.plant.species.flowers;
        let mut peduncle = Primordium::lateral(Role::Peduncle, bud.node, bud.azimuth_rad, bud.lineage);
        peduncle.habit.slope_rad = self.vary_angle(PEDUNCLE_ANGLE_DEG, bud.lineage, Key::Slope);
        peduncle.full_size.length_m = flowers.peduncle_length_m * self.vary_size(bud.lineage);
        peduncle.full_size.radius_m = flowers.peduncle_radius_m;
        let peduncle = self.add(node, peduncle);

        for place in 0..flowers.per_node {
            let (lineage, share) =
                (bud.lineage.child(Key::Part, place), (place + 1) as f32 / flowers.per_node as f32);
            let side = if place % 2 == 0 { 1.0 } else { -1.0 };
            let is_last = place + 1 == flowers.per_node;
            let flower = Primordium {
                role: Role::Flower,
                parent: Some(peduncle),
                seat: if is_last { Seat::Tip } else { Seat::side(0.3 + 0.7 * share, side * FRAC_PI_2) },
                lineage,
                habit: Habit {
                    turn_rad: self.vary_angle(side * 95.0 * (1.0 - share), lineage, Key::Turn),
                    slope_rad: self.vary_angle(FLOWER_INCLINATION_DEG, lineage, Key::Slope),
                    roll_rad: 0.0,
                },
                full_size: Size {
                    length_m: flowers.length_m,
                    radius_m: 0.36 * flowers.length_m,
                    ..Size::default()
                },
                lifespan_cd: Some(flowers.lifespan_cd),
            };
            let delay_cd =
                flowers.lifespan_cd * CLUSTER_SPREAD_SHARE * f64::from(place) / f64::from(flowers.per_node);
            self.add(Node { born_cd: node.born_cd + delay_cd, ..node }, flower);
        }
    }

    /// Adds the fruit that takes a flower's seat.
    pub fn add_fruit(&mut self, flower: &Identity, born_cd: f64) {
        let (fruits, lineage) = (&self.plant.species.fruits, flower.lineage.child(Key::Fruit, 0));
        let fruit = Primordium {
            role: Role::Fruit,
            parent: flower.parent,
            seat: self.canopy.seat(flower.id),
            lineage,
            habit: Habit {
                slope_rad: self.vary_angle(fruits.inclination_deg, lineage, Key::Slope),
                roll_rad: self.vary_angle(0.0, lineage, Key::Roll),
                ..flower.habit
            },
            full_size: Size {
                length_m: fruits.length_m * self.vary_size(lineage),
                radius_m: 0.5 * fruits.width_m,
                arch_rad: fruits.arch_deg.to_radians(),
                ..Size::default()
            },
            lifespan_cd: None,
        };
        self.add(Node::of(flower, born_cd), fruit);
    }

    fn add_internode(&mut self, apex: &Apex, node: Node, lineage: Lineage, starts_branch: bool) -> OrganId {
        let species = &self.plant.species;
        let wobble_rad = |key| 0.25 * self.vary_angle(0.0, lineage, key);
        let (seat, turn_rad, slope_rad) = match apex.below {
            None => (Seat::Ground(self.plant.position_m), apex.azimuth_rad, wobble_rad(Key::Slope)),
            Some(_) if starts_branch => {
                let slope_rad = species.branches.angle_deg.to_radians() + 2.0 * wobble_rad(Key::Slope);
                (Seat::side(1.0, apex.azimuth_rad), apex.azimuth_rad, slope_rad)
            }
            Some(_) => {
                let away_from_leaf_rad = apex.azimuth_rad + PI + lineage.spread(Key::Roll, 0.7);
                (Seat::Tip, away_from_leaf_rad, species.stem.zigzag_deg.to_radians() + wobble_rad(Key::Slope))
            }
        };
        let stretch = if apex.order > 0 { species.branches.internode_factor } else { 1.0 };
        let length_m = stretch * species.stem.internode_length_m.at(node.rank + apex.rank_offset);
        let internode = Primordium {
            role: if apex.below.is_none() { Role::Hypocotyl } else { Role::Internode },
            parent: apex.below,
            seat,
            lineage,
            habit: Habit { turn_rad, slope_rad, roll_rad: 0.0 },
            full_size: Size {
                length_m: length_m * apex.size_share * self.vary_size(lineage),
                radius_m: species.stem.radius_m * apex.size_share,
                ..Size::default()
            },
            lifespan_cd: None,
        };
        self.add(node, internode)
    }

    fn add_leaf(&mut self, apex: &Apex, node: Node, leaf_type: LeafType, mut petiole: Primordium) {
        let (leaf, lineage) = (leaf_type.of(&self.plant.species), petiole.lineage);
        let (rank, scale) = (node.rank + apex.rank_offset, apex.size_share * self.vary_size(lineage));
        let lifespan_cd = Some(leaf.lifespan_cd * f64::from(self.vary_size(lineage.child(Key::Lifespan, 0))));
        let (blade_length_m, radius_m) =
            (leaf.blade.length_m.at(rank) * scale, leaf.petiole.radius_m * scale);
        let inclination_deg = leaf.blade.inclination_deg.at(rank);

        let angle_deg = leaf.petiole.angle_deg.at(rank);
        petiole.habit.slope_rad =
            self.vary_angle(angle_deg, lineage, Key::Slope).max(0.6 * angle_deg.to_radians());
        let length_m = leaf.petiole.length_m.at(rank) * scale;
        petiole.full_size =
            Size { length_m, radius_m, arch_rad: PETIOLE_ARCH_DEG.to_radians(), ..Size::default() };
        let mut stalk = self.add(node, Primordium { lifespan_cd, ..petiole });

        let leaflet = |nursery: &Self, stalk, number, side: f32| {
            let (role, lineage) = (Role::Blade(leaf_type), lineage.child(Key::Part, number));
            let length_m = blade_length_m * if side == 0.0 { 1.0 } else { leaf.side_leaflet_share };
            let width_m = length_m * leaf.blade.width_share.at(rank);
            let turn_rad = (side * leaf.side_leaflet_angle_deg).to_radians()
                + 0.5 * nursery.vary_angle(0.0, lineage, Key::Turn);
            Primordium {
                role,
                parent: Some(stalk),
                seat: if side == 0.0 { Seat::Tip } else { Seat::side(1.0, side * FRAC_PI_2) },
                lineage,
                habit: Habit {
                    turn_rad,
                    slope_rad: nursery.vary_angle(inclination_deg, lineage, Key::Slope),
                    roll_rad: nursery.vary_angle(0.0, lineage, Key::Roll),
                },
                full_size: Size {
                    length_m,
                    width_m,
                    area_m2: nursery.plant.moulds.of(role).blade_area_m2(length_m, width_m),
                    arch_rad: leaf.blade.arch_deg.to_radians() * (1.0 + lineage.spread(Key::Size, 0.5)),
                    ripple_rad: lineage.share(Key::Ripple) * TAU,
                    ..Size::default()
                },
                lifespan_cd,
            }
        };
        for pair in 0..leaf.leaflet_pairs {
            for (number, side) in [(2 * pair + 1, 1.0), (2 * pair + 2, -1.0)] {
                self.add(node, leaflet(self, stalk, number, side));
            }
            let rachis = Primordium {
                role: Role::Rachis(leaf_type),
                parent: Some(stalk),
                seat: Seat::Tip,
                lineage,
                habit: Habit { slope_rad: inclination_deg.to_radians(), ..Habit::default() },
                full_size: Size {
                    length_m: blade_length_m * leaf.rachis_share,
                    radius_m: radius_m * RACHIS_RADIUS_SHARE,
                    ..Size::default()
                },
                lifespan_cd,
            };
            stalk = self.add(node, rachis);
        }
        self.add(node, leaflet(self, stalk, 0, 0.0));
    }

    fn add_buds(
        &self,
        apex: &Apex,
        node: Node,
        (internode, azimuth_rad, lineage): (OrganId, f32, Lineage),
        buds: &mut Meristems,
    ) {
        let (branches, flowers) = (&self.plant.species.branches, &self.plant.species.flowers);
        let offset_rad = AXIL_OFFSET_DEG.to_radians().copysign(lineage.spread(Key::Branch, 1.0));
        if apex.order < branches.max_order
            && (branches.first_rank..=branches.last_rank).contains(&node.rank)
            && lineage.share(Key::Outgrowth) < branches.chance
        {
            buds.apices.push(Apex {
                lineage: lineage.child(Key::Branch, 0),
                shoot: None,
                below: Some(internode),
                order: apex.order + 1,
                next_rank: 1,
                rank_offset: apex.rank_offset + node.rank,
                size_share: apex.size_share * branches.size_share,
                azimuth_rad: azimuth_rad + offset_rad,
                next_node_cd: node.born_cd + branches.delay_cd,
            });
        }
        if flowers.per_node > 0 && (apex.order > 0 || node.rank >= flowers.first_rank) {
            buds.flower_buds.push(FlowerBud {
                lineage: lineage.child(Key::Cluster, 0),
                node: internode,
                azimuth_rad: azimuth_rad - 1.5 * offset_rad,
                ready_cd: node.born_cd + flowers.delay_cd,
            });
        }
    }

    fn vary_size(&self, lineage: Lineage) -> f32 {
        1.0 + lineage.spread(Key::Size, self.plant.species.variation.size_share)
    }

    /// In radians.
    fn vary_angle(&self, angle_deg: f32, lineage: Lineage, key: Key) -> f32 {
        (angle_deg + lineage.spread(key, self.plant.species.variation.angle_deg)).to_radians()
    }

    fn add(&mut self, node: Node, primordium: Primordium) -> OrganId {
        let Primordium { role, parent, seat, lineage, habit, full_size, lifespan_cd } = primordium;
        let Node { shoot, axis_order, rank, born_cd } = node;
        let id = self.canopy.add(self.plant, role, parent, seat);
        // The floor keeps the share of it finite, however often a branch's sizes were scaled down.
        let full_g = full_mass_g(role, &full_size, &self.plant.species).max(1e-12);
        let entity = self.commands.spawn((
            Identity {
                id,
                parent,
                role,
                axis_order,
                rank,
                born_day: self.day,
                shoot,
                born_cd,
                lineage,
                habit,
            },
            Expansion { full_size, full_g, clock_cd: 0.0 },
            Ageing { lifespan_cd, ..Ageing::default() },
            (Biomass::default(), Offer::default(), Form::default()),
        ));
        self.organs.0.push((id, entity.id()));
        id
    }
}

impl Primordium {
    /// A stalk on the side of a node, with its size and slope still to be set.
    fn lateral(role: Role, node: OrganId, azimuth_rad: f32, lineage: Lineage) -> Self {
        Self {
            role,
            parent: Some(node),
            seat: Seat::side(1.0, azimuth_rad),
            lineage,
            habit: Habit { turn_rad: azimuth_rad, ..Habit::default() },
            full_size: Size::default(),
            lifespan_cd: None,
        }
    }
}

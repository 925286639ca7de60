//! What a flower bud becomes, and the fruits that follow.

use std::f32::consts::{FRAC_PI_2, TAU};

use super::{Node, Organogenesis, Primordium};
use crate::{
    physiology::organ_types::{FLOWER, FRUIT, PEDUNCLE, TASSEL},
    plant::{FlowerBud, Habit, Identity, Key, Lineage, OrganId, Seat, Size},
};

const GOLDEN_ANGLE_RAD: f32 = 137.5_f32.to_radians();
/// A tassel's radius, as a share of its length. It is our own estimate.
pub(super) const TASSEL_RADIUS_SHARE: f32 = 0.3;
/// The lowest flower's angle from its stalk, and how much less that is at the tip. It is our own estimate.
const PEDICEL_DEG: [f32; 2] = [110.0, 70.0];
/// A cluster's flowers stand from this share of its stalk up, and over so much more. It is our own estimate.
const FLOWERING_SHARES: [f32; 2] = [0.3, 0.7];

impl Organogenesis<'_> {
    /// Adds a tassel, or a stalk with an ear, a head or `count` flowers.
    pub fn open_bud(&mut self, bud: &FlowerBud, node: Node, count: u32) {
        let (species, lineage) = (&self.plant.species, bud.lineage);
        let flowers = &species.flowers;
        if let Some(tassel) = species.tassel.as_ref().filter(|_| bud.is_terminal) {
            let length_m = tassel.length_m * self.vary_size(lineage);
            let full_size = Size { length_m, radius_m: TASSEL_RADIUS_SHARE * length_m, ..Size::default() };
            let habit = Habit { turn_rad: lineage.share(Key::Turn) * TAU, ..Habit::default() };
            self.add(
                node,
                Primordium { full_size, habit, ..Primordium::terminal(TASSEL, bud.node, lineage) },
            );
            return;
        }
        if flowers.per_node == 0 || lineage.share(Key::Outgrowth) >= flowers.chance {
            return;
        }
        let mut peduncle = Primordium::lateral(PEDUNCLE, bud.node, bud.azimuth_rad, lineage);
        peduncle.habit.slope_rad = self.vary_angle(flowers.peduncle_angle_deg, lineage, Key::Slope);
        if bud.is_terminal {
            let towards =
                |bearing_deg: f32| self.plant.north_rad + self.vary_angle(-bearing_deg, lineage, Key::Turn);
            peduncle.seat = Seat::Tip;
            peduncle.habit.turn_rad = flowers.bearing_deg.map_or(lineage.share(Key::Turn) * TAU, towards);
        }
        peduncle.full_size.length_m =
            flowers.peduncle_length_m * self.vary_size(lineage) * count as f32 / flowers.per_node as f32;
        peduncle.full_size.radius_m = flowers.peduncle_radius_m;
        let peduncle = self.add(node, peduncle);
        if species.fruits.is_inflorescence() {
            self.add(node, self.fruit(peduncle, lineage));
            return;
        }

        for index in 0..count {
            let (lineage, share) = (lineage.child(Key::Part, index), (index + 1) as f32 / count as f32);
            let side = if index % 2 == 0 { 1.0 } else { -1.0 };
            let is_last = index + 1 == count;
            let spiral_rad = flowers.is_spiral.then_some(GOLDEN_ANGLE_RAD * index as f32);
            let flower = Primordium {
                seat: if is_last {
                    Seat::Tip
                } else {
                    Seat::side(
                        FLOWERING_SHARES[0] + FLOWERING_SHARES[1] * share,
                        spiral_rad.unwrap_or(side * FRAC_PI_2),
                    )
                },
                habit: Habit {
                    turn_rad: self.vary_angle(
                        spiral_rad.map_or(
                            if is_last { 0.0 } else { side * (PEDICEL_DEG[0] - PEDICEL_DEG[1] * share) },
                            f32::to_degrees,
                        ),
                        lineage,
                        Key::Turn,
                    ),
                    slope_rad: self.vary_angle(flowers.inclination_deg, lineage, Key::Slope),
                    roll_rad: 0.0,
                },
                full_size: Size {
                    length_m: flowers.length_m,
                    radius_m: 0.5 * flowers.width_m,
                    ..Size::default()
                },
                lifespan_cd: Some(flowers.lifespan_cd),
                ..Primordium::terminal(FLOWER, peduncle, lineage)
            };
            let delay_cd = flowers.spread_cd * f64::from(index) / f64::from(count);
            self.add(Node { born_cd: node.born_cd + delay_cd, ..node }, flower);
        }
    }

    /// Adds the fruit that takes a flower's seat.
    pub fn add_fruit(&mut self, flower: &Identity, (peduncle, seat): (OrganId, Seat), born_cd: f64) {
        let mut fruit = self.fruit(peduncle, flower.lineage);
        (fruit.seat, fruit.habit.turn_rad) = (seat, flower.habit.turn_rad);
        fruit.seeds = self.plant.species.fruits.seeds.into();
        self.add(Node::of(flower, born_cd), fruit);
    }

    fn fruit(&self, peduncle: OrganId, lineage: Lineage) -> Primordium {
        let (fruits, lineage) = (&self.plant.species.fruits, lineage.child(Key::Fruit, 0));
        let scale = self.vary_size(lineage);
        Primordium {
            habit: Habit {
                turn_rad: 0.0,
                slope_rad: self.vary_angle(fruits.inclination_deg, lineage, Key::Slope),
                roll_rad: self.vary_angle(0.0, lineage, Key::Roll),
            },
            full_size: Size {
                length_m: fruits.length_m * scale,
                radius_m: 0.5 * fruits.width_m * scale,
                arch_rad: fruits.arch_deg.to_radians(),
                ..Size::default()
            },
            ..Primordium::terminal(FRUIT, peduncle, lineage)
        }
    }
}

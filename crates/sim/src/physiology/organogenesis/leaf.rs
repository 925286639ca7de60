//! A leaf: one blade on the stem, or a petiole with a blade or with leaflets along a rachis. A tendril may go with it.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use crownshy_config::species::{Attachment, Leaf, TendrilPlace};
use glam::Vec3A;

use super::{Node, Organogenesis, Primordium};
use crate::{
    physiology::organ_types::{LeafType, TENDRIL},
    plant::{Apex, Habit, Key, Lineage, OrganId, Seat, Size},
    shapes::FoliageMesher,
};

/// A petiole that varies keeps this share of its angle from the stem. It is our own estimate.
const LEAST_PETIOLE_ANGLE_SHARE: f32 = 0.6;
/// Each pair of leaflets thins the rachis by about this share. It is our own estimate.
const RACHIS_TAPER_SHARE: f32 = 0.2;
/// A tendril's angle from the stem, opposite a leaf. It is our own estimate.
const TENDRIL_ANGLE_DEG: f32 = 60.0;

/// Of all the needles on an internode, from the size of one.
pub(super) fn needles_size(leaf: &Leaf, needle: Size, internode_m: f32) -> Size {
    let length_m = internode_m * (1.0 - FoliageMesher::BARE_SHARE);
    let area_m2 = leaf.needles_per_m * length_m * needle.length_m * needle.width_m;
    Size { length_m, width_m: needle.length_m, area_m2, ..needle }
}

impl Organogenesis<'_> {
    pub(super) fn blade_size(&self, leaf_type: LeafType, rank: u32, length_m: f32, lineage: Lineage) -> Size {
        let blade = &leaf_type.of(&self.plant.species).blade;
        let width_m = length_m * blade.width_share.at(rank);
        Size {
            length_m,
            width_m,
            area_m2: self.types[leaf_type.blade()].mesher.blade_area_m2(length_m, width_m),
            arch_rad: blade.arch_deg.at(rank).to_radians() * (1.0 + lineage.spread(Key::Size, 0.4)),
            ripple_rad: lineage.share(Key::Ripple) * TAU,
            ..Size::default()
        }
    }

    /// `base` says where on the stem the leaf stands, and the node comes with its internode's length.
    pub(super) fn add_leaf(
        &mut self,
        apex: &Apex,
        (node, internode_m): (Node, f32),
        leaf_type: LeafType,
        mut base: Primordium,
    ) {
        let (leaf, lineage) = (leaf_type.of(&self.plant.species), base.lineage);
        let (rank, scale) = (node.size_rank, apex.size_share * self.vary_size(lineage));
        let lifespan_cd =
            Some(f64::from(leaf.lifespan_cd.at(rank) * self.vary_size(lineage.child(Key::Lifespan, 0))));
        let (blade_length_m, radius_m) =
            (leaf.blade.length_m.at(rank) * scale, leaf.petiole.radius_m * scale);
        let inclination_deg = leaf.blade.inclination_deg.at(rank);

        let leaflet = |maker: &Self, stalk, number: u32, side: f32| {
            let lineage = lineage.child(Key::Part, number);
            let length_m = blade_length_m * if side == 0.0 { 1.0 } else { leaf.side_leaflet_share };
            let droop_deg = leaf.rachis_droop_deg * if side == 0.0 { leaf.leaflet_pairs } else { 0 } as f32;
            let [slope_deg, roll_deg] = [Key::Slope, Key::Roll].map(|key| match leaf.attachment {
                Attachment::Petiole => lineage.child(key, 1).spread(key, leaf.blade.spread_deg),
                _ => 0.0,
            });
            Primordium {
                seat: if side == 0.0 { Seat::Tip } else { Seat::side(1.0, side * FRAC_PI_2) },
                habit: Habit {
                    turn_rad: (side * leaf.side_leaflet_angle_deg).to_radians()
                        + 0.5 * maker.vary_angle(0.0, lineage, Key::Turn),
                    slope_rad: maker.vary_angle(
                        (inclination_deg - droop_deg + slope_deg).clamp(-85.0, 85.0),
                        lineage,
                        Key::Slope,
                    ),
                    roll_rad: maker.vary_angle(roll_deg, lineage, Key::Roll),
                },
                full_size: maker.blade_size(leaf_type, rank, length_m, lineage),
                lifespan_cd,
                ..Primordium::terminal(leaf_type.blade(), stalk, lineage)
            }
        };
        if let Some(stem) = base.parent.filter(|_| leaf.attachment != Attachment::Petiole) {
            let mut blade = leaflet(self, stem, 0, 0.0);
            let slope_rad = (FRAC_PI_2 - blade.habit.slope_rad).max(leaf.least_collar_angle_deg.to_radians());
            (blade.seat, blade.habit) =
                (base.seat, Habit { turn_rad: base.habit.turn_rad, slope_rad, ..blade.habit });
            if leaf.attachment == Attachment::Needles {
                blade.full_size = needles_size(leaf, blade.full_size, internode_m);
                blade.seat = Seat::Side { along: FoliageMesher::BARE_SHARE, outward: Vec3A::ZERO };
            }
            self.add(node, blade);
            return;
        }

        let angle_deg = leaf.petiole.angle_deg.at(rank);
        base.habit.slope_rad = self
            .vary_angle(angle_deg, lineage, Key::Slope)
            .max(LEAST_PETIOLE_ANGLE_SHARE * angle_deg.to_radians());
        let length_m = leaf.petiole.length_m.at(rank) * scale;
        base.full_size =
            Size { length_m, radius_m, arch_rad: leaf.petiole.arch_deg.to_radians(), ..Size::default() };
        let mut stalk = self.add(node, Primordium { lifespan_cd, ..base });
        for pair in 0..leaf.leaflet_pairs {
            for (number, side) in [(2 * pair + 1, 1.0), (2 * pair + 2, -1.0)] {
                self.add(node, leaflet(self, stalk, number, side));
            }
            let slope_deg = (inclination_deg - leaf.rachis_droop_deg * pair as f32).max(-85.0);
            let rachis = Primordium {
                habit: Habit { slope_rad: slope_deg.to_radians(), ..Habit::default() },
                full_size: Size {
                    length_m: blade_length_m * leaf.rachis_share,
                    radius_m: radius_m * leaf.rachis_radius_share / (1.0 + RACHIS_TAPER_SHARE * pair as f32),
                    ..Size::default()
                },
                lifespan_cd,
                ..Primordium::terminal(leaf_type.rachis(), stalk, lineage)
            };
            stalk = self.add(node, rachis);
        }
        let tendril = self.tendril(node, leaf_type, Primordium { lifespan_cd, ..base }, stalk);
        if tendril.is_none_or(|tendril| tendril.parent != Some(stalk)) {
            self.add(node, leaflet(self, stalk, 0, 0.0));
        }
        if let Some(tendril) = tendril {
            self.add(node, tendril);
        }
    }

    /// The tendril that goes with a leaf, if one does. `stalk` is the leaf's last.
    fn tendril(
        &self,
        node: Node,
        leaf_type: LeafType,
        leaf: Primordium,
        stalk: OrganId,
    ) -> Option<Primordium> {
        let (tendrils, lineage) =
            (self.plant.species.tendrils.as_ref()?, leaf.lineage.child(Key::Tendril, 0));
        if leaf_type != LeafType::Adult
            || node.rank < tendrils.first_rank
            || lineage.share(Key::Outgrowth) >= tendrils.chance
        {
            return None;
        }
        let (mut tendril, slope_deg) = match tendrils.place {
            TendrilPlace::Opposite => (
                Primordium::lateral(TENDRIL, leaf.parent?, leaf.habit.turn_rad + PI, lineage),
                TENDRIL_ANGLE_DEG,
            ),
            TendrilPlace::LeafTip => (Primordium::terminal(TENDRIL, stalk, lineage), 0.0),
        };
        tendril.habit.slope_rad = self.vary_angle(slope_deg, lineage, Key::Slope);
        tendril.full_size =
            Size { length_m: tendrils.length_m, radius_m: tendrils.radius_m, ..Size::default() };
        Some(Primordium { lifespan_cd: leaf.lifespan_cd, ..tendril })
    }
}

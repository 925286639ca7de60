//! What its species would make of a measured part of a leaf or of a cluster.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use crownshy_base::maths::atan2;
use crownshy_config::{MeasuredOrgan, species::Attachment};
use glam::{Vec3, Vec3A};

use super::{Architecture, Builder, shoot::Bearing};
use crate::{
    physiology::{
        organ_types::{LeafType, TENDRIL},
        organogenesis::{Primordium, leaf::needles_size},
    },
    plant::{Habit, Key, OrganId, Seat, Size},
    shapes::FoliageMesher,
};

impl Builder<'_, '_> {
    /// Around its bearer.
    pub(super) fn azimuth_rad(&self, organ: &MeasuredOrgan, bearer: OrganId) -> Option<f32> {
        let way = self.standing(Some(bearer)).0.rotation.inverse()
            * (self.specimen.scene_from_compass * organ.heading?);
        Some(atan2(-way.x, -way.z)).filter(|_| way.with_y(0.0) != Vec3::ZERO)
    }

    pub(super) fn add_appendage(
        &mut self,
        shoot: &Architecture,
        index: usize,
        Bearing { id: parent, node, size_share, azimuth_rad }: Bearing,
    ) -> OrganId {
        let (organ, plant) = (&shoot.organs[index], self.maker.plant);
        let (species, siblings) = (&*plant.species, &shoot.children[organ.parent.unwrap_or(0)]);
        let is_on_stem = self.maker.formed[self.index(parent)].identity.kind.is_stem();
        let place = siblings.partition_point(|&own| own < index);
        let is_last = place + 1 == siblings.len() && siblings.iter().all(|&own| !shoot.organs[own].continues);
        let around_rad = if is_on_stem {
            azimuth_rad + TAU * place as f32 / siblings.len() as f32
        } else {
            FRAC_PI_2 + PI * place as f32
        };
        let (lineage, azimuth_rad) = (
            plant.lineage.child(Key::Leaf, index as u32),
            self.azimuth_rad(organ, parent).unwrap_or(around_rad),
        );
        let leaf_type = LeafType::at(species, node.axis_order, node.rank);
        let (leaf, rank) = (leaf_type.of(species), node.size_rank);
        let mut usual = match organ.continues || !is_on_stem && is_last {
            true => Primordium::terminal(leaf_type.rachis(), parent, lineage),
            false => Primordium::lateral(leaf_type.petiole(), parent, azimuth_rad, lineage),
        };
        let mut node = node;
        if let Some((organ_type, full_size)) = self.reproductive(organ) {
            let (flowers, fruits) = (&species.flowers, &species.fruits);
            node.born_cd = self.clock.flowering.now_cd - self.own_age_cd(organ).unwrap_or(0.0);
            (usual.organ_type, usual.full_size) = (organ_type, full_size);
            usual.habit.slope_rad =
                if organ.kind.is_stalk() { flowers.peduncle_angle_deg } else { fruits.inclination_deg }
                    .to_radians();
            usual.lifespan_cd = self.maker.types[organ_type].sets_fruit.then_some(flowers.lifespan_cd);
            usual.seeds =
                f64::from(organ.kind.is_harvested() && !fruits.is_inflorescence()) * f64::from(fruits.seeds);
            return self.add_organ(organ, node, usual);
        }
        usual.lifespan_cd = Some(leaf.lifespan_cd.at(rank).into());
        let (blade_m, radius_m) =
            (leaf.blade.length_m.at(rank) * size_share, leaf.petiole.radius_m * size_share);
        let inclination_rad = leaf.blade.inclination_deg.at(rank).to_radians();
        if let Some(tendrils) = species.tendrils.as_ref().filter(|_| !organ.kind.is_foliar()) {
            (usual.organ_type, usual.habit.slope_rad) = (TENDRIL, FRAC_PI_2);
            usual.full_size =
                Size { length_m: tendrils.length_m, radius_m: tendrils.radius_m, ..Size::default() };
        } else if !organ.kind.is_lamina() && is_on_stem {
            usual.habit.slope_rad = leaf.petiole.angle_deg.at(rank).to_radians();
            let (length_m, arch_rad) =
                (leaf.petiole.length_m.at(rank) * size_share, leaf.petiole.arch_deg.to_radians());
            usual.full_size = Size { length_m, radius_m, arch_rad, ..Size::default() };
        } else if !organ.kind.is_lamina() {
            (usual.organ_type, usual.habit.slope_rad) = (leaf_type.rachis(), inclination_rad);
            usual.full_size = Size {
                length_m: blade_m * leaf.rachis_share,
                radius_m: radius_m * leaf.rachis_radius_share,
                ..Size::default()
            };
        } else {
            let is_leaflet = !is_on_stem && !is_last;
            let length_m = blade_m * if is_leaflet { leaf.side_leaflet_share } else { 1.0 };
            let slope_rad = if leaf.attachment == Attachment::Petiole {
                inclination_rad
            } else {
                FRAC_PI_2 - inclination_rad
            };
            (usual.organ_type, usual.habit) = (leaf_type.blade(), Habit { slope_rad, ..usual.habit });
            usual.full_size = self.maker.blade_size(leaf_type, rank, length_m, lineage);
            if leaf.attachment == Attachment::Needles {
                usual.full_size = needles_size(leaf, usual.full_size, self.standing(Some(parent)).1.length_m);
                usual.seat = Seat::Side { along: FoliageMesher::BARE_SHARE, outward: Vec3A::ZERO };
            }
        }
        self.add_organ(organ, node, usual)
    }
}

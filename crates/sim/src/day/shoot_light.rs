//! The light on each shoot's own leaves, by which it stretches, branches, rests or dies.

use bevy_ecs::entity::Entity;
use crownshy_space::light::bands::{PAR, Spectrum};

use crate::{
    physiology::shade::sensed_light_share,
    plant::{Ageing, Anatomy, Form, Lighting, OrganId},
};

/// By shoot and rank, the area of the living blades: weighed by their light, and whole.
pub(super) struct ShootLight(Vec<((OrganId, u32), (Spectrum, f32))>);

impl ShootLight {
    pub fn of<'a>(
        anatomy: &Anatomy,
        state: impl Fn(Entity) -> ((&'a Form, &'a Lighting), &'a Ageing),
    ) -> Self {
        let laminae = anatomy.organs.iter().zip(&anatomy.entities).filter(|organ| organ.0.kind.is_lamina());
        let laminae =
            Vec::from_iter(laminae.map(|(organ, &entity)| ((organ.shoot, organ.rank), state(entity))));
        let lit = laminae
            .into_iter()
            .filter(|(_, ((_, lighting), ageing))| lighting.has_been_lit() && !ageing.is_dead());
        let mut nodes = Vec::from_iter(lit.map(|(node, ((Form { size, .. }, lighting), _))| {
            (node, (size.area_m2 * lighting.remembered(), size.area_m2))
        }));
        nodes.sort_by_key(|blade| blade.0);
        nodes.dedup_by(|(next, (lit_m2, all_m2)), (node, sums_m2)| {
            if next == node {
                *sums_m2 = (sums_m2.0 + *lit_m2, sums_m2.1 + *all_m2);
            }
            next == node
        });
        Self(nodes)
    }

    fn nodes(&self, shoot: OrganId, [lowest, highest]: [u32; 2]) -> impl Iterator<Item = (Spectrum, f32)> {
        let nodes = &self.0[self.0.partition_point(|node| node.0 < (shoot, lowest))..];
        nodes.iter().take_while(move |node| node.0 <= (shoot, highest)).map(|node| node.1)
    }

    fn mean(&self, shoot: OrganId, ranks: [u32; 2]) -> Option<Spectrum> {
        let (lit_m2, all_m2) = self
            .nodes(shoot, ranks)
            .fold((Spectrum::ZERO, 0.0), |sum, node| (sum.0 + node.0, sum.1 + node.1));
        (all_m2 > 0.0).then(|| lit_m2 / all_m2)
    }

    /// As a share of full light. `None` for a shoot with no leaves.
    pub fn share(&self, shoot: OrganId) -> Option<f32> {
        Some(self.mean(shoot, [0, u32::MAX])?[PAR])
    }

    /// Its leaf area, times that share.
    pub fn lit_m2(&self, shoot: OrganId) -> f32 {
        self.nodes(shoot, [0, u32::MAX]).map(|node| node.0[PAR]).sum()
    }

    /// The share as red over far red tells it, on the leaves of these ranks.
    pub fn sensed_share(&self, shoot: OrganId, ranks: [u32; 2]) -> Option<f32> {
        self.mean(shoot, ranks).map(sensed_light_share)
    }
}

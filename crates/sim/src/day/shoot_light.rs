//! The light on each shoot's own leaves, by which it stretches, branches, rests or dies.

use std::collections::BTreeMap;

use crownshy_space::light::bands::{PAR, Spectrum};

use crate::{
    physiology::shade::sensed_light_share,
    plant::{Ageing, Form, Identity, Lighting, OrganId},
};

/// By shoot, the area of its living blades: weighed by their light, and whole.
pub(super) struct ShootLight(BTreeMap<OrganId, (Spectrum, f32)>);

impl ShootLight {
    pub fn of<'a>(
        organs: impl Iterator<Item = ((&'a Identity, &'a Form, &'a Lighting), &'a Ageing)>,
    ) -> Self {
        let mut areas_m2 = BTreeMap::<OrganId, (Spectrum, f32)>::new();
        for ((organ, Form { size, .. }, lighting), ageing) in organs {
            if organ.kind.is_lamina() && lighting.has_been_lit() && !ageing.is_dead() {
                let (lit_m2, all_m2) = areas_m2.entry(organ.shoot).or_default();
                *lit_m2 += size.area_m2 * lighting.remembered();
                *all_m2 += size.area_m2;
            }
        }
        Self(areas_m2)
    }

    fn mean(&self, shoot: OrganId) -> Option<Spectrum> {
        self.0.get(&shoot).filter(|areas_m2| areas_m2.1 > 0.0).map(|&(lit_m2, all_m2)| lit_m2 / all_m2)
    }

    /// As a share of full light. `None` for a shoot with no leaves.
    pub fn share(&self, shoot: OrganId) -> Option<f32> {
        Some(self.mean(shoot)?[PAR])
    }

    /// The same, as it reads that from red over far red.
    pub fn sensed_share(&self, shoot: OrganId) -> Option<f32> {
        self.mean(shoot).map(sensed_light_share)
    }
}

//! The light on each shoot's own leaves, by which a branch grows on, rests or dies.

use std::collections::BTreeMap;

use crate::plant::{Ageing, Form, Identity, Lighting, OrganId};

/// By shoot, the area of its living blades: weighed by their light, and whole.
pub(super) struct ShootLight(BTreeMap<OrganId, [f32; 2]>);

impl ShootLight {
    pub fn of<'a>(
        organs: impl Iterator<Item = ((&'a Identity, &'a Form, &'a Lighting), &'a Ageing)>,
    ) -> Self {
        let mut areas_m2 = BTreeMap::<OrganId, [f32; 2]>::new();
        for ((organ, Form { size, .. }, lighting), ageing) in organs {
            if organ.kind.is_lamina() && lighting.exposure.is_some() && !ageing.is_dead() {
                let [lit_m2, all_m2] = areas_m2.entry(organ.shoot).or_default();
                *lit_m2 += size.area_m2 * lighting.light_share;
                *all_m2 += size.area_m2;
            }
        }
        Self(areas_m2)
    }

    /// As a share of full light. `None` for a shoot with no leaves.
    pub fn share(&self, shoot: OrganId) -> Option<f32> {
        self.0.get(&shoot).map(|[lit_m2, all_m2]| lit_m2 / all_m2)
    }

    /// As a multiple of the light on all the plant's leaves.
    pub fn factor(&self, shoot: OrganId) -> Option<f32> {
        let sum_m2 = |part: usize| self.0.values().map(|areas_m2| areas_m2[part]).sum::<f32>();
        Some(self.share(shoot)? * sum_m2(1) / sum_m2(0).max(f32::MIN_POSITIVE))
    }
}

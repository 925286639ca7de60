//! All the needles of one internode, as one blade around it.

use crownshy_base::maths::powf;
use crownshy_config::species::Leaf;
use glam::Quat;

use super::traits::{Morphology, OrganType, Turning};
use crate::{
    physiology::{allometry::Growth, posture::Stance},
    plant::Size,
    shapes::{FoliageMesher, Mesher},
};

/// Needles start this far from the axis, in radii of their shoot and then some, which leaves it room to thicken.
const SLEEVE_RADII: f32 = 1.35;
const SLEEVE_M: f32 = 0.0015;
/// They stay in their bud for this share of their growth.
const HIDDEN_SHARE: f32 = 0.1;

/// Turns an ordinary blade into needles.
pub(super) fn needles(leaf: &Leaf, blade: OrganType) -> OrganType {
    OrganType {
        mesher: Mesher::Foliage(FoliageMesher::needles(leaf)).into(),
        morphology: Box::new(Needles { supply_power: leaf.blade.supply_power }),
        max_bend_deg: 0.0,
        turning: Turning::Never,
        sag: None,
        ..blade
    }
}

struct Needles {
    supply_power: f32,
}

impl Morphology for Needles {
    /// The width is a needle's length, and the tip's radius that of the sleeve on which they stand.
    fn size(&self, growth: &Growth) -> Size {
        let (full, shoot) = (growth.expansion.full_size, growth.parent);
        let share = growth.usual_share() * powf(growth.fed_share(), self.supply_power);
        Size {
            length_m: if growth.usual_share() < HIDDEN_SHARE {
                0.0
            } else {
                shoot.length_m * (1.0 - FoliageMesher::BARE_SHARE)
            },
            tip_radius_m: SLEEVE_RADII * shoot.radius_m + SLEEVE_M,
            width_m: full.width_m * share.sqrt(),
            area_m2: full.area_m2 * share,
            ..full
        }
    }

    fn rest(&self, _: &Stance) -> Quat {
        Quat::IDENTITY
    }
}

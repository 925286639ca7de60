//! A tendril. It is drawn once it has coiled: round a support, or else in the air.

use crownshy_config::{Models, Species, species::Sink};
use glam::Quat;

use super::traits::{Morphology, OrganType, Steering, Turning};
use crate::{
    physiology::{allometry::Growth, course::Course, posture::Stance},
    plant::{OrganKind, Size},
    shapes::{Mesher, TendrilMesher},
};

/// Of one that has found nothing: its stalk and its coil, as shares of its length, and its arch.
const FREE_SHARES: [f32; 2] = [0.6, 0.05];
const FREE_ARCH_RAD: f32 = 0.7;
/// It is a thread, and may bend square to give way.
const BEND_DEG: f32 = 90.0;

pub(super) fn tendril(species: &Species, _: &Models) -> OrganType {
    let coiling_cd = species.tendrils.clone().unwrap_or_default().coiling_cd;
    OrganType {
        sink: Sink {
            delay_cd: 0.5 * coiling_cd,
            duration_cd: 0.5 * coiling_cd,
            ..species.leaves.petiole.sink.clone()
        },
        max_bend_deg: BEND_DEG,
        steering: Steering::Grasps,
        turning: Turning::Never,
        ..OrganType::new(OrganKind::Tendril, Mesher::Tendril(TendrilMesher::new()), Tendril, species)
            .part_of(&species.leaves)
    }
}

struct Tendril;

impl Morphology for Tendril {
    /// Its openness says whether it holds something.
    fn size(&self, growth: &Growth) -> Size {
        let full = growth.expansion.full_size;
        match (growth.now, growth.course) {
            (Some(now), _) => now,
            _ if growth.grown_share < 1.0 => Size::default(),
            (_, Course::Grip(grip)) => {
                Size { width_m: grip.stalk_m, tip_radius_m: grip.coil_m, openness: 1.0, ..full }
            }
            _ => {
                let [width_m, tip_radius_m] = FREE_SHARES.map(|share| share * full.length_m);
                Size { width_m, tip_radius_m, arch_rad: FREE_ARCH_RAD, ..full }
            }
        }
    }

    fn rest(&self, stance: &Stance) -> Quat {
        match stance.course {
            Course::Grip(grip) => stance.turn_to(grip.rotation),
            _ => stance.sideways(1.0),
        }
    }
}

//! A straight segment of a root.

use crownshy_base::maths::powf;
use crownshy_config::{Models, Species, species::Sink};
use glam::Quat;

use super::traits::{Colours, Morphology, OrganType, Store, Turning};
use crate::{
    physiology::{
        allometry::{FullMass, Growth},
        posture::{Aim, Stance, leaning},
    },
    plant::{Habit, OrganKind, Size},
    shapes::{Mesher, SpindleMesher},
};

/// A tip goes on through lean days: it takes its length as a stem does, and is only thinner.
const SUPPLY_POWER: f32 = 0.02;
/// A root starts no thinner than this, unless it never gets thicker.
const YOUNG_RADIUS_M: f32 = 5e-4;
const SHORTEST_M: f32 = 2e-3;

pub(super) fn root(species: &Species, _: &Models) -> OrganType {
    let roots = &species.roots;
    OrganType {
        sink: Sink { duration_cd: roots.segment_cd, ..Sink::default() },
        full_mass: FullMass::Cylinder { density_g_cm3: roots.density_g_cm3 },
        colours: Colours::new(roots.colour, roots.colour.mix(species.stem.ripe_colour, 0.5)),
        max_bend_deg: roots.max_bend_deg,

        store: Some(Store::FineRoots),
        turning: Turning::WhileGrowing,
        extends_axis: true,
        ..OrganType::new(OrganKind::Root, Mesher::Spindle(SpindleMesher::root()), Root, species)
    }
}

struct Root;

impl Morphology for Root {
    /// It thickens with its mass, up to its full radius.
    fn size(&self, growth: &Growth) -> Size {
        let full = &growth.expansion.full_size;
        let length_m = full.length_m * growth.usual_share() * powf(growth.fed_share(), SUPPLY_POWER);
        let girth_share = ((growth.mass.total_g() / growth.expansion.full_g) as f32)
            .sqrt()
            .max(YOUNG_RADIUS_M / full.radius_m)
            .min(1.0);
        Size {
            length_m: length_m.max(SHORTEST_M),
            radius_m: full.radius_m * girth_share,
            tip_radius_m: full.tip_radius_m * girth_share,
            ..*full
        }
    }

    /// Its habit is its heading in the world.
    fn rest(&self, stance: &Stance) -> Quat {
        stance.turn_to(leaning(stance.organ.habit.turn_rad, stance.organ.habit.slope_rad))
    }

    fn habit(&self, aim: &Aim) -> Habit {
        Aim::leaning_to(aim.chord)
    }
}

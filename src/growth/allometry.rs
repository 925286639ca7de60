//! From age to demand, and from mass to size.

use std::f32::consts::PI;

use glam::FloatExt;

use super::{Biomass, OrganKind, Role, form::Size, organ::Expansion};
use crate::config::{
    Species,
    species::{FruitShape, Sink},
};

const CM3_PER_M3: f32 = 1e6;
pub(super) const CM2_PER_M2: f32 = 1e4;
const SHORTEST_STALK_M: f32 = 1e-3;
const THINNEST_STALK_M: f32 = 2e-4;
/// A blade, flower or fruit stays inside its bud until it is this long, or half its full length.
const BUD_LENGTH_M: f32 = 6e-3;
/// A sheath holds the leaves above it from the start, so it is never thinner than this share of its radius.
const YOUNG_SHEATH_SHARE: f32 = 0.7;

impl Sink {
    /// The share of its full mass that an organ has asked for by an age: the beta growth function
    /// of Yin, Goudriaan, Lantinga, Vos and Spiertz (2003).
    pub(super) fn share_by(&self, age_cd: f64) -> f64 {
        let time = age_cd / self.duration_cd;
        if time <= 0.0 || time >= 1.0 {
            return time.clamp(0.0, 1.0);
        }
        let power = 1.0 / (1.0 - self.peak_share);
        (1.0 + (1.0 - time) * power) * time.powf(power)
    }

    pub(super) fn share_between(&self, from_cd: f64, to_cd: f64) -> f64 {
        (self.share_by(to_cd) - self.share_by(from_cd)).max(0.0)
    }
}

pub(super) fn stalk_mass_g(length_m: f32, section_m2: f32, density_g_cm3: f32) -> f64 {
    f64::from(length_m * section_m2 * CM3_PER_M3 * density_g_cm3)
}

/// The mass of a well-fed organ of this size, without wood or seeds.
pub(super) fn full_mass_g(role: Role, size: &Size, rank: u32, species: &Species) -> f64 {
    let stalk =
        |density_g_cm3| stalk_mass_g(size.length_m, PI * size.radius_m * size.radius_m, density_g_cm3);
    match role {
        Role::Hypocotyl | Role::Internode | Role::Sheath | Role::Peduncle => {
            stalk(species.stem.density_g_cm3)
        }
        Role::Petiole(leaf) | Role::Rachis(leaf) => stalk(leaf.of(species).petiole.density_g_cm3),
        Role::Blade(leaf) => {
            f64::from(size.area_m2 * CM2_PER_M2 / leaf.of(species).blade.specific_area_cm2_g.at(rank))
        }
        Role::Flower => species.flowers.mass_g,
        Role::Tassel => species.tassel.as_ref().map_or(0.0, |tassel| tassel.mass_g),
        Role::Fruit => species.fruits.wall_mass_g,
    }
}

pub(super) fn smoothstep(from: f32, to: f32, value: f32) -> f32 {
    let share = ((value - from) / (to - from)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// The size that a mass gives an organ which is `grown_share` of the way through its expansion,
/// on a plant at the `bloom` of `Clock::bloom`.
pub(super) fn size_of(
    role: Role,
    expansion: &Expansion,
    mass: &Biomass,
    (grown_share, bloom): (f32, f32),
    species: &Species,
) -> Size {
    let full = &expansion.full_size;
    let share = (mass.expanded_g / expansion.full_g) as f32;
    let scaled = |scale: f32, openness| Size {
        length_m: full.length_m * scale,
        radius_m: full.radius_m * scale,
        openness,
        ..*full
    };
    match role {
        Role::Blade(_) => {
            let (openness, young_arch_share) = match role.is_sheathed_blade(species) {
                true => (smoothstep(0.3, 0.95, grown_share), 0.1),
                false => (smoothstep(0.1, 0.65, grown_share), 0.3),
            };
            Size {
                width_m: full.width_m * share.sqrt(),
                area_m2: full.area_m2 * share,
                arch_rad: full.arch_rad * young_arch_share.lerp(1.0, openness),
                ..scaled(share.sqrt(), openness)
            }
        }
        Role::Flower => scaled(share.sqrt(), smoothstep(0.6, 1.0, grown_share)),
        Role::Tassel => scaled(share.sqrt(), bloom.min(1.0)),
        Role::Fruit if species.fruits.shape == FruitShape::Pod => {
            let seeds_g = f64::from(species.fruits.seeds) * species.fruits.seed_mass_g;
            scaled(share.sqrt(), (mass.filled_g / seeds_g).sqrt().min(1.0) as f32)
        }
        Role::Fruit => scaled(
            share.cbrt(),
            if species.fruits.shape.is_inflorescence() { bloom } else { grown_share.min(1.0) },
        ),
        _ => {
            let (least_length_m, least_radius_m) = match role {
                Role::Sheath => (full.radius_m.min(full.length_m), YOUNG_SHEATH_SHARE * full.radius_m),
                _ => (0.0, 0.0),
            };
            // A young stalk is stout. Whatever length leaves of the volume goes to the radius.
            let length_power = if matches!(role, Role::Rachis(_)) { 0.5 } else { 0.7 };
            let length_m =
                (full.length_m * share.powf(length_power)).max(least_length_m).max(SHORTEST_STALK_M);
            let volume_share = ((mass.expanded_g + mass.filled_g) / expansion.full_g) as f32;
            let radius_m = full.radius_m * (volume_share * full.length_m / length_m).sqrt();
            let [in_flower_rad, ripe_rad] = species.flowers.peduncle_arch_deg.map(f32::to_radians);
            let bowed_rad = (in_flower_rad * bloom.min(1.0)).lerp(ripe_rad, (bloom - 1.0).max(0.0));
            Size {
                length_m,
                radius_m: radius_m.max(least_radius_m).max(THINNEST_STALK_M),
                arch_rad: if role == Role::Peduncle { bowed_rad } else { full.arch_rad },
                ..*full
            }
        }
    }
}

/// Whether an organ of this size has left its bud, and so needs a place.
pub(super) fn has_emerged(kind: OrganKind, size: &Size, full: &Size) -> bool {
    kind.is_stalk() || size.length_m >= BUD_LENGTH_M.min(0.5 * full.length_m)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sink_rises_from_nothing_to_all_and_is_steepest_at_its_peak() {
        for peak_share in [0.1, 0.5, 0.85] {
            let sink = Sink { duration_cd: 200.0, peak_share, ..Sink::default() };
            let steps: Vec<f64> =
                (-10..210).map(|cd| sink.share_between(cd.into(), (cd + 1).into())).collect();
            assert!((steps.iter().sum::<f64>() - 1.0).abs() < 1e-12);
            let steepest = (0..steps.len()).max_by(|&a, &b| steps[a].total_cmp(&steps[b])).unwrap();
            assert!((steepest as f64 - 10.0 - 200.0 * peak_share).abs() <= 1.0);
        }
    }

    #[test]
    fn a_stalk_has_the_volume_of_its_mass() {
        let species = Species::default();
        let full_size = Size { length_m: 0.08, radius_m: 0.002, ..Size::default() };
        let full_g = full_mass_g(Role::Internode, &full_size, 0, &species);
        let expansion = Expansion { full_size, full_g, clock_cd: 0.0 };
        for (expanded, filled) in [(0.05, 0.0), (0.5, 0.1), (1.0, 6.0)] {
            let mass =
                Biomass { expanded_g: expanded * full_g, filled_g: filled * full_g, ..Biomass::default() };
            let size = size_of(Role::Internode, &expansion, &mass, (1.0, 0.0), &species);
            assert!((full_mass_g(Role::Internode, &size, 0, &species) / mass.total_g() - 1.0).abs() < 1e-4);
        }
    }
}

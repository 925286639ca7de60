//! The quick light model: each plant as one even crown.

use std::f32::consts::PI;

use crownshy_config::Scene;
use crownshy_space::{
    geometry::Aabb,
    light::{
        Shadow, Transfer, beer_lambert,
        beer_lambert::{Capture, Crown},
        tracer::Surroundings,
    },
};
use glam::{Vec2, Vec3, Vec3A, Vec3Swizzles};

use super::{Foliage, Part, optics};
use crate::plant::Plant;

/// Light also comes in from the side, so a crown draws on ground beyond its edge, by this share of its depth.
const SIDE_LIGHT_SHARE: f32 = 0.2;
/// Turns a crown's brighter side into a lean of the light.
const SHADE_LEAN: f32 = 3.0;

/// The one-sided area of an organ that makes sugar, and 0 for any other.
fn green_m2(plant: &Plant, Part { organ, form, mesher, .. }: &Part) -> f32 {
    let has_green_stalks = plant.species.photosynthesis.other_organs_share > 0.0;
    match organ.kind {
        kind if kind.is_lamina() => form.size.area_m2 * mesher.0.opaque_share(),
        kind if has_green_stalks && kind.is_green() => PI * form.size.radius_m * form.size.length_m,
        _ => 0.0,
    }
}

/// The cylinder over which a plant's leaf area has the same spread as in its blades.
fn crown((plant, parts): &Foliage) -> Option<Crown> {
    let (mut leaf_m2, mut sum, mut sum_of_squares, mut bounds) = (0.0, Vec2::ZERO, 0.0, Aabb::EMPTY);
    for (area_m2, blade) in
        parts.iter().map(|part| (green_m2(plant, part), part.bounds)).filter(|part| part.0 > 0.0)
    {
        let offset_m = (blade.centre() - plant.position_m).xz();
        leaf_m2 += area_m2;
        sum += offset_m * area_m2;
        sum_of_squares += (offset_m.length_squared() + blade.size().xz().length_squared() / 12.0) * area_m2;
        bounds = bounds.union(blade);
    }
    (leaf_m2 > 0.0).then(|| {
        let (centre_m, depth_m) = (sum / leaf_m2, bounds.size().y.max(1e-3));
        let variance_m2 = (sum_of_squares / leaf_m2 - centre_m.length_squared()).max(0.0);
        Crown {
            centre_m: plant.position_m.xz() + centre_m,
            radius_m: (2.0 * variance_m2).sqrt() + SIDE_LIGHT_SHARE * depth_m,
            bottom_m: bounds.min.y,
            top_m: bounds.min.y + depth_m,
            shade_m2: leaf_m2 * plant.species.photosynthesis.extinction_coefficient,
        }
    })
}

/// The organs share what their crown catches, each by its area and the light at its height.
fn share_out(
    (plant, parts): &Foliage,
    crown: &Crown,
    capture: &Capture,
    bare: &Surroundings,
) -> Vec<Transfer> {
    let gap_share = |part: &Part| crown.gap_share_at(part.bounds.centre().y, capture).max(f32::EPSILON);
    let lit_m2: f32 = parts.iter().map(|part| green_m2(plant, part) * gap_share(part)).sum();
    let lean = bare.suns.map_or(Vec3A::Y, |suns| suns.iter().sum::<Vec3A>().normalize_or(Vec3A::Y)).xz()
        + capture.brighter_side * SHADE_LEAN;
    let of_part = |part: &Part| {
        let ground_m2 = capture.ground_m2 * green_m2(plant, part) * gap_share(part) / lit_m2;
        let (organ, towards_light) =
            ((part.area_m2, &optics(plant, part.organ)), Vec3::new(lean.x, 1.0, lean.y));
        beer_lambert::transfer(organ, ground_m2, gap_share(part), towards_light, bare.lamps.spectrum())
    };
    parts.iter().map(of_part).collect()
}

/// For each part, by plant.
pub(super) fn transfers(foliage: &[&Foliage], scene: &Scene, bare: &Surroundings) -> (Vec<Transfer>, Shadow) {
    let crowns: Vec<Option<Crown>> = foliage.iter().copied().map(crown).collect();
    let captures = beer_lambert::captures(&Vec::from_iter(crowns.iter().flatten().copied()), scene.period_m);
    let mut in_turn = captures.iter();
    let of_plant = |(plant, crown): (&Foliage, &Option<Crown>)| match crown
        .and_then(|crown| Some((crown, in_turn.next()?)))
    {
        Some((crown, capture)) => share_out(plant, &crown, capture, bare),
        None => vec![Transfer::default(); plant.1.len()],
    };
    (foliage.iter().copied().zip(&crowns).flat_map(of_plant).collect(), beer_lambert::shadow(&captures))
}

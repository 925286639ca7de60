//! The quick light model: each plant as one even crown.

use std::f32::consts::PI;

use crownshy_space::{
    geometry::Aabb,
    light::{Catch, Daylight, Exposure, MOMENTS, beer_lambert, beer_lambert::Crown},
};
use glam::{Vec2, Vec3, Vec3Swizzles};

use super::{Foliage, Light, Lit, Parts};
use crate::{
    giving_way::Solver,
    plant::{Form, Plant},
};

/// Light also comes in from the side, so a crown draws on ground beyond its edge, by this share of its depth.
const SIDE_LIGHT_SHARE: f32 = 0.2;
/// Turns a crown's brighter side into a lean of the light.
const SHADE_LEAN: f32 = 3.0;
const TILE_COLUMNS: u32 = 144;

/// The one-sided area and the box of each drawn organ that makes sugar, or `None` for any other.
fn blades<'a>(
    plant: &Plant,
    parts: &'a [Parts],
    solver: &'a Solver,
) -> impl Iterator<Item = Option<(f32, Aabb)>> + Clone + use<'a> {
    let has_green_stalks = plant.species.photosynthesis.other_organs_share > 0.0;
    parts.iter().map(move |(organ, Form { size, .. }, _, mesher)| {
        let area_m2 = match organ.kind {
            kind if kind.is_lamina() => size.area_m2 * mesher.0.opaque_share(),
            kind => (has_green_stalks && kind.is_green()).then_some(PI * size.radius_m * size.length_m)?,
        };
        Some((area_m2, solver.body(organ.id)?.bounds))
    })
}

/// The cylinder over which a plant's leaf area has the same spread as in its blades.
fn crown(plant: &Plant, parts: &[Parts], solver: &Solver) -> Option<Crown> {
    let (mut leaf_m2, mut sum, mut sum_of_squares, mut bounds) = (0.0, Vec2::ZERO, 0.0, Aabb::EMPTY);
    for (area_m2, blade) in blades(plant, parts, solver).flatten() {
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

pub(super) fn light(
    foliage: &[Foliage],
    solver: &Solver,
    daylight: &Daylight,
    period_m: Option<Vec2>,
) -> Light {
    let crowns: Vec<_> = foliage.iter().map(|(plant, parts, _)| crown(plant, parts, solver)).collect();
    let captures = beer_lambert::captures(&crowns, period_m);
    let noon_sun = daylight.moments[MOMENTS / 2].towards_sun;
    let of_plant = |(plant, parts, _): &Foliage| {
        let index = plant.index as usize;
        let (capture, k) = (&captures[index], plant.species.photosynthesis.extinction_coefficient);
        let Some(crown) = crowns[index] else { return Vec::new() };
        let gaps = blades(plant, parts, solver).map(|blade| {
            blade.map(|(area_m2, bounds)| (area_m2, crown.gap_share_at(bounds.centre().y, capture)))
        });
        // The blades are not spread as evenly as the crown, but together must catch what it does.
        let caught_m2: f32 = gaps.clone().flatten().map(|(area_m2, gap_share)| k * area_m2 * gap_share).sum();
        let scale = capture.ground_m2 / caught_m2.max(f32::MIN_POSITIVE);
        let lean = noon_sun.xz() + capture.brighter_side * SHADE_LEAN;
        let lit = |(area_m2, gap_share): (f32, f32)| {
            let exposure = Exposure::under_gaps(gap_share * scale, k);
            let towards_light = Vec3::new(lean.x, 1.0, lean.y).into();
            Lit { area_m2, exposure: Some(Exposure { towards_light, ..exposure }), days: 1, rounds: 1 }
        };
        gaps.map(|gap| gap.map(lit)).collect()
    };
    // Each crown is sampled by itself, so together they must be held to what the tile as a whole catches.
    let catch = |period_m| Catch {
        intercepted: beer_lambert::caught_share(&crowns, period_m, TILE_COLUMNS),
        ..Catch::default()
    };
    Light {
        unscreened_shares: vec![1.0; foliage.len()],
        organs: foliage.iter().map(of_plant).collect(),
        from_sky: period_m.map(|period_m| (catch(period_m), TILE_COLUMNS)),
    }
}

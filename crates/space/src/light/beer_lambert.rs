//! The quick light model. Each crown is an upright cylinder of evenly spread leaves, and light
//! falls straight down through all the crowns over a point by the Beer-Lambert law.

use std::f32::consts::PI;

use crownshy_base::maths::{exp, exp_m1};
use glam::{Vec2, Vec3A, Vec3Swizzles};
use rayon::prelude::*;

use crate::{
    collision::{Octree, tile_shifts},
    geometry::Aabb,
};

const COLUMNS: usize = 48;
const STRATA: usize = 4;
const GOLDEN_ANGLE: f32 = 2.399_963;

#[derive(Clone, Copy, Debug)]
pub struct Crown {
    /// The (x, z) of its axis.
    pub centre_m: Vec2,
    pub radius_m: f32,
    pub bottom_m: f32,
    pub top_m: f32,
    /// Leaf area times the extinction coefficient.
    pub shade_m2: f32,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Capture {
    /// The area of open ground that gets as much light as the crown catches.
    pub ground_m2: f32,
    /// The mean share of the light that gets down to each stratum, from the top.
    gap_shares: [f32; STRATA],
    /// Points to the crown's brighter side, and is longer the more lopsided the light is.
    pub brighter_side: Vec2,
}

impl Crown {
    fn bounds(&self) -> Aabb {
        let (low, high) = (self.centre_m - self.radius_m, self.centre_m + self.radius_m);
        Aabb { min: Vec3A::new(low.x, 0.0, low.y), max: Vec3A::new(high.x, 0.0, high.y) }
    }

    fn optical_depth(&self) -> f32 {
        self.shade_m2 / (PI * self.radius_m * self.radius_m)
    }

    fn share_above(&self, height_m: f32) -> f32 {
        ((self.top_m - height_m) / (self.top_m - self.bottom_m)).clamp(0.0, 1.0)
    }

    /// The share of the light that gets down to a height in the crown.
    pub fn gap_share_at(&self, height_m: f32, capture: &Capture) -> f32 {
        capture.gap_shares[((self.share_above(height_m) * STRATA as f32) as usize).min(STRATA - 1)]
    }

    fn capture(&self, neighbours: &[Self]) -> Capture {
        let heights: [f32; STRATA + 1] =
            std::array::from_fn(|i| self.top_m - (self.top_m - self.bottom_m) * i as f32 / STRATA as f32);
        let depths_of =
            |crown: &Self| heights.map(|height| crown.optical_depth() * crown.share_above(height));
        let neighbours: Vec<_> = neighbours.iter().map(|crown| (crown, depths_of(crown))).collect();
        let (mut light, mut side, mut gap_shares) = (0.0, Vec2::ZERO, [0.0; STRATA]);
        for column in 0..COLUMNS {
            // Opposite pairs, so that an even light has no brighter side.
            let pair = (column / 2) as f32;
            let turn = pair * GOLDEN_ANGLE + PI * (column % 2) as f32;
            let offset = Vec2::from_angle(turn) * ((pair + 0.5) / (COLUMNS / 2) as f32).sqrt();
            let point = self.centre_m + offset * self.radius_m;
            let mut depths = [0.0; STRATA + 1];
            for (crown, added) in &neighbours {
                if crown.centre_m.distance_squared(point) <= crown.radius_m * crown.radius_m {
                    depths.iter_mut().zip(added).for_each(|(depth, added)| *depth += added);
                }
            }
            let mean_in = |stratum: &[f32]| {
                let thickness = (stratum[1] - stratum[0]).max(1e-6);
                exp(-stratum[0]) * -exp_m1(-thickness) / thickness
            };
            for (stratum, gap_share) in depths.windows(2).zip(&mut gap_shares) {
                let mean = mean_in(stratum);
                *gap_share += mean / COLUMNS as f32;
                light += mean / STRATA as f32;
                side += offset * mean / STRATA as f32;
            }
        }
        Capture {
            ground_m2: self.shade_m2 * light / COLUMNS as f32,
            gap_shares,
            brighter_side: side / light.max(f32::MIN_POSITIVE),
        }
    }
}

/// What each crown catches. A plant without leaves has no crown.
pub fn captures(crowns: &[Option<Crown>], period_m: Option<Vec2>) -> Vec<Capture> {
    let mut index = Octree::default();
    for (key, crown) in (0..).zip(crowns) {
        if let Some(crown) = crown {
            index.set(key, crown.bounds());
        }
    }
    let capture = |crown: &Crown| {
        let mut neighbours = Vec::new();
        for shift in tile_shifts(period_m, &index.bounds(), &crown.bounds()) {
            index.search(&crown.bounds().shifted(-shift), &mut |key, _| {
                neighbours.extend(
                    crowns[key as usize]
                        .map(|other| Crown { centre_m: other.centre_m + shift.xz(), ..other }),
                );
            });
        }
        crown.capture(&neighbours)
    };
    crowns.par_iter().map(|crown| crown.as_ref().map(capture).unwrap_or_default()).collect()
}

/// The share of an endless field's light that its crowns catch, from `columns` places in the tile.
pub fn caught_share(crowns: &[Option<Crown>], period_m: Vec2, columns: u32) -> f64 {
    let caught = |column: u32| {
        let place = Vec2::new(
            (column as f32 + 0.5) / columns as f32,
            (column as f32 * GOLDEN_ANGLE / (2.0 * PI)).fract(),
        );
        let point = Vec3A::new(place.x * period_m.x, 0.0, place.y * period_m.y);
        let depth_in = |crown: &Crown| {
            let copies = tile_shifts(Some(period_m), &crown.bounds(), &Aabb::around([point]));
            let over =
                copies.filter(|&shift| crown.centre_m.distance((point - shift).xz()) <= crown.radius_m);
            over.count() as f32 * crown.optical_depth()
        };
        1.0 - exp(f64::from(-crowns.iter().flatten().map(depth_in).sum::<f32>()))
    };
    (0..columns).map(caught).sum::<f64>() / f64::from(columns)
}

#[cfg(test)]
mod tests {
    use super::*;

    const CROWN: Crown =
        Crown { centre_m: Vec2::ZERO, radius_m: 0.3, bottom_m: 0.1, top_m: 0.6, shade_m2: 0.2 };

    #[test]
    fn a_lone_crown_follows_the_law_exactly() {
        let disc_m2 = PI * 0.09;
        let capture = captures(&[Some(CROWN), None], None);
        assert!((capture[0].ground_m2 - disc_m2 * (1.0 - exp(-0.2 / disc_m2))).abs() < 1e-5);
        assert!(capture[0].brighter_side.length() < 1e-5);
        assert_eq!(capture[1].ground_m2, 0.0);
    }

    #[test]
    fn an_endless_stand_is_an_even_canopy() {
        for side_m in [0.12_f32, 0.17, 0.25] {
            let ground_m2 = side_m * side_m;
            let crown = Crown { shade_m2: 2.0 * ground_m2, ..CROWN };
            let share = captures(&[Some(crown)], Some(Vec2::splat(side_m)))[0].ground_m2 / ground_m2;
            assert!((share - (1.0 - exp(-2.0_f32))).abs() < 0.03, "{share} at {side_m} m");
        }
    }

    #[test]
    fn a_tall_neighbour_shades_and_is_not_shaded() {
        let tall = Crown { centre_m: Vec2::new(0.3, 0.0), bottom_m: 1.0, top_m: 2.0, ..CROWN };
        let (alone, both) = (captures(&[Some(CROWN)], None), captures(&[Some(CROWN), Some(tall)], None));
        assert!(both[0].ground_m2 < 0.9 * alone[0].ground_m2 && both[0].brighter_side.x < -0.02);
        assert!((both[1].ground_m2 - alone[0].ground_m2).abs() < 1e-5);
    }
}

//! The quick light model. Each crown is an upright cylinder of evenly spread leaves, and light falls straight
//! down through all the crowns over a point by the Beer-Lambert law. They share each column's light, and so can take no more.

use std::{array::from_fn, f32::consts::PI};

use crownshy_base::maths::{exp, exp_m1, powf};
use glam::{FloatExt, IVec2, Vec2, Vec3, Vec4};

use super::{
    SUN_POSITIONS, Shadow, Transfer,
    bands::{BandOptics, NEAR_INFRARED, Spectrum},
    lattice::Lattice,
};
use crate::geometry::Aabb;

/// The columns of light through a usual crown, and the most through any.
const COLUMNS: [f32; 2] = [69.0, 4000.0];
const STRATA: usize = 4;
/// Each column is cut into so many, between its lowest crown and its highest.
const LAYERS: usize = 8;
/// Leaves scatter far red onwards, so it fades with depth by this power of what PAR does (Goudriaan 1977).
const FAR_RED_POWER: f32 = 0.45;
/// Of the near infrared that a canopy intercepts, it absorbs about the first share and passes on the second.
const NEAR_INFRARED_SHARES: [f32; 2] = [0.45, 0.2];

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

/// A crown in one column.
struct Part {
    column: u64,
    crown: usize,
    /// From the crown's axis, in its radii.
    offset: Vec2,
    optical_depth: f32,
    /// Of the crown's columns.
    share: f32,
}

impl Crown {
    fn share_above(&self, height_m: f32) -> f32 {
        ((self.top_m - height_m) / (self.top_m - self.bottom_m)).clamp(0.0, 1.0)
    }

    /// The share of the light that gets down to a height in the crown.
    pub fn gap_share_at(&self, height_m: f32, capture: &Capture) -> f32 {
        capture.gap_shares[((self.share_above(height_m) * STRATA as f32) as usize).min(STRATA - 1)]
    }

    /// It has at least the column nearest to its axis. However many it has, they hold all its leaves.
    fn parts(&self, crown: usize, lattice: &Lattice) -> impl Iterator<Item = Part> {
        let (centre, radii) =
            ((self.centre_m - lattice.origin_m) / lattice.cell_m, self.radius_m / lattice.cell_m);
        let (low, high) = ((centre - radii).round().as_ivec2(), (centre + radii).round().as_ivec2());
        let points = (low.x..=high.x).flat_map(|x| (low.y..=high.y).map(move |z| IVec2::new(x, z)));
        let inside: Vec<_> = points
            .map(|point| (point, (point.as_vec2() - centre) / radii))
            .filter(|(point, offset)| offset.length_squared() <= 1.0 || point.as_vec2() == centre.round())
            .collect();
        let share = (inside.len() as f32).recip();
        let middle = inside.iter().map(|point| point.1).sum::<Vec2>() * share;
        let optical_depth = self.shade_m2 * share / lattice.cell_m2();
        inside.into_iter().map(move |(point, offset)| Part {
            column: lattice.key(point),
            crown,
            offset: offset - middle,
            optical_depth,
            share,
        })
    }
}

/// Adds what each crown takes from one column.
fn share_column(parts: &[Part], crowns: &[Crown], cell_m2: f32, captures: &mut [Capture]) {
    let top_m = parts.iter().map(|part| crowns[part.crown].top_m).fold(f32::MIN, f32::max);
    let bottom_m = parts.iter().map(|part| crowns[part.crown].bottom_m).fold(f32::MAX, f32::min);
    let edges_m: [f32; LAYERS + 1] = from_fn(|edge| top_m.lerp(bottom_m, edge as f32 / LAYERS as f32));
    let depths_of =
        |part: &Part| edges_m.map(|edge_m| part.optical_depth * crowns[part.crown].share_above(edge_m));
    let depths =
        parts.iter().map(depths_of).fold([0.0; LAYERS + 1], |sum, own| from_fn(|edge| sum[edge] + own[edge]));
    let mean_gaps: [f32; LAYERS] = from_fn(|layer| {
        let thickness = (depths[layer + 1] - depths[layer]).max(1e-6);
        exp(-depths[layer]) * -exp_m1(-thickness) / thickness
    });
    for part in parts {
        let (own, crown, capture) = (depths_of(part), &crowns[part.crown], &mut captures[part.crown]);
        let caught_m2 =
            cell_m2 * (0..LAYERS).map(|layer| (own[layer + 1] - own[layer]) * mean_gaps[layer]).sum::<f32>();
        capture.ground_m2 += caught_m2;
        capture.brighter_side += part.offset * caught_m2;
        for (stratum, gap_share) in capture.gap_shares.iter_mut().enumerate() {
            let height_m = crown.top_m.lerp(crown.bottom_m, (stratum as f32 + 0.5) / STRATA as f32);
            let layers_above = ((top_m - height_m) / (top_m - bottom_m) * LAYERS as f32 - 0.5).max(0.0);
            let [above, below] = [0, 1].map(|more| mean_gaps[(layers_above as usize + more).min(LAYERS - 1)]);
            *gap_share += part.share * above.lerp(below, layers_above.fract());
        }
    }
}

/// What each crown catches.
pub fn captures(crowns: &[Crown], period_m: Option<Vec2>) -> Vec<Capture> {
    let mut discs_m2 = Vec::from_iter(crowns.iter().map(|crown| PI * crown.radius_m * crown.radius_m));
    discs_m2.sort_by(f32::total_cmp);
    let Some(largest_m2) = discs_m2.last() else { return Vec::new() };
    let cell_m2 = (discs_m2[discs_m2.len() / 4] / COLUMNS[0]).max(largest_m2 / COLUMNS[1]);
    let reach_m =
        Aabb::around(crowns.iter().map(|crown| crown.centre_m.extend(0.0).into())).size().max_element();
    let lattice = Lattice::new(cell_m2, (crowns[0].centre_m, reach_m), period_m);

    let mut parts =
        Vec::from_iter(crowns.iter().enumerate().flat_map(|(index, crown)| crown.parts(index, &lattice)));
    parts.sort_by_key(|part| part.column);
    let mut captures = vec![Capture::default(); crowns.len()];
    for column in parts.chunk_by(|a, b| a.column == b.column) {
        share_column(column, crowns, lattice.cell_m2(), &mut captures);
    }
    for capture in &mut captures {
        capture.brighter_side /= capture.ground_m2.max(f32::MIN_POSITIVE);
    }
    captures
}

/// For an organ that catches the light of `ground_m2`, where `gap_share` of the light gets down to it.
pub fn transfer(
    (area_m2, optics): (f32, &BandOptics),
    ground_m2: f32,
    gap_share: f32,
    towards_light: Vec3,
    lamps: Spectrum,
) -> Transfer {
    let far_red = powf(gap_share.max(1e-6), FAR_RED_POWER - 1.0);
    let near_infrared = NEAR_INFRARED_SHARES[0] / optics.absorptance()[NEAR_INFRARED];
    let incident_m2 = ground_m2 * Vec4::new(1.0, 1.0, far_red, near_infrared);
    Transfer {
        beams_m2: [ground_m2; SUN_POSITIONS],
        sunlit_m2: [area_m2 * gap_share.min(1.0); SUN_POSITIONS],
        direct_m2: [ground_m2; 3],
        incident_m2: [incident_m2, incident_m2, incident_m2 * lamps],
        open_sky_m2: ground_m2,
        towards_light: [towards_light * ground_m2; 3],
        sampled_share: 1.0,
    }
}

pub fn shadow(captures: &[Capture]) -> Shadow {
    let ground_m2: f32 = captures.iter().map(|capture| capture.ground_m2).sum();
    Shadow { hidden_m2: [ground_m2; 3], scattered_m2: [Vec4::W * NEAR_INFRARED_SHARES[1] * ground_m2; 3] }
}

#[cfg(test)]
mod tests {
    use crownshy_testing::Dice;

    use super::*;

    const CROWN: Crown =
        Crown { centre_m: Vec2::ZERO, radius_m: 0.3, bottom_m: 0.1, top_m: 0.6, shade_m2: 0.2 };

    #[test]
    fn a_lone_crown_follows_the_law() {
        let (disc_m2, capture) = (PI * 0.09, captures(&[CROWN], None)[0]);
        assert!((capture.ground_m2 / (disc_m2 * (1.0 - exp(-0.2 / disc_m2))) - 1.0).abs() < 0.02);
        assert!(capture.brighter_side.length() < 1e-5);
    }

    #[test]
    fn an_endless_stand_is_an_even_canopy() {
        for side_m in [0.12_f32, 0.17, 0.25] {
            let ground_m2 = side_m * side_m;
            let crown = Crown { shade_m2: 2.0 * ground_m2, ..CROWN };
            let share = captures(&[crown], Some(Vec2::splat(side_m)))[0].ground_m2 / ground_m2;
            assert!((share - (1.0 - exp(-2.0_f32))).abs() < 0.03, "{share} at {side_m} m");
        }
    }

    #[test]
    fn a_tall_neighbour_shades_and_is_not_shaded() {
        let tall = Crown { centre_m: Vec2::new(0.3, 0.0), bottom_m: 1.0, top_m: 2.0, ..CROWN };
        let (alone, both) = (captures(&[CROWN], None), captures(&[CROWN, tall], None));
        assert!(both[0].ground_m2 < 0.9 * alone[0].ground_m2 && both[0].brighter_side.x < -0.02);
        assert!((both[1].ground_m2 / alone[0].ground_m2 - 1.0).abs() < 0.02);
    }

    #[test]
    fn no_mixture_of_crowns_takes_more_than_falls_on_its_tile() {
        let mut dice = Dice::new(28);
        for _ in 0..200 {
            let period_m = Vec2::new(dice.between(0.02, 0.6), dice.between(0.02, 0.6));
            let crowns: [Crown; 3] = from_fn(|_| Crown {
                centre_m: period_m * dice.between(-0.5, 0.5),
                radius_m: dice.between(0.005, 0.8),
                top_m: dice.between(0.11, 2.0),
                shade_m2: dice.between(0.0, 3.0),
                ..CROWN
            });
            assert!(
                shadow(&captures(&crowns, Some(period_m))).hidden_m2[0] < 1.0001 * period_m.element_product()
            );
        }
    }
}

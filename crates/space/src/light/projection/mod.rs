//! The transfer of light among organs, by projection. From each direction of the sun and of the sky, parallel
//! lines run to a lattice on the ground. Each brings the light of its cell to the first organ that it meets,
//! so the organs and the soil get just what there is, and a leaf in deep shade is crossed as often as any other.

mod direct;
mod lines;
mod scattering;
mod shades;
mod sky;
#[cfg(test)]
mod tests;

use std::array::from_fn;

use direct::Direct;
use glam::{Vec2, Vec3A, Vec3Swizzles, Vec4Swizzles};
use rayon::prelude::*;
use scattering::{Arrivals, Soil, Views};
pub use shades::Shades;

use super::{
    BySource, LAMPS, SUN, Shadow, Transfer,
    bands::{self, BandOptics, PAR, Spectrum},
    lattice::Lattice,
    tracer::Surroundings,
};
use crate::geometry::Aabb;

/// An organ that so many of the sky's lines cross, on average, can tell how shaded it is.
const TELLING_LINES: f32 = 8.0;

/// No shadow that is traced is longer than this multiple of the height of what casts it.
pub fn longest_shadow_factor(suns: &[Vec3A]) -> f32 {
    suns.iter().fold(sky::direction(0, 0.0).y, |lowest, sun| lowest.min(sun.y)).recip()
}

pub struct Canopy<'a> {
    pub shades: &'a [Shades],
    /// By organ.
    pub optics: &'a [BandOptics],
    pub areas_m2: &'a [f32],
    /// Of PAR.
    pub soil_reflectance: f32,
    pub period_m: Option<Vec2>,
    /// The tile, or in the open the ground that the shadows fall on. It is lit evenly, and scatters to the plants.
    pub ground_m2: f32,
    /// The sky's lines that cross a square metre of any organ.
    pub lines_per_m2: f32,
    /// Turns the sky's directions and moves the lattices, so that what one day misses another finds.
    pub seed: u32,
}

pub struct Projected {
    pub organs: Vec<Transfer>,
    pub shadow: Shadow,
    /// That of the canopy, or more if its shadows did not fit on it.
    pub ground_m2: f32,
    /// All that falls on that.
    pub on_soil_m2: BySource<Spectrum>,
}

impl Canopy<'_> {
    /// `bare` is the scene without its plants, and `bare_shares` the light that it leaves on the ground.
    pub fn project(&self, bare: &Surroundings, mut bare_shares: BySource<Spectrum>) -> Projected {
        let bounds = self.shades.iter().fold(Aabb::EMPTY, |all, some| all.union(some.bounds));
        let bounds = if bounds.is_empty() { Aabb::around([Vec3A::ZERO]) } else { bounds };
        let extent = (bounds.centre().xz(), bounds.size().with_y(bounds.max.y).max_element());
        let lattice = Lattice::new(sky::DIRECTIONS as f32 / self.lines_per_m2, extent, self.period_m);
        let triangles = (bare.has_obstacles() || !bare.lamps.is_empty())
            .then(|| Vec::from_iter(self.shades.iter().flat_map(Shades::triangles)));
        let whole = triangles.as_ref().map(|triangles| {
            bare.with_plants(triangles, self.optics.iter().map(BandOptics::of_par), self.soil_reflectance)
        });

        let (organs, line_m2) = (self.optics.len(), lattice.cell_m2() / sky::DIRECTIONS as f32);
        let (beams, sights) = rayon::join(
            || self.beams(extent, bare),
            || self.sights(lattice, whole.as_ref().map(|whole| (bare, whole))),
        );
        let ((mut sun, views), (sky, open_sky_m2)) = rayon::join(
            || (self.sunlight(&beams), Views::new(&sights, organs)),
            || self.skylight(&sights, line_m2),
        );
        let mut lamps = Direct::none(organs);
        for sight in &sights {
            sun.add_from_obstacles(sight, SUN, line_m2);
            lamps.add_from_obstacles(sight, LAMPS, line_m2);
        }
        if let Some((whole, triangles)) =
            whole.as_ref().zip(triangles.as_ref()).filter(|_| !bare.lamps.is_empty())
        {
            let (hits, on_soil_m2) =
                whole.lamplight_on_plants(triangles, (sky.hidden_m2 / line_m2) as u32, self.seed);
            hits.iter().for_each(|hit| lamps.add(hit.face, hit.light_m2, hit.towards_lamp));
            let on_plants_m2: Spectrum = hits.iter().map(|hit| hit.light_m2).sum();
            // In a tile, rays from the lamps account for all of their light.
            if let Some(on_soil_m2) = on_soil_m2.filter(|_| self.period_m.is_some()) {
                bare_shares[LAMPS] = (on_plants_m2 + on_soil_m2) / self.ground_m2;
            }
            lamps.hidden_m2 = on_plants_m2[PAR] / bare_shares[LAMPS][PAR].max(f32::EPSILON);
        }

        let ground_m2 = self.ground_m2.max(sun.hidden_m2).max(sky.hidden_m2).max(line_m2);
        let soil =
            Soil { reflectance: bands::soil_reflectance(self.soil_reflectance), lines: ground_m2 / line_m2 };
        let mut direct: BySource<Direct> = [sun, sky, lamps];
        let hidden_m2 = direct.each_ref().map(|direct| direct.hidden_m2);
        let through_gaps_m2: BySource<Spectrum> =
            from_fn(|source| bare_shares[source] * (ground_m2 - hidden_m2[source]).max(0.0));
        let scatter = |(source, direct): (usize, &mut Direct)| {
            let first = Arrivals { faces: std::mem::take(&mut direct.faces), soil: through_gaps_m2[source] };
            if source == LAMPS && bare.lamps.is_empty() {
                first
            } else {
                views.scatter(first, self.optics, &soil)
            }
        };
        let all: Vec<Arrivals> = direct.par_iter_mut().enumerate().map(scatter).collect();
        let transfer = |index: usize| {
            let of_beams = |part: usize| {
                from_fn(|position| beams.get(position).map_or(0.0, |beam| beam.organs_m2[index][part]))
            };
            Transfer {
                beams_m2: of_beams(0),
                sunlit_m2: of_beams(1),
                direct_m2: from_fn(|source| direct[source].organs[index].w),
                incident_m2: from_fn(|source| {
                    all[source].faces[2 * index] + all[source].faces[2 * index + 1]
                }),
                open_sky_m2: open_sky_m2[index],
                towards_light: from_fn(|source| direct[source].organs[index].xyz()),
                sampled_share: (self.areas_m2[index] / line_m2 / TELLING_LINES).min(1.0),
            }
        };
        let scattered_m2 = from_fn(|source| all[source].soil - through_gaps_m2[source]);
        Projected {
            organs: (0..organs).into_par_iter().with_min_len(4096).map(transfer).collect(),
            shadow: Shadow { hidden_m2, scattered_m2 },
            ground_m2,
            on_soil_m2: from_fn(|source| all[source].soil),
        }
    }
}

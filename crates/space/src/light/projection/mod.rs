//! The transfer of light among organs, by projection. From each direction of the sun and of the sky, parallel
//! lines run to a lattice on the ground. Each brings the light of its cell to the first organ that it meets,
//! so the organs and the soil get just what there is, and a leaf in deep shade is crossed as often as any other.

mod direct;
mod lines;
mod scattering;
mod sky;
#[cfg(test)]
mod tests;

use std::array::from_fn;

use direct::Direct;
use glam::{Vec2, Vec3A, Vec3Swizzles};
use lines::Quad;
use rayon::prelude::*;
use scattering::{Arrivals, Soil};

use super::{
    BySource, LAMPS, SKY, SUN, Shadow, Transfer,
    bands::{self, BandOptics, PAR, Spectrum},
    lattice::Lattice,
    tracer::Surroundings,
};
use crate::geometry::{Aabb, Triangle};

/// An organ that so many of the sky's lines cross, on average, can tell how shaded it is.
const TELLING_LINES: f32 = 8.0;

/// No shadow that is traced is longer than this multiple of the height of what casts it.
pub fn longest_shadow_factor(suns: &[Vec3A]) -> f32 {
    suns.iter().fold(sky::direction(0, 0.0).y, |lowest, sun| lowest.min(sun.y)).recip()
}

pub struct Canopy<'a> {
    /// Each with the number of its organ.
    pub triangles: &'a [(Triangle, u32)],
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
        let quads: Vec<Quad> = self.triangles.chunks(4).map(Quad::of).collect();
        let bounds =
            self.triangles.iter().fold(Aabb::around([]), |all, (triangle, _)| all.union(triangle.bounds()));
        let bounds = if bounds.is_empty() { Aabb::around([Vec3A::ZERO]) } else { bounds };
        let extent = (bounds.centre().xz(), bounds.size().with_y(bounds.max.y).max_element());
        let lattice = Lattice::new(sky::DIRECTIONS as f32 / self.lines_per_m2, extent, self.period_m);
        let whole = (bare.has_obstacles() || !bare.lamps.is_empty()).then(|| {
            let optics = self.optics.iter().map(BandOptics::of_par);
            bare.with_plants(self.triangles, optics, self.soil_reflectance)
        });

        let organs = self.optics.len();
        let mut direct = Direct {
            organs: vec![Transfer::default(); organs],
            faces: from_fn(|_| vec![Spectrum::ZERO; 2 * organs]),
            hidden_m2: [0.0; 3],
        };
        self.add_sun(&mut direct, &quads, extent, bare);
        let views = self.add_sky(&mut direct, &quads, lattice, whole.as_ref().map(|whole| (bare, whole)));
        let line_m2 = lattice.cell_m2() / sky::DIRECTIONS as f32;
        if let Some(whole) = whole.as_ref().filter(|_| !bare.lamps.is_empty()) {
            let wanted_hits = (direct.hidden_m2[SKY] / line_m2) as u32;
            let (hits, on_soil_m2) = whole.lamplight_on_plants(self.triangles, wanted_hits, self.seed);
            hits.iter().for_each(|hit| direct.add(LAMPS, hit.face, hit.light_m2, hit.towards_lamp.into()));
            let on_plants_m2: Spectrum = hits.iter().map(|hit| hit.light_m2).sum();
            // In a tile, rays from the lamps account for all of their light.
            if let Some(on_soil_m2) = on_soil_m2.filter(|_| self.period_m.is_some()) {
                bare_shares[LAMPS] = (on_plants_m2 + on_soil_m2) / self.ground_m2;
            }
            direct.hidden_m2[LAMPS] = on_plants_m2[PAR] / bare_shares[LAMPS][PAR].max(f32::EPSILON);
        }

        let ground_m2 = self.ground_m2.max(direct.hidden_m2[SUN]).max(direct.hidden_m2[SKY]).max(line_m2);
        let soil =
            Soil { reflectance: bands::soil_reflectance(self.soil_reflectance), lines: ground_m2 / line_m2 };

        let through_gaps_m2: BySource<Spectrum> =
            from_fn(|source| bare_shares[source] * (ground_m2 - direct.hidden_m2[source]).max(0.0));
        let Direct { mut organs, faces, hidden_m2 } = direct;
        let scatter = |(source, faces): (usize, Vec<Spectrum>)| {
            let first = Arrivals { faces, soil: through_gaps_m2[source] };
            if source == LAMPS && bare.lamps.is_empty() {
                first
            } else {
                views.scatter(first, self.optics, &soil)
            }
        };
        let all: Vec<Arrivals> = faces.into_par_iter().enumerate().map(scatter).collect();
        for (index, organ) in organs.iter_mut().enumerate() {
            organ.incident_m2 =
                from_fn(|source| all[source].faces[2 * index] + all[source].faces[2 * index + 1]);
            organ.sampled_share = (self.areas_m2[index] / line_m2 / TELLING_LINES).min(1.0);
        }
        let scattered_m2 = from_fn(|source| all[source].soil - through_gaps_m2[source]);
        Projected {
            organs,
            shadow: Shadow { hidden_m2, scattered_m2 },
            ground_m2,
            on_soil_m2: from_fn(|source| all[source].soil),
        }
    }
}

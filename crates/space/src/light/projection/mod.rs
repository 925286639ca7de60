//! The transfer of light among organs, by projection. From each direction of the sun and of the sky, parallel
//! lines run to a lattice on the ground. Each brings the light of its cell to the first organ that it meets,
//! so the organs and the soil get just what there is, and a leaf in deep shade is crossed as often as any other.

mod lines;
mod scattering;
mod sky;
#[cfg(test)]
mod tests;

use std::{array::from_fn, f32::consts::TAU};

use glam::{Vec2, Vec3, Vec3A, Vec3Swizzles};
use lines::{Lines, Quad};
use rayon::prelude::*;
use scattering::{Arrivals, Soil, Views};
use sky::Sight;

use super::{
    BySource, LAMPS, SKY, SUN, SUN_POSITIONS, Shadow, Transfer,
    bands::{self, BandOptics, PAR, Spectrum},
    lattice::Lattice,
    tracer::{Surroundings, evenly},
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

/// The light that has met no organ before, as it is gathered.
struct Direct {
    organs: Vec<Transfer>,
    /// By face.
    faces: BySource<Vec<Spectrum>>,
    hidden_m2: BySource<f32>,
}

impl Direct {
    #[inline]
    fn add(&mut self, source: usize, face: u32, light_m2: Spectrum, towards: Vec3) {
        let organ = &mut self.organs[face as usize / 2];
        self.faces[source][face as usize] += light_m2;
        organ.direct_m2[source] += light_m2[PAR];
        organ.towards_light[source] += towards * light_m2[PAR];
    }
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

    /// Some evenly spread numbers for each direction of each day.
    fn luck(&self, direction: usize) -> [f32; 4] {
        evenly(self.seed.wrapping_add(7919 * direction as u32))
    }

    fn add_sun(&self, direct: &mut Direct, quads: &[Quad], extent: (Vec2, f32), bare: &Surroundings) {
        let Some(suns) = bare.suns else { return };
        let from_position = |(position, sun): (usize, Vec3A)| {
            // Shadows lengthen as the sun sinks, and the cells grow with them.
            let cell_m2 = 0.5 * sky::DIRECTIONS as f32 / self.lines_per_m2 / sun.y;
            let lattice = Lattice::new(cell_m2, extent, self.period_m)
                .shifted(Vec2::from_slice(&self.luck(sky::DIRECTIONS + position)));
            let mut shadows = vec![0.0; self.optics.len()];
            let lines = Lines::through(quads, sun, lattice, |organ, cells| shadows[organ as usize] += cells);
            let lit = |line: &[lines::Crossing]| {
                let top = line[line.len() - 1];
                let passed = match bare.has_obstacles() {
                    true => bare.landscape(position).passed_share(lines.point_m(top), sun, f32::INFINITY),
                    false => Spectrum::ONE,
                };
                (top.upper_face(), passed)
            };
            (Vec::from_iter(lines.each().map(lit)), shadows, lattice.cell_m2())
        };
        let beams: Vec<_> = suns.into_par_iter().enumerate().map(from_position).collect();
        for (position, (lit, shadows, cell_m2)) in beams.into_iter().enumerate() {
            let of_day_m2 = cell_m2 / SUN_POSITIONS as f32;
            direct.hidden_m2[SUN] += lit.len() as f32 * of_day_m2;
            for (face, passed) in lit.into_iter().filter(|lit| lit.1[PAR] > 0.0) {
                let index = face as usize / 2;
                direct.add(SUN, face, passed * of_day_m2, suns[position].into());
                direct.organs[index].beams_m2[position] += passed[PAR] * cell_m2;
                direct.organs[index].sunlit_m2[position] += self.areas_m2[index] / shadows[index].max(1e-3);
            }
        }
    }

    fn add_sky(
        &self,
        direct: &mut Direct,
        quads: &[Quad],
        lattice: Lattice,
        surroundings: Option<(&Surroundings, &Surroundings)>,
    ) -> Views {
        let along = |index: usize| {
            let direction = sky::direction(index, TAU * self.luck(0)[3]);
            let lattice = lattice.shifted(Vec2::from_slice(&self.luck(index)));
            let lines = Lines::through(quads, direction, lattice, |_, _| ());
            let position = (index + self.seed as usize) % SUN_POSITIONS;
            let sight = match surroundings.filter(|(bare, _)| bare.has_obstacles()) {
                Some((bare, whole)) => {
                    let seed = u64::from(self.seed) << 8 | index as u64;
                    Sight::among(&lines, bare.landscape(position), (whole, position), seed)
                }
                None => Sight::in_the_open(&lines),
            };
            (direction, sight)
        };
        let sights: Vec<_> = (0..sky::DIRECTIONS).into_par_iter().map(along).collect();

        let (organs, line_m2) = (self.optics.len(), lattice.cell_m2() / sky::DIRECTIONS as f32);
        let mut views =
            Views { pairs: Vec::new(), lines: vec![0.0; organs], soil_lines: vec![0.0; 2 * organs] };
        for (direction, sight) in sights {
            direct.hidden_m2[SKY] += sight.sky.len() as f32 * line_m2;
            for (face, passed) in sight.sky {
                direct.add(SKY, face, passed * line_m2, direction.into());
                direct.organs[face as usize / 2].open_sky_m2 += f32::from(passed[PAR] == 1.0) * line_m2;
            }
            for (face, light) in sight.from_obstacles {
                direct
                    .faces
                    .iter_mut()
                    .zip(light)
                    .for_each(|(faces, light)| faces[face as usize] += light * line_m2);
            }
            sight.crossed.iter().for_each(|&face| views.lines[face as usize / 2] += 1.0);
            sight.soil.iter().for_each(|&face| views.soil_lines[face as usize] += 1.0);
            views.pairs.extend(sight.pairs);
        }
        views
    }
}

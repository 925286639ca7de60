//! The light that comes to the organs straight from the sun and the sky.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, Vec3A};
use rayon::prelude::*;

use super::{
    Canopy,
    lines::{self, Lines, Quad},
    scattering::Views,
    sky::{self, Sight},
};
use crate::light::{
    BySource, SKY, SUN, SUN_POSITIONS, Transfer,
    bands::{PAR, Spectrum},
    lattice::Lattice,
    tracer::{Surroundings, evenly},
};

/// The light that has met no organ before, as it is gathered.
pub(super) struct Direct {
    pub organs: Vec<Transfer>,
    /// By face.
    pub faces: BySource<Vec<Spectrum>>,
    pub hidden_m2: BySource<f32>,
}

impl Direct {
    #[inline]
    pub fn add(&mut self, source: usize, face: u32, light_m2: Spectrum, towards: Vec3) {
        let organ = &mut self.organs[face as usize / 2];
        self.faces[source][face as usize] += light_m2;
        organ.direct_m2[source] += light_m2[PAR];
        organ.towards_light[source] += towards * light_m2[PAR];
    }
}

impl Canopy<'_> {
    /// Some evenly spread numbers for each direction of each day.
    fn luck(&self, direction: usize) -> [f32; 4] {
        evenly(self.seed.wrapping_add(7919 * direction as u32))
    }

    pub(super) fn add_sun(
        &self,
        direct: &mut Direct,
        quads: &[Quad],
        extent: (Vec2, f32),
        bare: &Surroundings,
    ) {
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

    pub(super) fn add_sky(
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

//! The light that comes to the organs straight from the sun and the sky.

use std::f32::consts::TAU;

use fearless_simd::Level;
use glam::{Vec2, Vec3A, Vec4};
use rayon::prelude::*;

use super::{
    Canopy,
    lines::{self, Lines},
    sky::{self, Sight},
};
use crate::light::{
    SKY, SUN_POSITIONS,
    bands::{PAR, Spectrum},
    lattice::Lattice,
    tracer::{Surroundings, evenly},
};

/// One source's light that has met no organ before.
pub(super) struct Direct {
    /// By face.
    pub faces: Vec<Spectrum>,
    /// By organ: the sum of the ways to the light, each as long as its PAR, and then that PAR.
    pub organs: Vec<Vec4>,
    pub hidden_m2: f32,
}

impl Direct {
    pub fn none(organs: usize) -> Self {
        Self { faces: vec![Spectrum::ZERO; 2 * organs], organs: vec![Vec4::ZERO; organs], hidden_m2: 0.0 }
    }

    #[inline]
    pub fn add(&mut self, face: u32, light_m2: Spectrum, towards: Vec3A) {
        self.faces[face as usize] += light_m2;
        self.organs[face as usize / 2] += towards.extend(1.0) * light_m2[PAR];
    }

    /// What the obstacles scatter of this source's light.
    pub fn add_from_obstacles(&mut self, sight: &Sight, source: usize, line_m2: f32) {
        for (face, light) in &sight.from_obstacles {
            self.faces[*face as usize] += light[source] * line_m2;
        }
    }
}

/// The light from one position of the sun.
pub(super) struct Beam {
    /// By organ, its `beams_m2` and `sunlit_m2`.
    pub organs_m2: Vec<[f32; 2]>,
    /// For every line, its highest face.
    faces: Vec<u32>,
    /// And the share of the light that the obstacles leave that, if there are any.
    passed_shares: Vec<Spectrum>,
    cell_m2: f32,
    sun: Vec3A,
}

/// Each face, with the share of the light that reaches it.
fn lit<'a>(faces: &'a [u32], passed_shares: &'a [Spectrum]) -> impl Iterator<Item = (u32, Spectrum)> + 'a {
    faces
        .iter()
        .enumerate()
        .map(|(line, &face)| (face, passed_shares.get(line).copied().unwrap_or(Spectrum::ONE)))
}

impl Canopy<'_> {
    /// Some evenly spread numbers for each direction of each day.
    fn luck(&self, direction: usize) -> [f32; 4] {
        evenly(self.seed.wrapping_add(7919 * direction as u32))
    }

    pub(super) fn beams(&self, extent: (Vec2, f32), bare: &Surroundings) -> Vec<Beam> {
        let from_position = |(position, sun): (usize, Vec3A)| {
            // Shadows lengthen as the sun sinks, and the cells grow with them.
            let cell_m2 = 0.5 * sky::DIRECTIONS as f32 / self.lines_per_m2 / sun.y;
            let lattice = Lattice::new(cell_m2, extent, self.period_m)
                .shifted(Vec2::from_slice(&self.luck(sky::DIRECTIONS + position)));
            let (cell_m2, mut shadows) = (lattice.cell_m2(), vec![0.0; self.optics.len()]);
            let lines = Lines::through(Level::new(), self.shades, (sun, lattice), Some(&mut shadows));
            let tops = lines.tops();
            let passed = |&top: &lines::Crossing| {
                bare.landscape(position).passed_share(lines.point_m(top), sun, f32::INFINITY)
            };
            let passed_shares =
                if bare.has_obstacles() { tops.iter().map(passed).collect() } else { Vec::new() };
            let faces = Vec::from_iter(tops.iter().map(|top| top.upper_face()));
            let mut organs_m2 = vec![[0.0; 2]; self.optics.len()];
            for (face, passed) in lit(&faces, &passed_shares).filter(|lit| lit.1[PAR] > 0.0) {
                let index = face as usize / 2;
                organs_m2[index][0] += passed[PAR] * cell_m2;
                organs_m2[index][1] += self.areas_m2[index] / shadows[index].max(1e-3);
            }
            Beam { organs_m2, faces, passed_shares, cell_m2, sun }
        };
        bare.suns.map_or_else(Vec::new, |suns| suns.into_par_iter().enumerate().map(from_position).collect())
    }

    pub(super) fn sunlight(&self, beams: &[Beam]) -> Direct {
        let mut direct = Direct::none(self.optics.len());
        for Beam { faces, passed_shares, cell_m2, sun, .. } in beams {
            let of_day_m2 = cell_m2 / SUN_POSITIONS as f32;
            direct.hidden_m2 += faces.len() as f32 * of_day_m2;
            for (face, passed) in lit(faces, passed_shares).filter(|lit| lit.1[PAR] > 0.0) {
                direct.add(face, passed * of_day_m2, *sun);
            }
        }
        direct
    }

    fn sky_direction(&self, index: usize) -> Vec3A {
        sky::direction(index, TAU * self.luck(0)[3])
    }

    pub(super) fn sights(
        &self,
        lattice: Lattice,
        surroundings: Option<(&Surroundings, &Surroundings)>,
    ) -> Vec<Sight> {
        let along = |index: usize| {
            let lattice = lattice.shifted(Vec2::from_slice(&self.luck(index)));
            let lines = Lines::through(Level::new(), self.shades, (self.sky_direction(index), lattice), None);
            let position = (index + self.seed as usize) % SUN_POSITIONS;
            match surroundings.filter(|(bare, _)| bare.has_obstacles()) {
                Some((bare, whole)) => {
                    let seed = u64::from(self.seed) << 8 | index as u64;
                    Sight::among(&lines, bare.landscape(position), (whole, position), seed)
                }
                None => Sight::in_the_open(&lines),
            }
        };
        (0..sky::DIRECTIONS).into_par_iter().with_max_len(1).map(along).collect()
    }

    /// Also returns each organ's view of the open sky.
    pub(super) fn skylight(&self, sights: &[Sight], line_m2: f32) -> (Direct, Vec<f32>) {
        let (mut direct, mut open_sky_m2) = (Direct::none(self.optics.len()), vec![0.0; self.optics.len()]);
        for (index, sight) in sights.iter().enumerate() {
            let direction = self.sky_direction(index);
            direct.hidden_m2 += sight.sky.len() as f32 * line_m2;
            for (face, passed) in lit(&sight.sky, &sight.passed_shares) {
                direct.add(face, passed * line_m2, direction);
                open_sky_m2[face as usize / 2] += f32::from(passed[PAR] == 1.0) * line_m2;
            }
            direct.add_from_obstacles(sight, SKY, line_m2);
        }
        (direct, open_sky_m2)
    }
}

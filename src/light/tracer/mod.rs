//! Forward ray tracing: rays come from the sky, and scatter until they are absorbed or escape.

mod stage;
#[cfg(test)]
mod tests;

use std::f32::consts::TAU;

use glam::{Vec2, Vec3A};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};
use rayon::prelude::*;
pub(crate) use stage::Stage;
use stage::Step;

/// Energy is counted in whole units, so that no order of adding can change a sum.
const RAY_ENERGY: f64 = (1_u64 << 24) as f64;
/// A ray weaker than this share of its start is absorbed whole or scattered whole, by chance.
const WEAK_SHARE: f64 = 0.1;
/// Only perfect mirrors could keep a ray going for so long.
const MOST_BOUNCES: usize = 1000;
/// The steps of a sequence that fills four dimensions evenly: powers of the root of x⁵ = x + 1.
const EVEN_STEPS: [f64; 4] =
    [0.856_674_883_854_502_9, 0.733_891_856_627_126, 0.628_706_721_037_808_7, 0.538_597_257_223_610_1];

/// How a Lambertian surface scatters, the same on both faces. The two add up to 1 at most.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Optics {
    pub reflectance: f32,
    pub transmittance: f32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Source {
    /// Parallel rays from this unit vector, which points above the horizon.
    Beam(Vec3A),
    /// The same radiance from every part of the sky.
    UniformSky,
}

/// Where the light went, each as the area of open level ground that gets as much.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Fate {
    /// For each surface.
    pub absorbed: Vec<f64>,
    pub soil: f64,
    pub escaped: f64,
    /// All that came in, which the others add up to.
    pub incoming: f64,
}

/// A direction around `normal`, with the cosine weighting of a Lambertian surface.
fn lambertian(normal: Vec3A, shares: Vec2) -> Vec3A {
    let ((across, other), turn) = (normal.any_orthonormal_pair(), Vec2::from_angle(TAU * shares.y));
    (across * turn.x + other * turn.y) * shares.x.sqrt() + normal * (1.0 - shares.x).max(1e-8).sqrt()
}

impl Stage {
    /// `optics` has an entry for each surface. The same arguments give the same bits on any number of threads.
    pub fn trace(&self, source: Source, optics: &[Optics], soil_reflectance: f32, rays: u32) -> Fate {
        // The surfaces, then the soil, the sky and the total.
        let [soil, sky, total] = [0, 1, 2].map(|offset| optics.len() + offset);
        let trace_one = |mut tally: Vec<u64>, ray: u32| {
            let [x, z, height, turn] = EVEN_STEPS.map(|step| (0.5 + step * f64::from(ray)).fract() as f32);
            let towards_source = match source {
                Source::Beam(direction) => direction,
                Source::UniformSky => lambertian(Vec3A::Y, Vec2::new(height, turn)),
            };
            let (mut origin, weight) = self.entry(towards_source, Vec2::new(x, z));
            let (mut direction, mut energy) = (-towards_source, (weight * RAY_ENERGY) as u64);
            let (mut dice, mut left) = (Xoshiro256PlusPlus::seed_from_u64(ray.into()), None);
            tally[total] += energy;
            for bounce in 1.. {
                let (place, Optics { reflectance, transmittance }, point, normal) =
                    match self.follow(origin, direction, left.take()) {
                        Step::Escapes => break,
                        Step::Soil(point) => (
                            soil,
                            Optics { reflectance: soil_reflectance, transmittance: 0.0 },
                            point,
                            Vec3A::Y,
                        ),
                        Step::Surface { surface, triangle, point, normal } => {
                            left = Some(triangle);
                            (surface, optics[surface], point, normal)
                        }
                    };
                let scattering = reflectance + transmittance;
                let onward = match energy as f64 {
                    _ if bounce == MOST_BOUNCES => 0,
                    strong if strong > WEAK_SHARE * RAY_ENERGY => {
                        (strong * f64::from(scattering.min(1.0))) as u64
                    }
                    _ => energy * u64::from(dice.random::<f32>() < scattering),
                };
                tally[place] += energy - onward;
                energy = onward;
                if energy == 0 {
                    break;
                }
                let side = if dice.random::<f32>() * scattering < reflectance { normal } else { -normal };
                (origin, direction) =
                    (self.just_off(point, side), lambertian(side, Vec2::new(dice.random(), dice.random())));
            }
            tally[sky] += energy;
            tally
        };
        let empty = || vec![0_u64; total + 1];
        let add = |a: Vec<u64>, b: Vec<u64>| a.into_iter().zip(b).map(|(a, b)| a + b).collect();
        let tally = (0..rays).into_par_iter().with_min_len(8192).fold(empty, trace_one).reduce(empty, add);

        let area = |energy: u64| energy as f64 / (RAY_ENERGY * f64::from(rays)) * self.ground_area();
        Fate {
            absorbed: tally[..soil].iter().copied().map(area).collect(),
            soil: area(tally[soil]),
            escaped: area(tally[sky]),
            incoming: area(tally[total]),
        }
    }
}

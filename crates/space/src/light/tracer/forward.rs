//! Rays come from the sky, and scatter until they are absorbed or escape. Every unit of energy is accounted for.

use glam::{Vec2, Vec3A};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};
use rayon::prelude::*;

use super::{Landscape, Optics, evenly, lambertian, landscape::Step};
use crate::light::bands::Spectrum;

/// Energy is counted in whole units, so that no order of adding can change a sum.
const RAY_ENERGY: f64 = (1_u64 << 24) as f64;
/// A ray weaker than this share of its start is absorbed whole or scattered whole, by chance.
const WEAK_SHARE: f64 = 0.1;
/// Only perfect mirrors could keep a ray going for so long.
const MOST_BOUNCES: usize = 1000;

#[derive(Clone, Copy, Debug)]
pub enum Source {
    /// Parallel rays from this unit vector, which points above the horizon.
    Beam(Vec3A),
    /// The same radiance from every part of the sky.
    UniformSky,
}

/// Where the light went, each as the area of open level ground that gets as much.
#[derive(Clone, Debug, PartialEq)]
pub struct Fate {
    /// For each surface.
    pub absorbed: Vec<f64>,

    pub soil: f64,
    pub escaped: f64,
    /// All that came in, which the others add up to.
    pub incoming: f64,
}

impl Landscape {
    /// `optics` has an entry for each surface. The same arguments give the same bits on any number of threads.
    pub fn trace(&self, source: Source, optics: &[Optics], soil_reflectance: f32, rays: u32) -> Fate {
        // What the surfaces absorb, and then the soil, the sky and the total.
        let [soil, sky, total] = [0, 1, 2].map(|offset| optics.len() + offset);
        let trace_one = |mut tally: Vec<u64>, ray: u32| {
            let [x, z, height, turn] = evenly(ray);
            let towards_source = match source {
                Source::Beam(direction) => direction,
                Source::UniformSky => lambertian(Vec3A::Y, Vec2::new(height, turn)),
            };
            let ((mut origin, weight), mut direction) =
                (self.entry(towards_source, Vec2::new(x, z)), -towards_source);
            let mut energy = (weight * RAY_ENERGY) as u64;
            let mut dice = Xoshiro256PlusPlus::seed_from_u64(ray.into());
            tally[total] += energy;
            for bounce in 1.. {
                let (index, Optics { reflectance, transmittance }, point, normal) =
                    match self.follow(origin, direction, &mut Spectrum::default(), &mut dice) {
                        Step::Escapes => break,
                        Step::Soil(point) => (
                            soil,
                            Optics { reflectance: soil_reflectance, transmittance: 0.0 },
                            point,
                            Vec3A::Y,
                        ),
                        Step::Surface { surface, point, normal, .. } => {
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
                tally[index] += energy - onward;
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
        let count = f64::from(rays);
        let trace_on = |tally, ray| (!self.interrupt.is_raised()).then(|| trace_one(tally, ray));
        let tallies = (0..rays).into_par_iter().with_min_len(8192).try_fold(empty, trace_on);
        let tally = tallies.try_reduce(empty, |a, b| Some(add(a, b))).unwrap_or_else(empty);

        let area = |energy: u64| energy as f64 / (RAY_ENERGY * count) * self.ground_area();
        Fate {
            absorbed: tally[..soil].iter().copied().map(area).collect(),

            soil: area(tally[soil]),
            escaped: area(tally[sky]),
            incoming: area(tally[total]),
        }
    }
}

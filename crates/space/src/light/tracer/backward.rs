//! Rays start on one surface and look for the sun, the sky and what scatters light towards it.
//! A seedling or a deeply shaded leaf gets as many rays as any other.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3A};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

use super::{Lamps, Landscape, Optics, Source, evenly, lambertian, landscape::Step};
use crate::{
    geometry::Triangle,
    light::{Catch, Daylight, Exposure, MOMENTS},
};

/// A round is a ray to each position of the sun, these to the sky, and one path of scattered light.
const SKY_RAYS: usize = 2;
const MOST_BOUNCES: usize = 50;

/// All that decides the light on a surface today.
pub struct Surroundings<'a> {
    /// One for the whole day, or one for each moment.
    pub landscapes: Vec<Landscape>,
    pub daylight: &'a Daylight,
    /// For each surface of the landscape.
    pub optics: &'a [Optics],
    pub soil_reflectance: f32,
    pub lamps: &'a Lamps,
}

/// A direction with the same chance for every part of the sky. Its weight is then twice the cosine.
fn skyward(shares: Vec2) -> Vec3A {
    let (height, turn) = (shares.x.max(0.01), Vec2::from_angle(TAU * shares.y));
    let level = turn * (1.0 - height * height).sqrt();
    Vec3A::new(level.x, height, level.y)
}

impl Surroundings<'_> {
    /// The mean over some triangles of the landscape. The same `seed` gives the same bits. Scattered light is traced unless it is given.
    pub fn exposure(
        &self,
        triangles: &[Triangle],
        rounds: u32,
        seed: u64,
        scattered: Option<f32>,
    ) -> Exposure {
        let mut dice = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut area = 0.0;
        let areas_so_far: Vec<f32> = triangles
            .iter()
            .map(|triangle| {
                area += triangle.area();
                area
            })
            .collect();
        let mut sum = Exposure::default();
        if area <= 0.0 {
            return sum;
        }
        let spot = |[choice, across, ..]: [f32; 4]| {
            let index =
                areas_so_far.partition_point(|&so_far| so_far < choice * area).min(triangles.len() - 1);
            let (triangle, [a, b, c]) = (&triangles[index], triangles[index].0);
            let along = (areas_so_far[index] - choice * area) / triangle.area().max(f32::MIN_POSITIVE);
            (
                a.lerp(b.lerp(c, across), along.clamp(0.0, 1.0).sqrt()),
                triangle.scaled_normal().normalize_or(Vec3A::Y),
            )
        };

        // Each kind of ray has a run of the even sequence to itself.
        let (mut next, weight) = (dice.random::<u32>() >> 8, 1.0 / rounds as f32);
        let mut samples = |count: u32| {
            next += count;
            (next - count..next).map(evenly)
        };
        for (span, moment) in
            self.daylight.moments.iter().enumerate().filter(|moment| moment.1.beam_w_m2 > 0.0)
        {
            for (point, normal) in samples(rounds).map(spot) {
                let cosine = lit_cosine(self.landscape(span), (point, normal), moment.towards_sun).abs();
                sum.sunlit_share[span] += if cosine > 0.0 { weight } else { 0.0 };
                sum.beam[span] += weight * cosine / moment.towards_sun.y;
            }
            sum.towards_light += moment.towards_sun * sum.beam[span] * self.daylight.beam_shares[span];
        }
        for sample in samples(rounds * SKY_RAYS as u32) {
            let (landscape, direction) =
                (self.any_stage(&mut dice), skyward(Vec2::new(sample[2], sample[3])));
            let factor =
                2.0 * lit_cosine(landscape, spot(sample), direction).abs() * weight / SKY_RAYS as f32;
            sum.sky += factor;
            sum.towards_light += direction * factor * self.daylight.diffuse_share();
        }
        for sample in samples(if self.daylight.lamp_share > 0.0 { rounds } else { 0 }) {
            let (factor, direction) = self.lamplight(self.any_stage(&mut dice), spot(sample), sample[2]);
            sum.lamps += weight * factor.abs();
            sum.towards_light += direction * weight * factor.abs() * self.daylight.lamp_share;
        }
        if let Some(scattered) = scattered {
            return Exposure { scattered, ..sum };
        }
        for sample in samples(rounds) {
            let ((point, normal), half) = (spot(sample), 2.0 * sample[2]);
            let side = if half < 1.0 { normal } else { -normal };
            let (landscape, direction) =
                (self.any_stage(&mut dice), lambertian(side, Vec2::new(half.fract(), sample[3])));
            sum.scattered += 2.0
                * weight
                * self.scattered(landscape, landscape.just_off(point, side), direction, &mut dice);
        }
        sum
    }

    /// What the first so many surfaces take of the day's light, by about `rays` from its sources.
    pub fn catch(&self, surfaces: usize, rays: u32, day: u32) -> Catch {
        let Daylight { moments, beam_shares, lamp_share, .. } = self.daylight;
        let beams = (0..MOMENTS)
            .map(|span| (self.landscape(span), Source::Beam(moments[span].towards_sun), beam_shares[span]));
        let skies = self.landscapes.iter().enumerate().map(|(span, landscape)| {
            let share = if self.landscapes.len() > 1 { self.daylight.span_share(span) } else { 1.0 };
            (landscape, Source::UniformSky, share * self.daylight.diffuse_share())
        });
        let lamps = (self.landscape(MOMENTS / 2), Source::Lamps(self.lamps), *lamp_share);
        let (mut catch, mut first_ray) = (Catch::default(), day * 2 * rays);
        for (landscape, source, share) in beams.chain(skies).chain([lamps]).filter(|source| source.2 > 0.0) {
            let numbers = first_ray..first_ray + (share * rays as f32).ceil() as u32;
            first_ray = numbers.end;
            let fate = landscape.trace_rays(source, self.optics, self.soil_reflectance, numbers);
            let of_day =
                |areas: &[f64]| f64::from(share) * areas[..surfaces].iter().sum::<f64>() / fate.incoming;
            catch.intercepted += of_day(&fate.intercepted);
            catch.absorbed += of_day(&fate.absorbed);
        }
        catch
    }

    fn landscape(&self, span: usize) -> &Landscape {
        &self.landscapes[span % self.landscapes.len()]
    }

    /// That of a moment, drawn by its share of the day's light.
    fn any_stage(&self, dice: &mut Xoshiro256PlusPlus) -> &Landscape {
        let mut luck: f32 =
            if self.landscapes.len() > 1 { dice.random() } else { return &self.landscapes[0] };
        let is_reached = |&span: &usize| {
            luck -= self.daylight.span_share(span);
            luck < 0.0
        };
        self.landscape((0..MOMENTS).find(is_reached).unwrap_or(MOMENTS / 2))
    }

    /// The light of all lamps on a surface as one of them tells it, and the way to that one. It is negative on the far face.
    fn lamplight(&self, landscape: &Landscape, (point, normal): (Vec3A, Vec3A), luck: f32) -> (f32, Vec3A) {
        let (factor, way) = self.lamps.draw_for(point, normal, luck);
        let direction = way.normalize_or(Vec3A::Y);
        let side = normal.dot(direction).signum();
        (
            side * factor
                * landscape.passed_share(landscape.just_off(point, normal * side), direction, way.length()),
            direction,
        )
    }

    /// The light that comes back along a ray from surfaces, as a share of the day's.
    fn scattered(
        &self,
        landscape: &Landscape,
        mut origin: Vec3A,
        mut direction: Vec3A,
        dice: &mut Xoshiro256PlusPlus,
    ) -> f32 {
        let mut sum = 0.0;
        for _ in 0..MOST_BOUNCES {
            let (Optics { reflectance, transmittance }, point, normal) =
                match landscape.follow(origin, direction, dice) {
                    Step::Escapes => break,
                    Step::Soil(point) => {
                        (Optics { reflectance: self.soil_reflectance, transmittance: 0.0 }, point, Vec3A::Y)
                    }
                    Step::Surface { surface, point, normal, .. } => (self.optics[surface], point, normal),
                };
            let light = self.light_of_any_source(landscape, (point, normal), dice);
            sum += if light > 0.0 { light * reflectance } else { -light * transmittance };

            let side = match dice.random::<f32>() {
                luck if luck < reflectance => normal,
                luck if luck < reflectance + transmittance => -normal,
                _ => break,
            };
            (origin, direction) =
                (landscape.just_off(point, side), lambertian(side, Vec2::new(dice.random(), dice.random())));
        }
        sum
    }

    /// The light on a surface from one source, drawn by its share of the day's. It is negative on the far face.
    fn light_of_any_source(
        &self,
        landscape: &Landscape,
        spot: (Vec3A, Vec3A),
        dice: &mut Xoshiro256PlusPlus,
    ) -> f32 {
        let mut luck: f32 = dice.random();
        for span in 0..MOMENTS {
            luck -= self.daylight.beam_shares[span];
            if luck < 0.0 {
                let sun = self.daylight.moments[span].towards_sun;
                return lit_cosine(self.landscape(span), spot, sun) / sun.y;
            }
        }
        if luck < self.daylight.lamp_share {
            return self.lamplight(landscape, spot, dice.random()).0;
        }
        2.0 * lit_cosine(landscape, spot, skyward(Vec2::new(dice.random(), dice.random())))
    }
}

/// The cosine between a surface's normal and a direction to the sky, times the share of light that gets through.
fn lit_cosine(landscape: &Landscape, (point, normal): (Vec3A, Vec3A), direction: Vec3A) -> f32 {
    let cosine = normal.dot(direction);
    cosine
        * landscape.passed_share(
            landscape.just_off(point, normal * cosine.signum()),
            direction,
            f32::INFINITY,
        )
}

//! A day's sunlight, split into direct and diffuse and spread over the day as by Spitters, Toussaint
//! and Goudriaan (1986).

use crownshy_base::maths::powi;
use glam::{Quat, Vec3A};

use super::sun;

pub const MOMENTS: usize = 5;
/// The share of sunlight's energy that is photosynthetically active.
pub const PAR_SHARE: f64 = 0.5;
/// In a polar night, what light there is still has to fall at some time and from somewhere.
const SHORTEST_DAY_H: f64 = 1.0;
const LOWEST_SUN: f32 = 0.02;

/// The middle of one of the day's equal spans. Irradiances are of PAR, on open level ground.
#[derive(Clone, Copy, Debug)]
pub struct Moment {
    pub solar_hour: f64,
    pub towards_sun: Vec3A,
    pub beam_w_m2: f32,
    pub diffuse_w_m2: f32,
    pub lamp_w_m2: f32,
}

#[derive(Clone, Debug)]
pub struct Daylight {
    pub moments: [Moment; MOMENTS],
    pub span_s: f32,
    /// The share of the day's light in each moment's beam. What neither they nor lamps give is diffuse.
    pub(super) beam_shares: [f32; MOMENTS],
    pub(super) lamp_share: f32,
    /// The light of lamps that burn beyond the day, and for how many seconds they do.
    pub(super) lamps_alone: Option<(f32, f32)>,
}

/// `clearness` is the day's sunlight over that above the atmosphere.
fn diffuse_share(clearness: f64) -> f64 {
    match clearness {
        ..0.07 => 1.0,
        ..0.35 => 1.0 - 2.3 * powi(clearness - 0.07, 2),
        ..0.75 => 1.33 - 1.46 * clearness,
        _ => 0.23,
    }
}

impl Daylight {
    pub fn new(latitude_deg: f64, day_of_year: u32, srad_mj_m2: f64, scene_from_compass: Quat) -> Self {
        let span_h = sun::day_length_h(latitude_deg, day_of_year).max(SHORTEST_DAY_H) / MOMENTS as f64;
        let most_mj_m2 = sun::above_atmosphere_mj_m2(latitude_deg, day_of_year);
        let diffuse = if most_mj_m2 > 0.1 { diffuse_share(srad_mj_m2 / most_mj_m2) as f32 } else { 1.0 };

        let hours: [f64; MOMENTS] =
            std::array::from_fn(|span| 12.0 + span_h * (span as f64 - (MOMENTS / 2) as f64));
        let suns = hours.map(|hour| {
            let sun = scene_from_compass * Vec3A::from(sun::direction(latitude_deg, day_of_year, hour));
            sun.with_y(sun.y.max(LOWEST_SUN)).normalize_or_zero()
        });
        let shares = |weight: fn(f32) -> f32| {
            let sum: f32 = suns.iter().map(|sun| weight(sun.y)).sum();
            suns.map(|sun| weight(sun.y) / sum)
        };
        // The air lets more through when the sun is high, and the gain is all in the beam.
        let (all, from_sky) = (shares(|height| height * (1.0 + 0.4 * height)), shares(|height| height));
        let beam_shares = std::array::from_fn(|span| (all[span] - diffuse * from_sky[span]).max(0.0));

        let span_s = 3600.0 * span_h;
        let whole_day_w_m2 = (srad_mj_m2 * PAR_SHARE * 1e6 / span_s) as f32;
        let moments = std::array::from_fn(|span| Moment {
            solar_hour: hours[span],
            towards_sun: suns[span],
            beam_w_m2: beam_shares[span] * whole_day_w_m2,
            diffuse_w_m2: (all[span] - beam_shares[span]) * whole_day_w_m2,
            lamp_w_m2: 0.0,
        });
        Self { moments, span_s: span_s as f32, beam_shares, lamp_share: 0.0, lamps_alone: None }
    }

    /// Steady light from an evenly bright ceiling.
    pub fn in_a_chamber(hours: f64, srad_mj_m2: f64) -> Self {
        let span_h = hours / MOMENTS as f64;
        let moments = std::array::from_fn(|span| Moment {
            solar_hour: 12.0 + span_h * (span as f64 - (MOMENTS / 2) as f64),
            towards_sun: Vec3A::Y,
            beam_w_m2: 0.0,
            diffuse_w_m2: (srad_mj_m2 * PAR_SHARE * 1e6 / (3600.0 * hours)) as f32,
            lamp_w_m2: 0.0,
        });
        Self {
            moments,
            span_s: 3600.0 * span_h as f32,
            beam_shares: [0.0; MOMENTS],
            lamp_share: 0.0,
            lamps_alone: None,
        }
    }

    /// Adds lamps that burn for some hours around noon.
    pub fn with_lamps(mut self, w_m2: f32, hours: f64) -> Self {
        let (lit_s, other_mj_m2) = (3600.0 * hours as f32, self.par_mj_m2());
        if w_m2 * lit_s == 0.0 {
            return self;
        }
        for (span, moment) in self.moments.iter_mut().enumerate() {
            let start = span as f32 - 0.5 * MOMENTS as f32;
            let half = 0.5 * lit_s / self.span_s;
            moment.lamp_w_m2 = w_m2 * ((start + 1.0).min(half) - start.max(-half)).max(0.0);
        }
        self.lamps_alone = Some((w_m2, (lit_s - MOMENTS as f32 * self.span_s).max(0.0)));
        let other_share = (other_mj_m2 / self.par_mj_m2()) as f32;
        Self {
            beam_shares: self.beam_shares.map(|share| share * other_share),
            lamp_share: 1.0 - other_share,
            ..self
        }
    }

    /// A moment's share of the light from sun and sky.
    pub(super) fn span_share(&self, span: usize) -> f32 {
        let w_m2 = |moment: &Moment| moment.beam_w_m2 + moment.diffuse_w_m2 + f32::MIN_POSITIVE;
        w_m2(&self.moments[span]) / self.moments.iter().map(w_m2).sum::<f32>()
    }

    pub fn par_mj_m2(&self) -> f64 {
        let sum_w_m2: f32 =
            self.moments.iter().map(|moment| moment.beam_w_m2 + moment.diffuse_w_m2 + moment.lamp_w_m2).sum();
        f64::from(sum_w_m2 * self.span_s + self.lamps_alone.map_or(0.0, |(w_m2, seconds)| w_m2 * seconds))
            * 1e-6
    }

    #[inline]
    pub(super) fn diffuse_share(&self) -> f32 {
        1.0 - self.beam_shares.iter().sum::<f32>() - self.lamp_share
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_moments_add_up_to_the_day_at_any_latitude() {
        for (latitude_deg, day) in
            (-9..=9).flat_map(|tens| [1, 100, 172].map(|day| (10.0 * f64::from(tens), day)))
        {
            let daylight = Daylight::new(latitude_deg, day, 12.0, Quat::IDENTITY);
            assert!((daylight.par_mj_m2() - 6.0).abs() < 1e-4, "{latitude_deg} {day}");
            assert!(
                daylight
                    .moments
                    .iter()
                    .all(|moment| moment.diffuse_w_m2 >= 0.0 && moment.towards_sun.y > 0.0)
            );
        }
    }

    #[test]
    fn a_dull_day_is_diffuse_and_a_clear_one_direct() {
        let share = |clearness: f64| {
            Daylight::new(40.0, 172, clearness * sun::above_atmosphere_mj_m2(40.0, 172), Quat::IDENTITY)
                .diffuse_share()
        };
        assert!(share(0.05) > 0.97 && (share(0.5) - 0.6).abs() < 1e-3 && (share(0.8) - 0.23).abs() < 1e-3);
    }
}

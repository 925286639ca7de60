//! A day's light, hour by hour. Sunlight is split into direct and diffuse as by Spitters, Toussaint and Goudriaan (1986).

use std::{array::from_fn, f64::consts::PI};

use crownshy_base::maths::{powi, sin_cos};
use glam::{Quat, Vec3A};

use super::{bands::Spectrum, sun};

/// The share of sunlight's energy that is photosynthetically active.
pub const PAR_SHARE: f64 = 0.5;
pub const PHOTONS_UMOL_J: f32 = 4.57;
/// Each stands for an equal share of a day's direct light, whatever the weather.
pub const SUN_POSITIONS: usize = 6;

/// Something for each of `SUN`, `SKY` and `LAMPS`.
pub type BySource<T> = [T; 3];
pub const SUN: usize = 0;
pub const SKY: usize = 1;
pub const LAMPS: usize = 2;

/// In a polar night, what light there is still has to fall at some time and from somewhere.
const SHORTEST_DAY_H: f64 = 1.0;
const LOWEST_SUN: f32 = 0.04;

/// An hour, or the part of one in which no source comes on or goes out.
#[derive(Clone, Copy, Debug)]
pub struct Moment {
    /// Of its middle.
    pub solar_hour: f64,
    pub span_s: f32,
    /// PAR on open level ground. That of lamps is as if all of it fell on the scene's.
    pub w_m2: BySource<f32>,
    /// The sun's, by the position that it comes from.
    pub beams_w_m2: [f32; SUN_POSITIONS],
}

impl Moment {
    pub fn par_umol_m2_s(&self) -> f32 {
        self.w_m2.iter().sum::<f32>() * PHOTONS_UMOL_J
    }
}

#[derive(Clone, Debug)]
pub struct Daylight {
    /// From midnight to midnight.
    pub moments: Vec<Moment>,
    /// Of the sky, or of a chamber's ceiling.
    pub sky_spectrum: Spectrum,
    /// Each source's share of the day's PAR. In the dark, all is the sky's.
    pub shares: BySource<f32>,
    pub par_mj_m2: f64,
}

/// The sine of the sun's height is `mean + swing × cos(hour angle)` while it is up.
#[derive(Clone, Copy)]
struct Course {
    mean: f64,
    swing: f64,
    half_day_h: f64,
}

impl Course {
    fn steady(hours: f64) -> Self {
        Self { mean: 1.0, swing: 0.0, half_day_h: 0.5 * hours }
    }

    fn of_sun(latitude_deg: f64, day_of_year: u32) -> Self {
        let [noon, midnight] = [12.0, 0.0].map(|hour| sun::height(latitude_deg, day_of_year, hour));
        match sun::day_length_h(latitude_deg, day_of_year) {
            ..SHORTEST_DAY_H => Self::steady(SHORTEST_DAY_H),
            hours => Self {
                mean: noon.midpoint(midnight),
                swing: 0.5 * (noon - midnight),
                half_day_h: 0.5 * hours,
            },
        }
    }

    /// The direct and the diffuse light from noon until so many hours later, each in a unit of its own.
    /// The second follows the sine. The first follows sine × (1 + sine), since the air lets more of a high sun through.
    fn since_noon(&self, hours: f64) -> [f64; 2] {
        let angle = hours.clamp(-self.half_day_h, self.half_day_h) * PI / 12.0;
        let ((sine, cosine), Self { mean, swing, .. }) = (sin_cos(angle), *self);
        let of_height = mean * angle + swing * sine;
        let of_square =
            mean * mean * angle + 2.0 * mean * swing * sine + 0.5 * swing * swing * (angle + sine * cosine);
        [of_height + of_square, of_height]
    }
}

/// The unit vectors towards the sun, each at the time that halves its share of the day's direct light.
pub fn sun_positions(
    latitude_deg: f64,
    day_of_year: u32,
    scene_from_compass: Quat,
) -> [Vec3A; SUN_POSITIONS] {
    let course = Course::of_sun(latitude_deg, day_of_year);
    let afternoon = course.since_noon(12.0)[SUN];
    from_fn(|position| {
        let wanted = afternoon * ((2 * position + 1) as f64 / SUN_POSITIONS as f64 - 1.0);
        let halve = |hours: f64, times| {
            hours + (course.half_day_h / powi(2.0, times)).copysign(wanted - course.since_noon(hours)[SUN])
        };
        let solar_hour = 12.0 + (1..12).fold(0.0, halve);
        let sun = scene_from_compass * Vec3A::from(sun::direction(latitude_deg, day_of_year, solar_hour));
        sun.with_y(sun.y.max(LOWEST_SUN)).normalize_or_zero()
    })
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
    /// `lamps` gives their PAR in W/m², and the hours around noon for which they burn.
    pub fn outdoors(latitude_deg: f64, day_of_year: u32, srad_mj_m2: f64, lamps: (f32, f64)) -> Self {
        let most_mj_m2 = sun::above_atmosphere_mj_m2(latitude_deg, day_of_year);
        let diffuse = if most_mj_m2 > 0.1 { diffuse_share(srad_mj_m2 / most_mj_m2) } else { 1.0 };
        let mj_m2 = [1.0 - diffuse, diffuse].map(|share| share * srad_mj_m2);
        Self::over(&Course::of_sun(latitude_deg, day_of_year), mj_m2, Spectrum::ONE, lamps)
    }

    /// Steady light from an evenly bright ceiling, with as much PAR as that sunlight.
    pub fn in_a_chamber(hours: f64, srad_mj_m2: f64, spectrum: Spectrum, lamps: (f32, f64)) -> Self {
        Self::over(&Course::steady(hours), [0.0, srad_mj_m2], spectrum, lamps)
    }

    fn over(course: &Course, srad_mj_m2: [f64; 2], sky_spectrum: Spectrum, lamps: (f32, f64)) -> Self {
        let (lamp_w_m2, half_lamp_h) = (lamps.0, if lamps.0 > 0.0 { 0.5 * lamps.1 } else { 0.0 });
        let switches = [course.half_day_h, half_lamp_h].into_iter().flat_map(|hours| [-hours, hours]);
        let mut edges_h: Vec<f64> = (-12..=12).map(f64::from).chain(switches).collect();
        edges_h.sort_by(f64::total_cmp);
        edges_h.dedup_by(|later, earlier| *later - *earlier < 1e-6);

        let (par_j_m2, afternoon) =
            (srad_mj_m2.map(|mj_m2| mj_m2 * PAR_SHARE * 1e6), course.since_noon(12.0));
        let share_by = |hours: f64| {
            let so_far = course.since_noon(hours);
            [SUN, SKY].map(|source| 0.5 + 0.5 * so_far[source] / afternoon[source])
        };
        let moment = |edges_h: &[f64]| {
            let ([before, after], middle_h) =
                ([0, 1].map(|end| share_by(edges_h[end])), edges_h[0].midpoint(edges_h[1]));
            let span_s = 3600.0 * (edges_h[1] - edges_h[0]);
            let w_m2 = |source: usize, [low, high]: [f64; 2]| {
                ((after[source].min(high) - before[source].max(low)).max(0.0) * par_j_m2[source] / span_s)
                    as f32
            };
            let is_lamplit = middle_h.abs() < half_lamp_h;
            Moment {
                solar_hour: 12.0 + middle_h,
                span_s: span_s as f32,
                w_m2: [w_m2(SUN, [0.0, 1.0]), w_m2(SKY, [0.0, 1.0]), f32::from(is_lamplit) * lamp_w_m2],
                beams_w_m2: from_fn(|position| {
                    w_m2(SUN, [position, position + 1].map(|end| end as f64 / SUN_POSITIONS as f64))
                }),
            }
        };
        let j_m2 = [par_j_m2[SUN], par_j_m2[SKY], f64::from(lamp_w_m2) * 7200.0 * half_lamp_h];
        let all_j_m2: f64 = j_m2.iter().sum();
        Self {
            moments: edges_h.windows(2).map(moment).collect(),
            sky_spectrum,
            shares: if all_j_m2 > 0.0 { j_m2.map(|own| (own / all_j_m2) as f32) } else { [0.0, 1.0, 0.0] },
            par_mj_m2: all_j_m2 * 1e-6,
        }
    }

    /// The mean of a figure that each source has, by their shares of the day's PAR.
    #[inline]
    pub fn mean(&self, by_source: BySource<f32>) -> f32 {
        by_source.iter().zip(self.shares).map(|(figure, share)| figure * share).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn mj_m2(daylight: &Daylight, w_m2: impl Fn(&Moment) -> f32) -> f32 {
        daylight.moments.iter().map(|moment| w_m2(moment) * moment.span_s * 1e-6).sum()
    }

    #[test]
    fn the_hours_add_up_to_the_day_and_each_position_of_the_sun_has_an_equal_share() {
        for (latitude_deg, day) in
            (-9..=9).flat_map(|tens| [1, 100, 172].map(|day| (10.0 * f64::from(tens), day)))
        {
            let daylight = Daylight::outdoors(latitude_deg, day, 12.0, (50.0, 16.5));
            assert!((daylight.par_mj_m2 - 6.0 - 2.97).abs() < 1e-6);
            assert!((mj_m2(&daylight, |moment| moment.w_m2.iter().sum()) - 8.97).abs() < 1e-4);
            assert!((mj_m2(&daylight, |_| 1.0) - 0.0864).abs() < 1e-7);
            for position in 0..SUN_POSITIONS {
                let own_mj_m2 = mj_m2(&daylight, |moment| moment.beams_w_m2[position]);
                assert!((own_mj_m2 * SUN_POSITIONS as f32 - 8.97 * daylight.shares[SUN]).abs() < 1e-4);
            }
            assert!(sun_positions(latitude_deg, day, Quat::IDENTITY).iter().all(|sun| sun.y > 0.0));
        }
    }

    #[test]
    fn the_sun_goes_from_east_to_west_and_is_brightest_at_noon() {
        let (suns, daylight) =
            (sun_positions(40.0, 172, Quat::IDENTITY), Daylight::outdoors(40.0, 172, 28.0, (0.0, 0.0)));
        assert!(suns.is_sorted_by(|a, b| a.x > b.x) && (suns[0].x + suns[SUN_POSITIONS - 1].x).abs() < 1e-3);
        let (morning, afternoon) = daylight.moments.split_at(daylight.moments.len() / 2);
        assert!(morning.is_sorted_by_key(|moment| moment.w_m2[SUN]) && morning[0].w_m2 == [0.0; 3]);
        assert!((400.0..480.0).contains(&afternoon[0].w_m2.iter().sum::<f32>()));
    }

    #[test]
    fn a_chamber_is_fully_lit_or_dark() {
        let daylight = Daylight::in_a_chamber(0.5, 0.36, Spectrum::ONE, (0.0, 0.0));
        let lit =
            Vec::from_iter(daylight.moments.iter().map(|moment| moment.w_m2[SKY]).filter(|&w_m2| w_m2 > 0.0));
        assert!(lit.len() == 2 && lit.iter().all(|w_m2| (w_m2 - 100.0).abs() < 1e-3), "{lit:?}");
    }

    #[test]
    fn a_dull_day_is_diffuse_and_a_clear_one_direct() {
        let share = |clearness: f64| {
            Daylight::outdoors(40.0, 172, clearness * sun::above_atmosphere_mj_m2(40.0, 172), (0.0, 0.0))
                .shares[SKY]
        };
        assert!(share(0.05) > 0.97 && (share(0.5) - 0.6).abs() < 1e-3 && (share(0.8) - 0.23).abs() < 1e-3);
    }
}

//! The sun's path. The declination is Spencer's (1971), and the rest follows FAO Irrigation and Drainage Paper 56.

use std::f64::consts::{PI, TAU};

use crownshy_base::maths::{acos, cos, sin, sin_cos, tan};
use glam::{DVec3, Vec3};

const SOLAR_CONSTANT_MJ_M2_MIN: f64 = 0.082;

fn declination_rad(day_of_year: u32) -> f64 {
    let year_rad = TAU * (f64::from(day_of_year) - 0.5) / 365.0;
    let harmonics = [(1.0, -0.399_912, 0.070_257), (2.0, -0.006_758, 0.000_907), (3.0, -0.002_697, 0.001_48)];
    let term =
        |(times, even, odd): (f64, f64, f64)| even * cos(times * year_rad) + odd * sin(times * year_rad);
    0.006_918 + harmonics.map(term).iter().sum::<f64>()
}

/// The hour angle at which the sun's centre sets.
fn sunset_rad(latitude_deg: f64, day_of_year: u32) -> f64 {
    acos((-tan(latitude_deg.to_radians()) * tan(declination_rad(day_of_year))).clamp(-1.0, 1.0))
}

pub fn day_length_h(latitude_deg: f64, day_of_year: u32) -> f64 {
    24.0 * sunset_rad(latitude_deg, day_of_year) / PI
}

/// The day's sunlight on level ground if there were no atmosphere.
pub fn above_atmosphere_mj_m2(latitude_deg: f64, day_of_year: u32) -> f64 {
    let ((sin_lat, cos_lat), (sin_dec, cos_dec)) =
        (sin_cos(latitude_deg.to_radians()), sin_cos(declination_rad(day_of_year)));
    let (nearness, sunset) =
        (1.0 + 0.033 * cos(TAU * f64::from(day_of_year) / 365.0), sunset_rad(latitude_deg, day_of_year));
    24.0 * 60.0 / PI
        * SOLAR_CONSTANT_MJ_M2_MIN
        * nearness
        * (sunset * sin_lat * sin_dec + cos_lat * cos_dec * sin(sunset))
}

/// The sine of the sun's height above the horizon.
pub(super) fn height(latitude_deg: f64, day_of_year: u32, solar_hour: f64) -> f64 {
    towards(latitude_deg, day_of_year, solar_hour).y
}

/// The unit vector towards the sun, with y up, x east and z south. Solar noon is hour 12.
pub fn direction(latitude_deg: f64, day_of_year: u32, solar_hour: f64) -> Vec3 {
    towards(latitude_deg, day_of_year, solar_hour).as_vec3()
}

fn towards(latitude_deg: f64, day_of_year: u32, solar_hour: f64) -> DVec3 {
    let (sin_lat, cos_lat) = sin_cos(latitude_deg.to_radians());
    let (sin_hour, cos_hour) = sin_cos(TAU * (solar_hour - 12.0) / 24.0);
    let (sin_dec, cos_dec) = sin_cos(declination_rad(day_of_year));
    DVec3::new(
        -cos_dec * sin_hour,
        sin_lat * sin_dec + cos_lat * cos_dec * cos_hour,
        sin_lat * cos_dec * cos_hour - cos_lat * sin_dec,
    )
}

#[cfg(test)]
mod tests {
    use crownshy_base::maths::atan2;

    use super::*;

    /// The worked example of Reda and Andreas (2004): Golden, Colorado, on 17 October 2003 at 12:30:30.
    #[test]
    fn the_sun_stands_where_the_published_example_puts_it() {
        let sun = direction(39.742_476, 290, 12.740_5);
        let (zenith_deg, azimuth_deg) = (acos(sun.y).to_degrees(), atan2(sun.x, -sun.z).to_degrees() + 360.0);
        assert!(
            (zenith_deg - 50.112).abs() < 0.25 && (azimuth_deg - 194.340).abs() < 0.25,
            "{zenith_deg} {azimuth_deg}"
        );
    }

    /// Examples 8 and 9 of FAO 56, whose declination is 0.8° off: 3 September at 20° south.
    #[test]
    fn day_length_and_sunlight_match_the_published_example() {
        assert!((above_atmosphere_mj_m2(-20.0, 246) - 32.2).abs() < 0.45);
        assert!((day_length_h(-20.0, 246) - 11.7).abs() < 0.1);
        assert_eq!([172, 355].map(|day| day_length_h(80.0, day)), [24.0, 0.0]);
    }

    #[test]
    fn the_midsummer_sun_rises_in_the_east_and_stands_over_the_tropic() {
        assert!(direction(23.45, 172, 12.0).y > 0.9999);
        assert!(direction(50.0, 172, 12.0).z > 0.4, "south of a northern site");
        assert!(direction(-30.0, 172, 12.0).z < -0.7, "north of a southern site");
        assert!(direction(40.0, 172, 7.0).x > 0.8);
    }
}

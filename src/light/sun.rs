use std::f64::consts::TAU;

use glam::{DVec3, Vec3};

/// The unit vector towards the sun, with y up, x east and z south. Solar noon is hour 12.
pub(crate) fn direction(latitude_deg: f64, day_of_year: u32, solar_hour: f64) -> Vec3 {
    // Cooper's (1969) declination, good to about a degree.
    let declination = 23.45_f64.to_radians() * (TAU * (284.0 + f64::from(day_of_year)) / 365.0).sin();
    let (sin_lat, cos_lat) = latitude_deg.to_radians().sin_cos();
    let (sin_hour, cos_hour) = (TAU * (solar_hour - 12.0) / 24.0).sin_cos();
    let (sin_dec, cos_dec) = declination.sin_cos();
    DVec3::new(
        -cos_dec * sin_hour,
        sin_lat * sin_dec + cos_lat * cos_dec * cos_hour,
        sin_lat * cos_dec * cos_hour - cos_lat * sin_dec,
    )
    .as_vec3()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_midsummer_sun_rises_in_the_east_and_stands_over_the_tropic() {
        assert!(direction(23.45, 172, 12.0).y > 0.9999);
        assert!(direction(50.0, 172, 12.0).z > 0.4, "south of a northern site");
        assert!(direction(-30.0, 172, 12.0).z < -0.7, "north of a southern site");
        assert!(direction(40.0, 172, 7.0).x > 0.8);
    }
}

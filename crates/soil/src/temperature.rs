//! The temperature of a bare seedbed, as SWAT finds it (Neitsch and others 2011).

use super::Sky;

/// What a day's temperature keeps of the day before's.
const LAG_SHARE: f64 = 0.8;
/// Earlier days count for about 1% together.
const REMEMBERED_DAYS: usize = 20;

/// A bright day warms bare soil above the air's mean, and a dull one leaves it below.
fn surface_c(sky: Sky, albedo: f64) -> f64 {
    let radiation_share = (sky.srad_mj_m2 * (1.0 - albedo) - 14.0) / 20.0;
    sky.tmin_c.midpoint(sky.tmax_c) + radiation_share * (sky.tmax_c - sky.tmin_c) / 2.0
}

/// The mean of the first of `days`, which run back in time from it.
pub fn seedbed_c(days: impl Iterator<Item = Sky>, albedo: f64) -> f64 {
    let (mut sum_c, mut weights, mut weight) = (0.0, 0.0, 1.0);
    for sky in days.take(REMEMBERED_DAYS) {
        (sum_c, weights, weight) =
            (sum_c + weight * surface_c(sky, albedo), weights + weight, weight * LAG_SHARE);
    }
    sum_c / weights
}

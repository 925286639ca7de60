//! Mineral nitrogen from fertiliser, rain and organic matter, and its loss from wet soil, after CERES-N (Godwin and Singh 1998).

use crownshy_base::maths::exp;

use super::{Layer, Profile, Sky, State};

/// A millimetre is a litre on a square metre.
const G_PER_MG: f64 = 1e-3;
/// Mineralisation rises in a straight line between these temperatures.
const WARMTH_C: [f64; 2] = [5.0, 35.0];
/// It keeps this share of its rate at the wilting point.
const DRY_SHARE: f64 = 0.25;
/// The share of a layer's nitrogen that moves with its water. The rest is ammonium, or in pores that the flow passes by.
pub(super) const MOBILE_SHARE: f64 = 0.25;
/// The share of its nitrogen that a saturated layer loses to the air in a day, for each ppm of active carbon.
const DENITRIFIED_SHARE: f64 = 6e-4;

fn denitrified_share(layer: &Layer, water_mm: f64, mean_c: f64) -> f64 {
    let [capacity_mm, full_mm] =
        [layer.horizon.field_capacity, layer.horizon.saturation].map(|share| layer.mm(share));
    if water_mm <= capacity_mm || mean_c < WARMTH_C[0] {
        return 0.0;
    }
    // A cubic metre of soil weighs about 1.4 t.
    let active_carbon_ppm = 24.5 + 0.0031 * layer.horizon.carbon_g_m3 / 1.4;
    let wet_share = ((water_mm - capacity_mm) / (full_mm - capacity_mm)).min(1.0);
    (DENITRIFIED_SHARE * active_carbon_ppm * wet_share * 0.1 * exp(0.046 * mean_c)).min(1.0)
}

impl State {
    pub(super) fn add_nitrogen(&mut self, profile: &Profile, sky: Sky, fertiliser_g_m2: f64) {
        let given_g_m2 = fertiliser_g_m2 + G_PER_MG * profile.surface.rain_nitrogen_mg_l * sky.rain_mm;
        self.nitrogen_g_m2[0] += given_g_m2;
        self.flows.nitrogen_added_g_m2 += given_g_m2;
        let mean_c = sky.tmin_c.midpoint(sky.tmax_c);
        let warm_share = ((mean_c - WARMTH_C[0]) / (WARMTH_C[1] - WARMTH_C[0])).clamp(0.0, 1.0);
        for (index, layer) in profile.layers.iter().enumerate() {
            let (water_mm, nitrogen_g_m2) = (self.water_mm[index], &mut self.nitrogen_g_m2[index]);
            let lost_g_m2 = *nitrogen_g_m2 * denitrified_share(layer, water_mm, mean_c);
            let pace_share = warm_share * (layer.moist_share(water_mm) + DRY_SHARE).min(1.0);
            let [mineralised_g_m2, of_humus_g_m2] =
                self.organic[index].pass_day(layer, pace_share, *nitrogen_g_m2 - lost_g_m2);
            *nitrogen_g_m2 += mineralised_g_m2 - lost_g_m2;
            self.flows.nitrogen_lost_g_m2 += lost_g_m2;
            self.flows.nitrogen_added_g_m2 += of_humus_g_m2;
        }
    }
}

//! Leaves make sugar, and respiration takes its share.

use crownshy_base::maths::{exp, powf, powi};
use crownshy_config::species::{Assimilation, Pathway, Photosynthesis};
use crownshy_formats::weather::DayWeather;
use crownshy_space::light::{Daylight, LightResponse, MOMENTS};

use super::temperature::{air_c, plateau};

/// CH2O.
const SUGAR_G_UMOL: f64 = 30e-6;

/// The conditions in which a species states its rates.
const REFERENCE_C: f32 = 25.0;
pub(super) const REFERENCE_PPM: f32 = 350.0;
/// The CO2 compensation point at 25 °C, and its activation energy (Bernacchi and others 2001).
const COMPENSATION_PPM: f32 = 42.75;
const COMPENSATION_J_MOL: f32 = 37_830.0;
const GAS_J_MOL_K: f32 = 8.314;
/// A C3 leaf's intercellular CO2, as a share of the air's (Wong, Cowan and Farquhar 1979, cited from memory).
const C3_INTERCELLULAR_SHARE: f32 = 0.7;
/// The air's CO2 at which a C4 leaf has half its rate. It is our own, and makes 550 ppm gain it 4% over 350.
const C4_HALF_RATE_PPM: f32 = 40.0;

/// The share of a leaf's capacity that its supply of CO2 lets it use.
fn efficiency(pathway: Pathway, co2_ppm: f32, air_c: f32) -> f32 {
    match pathway {
        Pathway::C3 => {
            // Farquhar's rate when light limits.
            let compensation_ppm = COMPENSATION_PPM
                * exp(COMPENSATION_J_MOL / GAS_J_MOL_K * (1.0 / 298.15 - 1.0 / (air_c + 273.15)));
            let inside_ppm = C3_INTERCELLULAR_SHARE * co2_ppm;
            ((inside_ppm - compensation_ppm) / (inside_ppm + 2.0 * compensation_ppm)).max(0.0)
        }
        Pathway::C4 => co2_ppm / (co2_ppm + C4_HALF_RATE_PPM),
    }
}

/// The share of the rate in full light that is left after a night, as in CROPGRO.
fn unchilled_share(leaves: &Photosynthesis, night_c: f32) -> f32 {
    leaves.cold_night_c.map_or(1.0, |cold_c| 1.0 - powi((1.0 - night_c / cold_c).clamp(0.0, 1.0), 2))
}

pub fn response(leaves: &Photosynthesis, co2_ppm: f32, air_c: f32) -> LightResponse {
    let warmth = plateau(air_c.into(), leaves.temperatures_c) as f32;
    let against = |reference_c| {
        efficiency(leaves.pathway, co2_ppm, air_c)
            / efficiency(leaves.pathway, REFERENCE_PPM, reference_c).max(0.05)
    };
    LightResponse {
        curvature_share: leaves.curvature_share,
        quantum_yield: leaves.quantum_yield * against(REFERENCE_C),
        max_rate_umol_m2_s: leaves.max_rate_umol_m2_s * warmth * against(air_c),
    }
}

/// How a species' leaves answer light at each of the day's moments.
pub fn responses(
    leaves: &Photosynthesis,
    weather: DayWeather,
    daylight: &Daylight,
    co2_ppm: f32,
) -> [LightResponse; MOMENTS] {
    daylight.moments.map(|moment| {
        let mut response = response(leaves, co2_ppm, air_c(weather, moment.solar_hour) as f32);
        response.max_rate_umol_m2_s *= unchilled_share(leaves, weather.tmin_c as f32);
        response
    })
}

/// Those of one leaf. Later leaves are thicker and richer in nitrogen, and take up more in full light (Lugg and Sinclair 1981).
pub(crate) fn of_leaf(
    leaves: &Photosynthesis,
    responses: &[LightResponse; MOMENTS],
    born_cd: f64,
) -> [LightResponse; MOMENTS] {
    let share =
        1.0 - (1.0 - leaves.first_leaves_share) * (1.0 - born_cd as f32 / leaves.adult_leaves_cd).max(0.0);
    responses
        .map(|response| LightResponse { max_rate_umol_m2_s: share * response.max_rate_umol_m2_s, ..response })
}

pub(crate) fn sugar_g(uptake_umol: f64) -> f64 {
    uptake_umol * SUGAR_G_UMOL
}

pub(crate) fn respiration_factor(assimilation: &Assimilation, mean_c: f64) -> f64 {
    powf(assimilation.respiration_q10, (mean_c - f64::from(REFERENCE_C)) / 10.0)
}

/// The sugar that a day's upkeep takes: a rate for each gram, which rises with warmth by a Q10 (McCree 1970).
pub(crate) fn maintenance_g(
    assimilation: &Assimilation,
    weather: DayWeather,
    living_g: f64,
    stored_g: f64,
) -> f64 {
    respiration_factor(assimilation, weather.tmin_c.midpoint(weather.tmax_c))
        * (living_g * assimilation.maintenance_g_g + stored_g * assimilation.store_maintenance_g_g)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn more_co2_helps_a_c3_leaf_far_more_than_a_c4_leaf_and_heat_costs_only_the_first() {
        let gains = [Pathway::C3, Pathway::C4].map(|pathway| {
            let leaf = Photosynthesis { pathway, ..Photosynthesis::default() };
            let (usual, enriched, hot) =
                (response(&leaf, 350.0, 25.0), response(&leaf, 550.0, 25.0), response(&leaf, 350.0, 35.0));
            assert_eq!(
                (usual.max_rate_umol_m2_s, usual.quantum_yield),
                (leaf.max_rate_umol_m2_s, leaf.quantum_yield)
            );
            assert_eq!(response(&leaf, 350.0, 2.0).max_rate_umol_m2_s, 0.0);
            (enriched.max_rate_umol_m2_s / usual.max_rate_umol_m2_s, hot.quantum_yield / usual.quantum_yield)
        });
        assert!((1.15..1.3).contains(&gains[0].0) && (1.0..1.06).contains(&gains[1].0), "{gains:?}");
        assert!(gains[0].1 < 0.8 && gains[1].1 == 1.0, "{gains:?}");
    }
}

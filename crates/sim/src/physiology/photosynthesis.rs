//! How much of a leaf each organ is, the sugar that its CO2 makes, and the share that respiration takes.

use crownshy_base::maths::{powf, powi};
use crownshy_config::{
    Species,
    species::{Assimilation, Photosynthesis},
};
use crownshy_formats::weather::DayWeather;
use crownshy_space::light::bands::Spectrum;

use super::{shade::sensed_light_share, temperature::ramp};
use crate::plant::{Ageing, Identity, Stress};

/// CH2O.
const SUGAR_G_UMOL: f64 = 30e-6;

/// The temperature at which a species states its maintenance.
const REFERENCE_C: f32 = 25.0;

/// A leaf acclimates no further in less than this share of full light.
const DEEPEST_SHADE_SHARE: f32 = 0.05;

/// What an organ has of a well-fed blade's chlorophyll and enzymes. Both go with its nitrogen, and fade as it yellows.
pub(crate) fn active_share(species: &Species, organ: &Identity, ageing: &Ageing, stress: &Stress) -> f32 {
    let kind_share = if organ.kind.is_lamina() { 1.0 } else { species.photosynthesis.other_organs_share };
    let fed_share = 1.0 - species.nitrogen.photosynthesis_loss_factor * stress.nitrogen_deficit_share;
    kind_share * (1.0 - ageing.old_share) * (1.0 - ageing.lost_share) * fed_share.max(0.0) as f32
}

/// What a cold night leaves of the next day's photosynthesis, in a crop that is prone to chilling.
pub(crate) fn unchilled_share(species: &Species, tmin_c: f64) -> f32 {
    species.frost.chilling_c.map_or(1.0, |chilling_c| 1.0 - powi(ramp(tmin_c, chilling_c), 2) as f32)
}

/// Later leaves are thicker, and take up more in full light. Those that other leaves
/// shade take up less (Field 1983).
pub(crate) fn capacity_share(leaves: &Photosynthesis, born_cd: f64, light: Spectrum) -> f32 {
    let by_rank =
        1.0 - (1.0 - leaves.first_leaves_share) * (1.0 - born_cd as f32 / leaves.adult_leaves_cd).max(0.0);
    by_rank * powf(sensed_light_share(light).max(DEEPEST_SHADE_SHARE), leaves.shade_acclimation_power)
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

//! The air among the leaves, which their heat and vapour change until the wind carries both off.

use crownshy_base::maths::ln;

use crate::physiology::leaf::{
    AIR_J_MOL_K, Air, Exchange, PRESSURE_KPA, VAPOUR_J_MOL, emission_slope_w_m2_k,
};

const KARMAN: f64 = 0.41;
const AIR_MOL_M3: f64 = 41.0;
/// The weather is that of so far above the plants.
const REFERENCE_M: f64 = 2.0;
/// As shares of a closed canopy's height: the displacement and the roughness length of FAO 56.
const DISPLACEMENT_SHARE: f64 = 2.0 / 3.0;
const ROUGHNESS_SHARE: f64 = 0.123;
/// That of the grass over which wind is measured.
const LEAST_HEIGHT_M: f64 = 0.12;
/// Buoyancy stirs the stillest day as this wind would (FAO 56).
const LEAST_WIND_M_S: f64 = 0.5;
/// Gusts thin a boundary layer outdoors by 1.4 (Campbell and Norman 1998), as twice the wind would.
const TURBULENCE_FACTOR: f64 = 2.0;
/// The leaves of a deep canopy have this share of the wind at its top, where most of their light is.
const SHELTERED_SHARE: f64 = 0.6;

/// Of a stand, as the wind meets it.
pub(crate) struct Layout {
    pub ground_m2: f64,
    pub height_m: f64,
    pub leaf_m2: f64,
    pub has_open_sides: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Ventilation {
    /// What the leaves feel.
    pub wind_m_s: f64,
    /// The conductance between the whole canopy's air and that above. A chamber's fans leave no difference.
    pub mol_s: Option<f64>,
}

impl Ventilation {
    /// By the logarithmic profile of wind. A small plot is also swept from the side.
    pub fn outdoors(stand: &Layout, wind_m_s: f64) -> Self {
        let (wind_m_s, height_m) = (wind_m_s.max(LEAST_WIND_M_S), stand.height_m.max(LEAST_HEIGHT_M));
        let profile = |above_m: f64| {
            ln((above_m + (1.0 - DISPLACEMENT_SHARE) * height_m) / (ROUGHNESS_SHARE * height_m))
        };
        let (to_reference, lai) = (profile(REFERENCE_M), stand.leaf_m2 / stand.ground_m2);
        let at_top_m_s = wind_m_s * profile(0.0) / to_reference;
        let upward_m3_s = KARMAN * KARMAN * wind_m_s / (to_reference * to_reference) * stand.ground_m2;
        let sideways_m3_s = f64::from(stand.has_open_sides) * at_top_m_s * height_m * stand.ground_m2.sqrt();
        Self {
            wind_m_s: TURBULENCE_FACTOR
                * at_top_m_s
                * (SHELTERED_SHARE + (1.0 - SHELTERED_SHARE) / (1.0 + lai)),
            mol_s: Some(AIR_MOL_M3 * (upward_m3_s + sideways_m3_s)),
        }
    }
}

/// What all leaves give the air, and how that changes with its temperature and its vapour pressure.
#[derive(Default)]
pub(super) struct Sources {
    radiation_w: f64,
    open_sky_m2: f64,
    latent_w: f64,
    latent_w_k: f64,
    latent_w_kpa: f64,
}

impl Sources {
    pub fn add(&mut self, area_m2: f64, open_sky_m2: f64, radiation_w_m2: f64, exchange: &Exchange) {
        let flows = exchange.flows;
        // The leaf's own temperature takes up the rest of any change.
        let passed_m2 = area_m2 * flows.cooling_w_m2_k / (flows.cooling_w_m2_k + flows.evaporative_w_m2_k);
        self.radiation_w += area_m2 * radiation_w_m2;
        self.open_sky_m2 += open_sky_m2;
        self.latent_w += area_m2 * VAPOUR_J_MOL * flows.transpiration_mol_m2_s;
        self.latent_w_k += passed_m2 * flows.evaporative_w_m2_k;
        self.latent_w_kpa -= passed_m2 * VAPOUR_J_MOL * flows.to_vapour_mol_m2_s / PRESSURE_KPA;
    }

    /// Newton's step from the air `within` to that in which the wind takes just what the leaves give: in K and in kPa.
    pub fn step(&self, within: &Air, above: &Air, ventilation_mol_s: f64) -> [f64; 2] {
        let (wind_w_k, wind_w_kpa) =
            (AIR_J_MOL_K * ventilation_mol_s, VAPOUR_J_MOL * ventilation_mol_s / PRESSURE_KPA);
        let spare_heat_w = self.radiation_w - self.latent_w - wind_w_k * (within.air_c - above.air_c);
        let spare_latent_w = self.latent_w - wind_w_kpa * (within.vapour_kpa - above.vapour_kpa);
        let heat_w_k = wind_w_k + self.open_sky_m2 * emission_slope_w_m2_k(above.air_c) + self.latent_w_k;
        let vapour_w_kpa = wind_w_kpa - self.latent_w_kpa;
        let determinant = heat_w_k * vapour_w_kpa + self.latent_w_k * self.latent_w_kpa;
        [
            (spare_heat_w * vapour_w_kpa - spare_latent_w * self.latent_w_kpa) / determinant,
            (spare_latent_w * heat_w_k + spare_heat_w * self.latent_w_k) / determinant,
        ]
    }
}

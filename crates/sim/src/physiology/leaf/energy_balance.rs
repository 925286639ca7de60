//! A leaf's radiation leaves it as heat and as vapour (Monteith 1965), through the boundary layer of a flat plate
//! (Campbell and Norman 1998, chapters 7 and 14).

use crownshy_base::maths::powi;
use crownshy_formats::weather::saturation_kpa;

use super::Air;

pub(crate) const PRESSURE_KPA: f64 = 101.3;
pub(crate) const AIR_J_MOL_K: f64 = 29.3;
pub(crate) const VAPOUR_J_MOL: f64 = 44_000.0;
pub(crate) const ZERO_C_K: f64 = 273.15;
const EMISSIVITY: f64 = 0.96;
pub(crate) const STEFAN_BOLTZMANN_W_M2_K4: f64 = 5.67e-8;
/// One face's conductance to heat in mol/m²/s: over the root of wind per size, and over the fourth root of warmth per size.
const FORCED_CONVECTION: f64 = 0.135;
const FREE_CONVECTION: f64 = 0.05;
const VAPOUR_OVER_HEAT: f64 = 1.09;
/// The stillest air drifts this fast.
const LEAST_WIND_M_S: f64 = 0.02;

/// How much more one face radiates for each degree of warmth.
pub(crate) fn emission_slope_w_m2_k(surface_c: f64) -> f64 {
    4.0 * EMISSIVITY * STEFAN_BOLTZMANN_W_M2_K4 * powi(surface_c + ZERO_C_K, 3)
}

pub(super) struct Blade {
    /// The way that the air goes across it.
    pub size_m: f64,
    pub faces_with_stomata: f64,
}

pub(super) struct BoundaryLayer {
    pub to_vapour_mol_m2_s: f64,
    /// From the leaf's inside to the air.
    pub deficit_kpa: f64,
    cooling_w_m2_k: f64,
    saturation_kpa_k: f64,
}

/// What leaves a leaf, and how that would change.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Flows {
    pub transpiration_mol_m2_s: f64,
    /// Through stomata and boundary layer together.
    pub to_vapour_mol_m2_s: f64,
    /// By convection and radiation, for each degree that it is warmer than the air.
    pub cooling_w_m2_k: f64,
    /// By the further vapour that each degree drives off.
    pub evaporative_w_m2_k: f64,
}

impl Blade {
    #[inline]
    pub fn boundary_layer(&self, air: &Air, leaf_c: f64) -> BoundaryLayer {
        let forced = powi(FORCED_CONVECTION, 4) * powi(air.wind_m_s.max(LEAST_WIND_M_S) / self.size_m, 2);
        let free = powi(FREE_CONVECTION, 4) * (leaf_c - air.air_c).abs() / self.size_m;
        let (to_heat_mol_m2_s, inside_kpa) = ((forced + free).sqrt().sqrt(), saturation_kpa(leaf_c));
        BoundaryLayer {
            to_vapour_mol_m2_s: self.faces_with_stomata * VAPOUR_OVER_HEAT * to_heat_mol_m2_s,
            // Dew is no part of the model.
            deficit_kpa: (inside_kpa - air.vapour_kpa).max(0.0),
            cooling_w_m2_k: 2.0
                * (AIR_J_MOL_K * to_heat_mol_m2_s + emission_slope_w_m2_k(leaf_c.midpoint(air.air_c))),
            // Equation 13 of FAO 56.
            saturation_kpa_k: 4098.0 * inside_kpa / powi(leaf_c + 237.3, 2),
        }
    }
}

impl BoundaryLayer {
    #[inline]
    pub fn flows(&self, stomata_mol_m2_s: f64) -> Flows {
        let in_series =
            stomata_mol_m2_s * self.to_vapour_mol_m2_s / (stomata_mol_m2_s + self.to_vapour_mol_m2_s);
        let to_vapour_mol_m2_s = if self.deficit_kpa > 0.0 { in_series } else { 0.0 };
        Flows {
            transpiration_mol_m2_s: to_vapour_mol_m2_s * self.deficit_kpa / PRESSURE_KPA,
            to_vapour_mol_m2_s,
            cooling_w_m2_k: self.cooling_w_m2_k,
            evaporative_w_m2_k: VAPOUR_J_MOL * to_vapour_mol_m2_s * self.saturation_kpa_k / PRESSURE_KPA,
        }
    }
}

impl Flows {
    /// The energy that is left over, as the degrees by which the leaf would warm to lose it if its stomata stayed as they are.
    #[inline]
    pub(super) fn surplus_k(&self, radiation_w_m2: f64, warmth_k: f64) -> f64 {
        let lost_w_m2 = VAPOUR_J_MOL * self.transpiration_mol_m2_s + self.cooling_w_m2_k * warmth_k;
        (radiation_w_m2 - lost_w_m2) / (self.cooling_w_m2_k + self.evaporative_w_m2_k)
    }
}

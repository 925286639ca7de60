//! C4 photosynthesis, by Collatz, Ribas-Carbo and Berry (1992).

use super::{Conditions, Leaf, colimited};

/// The first slope in CO2 over the ceiling: their 0.7 mol/m²/s over 39 µmol/m²/s.
const PEP_PER_PPM: f64 = 0.018;
/// Their β: how sharply the rate turns from that slope.
const CO2_CURVATURE_SHARE: f64 = 0.93;

pub(super) struct Rates {
    /// What light and Rubisco allow together.
    without_co2_limit: f64,
    pep_mol_m2_s: f64,
}

impl Rates {
    /// The ceiling is that which gives the species' rate at this temperature.
    pub fn of(leaf: &Leaf, leaf_c: f64, conditions: &Conditions) -> Self {
        let reached_share = colimited(1.0, PEP_PER_PPM * leaf.reference_ppm, CO2_CURVATURE_SHARE);
        let vmax = leaf.stated_rate_umol_m2_s(leaf_c) * conditions.capacity_share / reached_share;
        let by_light = f64::from(leaf.parameters.quantum_yield) * conditions.par_umol_m2_s;
        Self {
            without_co2_limit: colimited(by_light, vmax, leaf.parameters.curvature_share.into()),
            pep_mol_m2_s: PEP_PER_PPM * vmax,
        }
    }

    #[inline]
    pub fn gross_umol_m2_s(&self, internal_ppm: f64) -> f64 {
        colimited(self.without_co2_limit, self.pep_mol_m2_s * internal_ppm, CO2_CURVATURE_SHARE)
    }
}

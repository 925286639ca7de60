//! C3 photosynthesis, by Farquhar, von Caemmerer and Berry (1980), with the kinetics of Bernacchi and others (2001).

use crownshy_base::maths::exp;
use crownshy_config::species::Capacity;

use super::{Conditions, Leaf, colimited, energy_balance::ZERO_C_K};

const GAS_J_MOL_K: f64 = 8.314;
/// Each at 25 °C, with its activation energy in J/mol: Γ* and Kc in ppm, and Ko in mmol/mol.
const COMPENSATION: [f64; 2] = [42.75, 37_830.0];
const FOR_CO2: [f64; 2] = [404.9, 79_430.0];
const FOR_OXYGEN: [f64; 2] = [278.4, 36_380.0];
const OXYGEN_MMOL_MOL: f64 = 210.0;
const DEACTIVATION_J_MOL: f64 = 200_000.0;
/// At 350 ppm Rubisco limits a leaf in full light, and electron transport could give this multiple of that rate.
const TRANSPORT_FACTOR: f64 = 1.1;
/// Stomata that hold the CO2 inside near Γ* would make the capacities behind a stated rate endless.
const LEAST_EFFICIENCY: f64 = 0.1;

fn arrhenius([at_25_c, activation_j_mol]: [f64; 2], leaf_c: f64) -> f64 {
    at_25_c * exp(activation_j_mol / GAS_J_MOL_K * (1.0 / (25.0 + ZERO_C_K) - 1.0 / (leaf_c + ZERO_C_K)))
}

pub(super) fn compensation_ppm(leaf_c: f64) -> f64 {
    arrhenius(COMPENSATION, leaf_c)
}

pub(super) fn peaked_arrhenius(capacity: &Capacity, leaf_c: f64) -> f64 {
    let inactive = |leaf_c: f64| {
        1.0 + exp((capacity.entropy_j_mol_k - DEACTIVATION_J_MOL / (leaf_c + ZERO_C_K)) / GAS_J_MOL_K)
    };
    arrhenius([capacity.at_25_umol_m2_s, 1e3 * capacity.activation_kj_mol], leaf_c) * inactive(25.0)
        / inactive(leaf_c)
}

fn michaelis_ppm(for_co2_ppm: f64, for_oxygen: f64) -> f64 {
    for_co2_ppm * (1.0 + OXYGEN_MMOL_MOL / for_oxygen)
}

/// What this Vcmax gives at 25 °C and a usual Ci.
pub(super) fn usual_rate_umol_m2_s(vcmax: f64) -> f64 {
    const INTERNAL_PPM: f64 = 280.0;
    vcmax * (INTERNAL_PPM - COMPENSATION[0]) / (INTERNAL_PPM + michaelis_ppm(FOR_CO2[0], FOR_OXYGEN[0]))
}

/// The CO2 that four electrons fix.
fn efficiency(internal_ppm: f64, compensation_ppm: f64) -> f64 {
    ((internal_ppm - compensation_ppm) / (internal_ppm + 2.0 * compensation_ppm)).max(LEAST_EFFICIENCY)
}

pub(super) struct Rates {
    vcmax: f64,
    /// J / 4.
    transport: f64,
    compensation_ppm: f64,
    michaelis_ppm: f64,
}

impl Rates {
    /// Unless they were measured, Vcmax and Jmax are those that give the species' rate at this temperature.
    pub fn of(leaf: &Leaf, leaf_c: f64, conditions: &Conditions) -> Self {
        let (parameters, inside_ppm, compensation_ppm) =
            (leaf.parameters, leaf.reference_ppm, compensation_ppm(leaf_c));
        let michaelis_ppm = michaelis_ppm(arrhenius(FOR_CO2, leaf_c), arrhenius(FOR_OXYGEN, leaf_c));
        let [vcmax, most_transport] = match &parameters.capacities {
            Some(own) => [peaked_arrhenius(&own.vcmax, leaf_c), peaked_arrhenius(&own.jmax, leaf_c) / 4.0],
            None => {
                let transport = leaf.stated_rate_umol_m2_s(leaf_c) / efficiency(inside_ppm, compensation_ppm);
                [
                    transport * (inside_ppm + michaelis_ppm) / (inside_ppm + 2.0 * compensation_ppm),
                    TRANSPORT_FACTOR * transport,
                ]
            }
        }
        .map(|capacity| capacity * conditions.capacity_share);
        let per_photon = f64::from(parameters.quantum_yield) / efficiency(inside_ppm, COMPENSATION[0]);
        let transport = colimited(
            per_photon * conditions.par_umol_m2_s,
            most_transport,
            parameters.curvature_share.into(),
        );
        Self { vcmax, transport, compensation_ppm, michaelis_ppm }
    }

    /// Carboxylation less photorespiration.
    #[inline]
    pub fn gross_umol_m2_s(&self, internal_ppm: f64) -> f64 {
        let by_rubisco = self.vcmax / (internal_ppm + self.michaelis_ppm);
        let by_light = self.transport / (internal_ppm + 2.0 * self.compensation_ppm);
        (internal_ppm - self.compensation_ppm) * by_rubisco.min(by_light)
    }
}

//! One leaf's exchange of CO2, water and heat: photosynthesis, stomata and the energy balance, solved together.

mod collatz;
mod cuvette;
mod energy_balance;
mod farquhar;
mod medlyn;
mod root_finding;
#[cfg(test)]
mod tests;

use crownshy_base::maths::{powf, powi};
use crownshy_config::{
    Species,
    species::{Pathway, Photosynthesis},
};
pub use cuvette::Cuvette;
use energy_balance::Blade;
pub(crate) use energy_balance::{
    AIR_J_MOL_K, Flows, PRESSURE_KPA, STEFAN_BOLTZMANN_W_M2_K4, VAPOUR_J_MOL, ZERO_C_K, emission_slope_w_m2_k,
};
use medlyn::Stomata;
use root_finding::{root_between, root_near};

use super::temperature::plateau;

/// The conditions in which a species states its rates.
const REFERENCE_C: f64 = 25.0;
const REFERENCE_PPM: f64 = 350.0;
const REFERENCE_DEFICIT_KPA: f64 = 1.2;
/// The air's mean way across a blade, as a share of its width (Campbell and Norman 1998).
const CROSSING_SHARE: f64 = 0.8;
/// Water diffuses so much faster than CO2 through stomata, and through a boundary layer.
const DIFFUSION_FACTORS: [f64; 2] = [1.6, 1.37];

/// The air just outside a leaf's boundary layer.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Air {
    pub air_c: f64,
    pub vapour_kpa: f64,
    pub co2_ppm: f64,
    pub wind_m_s: f64,
}

/// All that a leaf has to go by. Areas are of one side.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Conditions {
    pub air: Air,
    /// The photons that its chloroplasts absorb.
    pub par_umol_m2_s: f64,
    /// The net radiation that it would have at the air's temperature.
    pub radiation_w_m2: f64,
    /// What its rank, its age, its nitrogen and a cold night leave of a full-grown leaf's capacity.
    pub capacity_share: f64,
    /// 1 while the roots meet the demand, and 0 with all stomata shut.
    pub opening_share: f64,
    /// The temperature at which a cuvette holds it.
    pub held_c: Option<f64>,
    /// The conductance at which a user's model of stomata holds it.
    pub held_mol_m2_s: Option<f64>,
}

/// What a leaf does, for each square metre of one side.
#[derive(Clone, Copy, Debug, Default, serde::Serialize)]
#[non_exhaustive]
pub struct Exchange {
    /// The net uptake of CO2.
    pub assimilation_umol_m2_s: f64,
    /// That before the leaf's own respiration.
    pub gross_assimilation_umol_m2_s: f64,
    /// The stomata's, to water.
    pub conductance_mol_m2_s: f64,
    /// The loss of water.
    pub transpiration_mmol_m2_s: f64,
    /// Ci.
    pub internal_co2_ppm: f64,
    /// Its temperature.
    pub leaf_c: f64,
    #[serde(skip)]
    pub(crate) flows: Flows,
}

/// The gross uptake at a temperature and a light, as it depends on the CO2 inside the leaf.
enum Demand {
    C3(farquhar::Rates),
    C4(collatz::Rates),
}

impl Demand {
    #[inline]
    fn umol_m2_s(&self, internal_ppm: f64) -> f64 {
        match self {
            Self::C3(rates) => rates.gross_umol_m2_s(internal_ppm),
            Self::C4(rates) => rates.gross_umol_m2_s(internal_ppm),
        }
    }
}

/// The lesser of two rates, with its corner rounded: a non-rectangular hyperbola.
#[inline]
fn colimited(first: f64, second: f64, curvature_share: f64) -> f64 {
    let (sum, product) = (first + second, first * second);
    2.0 * product / (sum + (sum * sum - 4.0 * curvature_share * product).sqrt()).max(f64::MIN_POSITIVE)
}

/// A species' leaf.
pub(crate) struct Leaf<'a> {
    parameters: &'a Photosynthesis,
    stomata: Stomata,
    blade: Blade,
    /// The CO2 inside it, in the conditions for which the species states its rates.
    reference_ppm: f64,
    respiration_q10: f64,
}

impl<'a> Leaf<'a> {
    pub fn of(species: &'a Species) -> Self {
        let (stomata, blade) = (Stomata::of(species), &species.leaves.blade);
        let (rank, length_m) = blade
            .length_m
            .points()
            .iter()
            .fold((0, 0.0), |most, &point| if point.1 > most.1 { point } else { most });
        let size_m = CROSSING_SHARE * f64::from(length_m * blade.width_share.at(rank));
        Self {
            parameters: &species.photosynthesis,
            reference_ppm: REFERENCE_PPM * stomata.internal_share(REFERENCE_DEFICIT_KPA),
            stomata,
            blade: Blade { size_m, faces_with_stomata: species.stomata.faces.into() },
            respiration_q10: species.assimilation.respiration_q10,
        }
    }

    /// The share of its capacity that is left after a night, as in CROPGRO.
    pub fn unchilled_share(&self, night_c: f64) -> f64 {
        let cold_c = self.parameters.cold_night_c.map(f64::from);
        cold_c.map_or(1.0, |cold_c| 1.0 - powi((1.0 - night_c / cold_c).clamp(0.0, 1.0), 2))
    }

    /// Each unknown is found within a bracket, so there is always an answer.
    pub fn exchange(&self, conditions: &Conditions) -> Exchange {
        let [open_area_share, opening_share] = self.stomata.closing(conditions.opening_share);
        let conditions = &Conditions {
            par_umol_m2_s: open_area_share * conditions.par_umol_m2_s,
            capacity_share: open_area_share * conditions.capacity_share,
            opening_share,
            ..*conditions
        };
        let mut last = Exchange::default();
        let mut surplus_k = |leaf_c: f64| {
            last = self.exchange_at(leaf_c, conditions);
            last.flows.surplus_k(conditions.radiation_w_m2, leaf_c - conditions.air.air_c)
        };
        match conditions.held_c {
            Some(leaf_c) => _ = surplus_k(leaf_c),
            None => root_near(surplus_k, conditions.air.air_c, 2e-3),
        }
        last
    }

    fn exchange_at(&self, leaf_c: f64, conditions: &Conditions) -> Exchange {
        let (air, layer) = (conditions.air, self.blade.boundary_layer(&conditions.air, leaf_c));
        let (demand, respiration) =
            (self.demand(leaf_c, conditions), self.respiration_umol_m2_s(leaf_c, conditions));
        let stomata = self.stomata.at(layer.deficit_kpa, conditions.opening_share, conditions.capacity_share);
        let held_mol_m2_s = conditions.held_mol_m2_s.map(|held| held.max(medlyn::LEAST_MOL_M2_S));
        let ppm_per_umol = DIFFUSION_FACTORS[1] / layer.to_vapour_mol_m2_s;
        let mut last = Exchange { leaf_c, ..Exchange::default() };
        let unmet = |assimilation: f64| {
            let surface_ppm = air.co2_ppm - assimilation * ppm_per_umol;
            let conductance = held_mol_m2_s.unwrap_or_else(|| stomata(assimilation, surface_ppm));
            let internal_ppm = (surface_ppm - DIFFUSION_FACTORS[0] * assimilation / conductance).max(0.0);
            (last.assimilation_umol_m2_s, last.conductance_mol_m2_s, last.internal_co2_ppm) =
                (assimilation, conductance, internal_ppm);
            demand.umol_m2_s(internal_ppm) - respiration - assimilation
        };
        // It can take no more than it would with the air's CO2 inside, or than the boundary layer lets through.
        let most = (demand.umol_m2_s(air.co2_ppm) - respiration).min(0.999 * air.co2_ppm / ppm_per_umol);
        root_between(unmet, [0.0, most], 1e-4);
        let flows = layer.flows(last.conductance_mol_m2_s);
        Exchange {
            gross_assimilation_umol_m2_s: last.assimilation_umol_m2_s + respiration,
            transpiration_mmol_m2_s: 1e3 * flows.transpiration_mol_m2_s,
            flows,
            ..last
        }
    }

    /// Its own respiration at a temperature, in the part whose stomata are not shut.
    pub fn respired_umol_m2_s(&self, leaf_c: f64, conditions: &Conditions) -> f64 {
        let capacity_share = self.stomata.closing(conditions.opening_share)[0] * conditions.capacity_share;
        self.respiration_umol_m2_s(leaf_c, &Conditions { capacity_share, ..*conditions })
    }

    /// Those of a leaf whose temperature, conductance and transpiration another model has found.
    pub fn flows(
        &self,
        air: &Air,
        leaf_c: f64,
        stomata_mol_m2_s: f64,
        transpiration_mmol_m2_s: f64,
    ) -> Flows {
        let flows = self.blade.boundary_layer(air, leaf_c).flows(stomata_mol_m2_s);
        Flows { transpiration_mol_m2_s: 1e-3 * transpiration_mmol_m2_s, ..flows }
    }

    /// The species' gross rate in full light and at 350 ppm.
    fn stated_rate_umol_m2_s(&self, leaf_c: f64) -> f64 {
        f64::from(self.parameters.max_rate_umol_m2_s) * plateau(leaf_c, self.parameters.temperatures_c)
    }

    fn demand(&self, leaf_c: f64, conditions: &Conditions) -> Demand {
        match self.parameters.pathway {
            Pathway::C3 => Demand::C3(farquhar::Rates::of(self, leaf_c, conditions)),
            Pathway::C4 => Demand::C4(collatz::Rates::of(self, leaf_c, conditions)),
        }
    }

    fn respiration_umol_m2_s(&self, leaf_c: f64, conditions: &Conditions) -> f64 {
        let Photosynthesis { day_respiration_share, max_rate_umol_m2_s, capacities, temperatures_c, .. } =
            self.parameters;
        let rate = capacities.as_ref().map_or(f64::from(*max_rate_umol_m2_s), |capacities| {
            farquhar::usual_rate_umol_m2_s(capacities.vcmax.at_25_umol_m2_s)
        });
        // It rises no further in heat that has stopped photosynthesis.
        let warmth = powf(self.respiration_q10, (leaf_c.min(temperatures_c[3].into()) - REFERENCE_C) / 10.0);
        f64::from(*day_respiration_share) * rate * conditions.capacity_share * warmth
    }
}

//! Stomata that spend water where it buys most carbon, by Medlyn and others (2011).

use crownshy_base::maths::{powf, powi};
use crownshy_config::{Species, species::Pathway};

use super::DIFFUSION_FACTORS;

/// The mean slopes of C3 crops and of C4 plants in Lin and others (2015).
const USUAL_SLOPES_ROOT_KPA: [f64; 2] = [5.8, 1.6];
/// The model opens stomata without end as the air nears saturation.
const LEAST_DEFICIT_KPA: f64 = 0.05;
/// A sealed leaf would have no steady state, since its own CO2 could not leave.
pub(super) const LEAST_MOL_M2_S: f64 = 1e-5;
/// A closed canopy's transpiration goes with about the inverse of this power of the slope.
const SLOPE_POWER: i32 = 3;

pub(super) struct Stomata {
    pub slope_root_kpa: f64,
    pub residual_mol_m2_s: f64,
    pub patchy_share: f64,
}

impl Stomata {
    pub fn of(species: &Species) -> Self {
        let usual = USUAL_SLOPES_ROOT_KPA[usize::from(species.photosynthesis.pathway == Pathway::C4)];
        Self {
            slope_root_kpa: species.stomata.slope_root_kpa.unwrap_or(usual)
                * powi(species.water.demand_factor, SLOPE_POWER),
            residual_mol_m2_s: species.stomata.residual_mol_m2_s,
            patchy_share: species.stomata.patchy_share,
        }
    }

    /// The share of the leaf whose stomata are not shut (Downton, Loveys and Grant 1988), and what is left there of
    /// their slope and their residual conductance (De Kauwe and others 2015).
    pub fn closing(&self, opening_share: f64) -> [f64; 2] {
        [self.patchy_share, 1.0 - self.patchy_share].map(|power| powf(opening_share, power))
    }

    /// Ci over the CO2 at the leaf's surface, while it assimilates well.
    pub fn internal_share(&self, deficit_kpa: f64) -> f64 {
        self.slope_root_kpa / (self.slope_root_kpa + deficit_kpa.sqrt())
    }

    /// Their conductance to water, by the net assimilation and the CO2 at the leaf's surface.
    #[inline]
    pub fn at(&self, deficit_kpa: f64, opening_share: f64, capacity_share: f64) -> impl Fn(f64, f64) -> f64 {
        let residual = (self.residual_mol_m2_s * opening_share * capacity_share).max(LEAST_MOL_M2_S);
        let factor = DIFFUSION_FACTORS[0]
            * (1.0 + opening_share * self.slope_root_kpa / deficit_kpa.max(LEAST_DEFICIT_KPA).sqrt());
        move |assimilation_umol_m2_s, surface_ppm| {
            residual + factor * assimilation_umol_m2_s.max(0.0) / surface_ppm
        }
    }
}

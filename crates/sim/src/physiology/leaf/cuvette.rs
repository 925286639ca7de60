//! One full-grown, watered and fed leaf from the top of a canopy, in conditions that a user sets.

use crownshy_base::error::{Error, Result};
use crownshy_config::Species;
use crownshy_formats::weather::saturation_kpa;
use crownshy_space::light::{
    PHOTONS_UMOL_J,
    bands::{NEAR_INFRARED, PAR},
};

use super::{Air, Conditions, Exchange, Leaf};

const RANGE_C: [f64; 2] = [-50.0, 60.0];

/// The light is sunlight on one face, and all around is as warm as the air.
#[derive(Clone, Copy, Debug)]
pub struct Cuvette {
    /// Incident.
    pub par_umol_m2_s: f64,
    pub co2_ppm: f64,
    pub air_c: f64,
    pub rh_percent: f64,
    pub wind_m_s: f64,
    /// Holds the leaf's temperature, in place of its energy balance.
    pub leaf_c: Option<f64>,
}

impl Cuvette {
    pub const USUAL: Self = Self {
        par_umol_m2_s: 1500.0,
        co2_ppm: 420.0,
        air_c: 25.0,
        rh_percent: 60.0,
        wind_m_s: 2.0,
        leaf_c: None,
    };

    /// The nearest temperature that it can hold.
    pub fn allowed_c(wanted_c: f64) -> f64 {
        wanted_c.clamp(RANGE_C[0], RANGE_C[1])
    }

    /// Fails, with the option's name, for a value out of range.
    pub fn exchange(&self, species: &Species) -> Result<Exchange> {
        for (option, value, [low, high], unit) in [
            ("--par", self.par_umol_m2_s, [0.0, 5000.0], "µmol/m²/s"),
            ("--co2", self.co2_ppm, [1.0, 10_000.0], "ppm"),
            ("--air-c", self.air_c, RANGE_C, "°C"),
            ("--rh", self.rh_percent, [0.0, 100.0], "%"),
            ("--wind", self.wind_m_s, [0.0, 50.0], "m/s"),
            ("--leaf-c", self.leaf_c.unwrap_or(self.air_c), RANGE_C, "°C"),
        ] {
            if !(low..=high).contains(&value) {
                return Err(Error::input(
                    option,
                    format!("{value} is out of range; it must be from {low} to {high} {unit}"),
                ));
            }
        }
        Ok(Leaf::of(species).exchange(&self.conditions(species)))
    }

    pub(crate) fn conditions(&self, species: &Species) -> Conditions {
        let Self { par_umol_m2_s, co2_ppm, air_c, rh_percent, wind_m_s, leaf_c } = *self;
        let absorbed = species.photosynthesis.optics().absorptance().as_dvec4() * par_umol_m2_s;
        Conditions {
            air: Air { air_c, vapour_kpa: rh_percent / 100.0 * saturation_kpa(air_c), co2_ppm, wind_m_s },
            par_umol_m2_s: absorbed[PAR],
            radiation_w_m2: (absorbed[PAR] + absorbed[NEAR_INFRARED]) / f64::from(PHOTONS_UMOL_J),
            capacity_share: 1.0,
            opening_share: 1.0,
            held_c: leaf_c,
            held_mol_m2_s: None,
        }
    }
}

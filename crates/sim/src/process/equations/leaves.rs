//! What a user's leaf model gets and gives.

use std::{ops::Deref, sync::Arc};

use crownshy_config::Species;

use super::rows::row;
use crate::physiology::leaf::{Air, Conditions, Exchange, Leaf};

row! {
    /// The leaves of a planting that have one level of light at one moment. Areas are of one side.
    struct LeafState {
        /// The day of the run.
        day: u32,
        /// The solar hour.
        hour: f32,
        /// The number of their planting.
        planting: u32,
        /// The photons that they absorb.
        par_umol_m2_s: f64,
        /// The net radiation that they would have at the air's temperature.
        radiation_w_m2: f64,
        /// The temperature of the air among them.
        air_c: f64,
        /// Its vapour pressure.
        vapour_kpa: f64,
        /// Its carbon dioxide.
        co2_ppm: f64,
        /// The wind that they feel.
        wind_m_s: f64,
        /// What rank, shade, age, nitrogen and a cold night leave of a full-grown leaf's capacity.
        capacity_share: f64,
        /// 1 while the roots meet the demand, and less as drought closes the stomata.
        opening_share: f64,
        /// Give it to hold their temperature, in place of the energy balance.
        held_leaf_c: Option<f64>,
        /// Give it to hold their stomata's conductance to water, in place of Medlyn's model.
        held_conductance_mol_m2_s: Option<f64>,
    }
}

row! {
    /// What a leaf does, for each square metre of one side.
    #[derive(Default)]
    struct LeafExchange {
        /// The net uptake of CO2, from which growth follows.
        assimilation_umol_m2_s: f64,
        /// That before the leaf's own respiration. A run finds it anew, from the net uptake in the dark.
        gross_assimilation_umol_m2_s: f64,
        /// The stomata's, to water.
        conductance_mol_m2_s: f64,
        /// The loss of water, which the roots must supply.
        transpiration_mmol_m2_s: f64,
        /// Ci. A run does not read it.
        internal_co2_ppm: f64,
        /// Its temperature.
        leaf_c: f64,
    }
}

/// Many leaves at once. It is a slice of [`LeafState`].
pub struct Leaves {
    pub(crate) states: Vec<LeafState>,
    /// By planting.
    #[doc(hidden)]
    pub species: Vec<Arc<Species>>,
}

impl Deref for Leaves {
    type Target = [LeafState];

    fn deref(&self) -> &[LeafState] {
        &self.states
    }
}

impl Leaves {
    /// Farquhar's or Collatz's photosynthesis, Medlyn's stomata and the energy balance, with its planting's parameters.
    ///
    /// It panics if the scene has no such planting.
    pub fn built_in(&self, leaf: &LeafState) -> LeafExchange {
        leaf.exchange(&self.species[leaf.planting as usize])
    }
}

impl LeafState {
    pub(crate) fn of(conditions: &Conditions, planting: usize, (day, hour): (u32, f32)) -> Self {
        let &Conditions { air, par_umol_m2_s, radiation_w_m2, capacity_share, opening_share, .. } =
            conditions;
        let Air { air_c, vapour_kpa, co2_ppm, wind_m_s } = air;
        let (planting, held_leaf_c, held_conductance_mol_m2_s) = (planting as u32, None, None);
        Self {
            day,
            hour,
            planting,
            par_umol_m2_s,
            radiation_w_m2,
            air_c,
            vapour_kpa,
            co2_ppm,
            wind_m_s,
            capacity_share,
            opening_share,
            held_leaf_c,
            held_conductance_mol_m2_s,
        }
    }

    pub(crate) fn conditions(&self) -> Conditions {
        let &Self {
            air_c,
            vapour_kpa,
            co2_ppm,
            wind_m_s,
            par_umol_m2_s,
            radiation_w_m2,
            capacity_share,
            opening_share,
            ..
        } = self;
        Conditions {
            air: Air { air_c, vapour_kpa, co2_ppm, wind_m_s },
            par_umol_m2_s,
            radiation_w_m2,
            capacity_share,
            opening_share,
            held_c: self.held_leaf_c,
            held_mol_m2_s: self.held_conductance_mol_m2_s,
        }
    }

    #[doc(hidden)]
    pub fn exchange(&self, species: &Species) -> LeafExchange {
        let Exchange {
            assimilation_umol_m2_s,
            gross_assimilation_umol_m2_s,
            conductance_mol_m2_s,
            transpiration_mmol_m2_s,
            internal_co2_ppm,
            leaf_c,
            ..
        } = Leaf::of(species).exchange(&self.conditions());
        LeafExchange {
            assimilation_umol_m2_s,
            gross_assimilation_umol_m2_s,
            conductance_mol_m2_s,
            transpiration_mmol_m2_s,
            internal_co2_ppm,
            leaf_c,
        }
    }
}

impl LeafExchange {
    pub(crate) fn fault(&self) -> Option<&'static str> {
        if !(0.0..=100.0).contains(&self.conductance_mol_m2_s) {
            Some("conductance_mol_m2_s must be from 0 to 100")
        } else if !(0.0..=1000.0).contains(&self.transpiration_mmol_m2_s) {
            Some("transpiration_mmol_m2_s must be from 0 to 1000")
        } else if !(-100.0..=200.0).contains(&self.leaf_c) {
            Some("leaf_c must be from -100 to 200")
        } else {
            (self.assimilation_umol_m2_s.abs() > 1e4)
                .then_some("assimilation_umol_m2_s must be from -10000 to 10000")
        }
    }
}

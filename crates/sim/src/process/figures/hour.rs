/// The leaves of a scene in one hour: a row of `hourly.csv`.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct HourFigures {
    /// The day of the run.
    pub day: u32,
    /// The solar hour at which it starts, from 0 to 23.
    pub hour: u32,
    /// The air's temperature above the plants.
    pub air_c: f64,
    /// The mean temperature of what is green, by area.
    pub leaf_c: Option<f64>,
    /// The leaves' net uptake of CO2, for each square metre of ground.
    pub assimilation_umol_m2_s: f64,
    /// What they transpired in the hour.
    pub transpiration_mm: f64,
    /// Their uptake before their own respiration.
    pub gross_assimilation_umol_m2_s: f64,
    /// The mean conductance of their stomata to water.
    pub conductance_mol_m2_s: Option<f64>,
    /// The photons of PAR on open level ground.
    pub par_umol_m2_s: f64,
    /// The vapour pressure deficit of the air above the plants.
    pub vapour_deficit_kpa: f64,
}

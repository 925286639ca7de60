//! What a run reports of its soil.

/// The soil at the end of a day. Amounts are for each square metre of the soil's surface.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct SoilFigures {
    /// The water given on this day.
    pub irrigation_mm: f64,
    /// What all plants took.
    pub transpiration_mm: f64,
    /// What the soil's surface lost.
    pub evaporation_mm: f64,
    /// The rain that did not soak in.
    pub runoff_mm: f64,
    /// What left the lowest layer.
    pub drainage_mm: f64,
    /// All that the layers hold.
    pub water_mm: f64,
    /// The plants' mean depth of rooting.
    pub root_depth_m: f64,
    /// The mean share of their expansion that the lack of water cost.
    pub water_stress_share: f64,
    /// `None` unless nitrogen can limit growth.
    pub nitrogen: Option<NitrogenFigures>,
    /// From the top down.
    pub layers: Vec<LayerFigures>,
}

/// The change in the soil's and the plants' nitrogen together is what was added less what was lost.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct NitrogenFigures {
    /// Mineral nitrogen.
    pub soil_g_m2: f64,
    /// In all plants, with their litter.
    pub plant_g_m2: f64,
    /// The part of that which is in seeds.
    pub seed_g_m2: f64,
    /// This day's fertiliser, and what was mineralised, fixed and sown.
    pub added_g_m2: f64,
    /// What was leached and denitrified on this day.
    pub lost_g_m2: f64,
    /// The mean share of their critical nitrogen that leaves and stems lack.
    pub stress_share: f64,
}

/// One layer of the soil.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct LayerFigures {
    /// The depth of its upper face.
    pub top_m: f64,
    /// The depth of its lower face.
    pub bottom_m: f64,
    /// Its water, as a share of its volume.
    pub water: f64,
    /// 0 at the wilting point, and 1 from field capacity up.
    pub available_share: f64,
    /// Its mineral nitrogen, if that can limit growth.
    pub nitrogen_g_m2: Option<f64>,
    /// The length of the living roots in it, fine ones too.
    pub roots_m_m2: f64,
}

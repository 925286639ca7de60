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
    /// The same.
    pub organic: Option<OrganicFigures>,
    /// From the top down. A planting's own figures have none.
    pub layers: Vec<LayerFigures>,
}

/// The change in the soil's and the plants' nitrogen together is what was added less what was lost.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct NitrogenFigures {
    /// Mineral nitrogen.
    pub soil_g_m2: f64,
    /// In all plants, with what was harvested and what is still in their residues.
    pub plant_g_m2: f64,
    /// The part of that which is in seeds.
    pub seed_g_m2: f64,
    /// This day's fertiliser and rain, what was fixed and sown, and what humus freed less what it took.
    pub added_g_m2: f64,
    /// What was leached and denitrified on this day.
    pub lost_g_m2: f64,
    /// The mean share of their critical nitrogen that leaves and stems lack.
    pub stress_share: f64,
}

/// The soil's organic matter, and the nitrogen that the grower brings and takes.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct OrganicFigures {
    /// The nitrogen given on this day.
    pub fertiliser_g_m2: f64,
    /// All that has left the field in harvests and straw.
    pub removed_nitrogen_g_m2: f64,
    /// In residues, and the microbes that live on them.
    pub residue_nitrogen_g_m2: f64,
    /// In the same.
    pub residue_carbon_g_m2: f64,
    /// All other organic carbon.
    pub humus_carbon_g_m2: f64,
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

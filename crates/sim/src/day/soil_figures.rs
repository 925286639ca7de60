//! What a run reports of its soil.

use crownshy_config::Ground;
use crownshy_soil::State;

use super::PlantFigures;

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

impl SoilFigures {
    /// Depth and stress are those of `plants`, and amounts those of `all`.
    pub(super) fn of(ground: &Ground, state: &State, plants: &[PlantFigures], all: &[PlantFigures]) -> Self {
        let standing = || plants.iter().filter(|plant| !plant.is_removed);
        let mean = |figure: fn(&PlantFigures) -> f64| {
            standing().map(figure).sum::<f64>() / standing().count().max(1) as f64
        };
        let per_m2 = |figure: fn(&PlantFigures) -> f64| all.iter().map(figure).sum::<f64>() / ground.area_m2;
        let (flows, nitrogen_limits) = (state.flows, ground.soil.nitrogen_limits);
        let layers = ground.profile.layers.iter().enumerate().map(|(place, layer)| LayerFigures {
            top_m: layer.top_m,
            bottom_m: layer.bottom_m,
            water: state.water_mm[place] / layer.mm(1.0),
            available_share: layer.moist_share(state.water_mm[place]),
            nitrogen_g_m2: nitrogen_limits.then_some(state.nitrogen_g_m2[place]),
            roots_m_m2: state.roots_m_m2[place],
        });
        Self {
            irrigation_mm: flows.irrigation_mm,
            transpiration_mm: flows.transpiration_mm,
            evaporation_mm: flows.evaporation_mm,
            runoff_mm: flows.runoff_mm,
            drainage_mm: flows.drainage_mm,
            water_mm: state.water_mm.iter().sum(),
            root_depth_m: mean(|plant| plant.root_depth_m),
            water_stress_share: mean(|plant| plant.water_stress_share),
            nitrogen: nitrogen_limits.then(|| NitrogenFigures {
                soil_g_m2: state.nitrogen_g_m2.iter().sum(),
                plant_g_m2: per_m2(|plant| plant.nitrogen_g),
                seed_g_m2: per_m2(|plant| plant.seed_nitrogen_g),
                added_g_m2: flows.nitrogen_added_g_m2,
                lost_g_m2: flows.nitrogen_lost_g_m2,
                stress_share: mean(|plant| plant.nitrogen_stress_share),
            }),
            layers: layers.collect(),
        }
    }
}

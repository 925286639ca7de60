//! The plots that daily outputs appear in. An output's declaration names its own.

use crownshy_config::Scene;

/// Curves that share an axis.
#[derive(Debug)]
pub struct Plot {
    /// Plots are offered in this order.
    pub rank: u32,
    pub title: &'static str,
    /// Empty for a share, and for curves that each state their own.
    pub unit: &'static str,
    /// From its outputs' unit to that.
    pub factor: f64,
    pub by_plant: Option<ByPlant>,
    /// Whether all plantings have it in common.
    pub is_shared: bool,
    /// Whether it is on show until the user chooses.
    pub is_usual: bool,
    /// Whether it is offered only once it has risen above 0.
    pub waits_for_a_value: bool,
}

/// What a plot of amounts on a square metre becomes where figures go by the plant.
#[derive(Debug)]
pub struct ByPlant {
    pub title: &'static str,
    pub unit: &'static str,
    /// What its square metres are of.
    pub area_m2: fn(&Scene) -> f64,
}

pub(crate) const fn plot(rank: u32, title: &'static str, unit: &'static str) -> Plot {
    Plot {
        rank,
        title,
        unit,
        factor: 1.0,
        by_plant: None,
        is_shared: false,
        is_usual: false,
        waits_for_a_value: false,
    }
}

const fn of_ground(title: &'static str, unit: &'static str) -> Option<ByPlant> {
    Some(ByPlant { title, unit, area_m2: |scene| scene.ground_m2 })
}

pub(crate) const LEAF_AREA: Plot = Plot {
    by_plant: of_ground("Leaf area", "m² a plant"),
    is_usual: true,
    ..plot(0, "Leaf area index", "m²/m²")
};
pub(crate) const HEIGHT: Plot = plot(1, "Height", "m");
pub(crate) const DRY_MASS: Plot =
    Plot { by_plant: of_ground("Dry mass", "g a plant"), is_usual: true, ..plot(2, "Dry mass", "g/m²") };
pub(crate) const LIGHT: Plot = Plot {
    by_plant: of_ground("Light caught", "m² of open ground's, a plant"),
    ..plot(3, "Share of light caught", "")
};
pub(crate) const WEATHER: Plot = Plot { is_shared: true, ..plot(4, "Weather", "") };
pub(crate) const SOIL_WATER: Plot = Plot { is_shared: true, ..plot(5, "Soil water", "mm") };
pub(crate) const STRESS: Plot = Plot { is_usual: true, ..plot(6, "Stress", "0 to 1") };
pub(crate) const NITROGEN: Plot = Plot {
    is_shared: true,
    by_plant: Some(ByPlant {
        title: "Nitrogen",
        unit: "g a plant",
        area_m2: |scene| scene.ground.as_ref().map_or(scene.ground_m2, |ground| ground.area_m2),
    }),
    ..plot(7, "Nitrogen", "g/m²")
};
pub(crate) const PICKED: Plot = Plot {
    factor: 1e-3,
    by_plant: of_ground("Picked, fresh", "kg a plant"),
    is_usual: true,
    waits_for_a_value: true,
    ..plot(8, "Picked, fresh", "kg/m²")
};

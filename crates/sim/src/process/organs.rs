//! What a user's process reads and writes of the organs each day, and the values that it keeps on them.

use std::{collections::BTreeMap, sync::Arc};

use crownshy_base::error::Cause;
use crownshy_formats::weather::{DayWeather, Variable};

use super::{PerScene, Process, Today, equations::rows::row, measured};
use crate::plant::{OrganId, OrganKind};

row! {
    /// An organ at the end of a day. Only `green_share` and `is_dead` are read back.
    struct OrganState {
        /// Unique in the scene, and the same for life.
        id: u32,
        /// The id of the organ that bears it. A plant's base has its own.
        parent: u32,
        /// The number of its plant.
        plant: u32,
        /// The number of its planting.
        planting: u32,
        /// What it is.
        kind: OrganKind,
        /// 0 on the main stem, 1 on its branches, and so on.
        axis_order: u32,
        /// The number of its node on its shoot.
        rank: u32,
        /// The day on which it was formed.
        born_day: u32,
        /// `false` while it is in its bud.
        is_drawn: bool,
        /// Its middle: to the east.
        x_m: f32,
        /// The same, up.
        y_m: f32,
        /// The same, to the south.
        z_m: f32,
        /// Along its axis.
        length_m: f32,
        /// A blade's one-sided area, or 0.
        area_m2: f32,
        /// Its dry mass.
        mass_g: f64,
        /// The PAR that it absorbed today.
        absorbed_par_mj: f32,
        /// The light on it lately, as a share of that on open ground.
        light_share: f32,
        /// Its temperature just after noon, if it is green.
        leaf_c: Option<f64>,
        /// A draw from 0 to 1 for this organ and day, by the scene's random seed.
        luck: f32,
        /// The share of its surface that is sound, from 0 to 1. The rest still casts shade, but takes up no CO2.
        green_share: f32,
        /// Set it to kill the organ, with all that it bears. It then falls as any dead one does.
        is_dead: bool,
    }
}

/// All the organs of a scene, by plant and then in order of birth.
#[non_exhaustive]
pub struct Organs {
    /// 1 on the sowing date.
    pub day: u32,
    /// One for each organ. Their number and order must stay as they are.
    pub states: Vec<OrganState>,
    /// Each value that any process keeps, with a number for each organ.
    pub values: BTreeMap<String, Vec<f64>>,
    /// The size in x and z of the scene's tile, if it is periodic.
    pub period_m: Option<[f32; 2]>,
    pub(crate) weather: DayWeather,
}

impl Organs {
    /// The variables of the day's weather, by their columns' names, such as `tmax_c`.
    pub fn weather(&self) -> impl Iterator<Item = (&'static str, f64)> {
        Variable::ALL.iter().filter_map(|&variable| Some((variable.name(), self.weather.value(variable)?)))
    }
}

pub(crate) type OrganStep = Arc<dyn Fn(&mut Organs) -> Result<(), Cause> + Send + Sync>;

/// By name, the organs whose value is not 0, in order of id.
pub(crate) type KeptValues = BTreeMap<String, Vec<(OrganId, f64)>>;

pub(crate) fn kept_value(values: &KeptValues, name: &str, id: OrganId) -> f64 {
    let own = values.get(name).map_or(&[][..], Vec::as_slice);
    own.binary_search_by_key(&id, |value| value.0).map_or(0.0, |index| own[index].1)
}

/// It has a type of its own, so that no user's state can be taken for it.
#[derive(Clone, Default, serde::Serialize, serde::Deserialize)]
pub(crate) struct OrganValues(pub KeptValues);

impl Process {
    /// Runs a function on all organs at the end of each day. It may take green area from them, kill them, and change their values.
    #[must_use]
    pub fn organs(mut self, step: impl Fn(&mut Organs) -> Result<(), Cause> + Send + Sync + 'static) -> Self {
        self.organ_steps.push(Arc::new(step));
        self
    }

    /// Keeps a number on every organ, which starts at 0. It is saved, and is a column of `organs.csv`, a feature of an
    /// MTG and a colouring. The daily tables get its mean over the blades, by area, as `mean_NAME`.
    #[must_use]
    pub fn organ_value(mut self, name: &str) -> Self {
        self.organ_values.push(name.to_owned());
        let own = name.to_owned();
        let mean = move |today: Today, values: PerScene<OrganValues>| {
            let sums = today.organs().fold([0.0; 2], |[sum, all_m2], organ| {
                let area_m2 = f64::from(organ.area_m2);
                [sum + area_m2 * kept_value(&values.0, &own, organ.id), all_m2 + area_m2]
            });
            sums[0] / sums[1]
        };
        self.outputs([measured(&format!("mean_{name}"), "", "Its mean over the blades, by area.", mean)])
    }
}

//! A soil as a stack of buckets, with their water and mineral nitrogen. One column serves a whole scene.

mod nitrogen;
mod profile;
#[cfg(test)]
mod tests;
mod uptake;
mod water;

pub(crate) use profile::Layer;
pub use profile::{Horizon, Profile, Surface};
pub use uptake::RootSystem;

#[derive(Clone, Copy)]
pub struct Sky {
    pub tmin_c: f64,
    pub tmax_c: f64,
    pub srad_mj_m2: f64,
    pub rain_mm: f64,
}

/// What a grower gives the soil on one day.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Application {
    pub water_mm: f64,
    pub nitrogen_g_m2: f64,
}

/// What has come and gone today.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Flows {
    pub irrigation_mm: f64,
    pub transpiration_mm: f64,
    pub evaporation_mm: f64,
    pub runoff_mm: f64,
    pub drainage_mm: f64,
    /// To soil and plants together.
    pub nitrogen_added_g_m2: f64,
    pub nitrogen_lost_g_m2: f64,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct State {
    /// For each layer.
    pub water_mm: Vec<f64>,
    pub nitrogen_g_m2: Vec<f64>,
    pub roots_m_m2: Vec<f64>,
    /// What has evaporated since the surface was last wet through.
    pub dried_mm: f64,
    pub flows: Flows,
}

impl State {
    pub fn new(profile: &Profile) -> Self {
        let of = |amount: fn(&Layer) -> f64| profile.layers.iter().map(amount).collect();
        Self {
            water_mm: of(|layer| layer.mm(layer.horizon.first_water)),
            nitrogen_g_m2: of(|layer| layer.horizon.first_nitrogen_g_m3 * layer.thickness_m()),
            roots_m_m2: of(|_| 0.0),
            dried_mm: water::first_dried_mm(&profile.layers[0]),
            flows: Flows::default(),
        }
    }

    /// A state that was kept in layers with these bottoms, in the profile's own. `None` if they are not of that soil.
    pub fn regridded(self, bottoms_m: &[f64], profile: &Profile) -> Option<Self> {
        let is_a_stack = [0.0].iter().chain(bottoms_m).is_sorted_by(|above_m, below_m| above_m < below_m)
            && bottoms_m.last() == Some(&profile.depth_m());
        let spread = |amounts: &[f64]| {
            (is_a_stack && amounts.len() == bottoms_m.len()).then(|| profile.spread(bottoms_m, amounts))
        };
        Some(Self {
            water_mm: spread(&self.water_mm)?,
            nitrogen_g_m2: spread(&self.nitrogen_g_m2)?,
            roots_m_m2: spread(&self.roots_m_m2)?,
            ..self
        })
    }

    /// All of a day but what roots take. `light_share` of the day's light reaches the soil.
    pub fn pass_day(&mut self, profile: &Profile, sky: Sky, application: Application, light_share: f64) {
        self.flows = Flows { irrigation_mm: application.water_mm, ..Flows::default() };
        self.add_nitrogen(profile, sky, application.nitrogen_g_m2);
        let soaked_mm = self.soak(profile, sky.rain_mm, application.water_mm);
        self.evaporate(profile, sky.demand_mm(profile.surface.albedo) * light_share, soaked_mm);
    }
}

//! A soil as a stack of buckets, with their water, mineral nitrogen and organic matter. One column serves a whole scene.

mod nitrogen;
mod organic;
pub mod pedotransfer;
mod profile;
mod temperature;
#[cfg(test)]
mod tests;
mod uptake;
mod water;

pub use organic::{Organic, Residue};
pub(crate) use profile::Layer;
pub use profile::{Horizon, Profile, Surface};
pub use temperature::seedbed_c;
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
    pub fertiliser_g_m2: f64,
    /// To the mineral nitrogen, the plants and their residues together.
    pub nitrogen_added_g_m2: f64,
    pub nitrogen_lost_g_m2: f64,
}

impl std::ops::AddAssign for Application {
    fn add_assign(&mut self, other: Self) {
        self.water_mm += other.water_mm;
        self.nitrogen_g_m2 += other.nitrogen_g_m2;
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct State {
    /// For each layer.
    pub water_mm: Vec<f64>,
    pub nitrogen_g_m2: Vec<f64>,
    pub roots_m_m2: Vec<f64>,
    pub organic: Vec<Organic>,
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
            organic: vec![Organic::default(); profile.layers.len()],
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
        // The states that were kept in other layers have no organic matter.
        let organic = if self.organic.is_empty() { Self::new(profile).organic } else { self.organic };
        Some(Self {
            organic: Some(organic).filter(|organic| organic.len() == profile.layers.len())?,
            water_mm: spread(&self.water_mm)?,
            nitrogen_g_m2: spread(&self.nitrogen_g_m2)?,
            roots_m_m2: spread(&self.roots_m_m2)?,
            ..self
        })
    }

    /// All of a day but what roots take. `light_share` of the day's light reaches the soil.
    pub fn pass_day(&mut self, profile: &Profile, sky: Sky, application: Application, light_share: f64) {
        let Application { water_mm: irrigation_mm, nitrogen_g_m2: fertiliser_g_m2 } = application;
        self.flows = Flows { irrigation_mm, fertiliser_g_m2, ..Flows::default() };
        self.add_nitrogen(profile, sky, fertiliser_g_m2);
        let soaked_mm = self.soak(profile, sky.rain_mm, irrigation_mm);
        self.evaporate(profile, sky.demand_mm(profile.surface.albedo) * light_share, soaked_mm);
    }
}

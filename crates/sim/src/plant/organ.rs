//! The components of an organ.

use bevy_ecs::{component::Component, resource::Resource};
use crownshy_space::light::Transfer;
use glam::Vec3;

use super::{Lineage, OrganKind, Size};

/// Ids are handed out in order of birth, so the lower of two is the earlier organ.
pub(crate) type OrganId = u32;

/// Ids are handed out in order of birth, and never again.
#[derive(Resource, Default)]
pub(crate) struct NextId(pub OrganId);

/// An entry in the table of `physiology/organ_types`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub struct OrganTypeId(pub u8);

/// What never changes about an organ.
#[derive(Component, Clone, Debug)]
pub(crate) struct Identity {
    pub id: OrganId,
    pub organ_type: OrganTypeId,
    pub kind: OrganKind,
    pub axis_order: u32,
    pub rank: u32,
    pub born_day: u32,
    /// The id of its shoot's first internode.
    pub shoot: OrganId,
    /// The time on its clock at its birth: see `OrganType::time`.
    pub born_cd: f64,
    pub lineage: Lineage,
    /// The angles that it takes when nothing is in its way.
    pub habit: Habit,
}

/// Each organ type says what its angles are measured from.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Habit {
    pub turn_rad: f32,
    pub slope_rad: f32,
    pub roll_rad: f32,
}

/// The growth that needs room.
#[derive(Component, Clone, Debug)]
pub(crate) struct Expansion {
    /// The size and mass of the organ if it is always well fed.
    pub full_size: Size,
    pub full_g: f64,
    /// How far along its sink curve the organ is. This lags its age once it has had to wait.
    pub clock_cd: f64,
}

#[derive(Component, Clone, Debug, Default)]
pub(crate) struct Biomass {
    /// The mass that has set the organ's length or area.
    pub expanded_g: f64,
    /// How much more that would be on the usual supply. A rich organ's is negative.
    pub shortfall_g: f64,
    /// The mass that is not paid by a request for room: a stem's wood, a fruit's seeds or a root's fine roots.
    pub filled_g: f64,
    /// What a yellowing leaf has given back.
    pub withdrawn_g: f64,
    /// The seeds that a fruit has set.
    pub seeds: f64,
}

impl Biomass {
    pub fn seed_g(&self) -> f64 {
        if self.seeds > 0.0 { self.filled_g } else { 0.0 }
    }

    pub fn total_g(&self) -> f64 {
        self.expanded_g + self.filled_g - self.withdrawn_g
    }
}

/// Today's share of the assimilate.
#[derive(Component, Clone, Debug, Default)]
pub(crate) struct Offer {
    pub expansion_g: f64,
    /// What it would have been offered for that on the usual supply.
    pub usual_g: f64,
    pub filling_g: f64,
    /// The organ's clock once it has skipped the growth that it can no longer make up, and how far today's expansion moves it.
    pub clock_cd: f64,
    pub clock_step_cd: f64,
    /// The share of the expansion that found room. An organ that is still in its bud needs none.
    pub taken_share: f64,
}

#[derive(Component, Clone, Debug, Default)]
pub(crate) struct Ageing {
    /// Thermal time from birth to death, for what does not last as long as the plant.
    pub lifespan_cd: Option<f64>,
    /// From 0 at birth to 1 when it is full-grown.
    pub grown_share: f32,
    /// From 0 while it is green to 1 when it is dead, ripe or covered in bark.
    pub old_share: f32,
    /// The share of its surface that a user's process has taken.
    pub lost_share: f32,
    /// The plant's thermal time when it died, if it has and still hangs on.
    pub died_cd: Option<f64>,
}

impl Ageing {
    pub fn is_dead(&self) -> bool {
        self.died_cd.is_some()
    }
}

#[derive(Component, Clone, Debug, Default)]
pub struct Lighting {
    /// `None` unless it stood above the ground when the transfers were last found.
    pub(crate) transfer: Option<KeptTransfer>,
    /// The light on it over the last days, as a share of that on open level ground.
    pub light_share: f32,
    /// The same for red and far red, as shares of what sunlight with the day's PAR would give.
    pub(crate) red_share: f32,
    pub(crate) far_red_share: f32,
    /// The PAR that it absorbed today.
    pub absorbed_par_mj: f32,
    /// `None` unless it took up CO2 today.
    pub(crate) midday: Option<Midday>,
}

/// With the surface that it was found for.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct KeptTransfer {
    pub transfer: Transfer,
    pub area_m2: f32,
    pub centre_m: Vec3,
}

/// An organ's exchange just after noon: the mean over its sunlit and its shaded area.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Midday {
    /// Its temperature.
    pub leaf_c: f32,
    /// That of its stomata, to water.
    pub conductance_mol_m2_s: f32,
    /// Its loss of water.
    pub transpiration_mmol_m2_s: f32,
    /// Its net uptake of CO2.
    pub assimilation_umol_m2_s: f32,
}

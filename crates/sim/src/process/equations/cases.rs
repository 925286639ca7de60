//! What each rule goes by. `built_in` is the rule itself, so a user can change one term and call it.

use super::rows::row;
use crate::{physiology::senescence::yellowed_by_age_share, plant::OrganKind};

row! {
    /// An organ's demand for assimilate today.
    struct Sink {
        /// The day of the run.
        day: u32,
        /// The organ's id.
        id: u32,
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
        /// The thermal time since it was formed.
        age_cd: f64,
        /// Its dry mass.
        mass_g: f64,
        /// Whether it asks for seeds or wood, and not for its own expansion. One organ can have both sinks.
        is_filling: bool,
        /// What it asks for.
        demand_g: f64,
        /// The thermal time since its plant's first flower, which is negative until then.
        since_flowering_cd: f64,
        /// The share of its plant's expansion that the lack of water costs.
        water_stress_share: f64,
        /// The mean temperature of the last week.
        week_mean_c: f64,
        /// The strength that its species gives such a sink.
        species_strength: f64,
    }
}

impl Sink {
    /// The species' strength.
    pub fn built_in(&self) -> f64 {
        self.species_strength
    }
}

row! {
    /// A bud whose time has come.
    struct Bud {
        /// The day of the run.
        day: u32,
        /// The number of its plant.
        plant: u32,
        /// The number of its planting.
        planting: u32,
        /// The id of the internode that bears it.
        node: u32,
        /// That of the shoot that it would become: 1 on the main stem.
        axis_order: u32,
        /// The number of its node.
        rank: u32,
        /// Whether a cut has freed it.
        is_woken: bool,
        /// Whether its species lets a bud of its rank and order grow.
        is_allowed: bool,
        /// Its own draw from 0 to 1, which is the same on every day.
        luck: f32,
        /// It grows only if its luck is less than this.
        chance: f32,
        /// The share of full light that red over far red tells of, at its node.
        light_share: f32,
        /// The least that it needs.
        min_light_share: f32,
        /// The share of its plant's demand that supply has lately met.
        supply_share: f64,
        /// The least that it needs.
        min_supply_share: f64,
        /// Whether another crown is nearer than its species allows.
        is_crowded: bool,
    }
}

impl Bud {
    /// Whether it is allowed and lucky, has light and assimilate enough, and has room.
    pub fn built_in(&self) -> bool {
        let is_held_back = self.light_share < self.min_light_share
            || self.supply_share < self.min_supply_share
            || self.is_crowded;
        self.is_allowed && self.luck < self.chance && !is_held_back
    }
}

row! {
    /// An organ on the day that it is formed. Roots are not among them.
    struct NewOrgan {
        /// The day of the run.
        day: u32,
        /// The organ's id.
        id: u32,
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
        /// The share of full light that red over far red on its plant tells of.
        light_share: f32,
        /// The share of its plant's demand that supply has lately met.
        supply_share: f64,
        /// The share of its plant's expansion that the lack of water costs.
        water_stress_share: f64,
        /// The mean temperature of the last week.
        week_mean_c: f64,
        /// The length that its species gives it, by its rank, its shade and its chance.
        species_length_m: f32,
    }
}

impl NewOrgan {
    /// The species' length.
    pub fn built_in(&self) -> f64 {
        self.species_length_m.into()
    }
}

row! {
    /// A whole leaf, with its stalk and all its leaflets.
    struct LivingLeaf {
        /// The day of the run.
        day: u32,
        /// The id of its first organ.
        id: u32,
        /// The number of its plant.
        plant: u32,
        /// The number of its planting.
        planting: u32,
        /// 0 on the main stem, 1 on its branches, and so on.
        axis_order: u32,
        /// The number of its node on its shoot.
        rank: u32,
        /// That of its blades.
        area_m2: f32,
        /// The light on them lately, as a share of that on open ground.
        light_share: f32,
        /// The thermal time since it was formed.
        age_cd: f64,
        /// Its species' lifespan, less what shade, drought, nitrogen deficit and frost have taken.
        lifespan_cd: f64,
        /// How long it yellows before it dies.
        yellowing_cd: f64,
        /// How far its plant's ripening, or the autumn, has brought it towards death.
        with_plant_share: f64,
        /// How far towards death it was yesterday.
        yellowed_share: f32,
    }
}

impl LivingLeaf {
    /// The further of what its age and what its plant's season make it.
    pub fn built_in(&self) -> f64 {
        yellowed_by_age_share(self.age_cd, self.lifespan_cd, self.yellowing_cd)
            .max(self.with_plant_share)
            .clamp(0.0, 1.0)
    }
}

//! What a saved run holds. Once a release has written these types, only a field with a default may
//! be added. Any other change is a new format, with a migration and a file in `tests/saved_runs/`.

use std::collections::BTreeMap;

use chrono::NaiveDate;
use crownshy_space::{geometry, light};
use glam::{Quat, Vec3, Vec3A, Vec4};
use serde::{Deserialize, Serialize};

use super::mirror::{Mirror, mirrors};
use crate::{day, plant, process};

#[derive(Serialize, Deserialize)]
pub(super) struct Content<State> {
    pub crownshy_version: String,
    pub files: Vec<File>,
    pub state: State,
    /// For each day, the scene's figures and then each planting's.
    pub days: Vec<Vec<DayFigures>>,
    /// Of the layers that the soil's state is in.
    pub soil_bottoms_m: Option<Vec<f64>>,
    /// The names of those that a program has added.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub processes: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct State {
    pub day: u32,
    pub next_id: u32,
    pub plants: Vec<Plant>,
    pub warnings: Vec<String>,
    /// Each process's own, under its key.
    #[serde(flatten)]
    pub stored: BTreeMap<String, ciborium::Value>,
}

/// A process's state goes into the file as a type of this format.
macro_rules! stored_as {
    ($($own:ty => $stored:ty, $part:expr, $whole:expr;)*) => {$(
        impl Serialize for $own {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                let part: for<'a> fn(&'a Self) -> &'a _ = $part;
                <$stored>::of(part(self)).serialize(serializer)
            }
        }

        impl<'de> Deserialize<'de> for $own {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                Ok(<$stored>::deserialize(deserializer)?.restore().map($whole).unwrap_or_default())
            }
        }
    )*};
}

stored_as! {
    day::Soil => Option<SoilState>, |own| &own.0, Self;
    day::Renewal => Renewal, |own| own, std::convert::identity;
    day::Watches => BTreeMap<String, Watch>, |own| &own.0, Self;
    day::Ranks => Vec<RankSizes>, |own| &own.0, Self;
}

#[derive(Serialize, Deserialize)]
pub(super) struct File {
    name: String,
    #[serde(with = "serde_bytes")]
    bytes: Vec<u8>,
}

impl From<crownshy_config::PackedFile> for File {
    fn from(crownshy_config::PackedFile { name, bytes }: crownshy_config::PackedFile) -> Self {
        Self { name, bytes }
    }
}

impl From<File> for crownshy_config::PackedFile {
    fn from(File { name, bytes }: File) -> Self {
        Self { name, bytes }
    }
}

mirrors! {

    struct SoilState for crownshy_soil::State {
        water_mm: Vec<f64>,
        nitrogen_g_m2: Vec<f64>,
        roots_m_m2: Vec<f64>,
        #[serde(default)]
        organic: Vec<Organic>,
        dried_mm: f64,
        flows: Flows,
    }

    struct Organic for crownshy_soil::Organic {
        residue_carbon_g_m2: f64,
        residue_nitrogen_g_m2: f64,
        humus_gain_g_m2: f64,
    }

    struct Watch for day::Watch {
        reached_day: Option<u32>,
        acted_day: Option<u32>,
    }

    struct RankSizes for day::RankSizes {
        internode_length_m: f32,
        petiole_length_m: f32,
        blade_length_m: f32,
        blade_width_m: f32,
        leaf_area_m2: f32,
    }

    struct Flows for crownshy_soil::Flows {
        irrigation_mm: f64,
        transpiration_mm: f64,
        evaporation_mm: f64,
        runoff_mm: f64,
        drainage_mm: f64,
        #[serde(default)]
        fertiliser_g_m2: f64,
        nitrogen_added_g_m2: f64,
        nitrogen_lost_g_m2: f64,
    }

    struct Plant for day::PlantSnapshot {
        clock: Clock,
        pools: Pools,
        #[serde(rename = "economy")]
        carbon: CarbonBalance,
        meristems: Meristems,
        contact: ContactCounts,
        organs: Vec<Organ>,
    }

    struct Organ for day::OrganSnapshot {
        identity: Identity,
        parent: Option<u32>,
        seat: Seat,
        expansion: Expansion,
        mass: Biomass,
        ageing: Ageing,
        lighting: Lighting,
        form: Form,
        placement: Option<Pose>,
        contact: Contact,
    }

    struct Clock for plant::Clock {
        thermal: Time,
        flowering: Time,
        first_flower_cd: f64,
        season: u32,
        rest: Rest,
        week_mean_c: f64,
        #[serde(default)]
        week_srad_mj_m2: f64,
        #[serde(default)]
        cold_days: f64,
        #[serde(default)]
        hardiness_share: f64,
        #[serde(default)]
        hastening_share: f64,
        #[serde(default)]
        sterile_share: f64,
        flowering_date: Option<NaiveDate>,
        maturity_date: Option<NaiveDate>,
        frost_date: Option<NaiveDate>,
        has_ended: bool,
        is_removed: bool,
        sown_day: Option<u32>,
    }

    struct Time for plant::Time {
        now_cd: f64,
        today_cd: f64,
    }

    struct Pools for plant::Pools {
        reserve_g: f64,
        root_g: f64,
        litter_g: f64,
        supplied_g: f64,
        #[serde(default = "blank")]
        nitrogen: Nitrogen,
        #[serde(default = "blank")]
        harvest: Harvested,
    }

    struct Harvested for plant::Harvested {
        fruits: u32,
        dry_g: f64,
        fresh_g: f64,
        #[serde(default)]
        season_seed_g: f64,
        #[serde(default)]
        season_seeds: f64,
    }

    struct Nitrogen for plant::Nitrogen {
        body_g: f64,
        seed_g: f64,
        // Release 2 gave the soil none of it.
        #[serde(rename = "litter_g")]
        removed_g: f64,
    }

    struct Stress for plant::Stress {
        #[serde(rename = "thirst_share")]
        transpiration_stress_share: f64,
        turgor_loss_share: f64,
        wilt_share: f64,
        #[serde(rename = "hunger_share")]
        nitrogen_deficit_share: f64,
        doomed_share: f64,
    }

    struct CarbonBalance for plant::CarbonBalance {
        intercepted_par_mj: f64,
        absorbed_par_mj: f64,
        photosynthesis_g: f64,
        #[serde(default)]
        transpiration_kg: f64,
        potential_g: f64,
        root_share: f64,
        supply_share: f64,
        income_g: f64,
        pace_cd: f64,
        light_share: f32,
        towards_light: Vec3,
        due_g: f64,
        made_g: f64,
        #[serde(default)]
        losses: Vec<Loss>,
        #[serde(default)]
        rich_share: f64,
        #[serde(default = "blank")]
        stress: Stress,
    }

    struct Meristems for plant::Meristems {
        apices: Vec<Apex>,
        flower_buds: Vec<FlowerBud>,
        newest_node_cd: f64,
        next_death_cd: f64,
        #[serde(default)]
        root_tips: Vec<RootTip>,
        rooted_cd: Option<f64>,
    }

    struct RootTip for plant::RootTip {
        lineage: u64,
        below: u32,
        seat: Seat,
        axis: Option<u32>,
        order: u32,
        rank: u32,
        segments: u32,
        segment_m: f32,
        radius_m: f32,
        angle_rad: f32,
        gravitropism: f32,
        laterals_per_m: f32,
        ready_cd: f64,
    }

    struct Apex for plant::Apex {
        lineage: u64,
        shoot: Option<u32>,
        below: Option<u32>,
        order: u32,
        next_rank: u32,
        size_rank: u32,
        nodes_left: u32,
        vigour_nodes: f32,
        is_spur: bool,
        #[serde(default)]
        is_woken: bool,
        #[serde(default)]
        segment: u32,
        is_resting: bool,
        bearer: (u32, u32),
        size_share: f32,
        azimuth_rad: f32,
        next_node_cd: f64,
    }

    struct FlowerBud for plant::FlowerBud {
        lineage: u64,
        node: u32,
        azimuth_rad: f32,
        ready_cd: f64,
        is_terminal: bool,
    }

    struct ContactCounts for plant::ContactCounts {
        gave_way: u32,
        bent: u32,
        shortened: u32,
        waited: u32,
        seniors_moved: u32,
    }

    struct Identity for plant::Identity {
        id: u32,
        organ_type: OrganType,
        kind: Kind,
        axis_order: u32,
        rank: u32,
        born_day: u32,
        shoot: u32,
        born_cd: f64,
        lineage: u64,
        habit: Habit,
    }

    struct Habit for plant::Habit {
        turn_rad: f32,
        slope_rad: f32,
        roll_rad: f32,
    }

    struct Expansion for plant::Expansion {
        full_size: Size,
        full_g: f64,
        clock_cd: f64,
    }

    struct Size for plant::Size {
        length_m: f32,
        radius_m: f32,
        tip_radius_m: f32,
        #[serde(default)]
        seat_radius_m: f32,
        width_m: f32,
        area_m2: f32,
        arch_rad: f32,
        openness: f32,
        ripple_rad: f32,
    }

    struct Biomass for plant::Biomass {
        expanded_g: f64,
        #[serde(default)]
        shortfall_g: f64,
        filled_g: f64,
        withdrawn_g: f64,
        seeds: f64,
    }

    struct Ageing for plant::Ageing {
        lifespan_cd: Option<f64>,
        grown_share: f32,
        old_share: f32,
        #[serde(default)]
        lost_share: f32,
        died_cd: Option<f64>,
    }

    // Release 2 also wrote an `exposure`, a cache of the light that the next day finds anew.
    struct Lighting for plant::Lighting {
        transfer: Option<KeptTransfer>,
        midday: Option<Midday>,
        #[serde(default)]
        red_share: f32,
        #[serde(default)]
        far_red_share: f32,
        light_share: f32,
        absorbed_par_mj: f32,
    }

    struct Form for plant::Form {
        size: Size,
        rest: Quat,
        sag_rad: Vec3,
        bend_rad: Vec3,
        #[serde(default = "blank")]
        flex: Flex,
    }

    struct Flex for plant::Flex {
        joints_deg: [[i8; 3]; 4],
        fold_deg: i8,
        tuck_percent: u8,
        #[serde(default)]
        is_fanned: bool,
    }

    struct Contact for plant::Contact {
        dawn_bend_rad: Option<Vec3>,
        last_turn_rad: Vec3,
        bent_day: u32,
        shortened_day: u32,
        waited_day: u32,
        revision: u32,
        sleep: Option<Sleep>,
        gave_way_to: Option<u32>,
    }

    struct Sleep for plant::Sleep {
        until_day: u32,
        blocker: Option<(u32, u32)>,
    }

    struct KeptTransfer for plant::KeptTransfer {
        transfer: Transfer,
        area_m2: f32,
        centre_m: Vec3,
    }

    struct Transfer for light::Transfer {
        beams_m2: [f32; 6],
        sunlit_m2: [f32; 6],
        direct_m2: [f32; 3],
        incident_m2: [Vec4; 3],
        open_sky_m2: f32,
        towards_light: [Vec3; 3],
        sampled_share: f32,
    }

    struct Midday for plant::Midday {
        leaf_c: f32,
        conductance_mol_m2_s: f32,
        transpiration_mmol_m2_s: f32,
        assimilation_umol_m2_s: f32,
    }

    struct Renewal for day::Renewal {
        day: u32,
        organs: u32,
        plantings: u32,
        shadow: Shadow,
    }

    struct Shadow for light::Shadow {
        hidden_m2: [f32; 3],
        scattered_m2: [Vec4; 3],
    }

    struct Pose for geometry::Pose {
        rotation: Quat,
        position: Vec3A,
    }

    struct DayFigures for process::DayFigures {
        day: u32,
        date: String,
        tmin_c: f64,
        tmax_c: f64,
        srad_mj_m2: f64,
        #[serde(default)]
        rain_mm: Option<f64>,
        #[serde(default)]
        has_rain: bool,
        thermal_time_cd: f64,
        stage: String,
        leaf_area_m2: f64,
        lai: f64,
        height_m: f64,
        main_stem_nodes: f64,
        leaf_g_m2: f64,
        stem_g_m2: f64,
        fruit_g_m2: f64,
        seed_g_m2: f64,
        shoot_g_m2: f64,
        root_g_m2: f64,
        litter_g_m2: f64,
        supplied_g_m2: f64,
        intercepted_share: f64,
        absorbed_par_mj_m2: f64,
        photosynthesis_g_m2: f64,
        organs_gave_way: u32,
        organs_bent: u32,
        organs_shortened: u32,
        organs_waited: u32,
        seniors_moved: u32,
        growth_lost_share: f64,
        flowering_date: Option<String>,
        maturity_date: Option<String>,
        frost_date: Option<String>,
        soil: Option<SoilFigures>,
        #[serde(default)]
        harvested_g_m2: f64,
        #[serde(default)]
        harvested_fresh_g_m2: f64,
        #[serde(default)]
        harvested_fruits_m2: f64,
        ground_light_share: Option<f64>,
        canopy_width_m: Option<f64>,
        leaf_angle_deg: Option<f64>,
        #[serde(default)]
        flower_g_m2: f64,
        fruits_m2: Option<f64>,
        seeds_m2: Option<f64>,
        lowest_fruit_m: Option<f64>,
        standing_plants: Option<u32>,
        transpiration_mm: Option<f64>,
        #[serde(default)]
        storage_g_m2: f64,
        #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
        measured: BTreeMap<String, Option<f64>>,
    }

    struct SoilFigures for process::SoilFigures {
        irrigation_mm: f64,
        transpiration_mm: f64,
        evaporation_mm: f64,
        runoff_mm: f64,
        drainage_mm: f64,
        water_mm: f64,
        root_depth_m: f64,
        water_stress_share: f64,
        nitrogen: Option<NitrogenFigures>,
        organic: Option<OrganicFigures>,
        layers: Vec<LayerFigures>,
    }

    struct OrganicFigures for process::OrganicFigures {
        fertiliser_g_m2: f64,
        removed_nitrogen_g_m2: f64,
        residue_nitrogen_g_m2: f64,
        residue_carbon_g_m2: f64,
        humus_carbon_g_m2: f64,
    }

    struct NitrogenFigures for process::NitrogenFigures {
        soil_g_m2: f64,
        plant_g_m2: f64,
        seed_g_m2: f64,
        added_g_m2: f64,
        lost_g_m2: f64,
        stress_share: f64,
    }

    struct LayerFigures for process::LayerFigures {
        top_m: f64,
        bottom_m: f64,
        water: f64,
        available_share: f64,
        nitrogen_g_m2: Option<f64>,
        roots_m_m2: f64,
    }
}

mirrors! {
    enum Rest for plant::Rest {
        Growing,
        BudBurst,
        LeafFall { days: u32 },
        Chilling { days: u32 },
        Forcing { thermal_time_cd: f64 },
    }

    enum Seat for plant::Seat {
        Ground(position: Vec3A),
        Tip,
        Side { along: f32, outward: Vec3A },
    }


    enum Obstruction for plant::Obstruction {
        Ground,
        Obstacle,
        OwnPlant(kind: Kind),
        Neighbour(kind: Kind),
    }
}

/// For what an earlier format did not have.
fn blank<Own: Default, Stored: Mirror<Own>>() -> Stored {
    Stored::of(&Own::default())
}

/// The name of its variant, which the library's users rely on too.
#[derive(Serialize, Deserialize)]
pub(super) struct Kind(pub String);

impl Mirror<plant::OrganKind> for Kind {
    fn of(own: &plant::OrganKind) -> Self {
        Self(format!("{own:?}"))
    }

    fn restore(self) -> Option<plant::OrganKind> {
        plant::OrganKind::named(&self.0.to_lowercase())
    }
}

/// Its name in the table of organ types.
#[derive(Serialize, Deserialize)]
pub(super) struct OrganType(pub String);

impl Mirror<plant::OrganTypeId> for OrganType {
    fn of(own: &plant::OrganTypeId) -> Self {
        Self(own.name().to_owned())
    }

    fn restore(self) -> Option<plant::OrganTypeId> {
        plant::OrganTypeId::named(&self.0)
    }
}

type Loss = (Kind, Obstruction, f64);

impl Mirror<plant::Losses> for Vec<Loss> {
    fn of(own: &plant::Losses) -> Self {
        own.0.iter().map(|loss| (Mirror::of(&loss.0), Mirror::of(&loss.1), loss.2)).collect()
    }

    fn restore(self) -> Option<plant::Losses> {
        let losses = self.into_iter().map(|loss| Some((loss.0.restore()?, loss.1.restore()?, loss.2)));
        losses.collect::<Option<_>>().map(plant::Losses)
    }
}

impl Mirror<plant::Lineage> for u64 {
    fn of(own: &plant::Lineage) -> Self {
        own.0
    }

    fn restore(self) -> Option<plant::Lineage> {
        Some(plant::Lineage(self))
    }
}

impl Mirror<plant::Placement> for Option<Pose> {
    fn of(own: &plant::Placement) -> Self {
        Mirror::of(&own.0)
    }

    fn restore(self) -> Option<plant::Placement> {
        Mirror::restore(self).map(plant::Placement)
    }
}

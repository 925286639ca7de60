//! Format 1, where it differs from format 2, and its migration. It had a closed list of roles in
//! place of organ types, and kept an organ's place apart from the organ.

use serde::Deserialize;

use super::format_2::{
    self as new, Ageing, Biomass, CarbonBalance, Clock, Contact, ContactCounts, Expansion, Form, Habit, Kind,
    Lighting, Meristems, Pools, Pose, Seat,
};

#[derive(Deserialize)]
pub(super) struct State {
    day: u32,
    next_id: u32,
    plants: Vec<Plant>,
    warnings: Vec<String>,
}

#[derive(Deserialize)]
struct Plant {
    clock: Clock,
    pools: Pools,
    #[serde(rename = "economy")]
    carbon: CarbonBalance,
    meristems: Meristems,
    contact: ContactCounts,
    organs: Vec<Organ>,
}

#[derive(Deserialize)]
struct Organ {
    identity: Identity,
    expansion: Expansion,
    mass: Biomass,
    ageing: Ageing,
    lighting: Lighting,
    #[serde(rename = "limb")]
    place: Place,
}

#[derive(Deserialize)]
struct Identity {
    id: u32,
    parent: Option<u32>,
    role: Role,
    axis_order: u32,
    rank: u32,
    born_day: u32,
    shoot: u32,
    born_cd: f64,
    lineage: u64,
    habit: Habit,
}

#[derive(Deserialize)]
struct Place {
    seat: Seat,
    form: Form,
    history: Contact,
    pose: Option<Pose>,
}

#[derive(Deserialize)]
enum Role {
    Hypocotyl,
    Internode,
    Sheath,
    Petiole(Leaf),
    Rachis(Leaf),
    Blade(Leaf),
    Peduncle,
    Flower,
    Tassel,
    Fruit,
}

#[derive(Deserialize)]
enum Leaf {
    Cotyledon,
    Juvenile,
    Adult,
}

impl Role {
    fn type_and_kind(self) -> (String, Kind) {
        let (leaf, name, kind) = match self {
            Self::Hypocotyl => (Leaf::Adult, "hypocotyl", "Internode"),
            Self::Internode => (Leaf::Adult, "internode", "Internode"),
            Self::Sheath => (Leaf::Adult, "sheath", "Sheath"),
            Self::Petiole(leaf) => (leaf, "petiole", "Petiole"),
            Self::Rachis(leaf) => (leaf, "rachis", "Petiole"),
            Self::Blade(leaf) => (leaf, "blade", "Blade"),
            Self::Peduncle => (Leaf::Adult, "peduncle", "Peduncle"),
            Self::Flower => (Leaf::Adult, "flower", "Flower"),
            Self::Tassel => (Leaf::Adult, "tassel", "Flower"),
            Self::Fruit => (Leaf::Adult, "fruit", "Fruit"),
        };
        (format!("{}{name}", ["cotyledon ", "juvenile ", ""][leaf as usize]), Kind(kind.to_owned()))
    }
}

impl From<State> for new::State {
    fn from(State { day, next_id, plants, warnings }: State) -> Self {
        let plant = |Plant { clock, pools, carbon, meristems, contact, organs }| new::Plant {
            clock: migrate(clock),
            pools,
            carbon,
            meristems,
            contact,
            organs: organs.into_iter().map(new::Organ::from).collect(),
        };
        Self {
            day,
            next_id,
            plants: plants.into_iter().map(plant).collect(),
            warnings,
            stored: Default::default(),
        }
    }
}

/// It counted only the days that chilled, and kept no mean of sunlight.
fn migrate(clock: Clock) -> Clock {
    const USUAL_SRAD_MJ_M2: f64 = 20.0;
    let cold_days = if let new::Rest::Chilling { days } = clock.rest { days.into() } else { 0.0 };
    Clock { cold_days, week_srad_mj_m2: USUAL_SRAD_MJ_M2, ..clock }
}

impl From<Organ> for new::Organ {
    fn from(Organ { identity, expansion, mass, ageing, lighting, place }: Organ) -> Self {
        let Identity { id, parent, role, axis_order, rank, born_day, shoot, born_cd, lineage, habit } =
            identity;
        let (name, kind) = role.type_and_kind();
        let identity = new::Identity {
            id,
            organ_type: new::OrganType(name),
            kind,
            axis_order,
            rank,
            born_day,
            shoot,
            born_cd,
            lineage,
            habit,
        };
        let Place { seat, form, history, pose } = place;
        Self {
            identity,
            parent,
            seat,
            expansion,
            mass,
            ageing,
            lighting,
            form,
            placement: pose,
            contact: history,
        }
    }
}

//! The components of an organ.

use bevy::ecs::component::Component;

use super::{Skin, chance::Lineage, form::Size};
use crate::config::{
    Colour, Species,
    species::{Leaf, Sink},
};

/// Ids are handed out in order of birth, so the lower of two is the earlier organ.
pub(crate) type OrganId = u32;

/// What an organ is, in the words of `organs.csv`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum OrganKind {
    /// A stretch of stem between two nodes.
    Internode,
    /// A leaf stalk, or a stretch of a compound leaf's rachis.
    Petiole,
    /// The stalk of a cluster of flowers or fruits.
    Peduncle,
    /// A leaf blade, a leaflet or a cotyledon.
    Blade,
    /// A flower.
    Flower,
    /// A fruit, with its seeds.
    Fruit,
}

impl OrganKind {
    /// The name in tables and model files.
    pub fn name(self) -> &'static str {
        match self {
            Self::Internode => "internode",
            Self::Petiole => "petiole",
            Self::Peduncle => "peduncle",
            Self::Blade => "blade",
            Self::Flower => "flower",
            Self::Fruit => "fruit",
        }
    }

    pub(crate) fn is_stalk(self) -> bool {
        matches!(self, Self::Internode | Self::Petiole | Self::Peduncle)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum LeafType {
    Cotyledon,
    Juvenile,
    Adult,
}

impl LeafType {
    pub const ALL: [Self; 3] = [Self::Cotyledon, Self::Juvenile, Self::Adult];

    pub fn of(self, species: &Species) -> &Leaf {
        match self {
            Self::Cotyledon => &species.cotyledons,
            Self::Juvenile => &species.juvenile_leaves,
            Self::Adult => &species.leaves,
        }
    }
}

/// What an organ is, finely enough to say which parameters govern it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Role {
    Hypocotyl,
    Internode,
    Petiole(LeafType),
    Rachis(LeafType),
    Blade(LeafType),
    Peduncle,
    Flower,
    Fruit,
}

impl Role {
    pub fn kind(self) -> OrganKind {
        match self {
            Self::Hypocotyl | Self::Internode => OrganKind::Internode,
            Self::Petiole(_) | Self::Rachis(_) => OrganKind::Petiole,
            Self::Blade(_) => OrganKind::Blade,
            Self::Peduncle => OrganKind::Peduncle,
            Self::Flower => OrganKind::Flower,
            Self::Fruit => OrganKind::Fruit,
        }
    }

    pub(super) fn sink(self, species: &Species) -> Sink {
        match self {
            // The embryo's axis grows with its cotyledons, and a rachis with its leaflets.
            Self::Hypocotyl => species.cotyledons.blade.sink.clone(),
            Self::Rachis(leaf) | Self::Blade(leaf) => leaf.of(species).blade.sink.clone(),
            Self::Internode => species.stem.sink.clone(),
            Self::Petiole(leaf) => leaf.of(species).petiole.sink.clone(),
            Self::Peduncle | Self::Flower => {
                Sink { duration_cd: species.flowers.lifespan_cd * 0.4, ..species.fruits.sink }
            }
            Self::Fruit => species.fruits.sink.clone(),
        }
    }

    pub(super) fn max_bend_deg(self, species: &Species) -> f32 {
        match self {
            Self::Hypocotyl | Self::Internode => species.stem.max_bend_deg,
            Self::Petiole(leaf) | Self::Rachis(leaf) => leaf.of(species).petiole.max_bend_deg,
            Self::Blade(leaf) => leaf.of(species).blade.max_bend_deg,
            Self::Peduncle | Self::Flower | Self::Fruit => species.flowers.max_bend_deg,
        }
    }

    pub fn colour(self, species: &Species, skin: &Skin, ageing: &Ageing) -> Colour {
        // In steps, so that a scene needs few materials.
        let stepped = |share: f32| (share * 5.0).round() / 5.0;
        let (living, old) = match self {
            Self::Hypocotyl | Self::Internode | Self::Peduncle => {
                (species.stem.colour, species.stem.ripe_colour)
            }
            Self::Petiole(leaf) | Self::Rachis(leaf) => {
                (leaf.of(species).petiole.colour, leaf.of(species).blade.old_colour)
            }
            Self::Blade(leaf) => {
                let blade = &leaf.of(species).blade;
                (blade.young_colour.mix(blade.colour, stepped(ageing.grown_share)), blade.old_colour)
            }
            Self::Flower => (species.flowers.colour, species.stem.ripe_colour),
            Self::Fruit => (species.fruits.colour, species.fruits.ripe_colour),
        };
        // A picture brings its own colours, which only age tints.
        let living = if matches!(skin, Skin::Pictured(_)) { Colour::hex(0xFFFFFF) } else { living };
        living.mix(old, stepped(ageing.old_share))
    }
}

/// What never changes about an organ.
#[derive(Component, Clone, Debug)]
pub(crate) struct Identity {
    pub id: OrganId,
    pub parent: Option<OrganId>,
    pub role: Role,
    pub axis_order: u32,
    pub rank: u32,
    pub born_day: u32,
    /// The id of its shoot's first internode.
    pub(super) shoot: OrganId,
    /// The plant's thermal time when it starts to grow.
    pub(super) born_cd: f64,
    pub(super) lineage: Lineage,
    /// The angles that it takes when nothing is in its way.
    pub(super) habit: Habit,
}

/// `posture.rs` says what each angle is measured from, for each role.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Habit {
    pub turn_rad: f32,
    pub slope_rad: f32,
    pub roll_rad: f32,
}

/// The growth that needs room.
#[derive(Component, Clone, Debug)]
pub(super) struct Expansion {
    /// The size and mass of the organ if it is always well fed.
    pub full_size: Size,
    pub full_g: f64,
    /// How far along its sink curve the organ is. This lags its age once it has had to wait.
    pub clock_cd: f64,
}

#[derive(Component, Clone, Debug, Default)]
pub(crate) struct Biomass {
    /// The mass that has set the organ's length or area.
    pub(super) expanded_g: f64,
    /// The mass that never waits for room: a stem's wood, or a fruit's seeds.
    pub(super) filled_g: f64,
}

impl Biomass {
    pub fn total_g(&self) -> f64 {
        self.expanded_g + self.filled_g
    }
}

/// Today's share of the assimilate.
#[derive(Component, Clone, Debug, Default)]
pub(super) struct Offer {
    pub expansion_g: f64,
    pub filling_g: f64,
    /// How far today's expansion moves the organ's clock.
    pub clock_step_cd: f64,
    /// The share of the expansion that found room.
    pub taken_share: f64,
}

#[derive(Component, Clone, Debug, Default)]
pub(crate) struct Ageing {
    /// Thermal time from birth to fall, for the parts of a leaf and for flowers.
    pub(super) lifespan_cd: Option<f64>,
    /// From 0 at birth to 1 when it is full-grown.
    pub(super) grown_share: f32,
    /// From 0 while it is green to 1 when it falls or is ripe.
    pub(super) old_share: f32,
}

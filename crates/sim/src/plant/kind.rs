//! What an organ is called in tables, and by the promise.

use serde::Serialize;

/// What an organ is, in the words of `organs.csv`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum OrganKind {
    /// A stretch of stem between two nodes.
    Internode,
    /// The stretch of a grass shoot below a leaf's collar, with the stem inside it.
    Sheath,
    /// A leaf stalk, or a stretch of a compound leaf's rachis.
    Petiole,
    /// The stalk of a cluster of flowers or fruits.
    Peduncle,
    /// A leaf blade, a leaflet or a cotyledon. In a tree it may be all the needles of a shoot, or a leafy twig.
    Blade,
    /// A flower or a tassel.
    Flower,
    /// A fruit, ear or head, with its seeds.
    Fruit,
    /// A straight segment of a root, with the fine roots that it bears. Only a scene with a soil has them.
    Root,
    /// A thread that coils round a support.
    Tendril,
}

impl OrganKind {
    /// The name in tables and model files.
    pub fn name(self) -> &'static str {
        match self {
            Self::Internode => "internode",
            Self::Sheath => "sheath",
            Self::Petiole => "petiole",
            Self::Peduncle => "peduncle",
            Self::Blade => "blade",
            Self::Flower => "flower",
            Self::Fruit => "fruit",
            Self::Root => "root",
            Self::Tendril => "tendril",
        }
    }

    #[doc(hidden)]
    pub fn is_stalk(self) -> bool {
        self.is_axis() || matches!(self, Self::Petiole | Self::Peduncle | Self::Tendril)
    }

    /// Whether it is one of a chain of segments, each of which keeps its place for life.
    #[doc(hidden)]
    pub fn is_axis(self) -> bool {
        self.is_stem() || self == Self::Root
    }

    /// A crowded shoot changes its shape in steps. Roots do so daily, since a tip goes on only from a segment that is in place.
    #[doc(hidden)]
    pub fn grows_with_the_shoot(self) -> bool {
        self != Self::Root
    }

    #[doc(hidden)]
    pub fn is_stem(self) -> bool {
        matches!(self, Self::Internode | Self::Sheath)
    }
}

//! Which parameters act on a species, so that the panel shows no others.

use super::{Attachment, FlowerPlace, FruitShape, Leaf, Species};

impl Leaf {
    fn uses(&self, field: &str) -> bool {
        let (is_divided, is_sheathed) = (self.leaflet_pairs > 0, self.attachment == Attachment::Sheath);
        match field {
            "per_node" => true,
            _ if self.per_node == 0 => false,
            "petiole" => self.attachment == Attachment::Petiole,
            "leaflet_pairs" => matches!(self.attachment, Attachment::Petiole | Attachment::Spray),
            "needles_per_m" => self.attachment == Attachment::Needles,
            "whorl_angle_deg" | "least_collar_angle_deg" => self.attachment != Attachment::Petiole,
            "side_leaflet_angle_deg" => {
                !is_sheathed && (is_divided || self.attachment == Attachment::Needles)
            }
            "side_leaflet_share"
            | "rachis_share"
            | "rachis_droop_deg"
            | "rachis_radius_share"
            | "young_spread_share" => is_divided && !is_sheathed,
            _ => true,
        }
    }
}

impl Species {
    /// `path` starts within the species.
    pub fn uses(&self, path: &str, has_soil: bool) -> bool {
        match path.split('.').collect::<Vec<_>>()[..] {
            ["maturity_group"] => !self.maturity_groups.is_empty(),
            ["roots" | "water" | "nitrogen", ..] => has_soil,
            ["cotyledons", field, ..] => self.cotyledons.uses(field),
            ["juvenile_leaves", ..] if self.development.juvenile_nodes == 0 => false,
            ["juvenile_leaves", field, ..] => self.juvenile_leaves.uses(field),
            ["leaves", field, ..] => self.leaves.uses(field),
            ["stem", "young_sheath_share"] => self.is_sheathed(),
            ["stem", "old_bark", ..] => self.is_perennial(),
            ["stem", "sympodial_kink_deg"] | ["flowers", "sympodium_nodes"] => {
                self.flowers.place == FlowerPlace::Sympodial
            }
            ["fruits", "awn_share"] => self.fruits.shape == FruitShape::Spike,
            ["fruits", "branches"] => matches!(self.fruits.shape, FruitShape::Panicle | FruitShape::Bunch),
            _ => true,
        }
    }
}

//! `Prune`: one organ, cut off by its address.

use crownshy_base::error::excerpt;

use super::{Cut, Operation, Part, Standing, Target};
use crate::{
    organs::{Kin, address, addresses},
    schema::{Mistake, settings},
};

settings! {
    struct Pruning {
        /// The plant's number, from 0. Without one, every plant that has the organ is pruned.
        plant: Option<u32> = None, range(0.0, 50_000.0);
        /// The organ's address: "5" is the main stem from rank 5 up, "3/1" the branch on node 3, and "4/petiole" the leaf on node 4.
        organ: String = String::new(), required(), called("Address");
    }
}

impl Operation for Pruning {
    fn noun(&self) -> &'static str {
        "pruning"
    }

    fn target(&self) -> Target {
        Target::Plant(self.plant)
    }

    fn check(&self) -> Result<(), Mistake> {
        address::check(&self.organ).map_err(|mistake| mistake.under("organ"))
    }

    fn in_words(&self) -> Option<String> {
        let plant = self.plant.map_or("every plant".to_owned(), |plant| format!("plant {plant}"));
        Some(format!("prune {} of {plant}", address::in_words(&self.organ)))
    }

    fn cut(&self) -> Option<&dyn Cut> {
        Some(self)
    }
}

impl Cut for Pruning {
    fn takes(&self, plant: &Standing) -> Vec<usize> {
        let address = self.organ.replace(' ', "").to_lowercase();
        let kin = |&Part { id, parent, kind, axis_order, rank, .. }: &Part| Kin {
            id,
            parent: parent.map(|parent| plant.parts[parent].id),
            kind,
            axis_order,
            rank,
        };
        Vec::from_iter(
            addresses(&Vec::from_iter(plant.parts.iter().map(kin))).iter().position(|own| *own == address),
        )
    }

    fn missed(&self) -> Option<String> {
        Some(format!("organ {} to prune", excerpt(&self.organ)))
    }
}

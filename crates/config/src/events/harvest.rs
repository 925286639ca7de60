//! `Harvest`: the ripe fruits or a leaf crop's shoot, picked and recorded.

use super::{Cut, Operation, Standing, Target};
use crate::schema::settings;

settings! {
    struct Harvest {
        /// The planting's number, from 0. Without one, all.
        planting: Option<u32> = None, range(0.0, 500.0);
        /// A fruit's ripeness runs from 0 until it starts to change colour to 1 when it has. A grain crop is mature at about 0.55.
        min_ripeness: f32 = 0.5, range(0.0, 1.0);
    }
}

impl Operation for Harvest {
    fn noun(&self) -> &'static str {
        "picking"
    }

    fn target(&self) -> Target {
        Target::Planting(self.planting)
    }

    fn cut(&self) -> Option<&dyn Cut> {
        Some(self)
    }
}

impl Cut for Harvest {
    fn takes(&self, plant: &Standing) -> Vec<usize> {
        plant.shoot_parts(|part| {
            plant.is_leaf_crop
                || part.kind.is_harvested() && part.body.is_some() && part.ripeness >= self.min_ripeness
        })
    }

    fn is_harvest(&self) -> bool {
        true
    }
}

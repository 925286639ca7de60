//! `Mow`: all that reaches above a height, cut off.

use super::{Cut, Operation, Standing, Target};
use crate::{layout::EXTENT_M, schema::settings};

settings! {
    struct Mowing {
        /// The planting's number, from 0. Without one, all.
        planting: Option<u32> = None, range(0.0, 500.0);
        /// The height of the cut above each plant's base.
        height_m: f32 = 0.05, range(0.0, EXTENT_M), unit("m"), required();
    }
}

impl Operation for Mowing {
    fn noun(&self) -> &'static str {
        "mowing"
    }

    fn target(&self) -> Target {
        Target::Planting(self.planting)
    }

    fn suggested_fields(&self, height_m: f64) -> Option<String> {
        Some(format!("height_m: {height_m:?}"))
    }

    fn cut(&self) -> Option<&dyn Cut> {
        Some(self)
    }
}

impl Cut for Mowing {
    fn takes(&self, plant: &Standing) -> Vec<usize> {
        plant.shoot_parts(|part| plant.reaches_above(part, self.height_m))
    }

    fn height_m(&self) -> Option<f32> {
        Some(self.height_m)
    }
}

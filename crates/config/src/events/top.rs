//! `Top`: the top of the main stem, cut off.

use super::{Cut, Operation, Part, Standing, Target};
use crate::{
    layout::EXTENT_M,
    schema::{Mistake, settings},
};

settings! {
    /// Give a rank, a height or both. The lower of them counts.
    struct Topping {
        /// The planting's number, from 0. Without one, all.
        planting: Option<u32> = None, range(0.0, 500.0);
        /// The highest node that stays.
        rank: Option<u32> = None, range(0.0, 100_000.0);
        /// The height that the main stem may reach.
        height_m: Option<f32> = None, range(0.0, EXTENT_M), unit("m");
    }
}

impl Operation for Topping {
    fn noun(&self) -> &'static str {
        "topping"
    }

    fn target(&self) -> Target {
        Target::Planting(self.planting)
    }

    fn check(&self) -> Result<(), Mistake> {
        let is_stated = self.rank.is_some() || self.height_m.is_some();
        if is_stated { Ok(()) } else { Err(Mistake::new("give a `rank` or a `height_m`")) }
    }

    fn suggested_fields(&self, height_m: f64) -> Option<String> {
        Some(format!("height_m: {height_m:?}"))
    }

    fn cut(&self) -> Option<&dyn Cut> {
        Some(self)
    }
}

impl Cut for Topping {
    fn takes(&self, plant: &Standing) -> Vec<usize> {
        let is_too_high = |part: &Part| {
            self.rank.is_some_and(|rank| part.rank > rank)
                || self.height_m.is_some_and(|height_m| plant.reaches_above(part, height_m))
        };
        plant.shoot_parts(|part| part.kind.is_stem() && part.axis_order == 0 && is_too_high(part))
    }

    fn height_m(&self) -> Option<f32> {
        self.height_m
    }
}

//! `Clear`: the end of a whole planting.

use super::{Cut, Operation, Standing, Target};
use crate::schema::settings;

settings! {
    struct Clearing {
        /// The planting's number, from 0.
        planting: u32 = 0, range(0.0, 500.0), required();
        /// The share of the shoots that leaves the field, as straw or silage. It is no yield.
        removed_share: f64 = 0.0, range(0.0, 1.0), called("Straw taken away");
    }
}

impl Operation for Clearing {
    fn noun(&self) -> &'static str {
        "clearing"
    }

    fn target(&self) -> Target {
        Target::Planting(Some(self.planting))
    }

    fn lasts(&self) -> bool {
        true
    }

    fn suggested_fields(&self, _: f64) -> Option<String> {
        Some("planting: 0".to_owned())
    }

    fn cut(&self) -> Option<&dyn Cut> {
        Some(self)
    }
}

impl Cut for Clearing {
    fn takes(&self, _: &Standing) -> Vec<usize> {
        vec![0]
    }

    fn removed_share(&self) -> f64 {
        self.removed_share
    }

    fn uproots(&self) -> bool {
        true
    }
}

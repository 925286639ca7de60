//! `Thin`: one plant, pulled up.

use super::{Cut, Operation, Standing, Target};
use crate::schema::settings;

settings! {
    struct Thinning {
        /// The plant's number, from 0.
        plant: u32 = 0, range(0.0, 50_000.0), required();
    }
}

impl Operation for Thinning {
    fn noun(&self) -> &'static str {
        "thinning"
    }

    fn target(&self) -> Target {
        Target::Plant(Some(self.plant))
    }

    fn lasts(&self) -> bool {
        true
    }

    fn in_words(&self) -> Option<String> {
        Some(format!("pull up plant {}", self.plant))
    }

    fn cut(&self) -> Option<&dyn Cut> {
        Some(self)
    }
}

impl Cut for Thinning {
    fn takes(&self, _: &Standing) -> Vec<usize> {
        vec![0]
    }

    fn uproots(&self) -> bool {
        true
    }
}

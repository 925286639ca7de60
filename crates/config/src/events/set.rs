//! `Set`: a value that changes in mid-season.

use super::Operation;
use crate::{schema::settings, values::Verbatim};

settings! {
    struct Change {
        /// As for --set: the weather, CO2, light, collisions, or a planting's parameters.
        path: String = String::new(), required();
        /// The new value.
        value: Verbatim = Verbatim::default(), required();
    }
}

impl Operation for Change {
    fn noun(&self) -> &'static str {
        "change"
    }

    fn lasts(&self) -> bool {
        true
    }

    fn suggested_fields(&self, _: f64) -> Option<String> {
        None
    }
}

//! `Fertilise`: nitrogen for the soil, as an event or as an item of a scene's `fertiliser`.

use chrono::NaiveDate;
use crownshy_soil::Application;

use super::{Action, Operation};
use crate::schema::settings;

settings! {
    struct Feeding {
        /// The nitrogen. 1 g/m² is 10 kg/ha.
        nitrogen_g_m2: f64 = 5.0, range(0.0, 200.0), unit("g/m²"), required();
    }

    struct Fertiliser {
        /// The date. It may lie up to 60 days before sowing, or from the soil's `measured_on`.
        date: NaiveDate = NaiveDate::default(), required();
        /// The nitrogen in it. 1 g/m² is 10 kg/ha.
        nitrogen_g_m2: f64 = 5.0, range(0.0, 200.0), unit("g/m²"), required();
    }
}

impl Operation for Feeding {
    fn noun(&self) -> &'static str {
        "fertiliser"
    }

    fn application(&self) -> Option<Application> {
        Some(Application { nitrogen_g_m2: self.nitrogen_g_m2, ..Application::default() })
    }

    fn in_words(&self) -> Option<String> {
        Some(format!("give {} g/m² of nitrogen", self.nitrogen_g_m2))
    }

    fn suggested_fields(&self, _: f64) -> Option<String> {
        Some(format!("nitrogen_g_m2: {}", self.nitrogen_g_m2))
    }
}

impl Fertiliser {
    pub(crate) fn dated_action(&self) -> (NaiveDate, Action) {
        (self.date, Action::Fertilise(Feeding { nitrogen_g_m2: self.nitrogen_g_m2 }))
    }
}

//! `Irrigate`: water for the soil, as an event or as an item of a scene's `irrigation`.

use chrono::NaiveDate;
use crownshy_soil::Application;

use super::{Action, Operation};
use crate::schema::settings;

settings! {
    struct Watering {
        /// The water that reaches the soil.
        mm: f64 = 25.0, range(0.0, 1000.0), unit("mm"), required(), called("Water");
    }

    struct Irrigation {
        /// The date. It may lie up to 60 days before sowing, or from the soil's `measured_on`.
        date: NaiveDate = NaiveDate::default(), required();
        /// The water that reaches the soil.
        mm: f64 = 25.0, range(0.0, 1000.0), unit("mm"), required(), called("Water");
    }
}

impl Operation for Watering {
    fn noun(&self) -> &'static str {
        "irrigation"
    }

    fn application(&self) -> Option<Application> {
        Some(Application { water_mm: self.mm, ..Application::default() })
    }

    fn in_words(&self) -> Option<String> {
        Some(format!("irrigate with {} mm", self.mm))
    }

    fn suggested_fields(&self, _: f64) -> Option<String> {
        Some(format!("mm: {}", self.mm))
    }
}

impl Irrigation {
    pub(crate) fn dated_action(&self) -> (NaiveDate, Action) {
        (self.date, Action::Irrigate(Watering { mm: self.mm }))
    }
}

//! What a sowing or an event waits for.

use crate::{
    calendar::MOST_DAYS,
    schema::{Mistake, settings},
};

settings! {
    /// It acts on the first day of its window on which all that it states holds.
    struct Rule {
        /// The length of the window, which opens on the day or date. Without it, until the next opens or the run ends.
        within_days: Option<u32> = None, range(1.0, MOST_DAYS as f64), unit("d"), called("Window");
        /// The least temperature of a bare seedbed, as a mean of the day.
        soil_c: Option<f64> = None, range(-20.0, 50.0), unit("°C"), called("Soil temperature");
        /// The least rain in `rain_days`.
        rain_mm: Option<f64> = None, range(0.0, 1000.0), unit("mm");
        /// The days, up to today, over which rain is summed.
        rain_days: u32 = 3, range(1.0, 366.0), unit("d"), called("Rain is summed over");
        /// The least that the rooted soil lacks of field capacity, while plants are growing. It acts again whenever that holds.
        deficit_mm: Option<f64> = None, range(0.0, 1000.0), unit("mm");
        /// A stage that the planting has reached: one of `daily.csv`, `flowering`, or `ripe`, which is mature or killed by frost. It acts once in each season.
        stage: Option<String> = None;
        /// The planting whose stage or growth counts. Without it, that of the action, or the first.
        planting: Option<u32> = None, range(0.0, 500.0);
        /// The days to wait after that stage.
        after_days: u32 = 0, range(0.0, 3660.0), unit("d"), called("Days after the stage");
        /// Whether it acts on the window's last day if it has not by then.
        at_the_latest: bool = false;
    }
}

impl Rule {
    /// What needs no other part of the scene.
    pub(crate) fn check(&self) -> Result<(), Mistake> {
        let (field, problem) = if self.at_the_latest && self.within_days.is_none() {
            ("at_the_latest", "this needs a window that ends; give `within_days`")
        } else if self.after_days > 0 && self.stage.is_none() {
            ("after_days", "these count from a `stage`; give one")
        } else {
            return Ok(());
        };
        Err(Mistake::new(problem).under(field))
    }

    /// Such as "the soil has 10 °C and the stage is V6".
    pub fn in_words(&self) -> String {
        let stage = self.stage.as_ref().map(|stage| match self.after_days {
            0 => format!("the stage is {stage}"),
            days => format!("it is {days} days after the stage {stage}"),
        });
        let conditions = [
            self.soil_c.map(|soil_c| format!("the soil has {soil_c} °C")),
            self.rain_mm.map(|mm| format!("{mm} mm of rain have fallen in {} days", self.rain_days)),
            self.deficit_mm.map(|mm| format!("the soil lacks {mm} mm")),
            stage,
        ];
        let words = Vec::from_iter(conditions.into_iter().flatten()).join(" and ");
        if words.is_empty() { "its window is open".to_owned() } else { words }
    }
}

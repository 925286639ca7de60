//! What is done to a scene in the course of its run.
//!
//! An action is a line in the table below, and a module with its fields and its `Operation`.

mod clear;
mod fertilise;
mod harvest;
mod hedge;
mod irrigate;
mod mow;
mod operation;
mod prune;
mod remove;
mod set;
mod standing;
mod thin;
mod tie;
mod top;

use std::ops::Deref;

use chrono::NaiveDate;
pub(crate) use fertilise::Fertiliser;
pub(crate) use irrigate::Irrigation;
pub(crate) use operation::Operation;
pub use operation::{Cut, Target};
use operation::{as_range, check_ranges};
pub use standing::{Part, Standing};
pub use tie::Tying;

use super::schema::{Mistake, Setting, Value, choices, settings};

const LAST_DAY: u32 = 7500;

macro_rules! actions {
    ($($(#[doc = $doc:literal])+ $name:ident($fields:ty) = $example:literal,)*) => {
        choices! { enum Action { $($(#[doc = $doc])+ $name(fields: $fields) = $example,)* } }

        impl Action {
            /// One of each, with its usual fields.
            pub fn all() -> Vec<Self> {
                vec![$(Self::$name(Default::default())),*]
            }
        }

        impl Deref for Action {
            type Target = dyn Operation;

            fn deref(&self) -> &Self::Target {
                match self { $(Self::$name(fields) => fields,)* }
            }
        }
    };
}

actions! {
    /// Changes a value from the start of the day. Organs keep the full size that they were born for.
    Set(set::Change) = "Set(path: \"co2_ppm\", value: 700)",
    /// Cuts off an organ, with all that it carries, at the end of the day.
    Prune(prune::Pruning) = "Prune(plant: 0, organ: \"4/petiole\")",
    /// Pulls up a plant at the end of the day.
    Thin(thin::Thinning) = "Thin(plant: 0)",
    /// Pulls up a whole planting at the end of the day.
    Clear(clear::Clearing) = "Clear(planting: 0)",
    /// Waters the soil at the start of the day.
    Irrigate(irrigate::Watering) = "Irrigate(mm: 25)",
    /// Gives it nitrogen at the start of the day.
    Fertilise(fertilise::Feeding) = "Fertilise(nitrogen_g_m2: 5)",
    /// Picks the ripe fruits at the end of the day, and records them.
    Harvest(harvest::Harvest) = "Harvest()",
    /// Takes off side shoots, leaves, flowers or fruits, by a rule.
    Remove(remove::Removal) = "Remove(organs: Leaves, keep: 16)",
    /// Cuts off the top of the main stem.
    Top(top::Topping) = "Top(height_m: 2.5)",
    /// Cuts off every organ that reaches above a height.
    Mow(mow::Mowing) = "Mow(height_m: 0.05)",
    /// Cuts off every organ that reaches out of a box or through a plane.
    Hedge(hedge::Hedging) = "Hedge(x_m: (-0.5, 0.5), height_m: 3.0)",
    /// From this day, leads shoots along a support as they grow. The support bears their weight.
    Tie(tie::Tying) = "Tie()",
}

settings! {
    struct Event {
        /// The day of the run. The sowing date is day 1. Give this or a date.
        day: u32 = 0, range(1.0, LAST_DAY as f64), unit("d");
        /// The date.
        date: Option<NaiveDate> = None;
        /// Repeats it after so many days: 7 for weekly work, and 365 for yearly.
        every_days: Option<u32> = None, range(1.0, LAST_DAY as f64), unit("d"), called("Repeat every");
        /// The last day on which it may be repeated.
        until_day: Option<u32> = None, range(1.0, LAST_DAY as f64), unit("d"), called("Repeat until day");
        /// What is done.
        action: Action = Action::default(), required();
    }
}

impl Event {
    pub fn is_on(&self, day: u32) -> bool {
        let is_repeated =
            |days: u32| (day - self.day).is_multiple_of(days) && day <= self.until_day.unwrap_or(LAST_DAY);
        day == self.day || day > self.day && self.every_days.is_some_and(is_repeated)
    }

    /// All its days, in a run of any length.
    pub fn days(&self) -> impl Iterator<Item = u32> + use<> {
        let last = self.every_days.map_or(self.day, |_| self.until_day.unwrap_or(LAST_DAY));
        (self.day..=last).step_by(self.every_days.unwrap_or(1) as usize)
    }

    /// Turns its date into a day.
    pub(crate) fn settle(&mut self, sowing: NaiveDate) -> Result<(), Mistake> {
        self.day = match (self.day, self.date.take()) {
            (1.., None) => self.day,
            (0, Some(date)) => u32::try_from((date - sowing).num_days() + 1)
                .ok()
                .filter(|day| (1..=LAST_DAY).contains(day))
                .ok_or_else(|| {
                    Mistake::new(format!(
                        "{date} must be the sowing date, {sowing}, or under {LAST_DAY} days after it"
                    ))
                    .under("date")
                })?,
            _ => return Err(Mistake::new("give exactly one of `day` and `date`")),
        };
        let (field, problem) = match (self.every_days, self.until_day) {
            (Some(_), _) if self.action.lasts() => {
                ("every_days", "this action lasts, and cannot be repeated")
            }
            (None, Some(_)) => ("until_day", "only an event with `every_days` has an end"),
            (_, Some(last)) if last < self.day => ("until_day", "this comes before the event's first day"),
            _ => return Ok(()),
        };
        Err(Mistake::new(problem).under(field))
    }
}

impl Action {
    /// Its name in a sentence.
    pub fn verb(&self) -> String {
        match self.value() {
            Value::Choice { name, .. } => name.to_lowercase(),
            _ => String::new(),
        }
    }

    /// Its cut, if it makes one and that is for this plant.
    pub fn cut_of(&self, plant: u32, planting: usize) -> Option<&dyn Cut> {
        self.cut().filter(|_| self.target().includes(plant, planting))
    }
}

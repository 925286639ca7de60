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

use std::ops::{Deref, RangeInclusive};

use chrono::NaiveDate;
pub(crate) use fertilise::Fertiliser;
pub(crate) use irrigate::Irrigation;
pub(crate) use operation::Operation;
pub use operation::{Cut, Target};
use operation::{as_range, check_ranges};
pub use standing::{Part, Standing};
pub use tie::Tying;

use super::{
    Rule,
    calendar::{MOST_DAYS, MOST_YEARS, Recurrence},
    schema::{Mistake, Setting, Value, choices, settings},
};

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
    /// Ends a whole planting at the end of the day, and leaves its residues in the soil.
    Clear(clear::Clearing) = "Clear(planting: 0)",
    /// Waters the soil at the start of the day.
    Irrigate(irrigate::Watering) = "Irrigate(mm: 25)",
    /// Gives it nitrogen at the start of the day.
    Fertilise(fertilise::Feeding) = "Fertilise(nitrogen_g_m2: 5)",
    /// Takes the yield off the field at the end of the day, and records it: the ripe fruits, or the shoot of a leaf crop.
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
        /// The day of the run. The sowing date is day 1. Give this or a date. With `when` it opens the window, and is 1 unless stated.
        day: u32 = 0, range(1.0, MOST_DAYS as f64), unit("d");
        /// The date.
        date: Option<NaiveDate> = None;
        /// Repeats it after so many days: 7 for weekly work. With `when`, it may act again after so many.
        every_days: Option<u32> = None, range(1.0, MOST_DAYS as f64), unit("d"), called("Repeat every");
        /// The last day on which it may be repeated.
        until_day: Option<u32> = None, range(1.0, MOST_DAYS as f64), unit("d"), called("Repeat until day");
        /// Repeats it on the same date after so many years.
        every_years: Option<u32> = None, range(1.0, MOST_YEARS), unit("years"), called("Repeat after");
        /// What it waits for.
        when: Option<Rule> = None;
        /// What is done.
        action: Action = Action::default(), required();
    }
}

impl Event {
    /// `sowing` is the scene's, here and below.
    fn recurrence(&self, sowing: NaiveDate) -> Recurrence {
        Recurrence { start: sowing, first_day: self.day, every_years: self.every_years }
    }

    /// Whether its day is fixed, and is this one.
    pub fn is_on(&self, day: u32, sowing: NaiveDate) -> bool {
        let is_repeated = |days: u32| day >= self.day && (day - self.day).is_multiple_of(days);
        self.when.is_none()
            && day <= self.until_day.unwrap_or(MOST_DAYS)
            && self
                .every_days
                .map_or_else(|| self.recurrence(sowing).window(day, Some(1)).is_some(), is_repeated)
    }

    /// The window of its rule that holds a day.
    pub fn window(&self, day: u32, sowing: NaiveDate) -> Option<RangeInclusive<u32>> {
        let window = self.recurrence(sowing).window(day, self.when.as_ref()?.within_days);
        window.filter(|_| day <= self.until_day.unwrap_or(MOST_DAYS))
    }

    /// All its days in a run of any length, or those on which its rule's window opens.
    pub fn days(&self, sowing: NaiveDate) -> impl Iterator<Item = u32> + use<> {
        let (last, step) =
            (self.until_day.unwrap_or(MOST_DAYS), self.every_days.filter(|_| self.when.is_none()));
        let turns = self.recurrence(sowing).days().take_while(move |&day| day <= last);
        turns.flat_map(move |day| (day..=step.map_or(day, |_| last)).step_by(step.unwrap_or(1) as usize))
    }

    /// Whether it can act on more days than one.
    pub fn repeats(&self) -> bool {
        self.every_days.is_some() || self.every_years.is_some() || self.when.is_some()
    }

    /// The planting whose stage its rule waits for.
    pub fn watched_planting(&self) -> Option<u32> {
        self.when.as_ref()?.planting.or(self.action.target().planting())
    }

    /// Turns its date into a day.
    pub(crate) fn settle(&mut self, sowing: NaiveDate) -> Result<(), Mistake> {
        self.day = match (self.day, self.date.take()) {
            (1.., None) => self.day,
            (0, None) if self.when.is_some() => 1,
            (0, Some(date)) => u32::try_from((date - sowing).num_days() + 1)
                .ok()
                .filter(|day| (1..=MOST_DAYS).contains(day))
                .ok_or_else(|| {
                    Mistake::new(format!(
                        "{date} must be the sowing date, {sowing}, or under {MOST_DAYS} days after it"
                    ))
                    .under("date")
                })?,
            _ => return Err(Mistake::new("give exactly one of `day` and `date`")),
        };
        self.when.as_ref().map_or(Ok(()), Rule::check).map_err(|mistake| mistake.under("when"))?;
        let is_work = self.action.cut().is_some() || self.action.application().is_some();
        let (field, problem) = match &*self {
            Self { every_days: Some(_), .. } if self.action.lasts() => {
                ("every_days", "this action lasts, and cannot be repeated")
            }
            Self { every_years: Some(_), .. } if !is_work => {
                ("every_years", "this action lasts, and cannot be repeated")
            }
            Self { when: Some(_), .. } if !is_work => ("when", "this action needs a fixed day"),
            Self { every_days: Some(_), every_years: Some(_), when: None, .. } => (
                "every_years",
                "work that is repeated within each year needs an end in each, such as `when: (within_days: 60)`",
            ),
            Self { until_day: Some(_), .. } if !self.repeats() => {
                ("until_day", "only an event with `every_days`, `every_years` or `when` has an end")
            }
            Self { until_day: Some(last), day, .. } if last < day => {
                ("until_day", "this comes before the event's first day")
            }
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

//! What is done to a scene in the course of its run.

use chrono::NaiveDate;

use super::{
    SceneSettings,
    rules::{Harvest, Hedging, Mowing, Removal, Topping, Tying},
    schema::{Mistake, Setting, Value, choices, settings},
    values::Verbatim,
};

const LAST_DAY: u32 = 7500;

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

    struct Change {
        /// As for --set: the weather, CO2, light, collisions, or a planting's parameters.
        path: String = String::new(), required();
        /// The new value.
        value: Verbatim = Verbatim::default(), required();
    }

    struct Cut {
        /// The plant's number, from 0. Without one, every plant that has the organ is pruned.
        plant: Option<u32> = None, range(0.0, 20_000.0);
        /// The organ's address: "5" is the main stem from rank 5 up, "3/1" the branch on node 3, and "4/petiole" the leaf on node 4.
        organ: String = String::new(), required(), called("Address");
    }

    struct Thinning {
        /// The plant's number, from 0.
        plant: u32 = 0, range(0.0, 20_000.0), required();
    }

    struct Watering {
        /// The water that reaches the soil.
        mm: f64 = 25.0, range(0.0, 1000.0), unit("mm"), required(), called("Water");
    }

    struct Feeding {
        /// The nitrogen. 1 g/m² is 10 kg/ha.
        nitrogen_g_m2: f64 = 5.0, range(0.0, 200.0), unit("g/m²"), required();
    }

    struct Clearing {
        /// The planting's number, from 0.
        planting: u32 = 0, range(0.0, 500.0), required();
    }
}

choices! {
    enum Action {
        /// Changes a value from the start of the day. Organs keep the full size that they were born for.
        Set(change: Change) = "Set(path: \"co2_ppm\", value: 700)",
        /// Cuts off an organ, with all that it carries, at the end of the day.
        Prune(cut: Cut) = "Prune(plant: 0, organ: \"4/petiole\")",
        /// Pulls up a plant at the end of the day.
        Thin(thinning: Thinning) = "Thin(plant: 0)",
        /// Pulls up a whole planting at the end of the day.
        Clear(clearing: Clearing) = "Clear(planting: 0)",
        /// Waters the soil at the start of the day.
        Irrigate(watering: Watering) = "Irrigate(mm: 25)",
        /// Gives it nitrogen at the start of the day.
        Fertilise(feeding: Feeding) = "Fertilise(nitrogen_g_m2: 5)",
        /// Picks the ripe fruits at the end of the day, and records them.
        Harvest(harvest: Harvest) = "Harvest()",
        /// Takes off side shoots, leaves, flowers or fruits, by a rule.
        Remove(removal: Removal) = "Remove(organs: Leaves, keep: 16)",
        /// Cuts off the top of the main stem.
        Top(topping: Topping) = "Top(height_m: 2.5)",
        /// Cuts off every organ that reaches above a height.
        Mow(mowing: Mowing) = "Mow(height_m: 0.05)",
        /// Cuts off every organ that reaches out of a box or through a plane.
        Hedge(hedging: Hedging) = "Hedge(x_m: (-0.5, 0.5), height_m: 3.0)",
        /// From this day, leads shoots along a support as they grow. The support bears their weight.
        Tie(tying: Tying) = "Tie()",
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
    fn settle(&mut self, sowing: NaiveDate) -> Result<(), Mistake> {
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
        let (field, problem) = match (self.every_days, self.until_day, &self.action) {
            (Some(_), _, Action::Set(_) | Action::Tie(_) | Action::Thin(_) | Action::Clear(_)) => {
                ("every_days", "this action lasts, and cannot be repeated")
            }
            (None, Some(_), _) => ("until_day", "only an event with `every_days` has an end"),
            (_, Some(last), _) if last < self.day => ("until_day", "this comes before the event's first day"),
            _ => return Ok(()),
        };
        Err(Mistake::new(problem).under(field))
    }
}

impl SceneSettings {
    pub(super) fn date_events(&mut self) -> Result<(), Mistake> {
        let mut events = self.events.iter_mut().enumerate();
        events.try_for_each(|(index, event)| {
            event.settle(self.sowing).map_err(|mistake| mistake.under(format!("events.{index}")))
        })
    }
}

impl Action {
    /// The one planting that it is for, if it names one.
    pub fn planting(&self) -> Option<u32> {
        match self {
            Self::Set(_) | Self::Prune(_) | Self::Thin(_) | Self::Irrigate(_) | Self::Fertilise(_) => None,
            Self::Clear(Clearing { planting }) => Some(*planting),
            Self::Harvest(Harvest { planting, .. })
            | Self::Remove(Removal { planting, .. })
            | Self::Top(Topping { planting, .. })
            | Self::Mow(Mowing { planting, .. })
            | Self::Hedge(Hedging { planting, .. })
            | Self::Tie(Tying { planting, .. }) => *planting,
        }
    }

    /// Whether it takes organs, at the end of its day.
    pub fn is_a_cut(&self) -> bool {
        !matches!(self, Self::Set(_) | Self::Tie(_) | Self::Irrigate(_) | Self::Fertilise(_))
    }

    /// The height at which it cuts, if it has one.
    pub fn height_m(&self) -> Option<f32> {
        match *self {
            Self::Mow(Mowing { height_m, .. }) => Some(height_m),
            Self::Top(Topping { height_m, .. }) | Self::Hedge(Hedging { height_m, .. }) => height_m,
            _ => None,
        }
    }

    /// Its name in a sentence.
    pub fn verb(&self) -> String {
        match self.value() {
            Value::Choice { name, .. } => name.to_lowercase(),
            _ => String::new(),
        }
    }
}

/// The path of the date that an event's day replaces.
pub(super) fn rival_path(path: &str) -> Option<String> {
    Some(format!("events.{}.date", path.strip_prefix("events.")?.strip_suffix(".day")?))
}

/// Whether the field at a path can change while plants are growing.
pub fn can_change_in_season(path: &str) -> bool {
    match path.split('.').collect::<Vec<_>>()[..] {
        [
            "weather" | "co2_ppm" | "light" | "rays_per_leaf_cm2" | "soil_reflectance" | "collisions"
            | "crowded_step_days" | "lamp_hours",
            ..,
        ] => true,
        ["plantings", _, "parameters", _, ..] => !path.ends_with(".model"),
        _ => false,
    }
}

impl Action {
    /// Whether it may take something of a plant.
    pub fn cuts(&self, plant: u32, planting: usize) -> bool {
        let is_of_planting = self.planting().is_none_or(|own| own as usize == planting);
        match self {
            Self::Set(_) | Self::Irrigate(_) | Self::Fertilise(_) | Self::Tie(_) => false,
            Self::Prune(cut) => cut.plant.is_none_or(|number| number == plant),
            Self::Thin(thinning) => thinning.plant == plant,
            _ => is_of_planting,
        }
    }
}

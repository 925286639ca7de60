//! The water and fertiliser that a scene gives its soil, and the dates on which they count.

use std::collections::BTreeMap;

use chrono::{Days, NaiveDate};
use crownshy_soil::Application;

use super::Scene;
use crate::{SceneSettings, scene_settings::DATED_LISTS, wording::first_of};

/// What is given up to this long before sowing is still in the soil. A date as far past the run's end is likely a slip.
const NEAR_DAYS: u64 = 60;
/// A tonne of nitrogen to the hectare, which no crop is given at once.
const HEAVIEST_DOSE_G_M2: f64 = 100.0;

/// An item of `irrigation`, `fertiliser` or `events`.
pub(super) struct Dose {
    list: &'static str,
    index: usize,
    /// An event's is its first.
    date: NaiveDate,
    pub given: Application,
}

fn date_of(settings: &SceneSettings, day: u32) -> NaiveDate {
    settings.sowing + Days::new((day - 1).into())
}

fn listed(settings: &SceneSettings) -> impl Iterator<Item = Dose> {
    DATED_LISTS.into_iter().flat_map(|list| {
        let actions = settings.dated_actions(list).into_iter().enumerate();
        actions.filter_map(move |(index, (date, action))| {
            Some(Dose { list, index, date, given: action.application()? })
        })
    })
}

fn of_events(settings: &SceneSettings) -> impl Iterator<Item = Dose> {
    settings.events.iter().enumerate().filter_map(|(index, event)| {
        let given = event.action.application()?;
        Some(Dose { list: "events", index, date: date_of(settings, event.day), given })
    })
}

pub(super) fn doses(settings: &SceneSettings) -> impl Iterator<Item = Dose> {
    listed(settings).chain(of_events(settings))
}

fn measured_on(settings: &SceneSettings) -> Option<NaiveDate> {
    settings.soil.as_ref()?.0.measured_on
}

/// The date on which the soil gets what was given on a date, if it does. A measured soil already holds what came before.
fn counted_on(settings: &SceneSettings, date: NaiveDate) -> Option<NaiveDate> {
    match measured_on(settings) {
        Some(measured) => (date >= measured).then_some(date),
        None => (date + Days::new(NEAR_DAYS) >= settings.sowing).then(|| date.max(settings.sowing)),
    }
}

pub(super) fn applications(settings: &SceneSettings) -> BTreeMap<NaiveDate, Application> {
    let once = listed(settings).filter_map(|dose| Some((counted_on(settings, dose.date)?, dose.given)));
    let repeated = of_events(settings).flat_map(|dose| {
        settings.events[dose.index].days().map(move |day| (date_of(settings, day), dose.given))
    });
    let mut applications = BTreeMap::<NaiveDate, Application>::new();
    for (date, given) in once.chain(repeated) {
        let sum = applications.entry(date).or_default();
        sum.water_mm += given.water_mm;
        sum.nitrogen_g_m2 += given.nitrogen_g_m2;
    }
    applications
}

pub(super) fn out_of_season(settings: &SceneSettings) -> Option<String> {
    settings.soil.as_ref()?;
    let last = date_of(settings, settings.days);
    first_of(listed(settings).filter_map(|Dose { list, index, date, .. }| {
        let when = match (counted_on(settings, date), measured_on(settings)) {
            (None, Some(measured)) => format!("before the soil was measured on {measured}"),
            (None, None) => format!("more than {NEAR_DAYS} days before sowing on {}", settings.sowing),
            _ if date > last + Days::new(NEAR_DAYS) => format!("long after the run's end on {last}"),
            _ => return None,
        };
        Some(format!("{list}.{index} is on {date}, {when}, and has no effect"))
    }))
}

pub(super) fn in_the_wrong_unit(settings: &SceneSettings) -> Option<String> {
    let heavy = doses(settings).filter(|dose| dose.given.nitrogen_g_m2 > HEAVIEST_DOSE_G_M2);
    first_of(heavy.map(|Dose { list, index, given: Application { nitrogen_g_m2, .. }, .. }| {
        format!(
            "{list}.{index} gives {nitrogen_g_m2} g/m² of nitrogen, which is {:.0} kg/ha; for {nitrogen_g_m2} kg/ha, write {}",
            10.0 * nitrogen_g_m2,
            nitrogen_g_m2 as f32 / 10.0
        )
    }))
}

impl Scene {
    /// Whether it names any nitrogen, on whatever date.
    pub fn is_fertilised(&self) -> bool {
        doses(&self.settings).any(|dose| dose.given.nitrogen_g_m2 > 0.0)
    }
}

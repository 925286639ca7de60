//! The water and fertiliser that a scene gives its soil, and the dates on which they count.

use std::{collections::BTreeMap, path::PathBuf};

use chrono::{Datelike, Days, NaiveDate};
use crownshy_base::{
    Files,
    error::{Error, Result},
};
use crownshy_formats::schedule;
use crownshy_soil::Application;

use super::Scene;
use crate::{
    Document, SceneSettings,
    calendar::years_later,
    events::{Fertiliser, Irrigation},
    scene_settings::DATED_LISTS,
    schema::Mistake,
    wording::first_of,
};

/// What is given up to this long before sowing is still in the soil. A date as far past the run's end is likely a slip.
const NEAR_DAYS: u64 = 60;
/// A tonne of nitrogen to the hectare, which no crop is given at once.
const HEAVIEST_DOSE_G_M2: f64 = 100.0;
const TABLE_LIMIT: usize = 100;

/// An item of `irrigation`, `fertiliser` or `events`, or a row of one of `schedules`.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Dose {
    list: &'static str,
    index: usize,
    line: Option<usize>,
    /// An event's is its first.
    date: NaiveDate,
    pub given: Application,
}

impl Dose {
    fn place(&self) -> String {
        let line = self.line.map(|line| format!("line {line} of "));
        format!("{}{}.{}", line.unwrap_or_default(), self.list, self.index)
    }
}

pub(super) fn files(settings: &SceneSettings, document: &Document) -> Vec<PathBuf> {
    settings.schedules.iter().map(|table| document.locate(&table.file)).collect()
}

/// The rows of its `schedules`, and the warnings about those files.
pub(super) fn read_tables(
    files: &dyn Files,
    (settings, document): (&SceneSettings, &Document),
    blame: impl Fn(Mistake) -> Error,
) -> Result<(Vec<Dose>, Vec<String>)> {
    if settings.schedules.len() > TABLE_LIMIT {
        return Err(blame(Mistake::new(format!("the limit is {TABLE_LIMIT} tables")).under("schedules")));
    }
    let (mut doses, mut warnings) = (Vec::new(), Vec::new());
    for (index, table) in settings.schedules.iter().enumerate() {
        let refuse =
            |field, problem: String| blame(Mistake::new(problem).under(format!("schedules.{index}.{field}")));
        let only = table.only.iter().map(|pick| pick.parse()).collect::<Result<Vec<_>, &str>>();
        let only = only.map_err(|problem| refuse("only", problem.to_owned()))?;
        let years = table.sown_in.map_or(0, |year| settings.sowing.year() - year as i32);
        let read =
            schedule::read(files, &document.locate(&table.file), years_later(settings.sowing, -years), &only);
        let (entries, own_warnings) = read.map_err(|error| match error {
            Error::Io { .. } => refuse("file", error.to_string()),
            _ => error,
        })?;
        warnings.extend(own_warnings);
        doses.extend(entries.into_iter().map(|schedule::Entry { line, date, water_mm, nitrogen_g_m2 }| {
            Dose {
                list: "schedules",
                index,
                line: Some(line),
                date: years_later(date, years),
                given: Application { water_mm, nitrogen_g_m2 },
            }
        }));
    }
    Ok((doses, warnings))
}

/// Puts the rows of its `schedules` into its own lists, so that it needs those files no more.
pub(super) fn take_in(settings: &mut SceneSettings, tabled: &[Dose]) {
    settings.schedules.clear();
    for &Dose { date, given: Application { water_mm: mm, nitrogen_g_m2 }, .. } in tabled {
        settings.irrigation.extend((mm > 0.0).then_some(Irrigation { date, mm }));
        settings.fertiliser.extend((nitrogen_g_m2 > 0.0).then_some(Fertiliser { date, nitrogen_g_m2 }));
    }
}

fn listed(settings: &SceneSettings, tabled: &[Dose]) -> impl Iterator<Item = Dose> {
    let of_list = |list| {
        let actions = settings.dated_actions(list).into_iter().enumerate();
        actions.filter_map(move |(index, (date, action))| {
            Some(Dose { list, index, line: None, date, given: action.application()? })
        })
    };
    DATED_LISTS.into_iter().flat_map(of_list).chain(tabled.iter().cloned())
}

fn of_events(settings: &SceneSettings) -> impl Iterator<Item = Dose> {
    settings.events.iter().enumerate().filter_map(|(index, event)| {
        let given = event.action.application()?;
        Some(Dose { list: "events", index, line: None, date: settings.date_of(event.day), given })
    })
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

/// All but what waits for a rule.
pub(super) fn applications(settings: &SceneSettings, tabled: &[Dose]) -> BTreeMap<NaiveDate, Application> {
    let once =
        listed(settings, tabled).filter_map(|dose| Some((counted_on(settings, dose.date)?, dose.given)));
    let fixed = of_events(settings).filter(|dose| settings.events[dose.index].when.is_none());
    let repeated = fixed.flat_map(|dose| {
        let days = settings.events[dose.index].days(settings.sowing).take_while(|&day| day <= settings.days);
        days.map(move |day| (settings.date_of(day), dose.given))
    });
    let mut applications = BTreeMap::<NaiveDate, Application>::new();
    once.chain(repeated).for_each(|(date, given)| *applications.entry(date).or_default() += given);
    applications
}

impl Scene {
    pub(super) fn doses(&self) -> impl Iterator<Item = Dose> {
        listed(&self.settings, &self.tabled).chain(of_events(&self.settings))
    }

    pub(super) fn given_out_of_season(&self) -> Option<String> {
        let settings = &self.settings;
        settings.soil.as_ref()?;
        let last = settings.date_of(settings.days);
        first_of(listed(settings, &self.tabled).filter_map(|dose @ Dose { date, .. }| {
            let when = match (counted_on(settings, date), measured_on(settings)) {
                (None, Some(measured)) => format!("before the soil was measured on {measured}"),
                (None, None) => format!("more than {NEAR_DAYS} days before sowing on {}", settings.sowing),
                _ if date > last + Days::new(NEAR_DAYS) => format!("long after the run's end on {last}"),
                _ => return None,
            };
            Some(format!("{} is on {date}, {when}, and has no effect", dose.place()))
        }))
    }

    pub(super) fn given_in_the_wrong_unit(&self) -> Option<String> {
        first_of(self.doses().filter(|dose| dose.given.nitrogen_g_m2 > HEAVIEST_DOSE_G_M2).map(|dose| {
            let nitrogen_g_m2 = dose.given.nitrogen_g_m2;
            format!(
                "{} gives {nitrogen_g_m2} g/m² of nitrogen, which is {:.0} kg/ha; for {nitrogen_g_m2} kg/ha, write {}",
                dose.place(),
                10.0 * nitrogen_g_m2,
                nitrogen_g_m2 as f32 / 10.0
            )
        }))
    }

    /// Whether it names any nitrogen, on whatever date.
    pub fn is_fertilised(&self) -> bool {
        self.doses().any(|dose| dose.given.nitrogen_g_m2 > 0.0)
    }
}

//! A scene as its events change it.

use std::{
    collections::BTreeMap,
    sync::{Arc, OnceLock},
};

use crownshy_base::error::Error;
use crownshy_formats::weather::DayWeather;

use super::{
    Scene,
    changes::{self, Conditions},
    weather,
};
use crate::{Action, Edit, Obstacles, SceneSettings, can_change_in_season, events::Event, schema::Mistake};

const EVENT_LIMIT: usize = 5000;
/// Each day with a change lists all obstacles anew, so the limit is on the two counts multiplied.
const LISTED_OBSTACLE_LIMIT: usize = 5_000_000;

/// What holds from a day on which something changes.
#[derive(Debug)]
pub(super) struct Revision {
    day: u32,
    conditions: Conditions,
    /// Each is made on first use, and shared by the revisions that leave it alone.
    weather: Arc<OnceLock<Arc<[DayWeather]>>>,
    obstacles: Arc<OnceLock<Arc<Obstacles>>>,
    scene: OnceLock<Box<Scene>>,
}

impl Revision {
    /// The scene that it has made would keep an earlier plan's text in memory.
    fn without_scene(&self) -> Self {
        let (conditions, weather, obstacles) =
            (self.conditions.clone(), self.weather.clone(), self.obstacles.clone());
        Self { day: self.day, conditions, weather, obstacles, scene: OnceLock::new() }
    }

    fn scene(&self, plan: &Scene) -> Scene {
        let settings = SceneSettings {
            plantings: plan.settings.plantings.clone(),
            obstacles: plan.settings.obstacles.clone(),
            ..SceneSettings::clone(&self.conditions.settings)
        };
        let weather = || {
            let read = weather::read(&*plan.host.files, &settings, &plan.document, |mistake| {
                Error::input("weather", mistake.problem)
            });
            let days =
                read.expect("an event's weather is made from values, which were checked with the scene").0;
            days.into_iter().map(|day| settings.climate.change(day)).collect()
        };
        let crops = plan.crops.iter().cloned().zip(self.conditions.species.iter().cloned());
        Scene {
            document: plan.document.clone(),
            events_end: None,
            host: plan.host.clone(),
            origin: plan.origin,
            weather: self.weather.get_or_init(weather).clone(),
            recorded: plan.recorded.clone(),
            tabled: plan.tabled.clone(),
            warnings: plan.warnings.clone(),
            crops: crops.map(|(crop, species)| crop.with_species(species)).collect(),
            obstacles: self
                .obstacles
                .get_or_init(|| plan.all_obstacles.on_day(&settings.obstacles, self.day))
                .clone(),
            all_obstacles: plan.all_obstacles.clone(),
            lamps: settings.lamps_on(self.day),
            models: plan.models.clone(),
            ground: plan.ground.clone(),
            period_m: plan.period_m,
            ground_m2: plan.ground_m2,
            revisions: Arc::default(),
            settings,
        }
    }
}

impl Scene {
    /// The scene with the changes, obstacles and lamps that have come by the start of a day.
    /// Once anything has changed, it lists no events: those are the whole plan's.
    pub fn on_day(&self, day: u32) -> &Self {
        match self.revisions[..self.revisions.partition_point(|revision| revision.day <= day)].last() {
            Some(revision) => revision.scene.get_or_init(|| Box::new(revision.scene(self))),
            None => self,
        }
    }

    pub fn revision_days(&self) -> impl Iterator<Item = u32> {
        self.revisions.iter().map(|revision| revision.day)
    }

    /// Checks the events from the one with the number `first`.
    pub(super) fn check_events(&self, first: usize) -> Result<(), Mistake> {
        let events = &self.settings.events;
        if events.len() > EVENT_LIMIT {
            let problem = format!("there are {}, and the limit is {EVENT_LIMIT} events", events.len());
            return Err(Mistake::new(problem).under("events"));
        }
        events.iter().enumerate().skip(first).try_for_each(|(index, event)| {
            self.check_event(event).map_err(|mistake| mistake.under(format!("events.{index}")))
        })
    }

    /// Notes what holds from each day on which something changes. What it has for days before `first_day` stays.
    pub(super) fn plan_revisions(&mut self, first_day: u32) -> Result<(), Mistake> {
        let (events, obstacles) = (&self.settings.events, &self.settings.obstacles);
        let earlier = self.revisions.iter().take_while(|revision| revision.day < first_day);
        let mut revisions = Vec::from_iter(earlier.map(Revision::without_scene));
        // For each day, its changes and whether an obstacle comes or goes.
        let mut days = BTreeMap::<u32, (Vec<(usize, Edit)>, bool)>::new();
        for (index, event) in events.iter().enumerate().filter(|event| event.1.day >= first_day) {
            if let Action::Set(change) = &event.action {
                days.entry(event.day).or_default().0.push((index, Edit::new(&change.path, &change.value.0)));
            }
        }
        let is_to_plan = |day: &u32| *day >= first_day.max(2);
        for day in obstacles.iter().flat_map(|obstacle| obstacle.stay().changing_days()).filter(is_to_plan) {
            days.entry(day).or_default().1 = true;
        }
        for day in self.settings.lamps.iter().flat_map(|lamp| lamp.stay().changing_days()).filter(is_to_plan)
        {
            days.entry(day).or_default();
        }
        let days_in_run = revisions.len() + days.range(..=self.days()).count();
        if days_in_run * obstacles.len() > LISTED_OBSTACLE_LIMIT {
            let problem = format!(
                "{} obstacles times {days_in_run} days with a change or a new obstacle pass the limit of {LISTED_OBSTACLE_LIMIT}; join the models, or make the changes on fewer days",
                obstacles.len()
            );
            return Err(Mistake::new(problem).under("obstacles"));
        }

        let (mut conditions, mut weather, mut obstacles) = match revisions.last() {
            Some(last) => (last.conditions.clone(), last.weather.clone(), last.obstacles.clone()),
            None => (
                Conditions::at_sowing(self),
                Arc::new(OnceLock::from(self.weather.clone())),
                Arc::new(OnceLock::from(self.obstacles.clone())),
            ),
        };
        for (day, (edits, has_other_obstacles)) in days {
            let before = conditions.settings.clone();
            for (index, edit) in edits {
                conditions
                    .change(self, day, &edit)
                    .map_err(|mistake| mistake.under(format!("events.{index}")))?;
            }
            if conditions.settings.weather != before.weather {
                weather = Arc::default();
            }
            if has_other_obstacles {
                obstacles = Arc::default();
            }
            let (conditions, weather, obstacles) = (conditions.clone(), weather.clone(), obstacles.clone());
            revisions.push(Revision { day, conditions, weather, obstacles, scene: OnceLock::new() });
        }
        self.revisions = revisions.into();
        let mut warnings = self.changed_weather_warnings()?;
        warnings.retain(|warning| !self.warnings.contains(warning));
        self.warnings.extend(warnings);
        Ok(())
    }

    /// What is doubtful about the first weather that an event brings, on the days for which it holds.
    fn changed_weather_warnings(&self) -> Result<Vec<String>, Mistake> {
        let mut passed = 0;
        for spell in self.revisions.chunk_by(|a, b| Arc::ptr_eq(&a.weather, &b.weather)) {
            passed += spell.len();
            let (start, end) = (spell[0].day, self.revisions.get(passed).map_or(u32::MAX, |next| next.day));
            let days = end.min(self.days() + 1).saturating_sub(start);
            // The scene's own weather is there from the start, and has its own warnings.
            if days > 0 && spell[0].weather.get().is_none() {
                let warnings = changes::weather_warnings(&spell[0].conditions.settings, self, start, days)?;
                if !warnings.is_empty() {
                    return Ok(warnings
                        .iter()
                        .map(|warning| format!("from day {start}, {warning}"))
                        .collect());
                }
            }
        }
        Ok(Vec::new())
    }

    fn check_event(&self, event: &Event) -> Result<(), Mistake> {
        let within = |what: &str, number: u32, count: usize| {
            if (number as usize) < count {
                Ok(())
            } else {
                let known = count.checked_sub(1).map_or("the scene has none".to_owned(), |last| {
                    format!("they are numbered from 0 to {last}")
                });
                Err(Mistake::new(format!("there is no {what} {number}; {known}")))
            }
        };
        let (action, target) = (&event.action, event.action.target());
        within("planting", target.planting().unwrap_or(0), self.crops.len())?;
        action.check().map_err(|mistake| mistake.under("action"))?;
        event
            .when
            .iter()
            .try_for_each(|rule| self.check_rule(rule, event.watched_planting().unwrap_or(0)))?;
        if let Action::Set(change) = action
            && !can_change_in_season(&change.path)
        {
            let fields = SceneSettings::changeable_fields().join(", ");
            return Err(Mistake::new(format!(
                "only {fields} and a planting's parameters can change in mid-season"
            )));
        }
        target.plant().map_or(Ok(()), |number| within("plant", number, self.plant_count()))?;
        action.obstacle().map_or(Ok(()), |number| within("obstacle", number, self.settings.obstacles.len()))
    }
}

//! Which events act today: those whose day it is, and those whose rule holds.

use std::{collections::BTreeMap, ops::RangeInclusive};

use bevy_ecs::{
    resource::Resource,
    system::{Res, ResMut, SystemParam},
};
use crownshy_config::{
    Event, Rule, Scene,
    species::stages::{DORMANT, FLOWERING, RIPE},
    to_ron,
};
use crownshy_formats::weather::Variable;
use crownshy_soil::seedbed_c;

use super::Soil;
use crate::{
    physiology::water::sky,
    process::{OfScene, PerScene, Phase, PlantFigures, Process, Record, Season},
};

pub(super) fn process() -> Process {
    Process::built_in("rules")
        .per_scene::<Watches>()
        .scratch(|_| Due::default())
        .system(Phase::Prepare, find_due_events)
}

/// The numbers of today's events, in order.
#[derive(Resource, Default)]
pub(super) struct Due(pub Vec<usize>);

impl Due {
    pub fn events<'a>(&self, plan: &'a Scene) -> impl Iterator<Item = (usize, &'a Event)> {
        self.0.iter().map(|&index| (index, &plan.settings.events[index]))
    }
}

/// What a rule remembers.
#[derive(Clone, Copy, Default)]
pub(crate) struct Watch {
    /// Since when its planting has been at its stage.
    pub reached_day: Option<u32>,
    pub acted_day: Option<u32>,
}

/// By the text of each event with a rule, which stays the same when an edit numbers the events anew.
#[derive(Clone, Default)]
pub(crate) struct Watches(pub BTreeMap<String, Watch>);

fn key(event: &Event) -> String {
    to_ron(&Event { until_day: None, ..event.clone() })
}

impl Watches {
    /// The rules whose window is open at the end of a day, and that have never acted.
    pub fn idle<'a>(&self, plan: &'a Scene, day: u32) -> impl Iterator<Item = (usize, &'a Rule)> {
        plan.settings.events.iter().enumerate().filter_map(move |(index, event)| {
            let (rule, window) = event.when.as_ref().zip(event.window(day, plan.settings.sowing))?;
            let has_acted = self.0.get(&key(event)).is_some_and(|watch| watch.acted_day.is_some());
            (!has_acted && day < *window.end()).then_some((index, rule))
        })
    }
}

/// What a rule can see on the eve of a day: the plants and the soil as they stand, and the weather up to that day.
#[derive(SystemParam)]
pub(super) struct Eve<'w> {
    pub season: Res<'w, Season>,
    pub record: ResMut<'w, Record>,
    soil: Res<'w, OfScene<Soil>>,
}

impl Eve<'_> {
    pub fn coming_day(&self) -> u32 {
        self.season.day + 1
    }

    fn has_reached(&self, planting: usize, stage: &str) -> bool {
        let figures = self.record.plantings.get(planting).unwrap_or(&self.record.scene);
        let stands = figures.standing_plants.is_some_and(|count| count > 0);
        match stage.trim().to_lowercase().as_str() {
            FLOWERING => stands && figures.flowering_date.is_some(),
            RIPE => stands && (figures.maturity_date.is_some() || figures.frost_date.is_some()),
            _ => self.season.scene.crops[planting].species.has_reached(&figures.stage, stage),
        }
    }

    /// Since when the rule's planting has been at its stage, given what was known yesterday.
    pub fn reached_day(&self, rule: &Rule, planting: Option<u32>, known: Option<u32>) -> Option<u32> {
        let has_reached = self.has_reached(planting.unwrap_or(0) as usize, rule.stage.as_ref()?);
        has_reached.then(|| known.unwrap_or(self.season.day))
    }

    fn is_growing(&self, plant: &PlantFigures) -> bool {
        let is_perennial = self.season.scene.crops[plant.planting].species.is_perennial();
        let has_ended = plant.frost_date.is_some() || plant.maturity_date.is_some() && !is_perennial;
        plant.stands() && !has_ended && plant.stage != DORMANT
    }

    pub fn holds(&self, rule: &Rule, planting: Option<u32>, reached_day: Option<u32>) -> bool {
        let (scene, day) = (&self.season.scene, self.coming_day());
        let fallow = scene.ground.iter().flat_map(|ground| &ground.fallow);
        let days = || fallow.clone().chain(&scene.weather[..day as usize]).rev();
        let rain_mm = || days().take(rule.rain_days as usize).filter_map(|day| day.optional[Variable::Rain]);
        let lacks = |least_mm: f64| {
            let is_watched =
                |plant: &&PlantFigures| planting.is_none_or(|own| own as usize == plant.planting);
            let soil = scene.ground.as_ref().zip(self.soil.0.0.as_ref());
            self.record.plants.iter().filter(is_watched).any(|plant| self.is_growing(plant))
                && soil.is_some_and(|(ground, state)| state.deficit_mm(&ground.profile) >= least_mm)
        };
        (rule.stage.is_none() || reached_day.is_some_and(|reached| day >= reached + rule.after_days))
            && rule
                .soil_c
                .is_none_or(|least_c| seedbed_c(days().copied().map(sky), scene.albedo()) >= least_c)
            && rule.rain_mm.is_none_or(|least_mm| rain_mm().sum::<f64>() >= least_mm)
            && rule.deficit_mm.is_none_or(lacks)
    }

    /// Such as "from 2025-04-20 to 2025-05-19".
    pub fn dates(&self, window: &RangeInclusive<u32>) -> String {
        let [first, last] = [window.start(), window.end()].map(|&day| self.season.plan.settings.date_of(day));
        format!("from {first} to {last}")
    }

    /// Whether an event's rule acts on the coming day.
    fn acts(&mut self, (index, event): (usize, &Event), rule: &Rule, watch: &mut Watch) -> bool {
        let (day, planting) = (self.coming_day(), event.watched_planting());
        watch.reached_day = self.reached_day(rule, planting, watch.reached_day);
        let Some(window) = event.window(day, self.season.plan.settings.sowing) else { return false };
        let acted_in_window = watch.acted_day.filter(|acted| window.contains(acted));
        let pause_days = event.every_days.or(rule.deficit_mm.map(|_| 1));
        let is_spent = acted_in_window.is_some_and(|acted| {
            watch.reached_day.is_none_or(|reached| acted > reached)
                && pause_days.is_none_or(|days| day < acted + days)
        });
        let is_last_chance = day == *window.end() && acted_in_window.is_none();
        if !is_spent && self.holds(rule, planting, watch.reached_day) || is_last_chance && rule.at_the_latest
        {
            watch.acted_day = Some(day);
            return true;
        }
        // A wet year needs no water, so such a rule is only worth a word if it has never acted.
        if is_last_chance && (rule.deficit_mm.is_none() || watch.acted_day.is_none()) {
            let (dates, verb, need) = (self.dates(&window), event.action.verb(), rule.in_words());
            self.record
                .warnings
                .push(format!("events.{index} did not {verb} {dates}: its rule never held ({need})"));
        }
        false
    }
}

fn find_due_events(season: Res<Season>, mut eve: Eve, mut watches: PerScene<Watches>, mut due: ResMut<Due>) {
    let (settings, known) = (&season.plan.settings, std::mem::take(&mut watches.0));
    due.0.clear();
    for (index, event) in settings.events.iter().enumerate() {
        let acts = match &event.when {
            None => event.is_on(eve.coming_day(), settings.sowing),
            Some(rule) => {
                let key = key(event);
                let mut watch = known.get(&key).copied().unwrap_or_default();
                let acts = eve.acts((index, event), rule, &mut watch);
                watches.0.insert(key, watch);
                acts
            }
        };
        due.0.extend(acts.then_some(index));
    }
}

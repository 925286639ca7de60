//! How much of a run an edit leaves as it was.

use std::sync::Arc;

use chrono::NaiveDate;

use crate::{
    Event, SceneSettings, lamps::Lamp, obstacles::Obstacle, scene::Scene, scene_settings::DATED_LISTS, to_ron,
};

impl Scene {
    /// Its settings without what `deeds` lists, and without what changes no run.
    fn undated(&self) -> SceneSettings {
        let mut settings = self.settings.clone();
        (settings.events, settings.lamps, settings.irrigation, settings.fertiliser) = Default::default();
        (settings.days, settings.observations, settings.period_m) = (0, None, self.period_m.map(Into::into));
        settings.obstacles.retain(|obstacle| obstacle.from_day == 1);
        settings.obstacles.iter_mut().for_each(|obstacle| obstacle.until_day = None);
        settings
    }

    /// All that begins or ends on a day, in order of day.
    fn deeds(&self) -> Vec<(u32, String)> {
        let (settings, mut deeds) = (&self.settings, Vec::new());
        let mut add = |first: u32, end: Option<u32>, text: String| {
            deeds.extend(end.map(|day| (day, format!("no more {text}"))));
            deeds.push((first, text));
        };
        for event in &settings.events {
            let end = event.until_day.map(|last| match event.every_days.filter(|_| event.when.is_none()) {
                Some(step) => last - (last - event.day) % step + step,
                None => last + 1,
            });
            add(event.day, end, to_ron(&Event { until_day: None, ..event.clone() }));
        }
        for lamp in &settings.lamps {
            add(lamp.from_day, lamp.stay().end_day(), to_ron(&Lamp { until_day: None, ..lamp.clone() }));
        }
        for obstacle in &settings.obstacles {
            let text = to_ron(&Obstacle { until_day: None, ..obstacle.clone() });
            add(obstacle.from_day, obstacle.stay().end_day(), text);
        }
        let day = |date: NaiveDate| (date - settings.sowing).num_days().max(0) as u32 + 1;
        for (date, action) in DATED_LISTS.into_iter().flat_map(|list| settings.dated_actions(list)) {
            add(day(date), None, to_ron(&action));
        }
        add(self.days() + 1, None, String::new());
        deeds.sort_by_key(|deed| deed.0);
        deeds
    }

    /// Whether their weather and soil are the same, whatever their files are called.
    pub(super) fn has_surroundings_of(&self, other: &Self) -> bool {
        let [ours, theirs] =
            [self, other].map(|scene| scene.ground.as_ref().map(|ground| (&ground.profile, &ground.fallow)));
        ours == theirs
            && self.tabled == other.tabled
            && self.weather.iter().zip(&*other.weather).all(|(ours, theirs)| ours == theirs)
    }

    /// The last day up to which this scene is sure to grow just as `other` does.
    pub fn agrees_until(&self, other: &Self) -> u32 {
        let same_species =
            self.crops.iter().zip(&other.crops).all(|(ours, theirs)| ours.species == theirs.species);
        let same_models = self.models.paths().all(|path| {
            let [ours, theirs] = [self, other].map(|scene| scene.models.at(path));
            ours.zip(theirs).is_none_or(|(ours, theirs)| Arc::ptr_eq(ours, theirs))
        });
        if self.undated() != other.undated()
            || !same_species
            || !same_models
            || !self.has_surroundings_of(other)
        {
            return 0;
        }
        let first_difference =
            self.deeds().into_iter().zip(other.deeds()).find(|(ours, theirs)| ours != theirs);
        first_difference
            .map_or(u32::MAX, |(ours, theirs)| ours.0.min(theirs.0) - 1)
            .min(self.days())
            .min(other.days())
    }

    /// The first day before `day` on which the plants of this scene may not be those of `other`.
    /// A planting that is sown later does not count, unless it changes how much soil there is.
    pub fn parts_before(&self, other: &Self, day: u32) -> Option<u32> {
        let [ours, theirs] = [self, other].map(|scene| {
            let mut scene = scene.clone();
            let mut is_sown = scene.crops.iter().map(|crop| crop.sowing_day < day);
            scene.settings.plantings.retain(|_| is_sown.next() == Some(true));
            scene.crops.retain(|crop| crop.sowing_day < day);
            scene
        });
        let area_m2 = |scene: &Self| scene.ground.as_ref().map(|ground| ground.area_m2);
        let first = if area_m2(self) == area_m2(other) { ours.agrees_until(&theirs) + 1 } else { 1 };
        (first < day && first <= self.days().min(other.days())).then_some(first)
    }
}

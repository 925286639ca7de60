//! Edits that act from a day on.

use std::collections::HashSet;

use crownshy_base::error::Result;

use super::baseline::is_within;
use crate::{Action, Edit, Event, scene::Scene, stay::Stay, to_ron};

impl Scene {
    /// Its `Set` events, each with its number and day.
    pub(super) fn dated_edits(&self) -> impl Iterator<Item = (usize, u32, Edit)> {
        self.settings.events.iter().enumerate().filter_map(|(index, event)| {
            let Action::Set(change) = &event.action else { return None };
            Some((index, event.day, Edit { path: change.path.clone(), value: change.value.0.clone() }))
        })
    }

    /// The `Set` events that another of the same day undoes.
    pub(super) fn overwritten_count(&self) -> usize {
        let mut seen = HashSet::new();
        self.dated_edits().filter(|(_, day, edit)| !seen.insert((*day, edit.path.clone()))).count()
    }

    /// Takes out some `Set` events, and puts others at the end of the list.
    pub(super) fn with_sets(
        &self,
        is_taken: impl Fn(u32, &str) -> bool,
        added: &[(u32, Edit)],
    ) -> Result<Self> {
        let taken = self.dated_edits().filter(|(_, day, edit)| is_taken(*day, &edit.path));
        let taken = HashSet::<usize>::from_iter(taken.map(|set| set.0));
        if taken.is_empty() && added.is_empty() {
            return Ok(self.clone());
        }
        let mut document = self.document.without("events", |index| taken.contains(&index));
        for (index, (day, edit)) in (self.settings.events.len() - taken.len()..).zip(added) {
            let event =
                format!("(day: {day}, action: Set(path: {}, value: {}))", to_ron(&edit.path), edit.value);
            document.apply(&document.item_edit("events", index, &event))?;
        }
        self.with_text(&document, &[])
    }

    /// The edits become events, in place of that day's for the same values. One that changes nothing needs none.
    pub(super) fn with_dated(&self, day: u32, edits: &[Edit]) -> Result<Self> {
        let is_replaced =
            |own: u32, path: &str| own == day && edits.iter().any(|edit| is_within(path, &edit.path));
        let scene =
            self.with_sets(is_replaced, &Vec::from_iter(edits.iter().map(|edit| (day, edit.clone()))))?;
        let value = |scene: &Self, day, edit: &Edit| scene.on_day(day).value_at(&edit.path).map(to_ron);
        let is_same = |other: &Self, other_day| {
            edits.iter().all(|edit| value(&scene, day, edit) == value(other, other_day, edit))
        };
        let needless = is_same(&scene, day - 1).then(|| self.with_sets(is_replaced, &[]).ok()).flatten();
        Ok(needless.filter(|plain| is_same(plain, day)).unwrap_or(scene))
    }

    /// A rule, a lamp or an obstacle that has begun by a day, and goes on, can end on its eve.
    pub(super) fn ending_edit(&self, list: &str, index: usize, day: u32) -> Option<Edit> {
        let settings = &self.settings;
        let stay = match list {
            "events" => {
                let event = settings.events.get(index)?;
                let last_day = event.days(settings.sowing).last();
                Stay {
                    from_day: event.day,
                    until_day: if event.when.is_some() { event.until_day } else { last_day },
                }
            }
            "lamps" => settings.lamps.get(index)?.stay(),
            "obstacles" => settings.obstacles.get(index)?.stay(),
            _ => return None,
        };
        (stay.from_day < day && stay.covers(day))
            .then(|| Edit::to(&format!("{list}.{index}.until_day"), &(day - 1)))
    }

    /// The first event after a day that sets the value at a path.
    pub fn next_change(&self, path: &str, day: u32) -> Option<&Event> {
        let sets_it = |event: &&Event| matches!(&event.action, Action::Set(change) if change.path == path);
        self.settings
            .events
            .iter()
            .filter(|event| event.day > day)
            .filter(sets_it)
            .min_by_key(|event| event.day)
    }
}

//! What a control of the app asks of a scene, from which day that acts, and all that must change with it.

use std::collections::HashSet;

use super::{
    Baseline, Scene, Stand, baseline::is_within, building::fitting_per_row, read_settings,
    renumbering::parameter_of,
};
use crate::{
    config::{
        Action, Document, Edit, Planting, can_change_in_season,
        schema::{Setting, Value},
        syntax::Node,
        to_ron,
        wording::count,
    },
    error::{Error, Result},
};

#[derive(Clone, Debug)]
pub(crate) enum Alteration {
    /// New values, which need be valid only together.
    Values(Vec<Edit>),
    /// Without a density, the planting keeps its own or takes a usual one.
    Stand {
        planting: usize,
        stand: Stand,
        density_m2: Option<f64>,
    },
    /// Makes the values at these paths what they were before, on every day.
    Reset(Vec<String>),
    /// A list's name, and the RON of an item for its end.
    Add(&'static str, String),
    Remove(&'static str, usize),
}

/// The planting, if the path leads to this field of one.
fn planting_of(path: &str, field: &str) -> Option<usize> {
    path.strip_prefix("plantings.")?.strip_suffix(field)?.strip_suffix('.')?.parse().ok()
}

impl Scene {
    /// The scene after an alteration, and what the user should be told of it. What can begin on `from_day` does,
    /// and `parts_before` tells whether anything has reached further back.
    pub(crate) fn altered(
        &self,
        alteration: &Alteration,
        from_day: u32,
        baseline: &Baseline,
    ) -> Result<(Self, Option<String>)> {
        let (scene, takes_events) = match alteration {
            Alteration::Values(edits)
                if from_day > 1 && edits.iter().all(|edit| can_change_in_season(&edit.path)) =>
            {
                (self.with_dated(from_day, edits)?, false)
            }
            Alteration::Values(edits) => (self.with_values(edits, baseline)?, true),
            &Alteration::Stand { planting, stand, density_m2 } => (
                self.with_values(&self.stand_edits(planting, (stand, density_m2), baseline), baseline)?,
                true,
            ),
            Alteration::Reset(paths) => (self.reset(paths, baseline)?, false),
            Alteration::Add(list, item) => (self.with_item(list, item)?, false),
            &Alteration::Remove(list, index) => match self.ending_edit(list, index, from_day) {
                Some(edit) => (self.edited(&[edit])?, false),
                None => (self.without_item(list, index)?, list != "events"),
            },
        };
        if scene.overwritten_count() > self.overwritten_count() {
            return Err(Error::input(
                self.document.path.display(),
                "another event sets the same value on that day",
            ));
        }
        let gone = self.settings.events.len().saturating_sub(scene.settings.events.len());
        let note = (takes_events && gone > 0)
            .then(|| format!("That also removed {} for it. Undo brings back both.", count(gone, "event")));
        // All is as it was saved, so no trace of the edits need stay in the text.
        let is_as_saved = scene.document.path == baseline.saved.document.path
            && scene.differences(&baseline.saved).is_empty();
        Ok((if is_as_saved { self.with_text(&baseline.saved.document, &[])? } else { scene }, note))
    }

    fn with_text(&self, document: &Document, edits: &[Edit]) -> Result<Self> {
        Self::resolve(&self.host, document, self.origin, edits, Some(self))
    }

    /// The `Set` events that another of the same day undoes.
    fn overwritten_count(&self) -> usize {
        let mut seen = HashSet::new();
        self.dated_edits().filter(|(_, day, edit)| !seen.insert((*day, edit.path.clone()))).count()
    }

    /// Takes out some `Set` events, and puts others at the end of the list.
    fn with_sets(&self, is_taken: impl Fn(u32, &str) -> bool, added: &[(u32, Edit)]) -> Result<Self> {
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
    fn with_dated(&self, day: u32, edits: &[Edit]) -> Result<Self> {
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

    /// An edit, with those that it brings along.
    fn in_full(&self, edit: &Edit, baseline: &Baseline) -> Vec<Edit> {
        let planting = planting_of(&edit.path, "species").filter(|&planting| planting < self.crops.len());
        if let Some((planting, species)) =
            planting.zip(Node::parse(&edit.value).ok().and_then(Node::value::<String>))
        {
            return match baseline.with_species(planting, &species) {
                _ if species == self.settings.plantings[planting].species => Vec::new(),
                Some(old) => self.saved_species_edits(planting, (&baseline.saved, old)),
                None => self.species_edits(planting, &species),
            };
        }
        let picks_other_organs = || {
            let action = edit.path.strip_suffix(".organs")?;
            let index: usize = action.strip_prefix("events.")?.strip_suffix(".action")?.parse().ok()?;
            let Action::Remove(removal) = &self.settings.events.get(index)?.action else { return None };
            (to_ron(&removal.organs) != edit.value).then_some(action)
        };
        // A count of leaves to keep says nothing of side shoots.
        let counts = picks_other_organs()
            .into_iter()
            .flat_map(|action| ["keep", "stub_nodes"].map(|name| format!("{action}.{name}")));
        let cleared = counts.filter(|path| self.document.states(path)).map(|path| Edit::new(&path, "0"));
        // A part of a choice or a list can be changed only where the text states the whole.
        let wholes = edit
            .path
            .match_indices('.')
            .map(|dot| &edit.path[..dot.0])
            .filter(|path| parameter_of(path).is_some());
        let unstated = wholes.filter_map(|path| {
            let whole = self.value_at(path).filter(|whole| !matches!(whole.value(), Value::Group(_)))?;
            (!self.document.states(path)).then(|| Edit::to(path, whole))
        });
        unstated.take(1).chain(cleared).chain([edit.clone()]).collect()
    }

    /// Gives a planting the species that it was saved with, and all that the choice of another took from it.
    fn saved_species_edits(&self, planting: usize, (saved, old): (&Self, usize)) -> Vec<Edit> {
        let (Planting { species, parameters, transplant_age_days, .. }, settings) =
            (&saved.settings.plantings[old], &saved.settings);
        let fields: [(&str, &dyn Setting); 3] =
            [("species", species), ("parameters", parameters), ("transplant_age_days", transplant_age_days)];
        let mut edits =
            Vec::from(fields.map(|(name, value)| Edit::to(&format!("plantings.{planting}.{name}"), value)));
        if self.crops.len() == 1 && self.has_free_dates() {
            edits.extend([
                Edit::to("sowing", &self.in_own_season(settings.sowing, settings.site.latitude_deg)),
                Edit::to("days", &settings.days),
            ]);
        }
        edits
    }

    fn with_values(&self, edits: &[Edit], baseline: &Baseline) -> Result<Self> {
        let mut edits = Vec::from_iter(edits.iter().flat_map(|edit| self.in_full(edit, baseline)));
        let moves_plants =
            |edit: &Edit| edit.path.contains(".layout") || planting_of(&edit.path, "species").is_some();
        let plantings = |edits: &[Edit]| {
            let mut document = Document::clone(&self.document);
            document.apply_all(edits)?;
            let settings =
                read_settings(document.root()?).map_err(|mistake| self.document.blame(mistake, edits))?;
            Ok::<_, Error>(settings.plantings)
        };
        if !edits.iter().any(moves_plants) {
            return self.edited(&edits);
        }
        let refitted = self.refitting_edits(&plantings(&edits)?, baseline);
        edits.extend(refitted);
        match plantings(&edits)? {
            after if after.len() == self.crops.len() => {
                self.with_text(&self.following(Document::clone(&self.document), &after)?, &edits)
            }
            _ => self.edited(&edits),
        }
    }

    /// The plants in a row follow its spacing, unless the user has chosen their number.
    fn refitting_edits(&self, after: &[Planting], baseline: &Baseline) -> Vec<Edit> {
        let refit = |(planting, (before, after)): (usize, (&Planting, &Planting))| {
            let (before, after) = before.layout.rows().zip(after.layout.rows())?;
            let saved = baseline.layout(planting).and_then(|layout| layout.rows());
            let fitting = |rows| fitting_per_row(rows, saved, self.settings.period_m);
            let is_free = after.per_row == before.per_row && fitting(before)? == before.per_row;
            let per_row = fitting(after).filter(|&per_row| is_free && per_row != after.per_row)?;
            Some(Edit::to(&format!("plantings.{planting}.layout.per_row"), &per_row))
        };
        self.settings.plantings.iter().zip(after).enumerate().filter_map(refit).collect()
    }

    fn reset(&self, paths: &[String], baseline: &Baseline) -> Result<Self> {
        let is_reset = |path: &str| paths.iter().any(|whole| is_within(path, whole));
        let mut edits = Vec::from_iter(paths.iter().flat_map(|path| baseline.edits_back(path)).cloned());
        // As the choice of a site has moved the season to its hemisphere, this moves it back.
        if is_reset("site.latitude_deg") && is_reset("site.longitude_deg") {
            edits.extend(self.sowing_edit_for(baseline.saved.settings.site.latitude_deg));
        }
        let saved = Vec::from_iter(baseline.dated.iter().filter(|dated| is_reset(&dated.1.path)).cloned());
        let dated =
            self.dated_edits().map(|(_, day, edit)| (day, edit)).filter(|dated| is_reset(&dated.1.path));
        let scene = match dated.eq(saved.iter().cloned()) {
            true => self.with_values(&edits, baseline)?,
            false => {
                let undated = self.with_sets(|_, path| is_reset(path), &[])?;
                undated.with_values(&edits, baseline)?.with_sets(|_, _| false, &saved)?
            }
        };
        // A value that is only written back would still stand in the way of a maturity group.
        let plantings = paths
            .iter()
            .filter_map(|path| parameter_of(path))
            .map(|own| own.0)
            .filter(|&own| own < scene.crops.len());
        let tidied = Vec::from_iter(plantings.filter_map(|planting| {
            let (text, species) = baseline.species(&scene, planting);
            let is_back = species == scene.crops[planting].species
                && text != scene.settings.plantings[planting].parameters.0;
            is_back.then(|| Edit::new(&format!("plantings.{planting}.parameters"), &text))
        }));
        if tidied.is_empty() { Ok(scene) } else { scene.edited(&tidied) }
    }

    /// A boundary that the text leaves open goes by what is in the scene, and must not change with that.
    fn with_boundary_kept(&self, document: &Document, mut edits: Vec<Edit>) -> Result<Self> {
        let mut edited = document.clone();
        edited.apply_all(&edits)?;
        if read_settings(edited.root()?).is_ok_and(|settings| settings.boundary != self.settings.boundary) {
            edits.push(Edit::to("boundary", &self.settings.boundary));
        }
        self.with_text(document, &edits)
    }

    fn with_item(&self, list: &str, item: &str) -> Result<Self> {
        // A tile that took its size from its one planting must now state it.
        let period = self
            .period_m
            .filter(|_| list == "plantings")
            .map(|period_m| Edit::to("period_m", &period_m.to_array()));
        let added = self.document.item_edit(list, self.list_in_words(list).len(), item);
        self.with_boundary_kept(&self.document, period.into_iter().chain([added]).collect())
    }

    fn without_item(&self, list: &str, index: usize) -> Result<Self> {
        // The tile of one planting goes by its rows again, so that it follows their density.
        let is_own_tile = list == "plantings"
            && self.crops.len() == 2
            && index < 2
            && self.period_m.is_some()
            && self.crops[1 - index].rows_cover_m == self.period_m;
        let edits = Vec::from_iter(is_own_tile.then(|| Edit::new("period_m", "None")));
        self.with_boundary_kept(&self.text_without(list, index)?, edits)
    }

    /// A rule or a lamp that has begun by a day, and goes on, can end on its eve.
    fn ending_edit(&self, list: &str, index: usize, day: u32) -> Option<Edit> {
        let (first, last) = match list {
            "events" => self.settings.events.get(index).map(|event| (event.day, event.days().last()))?,
            "lamps" => self.settings.lamps.get(index).map(|lamp| (lamp.from_day, lamp.until_day))?,
            _ => return None,
        };
        (first < day && last.is_none_or(|last| last >= day))
            .then(|| Edit::to(&format!("{list}.{index}.until_day"), &(day - 1)))
    }
}

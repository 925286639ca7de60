//! What a `Set` event changes. Each costs only the reading of the values that it touches.

use std::sync::Arc;

use chrono::Days;
use crownshy_base::error::{Error, excerpt};

use super::{Scene, weather};
use crate::{
    Collisions, Edit, SceneSettings, Species,
    document::Document,
    library,
    schema::{About, Mistake, Setting, Value},
    to_ron,
};

const NAMES_A_FILE: &str = "an event cannot name a file";

/// All that events can change.
#[derive(Clone, Debug)]
pub(super) struct Conditions {
    /// Without its lists.
    pub settings: Arc<SceneSettings>,
    /// One for each planting.
    pub species: Vec<Arc<Species>>,
}

impl Conditions {
    pub fn at_sowing(scene: &Scene) -> Self {
        let (plantings, obstacles, events, irrigation, fertiliser) = Default::default();
        Self {
            settings: Arc::new(SceneSettings {
                plantings,
                obstacles,
                events,
                irrigation,
                fertiliser,
                ..scene.settings.clone()
            }),
            species: scene.crops.iter().map(|crop| crop.species.clone()).collect(),
        }
    }

    pub fn change(&mut self, scene: &Scene, day: u32, edit: &Edit) -> Result<(), Mistake> {
        let refuse = |Mistake { path, problem }| {
            let (field, place) =
                (path.join("."), format!("{}={}", excerpt(&edit.path), excerpt(&edit.value)));
            let is_named = field.is_empty() || field == edit.path;
            Mistake::new(if is_named {
                format!("{place}: {problem}")
            } else {
                format!("{place}: {field}: {problem}")
            })
        };
        match edit.path.split('.').collect::<Vec<_>>()[..] {
            ["plantings", number, "parameters", ref steps @ ..] => {
                self.change_species(scene, number, steps, &edit.value)
            }
            _ => self.change_settings(scene, day, edit),
        }
        .map_err(refuse)
    }

    fn change_species(
        &mut self,
        scene: &Scene,
        number: &str,
        steps: &[&str],
        value: &str,
    ) -> Result<(), Mistake> {
        let last = self.species.len() - 1;
        let species =
            number.parse().ok().and_then(|index: usize| self.species.get_mut(index)).ok_or_else(|| {
                Mistake::new(format!(
                    "there is no planting {}; they are numbered from 0 to {last}",
                    excerpt(number)
                ))
            })?;
        let mut changed = Species::clone(species);
        patch(&**species, steps, value)
            .and_then(|text| changed.read_parameters(&text))
            .map_err(|mistake| mistake.under(format!("plantings.{number}.parameters")))?;
        library::anchor_models(&scene.host, &mut changed, &scene.document);
        check_species_change(species, &changed)?;
        if changed != **species {
            *species = Arc::new(changed);
        }
        Ok(())
    }

    fn change_settings(&mut self, scene: &Scene, day: u32, edit: &Edit) -> Result<(), Mistake> {
        let (before, mut after) = (&*self.settings, SceneSettings::default());
        let document = edited(before, edit)?;
        after.read(document.root().map_err(as_mistake)?, &About::NOTHING)?;
        if before.collisions == Collisions::Off && after.collisions != Collisions::Off && day > 1 {
            return Err(Mistake::new(
                "collisions cannot be turned on in mid-season, since organs may already cross",
            ));
        }
        if after.weather != before.weather {
            if weather::file(&after, &scene.document).is_some() {
                return Err(Mistake::new(NAMES_A_FILE));
            }
            weather_warnings(&after, scene, day, 1)?;
        }
        self.settings = Arc::new(after);
        Ok(())
    }
}

/// Whether a planting's species may become `after` at the start of a day.
fn check_species_change(before: &Species, after: &Species) -> Result<(), Mistake> {
    let life = |species: &Species| {
        let leaves =
            [&species.cotyledons, &species.juvenile_leaves, &species.leaves].map(|leaf| leaf.attachment);
        (species.is_perennial(), leaves, species.fruits.shape, species.fruits.growth())
    };
    if !before.clone().models_mut().eq(after.clone().models_mut()) {
        Err(Mistake::new(NAMES_A_FILE))
    } else if life(before) != life(after) {
        Err(Mistake::new("a plant cannot change its kind of life, leaf or fruit in mid-season"))
    } else {
        Ok(())
    }
}

/// Tries the weather of `settings` on some days of the run.
pub(super) fn weather_warnings(
    settings: &SceneSettings,
    scene: &Scene,
    first_day: u32,
    days: u32,
) -> Result<Vec<String>, Mistake> {
    let sowing = settings.sowing + Days::new((first_day - 1).into());
    let blame = |mistake: Mistake| Error::input(mistake.path.join("."), mistake.problem);
    let read = weather::read(
        &*scene.host.files,
        &SceneSettings { sowing, days, ..settings.clone() },
        &scene.document,
        blame,
    );
    read.map(|(_, warnings)| warnings).map_err(as_mistake)
}

/// The event is the place to blame, and not the text that was made up for it.
fn as_mistake(error: Error) -> Mistake {
    Mistake::new(if let Error::Input { problem, .. } = error { problem } else { error.to_string() })
}

fn edited(setting: &dyn Setting, edit: &Edit) -> Result<Document, Mistake> {
    let mut document = Document { path: Default::default(), text: to_ron(setting) };
    document.apply(edit).map_err(as_mistake)?;
    Ok(document)
}

/// RON that, read over `setting`, puts `value` at the path and keeps all else.
fn patch(setting: &dyn Setting, steps: &[&str], value: &str) -> Result<String, Mistake> {
    let Some((step, rest)) = steps.split_first() else { return Ok(value.to_owned()) };
    match setting.value() {
        Value::Group(fields) => {
            let unknown = || Mistake::unknown("field", step, fields.iter().map(|field| field.0.name));
            let field = fields.iter().find(|field| field.0.name == *step).ok_or_else(unknown)?;
            Ok(format!("({step}: {})", patch(field.1, rest, value).map_err(|mistake| mistake.under(step))?))
        }
        Value::Optional { value: inner, blank } => patch(inner.unwrap_or(&*blank), steps, value),
        _ => Ok(edited(setting, &Edit::new(&steps.join("."), value))?.text),
    }
}

//! How two scenes differ, in words and units.

use std::collections::{BTreeMap, HashMap};

use chrono::Days;
use crownshy_formats::weather::Variable;
use crownshy_soil::Application;

use crate::{
    Action, Weather,
    scene::Scene,
    wording::{LISTS, capitalised, count, file_name, in_words, label, rounded},
};

const FERTILISER: &str = "fertiliser";
const IRRIGATION: &str = "irrigation";
const CHANGE: &str = "change of ";

/// Each pair is this scene's, and the other's.
#[derive(Debug, PartialEq)]
pub struct Contrast {
    pub subject: String,
    pub values: [String; 2],
    /// What each run could be called after it.
    pub names: [String; 2],
}

/// For each of `LISTS`, the lines of both scenes.
type Lines = BTreeMap<&'static str, [Vec<String>; 2]>;

impl Contrast {
    fn plain(subject: String, values: [String; 2]) -> Option<Self> {
        (values[0] != values[1]).then(|| Self { subject, names: values.clone(), values })
    }
}

impl Scene {
    /// The most telling come first.
    pub fn contrasts(&self, other: &Self) -> Vec<Contrast> {
        let scenes = [self, other];
        let lines = Lines::from(LISTS.map(|(list, _)| (list, scenes.map(|scene| scene.list_in_words(list)))));
        let mut all = of_plantings(scenes);
        all.extend(of_lists(scenes, &lines));
        let differences = self.differences(other);
        let paths = differences.iter().map(|difference| difference.path.as_str());
        all.extend(
            paths
                .filter(|path| !is_told_already(scenes, &lines, path))
                .filter_map(|path| of_field(scenes, path)),
        );
        all.extend(of_weather_files(scenes));
        if all.is_empty() { self.unworded_contrasts(other) } else { all }
    }

    /// What the words leave out or round away, so that two runs that differ are never called the same.
    fn unworded_contrasts(&self, other: &Self) -> Vec<Contrast> {
        let differences = self.differences(other).into_iter().filter(|own| own.path != "observations");
        let mut all = Vec::from_iter(differences.filter_map(|own| {
            let label = self.about(&own.path).or(other.about(&own.path)).map(|about| label(&about));
            let steps = [self.place_in_words(&own.path), label.unwrap_or_default()];
            let subject = Vec::from_iter(steps.into_iter().filter(|step| !step.is_empty())).join(" › ");
            Contrast::plain(subject, [own.ours, own.theirs].map(|value| value.unwrap_or("none".to_owned())))
        }));
        if all.is_empty() && !self.has_surroundings_of(other) {
            let values = ["one version", "another version"].map(str::to_owned);
            all.extend(Contrast::plain("The file of the weather or the soil".to_owned(), values));
        }
        all
    }

    /// What an item of a list is, such as "pruning" or "stake".
    fn kind_of(&self, list: &str, index: usize) -> String {
        match list {
            "plantings" => self.species_name(index).replace('-', " "),
            "obstacles" => file_name(&self.settings.obstacles[index].model),
            "lamps" => "lamp".to_owned(),
            "events" => match &self.settings.events[index].action {
                Action::Set(change) => {
                    let subject =
                        self.about(&change.path).map_or("a value".to_owned(), |about| label(&about));
                    CHANGE.to_owned() + &subject.to_lowercase()
                }
                action => action.noun().to_owned(),
            },
            _ => list.to_owned(),
        }
    }

    /// All the fertiliser or irrigation that the soil gets until the run's end.
    fn total_in_words(&self, kind: &str) -> Option<String> {
        let ground = self.ground.as_ref()?;
        let total = |amount: fn(Application) -> f64| {
            let dates = (self.settings.sowing - Days::new(ground.fallow.len() as u64)).iter_days();
            let dates = dates.take(ground.fallow.len() + self.days() as usize);
            rounded(dates.map(|date| amount(ground.application(date))).sum())
        };
        match kind {
            FERTILISER => Some(format!("{kind} {} g N/m²", total(|given| given.nitrogen_g_m2))),
            IRRIGATION => Some(format!("{kind} {} mm", total(|given| given.water_mm))),
            _ => None,
        }
    }
}

fn density_in_words(scene: &Scene, planting: usize) -> String {
    match scene.density_m2(planting) {
        Some(density_m2) => format!("{} plants/m²", rounded(density_m2)),
        None => count(scene.crops[planting].seeds_m.len(), "plant"),
    }
}

fn of_plantings(scenes: [&Scene; 2]) -> Vec<Contrast> {
    let mut all = Vec::new();
    for planting in 0..scenes[0].crops.len().min(scenes[1].crops.len()) {
        let whose = |scene: &Scene, joint: &str| {
            if scene.crops.len() > 1 { scene.planting_name(planting) + joint } else { String::new() }
        };
        let species = scenes.map(|scene| scene.kind_of("plantings", planting));
        all.push(Contrast {
            subject: whose(scenes[0], " › ") + "Species",
            names: species.clone(),
            values: species,
        });
        all.push(Contrast {
            subject: whose(scenes[0], " › ") + "Density",
            values: scenes.map(|scene| density_in_words(scene, planting)),
            names: scenes.map(|scene| whose(scene, " ").to_lowercase() + &density_in_words(scene, planting)),
        });
    }
    all.retain(|contrast| contrast.values[0] != contrast.values[1]);
    all
}

/// One for each kind of item that differs, in whichever lists it stands.
fn of_lists(scenes: [&Scene; 2], lines: &Lines) -> Vec<Contrast> {
    let mut kinds = BTreeMap::<String, [Vec<&str>; 2]>::new();
    for (&list, lines) in
        lines.iter().filter(|(list, lines)| **list != "plantings" || lines[0].len() != lines[1].len())
    {
        for (side, lines) in lines.iter().enumerate() {
            for (index, line) in lines.iter().enumerate() {
                kinds.entry(scenes[side].kind_of(list, index)).or_default()[side].push(line);
            }
        }
    }
    let mut kinds = Vec::from_iter(kinds);
    kinds.sort_by_key(|kind| ![FERTILISER, IRRIGATION].contains(&kind.0.as_str()));
    kinds.iter().filter_map(|(kind, lines)| of_kind(scenes, kind, lines)).collect()
}

/// What is left of `ours` once each of `theirs` has cancelled one like it.
fn unmatched<'a>(ours: &[&'a str], theirs: &[&str]) -> Vec<&'a str> {
    let mut spare = HashMap::<&str, i64>::new();
    theirs.iter().for_each(|line| *spare.entry(line).or_default() += 1);
    let is_unmatched = |line: &&'a str| {
        let left = spare.entry(line).or_default();
        *left -= 1;
        *left < 0
    };
    ours.iter().copied().filter(is_unmatched).collect()
}

fn of_kind(scenes: [&Scene; 2], kind: &str, lines: &[Vec<&str>; 2]) -> Option<Contrast> {
    let own = [0, 1].map(|side| unmatched(&lines[side], &lines[1 - side]));
    if own.iter().all(Vec::is_empty) {
        return None;
    }
    let totals = scenes.map(|scene| scene.total_in_words(kind));
    let name = |side: usize| match (lines[side].len(), lines[1 - side].len(), &totals[side]) {
        (0, ..) => format!("without {kind}"),
        (.., Some(total)) if totals[0] != totals[1] => total.clone(),
        (1, 0, _) if kind.starts_with(CHANGE) => lines[side][0].replacen("Day", "day", 1),
        (_, 0, _) => format!("with {kind}"),
        (ours, theirs, _) if ours != theirs => format!("{kind} ×{ours}"),
        _ => own[side][0].replacen("Day", "day", 1),
    };
    let value = |side: usize| match (own[side].is_empty(), lines[side].is_empty()) {
        (_, true) => "none".to_owned(),
        (true, _) => "only what both have".to_owned(),
        _ => own[side].join("\n"),
    };
    Some(Contrast { subject: capitalised(kind), values: [0, 1].map(value), names: [0, 1].map(name) })
}

/// Whether a field's difference shows in a planting's species or density, or in the words for an item of a list.
fn is_told_already(scenes: [&Scene; 2], lines: &Lines, path: &str) -> bool {
    let differ = |words: [Option<String>; 2]| words[0] != words[1];
    let densities = |planting: &str| {
        let planting = planting.parse::<usize>().unwrap_or_default();
        scenes.map(|scene| (planting < scene.crops.len()).then(|| density_in_words(scene, planting)))
    };
    match path.split('.').collect::<Vec<_>>()[..] {
        ["plantings", _, "species" | "layout"] | ["observations"] => true,
        ["plantings", _, "layout", "plants_per_m2" | "plant_spacing_m"] => true,
        // Another density may bring a tile of another size, which says nothing of the field that it stands for.
        ["plantings", index, "layout", "rows" | "per_row"] => {
            scenes.iter().all(|scene| scene.period_m.is_some()) && differ(densities(index))
        }
        ["plantings", index, "parameters", ..] => differ(scenes.map(|scene| {
            scene.value_at(&format!("plantings.{index}.species")).map(|name| in_words(name, ""))
        })),
        ["plantings", ..] => false,
        [list, index, ..] => lines
            .get(list)
            .zip(index.parse::<usize>().ok())
            .is_some_and(|(lines, index)| lines[0].get(index) != lines[1].get(index)),
        _ => false,
    }
}

fn of_field(scenes: [&Scene; 2], path: &str) -> Option<Contrast> {
    let (about, place) = (scenes[0].about(path)?, scenes[0].place_in_words(path));
    let label = label(&about);
    let unit = if label.to_lowercase().split(' ').any(|word| word == about.unit) { "" } else { about.unit };
    let values = [scenes[0].value_at(path)?, scenes[1].value_at(path)?].map(|value| in_words(value, unit));
    // "Length" or "Night low" alone would not say of which organ, month or planting.
    let group =
        place.rsplit(" › ").find(|step| step.parse::<u32>().is_err()).unwrap_or_default().to_lowercase();
    let needs_group = match path.split('.').collect::<Vec<_>>()[..] {
        ["plantings", _, _] | ["plantings", _, "layout", _] => scenes[0].crops.len() > 1,
        [_, _, _, ..] => !label.to_lowercase().contains(group.trim_end_matches('s')),
        _ => false,
    };
    let called = if needs_group { format!("{group} {label}") } else { label.clone() }.to_lowercase();
    let name = |value: &String| match value.as_str() {
        "none" => format!("no {called}"),
        _ if path == "soil.texture" => value.clone(),
        _ => format!("{called} {value}"),
    };
    let subject = if place.is_empty() { label } else { format!("{place} › {label}") };
    Some(Contrast { subject, names: values.each_ref().map(name), values })
}

/// Two files of one name can hold different days.
fn of_weather_files(scenes: [&Scene; 2]) -> Option<Contrast> {
    let [ours, theirs] = scenes.map(|scene| &scene.settings);
    let days = ours.days.min(theirs.days) as usize;
    let weather = scenes.map(|scene| &scene.weather[..days]);
    let look_alike = matches!(ours.weather, Weather::File(_))
        && (&ours.weather, ours.sowing) == (&theirs.weather, theirs.sowing);
    (look_alike && weather[0] != weather[1]).then(|| {
        let values = weather.map(|all| {
            let (mut mean_c, mut sun_mj_m2, mut rain_mm) = (0.0, 0.0, 0.0);
            for day in all {
                mean_c += day.tmin_c.midpoint(day.tmax_c) / days as f64;
                sun_mj_m2 += day.srad_mj_m2 / days as f64;
                rain_mm += day.optional[Variable::Rain].unwrap_or_default();
            }
            let rain = if all[0].is_recorded[Variable::Rain] {
                format!(", {rain_mm:.0} mm of rain")
            } else {
                String::new()
            };
            format!("{mean_c:.1} °C, {sun_mj_m2:.1} MJ/m² a day{rain}")
        });
        Contrast { subject: "Weather in the file".to_owned(), names: values.clone(), values }
    })
}

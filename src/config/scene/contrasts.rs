//! How two scenes differ, in words and units.

use super::Scene;
use crate::config::wording::{LISTS, count, in_words, label, rounded};

/// Each pair is this scene's, and the other's.
#[derive(Debug, PartialEq)]
pub(crate) struct Contrast {
    pub subject: String,
    pub values: [String; 2],
    /// What each run could be called after it.
    pub names: [String; 2],
}

impl Contrast {
    /// For values that speak for themselves.
    fn plain(subject: String, values: [String; 2]) -> Option<Self> {
        (values[0] != values[1]).then(|| Self { subject, names: values.clone(), values })
    }
}

impl Scene {
    /// The most telling come first.
    pub(crate) fn contrasts(&self, other: &Self) -> Vec<Contrast> {
        let (scenes, mut all) = ([self, other], Vec::new());
        for planting in 0..self.crops.len().min(other.crops.len()) {
            let mut add = |subject: &str, value: &dyn Fn(&Self) -> String| {
                let whose = if self.crops.len() > 1 {
                    format!("{} › ", self.planting_name(planting))
                } else {
                    String::new()
                };
                all.extend(Contrast::plain(whose + subject, scenes.map(value)));
            };
            add("Species", &|scene| scene.species_name(planting).replace('-', " "));
            add("Density", &|scene| match scene.density_m2(planting) {
                Some(density_m2) => format!("{} plants/m²", rounded(density_m2)),
                None => count(scene.crops[planting].seeds_m.len(), "plant"),
            });
        }
        for path in self.differences(other).iter().map(|difference| &difference.path) {
            let is_told_apart = match path.split('.').collect::<Vec<_>>()[..] {
                ["plantings", _, "species"] | ["plantings", _, "layout"] | ["observations"] => true,
                ["plantings", _, "layout", "plants_per_m2" | "plant_spacing_m"] => true,
                // The size of a tile follows the density.
                ["plantings", _, "layout", "rows" | "per_row"] => {
                    scenes.iter().all(|scene| scene.period_m.is_some())
                        && all.iter().any(|told| told.subject.ends_with("Density"))
                }
                ["plantings", index, "parameters", ..] => {
                    let [ours, theirs] = scenes.map(|scene| {
                        scene.value_at(&format!("plantings.{index}.species")).map(|name| in_words(name, ""))
                    });
                    ours != theirs
                }
                [list, ..] => list != "plantings" && LISTS.iter().any(|known| known.0 == list),
                [] => true,
            };
            if let (false, [Some(ours), Some(theirs)], Some(about)) =
                (is_told_apart, scenes.map(|scene| scene.value_at(path)), self.about(path))
            {
                let (values, place, label) = (
                    [ours, theirs].map(|value| in_words(value, about.unit)),
                    self.place_in_words(path),
                    label(&about),
                );
                all.push(Contrast {
                    names: values.each_ref().map(|value| format!("{} {value}", label.to_lowercase())),
                    subject: if place.is_empty() { label } else { format!("{place} › {label}") },
                    values,
                });
            }
        }
        for (list, heading) in
            LISTS.into_iter().filter(|list| list.0 != "plantings" || self.crops.len() != other.crops.len())
        {
            let lines = scenes.map(|scene| scene.list_in_words(list));
            let known = lines.each_ref().map(std::collections::HashSet::<&String>::from_iter);
            let own = [0, 1].map(|side| {
                Vec::from_iter(lines[side].iter().filter(|line| !known[1 - side].contains(line)).cloned())
            });
            if own.iter().any(|own| !own.is_empty()) {
                let name = |side: usize| match (&own[side][..], &own[1 - side][..]) {
                    ([], theirs) => format!("without {}", deed(&theirs[0])),
                    (ours, []) => format!("with {}", deed(&ours[0])),
                    (ours, _) => ours[0].to_lowercase(),
                };
                let values = own
                    .each_ref()
                    .map(|own| if own.is_empty() { "none of these".to_owned() } else { own.join("\n") });
                all.push(Contrast { subject: heading.to_owned(), values, names: [name(0), name(1)] });
            }
        }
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
}

/// What a line of a list is about, such as "pruning" or "stake".
fn deed(line: &str) -> String {
    let after_date = line
        .split_once(": ")
        .filter(|parts| parts.0.contains(char::is_numeric))
        .map_or(line, |parts| parts.1);
    let word = after_date.split([' ', ':']).next().unwrap_or_default().to_lowercase();
    match word.as_str() {
        "set" => "the change".to_owned(),
        "give" => "fertiliser".to_owned(),
        "pull" => "thinning".to_owned(),
        "top" => "topping".to_owned(),
        "tie" => "tying".to_owned(),
        _ if after_date != line => format!("{}ing", word.trim_end_matches('e')),
        _ => word,
    }
}

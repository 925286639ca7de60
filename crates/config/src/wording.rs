//! Settings in the words and units of a user, and not in those of a file.

use std::{collections::HashMap, path::Path, sync::LazyLock};

use super::{
    Action, Event, Scene, SceneSettings, Species, as_written,
    dotted_paths::child,
    schema::{About, Setting, Value},
    stay::Stay,
    to_ron,
};

/// The ends of a name that only repeat its unit.
const UNIT_WORDS: &str = "m m2 m3 cm cm2 cm3 mm g c cd deg mj mpa per h ppm umol s percent day days";

pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// "1 organ" or "2,500 organs".
pub fn count(number: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(number as u64), if number == 1 { "" } else { "s" })
}

pub fn grouped(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// Four significant digits, as a person would write a number.
pub fn rounded(number: f64) -> f64 {
    format!("{number:.3e}").parse().unwrap_or(number)
}

/// `internode_length_m` becomes "Internode length".
pub fn label(about: &About) -> String {
    if !about.label.is_empty() {
        return about.label.to_owned();
    }
    let mut words = Vec::from_iter(about.name.trim_start_matches("is_").split('_'));
    let is_unit = |word: &&str| UNIT_WORDS.split(' ').any(|unit| unit == *word && unit != "day");
    while !about.unit.is_empty() && words.len() > 1 && words.last().is_some_and(is_unit) {
        words.pop();
    }
    let spelt = |word| match word {
        "max" => "greatest",
        "min" => "least",
        "co2" => "CO2",
        word => word,
    };
    capitalised(&Vec::from_iter(words.into_iter().map(spelt)).join(" "))
}

/// `SandyLoam` becomes "Sandy loam".
pub fn option_label(name: &str) -> String {
    let spaced = name
        .chars()
        .flat_map(|letter| letter.is_uppercase().then_some(' ').into_iter().chain(letter.to_lowercase()));
    capitalised(match name {
        "true" => "yes",
        "false" => "no",
        "BeerLambert" => "Beer-Lambert",
        _ => return capitalised(String::from_iter(spaced).trim()),
    })
}

fn with_unit(text: String, unit: &str) -> String {
    match unit {
        "" | "°" => text + unit,
        "d" => text + " days",
        _ => format!("{text} {unit}"),
    }
}

pub fn file_name(path: &str) -> String {
    Path::new(path).file_name().unwrap_or_default().to_string_lossy().into_owned()
}

pub fn in_words(setting: &dyn Setting, unit: &str) -> String {
    let all = |items: &[&dyn Setting], joint| {
        Vec::from_iter(items.iter().map(|item| in_words(*item, ""))).join(joint)
    };
    match setting.value() {
        Value::Number(number) => with_unit(rounded(number).to_string(), unit),
        Value::Whole(number) => with_unit(number.to_string(), unit),
        Value::Text(text) if text.contains('.') => file_name(&text),
        Value::Text(text) => text,
        Value::Colour(_) | Value::Verbatim(_) => to_ron(setting).replace('"', ""),
        Value::Curve(curve) => {
            let values = || curve.points().iter().map(|point| rounded(as_written(point.1)));
            match [values().fold(f64::MAX, f64::min), values().fold(f64::MIN, f64::max)] {
                [least, most] if least == most => with_unit(least.to_string(), unit),
                [least, most] => with_unit(format!("{least} to {most}"), unit) + " by rank",
            }
        }
        Value::Tuple(items) => with_unit(all(&items, ", "), unit),
        Value::List { items, .. } if items.is_empty() => "none".to_owned(),
        Value::List { items, .. } => with_unit(all(&items, "; "), unit),
        Value::Optional { value, .. } => value.map_or("none".to_owned(), |value| in_words(value, unit)),
        // A soil goes by its texture or its file.
        Value::Group(fields) => fields
            .iter()
            .take(2)
            .find_map(|field| match field.1.value() {
                Value::Optional { value, .. } => value.map(|value| in_words(value, field.0.unit)),
                _ => None,
            })
            .unwrap_or("yes".to_owned()),
        Value::Choice { content: Some(content), .. } if matches!(content.value(), Value::Text(_)) => {
            in_words(content, "")
        }
        Value::Choice { name, .. } => option_label(name).to_lowercase(),
    }
}

/// The fields of what a choice holds that must be stated, or are not as usual.
fn details(choice: &dyn Setting) -> Vec<String> {
    let Value::Choice { name, content: Some(content), options } = choice.value() else { return Vec::new() };
    let (Value::Group(fields), Some(usual)) =
        (content.value(), options.iter().find(|option| option.about.name == name))
    else {
        return Vec::new();
    };
    let is_stated = |(about, field): &&(About, &dyn Setting)| {
        about.required || child(&*usual.blank, about.name).map(to_ron) != Some(to_ron(*field))
    };
    fields
        .iter()
        .filter(is_stated)
        .map(|(about, field)| format!("{} {}", label(about).to_lowercase(), in_words(*field, about.unit)))
        .collect()
}

fn address_in_words(address: &str) -> String {
    match address.split('/').collect::<Vec<_>>()[..] {
        [rank] if rank.parse::<u32>().is_ok() => format!("the main stem from node {rank} up"),
        [rank, "1"] => format!("the branch on node {rank}"),
        [rank, "petiole" | "blade"] => format!("the leaf on node {rank}"),
        [.., last] => {
            let kind = last.split('.').next().filter(|name| name.starts_with(char::is_alphabetic));
            format!("a {} ({address})", kind.unwrap_or("shoot"))
        }
        [] => String::new(),
    }
}

/// The label of every parameter, by its name.
static LABELS: LazyLock<HashMap<&str, String>> = LazyLock::new(|| {
    fn add(setting: &dyn Setting, labels: &mut HashMap<&str, String>) {
        match setting.value() {
            Value::Group(fields) => fields.into_iter().for_each(|(about, field)| {
                labels.entry(about.name).or_insert_with(|| label(&about).to_lowercase());
                add(field, labels);
            }),
            Value::Optional { blank, .. } | Value::List { blank, .. } => add(&*blank, labels),
            Value::Choice { options, .. } => options.iter().for_each(|option| {
                if let Value::Choice { content: Some(content), .. } = option.blank.value() {
                    add(content, labels);
                }
            }),
            _ => {}
        }
    }
    let mut labels = HashMap::new();
    add(&Species::default(), &mut labels);
    add(&SceneSettings::default(), &mut labels);
    labels
});

/// A message that was written for the author of a file, with labels in the place of its names and paths.
pub fn plainly(message: &str) -> String {
    let reworded = |piece: &str| {
        let name = piece.trim_end_matches(|letter: char| !letter.is_alphanumeric());
        let is_path = name.contains(['_', '.'])
            && name.split('.').all(|step| LABELS.contains_key(step) || step.parse::<u32>().is_ok());
        let last = name.rsplit('.').find_map(|step| LABELS.get(step)).filter(|_| is_path);
        last.map_or(piece.to_owned(), |label| format!("{label}{}", &piece[name.len()..]))
    };
    message.replace('`', "").split_inclusive([' ', '(']).map(reworded).collect()
}

impl Scene {
    /// What the declaration says of the field at a path.
    pub fn about(&self, path: &str) -> Option<About> {
        let (parent, name) = path.rsplit_once('.').unwrap_or(("", path));
        let mut group = if parent.is_empty() { &self.settings } else { self.value_at(parent)? };
        loop {
            match group.value() {
                Value::Group(fields) => {
                    return fields.into_iter().map(|field| field.0).find(|about| about.name == name);
                }
                Value::Choice { content: Some(content), .. } => group = content,
                _ => return self.about(parent),
            }
        }
    }

    /// "Soybean", or "Soybean 2" where several plantings have that species.
    pub fn planting_name(&self, planting: usize) -> String {
        let name = self.species_name(planting);
        let is_shared =
            (0..self.crops.len()).any(|other| other != planting && self.species_name(other) == name);
        let name = capitalised(&name.replace('-', " "));
        if is_shared { format!("{name} {planting}") } else { name }
    }

    /// The groups that lead to a field, such as "Soybean › Leaves › Blade".
    pub fn place_in_words(&self, path: &str) -> String {
        let step = |end: usize| match path[..end].split('.').collect::<Vec<_>>()[..] {
            ["plantings"] | ["plantings", _, "parameters" | "layout"] => None,
            ["plantings", index] => index
                .parse()
                .ok()
                .filter(|&index| index < self.crops.len())
                .map(|index| self.planting_name(index)),
            [.., last] if last.parse::<u32>().is_ok() => Some(last.to_owned()),
            _ => self.about(&path[..end]).map(|about| label(&about)),
        };
        Vec::from_iter(path.match_indices('.').filter_map(|dot| step(dot.0))).join(" › ")
    }

    pub fn event_in_words(&self, event: &Event) -> String {
        let deed = match &event.action {
            Action::Set(change) => {
                let about = self.about(&change.path).unwrap_or(About::new("a value", ""));
                let value = self.on_day(event.day).value_at(&change.path);
                format!(
                    "set {} to {}",
                    label(&about).to_lowercase(),
                    in_words(value.unwrap_or(&change.value), about.unit)
                )
            }
            Action::Prune(cut) => {
                let plant = cut.plant.map_or("every plant".to_owned(), |plant| format!("plant {plant}"));
                format!("prune {} of {plant}", address_in_words(&cut.organ))
            }
            Action::Thin(thinning) => format!("pull up plant {}", thinning.plant),
            Action::Irrigate(watering) => format!("irrigate with {} mm", watering.mm),
            Action::Fertilise(feeding) => format!("give {} g/m² of nitrogen", feeding.nitrogen_g_m2),
            action => match details(action).join(", ").replace("organs ", "") {
                details if details.is_empty() => action.verb(),
                details => format!("{} ({details})", action.verb()),
            },
        };
        let every = event.every_days.map(|days| format!(", and every {}", count(days as usize, "day")));
        let until = event.until_day.map(|day| format!(" until day {day}"));
        format!("Day {}{}{}: {deed}", event.day, every.unwrap_or_default(), until.unwrap_or_default())
    }

    /// A line for each item of one of `LISTS`.
    pub fn list_in_words(&self, list: &str) -> Vec<String> {
        let settings = &self.settings;
        let place = |[x_m, y_m, z_m]: [f32; 3]| {
            format!(
                "{x_m} m east, {z_m} m south{}",
                if y_m == 0.0 { String::new() } else { format!(", {y_m} m up") }
            )
        };
        let since = |day: u32| if day > 1 { format!(", from day {day}") } else { String::new() };
        let during = |Stay { from_day, until_day }| {
            since(from_day) + &until_day.map_or(String::new(), |day| format!(", until day {day}"))
        };
        match list {
            "plantings" => self
                .crops
                .iter()
                .enumerate()
                .map(|(index, crop)| {
                    format!(
                        "{}: {}{}",
                        self.planting_name(index),
                        count(crop.seeds_m.len(), "plant"),
                        since(crop.sowing_day)
                    )
                })
                .collect(),
            "obstacles" => settings
                .obstacles
                .iter()
                .map(|own| {
                    format!(
                        "{} at {}{}",
                        capitalised(&file_name(&own.model)),
                        place(own.position_m),
                        during(own.stay())
                    )
                })
                .collect(),
            "lamps" => settings
                .lamps
                .iter()
                .map(|lamp| {
                    format!(
                        "Lamp of {} µmol/s at {}{}",
                        lamp.par_umol_s,
                        place(lamp.position_m),
                        during(lamp.stay())
                    )
                })
                .collect(),
            "irrigation" => settings
                .irrigation
                .iter()
                .map(|own| format!("{}: irrigate with {} mm", own.date, own.mm))
                .collect(),
            "fertiliser" => settings
                .fertiliser
                .iter()
                .map(|own| format!("{}: give {} g/m² of nitrogen", own.date, own.nitrogen_g_m2))
                .collect(),
            _ => settings.events.iter().map(|event| self.event_in_words(event)).collect(),
        }
    }
}

/// A scene's lists of things and deeds, each with its heading.
pub const LISTS: [(&str, &str); 6] = [
    ("events", "Events and rules"),
    ("irrigation", "Irrigation by date"),
    ("fertiliser", "Fertiliser by date"),
    ("obstacles", "Supports and models"),
    ("lamps", "Lamps"),
    ("plantings", "Plantings"),
];

#[cfg(test)]
mod tests {
    use super::*;
    use crate::built_in_scenes;

    #[test]
    fn nothing_in_an_example_is_worded_as_in_a_file() {
        assert!(LABELS.len() > 200 && LABELS.values().all(|label| !label.contains('_')));
        for (name, _) in built_in_scenes() {
            let scene = Scene::read(&crownshy_native::host(), Some(name.as_ref()), &[]).unwrap();
            for line in LISTS.iter().flat_map(|list| scene.list_in_words(list.0)) {
                assert!(!line.contains(['_', '"', '[']) && !line.contains("None"), "{name}: {line}");
            }
        }
    }

    #[test]
    fn a_message_keeps_its_numbers_and_file_names() {
        assert_eq!(
            plainly("weather.tmin_c (17.5) must not be above `tmax_c`, in my_site.csv."),
            "night low (17.5) must not be above daytime high, in my_site.csv."
        );
        assert_eq!([1, 1_002_030].map(|number| count(number, "organ")), ["1 organ", "1,002,030 organs"]);
    }
}

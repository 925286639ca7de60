//! Settings in the words and units of a user, and not in those of a file.

use std::{collections::HashMap, path::Path, sync::LazyLock};

use super::{
    Action, SceneSettings, Species, as_written,
    dotted_paths::child,
    schema::{About, Setting, Value},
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

/// A scene's lists of things and deeds, each with its heading.
pub const LISTS: [(&str, &str); 6] = [
    ("events", "Events and rules"),
    ("irrigation", "Irrigation by date"),
    ("fertiliser", "Fertiliser by date"),
    ("obstacles", "Supports and models"),
    ("lamps", "Lamps"),
    ("plantings", "Plantings"),
];

/// Such as "mow (height 0.05 m)".
pub(crate) fn deed(action: &Action) -> String {
    action.in_words().unwrap_or_else(|| match details(action).join(", ").replace("organs ", "") {
        details if details.is_empty() => action.verb(),
        details => format!("{} ({details})", action.verb()),
    })
}

/// One warning for a whole kind, since a scene may have thousands of it.
pub fn first_of(mut warnings: impl Iterator<Item = String>) -> Option<String> {
    let first = warnings.next()?;
    Some(match warnings.count() {
        0 => first,
        more => format!("{first} ({more} more like it)"),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_label_is_worded_as_in_a_file() {
        assert!(LABELS.len() > 200 && LABELS.values().all(|label| !label.contains('_')));
    }
}

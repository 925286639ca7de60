//! A scene's values by their dotted paths, and how two scenes differ.

use std::collections::BTreeMap;

use super::{
    Edit, Scene,
    schema::{Setting, Value},
    syntax::Node,
    to_ron,
};

pub(super) fn child<'a>(setting: &'a dyn Setting, step: &str) -> Option<&'a dyn Setting> {
    match setting.value() {
        Value::Group(fields) => fields.into_iter().find(|field| field.0.name == step).map(|field| field.1),
        Value::Tuple(items) | Value::List { items, .. } => items.get(step.parse::<usize>().ok()?).copied(),
        Value::Optional { value: inner, .. } | Value::Choice { content: inner, .. } => child(inner?, step),
        _ => None,
    }
}

fn list_values(setting: &dyn Setting, path: &str, values: &mut BTreeMap<String, String>) {
    let is_group = |setting: &dyn Setting| matches!(setting.value(), Value::Group(_));
    match setting.value() {
        Value::Group(fields) => fields.into_iter().for_each(|(about, field)| {
            list_values(field, format!("{path}.{}", about.name).trim_start_matches('.'), values)
        }),
        Value::List { items, blank } if is_group(&*blank) => items
            .into_iter()
            .enumerate()
            .for_each(|(index, item)| list_values(item, &format!("{path}.{index}"), values)),
        Value::Optional { value: Some(inner), .. } => list_values(inner, path, values),
        Value::Choice { name, content: Some(inner), .. } if is_group(inner) => {
            values.insert(path.to_owned(), name.to_owned());
            list_values(inner, path, values);
        }
        Value::Verbatim(_) if path.ends_with(".parameters") => {}
        _ => _ = values.insert(path.to_owned(), to_ron(setting)),
    }
}

/// A field whose value is not the same in two scenes. A scene that lacks it has `None`.
#[derive(Clone, Debug, PartialEq)]
pub struct Difference {
    pub path: String,
    pub ours: Option<String>,
    pub theirs: Option<String>,
}

impl Scene {
    /// The value that is in force, whether the scene, its species or a default gives it.
    pub fn value_at(&self, path: &str) -> Option<&dyn Setting> {
        let steps: Vec<&str> = path.split('.').collect();
        let (root, steps): (&dyn Setting, _) = match &steps[..] {
            ["plantings", index, "parameters", rest @ ..] => {
                (&*self.crops.get(index.parse::<usize>().ok()?)?.species, rest)
            }
            all => (&self.settings, all),
        };
        let found = steps.iter().try_fold(root, |setting, step| child(setting, step))?;
        Some(if let Value::Optional { value: Some(inner), .. } = found.value() { inner } else { found })
    }

    fn values(&self) -> BTreeMap<String, String> {
        let mut values = BTreeMap::new();
        list_values(&self.settings, "", &mut values);
        for (index, crop) in self.crops.iter().enumerate() {
            list_values(&*crop.species, &format!("plantings.{index}.parameters"), &mut values);
        }
        values
    }

    pub fn differences(&self, other: &Self) -> Vec<Difference> {
        let (ours, mut theirs) = (self.values(), other.values());
        let mut all: Vec<_> = ours
            .into_iter()
            .map(|(path, value)| Difference { theirs: theirs.remove(&path), ours: Some(value), path })
            .collect();
        all.extend(theirs.into_iter().map(|(path, value)| Difference {
            path,
            ours: None,
            theirs: Some(value),
        }));
        all.retain(|difference| difference.ours != difference.theirs);
        all
    }
}

impl super::Species {
    /// The paths of the parameters that both have, with another value.
    pub fn differences(&self, other: &Self) -> Vec<String> {
        let [ours, theirs] = [self, other].map(|species| {
            let mut values = BTreeMap::new();
            list_values(species, "", &mut values);
            values
        });
        ours.into_iter()
            .filter(|(path, value)| theirs.get(path).is_some_and(|theirs| theirs != value))
            .map(|(path, _)| path)
            .collect()
    }
}

impl Edit {
    /// The values of `A,B,…`. A comma inside brackets or quotes parts nothing.
    pub fn split_list(text: &str) -> Vec<String> {
        let list = format!("[{text}]");
        match Node::parse(&list).ok().and_then(Node::items) {
            Some(items) => items.into_iter().map(|item| item.text().to_owned()).collect(),
            None => {
                text.split(',').map(str::trim).filter(|item| !item.is_empty()).map(str::to_owned).collect()
            }
        }
    }
}

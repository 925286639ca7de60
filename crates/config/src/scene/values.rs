//! A scene's values by their dotted paths, and how two scenes differ.

use std::collections::BTreeMap;

use super::Scene;
use crate::{
    dotted_paths::{child, list_values},
    schema::{Setting, Value},
};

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

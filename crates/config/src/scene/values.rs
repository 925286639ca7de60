//! A scene's values by their dotted paths, and how two scenes differ.

use std::collections::BTreeMap;

use crownshy_base::error::{Error, Result, excerpt};

use super::Scene;
use crate::{
    dotted_paths::{child, list_values},
    schema::{About, Mistake, Setting, Value},
};

/// A field whose value is not the same in two scenes. A scene that lacks it has `None`.
#[derive(Clone, Debug, PartialEq)]
pub struct Difference {
    pub path: String,
    pub ours: Option<String>,
    pub theirs: Option<String>,
}

impl<'a> Value<'a> {
    /// Those of a group, or of the group that it holds, but for any that earlier releases alone had.
    pub fn fields(self) -> Vec<(About, &'a dyn Setting)> {
        match self {
            Self::Group(fields) => fields.into_iter().filter(|field| !field.0.is_retired).collect(),
            Self::Optional { value: Some(inner), .. } | Self::Choice { content: Some(inner), .. } => {
                inner.value().fields()
            }
            _ => Vec::new(),
        }
    }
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

    /// The same, or else where the path goes astray.
    pub fn require_value_at(&self, path: &str) -> Result<&dyn Setting> {
        self.value_at(path).ok_or_else(|| {
            let known = |(end, _)| Some((&path[..end], self.value_at(&path[..end])?, &path[end + 1..]));
            let (above, holder, rest) =
                path.rmatch_indices('.').find_map(known).unwrap_or(("", &self.settings, path));
            let problem = match holder.value() {
                group @ (Value::Group(_) | Value::Choice { content: Some(_), .. })
                    if !holder.value().fields().is_empty() =>
                {
                    let step = rest.split('.').next().unwrap_or(rest);
                    Mistake::unknown("field", step, group.fields().iter().map(|field| field.0.name)).problem
                }
                Value::List { items, .. } => {
                    format!("`{above}` is a list of {}, numbered from 0", items.len())
                }
                _ => format!(
                    "`{above}` is {}, and has no `{}`",
                    excerpt(&crate::to_ron(holder)),
                    excerpt(rest)
                ),
            };
            Error::input(excerpt(path), problem)
        })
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

//! Settings by their dotted paths.

use std::collections::BTreeMap;

use super::{
    Edit,
    schema::{About, Around, Setting, Timing, Value},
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

pub(super) fn list_values(setting: &dyn Setting, path: &str, values: &mut BTreeMap<String, String>) {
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

/// Visits the declaration of each step of a path, with the groups that it is in, as far as the path is known.
fn walk(
    setting: &dyn Setting,
    steps: &[&str],
    groups: &[&dyn Setting],
    visit: &mut dyn FnMut(&About, &[&dyn Setting]),
) {
    let [step, rest @ ..] = steps else { return };
    match setting.value() {
        Value::Group(fields) => {
            let Some((about, field)) = fields.into_iter().find(|field| field.0.name == *step) else { return };
            let groups = [groups, &[setting]].concat();
            visit(&about, &groups);
            walk(field, rest, &groups, visit);
        }
        Value::Optional { value, blank } => walk(value.unwrap_or(&*blank), steps, groups, visit),
        Value::Choice { content: Some(content), .. } => walk(content, steps, groups, visit),
        Value::List { blank, .. } => walk(child(setting, step).unwrap_or(&*blank), rest, groups, visit),
        _ => {}
    }
}

/// The innermost that a declaration along the path states.
pub(super) fn timing(root: &dyn Setting, path: &str) -> Option<Timing> {
    let mut timing = None;
    walk(root, &Vec::from_iter(path.split('.')), &[], &mut |about, _| timing = about.timing.or(timing));
    timing
}

/// Whether every condition along the path holds.
pub(super) fn acts(root: &dyn Setting, path: &str, has_soil: bool) -> bool {
    let mut acts = true;
    walk(root, &Vec::from_iter(path.split('.')), &[], &mut |about, groups| {
        let is_off = |group: &&dyn Setting| matches!(group.value(), Value::Group(fields) if fields.iter().any(|field| field.0.is_switch && matches!(field.1.value(), Value::Whole(0))));
        acts &= about.is_switch || !groups.last().is_some_and(is_off);
        acts &= about.condition.is_none_or(|holds| holds(&Around { groups, has_soil }));
    });
    acts
}

//! The files that an edit names, when it was written in another folder than the scene.

use std::path::PathBuf;

use super::{
    Edit, Species,
    schema::{About, Setting},
    syntax::Node,
    to_ron,
};

/// Whether the field at these steps holds a path. The numbers of list items are left out.
fn holds_a_path(steps: &[&str]) -> bool {
    match steps {
        ["weather" | "observations"]
        | ["soil" | "schedules", "file"]
        | ["obstacles", "model"]
        | ["plantings", "species"]
        | ["plantings", "start_from", "file" | "roots"] => true,
        ["plantings", "parameters", rest @ ..] => Species::MODEL_FIELDS.contains(&rest.join(".").as_str()),
        _ => false,
    }
}

fn list_paths<'a>(node: Node<'a>, steps: &mut Vec<&'a str>, found: &mut Vec<(Node<'a>, String)>) {
    let Some(entries) = node.entries() else {
        let mut text = String::new();
        let is_a_path = holds_a_path(steps) && text.read(node, &About::NOTHING).is_ok();
        return found.extend(is_a_path.then_some((node, text)));
    };
    for (name, value) in entries.0 {
        let depth = steps.len();
        steps.extend(name);
        list_paths(value, steps, found);
        steps.truncate(depth);
    }
}

impl Edit {
    /// Replaces each path in the value for which `find` has another. It has none for what is built in.
    pub fn with_files(&self, find: impl Fn(&str) -> Option<PathBuf>) -> Self {
        let mut steps = Vec::from_iter(self.path.split('.').filter(|step| step.parse::<usize>().is_err()));
        let (mut found, mut value) = (Vec::new(), self.value.clone());
        Node::parse(&self.value).into_iter().for_each(|node| list_paths(node, &mut steps, &mut found));
        for (node, name) in found.into_iter().rev() {
            if let Some(file) = find(&name) {
                value.replace_range(node.span(&self.value), &to_ron(&file.to_string_lossy().into_owned()));
            }
        }
        Self { path: self.path.clone(), value }
    }
}

//! Names and numbers for parts and materials that come through a written copy unchanged.

use std::collections::HashSet;

use super::Model;
use crate::plain_name;

const LONGEST_PART_NAME: usize = 200;
/// Leaves room for a number within a plain name.
const LONGEST_NUMBERED_NAME: usize = 50;

pub(super) fn of_part(object: &[u8], group: &[u8]) -> String {
    let mut names = vec![object, group];
    names.retain(|name| !name.is_empty());
    names.dedup();
    let joined = String::from_utf8_lossy(&names.join(&b'/')).replace(char::is_control, " ");
    let name: String = joined.trim_start().chars().take(LONGEST_PART_NAME).collect();
    // A backslash at the end of a line would continue it.
    let name = name.trim_end_matches([' ', '\\']);
    if name.is_empty() { "unnamed" } else { name }.to_owned()
}

impl Model {
    /// Puts the materials in the order in which the parts use them, and numbers those that could
    /// not be told apart as plain names, even on a disk that ignores letter case.
    pub(super) fn settle_materials(&mut self) {
        let (unsettled, mut taken) = (std::mem::take(&mut self.materials), HashSet::new());
        let mut indices = vec![None; unsettled.len()];
        let pieces = self.parts.iter_mut().flat_map(|part| &mut part.pieces);
        for index in pieces.filter_map(|piece| piece.material.as_mut()) {
            let mut material = unsettled[*index].clone();
            *index = *indices[*index].get_or_insert_with(|| {
                let stem: String = material.name.chars().take(LONGEST_NUMBERED_NAME).collect();
                let mut number = self.materials.len();
                while material.name.is_empty() || !taken.insert(plain_name(&material.name).to_lowercase()) {
                    material.name = format!("{stem}_{number}");
                    number += 1;
                }
                self.materials.push(material);
                self.materials.len() - 1
            });
        }
    }
}

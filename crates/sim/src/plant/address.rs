//! Names for organs that do not depend on their ids, such as `3/2/petiole`.
//!
//! A number is the stem of that rank: first on the main stem, and then on a branch of the node before
//! it. A word is the organ of that kind on the one before it. `.2` picks the second of several.

use std::collections::HashMap;

use super::{OrganId, OrganKind};

/// Where an organ stands in its plant.
#[derive(Clone, Copy)]
pub struct Kin {
    pub id: OrganId,
    pub parent: Option<OrganId>,
    pub kind: OrganKind,
    pub axis_order: u32,
    pub rank: u32,
}

/// The address of each organ of a plant, which must be in order of birth.
pub fn addresses(organs: &[Kin]) -> Vec<String> {
    // What stands before and after the organ's own name.
    let mut affixes: Vec<(String, String)> = Vec::new();
    let (mut addresses, mut siblings) = (Vec::<String>::new(), HashMap::new());
    for organ in organs {
        let parent = organ.parent.and_then(|id| organs.binary_search_by_key(&id, |other| other.id).ok());
        let (before, after) = match parent {
            None => Default::default(),
            Some(parent) if organ.kind.is_stem() && organs[parent].axis_order == organ.axis_order => {
                affixes[parent].clone()
            }
            Some(parent) => {
                let count =
                    *siblings.entry((parent, organ.kind)).and_modify(|count| *count += 1).or_insert(1);
                (
                    format!("{}/", addresses[parent]),
                    if count > 1 { format!(".{count}") } else { String::new() },
                )
            }
        };
        let name = if organ.kind.is_stem() { organ.rank.to_string() } else { organ.kind.name().to_owned() };
        addresses.push(format!("{before}{name}{after}"));
        affixes.push((before, after));
    }
    addresses
}

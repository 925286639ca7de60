//! Names for organs that do not depend on their ids, such as `3/2/petiole`.
//!
//! A number is the stem of that rank: first on the main stem, and then on a branch of the node before
//! it. A word is the organ of that kind on the one before it. `.2` picks the second of several.

use std::collections::HashMap;

use crownshy_base::error::excerpt;

use super::OrganKind;
use crate::schema::Mistake;

/// Where an organ stands in its plant.
#[derive(Clone, Copy)]
pub struct Kin {
    pub id: u32,
    pub parent: Option<u32>,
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

fn plain_number(text: &str) -> Option<u32> {
    text.parse().ok().filter(|number: &u32| number.to_string() == text)
}

/// Refuses an address that no organ of any plant could have.
pub(crate) fn check(address: &str) -> Result<(), Mistake> {
    let refuse = |problem: &str| {
        Err(Mistake::new(format!(
            "`{}` is no organ's address: {problem}. For example, 5 is the main stem from rank 5 up, and 3/petiole the leaf on node 3",
            excerpt(address)
        )))
    };
    for (index, step) in address.replace(' ', "").to_lowercase().split('/').enumerate() {
        let (name, count) = step.split_once('.').map_or((step, None), |(name, count)| (name, Some(count)));
        let is_rank = plain_number(name).is_some();
        let kind = OrganKind::named(name);
        if kind.is_some_and(OrganKind::is_stem) {
            return refuse(&format!("a stem goes by the number of its rank, and not by the word `{name}`"));
        } else if !is_rank && !name.starts_with(char::is_alphabetic) {
            return refuse("its steps are ranks and kinds of organ, with one / between two");
        } else if !is_rank && kind.is_none() {
            let named = OrganKind::ALL.iter().filter(|kind| !kind.is_stem()).map(|kind| kind.name());
            return Err(Mistake::unknown("kind of organ", name, named));
        } else if index == 0 && (!is_rank || count.is_some()) {
            return refuse("it must start with a rank on the main stem");
        } else if count.is_some_and(|count| plain_number(count).is_none_or(|count| count < 2)) {
            return refuse(
                "a dot picks the second or a later one of several, as in `.2`; the first has none",
            );
        }
    }
    Ok(())
}

pub(crate) fn in_words(address: &str) -> String {
    match address.split('/').collect::<Vec<_>>()[..] {
        [rank] if rank.parse::<u32>().is_ok() => format!("the main stem from node {rank} up"),
        [rank, "1"] => format!("the branch on node {rank}"),
        [rank, name] if OrganKind::named(name).is_some_and(OrganKind::is_foliar) => {
            format!("the leaf on node {rank}")
        }
        [.., last] => {
            let kind = last.split('.').next().filter(|name| name.starts_with(char::is_alphabetic));
            format!("a {} ({address})", kind.unwrap_or("shoot"))
        }
        [] => String::new(),
    }
}

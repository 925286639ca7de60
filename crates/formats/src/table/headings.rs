//! What a column's heading says that it holds, and in which unit.

use crownshy_base::error::excerpt;

use super::{
    spelling::words,
    units::{Dimension, Unit},
};
use crate::delimited::is_blank;

pub struct Heading {
    pub text: String,
    /// What a row of units has for this column.
    pub unit_below: String,
}

impl Heading {
    pub fn new(text: &str) -> Self {
        Self { text: text.to_owned(), unit_below: String::new() }
    }

    /// The text outside the last pair of brackets, and the text inside it.
    pub fn name_and_unit(&self) -> (String, &str) {
        let (text, mut depth) = (&self.text, 0);
        let brackets = text.rfind([')', ']']).and_then(|close| {
            let is_opening = |&(_, c): &(usize, char)| {
                depth += i32::from(matches!(c, ')' | ']')) - i32::from(matches!(c, '(' | '['));
                depth == 0
            };
            Some((text[..=close].char_indices().rev().find(is_opening)?.0, close))
        });
        // In APSIM's `[Clock].Today` they hold a part of the name.
        match brackets.filter(|&(open, close)| open > 0 || !text[close + 1..].starts_with('.')) {
            Some((open, close)) => {
                (format!("{} {}", &text[..open], &text[close + 1..]), &text[open + 1..close])
            }
            None => (text.clone(), ""),
        }
    }

    /// With or without its unit.
    pub fn is_called(&self, name: &str) -> bool {
        let letters =
            |text: &str| String::from_iter(text.to_lowercase().chars().filter(|c| c.is_alphanumeric()));
        let name = letters(name);
        !name.is_empty() && (letters(&self.text) == name || letters(&self.name_and_unit().0) == name)
    }

    /// The units in its brackets and in the row of units.
    pub(crate) fn stated_units(&self) -> Vec<String> {
        let says_something =
            |unit: &&str| !is_blank(unit) && unit.contains(|c: char| c.is_alphanumeric() || c == '%');
        let stated = [self.name_and_unit().1, &self.unit_below];
        stated.into_iter().filter(says_something).map(str::to_owned).collect()
    }
}

/// The names that a reader knows for its quantities `Q`.
pub(crate) struct Vocabulary<Q> {
    /// A name, with its quantity and the unit that it implies, if any. Earlier names are preferred.
    terms: Vec<(&'static str, Q, Dimension, &'static str)>,
    /// Words that a heading may have anywhere.
    fillers: &'static [&'static str],
}

/// Names between spaces, and the unit that they imply.
pub type Names = &'static [(&'static str, &'static str)];

pub struct Meaning<Q> {
    pub quantity: Q,
    /// Lower for a name that is preferred.
    pub rank: usize,
    pub stated_units: Vec<String>,
    pub implied_unit: &'static str,
}

impl<Q: Copy> Vocabulary<Q> {
    pub fn new(
        fillers: &'static [&'static str],
        quantities: impl Iterator<Item = (Q, Dimension, Names)>,
    ) -> Self {
        let mut terms = Vec::new();
        for (quantity, dimension, groups) in quantities {
            for (names, unit) in groups {
                terms.extend(names.split(' ').map(|name| (name, quantity, dimension, *unit)));
            }
        }
        Self { terms, fillers }
    }

    /// A name may end in a unit, and have `min` or `max` anywhere: `AirT_C_Max` is `maxairt` in `c`.
    pub fn meaning(&self, heading: &Heading) -> Option<Meaning<Q>> {
        let shortened = [("temperature", "temp"), ("minimum", "min"), ("maximum", "max")];
        let name = heading.name_and_unit().0.to_lowercase();
        let mut words = words(&shortened.iter().fold(name, |name, (long, short)| name.replace(long, short)));
        words.retain(|word| word != "per" && !self.fillers.contains(&word.as_str()));
        words.sort_by_key(|word| word != "min" && word != "max");
        let spelling = words.concat();

        let matches = self.terms.iter().enumerate().filter_map(|(rank, term @ &(name, _, dimension, _))| {
            let ending = spelling.strip_prefix(name)?;
            let is_unit = || Unit::parse(ending, dimension).is_some();
            (ending.is_empty() || is_unit()).then_some((ending, rank, term))
        });
        let (ending, rank, &(_, quantity, _, implied_unit)) = matches.min_by_key(|found| found.0.len())?;
        let mut stated_units = heading.stated_units();
        stated_units.insert(0, ending.to_owned());
        stated_units.retain(|unit| !unit.is_empty() && !self.fillers.contains(&unit.to_lowercase().as_str()));
        Some(Meaning { quantity, rank, stated_units, implied_unit })
    }
}

impl<Q> Meaning<Q> {
    /// `None` if nothing tells the unit. `name` is the column's.
    pub fn unit(&self, name: &str, dimension: Dimension) -> Result<Option<Unit>, String> {
        let (name, mut agreed) = (excerpt(name), None::<(Unit, &str)>);
        for text in &self.stated_units {
            let unit = Unit::parse(text, dimension).ok_or_else(|| {
                let (text, known) = (excerpt(text), dimension.examples());
                format!("{name} is in {text}, a unit that cannot be converted; it may be in {known}")
            })?;
            if let Some((_, other)) = agreed.filter(|(other, _)| !other.agrees_with(unit)) {
                return Err(format!(
                    "{name} is said to be in {other} and in {}; keep one unit",
                    excerpt(text)
                ));
            }
            agreed = Some((unit, text));
        }
        Ok(agreed.map(|found| found.0).or_else(|| Unit::parse(self.implied_unit, dimension)))
    }
}

//! The warnings of many runs, gathered into a few sentences that say which runs each concerns.

use std::collections::{BTreeSet, HashMap};

/// Of one kind, so many wordings are given in full.
const MOST_WORDINGS: usize = 5;
const MOST_KINDS: usize = 30;
/// A sentence names no more treatments than this.
const MOST_NAMED: usize = 8;

/// Each thing once, in the order in which they first came.
#[derive(Default)]
struct Distinct {
    indices: HashMap<String, usize>,
    texts: Vec<String>,
}

impl Distinct {
    fn place(&mut self, text: &str) -> usize {
        *self.indices.entry(text.to_owned()).or_insert_with(|| {
            self.texts.push(text.to_owned());
            self.texts.len() - 1
        })
    }
}

/// A treatment is whatever sets runs apart for the user: some values, a year, a trial.
#[derive(Default)]
pub struct Warnings {
    treatments: Distinct,
    warnings: Distinct,
    /// For each warning, the indices of its treatments.
    concerned: Vec<BTreeSet<usize>>,
}

/// What is left of a warning without its numbers and dates, and without the file or the field that it starts with.
fn kind(warning: &str) -> String {
    let problem = warning.split_once(": ").map_or(warning, |parts| parts.1);
    problem.chars().filter(|letter| letter.is_alphabetic()).collect()
}

impl Warnings {
    /// A treatment that has none is added too, so that it is known which concern all.
    pub fn add(&mut self, treatment: &str, warnings: impl IntoIterator<Item = impl AsRef<str>>) {
        let treatment = self.treatments.place(treatment);
        for warning in warnings {
            let index = self.warnings.place(warning.as_ref());
            self.concerned.resize_with(self.warnings.texts.len(), BTreeSet::new);
            self.concerned[index].insert(treatment);
        }
    }

    pub(super) fn has(&self, warning: &str) -> bool {
        self.warnings.indices.contains_key(warning)
    }

    /// The first of some warnings, with the number of the others, and the treatments of them all.
    fn sentence(&self, warnings: &[usize]) -> String {
        let concerned = BTreeSet::from_iter(warnings.iter().flat_map(|&index| &self.concerned[index]));
        let names = concerned.iter().take(MOST_NAMED).map(|&&index| self.treatments.texts[index].as_str());
        let names = Vec::from_iter(names).join("; ");
        let whom = match concerned.len() {
            _ if names.is_empty() => None,
            count @ 2.. if count == self.treatments.texts.len() => Some("in all the runs".to_owned()),
            ..=MOST_NAMED => Some(format!("in {names}")),
            count => Some(format!("in {names}; and {} more", count - MOST_NAMED)),
        };
        let others = (warnings.len() > 1).then(|| format!("and {} more like it", warnings.len() - 1));
        let (text, notes) =
            (&self.warnings.texts[warnings[0]], Vec::from_iter(others.into_iter().chain(whom)));
        if notes.is_empty() { text.clone() } else { format!("{text} ({})", notes.join(", ")) }
    }

    pub fn sentences(&self) -> Vec<String> {
        let (mut names, mut kinds) = (Distinct::default(), Vec::<Vec<usize>>::new());
        for (index, warning) in self.warnings.texts.iter().enumerate() {
            let kind = names.place(&kind(warning));
            kinds.resize_with(names.texts.len(), Vec::new);
            kinds[kind].push(index);
        }
        let mut sentences = Vec::new();
        for wordings in kinds.iter().take(MOST_KINDS) {
            let (alone, rest) = wordings.split_at(wordings.len().min(MOST_WORDINGS) - 1);
            sentences.extend(alone.chunks(1).chain([rest]).map(|warnings| self.sentence(warnings)));
        }
        if kinds.len() > MOST_KINDS {
            sentences.push(format!("there are {} more kinds of warning", kinds.len() - MOST_KINDS));
        }
        sentences
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_thousand_treatments_give_a_few_sentences_and_a_rare_warning_is_among_them() {
        let mut warnings = Warnings::default();
        for number in 0..1000 {
            let own = [format!("contact has cost {}%", number % 50), "the plot is all edge".to_owned()];
            let frost = (number == 998).then(|| "frost killed plants".to_owned());
            warnings.add(&format!("case={number}"), own.into_iter().chain(frost));
        }
        let sentences = warnings.sentences();
        assert_eq!(sentences.len(), 7);
        assert!(sentences[1].starts_with("contact has cost 1% (in case=1; case=51;"), "{sentences:?}");
        assert!(
            sentences[4].contains("4% (and 45 more like it, in case=4;")
                && sentences[4].ends_with("912 more)")
        );
        assert_eq!(
            sentences[5..],
            ["the plot is all edge (in all the runs)", "frost killed plants (in case=998)"]
        );
    }
}

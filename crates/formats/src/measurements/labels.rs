//! The labels in a column that is not read, and their pattern over the dates.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use chrono::NaiveDate;

use super::{Part, Sample};
use crate::{
    delimited::{Row, is_blank, is_missing_mark, number},
    table::{plain, timeline::Timeline},
};

/// Each dated row's label in a column. One that is written once stands for the rows below, as a merged cell does.
pub(crate) fn labels(timeline: &Timeline, index: usize) -> Vec<String> {
    let mut above = String::new();
    let label = |(_, row): &(_, &Row)| {
        if !row.cell(index).is_empty() || is_statistic(&above) {
            above = row.cell(index).to_lowercase();
        }
        above.clone()
    };
    timeline.dated.iter().map(label).collect()
}

pub(super) fn is_stated(label: &str) -> bool {
    !is_blank(label) && !number(label, "").is_ok_and(is_missing_mark)
}

/// The labels of one column, for each of a table's samples.
pub(super) struct Labels<'a> {
    samples: &'a [Sample<'a>],
    pub labels: Vec<String>,
}

impl<'a> Labels<'a> {
    pub fn of(part: &'a Part, index: usize) -> Self {
        // Merged cells start in the first row. Other gaps are where nothing was measured.
        let is_merged = part.timeline.dated.first().is_some_and(|first| !first.1.cell(index).is_empty());
        let mut all = if is_merged { labels(&part.timeline, index) } else { Vec::new() };
        let label = |sample: &Sample| {
            all.get_mut(sample.index).map_or_else(|| sample.row.cell(index).to_lowercase(), std::mem::take)
        };
        let labels = part.samples.iter().map(label).collect();
        Self { samples: &part.samples, labels }
    }

    pub fn dates(&self) -> BTreeMap<&str, BTreeSet<NaiveDate>> {
        let mut dates = BTreeMap::<&str, BTreeSet<_>>::new();
        for (label, sample) in self.labels.iter().zip(self.samples) {
            dates.entry(label).or_default().insert(sample.date);
        }
        dates
    }

    /// Whether two labels give one variable on one date, and in one of `blocks` if there are any.
    pub fn share_a_date(&self, blocks: Option<&Self>) -> bool {
        let mut first = HashMap::new();
        self.labels.iter().zip(self.samples).enumerate().any(|(index, (label, sample))| {
            let block = blocks.map(|blocks| &blocks.labels[index]);
            sample
                .values
                .iter()
                .any(|value| *first.entry((sample.date, &value.0, block)).or_insert(label) != label)
        })
    }

    /// Whether each of `plots` keeps its label through the season.
    pub fn stay_with(&self, plots: &Self) -> bool {
        let mut first = HashMap::new();
        plots
            .labels
            .iter()
            .zip(&self.labels)
            .all(|(plot, label)| *first.entry(plot).or_insert(label) == label)
    }

    /// Whether they come back as the levels of a factor do, and not by chance as measured values may.
    pub fn come_back(&self) -> bool {
        let mut dates = self.dates();
        let count = BTreeSet::from_iter(dates.values().flatten()).len();
        dates.retain(|label, _| is_stated(label));
        if count == 1 {
            let are_codes = (1..=dates.len()).all(|code| dates.contains_key(&*code.to_string()));
            return are_codes
                || self.labels.iter().filter(|label| is_stated(label)).count() >= 2 * dates.len();
        }
        let filled: usize = dates.values().map(BTreeSet::len).sum();
        let recurring = dates.values().filter(|own| own.len() > 1).count();
        2 * filled > count * dates.len() && 2 * recurring > dates.len()
    }

    /// Whether two of them take turns through the season, where stages of growth would follow one another.
    pub fn take_turns(&self) -> bool {
        let spans = self.dates().into_values().filter_map(|dates| Some((*dates.first()?, *dates.last()?)));
        let mut spans = Vec::from_iter(spans);
        spans.sort_unstable();
        spans.windows(2).any(|pair| pair[1].0 < pair[0].1)
    }
}

const STATISTICS: &str = "mean means avg average median se sem stderr standarderror sd std stdev stddev \
    standarddeviation lsd cv ci min max total sum";

pub(crate) fn is_statistic(text: &str) -> bool {
    let text = plain(text);
    STATISTICS.split_whitespace().any(|name| name == text)
}

//! Which of a table's columns were not used or not reached, and what else the user should know of a fit.

use std::collections::BTreeSet;

use crownshy_config::species::Attachment;
use crownshy_formats::{organ_table::Measure, table::listed};

use super::{
    Attempt, Sizing, of_measure,
    report::about,
    tolerance::{is_missed, miss},
};
use crate::report::rounded;

/// Such as "ranks 2 to 5, 9". They come in rising order.
fn in_words(ranks: impl Iterator<Item = u32>) -> Option<String> {
    let ranks = Vec::from_iter(ranks);
    let span = |span: &[u32]| match span {
        [first, .., last] => format!("{first} to {last}"),
        _ => span[0].to_string(),
    };
    let spans = Vec::from_iter(ranks.chunk_by(|a, b| a + 1 == *b).map(span));
    (!ranks.is_empty())
        .then(|| format!("rank{} {}", if ranks.len() > 1 { "s" } else { "" }, spans.join(", ")))
}

impl Sizing {
    /// Of a column that the curves follow.
    fn shortfalls(&self, measure: Measure) -> [Option<String>; 3] {
        let ((_, _, unit, factor), after) = (about(measure), &self.after.mean);
        let rows = || of_measure(&self.wanted, measure).filter(|row| row.0 <= after.top_rank);
        let grown = |rank: u32| after.values.get(&(measure, rank)).copied();
        let is_off = |&(rank, wanted): &(u32, f64)| {
            after.is_full_grown((measure, rank)) && is_missed((measure, rank), wanted, &self.after)
        };
        let misses = Vec::from_iter(
            rows().filter(is_off).filter_map(|(rank, wanted)| Some((rank, wanted, grown(rank)?))),
        );
        let size = |&(_, wanted, grown): &(u32, f64, f64)| miss(measure, wanted, grown).abs();
        let worst = misses.iter().max_by(|a, b| size(a).total_cmp(&size(b)));
        let ranks = |test: &dyn Fn(u32) -> bool| in_words(rows().map(|row| row.0).filter(|&rank| test(rank)));
        [
            in_words(misses.iter().map(|own| own.0)).zip(worst).map(|(ranks, &(rank, wanted, grown))| {
                let [wanted, grown] = [wanted, grown].map(|value| rounded(factor * value));
                format!("is not reached at {ranks}: rank {rank} grows to {grown} {unit}, and the table has {wanted}")
            }),
            ranks(&|rank| grown(rank).is_none())
                .map(|ranks| format!("is not reached at {ranks}, where the plant has no such organ by day {}", self.base.days())),
            ranks(&|rank| grown(rank).is_some() && !after.is_full_grown((measure, rank))).map(|ranks| {
                format!("may not be reached at {ranks}, still growing on day {}; give the plant more --days", self.base.days())
            }),
        ]
    }

    fn remarks_on_nodes(&self) -> [Option<String>; 4] {
        let Attempt { curves, scene, mean, .. } = &self.after;
        let [base, fitted] = [&self.base, scene].map(|scene| scene.crops[0].species.stem.max_nodes);
        let (ranks, top) = (BTreeSet::from_iter(self.wanted.keys().map(|key| key.1)), mean.top_rank);
        let waiting = curves.waiting.clone().filter(|waiting| ranks.range(waiting.clone()).count() > 1);
        [
            (fitted != base).then(|| format!("stem.max_nodes is raised from {base} to {fitted} for the table's top ranks")),
            in_words(ranks.range(top + 1..).copied()).map(|ranks| {
                format!("the main stem ends at rank {top}, so nothing is fitted at {ranks}; it needs more days, a later flowering or a shorter phyllochron")
            }),
            ranks.last().filter(|&&last| last < top).map(|last| {
                format!("the table ends at rank {last} and the plant at {top}; if yours has no more nodes, lower plantings.0.parameters.stem.max_nodes")
            }),
            waiting.and_then(in_words).map(|ranks| format!("{ranks} form while the shoot waits to bolt, and share one size")),
        ]
    }

    /// Where the model's organ may not be the one that was measured.
    fn remarks_on_meanings(&self) -> [Option<String>; 3] {
        let species = &self.base.crops[0].species;
        let leaves = &species.leaves;
        let has = |measure| self.table.columns.contains_key(&measure) && self.after.curves.follows(measure);
        [
            species.is_perennial().then_some("the table is taken as one year's shoot, and set against the leader's first"),
            (has(Measure::InternodeLength) && leaves.attachment == Attachment::Sheath).then_some(
                "a grass's internode is taken as the rise from collar to collar; if the table's is from node to node, give Collar height instead",
            ),
            (has(Measure::BladeLength) && leaves.leaflet_pairs > 0 && leaves.attachment == Attachment::Petiole)
                .then_some("the leaves are compound, so a blade's length and width are taken as the largest leaflet's"),
        ]
        .map(|remark| remark.map(str::to_owned))
    }

    pub fn remarks(&self) -> Vec<String> {
        let unread = listed(self.table.unread.iter().map(String::as_str));
        let mut remarks = Vec::from_iter((!unread.is_empty()).then(|| format!("not used: {unread}")));
        for (&measure, column) in &self.table.columns {
            let said = match self.after.curves.why_unused(measure) {
                Some(reason) => vec![format!("is not used, since {reason}")],
                None => self.shortfalls(measure).into_iter().flatten().collect(),
            };
            remarks.extend(said.iter().map(|said| format!("{} {said}", listed([&*column.heading]))));
        }
        remarks.extend(self.remarks_on_nodes().into_iter().chain(self.remarks_on_meanings()).flatten());
        remarks
    }
}

//! Telling the user which of their observations count.

use std::ops::RangeInclusive;

use chrono::NaiveDate;

use super::{Measurements, Observable, Start};
use crate::table::{listed, timeline::Part, units::Dimension};

/// The likely cause of a value that hardly any crop reaches.
fn advice(dimension: Dimension) -> &'static str {
    match dimension {
        Dimension::AreaRatio => "if it is a leaf area, divide it by the ground's",
        Dimension::MassPerArea => "if it is in kg/ha, say so in its heading",
        Dimension::Count => "if it is per m2, divide it by the plants",
        Dimension::Length => "if it is in cm or mm, say so in its heading",
        Dimension::Share => "if it is in %, say so in its heading",
        _ => "if it is in another unit, say so in its heading",
    }
}

/// What reading has done that the measurements do not show.
#[derive(Debug, Default)]
pub(super) struct Account {
    pub conversions: Vec<String>,
    /// What tells the time in each table.
    pub times: Vec<Part>,
    pub undated_rows: usize,
    pub unpicked_rows: usize,
    /// Means and errors that stand among the replicates.
    pub statistic_rows: usize,
    pub other_tables: usize,
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

impl Account {
    /// From when the days were counted, unless it goes without saying.
    fn counting(&self, start: Start, first: NaiveDate) -> String {
        let (planting, sowing) = (start.planting, start.sowing());
        match self.times.iter().find(|part| part.counts_days()) {
            Some(Part::DaysAfterSowing) if sowing < planting => format!(
                "; counted DAS from the transplants' sowing in the nursery on {sowing} (a column DAT counts from their setting out on {planting})"
            ),
            Some(_) if sowing < planting => format!("; counted days from the transplanting on {planting}"),
            Some(_) if sowing != first => format!("; counted days from the sowing on {sowing}"),
            _ => String::new(),
        }
    }

    /// An error if nothing falls on `days`.
    pub fn line(
        &self,
        observed: &Measurements,
        days: &RangeInclusive<NaiveDate>,
        start: Start,
    ) -> Result<String, String> {
        let (first, last) = (days.start(), days.end());
        let counting = self.counting(start, *first);
        let inside = Vec::from_iter(
            observed
                .series
                .iter()
                .map(|series| series.iter().filter(|point| days.contains(&point.0)).count()),
        );
        let points =
            || observed.points.iter().filter(|point| point.date.is_none_or(|date| days.contains(&date)));
        let used = inside.iter().sum::<usize>() + points().count();
        let all = observed.series.iter().map(Vec::len).sum::<usize>() + observed.points.len();
        if used == 0 {
            let (from, to) = observed.span().into_inner();
            return Err(format!(
                "nothing was observed in the run, from {first} to {last}; the observations are from {from} to {to}{counting}"
            ));
        }
        let daily =
            observed.variables.iter().zip(inside).filter(|used| used.1 > 0).map(|used| used.0.name.clone());
        let mut names = Vec::from_iter(
            daily.chain(points().map(|point| observed.variables[point.variable].name_at(&point.place))),
        );
        names.dedup();
        let mut line = format!(
            "used {} in {} ({})",
            counted(used, "point"),
            counted(names.len(), "column"),
            names.join(", ")
        );
        if !self.conversions.is_empty() {
            line += &format!("; converted {}", self.conversions.join(", "));
        }
        line += &counting;
        for (index, &Observable { ref name, dimension, most, .. }) in observed.variables.iter().enumerate() {
            let others =
                observed.points.iter().filter(|point| point.variable == index).map(|point| point.value);
            if observed.series[index].iter().map(|point| point.1).chain(others).any(|value| value > most) {
                line += &format!("; {name} passes {most}, so {}", advice(dimension));
            }
        }
        let unread = listed(observed.unread.iter().map(String::as_str));
        let dropped = [
            (all - used, "point", format!("outside {first} to {last}")),
            (self.undated_rows, "row", "without a date".to_owned()),
            (self.statistic_rows, "row", "with a mean or another statistic of the replicates".to_owned()),
            (self.unpicked_rows, "row", "not picked".to_owned()),
            (self.other_tables, "table", "not picked".to_owned()),
            (observed.unread.len(), "other column", format!("({unread})")),
        ];
        let dropped = dropped
            .iter()
            .filter(|part| part.0 > 0)
            .map(|(count, noun, why)| format!("{} {why}", counted(*count, noun)));
        let dropped = dropped.collect::<Vec<_>>().join(", ");
        Ok(format!("{line}; dropped {}", if dropped.is_empty() { "nothing" } else { &dropped }))
    }
}

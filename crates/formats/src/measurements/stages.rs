//! Columns that give the day on which a crop reached a stage.

use chrono::{Datelike, NaiveDate};
use crownshy_base::error::excerpt;

use crate::{
    dates::{Format, Readings},
    delimited::{is_blank, is_missing_mark, number},
    table::{
        Heading, Table,
        timeline::{Hints, Spelling, after},
        words,
    },
};

/// Every crop has these three. Each stands with its other names.
pub const COMMON_STAGES: [(&str, &str); 3] = [
    ("emergence", "emerged edat"),
    ("flowering", "flower firstflower anthesis silking bloom adat"),
    ("maturity", "mature blacklayer mdat"),
];
const FILLERS: &str = "of to at time stage observed obs mean physiological 50 percent";

#[derive(Clone, Copy, PartialEq)]
enum Count {
    /// It holds dates, or does not say.
    Unstated,
    AfterSowing,
    AfterPlanting,
    OfTheYear,
}

/// The stage that a heading names, how it counts days, and whether it says at all that it tells a time.
fn named(heading: &Heading) -> Option<(String, Count, bool)> {
    let (name, units) = (heading.name_and_unit().0, heading.stated_units());
    let is_format = |unit: &&String| Format::parse(unit).is_some();
    let mut all = words(&name);
    let (mut is_time, name_words) = (units.iter().any(|unit| is_format(&unit)), all.len());
    all.extend(units.iter().filter(|unit| !is_format(unit)).flat_map(|unit| words(unit)));
    let (mut count, mut stage) = (Count::Unstated, String::new());
    for (index, word) in all.iter().enumerate() {
        match word.as_str() {
            "date" => is_time = true,
            "das" | "sowing" => count = Count::AfterSowing,
            "dap" | "dat" | "planting" => count = Count::AfterPlanting,
            "doy" | "year" => count = Count::OfTheYear,
            "days" | "day" | "d" | "after" if count == Count::Unstated => count = Count::AfterPlanting,
            "days" | "day" | "d" | "after" | "of" => {}
            _ if index >= name_words => return None,
            _ if FILLERS.split(' ').any(|filler| filler == word) => {}
            _ => stage += word,
        }
    }
    if ["edat", "adat", "mdat"].contains(&stage.as_str()) {
        count = Count::OfTheYear;
    }
    is_time |= count != Count::Unstated;
    let common = COMMON_STAGES
        .iter()
        .find(|(own, others)| *own == stage || others.split(' ').any(|other| other == stage));
    let is_numbered = stage.strip_prefix(['v', 'r']).is_some_and(|rest| rest.parse::<u8>().is_ok());
    let is_own = is_time && (is_numbered || ["ve", "vc", "vt", "heading"].contains(&stage.as_str()));
    Some((common.map(|own| own.0.to_owned()).or(is_own.then_some(stage))?, count, is_time))
}

pub(super) fn may_be_a_stage(heading: &Heading) -> bool {
    named(heading).is_some()
}

pub(super) struct StageColumn {
    pub stage: String,
    count: Count,
    spelling: Spelling,
    sowing: NaiveDate,
    planting: NaiveDate,
}

impl StageColumn {
    /// A bare `Flowering` may hold a score, and counts only if it holds dates.
    pub fn of(table: &Table, index: usize, hints: &Hints) -> Option<Self> {
        let (stage, count, is_time) = named(&table.headings[index])?;
        let first = table.rows.iter().map(|row| row.cell(index)).find(|cell| !is_blank(cell))?;
        let (sowing, planting) = hints.sowing.zip(hints.planting)?;
        (is_time || Readings::of(first).is_date()).then(|| Self {
            stage,
            count,
            spelling: Spelling::of(table, index, hints),
            sowing,
            planting,
        })
    }

    /// As days of the common era.
    pub fn day(&self, cell: &str) -> Result<Option<f64>, String> {
        let date = match (number(cell, ""), self.count) {
            (Ok(mark), _) if is_missing_mark(mark) => return Ok(None),
            (Ok(days @ ..1000.0), Count::AfterSowing) => after(self.sowing, &days.round().to_string()),
            (Ok(days @ ..1000.0), Count::AfterPlanting) => after(self.planting, &days.round().to_string()),
            (Ok(day @ ..1000.0), Count::OfTheYear) => {
                let date =
                    self.planting.iter_days().take(366).find(|date| f64::from(date.ordinal()) == day.round());
                date.ok_or_else(|| format!("{day} is no day of the year"))
            }
            (Ok(days @ ..1000.0), Count::Unstated) => Err(format!(
                "{} on {days} is no date; if it counts days, put (DAS) or (DOY) in its heading",
                self.stage
            )),
            _ => self
                .spelling
                .read(cell)
                .map_err(|problem| format!("the date \"{}\" {problem}", excerpt(cell))),
        };
        Ok(Some(date?.num_days_from_ce().into()))
    }
}

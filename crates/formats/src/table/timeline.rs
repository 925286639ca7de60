//! The date and time of each row, from whichever columns a table has for them.

use std::collections::HashSet;

use chrono::{DateTime, Datelike, NaiveDate, NaiveDateTime, NaiveTime, TimeDelta};
use crownshy_base::error::{Error, Result, excerpt};

use super::{Heading, Table, plain};
use crate::{
    dates,
    dates::{Format, Readings},
    delimited::{Row, is_missing_mark, number},
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Part {
    Date,
    /// Of the day, or a whole date and time.
    Time,
    Year,
    Month,
    /// Of the month or of the year, or a whole date.
    Day,
    DayOfYear,
    Minute,
    DaysAfterSowing,
    /// These differ from days after sowing only for transplants.
    DaysAfterPlanting,
    /// The day of a sample, if nothing else tells it. Beside another time, it is the end of the season.
    HarvestDate,
}

impl Part {
    pub(crate) fn counts_days(self) -> bool {
        matches!(self, Self::DaysAfterSowing | Self::DaysAfterPlanting)
    }
}

/// Earlier names are preferred.
const NAMES: [(Part, &str); 10] = [
    (
        Part::Date,
        "date datetime timestamp validtime valid dateandtime localdate localtime datelocal dateutc timeutc obsdate \
         observationdate sampledate samplingdate dateofsampling measurementdate clocktoday datum fecha",
    ),
    (Part::Time, "time hour hr hours hh hhmm"),
    (Part::Year, "year yr yyyy"),
    (Part::Month, "month mo mm mon"),
    (Part::Day, "dom dayofmonth day dy dd"),
    (Part::DayOfYear, "doy yday dayofyear jday julianday julian jd"),
    (Part::Minute, "minute minutes mi"),
    (Part::DaysAfterSowing, "das daysaftersowing dayaftersowing daysfromsowing daysafterseeding"),
    (
        Part::DaysAfterPlanting,
        "dap dat daysafterplanting dayafterplanting daysfromplanting daysaftertransplanting dayaftertransplanting",
    ),
    (Part::HarvestDate, "harvestdate dateofharvest"),
];

/// The part that a heading names, and the rank of that name.
pub fn part_of(heading: &Heading) -> Option<(Part, usize)> {
    let (name, unit) = heading.name_and_unit();
    let rank_in = |name: &str| {
        NAMES
            .iter()
            .find_map(|(part, names)| Some((*part, names.split(' ').position(|known| known == name)?)))
    };
    // `Time (DAS)` counts days, and `YYYY-MM-DD` or `date_dd_mm_yyyy` names a date by its format.
    let counted = rank_in(&plain(unit)).filter(|found| found.0.counts_days());
    let name = plain(&name);
    let is_format = Format::parse(name.trim_start_matches("date")).is_some();
    match rank_in(&name) {
        Some(found) => counted.or(Some(found)),
        None => is_format.then_some((Part::Date, 1)),
    }
}

/// What is known from outside the table's own columns.
#[derive(Default)]
pub struct Hints {
    /// Columns that the user has named, each with its format if that was given.
    pub named: Vec<(Part, usize, String)>,
    /// The days from which DAS and DAP count.
    pub sowing: Option<NaiveDate>,
    pub planting: Option<NaiveDate>,
    /// A day of the run. It settles what five digits mean, and their century.
    pub near: Option<NaiveDate>,
    /// For dates that nothing else settles.
    pub is_day_first: bool,
    /// Takes Unix times to local time.
    pub utc_offset_s: i64,
}

pub(crate) struct Timeline<'a> {
    pub dated: Vec<(NaiveDateTime, &'a Row)>,
    /// Notes, totals and the like.
    pub undated: Vec<&'a Row>,
    /// The columns that tell the time. The first tells the day.
    pub indices: Vec<usize>,
    /// Whether the hours run to 24, and so each ends its interval.
    pub has_hour_24: bool,
}

enum Calendar {
    Written(usize),
    Numbered(Vec<usize>),
    Counted(usize, NaiveDate),
}

fn is_filled(cell: &str) -> bool {
    cell.contains(|c: char| c.is_ascii_digit()) && !number(cell, "").is_ok_and(is_missing_mark)
}

fn index_of(table: &Table, hints: &Hints, part: Part) -> Option<usize> {
    let named = hints.named.iter().find(|named| named.0 == part).map(|named| named.1);
    let ranks = table.headings.iter().enumerate().filter_map(|(index, heading)| {
        part_of(heading).filter(|found| found.0 == part).map(|found| (found.1, index))
    });
    named.or(ranks.min().map(|found| found.1))
}

fn calendar(table: &Table, hints: &Hints) -> Option<Calendar> {
    let index_of = |part| index_of(table, hints, part);
    let holds_dates = |&place: &usize| {
        let first = table.rows.iter().map(|row| row.cell(place)).find(|cell| is_filled(cell));
        first.is_some_and(|cell| {
            Readings::of(cell).is_date()
                || dates::unix_time(cell).is_some()
                || Digits::of(table, place, hints).is_some()
        })
    };
    let written = [Part::Date, Part::Time, Part::Day].into_iter().filter_map(index_of).find(holds_dates);
    let numbered = || match (index_of(Part::Year)?, index_of(Part::Month).zip(index_of(Part::Day))) {
        (year, Some((month, day))) => Some(vec![year, month, day]),
        (year, None) => Some(vec![year, index_of(Part::DayOfYear).or(index_of(Part::Day))?]),
    };
    // Days after planting mean one thing, where a transplant's DAS are sometimes counted from its planting too.
    let counted = || {
        let starts = [(Part::DaysAfterPlanting, hints.planting), (Part::DaysAfterSowing, hints.sowing)];
        starts.into_iter().find_map(|(part, start)| Some(Calendar::Counted(index_of(part)?, start?)))
    };
    (written.map(Calendar::Written))
        .or_else(|| numbered().map(Calendar::Numbered))
        .or_else(counted)
        .or_else(|| index_of(Part::Date).or(index_of(Part::HarvestDate)).map(Calendar::Written))
}

impl<'a> Timeline<'a> {
    pub fn is_in(table: &Table, hints: &Hints) -> bool {
        calendar(table, hints).is_some()
    }

    /// For a table that tells no time: all its rows of data, on one day that no run has.
    pub fn timeless(table: &'a Table) -> Self {
        let (rows, undated): (Vec<_>, _) = table.rows.iter().partition(|row| super::is_data(row));
        let dated = rows.into_iter().map(|row| (NaiveDateTime::MIN, row)).collect();
        Self { dated, undated, indices: Vec::new(), has_hour_24: false }
    }

    /// Empty if the table has no columns for the date.
    pub fn of(table: &'a Table, hints: &Hints) -> Result<Self> {
        let mut timeline =
            Self { dated: Vec::new(), undated: Vec::new(), indices: Vec::new(), has_hour_24: false };
        let Some(calendar) = calendar(table, hints) else { return Ok(timeline) };
        timeline.indices = match &calendar {
            Calendar::Written(index) | Calendar::Counted(index, _) => vec![*index],
            Calendar::Numbered(indices) => indices.clone(),
        };
        let lead = timeline.indices[0];
        let spelling = Spelling::of(table, lead, hints);

        let mut days = Vec::new();
        for row in &table.rows {
            let cell = row.cell(lead);
            let is_note = cell.starts_with(|c: char| !c.is_ascii_digit() && c != '-');
            let date = match &calendar {
                _ if !is_filled(cell) => Ok(None),
                Calendar::Written(_) => match dates::unix_time(cell) {
                    Some(seconds) => {
                        let time = DateTime::from_timestamp(seconds + hints.utc_offset_s, 0);
                        timeline.dated.extend(time.map(|time| (time.naive_utc(), row)));
                        continue;
                    }
                    None => match spelling.read(cell) {
                        Err(_) if is_note && !row.cells().any(|cell| number(cell, "").is_ok()) => Ok(None),
                        date => date
                            .map(Some)
                            .map_err(|problem| format!("the date \"{}\" {problem}", excerpt(cell))),
                    },
                },
                _ if is_note => Ok(None),
                Calendar::Numbered(indices) => {
                    dates::numbered(&indices.iter().map(|&index| row.cell(index)).collect::<Vec<_>>())
                }
                Calendar::Counted(_, sowing) => after(*sowing, cell).map(Some),
            };
            match date.map_err(|problem| Error::at_line(&table.path, row.line, problem))? {
                Some(date) => days.push((date, row)),
                None => timeline.undated.push(row),
            }
        }
        // With one row to a day, a column of hours may count anything.
        let is_daily = days.iter().map(|day| day.0).collect::<HashSet<_>>().len() == days.len();
        let clock = if is_daily { Clock::default() } else { Clock::of(table, hints, lead) };
        timeline.indices.extend(clock.hour.into_iter().chain(clock.minute));
        for (date, row) in days {
            let time_s = clock.time_s(row, lead);
            timeline.has_hour_24 |= time_s == 86_400;
            timeline.dated.push((date.and_time(NaiveTime::MIN) + TimeDelta::seconds(time_s), row));
        }
        Ok(timeline)
    }
}

pub(crate) fn after(sowing: NaiveDate, cell: &str) -> Result<NaiveDate, String> {
    let days = number(cell, "").ok().filter(|days| days.fract() == 0.0 && days.abs() < 1e5);
    days.map(|days| sowing + TimeDelta::days(days as i64))
        .ok_or_else(|| format!("\"{}\" is not a whole number of days after sowing", excerpt(cell)))
}

/// What a column of dates in five digits holds.
#[derive(Clone, Copy)]
enum Digits {
    YearAndDay { near_year: i32 },
    Serial,
}

impl Digits {
    /// DSSAT's tables have YYDDD. Elsewhere it is the reading that fits every row and comes within a year of the run.
    fn of(table: &Table, index: usize, hints: &Hints) -> Option<Self> {
        let near = hints.near?;
        let dssats = Self::YearAndDay { near_year: near.year() };
        let is_dssats = table.headings[0].text.starts_with('@') || table.index_of("trno").is_some();
        let cells = || table.rows.iter().map(|row| row.cell(index));
        let numbers = || cells().filter(|cell| Self::number(cell).is_some());
        numbers().next()?;
        let fits = |digits: &Self| {
            numbers().all(|cell| cell.len() > 3 && digits.read(cell).is_some())
                && numbers()
                    .filter_map(|cell| digits.read(cell))
                    .any(|date| (date - near).num_days().abs() <= 366)
        };
        if is_dssats { Some(dssats) } else { [dssats, Self::Serial].into_iter().find(fits) }
    }

    fn number(cell: &str) -> Option<u32> {
        cell.strip_suffix(".0").unwrap_or(cell).parse().ok().filter(|&number| number < 100_000)
    }

    fn read(self, cell: &str) -> Option<NaiveDate> {
        match self {
            Self::YearAndDay { near_year } => dates::year_and_day(Self::number(cell)?, near_year),
            Self::Serial => dates::serial(Self::number(cell)?),
        }
    }
}

/// How a column's dates are to be read.
pub struct Spelling {
    format: Option<Format>,
    digits: Option<Digits>,
    is_day_first: Option<bool>,
}

impl Spelling {
    /// Without a stated format, a single day above 12 settles the order of day and month for all.
    pub fn of(table: &Table, index: usize, hints: &Hints) -> Self {
        let heading = &table.headings[index];
        let named = hints.named.iter().filter(|named| named.1 == index).map(|named| named.2.clone());
        let own_name = plain(&heading.text).trim_start_matches("date").to_owned();
        let format =
            named.chain(heading.stated_units()).chain([own_name]).find_map(|text| Format::parse(&text));
        let may_be_in_doubt = |cell: &&str| cell.bytes().take_while(u8::is_ascii_digit).count() <= 2;
        let (mut day_first, mut month_first) = (false, false);
        for reading in table.rows.iter().map(|row| row.cell(index)).filter(may_be_in_doubt).map(Readings::of)
        {
            day_first |= reading.day_first.is_some() && reading.month_first.is_none();
            month_first |= reading.month_first.is_some() && reading.day_first.is_none();
        }
        let unsettled = (hints.is_day_first && !month_first).then_some(true);
        Self {
            format,
            digits: Digits::of(table, index, hints),
            is_day_first: if day_first == month_first { unsettled } else { Some(day_first) },
        }
    }

    pub fn read(&self, cell: &str) -> Result<NaiveDate, String> {
        if let Some(date) = self.digits.and_then(|digits| digits.read(cell)) {
            return Ok(date);
        }
        if let Some(date) = self.format.as_ref().and_then(|format| format.read(cell)) {
            return date;
        }
        let reading = Readings::of(cell);
        let settled =
            self.is_day_first.and_then(|first| if first { reading.day_first } else { reading.month_first });
        settled.map_or_else(|| reading.certain(), Ok)
    }
}

/// The columns for the time of day, where it does not follow the date.
#[derive(Default)]
struct Clock {
    hour: Option<usize>,
    minute: Option<usize>,
    /// As loggers write it: 130 is half past one.
    is_hhmm: bool,
}

impl Clock {
    fn of(table: &Table, hints: &Hints, date: usize) -> Self {
        let hour = index_of(table, hints, Part::Time).filter(|&index| index != date);
        let is_past_24 =
            |row: &Row| hour.is_some_and(|hour| number(row.cell(hour), "").is_ok_and(|hour| hour > 24.0));
        Self {
            hour,
            minute: index_of(table, hints, Part::Minute),
            is_hhmm: table.rows.iter().any(is_past_24),
        }
    }

    fn time_s(&self, row: &Row, date: usize) -> i64 {
        let value = |index: Option<usize>| number(row.cell(index?), "").ok();
        let counted = value(self.hour).map(|hour| match self.is_hhmm {
            true => (hour / 100.0).floor() * 3600.0 + hour % 100.0 * 60.0,
            false => hour * 3600.0 + value(self.minute).unwrap_or(0.0) * 60.0,
        });
        let written =
            || self.hour.into_iter().chain([date]).find_map(|index| dates::time_of_day_s(row.cell(index)));
        let time_s = counted.map(|seconds| seconds.round() as i64).or_else(written);
        time_s.filter(|time_s| (0..=86_400).contains(time_s)).unwrap_or(0)
    }
}

//! A user's observations of a crop and its soil, or the `daily.csv` of a run.

mod account;
mod apsim;
mod columns;
mod groups;
mod labels;
pub(crate) mod picks;
mod places;
mod stages;

use std::{collections::HashMap, ops::RangeInclusive, path::Path};

use account::Account;
use chrono::{Days, NaiveDate};
use columns::{Form, Known};
use crownshy_base::{
    Files,
    error::{Error, Result},
};
pub(crate) use groups::is_group;
pub(crate) use labels::{is_statistic, labels};
pub use picks::Pick;
pub use stages::COMMON_STAGES;

use super::{
    delimited::Row,
    table::{
        Names, Table,
        timeline::{Hints, Timeline, part_of},
        units::Dimension,
    },
};
use crate::decoding;

pub const FILE_LIMIT_MIB: u64 = 64;

/// An output that users may have measured.
#[derive(Clone, Debug, PartialEq)]
pub struct Observable {
    /// Its column in the table of its scope.
    pub name: String,
    pub scope: Scope,
    pub dimension: Dimension,
    /// As `Vocabulary::meaning` spells them.
    pub headings: Names,
    /// What follows the crop in APSIM's names for it, and APSIM's unit.
    pub apsim: (&'static str, &'static str),
    /// What hardly any crop passes.
    pub most: f64,
    /// From its dimension's unit to its own.
    pub unit_factor: f64,
    /// Whether a unit that cannot be converted is a mistake. It is not if people use its names for other quantities too.
    pub is_strict: bool,
}

/// What an observable is a figure of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scope {
    Day,
    Season,
    /// Its values are dates, as days of the common era.
    Stage,
    /// Of the soil, on a day.
    Layer,
    /// Of a full-grown organ on the main stem.
    Rank,
}

/// What tells a variable's values apart, besides their dates.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Place {
    Whole,
    Stage(String),
    /// From the top down. A probe's are the same.
    DepthsMm([u32; 2]),
    Rank(u32),
}

impl Observable {
    /// Such as `flowering_date` or `water 0-0.3 m`. All ranks have one name.
    pub fn name_at(&self, place: &Place) -> String {
        match place {
            Place::Whole | Place::Rank(_) => self.name.clone(),
            Place::Stage(stage) => format!("{stage}_date"),
            Place::DepthsMm(ends_mm) => match ends_mm.map(|end_mm| f64::from(end_mm) / 1e3) {
                [top_m, bottom_m] if top_m == bottom_m => format!("{} {top_m} m", self.name),
                [top_m, bottom_m] => format!("{} {top_m}-{bottom_m} m", self.name),
            },
        }
    }
}

/// A value of a variable that is no day's figure.
#[derive(Clone, Debug, PartialEq)]
pub struct Point {
    pub variable: usize,
    pub place: Place,
    /// Of a layer's sample, or of a stage.
    pub date: Option<NaiveDate>,
    pub value: f64,
}

pub type Series = Vec<(NaiveDate, f64)>;

#[derive(Clone, Debug, PartialEq)]
pub struct Measurements {
    pub variables: &'static [Observable],
    /// For each of a day's variables, in order of date. Replicates share a date.
    pub series: Vec<Series>,
    /// Those of the other scopes, by variable, place and date.
    pub points: Vec<Point>,
    /// The file's other columns.
    pub unread: Vec<String>,
}

/// When a crop came into the field, and how old it was then.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Start {
    pub planting: NaiveDate,
    pub transplant_age_days: u32,
}

impl Start {
    pub fn sown_on(planting: NaiveDate) -> Self {
        Self { planting, transplant_age_days: 0 }
    }

    fn sowing(self) -> NaiveDate {
        self.planting - Days::new(self.transplant_age_days.into())
    }
}

/// A row with a date, and a value for one variable or more.
struct Sample<'a> {
    date: NaiveDate,
    row: &'a Row,
    /// Each with its variable and its place.
    values: Vec<((usize, Place), f64)>,
    /// The row's place among the table's dated rows.
    index: usize,
}

/// What one table gives.
struct Part<'a> {
    /// The pick that names the table.
    label: String,
    table: &'a Table,
    form: Form,
    timeline: Timeline<'a>,
    /// The columns that are not read, and that nothing was picked from.
    unread: Vec<usize>,
    samples: Vec<Sample<'a>>,
}

impl<'a> Part<'a> {
    fn read(
        (label, table): (String, &'a Table),
        (known, hints): (&Known, &Hints),
        picks: &[Pick],
        account: &mut Account,
    ) -> Result<Self> {
        let form = known.form_of(table, hints).unwrap_or(Form::ByDate);
        let timeline = match form {
            Form::ByDate | Form::ByDateAndDepth(_) => Timeline::of(table, hints)?,
            Form::ByRank(_) | Form::Timeless => Timeline::timeless(table),
        };
        let used = [timeline.indices.clone(), form.indices()].concat();
        let (read, mut unread) =
            known.columns_of((table, form), &used, hints).map_err(|problem| table.refuse(problem))?;
        unread.retain(|&column| picks.iter().all(|pick| table.index_of(&pick.column) != Some(column)));
        for row in &timeline.undated {
            let has_values = read.iter().any(|column| column.value(row).is_ok_and(|value| value.is_some()));
            if has_values
                && timeline.indices.first().is_some_and(|&lead| row.cell(lead).is_empty())
                && !row.cells().any(labels::is_statistic)
            {
                return Err(Error::at_line(&table.path, row.line, "the row has values and no date"));
            }
            account.undated_rows += usize::from(has_values);
        }
        let mut kept = picks::choose_rows(table, &timeline, picks)?;
        account.unpicked_rows += timeline.dated.len() - kept.len();
        account.statistic_rows += groups::drop_statistics(table, &timeline, &unread, &mut kept);
        account.conversions.extend(read.iter().filter_map(|column| column.conversion(table)));
        account
            .times
            .extend(timeline.indices.first().and_then(|&lead| Some(part_of(&table.headings[lead])?.0)));

        let mut samples = Vec::new();
        for index in kept {
            let (time, row) = timeline.dated[index];
            let refuse = |problem| Error::at_line(&table.path, row.line, problem);
            table.check_width(row).map_err(refuse)?;
            let mut values = Vec::new();
            for column in &read {
                if let Some(value) = column.value(row).map_err(refuse)? {
                    let place =
                        form.place(table, row).map_err(refuse)?.unwrap_or_else(|| column.place.clone());
                    values.push(((column.variable, place), value));
                }
            }
            samples.extend((!values.is_empty()).then_some(Sample { date: time.date(), row, values, index }));
        }
        Ok(Self { label, table, form, timeline, unread, samples })
    }

    /// A season's figure in a table by date may be repeated or add up, so only its last date counts.
    fn add_to(&self, measurements: &mut Measurements) {
        let values =
            || self.samples.iter().flat_map(|sample| sample.values.iter().map(|value| (sample.date, value)));
        let mut last_dates = HashMap::new();
        for (date, (key, _)) in values() {
            last_dates.entry(key).and_modify(|last: &mut NaiveDate| *last = date.max(*last)).or_insert(date);
        }
        for (date, (key @ (variable, place), value)) in values() {
            let date = match measurements.variables[*variable].scope {
                Scope::Day => {
                    measurements.series[*variable].push((date, *value));
                    continue;
                }
                Scope::Layer => Some(date),
                _ if date < last_dates[key] => continue,
                Scope::Stage => NaiveDate::from_num_days_from_ce_opt(*value as i32),
                Scope::Season | Scope::Rank => None,
            };
            measurements.points.push(Point {
                variable: *variable,
                place: place.clone(),
                date,
                value: *value,
            });
        }
    }
}

impl Measurements {
    /// `series` gives that of a variable, by its index.
    pub fn from_fn(variables: &'static [Observable], series: impl FnMut(usize) -> Series) -> Self {
        Self {
            variables,
            series: (0..variables.len()).map(series).collect(),
            points: Vec::new(),
            unread: Vec::new(),
        }
    }

    /// A table that has its own dates and one treatment, such as a run's.
    pub fn read(variables: &'static [Observable], files: &dyn Files, path: &Path) -> Result<Self> {
        Ok(Self::parse(variables, path, &decoding::read_bytes(files, path, FILE_LIMIT_MIB)?, None, &[])?.0)
    }

    /// Whether a file has any, on whatever days.
    pub fn are_in(variables: &'static [Observable], files: &dyn Files, path: &Path, start: Start) -> bool {
        let parsed = decoding::read_bytes(files, path, FILE_LIMIT_MIB)
            .and_then(|bytes| Self::parse(variables, path, &bytes, Some(start), &[]));
        parsed.is_ok_and(|(found, _)| found.series.iter().any(|series| !series.is_empty()))
    }

    /// The observations of a run over `days`, and one line that says
    /// what was used and what was left out. A file with nothing on those days is refused.
    pub fn observed(
        variables: &'static [Observable],
        files: &dyn Files,
        path: &Path,
        days: RangeInclusive<NaiveDate>,
        start: Start,
        picks: &[Pick],
    ) -> Result<(Self, String)> {
        let bytes = decoding::read_bytes(files, path, FILE_LIMIT_MIB)?;
        let (observed, account) = Self::parse(variables, path, &bytes, Some(start), picks)?;
        let line =
            account.line(&observed, &days, start).map_err(|problem| Error::input(path.display(), problem))?;
        Ok((observed, format!("{}: {line}", path.display())))
    }

    /// From the first date to the last.
    pub fn span(&self) -> RangeInclusive<NaiveDate> {
        let dates = || {
            self.series
                .iter()
                .flatten()
                .map(|point| point.0)
                .chain(self.points.iter().filter_map(|point| point.date))
        };
        dates().min().unwrap_or_default()..=dates().max().unwrap_or_default()
    }

    fn parse(
        variables: &'static [Observable],
        path: &Path,
        bytes: &[u8],
        start: Option<Start>,
        picks: &[Pick],
    ) -> Result<(Self, Account)> {
        let planting = start.map(|start| start.planting);
        let hints = Hints { sowing: start.map(Start::sowing), planting, near: planting, ..Hints::default() };
        let known = Known::new(variables);
        let tables = Table::all(path, bytes, &|cells| known.score(cells))?;
        let usable = Vec::from_iter(tables.iter().filter(|table| known.form_of(table, &hints).is_some()));
        if usable.is_empty() {
            let likeliest =
                tables.iter().find(|table| known.names_a_variable(table, Form::ByDate)).unwrap_or(&tables[0]);
            return Err(match Timeline::is_in(likeliest, &hints) {
                true => likeliest.refuse(known.nothing_found(likeliest)),
                false => likeliest.refuse(format!(
                    "no column is named date, DAS (days after sowing), or year with doy; the table has {}",
                    likeliest.names()
                )),
            });
        }

        let (mut measurements, mut account) =
            (Self::from_fn(variables, |_| Series::new()), Account::default());
        let (chosen, for_rows) = picks::choose_tables(path, &usable, picks)?;
        account.other_tables = usable.len() - chosen.len();
        let parts =
            chosen.into_iter().map(|table| Part::read(table, (&known, &hints), &for_rows, &mut account));
        let parts = parts.collect::<Result<Vec<_>>>()?;
        picks::check_found(&parts, &for_rows)?;
        groups::check_one_treatment(variables, &parts, for_rows.len() < picks.len())?;
        for part in &parts {
            part.add_to(&mut measurements);
            measurements
                .unread
                .extend(part.unread.iter().map(|&column| known.why_unread(part.table, part.form, column)));
        }
        if measurements.series.iter().all(Vec::is_empty) && measurements.points.is_empty() {
            return Err(usable[0].refuse(known.nothing_found(usable[0])));
        }
        measurements.series.iter_mut().for_each(|series| series.sort_by_key(|point| point.0));
        measurements
            .points
            .sort_by(|a, b| (a.variable, &a.place, a.date).cmp(&(b.variable, &b.place, b.date)));
        Ok((measurements, account))
    }
}

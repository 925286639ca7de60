//! Which of a table's columns hold observations, and in which units.

use std::collections::BTreeMap;

use crownshy_base::error::excerpt;

use super::{
    Observable, Place, Scope, apsim,
    groups::is_label,
    labels::is_statistic,
    places::{self, DepthColumns},
    stages::{StageColumn, may_be_a_stage},
};
use crate::{
    delimited::{Row, check_comma, is_blank, is_missing_mark, number},
    table::{
        Heading, Meaning, Table, Vocabulary,
        timeline::{Hints, Timeline, part_of},
        units::{DAY_S, Dimension, Unit},
        words,
    },
};

/// No crop is heavier or taller, so a comma that would make it so is a decimal one.
const HEAVIEST_G_M2: f64 = 10_000.0;
const TALLEST_M: f64 = 10.0;

const FILLERS: &[&str] = &[
    "mean", "avg", "average", "obs", "observed", "measured", "dry", "weight", "wt", "mass", "matter", "dm",
    "dw",
];

/// A season's figures may also say so.
const SEASON_FILLERS: [&str; 4] = ["final", "harvest", "at", "harvested"];

/// What a table's rows differ in, apart from replicates.
#[derive(Clone, Copy)]
pub(super) enum Form {
    ByDate,
    ByDateAndDepth(DepthColumns),
    /// With the index of that column.
    ByRank(usize),
    /// Its figures are of the whole season.
    Timeless,
}

impl Form {
    pub fn indices(self) -> Vec<usize> {
        match self {
            Self::ByDateAndDepth(columns) => columns.top.into_iter().chain([columns.bottom]).collect(),
            Self::ByRank(index) => vec![index],
            Self::ByDate | Self::Timeless => Vec::new(),
        }
    }

    /// `None` if the columns tell it.
    pub fn place(self, table: &Table, row: &Row) -> Result<Option<Place>, String> {
        match self {
            Self::ByDateAndDepth(columns) => columns.place(table, row).map(Some),
            Self::ByRank(index) => places::rank(row.cell(index)).map(Some),
            Self::ByDate | Self::Timeless => Ok(None),
        }
    }
}

/// The variables that can be observed, each by its index.
pub(super) struct Known {
    variables: &'static [Observable],
    /// For each scope but the stages'.
    names: Vec<(Scope, Vocabulary<usize>)>,
    stage: Option<usize>,
}

impl Known {
    pub fn new(variables: &'static [Observable]) -> Self {
        let of_scope = |scope: Scope| {
            let own = variables.iter().enumerate().filter(|own| own.1.scope == scope);
            (scope, Vocabulary::new(FILLERS, own.map(|(index, own)| (index, own.dimension, own.headings))))
        };
        let names = [Scope::Day, Scope::Season, Scope::Layer, Scope::Rank].map(of_scope).into();
        Self { variables, names, stage: variables.iter().position(|own| own.scope == Scope::Stage) }
    }

    /// `LAI (SE)` is no LAI.
    fn in_scope(&self, scope: Scope, heading: &Heading) -> Option<Meaning<usize>> {
        let is_spread = |unit: &String| {
            unit.split([',', ' ', ';'])
                .any(|word| is_statistic(word) && !FILLERS.contains(&&*word.to_lowercase()))
        };
        let names = &self.names.iter().find(|own| own.0 == scope)?.1;
        let meaning = match scope {
            Scope::Day => names.meaning(heading).or_else(|| apsim::meaning(self.variables, heading)),
            Scope::Season => {
                let (name, unit) = heading.name_and_unit();
                let mut name = words(&name);
                name.retain(|word| !SEASON_FILLERS.contains(&word.as_str()));
                let with = |prefix: &str| Heading {
                    text: format!("{prefix} {} ({unit})", name.join(" ")),
                    unit_below: heading.unit_below.clone(),
                };
                // Other masses are dry whether they say so or not, but a bare yield is as it is sold.
                let mut all_words = words(&heading.text).into_iter().chain(words(&heading.unit_below));
                let is_dry = all_words.any(|word| ["dry", "dm", "dw"].contains(&word.as_str()));
                let dry = is_dry.then(|| names.meaning(&with("ovendry"))).flatten();
                dry.or_else(|| names.meaning(heading)).or_else(|| names.meaning(&with("")))
            }
            _ => names.meaning(heading),
        };
        meaning.filter(|meaning| !meaning.stated_units.iter().any(is_spread))
    }

    fn meaning(&self, heading: &Heading, form: Form) -> Option<(Meaning<usize>, Place)> {
        let whole = |scope| Some((self.in_scope(scope, heading)?, Place::Whole));
        let at_depth = || {
            let (place, bare) = places::depths_in(heading)?;
            Some((self.in_scope(Scope::Layer, &bare)?, place))
        };
        match form {
            Form::ByDate => whole(Scope::Day).or_else(|| whole(Scope::Season)).or_else(at_depth),
            Form::ByDateAndDepth(_) => whole(Scope::Layer),
            Form::ByRank(_) => whole(Scope::Rank),
            Form::Timeless => whole(Scope::Season),
        }
    }

    /// How many different things the cells would name as a header. All the parts of a date are one.
    pub fn score(&self, cells: &[&str]) -> usize {
        let headings = || cells.iter().filter(|cell| !cell.is_empty()).map(|cell| Heading::new(cell));
        let variable = |heading: Heading| {
            let of_scope = |scope| self.in_scope(scope, &heading);
            let meaning = self.meaning(&heading, Form::ByDate).map(|own| own.0);
            let meaning = meaning.or_else(|| of_scope(Scope::Layer)).or_else(|| of_scope(Scope::Rank));
            meaning.map(|own| own.quantity).or(self.stage.filter(|_| may_be_a_stage(&heading)))
        };
        let mut variables = Vec::from_iter(headings().filter_map(variable));
        variables.sort_unstable();
        variables.dedup();
        let has_ranks = variables.iter().any(|&variable| self.variables[variable].scope == Scope::Rank);
        let tells_rows_apart =
            |heading: Heading| part_of(&heading).is_some() || has_ranks && places::is_rank(&heading, false);
        variables.len() + usize::from(headings().any(tells_rows_apart))
    }

    pub fn names_a_variable(&self, table: &Table, form: Form) -> bool {
        table.headings.iter().any(|heading| self.meaning(heading, form).is_some())
    }

    fn stage_column(&self, table: &Table, index: usize, hints: &Hints) -> Option<(usize, StageColumn)> {
        self.stage.zip(StageColumn::of(table, index, hints))
    }

    /// `None` if the table has nothing that can be used.
    pub fn form_of(&self, table: &Table, hints: &Hints) -> Option<Form> {
        let (is_dated, indices) = (Timeline::is_in(table, hints), 0..table.headings.len());
        let by_rank =
            table.headings.iter().position(|heading| places::is_rank(heading, is_dated)).map(Form::ByRank);
        let by_depth = DepthColumns::of(table).filter(|_| is_dated).map(Form::ByDateAndDepth);
        let has_stage = indices.clone().any(|index| self.stage_column(table, index, hints).is_some());
        // Rows of masses may be a course whose time is under a name that is not known.
        let is_of_the_season = || {
            let is_final = |heading: &Heading| self.in_scope(Scope::Season, heading).is_some();
            table.headings.iter().any(|own| is_final(own) && self.in_scope(Scope::Day, own).is_none())
                || table.headings.iter().any(is_final)
                    && (table.rows.len() == 1
                        || table.headings.iter().all(|own| is_final(own) || is_label(own)))
        };
        by_rank.into_iter().chain(by_depth).find(|&form| self.names_a_variable(table, form)).or_else(|| {
            match is_dated {
                true => (has_stage || self.names_a_variable(table, Form::ByDate)).then_some(Form::ByDate),
                false => (has_stage || is_of_the_season()).then_some(Form::Timeless),
            }
        })
    }

    pub fn nothing_found(&self, table: &Table) -> String {
        let daily = self.variables.iter().filter(|variable| variable.scope == Scope::Day);
        format!(
            "no row has a date and a value under any of {}, and there is no stage's date, final yield, soil by depth or organ by rank. Another unit may be stated, as in Shoot (kg/ha), but a mass must be per area. The table has {}",
            Vec::from_iter(daily.map(|variable| &*variable.name)).join(", "),
            table.names()
        )
    }

    pub fn why_unread(&self, table: &Table, form: Form, index: usize) -> String {
        let heading = &table.headings[index];
        let reason = self.meaning(heading, form).map(|(meaning, _)| {
            let Observable { name, dimension, is_strict, .. } = &self.variables[meaning.quantity];
            match meaning.unit("", *dimension) {
                Ok(None) => " (no unit)".to_owned(),
                Err(_) if !is_strict => format!(" (not in a unit of {name})"),
                _ => format!(" (another column gives {name})"),
            }
        });
        excerpt(&heading.text) + &reason.unwrap_or_default()
    }

    /// The column for each variable that has one, and the indices of the rest that are not in `used`.
    pub fn columns_of(
        &self,
        (table, form): (&Table, Form),
        used: &[usize],
        hints: &Hints,
    ) -> Result<(Vec<Column>, Vec<usize>), String> {
        let (mut found, mut faults) = (BTreeMap::<(usize, Place), Vec<_>>::new(), Vec::new());
        for (index, heading) in table.headings.iter().enumerate().filter(|column| !used.contains(&column.0)) {
            if let Some((meaning, place)) = self.meaning(heading, form) {
                let (declared, key) = (&self.variables[meaning.quantity], (meaning.quantity, place));
                match meaning.unit(&heading.text, declared.dimension) {
                    Ok(None) => {}
                    Ok(Some(unit)) => {
                        let unit = unit.times(declared.unit_factor);
                        found.entry(key).or_default().push((
                            (unit != Unit::OURS, meaning.rank),
                            index,
                            Cells::Amounts(unit),
                        ));
                    }
                    Err(problem) => faults.push((key, problem)),
                }
            } else if let Some((variable, column)) = self.stage_column(table, index, hints) {
                let key = (variable, Place::Stage(column.stage.clone()));
                found.entry(key).or_default().push(((false, index), index, Cells::Days(column)));
            }
        }
        let is_fatal = |key: &(usize, Place)| {
            !found.contains_key(key) && (self.variables[key.0].is_strict || found.is_empty())
        };
        let fatal = faults.into_iter().rev().filter(|fault| is_fatal(&fault.0));
        if let Some((_, problem)) = fatal.min_by_key(|((variable, _), _)| *variable) {
            return Err(problem);
        }
        let mut columns = Vec::new();
        for ((variable, place), mut rivals) in found {
            let declared = &self.variables[variable];
            rivals.sort_by_key(|column| column.0);
            if let [(best, _, Cells::Amounts(one)), (next, _, Cells::Amounts(other)), ..] = &rivals[..]
                && (best, one) == (next, other)
            {
                return Err(format!("two columns are named {}; keep one", declared.name));
            }
            let (_, index, cells) = rivals.swap_remove(0);
            columns.push(Column { variable, place, declared, index, cells });
        }
        let is_unread =
            |index: &usize| !used.contains(index) && columns.iter().all(|column| column.index != *index);
        let unread = (0..table.headings.len())
            .filter(|&index| !table.headings[index].text.is_empty())
            .filter(is_unread)
            .collect();
        Ok((columns, unread))
    }
}

enum Cells {
    Amounts(Unit),
    Days(StageColumn),
}

pub(super) struct Column {
    pub variable: usize,
    /// As far as its heading tells it.
    pub place: Place,
    declared: &'static Observable,
    index: usize,
    cells: Cells,
}

impl Column {
    /// In our unit, or `None` if it was not measured.
    pub fn value(&self, row: &Row) -> Result<Option<f64>, String> {
        let (whole, &Observable { ref name, dimension, unit_factor, .. }) =
            (row.cell(self.index), self.declared);
        let (cell, unit) = match &self.cells {
            _ if is_blank(whole) => return Ok(None),
            Cells::Days(column) => return column.day(whole),
            Cells::Amounts(unit) => unit.or_own(whole, dimension),
        };
        let unit = if cell == whole { unit } else { unit.times(unit_factor) };
        let most = match dimension {
            Dimension::MassPerArea => HEAVIEST_G_M2 * unit_factor,
            Dimension::Length => TALLEST_M,
            _ => 0.0,
        };
        check_comma(cell, name, most / unit.convert(1.0, DAY_S))?;
        match number(cell, name)? {
            mark if is_missing_mark(mark) => Ok(None),
            value if (0.0..1e9).contains(&value) => Ok(Some(unit.convert(value, DAY_S))),
            _ => Err(format!("{name} is {}, and must be from 0 to 1e9", excerpt(cell))),
        }
    }

    /// Such as `height_m from Height (cm)`, unless the column is in our unit.
    pub fn conversion(&self, table: &Table) -> Option<String> {
        let heading = &table.headings[self.index];
        let source = excerpt(format!("{} {}", heading.text, heading.unit_below).trim_end());
        matches!(self.cells, Cells::Amounts(unit) if unit != Unit::OURS)
            .then(|| format!("{} from {source}", self.declared.name))
    }
}

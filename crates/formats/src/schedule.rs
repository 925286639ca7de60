//! A user's table of the irrigation and fertiliser that a field was given.

use std::{collections::BTreeSet, path::Path};

use chrono::NaiveDate;
use crownshy_base::{
    Files,
    error::{Error, Result, excerpt},
};

use crate::{
    decoding,
    delimited::{Row, check_comma, is_blank, is_missing_mark, number},
    measurements::{Pick, is_group, is_statistic, labels, picks},
    table::{
        Heading, Names, Table, Vocabulary, listed, plain,
        timeline::{Hints, Timeline, part_of},
        units::{DAY_S, Dimension, Unit},
    },
};

const FILE_LIMIT_MIB: u64 = 16;

#[derive(Clone, Copy, PartialEq)]
enum Quantity {
    Water,
    Nitrogen,
    /// The mass of a fertiliser, of which a share is nitrogen.
    Product,
    NitrogenShare,
}

const FILLERS: &[&str] = &["applied", "application", "amount", "rate", "dose", "depth", "net", "total", "of"];

/// Each with its names, and the most that is given at once.
const QUANTITIES: [(Quantity, Dimension, Names, f64); 4] = [
    (
        Quantity::Water,
        Dimension::Rain,
        &[("irrigation water irrigationwater irrig irr", ""), ("irval", "mm")],
        1000.0,
    ),
    (
        Quantity::Nitrogen,
        Dimension::MassPerArea,
        &[("nitrogen n fertilisern fertilizern nfertiliser nfertilizer fertn nfert", ""), ("famn", "kg/ha")],
        200.0,
    ),
    (Quantity::Product, Dimension::MassPerArea, &[("fertiliser fertilizer fert product", "")], 2000.0),
    (
        Quantity::NitrogenShare,
        Dimension::Share,
        &[("ncontent nitrogencontent nshare nitrogenshare", "")],
        1.0,
    ),
];

/// What one row gives.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Entry {
    pub line: usize,
    pub date: NaiveDate,
    pub water_mm: f64,
    pub nitrogen_g_m2: f64,
}

struct Column {
    quantity: Quantity,
    index: usize,
    /// `None` if only its cells state one.
    unit: Option<Unit>,
}

fn vocabulary() -> Vocabulary<Quantity> {
    Vocabulary::new(FILLERS, QUANTITIES.into_iter().map(|own| (own.0, own.1, own.2)))
}

/// A heading such as `Amount (mm)`, `Rate (kg N/ha)` or `N (%)` is known by its unit.
fn quantity_of(names: &Vocabulary<Quantity>, heading: &Heading) -> Option<(Quantity, Vec<String>)> {
    let (name, stated) = (plain(&heading.name_and_unit().0), heading.stated_units());
    let (named, units) = match names.meaning(heading) {
        Some(mut meaning) => {
            meaning
                .stated_units
                .extend(Some(meaning.implied_unit.to_owned()).filter(|unit| !unit.is_empty()));
            (Some(meaning.quantity), meaning.stated_units)
        }
        None if name == "npercent" || name == "percentn" => (Some(Quantity::Nitrogen), vec!["%".to_owned()]),
        None if FILLERS.contains(&name.as_str()) => (None, stated),
        None if name == "mm" => (None, vec![name.clone()]),
        None => return None,
    };
    let is_in = |dimension| units.first().is_some_and(|unit| Unit::parse(unit, dimension).is_some());
    let says_nitrogen =
        units.first().is_some_and(|unit| plain(unit).contains('n') && !plain(unit).contains("ton"));
    let quantity = match named {
        Some(Quantity::Nitrogen) if is_in(Dimension::Share) => Quantity::NitrogenShare,
        Some(Quantity::Product) | None if is_in(Dimension::MassPerArea) && says_nitrogen => {
            Quantity::Nitrogen
        }
        None if is_in(Dimension::MassPerArea) => Quantity::Product,
        None if is_in(Dimension::Rain) => Quantity::Water,
        named => named?,
    };
    Some((quantity, units))
}

impl Column {
    fn declared(quantity: Quantity) -> (Dimension, f64) {
        let (_, dimension, _, most) = QUANTITIES[quantity as usize];
        (dimension, most)
    }

    fn all(names: &Vocabulary<Quantity>, table: &Table) -> Result<Vec<Self>, String> {
        let mut columns = Vec::<Self>::new();
        for (index, heading) in table.headings.iter().enumerate() {
            let Some((quantity, units)) = quantity_of(names, heading) else { continue };
            let has_numbers = table.rows.iter().any(|row| {
                row.cell(index)
                    .trim_start_matches(['-', '+', '.', ','])
                    .starts_with(|c: char| c.is_ascii_digit())
            });
            // A column of products' names holds no amounts, though `10-34-0` starts as one.
            if quantity == Quantity::Product && units.is_empty() || !has_numbers {
                continue;
            }
            let (name, dimension) = (excerpt(&heading.text), Self::declared(quantity).0);
            let unit = units.first().map(|unit| {
                Unit::parse(unit, dimension).ok_or_else(|| {
                    let known = dimension.examples().split(", so ").next().unwrap_or_default();
                    format!(
                        "{name} is in {}, a unit that cannot be converted; it may be in {known}",
                        excerpt(unit)
                    )
                })
            });
            if let Some(other) = columns.iter().find(|other| other.quantity == quantity) {
                let other = excerpt(&table.headings[other.index].text);
                return Err(format!("{other} and {name} give the same thing; keep one"));
            }
            columns.push(Self { quantity, index, unit: unit.transpose()? });
        }
        let has = |quantity| columns.iter().any(|column| column.quantity == quantity);
        if columns.len() > 1 && columns.iter().any(|column| table.headings[column.index].is_called("depth")) {
            return Err(
                "the depth may be the water's or the fertiliser's; head it as `Irrigation`, or take it out"
                    .to_owned(),
            );
        } else if has(Quantity::Nitrogen) {
            columns.retain(|column| [Quantity::Water, Quantity::Nitrogen].contains(&column.quantity));
        } else if has(Quantity::Product) != has(Quantity::NitrogenShare) {
            return Err("a fertiliser's mass does not tell its nitrogen, nor does its content alone; head the nitrogen as `N (kg/ha)`, \
                        or give both `Fertiliser (kg/ha)` and `N (%)`".to_owned());
        }
        Ok(columns)
    }

    fn value(&self, table: &Table, row: &Row) -> Result<Option<f64>, String> {
        let (whole, name) = (row.cell(self.index), excerpt(&table.headings[self.index].text));
        // To pass it over would be to take an unknown amount for none.
        if whole.starts_with('#') {
            return Err(format!(
                "{name} is {}, a spreadsheet's error; give the amount, or 0",
                excerpt(whole)
            ));
        } else if is_blank(whole) {
            return Ok(None);
        }
        let (dimension, most) = Self::declared(self.quantity);
        let (cell, unit) = self.unit.unwrap_or(Unit::OURS).or_own(whole, dimension);
        if self.unit.is_none() && cell == whole {
            return Err(format!("{name} has no unit; state it in brackets after the name"));
        }
        check_comma(cell, &name, most / unit.convert(1.0, DAY_S))?;
        match number(cell, &name)? {
            mark if is_missing_mark(mark) => Ok(None),
            value if (0.0..=most).contains(&unit.convert(value, DAY_S)) => {
                Ok(Some(unit.convert(value, DAY_S)))
            }
            _ => Err(format!("{name} is {}, which no field is given; check its unit", excerpt(cell))),
        }
    }
}

fn entry(table: &Table, columns: &[Column], (date, row): (NaiveDate, &Row)) -> Result<Entry, String> {
    table.check_width(row)?;
    let mut values = [None; QUANTITIES.len()];
    for column in columns {
        values[column.quantity as usize] = column.value(table, row)?;
    }
    let [water_mm, nitrogen_g_m2, product_g_m2, nitrogen_share] = values;
    let of_product_g_m2 = match (product_g_m2, nitrogen_share) {
        (Some(1e-9..), None) => {
            return Err("the row has a fertiliser, and not its share of nitrogen".to_owned());
        }
        (mass_g_m2, share) => mass_g_m2.unwrap_or(0.0) * share.unwrap_or(0.0),
    };
    let nitrogen_g_m2 = nitrogen_g_m2.unwrap_or(of_product_g_m2);
    Ok(Entry { line: row.line, date, water_mm: water_mm.unwrap_or(0.0), nitrogen_g_m2 })
}

/// What several treatments or plots were given must not be added up.
fn check_one_treatment(table: &Table, timeline: &Timeline, kept: &[usize]) -> Result<()> {
    for (index, heading) in table.headings.iter().enumerate().filter(|column| is_group(column.1)) {
        let all = labels(timeline, index);
        let own = BTreeSet::from_iter(kept.iter().map(|&row| all[row].as_str()));
        if let (2.., Some(first)) = (own.len(), own.first()) {
            let (column, first) = (excerpt(&heading.text), excerpt(first));
            return Err(table.refuse(format!(
                "the column {column} parts the rows into {}; pick one with `only: [\"{column}={first}\"]`",
                listed(own)
            )));
        }
    }
    Ok(())
}

/// The entries of all its tables, and warnings about what was passed over. Days after sowing count from `sowing`.
pub fn read(
    files: &dyn Files,
    path: &Path,
    sowing: NaiveDate,
    only: &[Pick],
) -> Result<(Vec<Entry>, Vec<String>)> {
    let (names, sowing) = (vocabulary(), Some(sowing));
    let hints = Hints { sowing, planting: sowing, near: sowing, ..Hints::default() };
    let is_amount = |heading: &Heading| quantity_of(&names, heading).is_some();
    let score = |cells: &[&str]| {
        let headings = || cells.iter().map(|cell| Heading::new(cell));
        headings().filter(is_amount).count().min(QUANTITIES.len())
            + usize::from(headings().any(|heading| part_of(&heading).is_some()))
    };
    let tables = Table::all(path, &decoding::read_bytes(files, path, FILE_LIMIT_MIB)?, &score)?;
    let is_usable = |table: &&Table| Timeline::is_in(table, &hints) && table.headings.iter().any(is_amount);
    let (chosen, for_rows) =
        picks::choose_tables(path, &Vec::from_iter(tables.iter().filter(is_usable)), only)?;

    let (mut entries, mut warnings, mut sources) = (Vec::<Entry>::new(), Vec::new(), [None, None]);
    for (label, table) in &chosen {
        let columns = Column::all(&names, table).map_err(|problem| table.refuse(problem))?;
        let timeline = Timeline::of(table, &hints)?;
        let has_amount =
            |row: &Row| columns.iter().any(|own| own.value(table, row).is_ok_and(|value| value.is_some()));
        let is_sum = |row: &Row| row.cells().any(is_statistic);
        if let Some(row) = timeline.undated.iter().find(|row| has_amount(row) && !is_sum(row)) {
            return Err(Error::at_line(&table.path, row.line, "the row has an amount and no date"));
        }
        let (kept, first) = (picks::choose_rows(table, &timeline, &for_rows)?, entries.len());
        check_one_treatment(table, &timeline, &kept)?;
        for (time, row) in kept.into_iter().map(|index| timeline.dated[index]) {
            let own = entry(table, &columns, (time.date(), row));
            entries.push(own.map_err(|problem| Error::at_line(&table.path, row.line, problem))?);
        }
        let amounts: [fn(&Entry) -> f64; 2] = [|own| own.water_mm, |own| own.nitrogen_g_m2];
        for (amount, source) in amounts.into_iter().zip(&mut sources) {
            let dates = || entries[first..].iter().filter(|own| amount(own) > 0.0).map(|own| own.date);
            let Some((from, to)) = dates().min().zip(dates().max()) else { continue };
            if let Some((other, ..)) =
                source.replace((label, from, to)).filter(|other| other.1 <= to && from <= other.2)
            {
                return Err(table.refuse(format!(
                    "two tables give the same thing over the same days, and may be two treatments; pick one with `only: [\"{}\"]`",
                    excerpt(other)
                )));
            }
        }
        let is_unread = |&(index, heading): &(usize, &Heading)| {
            !timeline.indices.contains(&index)
                && !is_group(heading)
                && !is_amount(heading)
                && table.rows.iter().any(|row| number(row.cell(index), "").is_ok())
        };
        let unread = listed(table.headings.iter().enumerate().filter(is_unread).map(|own| &*own.1.text));
        warnings.extend(
            (!unread.is_empty()).then(|| format!("{}: the run takes no account of {unread}", path.display())),
        );
    }
    let has_rows = !entries.is_empty();
    entries.retain(|own| own.water_mm + own.nitrogen_g_m2 > 0.0);
    let has_amounts = |table: &&Table| Column::all(&names, table).is_ok_and(|columns| !columns.is_empty());
    if !has_rows || !chosen.iter().map(|own| own.1).any(|table| has_amounts(&table)) {
        let picked = if only.is_empty() { "" } else { " that was picked" };
        return Err(tables[0].refuse(format!(
            "no row{picked} has a date, and an amount under a heading such as `Irrigation (mm)` or `N (kg/ha)`; the table has {}",
            tables[0].names()
        )));
    }
    Ok((entries, warnings))
}

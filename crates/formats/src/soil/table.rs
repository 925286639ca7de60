//! A table with a row for each layer, in a text file or a workbook.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
};

use crownshy_base::error::{Error, Result, excerpt};

use super::{
    BOTTOM, CARBON, CARBON_IN_ORGANIC_MATTER, CLAY, FIELD_CAPACITY, MISSING, Profile, REQUIRED, Row, SAND,
    SATURATION, choose,
    columns::{Meaning, Measure, ORGANIC_MATTER, THICKNESS, TOP},
};
use crate::{
    delimited,
    delimited::{check_comma, is_blank, number},
    table::{Heading, Table, listed},
};

/// The headings of a column that tells profiles apart, in order of preference.
const IDS: [&str; 7] = ["profile", "profile id", "pedon", "soil id", "soil name", "soil", "site"];
/// Columns of numbers that are only labels.
const LABELS: [&str; 6] = ["layer", "horizon", "no", "number", "id", "sample"];
/// Layers that are this close meet.
const GAP_M: f64 = 0.011;

fn score(cells: &[&str]) -> usize {
    let meanings = cells.iter().filter_map(|cell| Meaning::of(&Heading::new(cell)));
    BTreeSet::from_iter(meanings.map(|meaning| meaning.field)).len()
}

fn required(has: impl Fn(&str) -> bool) -> &'static [&'static str] {
    if has(SAND) && has(CLAY) { &[BOTTOM, SAND, CLAY] } else { &REQUIRED }
}

/// The index of the column for each value that has one.
type Columns = BTreeMap<&'static str, (usize, Meaning)>;

fn columns(table: &Table) -> Result<Columns> {
    let mut columns = Columns::new();
    for (index, heading) in table.headings.iter().enumerate() {
        let Some(meaning) = Meaning::of(heading) else { continue };
        match columns.get(meaning.field) {
            Some((_, other)) if other.rank == meaning.rank => {
                return Err(
                    table.refuse(format!("two columns are named {}; keep one", excerpt(&heading.text)))
                );
            }
            Some((_, other)) if other.rank < meaning.rank => {}
            _ => _ = columns.insert(meaning.field, (index, meaning)),
        }
    }
    for (better, spare) in [(CARBON, ORGANIC_MATTER), (BOTTOM, THICKNESS)] {
        if columns.contains_key(better) {
            columns.remove(spare);
        }
    }
    if REQUIRED[1..].iter().all(|field| columns.contains_key(field)) {
        columns.retain(|field, _| ![SAND, CLAY].contains(field));
    }
    let is_there =
        |field: &&str| columns.contains_key(field) || *field == BOTTOM && columns.contains_key(THICKNESS);
    match required(|field| columns.contains_key(field)).iter().copied().find(|field| !is_there(field)) {
        Some(field) => Err(table.refuse(format!(
            "no column gives {field}. A soil is a DSSAT .SOL file, or a table with a row for each layer and the columns {}, or with sand and clay for the last three. This has {}",
            REQUIRED.join(", "),
            table.names()
        ))),
        None => Ok(columns),
    }
}

/// A cell's numbers, and any unit after them: `0-15 cm`, or `27%`.
pub(crate) fn split_unit(cell: &str) -> (&str, &str) {
    let end = cell.rfind(|c: char| c.is_ascii_digit()).map_or(cell.len(), |last| last + 1);
    match cell[end..].trim() {
        "." => (cell, ""),
        unit => (&cell[..end], unit),
    }
}

/// The top, if the text is a span of depths, and the rest.
pub(crate) fn split_span(text: &str) -> (Option<&str>, &str) {
    let span = ["-", "–", "—", " to "].iter().find_map(|dash| text.split_once(dash));
    match span.filter(|(top, _)| number(top.trim(), "").is_ok()) {
        Some((top, bottom)) => (Some(top.trim()), bottom.trim()),
        None => (None, text),
    }
}

/// The unit that a column with this largest value is likely to be in, and whether another could be meant.
fn likely_unit(measure: Measure, largest: f64) -> Option<(&'static str, bool)> {
    match (measure, largest) {
        (Measure::Depth, ..=4.0) => Some(("m", false)),
        (Measure::Depth, 10.0..=300.0) => Some(("cm", true)),
        (Measure::Water | Measure::Share, ..=1.0) => Some(("fraction", false)),
        (Measure::Water, 2.0..=100.0) | (Measure::Content, _) => Some(("%", true)),
        (Measure::Density, ..=3.0) => Some(("g/cm3", false)),
        (Measure::Density, 300.0..) => Some(("kg/m3", false)),
        _ => None,
    }
}

/// The rows of one table that belong to the profile.
struct Part<'a> {
    table: &'a Table,
    columns: &'a Columns,
    rows: Vec<&'a delimited::Row>,
}

impl Part<'_> {
    /// How many of a column's unit make one of ours, for its cells that state none.
    fn per_unit(&self, field: &str, warnings: &mut Vec<String>) -> Result<f64, String> {
        let (index, meaning) = &self.columns[field];
        let (name, measure) = (excerpt(&self.table.headings[*index].text), meaning.measure);
        let largest = |index: usize| {
            let bare =
                self.rows.iter().map(|row| split_unit(row.cell(index))).filter(|cell| cell.1.is_empty());
            bare.filter_map(|cell| number(split_span(cell.0).1, "").ok()).reduce(f64::max)
        };
        let Some(own_largest) = largest(*index).filter(|&largest| largest > MISSING) else { return Ok(1.0) };
        if let Some(per_unit) = meaning.per_unit(&name)? {
            // A spreadsheet shows 27% and holds 0.27.
            if [FIELD_CAPACITY, SATURATION].contains(&field) && per_unit > 1.0 && own_largest < 1.0 {
                return Err(format!("{name} holds fractions such as {own_largest}; give it the unit m3/m3"));
            }
            return Ok(per_unit);
        }
        // The first layer's top is 0 in any unit.
        if field == TOP && self.columns.contains_key(BOTTOM) {
            return self.per_unit(BOTTOM, &mut Vec::new());
        }
        let advice = format!("state it in brackets after the name: {}", measure.examples());
        let (unit, is_doubtful) =
            likely_unit(measure, own_largest).ok_or_else(|| format!("{name} has no unit; {advice}"))?;
        warnings.extend(is_doubtful.then(|| format!("{name} has no unit, and is read in {unit}; {advice}")));
        Ok(measure.per_unit(unit).unwrap_or(1.0))
    }

    fn add_to(&self, profile: &mut Profile) -> Result<()> {
        let Self { table, columns, rows } = self;
        let mut layers = Vec::from_iter(rows.iter().map(|row| Row { line: row.line, ..Row::default() }));
        for (&field, (index, Meaning { measure, .. })) in *columns {
            let name = excerpt(&table.headings[*index].text);
            let usual =
                self.per_unit(field, &mut profile.warnings).map_err(|problem| table.refuse(problem))?;
            for (row, layer) in rows.iter().zip(&mut layers).filter(|row| !is_blank(row.0.cell(*index))) {
                let refuse = |problem: String| Error::at_line(&table.path, row.line, problem);
                let (numbers, unit) = split_unit(row.cell(*index));
                let (numbers, per_unit) =
                    measure.per_unit(unit).map_or((row.cell(*index), usual), |own| (numbers, own));
                let (top, own) = if field == BOTTOM { split_span(numbers) } else { (None, numbers) };
                for (field, text) in top.map(|top| (TOP, top)).into_iter().chain([(field, own)]) {
                    check_comma(text, &name, measure.most() * per_unit).map_err(refuse)?;
                    let value = number(text, &name).map_err(refuse)?;
                    layer.values.extend((value > MISSING).then(|| (field, rounded(value / per_unit))));
                }
            }
            profile.headings.insert(field, name);
        }
        profile.layers.extend(layers);

        let is_unread = |(index, heading): &(usize, &Heading)| {
            !heading.text.is_empty()
                && columns.values().all(|column| column.0 != *index)
                && !LABELS.iter().chain(&IDS).any(|label| heading.is_called(label))
                && rows.iter().any(|row| number(row.cell(*index), "").is_ok())
        };
        let unread =
            listed(table.headings.iter().enumerate().filter(is_unread).map(|column| &*column.1.text));
        profile
            .warnings
            .extend((!unread.is_empty()).then(|| format!("the run takes no account of {unread}")));
        Ok(())
    }
}

/// So that 12.3% is the very number that 0.123 is.
fn rounded(value: f64) -> f64 {
    (value * 1e12).round() / 1e12
}

/// Each row that is a layer, with the id of its profile: that of its column, or else its sheet's name.
fn layers<'a>(table: &'a Table, columns: &Columns) -> Result<Vec<(&'a str, &'a delimited::Row)>> {
    let id_index = IDS.iter().find_map(|name| table.index_of(name));
    let (mut id, mut layers) = (table.sheet.as_deref().unwrap_or_default(), Vec::new());
    for row in &table.rows {
        let mut cells = columns.values().map(|column| row.cell(column.0));
        let has_digits = |cell: &str| cell.starts_with(|c: char| c.is_ascii_digit() || c == '.');
        // Any other row is a note.
        if cells.any(has_digits) {
            table.check_width(row).map_err(|problem| Error::at_line(&table.path, row.line, problem))?;
            // Merged cells name a profile only in its first row.
            id = id_index.map(|index| row.cell(index)).filter(|own| !own.is_empty()).unwrap_or(id);
            layers.push((id, row));
        }
    }
    Ok(layers)
}

/// Puts the layers in order, with each value under the name that a scene has for it.
fn stack(path: &Path, profile: &mut Profile) -> Result<()> {
    let order = |row: &Row| row.values.get(BOTTOM).or(row.values.get(TOP)).copied().unwrap_or_default();
    profile.layers.sort_by(|a, b| order(a).total_cmp(&order(b)));
    for (spare, field) in [(THICKNESS, BOTTOM), (ORGANIC_MATTER, CARBON)] {
        if let Some(heading) = profile.headings.remove(spare) {
            profile.headings.insert(field, heading);
        }
    }
    let (required, mut above_m) = (required(|field| profile.headings.contains_key(field)), 0.0);
    for Row { line, values } in &mut profile.layers {
        if let Some(thickness_m) = values.remove(THICKNESS) {
            values.insert(BOTTOM, rounded(above_m + thickness_m));
        }
        if let Some(percent) = values.remove(ORGANIC_MATTER) {
            values.insert(CARBON, rounded(CARBON_IN_ORGANIC_MATTER * percent));
        }
        if let Some(field) = required.iter().find(|field| !values.contains_key(*field)) {
            let problem = format!("the layer has no number for {}", profile.headings[field]);
            return Err(Error::at_line(path, *line, problem));
        }
        if let Some(top_m) = values.remove(TOP).filter(|top_m| (top_m - above_m).abs() > GAP_M) {
            let problem = format!("the layer starts at {top_m} m, but those above it end at {above_m} m");
            return Err(Error::at_line(path, *line, problem));
        }
        above_m = values[BOTTOM];
    }
    Ok(())
}

pub(super) fn read(path: &Path, bytes: &[u8], wanted: Option<&str>) -> Result<Profile> {
    let mut tables = Table::all(path, bytes, &score)?;
    // Beside the layers, a workbook may have a sheet of notes or of weather.
    let known = |table: &Table| {
        let fields = table.headings.iter().filter_map(|heading| Some(Meaning::of(heading)?.field));
        let fields = BTreeSet::from_iter(fields);
        let waters = REQUIRED[1..].iter().filter(|field| fields.contains(*field)).count();
        (waters, waters < 3 && fields.contains(SAND) && fields.contains(CLAY))
    };
    let most = tables.iter().map(known).max();
    tables.retain(|table| Some(known(table)) == most);
    let columns = tables.iter().map(columns).collect::<Result<Vec<_>>>()?;
    let rows = tables.iter().zip(&columns).map(|(table, columns)| layers(table, columns));
    let rows = rows.collect::<Result<Vec<_>>>()?;
    if rows.iter().all(Vec::is_empty) {
        return Err(tables[0].refuse("no row of numbers follows the header"));
    }
    let id = choose(path, rows.iter().flatten().map(|row| row.0), wanted)?;

    let mut profile = Profile::default();
    for ((table, columns), rows) in tables.iter().zip(&columns).zip(&rows) {
        let rows = Vec::from_iter(rows.iter().filter(|row| row.0.eq_ignore_ascii_case(id)).map(|row| row.1));
        if !rows.is_empty() {
            Part { table, columns, rows }.add_to(&mut profile)?;
        }
    }
    stack(path, &mut profile).map(|()| profile)
}

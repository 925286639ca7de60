//! What each column of a table of cases holds, and its cells as values of a scene.

use crownshy_base::error::excerpt;
use crownshy_config::{Scene, schema::Value};
use crownshy_formats::{
    delimited,
    delimited::{Row, number},
    table::{
        Heading, Table, plain,
        timeline::{Hints, Spelling},
    },
};

/// The headings of a column that only names the cases.
const LABELS: &str =
    "case name id label scenario genotype cultivar variety hybrid accession line entry treatment trt";
const NOTES: &str = "note notes remark remarks comment comments description";
/// What R, pandas and people call the column that they put first, to number the rows.
const ROW_NUMBERS: [&str; 7] = ["", "unnamed0", "x", "1", "index", "row", "no"];
/// A cell that ends in one of these is a file, even if it starts like a field.
const EXTENSIONS: &str = "csv txt dat xlsx met wth epw sol ron obj";
const IN_SPECIES: &str = "plantings.0.parameters.";

fn is_among(names: &str, text: &str) -> bool {
    names.split(' ').any(|name| name == text)
}

/// A heading as a path in the scene, if it is one there or in the first planting's species.
fn full_path(scene: &Scene, heading: &str) -> Option<String> {
    let spelt = |text: &str| {
        let words =
            text.split(|c: char| c.is_whitespace() || "#()[]".contains(c)).filter(|word| !word.is_empty());
        Vec::from_iter(words).join("_").to_lowercase().replace("_*", "*")
    };
    // `CO2 (ppm)` and `co2_ppm (ppm)` are both `co2_ppm`.
    let heading = Heading::new(heading);
    let (name, unit) = heading.name_and_unit();
    let path = spelt(if ends_in_unit(&name, unit) { &name } else { &heading.text });
    let first_step = path.split(['.', '*']).next()?;
    let is_under = |prefix: &&str| scene.value_at(&format!("{prefix}{first_step}")).is_some();
    let is_file = path.rsplit_once('.').is_some_and(|(_, last)| is_among(EXTENSIONS, last));
    ["", IN_SPECIES].into_iter().find(is_under).filter(|_| !is_file).map(|prefix| format!("{prefix}{path}"))
}

fn ends_in_unit(name: &str, unit: &str) -> bool {
    let unit = if unit.trim() == "°" { "deg".to_owned() } else { plain(unit) };
    let ending = |(at, _): (usize, &str)| plain(&name[at..]);
    !unit.is_empty() && name.match_indices(['_', ' ']).map(ending).any(|ending| ending == unit)
}

/// How many of the cells would head a column.
pub(super) fn score(scene: &Scene, cells: &[&str]) -> usize {
    cells.iter().filter(|cell| is_among(LABELS, &plain(cell)) || full_path(scene, cell).is_some()).count()
}

pub(super) fn has_fields(scene: &Scene, table: &Table) -> bool {
    table.headings.iter().any(|heading| full_path(scene, &heading.text).is_some())
}

pub(super) struct Field {
    pub index: usize,
    pub path: String,
    dates: Option<Spelling>,
    /// Whether the scene wants text there, so that `007` is a name.
    pub is_text: bool,
}

#[derive(Default)]
pub(super) struct Columns {
    /// The place and the title of each column that names the cases.
    pub labels: Vec<(usize, String)>,
    pub fields: Vec<Field>,
}

impl Columns {
    pub fn of(scene: &Scene, table: &Table) -> Result<Self, String> {
        let (mut columns, mut row_names) = (Self::default(), None);
        let hints = Hints { near: Some(scene.settings.sowing), ..Hints::default() };
        for (index, heading) in table.headings.iter().enumerate() {
            let name = plain(&heading.text);
            let mut cells = table.rows.iter().map(|row| row.cell(index)).filter(|cell| !cell.is_empty());
            if is_among(LABELS, &name) {
                columns.labels.push((index, name));
            } else if let Some(path) = full_path(scene, &heading.text) {
                let last = path.rsplit('.').next().unwrap_or_default();
                let is_date = is_among("sowing date measured_on", last);
                let is_text = match scene.value_at(&path).map(|setting| setting.value()) {
                    Some(Value::Optional { blank, .. }) => matches!(blank.value(), Value::Text(_)),
                    other => matches!(other, Some(Value::Text(_))),
                };
                let dates = is_date.then(|| Spelling::of(table, index, &hints));
                columns.fields.push(Field { index, path, dates, is_text });
            } else if index == 0 && ROW_NUMBERS.contains(&name.as_str()) && heading.text.is_ascii() {
                row_names = cells
                    .any(|cell| number(cell, "").is_err() && !cell.starts_with(['#', '!']))
                    .then_some(index);
            } else if !is_among(NOTES, &name) && (!heading.text.is_empty() || cells.next().is_some()) {
                return Err(format!(
                    "the column `{}` is no field of a scene or a species; one that names the cases is called `case` or `genotype`, and one to pass over `notes`",
                    excerpt(&heading.text)
                ));
            }
        }
        if columns.labels.is_empty() {
            columns.labels.extend(row_names.map(|index| (index, "case".to_owned())));
        }
        let mut titles = Vec::from_iter(columns.titles());
        titles.sort_unstable();
        match titles.windows(2).find(|pair| pair[0] == pair[1]) {
            Some(pair) => Err(format!("two columns are named {}; keep one", excerpt(pair[0]))),
            None => Ok(columns),
        }
    }

    pub fn titles(&self) -> impl Iterator<Item = &str> {
        let labels = self.labels.iter().map(|label| label.1.as_str());
        self.labels
            .is_empty()
            .then_some("case")
            .into_iter()
            .chain(labels)
            .chain(self.fields.iter().map(|field| &*field.path))
    }

    /// Whether a row only repeats the units that the paths end in. With no name, it may have only dashes.
    pub fn are_units(&self, row: &Row) -> bool {
        let stated = || self.fields.iter().filter(|field| !field.is_left_alone(row));
        (stated().next().is_some() || self.labels.first().is_some_and(|label| row.cell(label.0).is_empty()))
            && stated().all(|field| ends_in_unit(&field.path, row.cell(field.index)))
    }
}

impl Field {
    /// `None` is a value, and `#N/A` a formula that failed.
    pub fn is_left_alone(&self, row: &Row) -> bool {
        let cell = row.cell(self.index);
        delimited::is_blank(cell) && !cell.starts_with('#') && !cell.eq_ignore_ascii_case("none")
    }

    /// As a scene would spell it, and empty if it is left alone.
    pub fn value(&self, row: &Row) -> Result<String, String> {
        let cell = row.cell(self.index);
        if self.is_left_alone(row) {
            return Ok(String::new());
        }
        if let Some(dates) = self.dates.as_ref().filter(|_| cell != "None") {
            let date =
                dates.read(cell).map_err(|problem| format!("the date \"{}\" {problem}", excerpt(cell)));
            return Ok(date?.to_string());
        }
        // The maturity groups 00 and 000 are not 0.
        if self.is_text || cell.starts_with('0') && cell.bytes().all(|byte| byte.is_ascii_digit()) {
            return Ok(cell.to_owned());
        }
        let hundred = match &self.path {
            path if path.ends_with("percent") => Some(1.0),
            path => ["*", "share", "chance"].iter().any(|end| path.ends_with(end)).then_some(100.0),
        };
        let (digits, whole) = cell.strip_suffix('%').zip(hundred).unwrap_or((cell, 1.0));
        delimited::check_comma(digits, &self.path, f64::MAX)?;
        Ok(number(digits.trim_end(), "").map_or(cell.to_owned(), |number| (number / whole).to_string()))
    }
}

//! Which of a table's columns hold the weather, and in which units.

use crownshy_base::error::excerpt;

use super::{
    Variable, air, height,
    names::{AIRPORT_WIND, CUSTOMS, NAMES, OF_THE_AIR},
    preamble, readings,
};
use crate::{
    dates::Format,
    delimited::Row,
    table::{
        Heading, Meaning, Table, plain,
        timeline::{Part, part_of},
        units::{Dimension, Unit},
    },
};

pub(super) const IF_IN_ANOTHER_UNIT: &str =
    "; if the column is in another unit, say so in its heading or in the scene's `weather_columns`";
/// PCSE's unit of IRRAD, which its header settles.
const SUNLIGHT_OR_SUNSHINE: &str = "kjm2dayorhours";
/// No air on Earth has been colder.
const COLDEST_K: f64 = 180.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Content {
    Time(Part),
    Values(Variable),
}

/// A column as a scene describes it.
pub struct NamedColumn {
    pub(super) name: String,
    pub(super) content: Content,
    pub(super) unit: Option<String>,
}

impl NamedColumn {
    pub fn new(name: &str, content: Content, unit: Option<&str>) -> Result<Self, String> {
        let wanted = unit.and_then(|unit| match content {
            Content::Time(Part::Date) => {
                Format::parse(unit).is_none().then_some("a format such as dd/mm/yyyy")
            }
            Content::Time(_) => Some("no unit"),
            Content::Values(quantity) => {
                let unit = if quantity == Variable::Wind { &height::split(unit).0 } else { unit };
                Unit::parse(unit, quantity.dimension()).is_none().then(|| quantity.dimension().examples())
            }
        });
        match wanted {
            Some(wanted) => Err(format!("expected {wanted}, found {}", excerpt(unit.unwrap_or_default()))),
            None => Ok(Self { name: name.to_owned(), content, unit: unit.map(str::to_owned) }),
        }
    }
}

/// How to tell a scene about a column. `name` is the heading, if it is known.
pub(super) fn advice(name: Option<&str>, content: Content) -> String {
    let (holds, unit) = match content {
        Content::Time(_) => ("Date".to_owned(), "dd/mm/yyyy"),
        Content::Values(quantity) => (
            quantity.choice().to_owned(),
            quantity.dimension().examples().split(',').next().unwrap_or_default(),
        ),
    };
    format!("(name: {:?}, holds: {holds}, unit: \"{unit}\")", name.map_or("…".to_owned(), excerpt))
}

/// How many different things the cells would name as a header. All the parts of a date are one.
pub(super) fn score(cells: &[&str], named: &[NamedColumn]) -> usize {
    let mut found = Vec::new();
    for heading in cells.iter().filter(|cell| !cell.is_empty()).map(|cell| Heading::new(cell)) {
        let content =
            (named.iter().find(|column| heading.is_called(&column.name)).map(|column| column.content))
                .or_else(|| {
                    let quantity = NAMES.meaning(&heading)?.quantity;
                    (!quantity.is_estimated()).then_some(Content::Values(quantity))
                })
                .or_else(|| part_of(&heading).map(|part| Content::Time(part.0)))
                .map(|content| if let Content::Values(quantity) = content { Some(quantity) } else { None });
        found.extend(content.filter(|content| !found.contains(content)));
    }
    found.len()
}

enum Source {
    Index(usize),
    Constant(String),
}

pub(super) struct Column {
    pub name: String,
    source: Source,
    meaning: Meaning<Variable>,
    /// 0 if the scene names it, 1 if its heading does, 2 if it is empty, and 3 for a constant.
    standing: u8,
    /// Whether it is a temperature whose name leaves open what was measured, as a logger's `Temp_C` does.
    may_be_a_probe: bool,
    /// Of the wind, if anything tells it.
    pub height_m: Option<f64>,
}

impl Column {
    pub fn cell<'a>(&'a self, row: &'a Row) -> &'a str {
        match &self.source {
            // APSIM's comments may follow a value.
            Source::Index(index) => row.cell(*index).split('!').next().unwrap_or_default().trim_end(),
            Source::Constant(value) => value,
        }
    }

    /// `None` if nothing tells it.
    pub fn unit(&self) -> Result<Option<Unit>, String> {
        self.meaning
            .unit(&self.name, self.meaning.quantity.dimension())
            .map_err(|problem| self.with_advice(&problem))
    }

    pub fn known_unit(&self) -> Result<Unit, String> {
        self.unit()?.ok_or_else(|| self.without_unit())
    }

    pub fn without_unit(&self) -> String {
        self.with_advice(&format!("the file does not give the unit of {}", excerpt(&self.name)))
    }

    pub fn states_unit(&self) -> bool {
        !self.meaning.stated_units.is_empty()
    }

    pub fn with_advice(&self, problem: &str) -> String {
        let entry = advice(Some(&self.name), Content::Values(self.meaning.quantity));
        format!("{problem}. The scene can give the right unit: weather_columns: [{entry}]")
    }

    /// Of two probes, the more usual name is no more likely to be in the air.
    fn is_as_good_as(&self, other: &Self) -> bool {
        let is_probe = |column: &Self| {
            column.may_be_a_probe && column.meaning.quantity == Variable::Temperature && column.standing == 1
        };
        self.preference() == other.preference()
            || is_probe(self) && is_probe(other) && self.unit().is_ok_and(|unit| other.unit() == Ok(unit))
    }

    fn preference(&self) -> (bool, u8, bool, u32, usize, bool) {
        let unit = self.unit().ok().flatten();
        let off_cm =
            self.height_m.map_or(0, |height_m| ((height_m - air::WIND_HEIGHT_M).abs() * 100.0) as u32);
        (
            self.may_be_a_probe,
            self.standing,
            unit.is_none(),
            off_cm,
            self.meaning.rank,
            unit != Some(Unit::OURS),
        )
    }
}

pub(super) struct Columns(Vec<Column>);

impl Columns {
    pub fn of(table: &Table, named: &[NamedColumn]) -> Self {
        let spellings: Vec<String> = table.headings.iter().map(|heading| plain(&heading.text)).collect();
        let is_marked = |marks: &str| marks.split(' ').any(|mark| spellings.iter().any(|name| name == mark));
        let customary =
            || CUSTOMS.iter().filter(|custom| is_marked(custom.marks)).flat_map(|custom| custom.units);
        let has_sunshine = preamble::fact(table, "hassunshine").is_some_and(|truth| truth != 0.0);

        let column = |(index, heading): (usize, &Heading)| {
            let by_scene = named.iter().find(|column| table.index_of(&column.name) == Some(index));
            let (bare, mut height_m) = height::split_heading(heading);
            let content = by_scene.map(|column| column.content);
            let is_wind = content.or_else(|| Some(Content::Values(NAMES.meaning(&bare)?.quantity)))
                == Some(Content::Values(Variable::Wind));
            let (name, heading) = (&heading.text, if is_wind { &bare } else { heading });
            let mut meaning = match (content, NAMES.meaning(heading)) {
                (Some(Content::Time(_)), _) | (None, None) => return None,
                (Some(Content::Values(quantity)), Some(known)) if known.quantity == quantity => known,
                (Some(Content::Values(quantity)), _) => {
                    Meaning { quantity, rank: 0, stated_units: heading.stated_units(), implied_unit: "" }
                }
                (None, Some(known)) => known,
            };
            meaning.stated_units.retain(|unit| plain(unit) != SUNLIGHT_OR_SUNSHINE);
            if has_sunshine && spellings[index] == "irrad" && by_scene.is_none() {
                meaning = Meaning {
                    quantity: Variable::Sunshine,
                    stated_units: Vec::new(),
                    implied_unit: "h",
                    ..meaning
                };
            }
            if let Some((_, unit)) =
                customary().find(|custom| custom.0.split(' ').any(|own| own == spellings[index]))
            {
                meaning.implied_unit = unit;
            }
            match by_scene.and_then(|column| column.unit.clone()) {
                Some(unit) if is_wind => {
                    let (unit, stated_m) = height::split(&unit);
                    (meaning.stated_units, height_m) = (vec![unit], stated_m.or(height_m));
                }
                Some(unit) => meaning.stated_units = vec![unit],
                None if meaning.stated_units.is_empty() => {
                    meaning.stated_units.extend(preamble::unit_of(table, name, meaning.quantity.dimension()))
                }
                None => {}
            }
            let values = || table.rows.iter().filter_map(|row| readings::value(row.cell(index), "").ok());
            // agera5tools keeps AgERA5's names, and writes °C.
            if meaning.implied_unit == "K" && values().all(|value| value < COLDEST_K) {
                meaning.implied_unit = "°C";
            }
            let is_empty = || values().next().is_none();
            let may_be_a_probe = by_scene.is_none()
                && meaning.quantity.dimension() == Dimension::Temperature
                && !OF_THE_AIR.iter().any(|word| spellings[index].contains(word));
            let standing = if by_scene.is_some() { 0 } else { 1 + u8::from(is_empty()) };
            let height_m = is_wind.then(|| {
                height_m
                    .or_else(|| preamble::height_m(table, name))
                    .or_else(|| preamble::height_m(table, "wind"))
                    .or((spellings[index] == AIRPORT_WIND.0).then_some(AIRPORT_WIND.1))
            });
            Some(Column {
                height_m: height_m.flatten(),
                name: name.clone(),
                source: Source::Index(index),
                meaning,
                standing,
                may_be_a_probe,
            })
        };
        let constant = |(heading, value): (Heading, String)| {
            let is_apsims =
                ["mint", "maxt", "radn", "rain", "vp", "wind"].contains(&plain(&heading.text).as_str());
            let meaning = NAMES.meaning(&heading).filter(|_| is_apsims)?;
            Some(Column {
                name: heading.text,
                source: Source::Constant(value),
                meaning,
                standing: 3,
                may_be_a_probe: true,
                height_m: None,
            })
        };
        let columns = table.headings.iter().enumerate().filter_map(column);
        let mut columns: Vec<Column> =
            columns.chain(preamble::constants(table).filter_map(constant)).collect();
        columns.sort_by_cached_key(Column::preference);
        Self(columns)
    }

    pub fn has(&self, quantity: Variable) -> bool {
        self.0.iter().any(|column| column.meaning.quantity == quantity)
    }

    pub fn is_named(&self, quantity: Variable) -> bool {
        self.0.iter().any(|column| column.meaning.quantity == quantity && column.standing == 0)
    }

    /// The heading of the highest wind, which a user may take for the mean.
    pub fn strongest_wind(table: &Table) -> Option<&str> {
        let is_strongest = |heading: &&Heading| {
            let text = height::split(&heading.text).0.to_lowercase();
            let rest = Heading::new(&text.replace("maximum", "").replace("max", ""));
            text.contains("max")
                && NAMES.meaning(&rest).is_some_and(|meaning| meaning.quantity == Variable::Wind)
        };
        table.headings.iter().find(is_strongest).map(|heading| heading.text.as_str())
    }

    /// Whether the best column for one temperature is surely the air's, and that for the other is not.
    pub fn is_surer(&self, one: Variable, other: Variable) -> bool {
        let best = |quantity| self.0.iter().find(|column| column.meaning.quantity == quantity);
        best(one).zip(best(other)).is_some_and(|(one, other)| !one.may_be_a_probe && other.may_be_a_probe)
    }

    /// The best column for a quantity, unless two are as good.
    pub fn get(&self, quantity: Variable) -> Result<Option<&Column>, String> {
        let mut found = self.0.iter().filter(|column| column.meaning.quantity == quantity);
        match (found.next(), found.next()) {
            (Some(best), Some(next)) if best.is_as_good_as(next) => Err(format!(
                "two columns are named {} and {}, which mean the same; keep one, or choose it in the scene's `weather_columns`",
                excerpt(&best.name),
                excerpt(&next.name)
            )),
            (best, _) => Ok(best),
        }
    }

    /// Whether hours of sunshine serve better than the sunlight does, as when the scene names them.
    pub fn prefers_sunshine(&self) -> bool {
        let standing = |quantity| {
            self.0.iter().find(|column| column.meaning.quantity == quantity).map(|column| column.standing)
        };
        standing(Variable::Sunshine)
            .is_some_and(|sunshine| standing(Variable::Srad).is_none_or(|srad| sunshine < srad))
    }
}

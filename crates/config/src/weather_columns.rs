//! How a scene names the columns of a weather table.

use crownshy_formats::{
    table::timeline::Part,
    weather::{Content, NamedColumn, Variable},
};

use super::{
    schema::{About, Alternative, Mistake, Setting, Value, refuse_stray_content, settings},
    syntax::Node,
};

const TIMES: [(&str, Part, &str); 6] = [
    ("Date", Part::Date, "The date, perhaps with the time of day."),
    ("Time", Part::Time, "The time of day, or the hour."),
    ("Year", Part::Year, "The year, in full."),
    ("Month", Part::Month, "The month."),
    ("Day", Part::Day, "The day of the month."),
    ("DayOfYear", Part::DayOfYear, "The day of the year, from 1."),
];

settings! {
    struct WeatherColumn {
        /// The column's heading in the file.
        name: String = String::new(), required();
        /// What the column holds.
        holds: Holds = Holds::default(), required();
        /// Its unit, such as "°F" or "kWh/m2", or a date's format, such as "dd/mm/yyyy". It replaces the file's own.
        unit: Option<String> = None;
    }
}

/// A part of the time, or any variable of the weather.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Holds(Content);

impl Default for Holds {
    fn default() -> Self {
        Self(Content::Time(Part::Date))
    }
}

impl Holds {
    fn all() -> impl Iterator<Item = (About, Self)> {
        let times = TIMES.map(|(name, part, meaning)| (About::new(name, meaning), Self(Content::Time(part))));
        let of_variable =
            |&own: &Variable| (About::new(own.choice(), own.declared().meaning), Self(Content::Values(own)));
        times.into_iter().chain(Variable::ALL.iter().map(of_variable))
    }
}

impl Setting for Holds {
    fn read(&mut self, node: Node, _: &About) -> Result<(), Mistake> {
        let name = node.name().unwrap_or(node.text().trim_matches('"'));
        let found = Self::all().find(|option| option.0.name.eq_ignore_ascii_case(name));
        *self =
            found.ok_or_else(|| Mistake::unknown("choice", name, Self::all().map(|option| option.0.name)))?.1;
        refuse_stray_content(self, node)
    }

    fn value(&self) -> Value<'_> {
        let name = Self::all().find(|option| option.1 == *self).map_or("", |option| option.0.name);
        let options =
            Self::all().map(|(about, own)| Alternative { about, blank: Box::new(own), example: about.name });
        Value::Choice { name, content: None, options: options.collect() }
    }
}

impl WeatherColumn {
    pub(super) fn named(&self) -> Result<NamedColumn, Mistake> {
        NamedColumn::new(&self.name, self.holds.0, self.unit.as_deref())
            .map_err(|problem| Mistake::new(problem).under("unit"))
    }
}

//! Moving a scene to another year.

use std::ops::RangeInclusive;

use chrono::{Datelike, NaiveDate};
use crownshy_base::error::{Error, Result};
use crownshy_formats::weather::{Request, survey};

use super::{Scene, read_settings, weather};
use crate::{
    Document, Edit, SceneSettings,
    calendar::years_later,
    schema::{About, Setting},
    syntax::Node,
    to_ron,
};

/// Every date of a scene but `sowing`: the field at the top of the file, and the date's own in it or in its items.
const DATES: [(&str, &str); 5] = [
    ("soil", "measured_on"),
    ("irrigation", "date"),
    ("fertiliser", "date"),
    ("plantings", "sowing"),
    ("events", "date"),
];

fn year_edits(settings: &SceneSettings, document: &Document, year: i32) -> Vec<Edit> {
    let own_year = settings.sowing.year();
    let moved = |date| years_later(date, year - own_year);
    let others = DATES.iter().filter_map(|&(field, name)| {
        let stated = document.node(field)?;
        let new_text = |node: Node<'_>| {
            let mut date = None::<NaiveDate>;
            date.read(node, &About::NOTHING).ok()?;
            Some(to_ron(&moved(date?)))
        };
        let groups = stated.items().unwrap_or(vec![stated]);
        let nodes = groups.into_iter().filter_map(|group| group.child(name));
        document.with_parts(field, nodes.filter_map(|node| Some((node, new_text(node)?))))
    });
    let tables = settings.schedules.iter().enumerate().filter(|table| table.1.sown_in.is_none());
    let tables =
        tables.map(|(index, _)| Edit::new(&format!("schedules.{index}.sown_in"), &own_year.to_string()));
    [Edit::to("sowing", &moved(settings.sowing))].into_iter().chain(others).chain(tables).collect()
}

impl Scene {
    /// The edits that put its sowing in a year, and move every other date by as many years. 29 February may become the 28th.
    pub fn year_edits(&self, year: i32) -> Vec<Edit> {
        year_edits(&self.settings, &self.document, year)
    }

    /// Its text and settings after some edits, with no file read.
    fn drafted(&self, edits: &[Edit]) -> Result<(SceneSettings, Document)> {
        let mut document = Document::clone(&self.document);
        document.apply_all(edits)?;
        let settings =
            read_settings(document.root()?).map_err(|mistake| self.document.blame(mistake, edits))?;
        Ok((settings, document))
    }

    /// Edited, and then moved to a year. Its weather need cover only that one.
    pub fn in_year(&self, edits: &[Edit], year: i32) -> Result<Self> {
        let (settings, document) = self.drafted(edits)?;
        self.edited(&[edits, &year_edits(&settings, &document, year)].concat()).map_err(|error| match error {
            Error::Input { place, problem, .. } => Error::input(format!("the year {year}: {place}"), problem),
            other => other,
        })
    }

    /// The years of which its weather file has any day, after some edits. `None` without a file.
    pub fn recorded_years(&self, edits: &[Edit]) -> Result<Option<RangeInclusive<i32>>> {
        let (settings, document) = self.drafted(edits)?;
        let Some(path) = weather::file(&settings, &document) else { return Ok(None) };
        let columns =
            Vec::from_iter(settings.weather_columns.iter().filter_map(|column| column.named().ok()));
        let request = Request {
            first: settings.sowing,
            days: 1,
            latitude_deg: settings.site.latitude_deg,
            columns: &columns,
        };
        let days = survey(&*self.host.files, &path, &request)?.days;
        Ok(Some(days.start().year()..=days.end().year()))
    }
}

#[cfg(test)]
mod tests {
    use crownshy_base::{HeldFiles, Host};

    use super::*;
    use crate::{SceneSettings, schema::Value};

    fn date_fields(setting: &dyn Setting, path: &str, found: &mut Vec<String>) {
        match setting.value() {
            Value::Group(fields) => {
                for (about, field) in fields {
                    date_fields(field, format!("{path}.{}", about.name).trim_start_matches('.'), found);
                }
            }
            Value::Optional { blank, .. } | Value::List { blank, .. } => date_fields(&*blank, path, found),
            Value::Choice { options, .. } => {
                for option in options {
                    if let Value::Choice { content: Some(content), .. } = option.blank.value() {
                        date_fields(content, path, found);
                    }
                }
            }
            Value::Text(text) if text.parse::<NaiveDate>().is_ok() => found.push(path.to_owned()),
            _ => {}
        }
    }

    #[test]
    fn every_date_that_a_scene_can_state_is_listed() {
        let mut found = Vec::new();
        date_fields(&SceneSettings::default(), "", &mut found);
        assert_eq!(found[0], "sowing");
        assert_eq!(found[1..], DATES.map(|(field, name)| format!("{field}.{name}")));
    }

    #[test]
    fn all_dates_move_and_all_other_text_stays() {
        let text = |year: i32, leap_day: u32| {
            format!(
                r#"Scene(
    version: 1, sowing: "{year}-03-10", days: 40, site: (latitude_deg: 40),
    weather: Constant(tmin_c: 15, tmax_c: 25, srad_mj_m2: 15, rain_mm: 1),
    soil: Some((texture: Loam, measured_on: "{}-12-01")),
    irrigation: [(date: "{year}-02-{leap_day}", mm: 9)],
    fertiliser: [
        // Not "2024-01-01".
        (date: "{year}-03-10", nitrogen_g_m2: 5),
        (date: "{year}-04-01", nitrogen_g_m2: 5),
    ],
    plantings: [(species: "maize", layout: Single()), (species: "wheat", layout: Single(x_m: 1), sowing: "{year}-03-20")],
    events: [(day: 5, date: None, action: Harvest()), (date: "{year}-04-02", action: Harvest())],
)"#,
                year - 1
            )
        };
        for line_end in ["\n", "\r\n"] {
            let files = HeldFiles::new([("scene.ron", text(2024, 29).replace('\n', line_end))]);
            let scene = Scene::read(&Host::holding(files), Some("scene.ron".as_ref()), &[]).unwrap();
            for (year, leap_day) in [(1988, 29), (2031, 28)] {
                let moved = scene.edited(&scene.year_edits(year)).unwrap();
                assert_eq!(moved.text(), text(year, leap_day).replace('\n', line_end));
            }
        }
    }
}

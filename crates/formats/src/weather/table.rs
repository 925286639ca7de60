//! Weather as a table with named columns, by the day or more often, from any provider.

use std::{path::Path, rc::Rc};

use chrono::{Datelike, NaiveDate, NaiveDateTime, TimeDelta};
use crownshy_base::error::{Result, excerpt};
use crownshy_space::light::sun;

use super::{
    Record, Recording, Request,
    Variable::{self, DayLength, Srad, Sunshine, Temperature, Tmax, Tmin},
    columns::{self, Column, Columns, Content},
    optional_columns::{Context, OptionalColumns},
    preamble::{fact, mentions},
    readings::{self, Angstrom, DAY_S, Reading, Values},
};
use crate::{
    delimited::{Row, check_comma},
    table::{
        Table, plain,
        timeline::{Hints, Part, Timeline},
        units::{Dimension, Unit},
    },
};

/// Rows further apart would miss the day's lowest and highest temperatures.
const LONGEST_STEP_S: i64 = 3 * 3600;
/// Ångström's coefficients where none were measured, from FAO 56.
const USUAL_ANGSTROM: [f64; 2] = [0.25, 0.5];
/// The share of the light above the atmosphere that a record's brighter days can have.
const BRIGHT_DAY_CLEARNESS: std::ops::Range<f64> = 0.1..1.0;

/// All the file's complete tables, such as a sheet for each year. Daily ones go before hourly ones.
pub(super) fn read(path: &Path, bytes: &[u8], request: &Request) -> Result<Recording> {
    let tables = Table::all(path, bytes, &|cells| columns::score(cells, request.columns))?;
    let mut layouts = tables.iter().map(|table| Layout::of(table, request)).collect::<Vec<_>>();
    let standing = |layout: &Layout| {
        let absent = layout.absent_names().count() + layout.lacks(false).len();
        (absent, !layout.lacks(true).is_empty(), layout.table.rows.is_empty())
    };
    let best = layouts.iter().map(standing).min();
    layouts.retain(|layout| Some(standing(layout)) == best);

    let mut whole = Recording { is_table: true, ..Recording::default() };
    for layout in layouts {
        let part = layout.read()?;
        whole.records.extend(part.records);
        whole.warnings.extend(part.warnings);
        whole.is_recorded = whole.is_recorded.or(part.is_recorded);
        whole.latitude_deg = part.latitude_deg;
    }
    whole.warnings.dedup();
    Ok(whole)
}

pub(super) fn names_weather(path: &Path, bytes: &[u8]) -> bool {
    let tables = Table::all(path, bytes, &|cells| columns::score(cells, &[])).unwrap_or_default();
    let mut all = tables.iter().map(|table| Columns::of(table, &[]));
    all.any(|columns| {
        Variable::ALL.iter().any(|&own| own != DayLength && !own.is_estimated() && columns.has(own))
    })
}

struct Layout<'a> {
    table: &'a Table,
    request: &'a Request<'a>,
    columns: Columns,
    hints: Hints,
}

/// The usual time between rows, or a day if they are not more than one to a day.
fn step_s(timeline: &Timeline) -> i64 {
    let mut times: Vec<NaiveDateTime> = timeline.dated.iter().map(|row| row.0).collect();
    times.sort_unstable();
    times.dedup();
    let mut steps: Vec<i64> = times.windows(2).map(|pair| (pair[1] - pair[0]).num_seconds()).collect();
    steps.sort_unstable();
    steps.get(steps.len() / 2).copied().filter(|&step_s| step_s <= DAY_S / 2).unwrap_or(DAY_S)
}

impl<'a> Layout<'a> {
    fn of(table: &'a Table, request: &'a Request) -> Self {
        let named = request.columns.iter().filter_map(|column| match column.content {
            Content::Time(part) => {
                Some((part, table.index_of(&column.name)?, column.unit.clone().unwrap_or_default()))
            }
            Content::Values(_) => None,
        });
        let hints = Hints {
            named: named.collect(),
            // APSIM is Australian.
            is_day_first: table.index_of("mint").and(table.index_of("maxt")).is_some()
                && (table.index_of("radn").is_some() || mentions(table, "weather.met")),
            utc_offset_s: fact(table, "utc_offset_seconds").map_or(0, |offset_s| i64::from(offset_s as i32)),
            near: Some(request.first),
            ..Hints::default()
        };
        Self { table, request, columns: Columns::of(table, request.columns), hints }
    }

    fn absent_names(&self) -> impl Iterator<Item = &str> {
        let names = self.request.columns.iter().map(|column| column.name.as_str());
        names.filter(|name| self.table.index_of(name).is_none())
    }

    /// What no column holds, and names that would serve.
    fn lacks(&self, is_daily: bool) -> Vec<(Content, &'static str)> {
        let has = |quantity| self.columns.has(quantity);
        let has_air = !is_daily && has(Temperature);
        let needs = [
            (Timeline::is_in(self.table, &self.hints), Content::Time(Part::Date), "date (or year with doy)"),
            (has(Tmin) || has_air, Content::Values(Tmin), "tmin_c (or mint, T2M_MIN and the like)"),
            (has(Tmax) || has_air, Content::Values(Tmax), "tmax_c (or maxt, T2M_MAX and the like)"),
            (
                has(Srad) || has(Sunshine),
                Content::Values(Srad),
                "srad_mj_m2 (or radn, sunshine_h and the like)",
            ),
        ];
        needs.into_iter().filter(|need| !need.0).map(|need| (need.1, need.2)).collect()
    }

    fn check_complete(&self, is_daily: bool) -> Result<(), String> {
        let has = self.table.names();
        if let Some(name) = self.absent_names().next() {
            return Err(format!("`weather_columns` names {}, but the table has only {has}", excerpt(name)));
        }
        let (entries, names): (Vec<_>, Vec<_>) = self
            .lacks(is_daily)
            .into_iter()
            .map(|(content, names)| (columns::advice(None, content), names))
            .unzip();
        if names.is_empty() {
            return Ok(());
        }
        Err(format!(
            "no column is named {}. The table has {has}. The scene can name its columns and their units: weather_columns: [{}]",
            names.join(" or "),
            entries.join(", ")
        ))
    }

    fn read(&self) -> Result<Recording> {
        let timeline = Timeline::of(self.table, &self.hints)?;
        self.recording(&timeline).map_err(|problem| self.table.refuse(problem))
    }

    fn with_unit(&self, quantity: Variable) -> Result<Option<(&Column, Unit)>, String> {
        self.columns.get(quantity)?.map(|column| Ok((column, column.known_unit()?))).transpose()
    }

    /// A logger stamps the end of each interval, so that midnight's row belongs to the day before.
    fn is_loggers(&self) -> bool {
        mentions(self.table, "toa5")
            || self.table.index_of("timestamp").and(self.table.index_of("record")).is_some()
    }

    fn is_daymets(&self) -> bool {
        let has = |name: &str| self.table.headings.iter().any(|heading| plain(&heading.text) == name);
        self.columns.has(DayLength)
            || has("yday") && has("sradwm2")
            || has("yday") && mentions(self.table, "daymet")
    }

    fn recording(&self, timeline: &Timeline) -> Result<Recording, String> {
        let step_s = step_s(timeline);
        let is_daily = step_s == DAY_S;
        self.check_complete(is_daily)?;
        let has_extremes = self.columns.has(Tmin) && self.columns.has(Tmax);
        if DAY_S % step_s != 0 || (!is_daily && step_s > LONGEST_STEP_S && !has_extremes) {
            let minutes = step_s as f64 / 60.0;
            return Err(format!(
                "the rows are {minutes} minutes apart; they must part a day evenly, in steps of 3 hours or less"
            ));
        }
        let latitude_deg = fact(self.table, "latitude").or_else(|| fact(self.table, "lat"));
        let mut recording = Recording { latitude_deg, ..Recording::default() };
        let latitude_deg =
            latitude_deg.filter(|stated| stated.abs() <= 90.0).unwrap_or(self.request.latitude_deg);

        let extreme = |quantity| {
            // Readings of the air through the day go before the extremes of another probe.
            let is_anothers = !is_daily && self.columns.is_surer(Temperature, quantity);
            let column = self.with_unit(if self.columns.has(quantity) && !is_anothers {
                quantity
            } else {
                Temperature
            })?;
            column.ok_or_else(|| "no column holds the temperature".to_owned())
        };
        let (tmin, tmax) = (extreme(Tmin)?, extreme(Tmax)?);
        let is_sunshine = self.columns.prefers_sunshine();
        let light = self
            .columns
            .get(if is_sunshine { Sunshine } else { Srad })?
            .ok_or("no column holds the sunlight")?;
        // The unit that a name implies is that of a day's total.
        let light_unit = match is_sunshine {
            true => Some(light.known_unit()?),
            false => light.unit()?.filter(|_| is_daily || light.states_unit()),
        };
        let day_length = match light_unit.is_some_and(Unit::is_flux) && is_daily && self.is_daymets() {
            true => Some(self.with_unit(DayLength)?.ok_or(
                "Daymet's srad is the mean over the hours of daylight, so the table needs its column dayl too",
            )?),
            false => None,
        };
        let context = Context {
            table: self.table,
            columns: &self.columns,
            air_unit: tmin.1,
            is_loggers_days: is_daily && self.is_loggers(),
        };
        let optional = OptionalColumns::choose(&context, &mut recording.warnings);
        recording.is_recorded = optional.is_recorded();

        let values = |row: &Row| {
            self.table.check_width(row)?;
            let read = |(column, unit): (&Column, Unit), name: &str, duration_s: f64| {
                Ok::<_, String>(unit.convert(readings::value(column.cell(row), name)?, duration_s))
            };
            let air_c = |(column, unit): (&Column, Unit), name: &str| {
                let (cell, unit) = unit.or_own(column.cell(row), Dimension::Temperature);
                Ok::<_, String>(unit.convert(readings::value(cell, name)?, 0.0))
            };
            let (step, unit) = (step_s as f64, light_unit.unwrap_or(Unit::OURS));
            let lit_s = day_length
                .map_or(Ok(step), |column| read(column, "dayl", step).map(|hours| hours * 3600.0))?;
            check_comma(light.cell(row), "srad_mj_m2", Srad.declared().range[1] / unit.convert(1.0, lit_s))?;
            let sunlight =
                read((light, unit), if is_sunshine { "the sunshine" } else { "srad_mj_m2" }, lit_s)?;
            let is_checked_later = is_daily || is_sunshine || light_unit.is_none();
            let needed = [
                air_c(tmin, "tmin_c")?,
                air_c(tmax, "tmax_c")?,
                if is_checked_later { sunlight } else { readings::check_flux(sunlight, step_s)? },
            ];
            Ok(Values::new(needed, |variable| optional.read(variable, row, step)))
        };
        let ends_interval = self.is_loggers() || timeline.has_hour_24;
        let back = TimeDelta::milliseconds(if ends_interval { step_s * 500 } else { 0 });
        let readings = timeline.dated.iter().map(|&(time, row)| Reading {
            line: row.line,
            time: time - back,
            values: values(row),
        });
        let path = Rc::from(self.table.path.as_path());
        recording.records = match is_daily {
            true => readings.map(|day| Record::new(&path, day.line, day.time.date(), day.values)).collect(),
            false => readings::into_days(&path, readings.collect(), step_s),
        };

        if is_sunshine {
            let rule = self.angstrom(latitude_deg, &mut recording.warnings);
            convert_sunlight(&mut recording.records, |date, hours| rule.srad_mj_m2(date, hours));
        } else if light_unit.is_none() {
            let (name, unit) =
                only_possible_unit(&recording.records, latitude_deg, step_s).map_err(|doubt| {
                    light.with_advice(&format!(
                        "the file does not give the unit of {}, {doubt}",
                        excerpt(&light.name)
                    ))
                })?;
            recording.warnings.push(format!(
                "{} is read as {name}, the only unit that its values allow",
                excerpt(&light.name)
            ));
            convert_sunlight(&mut recording.records, |_, total| Ok(unit.convert(total, step_s as f64)));
        }
        if self.is_daymets() {
            fill_leap_years(&mut recording.records);
        }
        Ok(recording)
    }

    fn angstrom(&self, latitude_deg: f64, warnings: &mut Vec<String>) -> Angstrom {
        let stated = fact(self.table, "angstroma").zip(fact(self.table, "angstromb"));
        let [a, b] = stated.map_or(USUAL_ANGSTROM, |(a, b)| [a.abs(), b.abs()]);
        if stated.is_none() {
            warnings.push(format!("sunlight is estimated from the hours of sunshine, with Ångström's coefficients at {a} and {b}"));
        }
        Angstrom { latitude_deg, a, b }
    }
}

fn convert_sunlight(records: &mut [Record], convert: impl Fn(NaiveDate, f64) -> Result<f64, String>) {
    for record in records {
        let converted = |day: Values| Ok(day.with_sunlight(convert(record.date, day.srad_mj_m2)?));
        record.values = record.values.clone().and_then(converted);
    }
}

/// Of the units that NASA POWER uses, the one in which the sun could have given these totals.
fn only_possible_unit(
    records: &[Record],
    latitude_deg: f64,
    step_s: i64,
) -> Result<(&'static str, Unit), String> {
    let ratio = |record: &Record| {
        let most_mj_m2 = sun::above_atmosphere_mj_m2(latitude_deg, record.date.ordinal());
        Some(record.values.as_ref().ok()?.srad_mj_m2 / most_mj_m2).filter(|_| most_mj_m2 > 1.0)
    };
    let mut ratios: Vec<f64> = records.iter().filter_map(ratio).collect();
    ratios.sort_by(f64::total_cmp);
    let bright = ratios.get(ratios.len() * 9 / 10).copied().unwrap_or(0.0);
    let units = ["MJ/m2", "kWh/m2", "W/m2"]
        .into_iter()
        .filter_map(|name| Some((name, Unit::parse(name, Dimension::Sunlight)?)));
    let is_possible =
        |(_, unit): &(&str, Unit)| BRIGHT_DAY_CLEARNESS.contains(&unit.convert(bright, step_s as f64));
    match units.filter(is_possible).collect::<Vec<_>>()[..] {
        [only] => Ok(only),
        [(one, _), (other, _), ..] => Err(format!("which could be {one} or {other}")),
        [] => Err("and its values fit none that is usual".to_owned()),
    }
}

/// Daymet's years all have 365 days.
fn fill_leap_years(records: &mut Vec<Record>) {
    let is_day = |record: &&Record, day| record.date.leap_year() && record.date.ordinal() == day;
    let whole_years: Vec<i32> =
        records.iter().filter(|record| is_day(record, 366)).map(|record| record.date.year()).collect();
    let eves =
        records.iter().filter(|record| is_day(record, 365) && !whole_years.contains(&record.date.year()));
    let filled = |eve: &Record| Record {
        date: eve.date + TimeDelta::days(1),
        values: eve.values.clone().map(Values::repeated),
        filling: Some("is not in Daymet's calendar, and repeats 30 December without its rain"),
        ..eve.clone()
    };
    let added: Vec<Record> = eves.map(filled).collect();
    records.extend(added);
}

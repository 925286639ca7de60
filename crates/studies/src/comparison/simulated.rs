//! A run as its tables tell it, and its value for each kind of observation.

use std::{collections::BTreeMap, ops::RangeInclusive, path::Path};

use chrono::{Datelike, NaiveDate};
use crownshy_base::{Files, error::Result};
use crownshy_config::{Scene, as_written};
use crownshy_formats::{
    decoding,
    measurements::{COMMON_STAGES, FILE_LIMIT_MIB, Measurements, Place, Point, Scope},
};
use crownshy_sim::run::{
    outputs::daily_observables,
    results::{RANKS, SEASONS, SOIL},
};
use glam::DVec2;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::{Fit, fits};

/// A row of one of the run's tables, by the names of its columns.
type Cells = BTreeMap<String, String>;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Simulated {
    first: NaiveDate,
    /// For each of a day's variables, by day.
    days: Vec<Vec<Option<f32>>>,
    /// Each with the date on which it began.
    stages: Vec<(NaiveDate, String)>,
    seasons: Vec<Cells>,
    ranks: Vec<Cells>,
    /// The top and bottom of each of the soil's layers.
    layers_m: Vec<[f64; 2]>,
    /// By day, each layer's water and nitrogen.
    soil: Vec<Vec<(f32, Option<f32>)>>,
}

#[derive(Deserialize)]
struct StageRow {
    date: NaiveDate,
    stage: String,
}

#[derive(Deserialize)]
struct LayerRow {
    day: u32,
    top_m: f64,
    bottom_m: f64,
    water: f32,
    nitrogen_g_m2: Option<f32>,
}

/// A table that is missing, or not as it was written, has none. Only an observation of it can then miss it.
fn rows<Row: DeserializeOwned>(files: &dyn Files, path: &Path) -> Vec<Row> {
    let text = decoding::read_text(files, path, FILE_LIMIT_MIB).unwrap_or_default();
    csv::Reader::from_reader(text.as_bytes()).deserialize().collect::<Result<_, _>>().unwrap_or_default()
}

fn cell<T: std::str::FromStr>(row: &Cells, name: &str) -> Option<T> {
    row.get(name)?.parse().ok()
}

impl Simulated {
    /// The other tables lie beside the `daily` one, which is that of a `planting` or of the scene.
    pub fn read(files: &dyn Files, daily: &Path, planting: Option<usize>) -> Result<Self> {
        let read = Measurements::read(daily_observables(), files, daily)?;
        let (first, last) = read.span().into_inner();
        let by_day = |series: &Vec<(NaiveDate, f64)>| {
            let mut days =
                vec![None; if series.is_empty() { 0 } else { (last - first).num_days() as usize + 1 }];
            series
                .iter()
                .for_each(|&(date, value)| days[(date - first).num_days() as usize] = Some(value as f32));
            days
        };
        let of_planting = |name: &str| {
            let mut all: Vec<Cells> = rows(files, &daily.with_file_name(name));
            all.retain(|row| planting.is_none_or(|planting| cell(row, "planting") == Some(planting)));
            all
        };
        let mut stages =
            Vec::from_iter(rows(files, daily).into_iter().map(|row: StageRow| (row.date, row.stage)));
        stages.dedup_by(|later, earlier| later.1 == earlier.1);
        let layers: Vec<LayerRow> = rows(files, &daily.with_file_name(SOIL));
        let soil_days = || layers.chunk_by(|a, b| a.day == b.day);
        Ok(Self {
            first,
            days: read.series.iter().map(by_day).collect(),
            stages,
            seasons: of_planting(SEASONS),
            ranks: of_planting(RANKS),
            layers_m: soil_days().take(1).flatten().map(|layer| [layer.top_m, layer.bottom_m]).collect(),
            soil: soil_days()
                .map(|day| day.iter().map(|layer| (layer.water, layer.nitrogen_g_m2)).collect())
                .collect(),
        })
    }

    pub(super) fn span(&self) -> RangeInclusive<NaiveDate> {
        let days = self.days.iter().map(Vec::len).max().unwrap_or_default();
        self.first..=self.first + chrono::Days::new(days.saturating_sub(1) as u64)
    }

    /// The one in which the middle of the observations falls, or else the last that had a yield.
    fn season(&self, observed: &Measurements) -> Option<&Cells> {
        let dated = observed
            .series
            .iter()
            .flatten()
            .map(|point| point.0)
            .chain(observed.points.iter().filter_map(|point| point.date));
        let mut dates = Vec::from_iter(dated.filter(|date| self.span().contains(date)));
        dates.sort_unstable();
        let has_begun =
            |date| self.seasons.iter().rfind(|row| cell::<NaiveDate>(row, "sowing_date") <= Some(date));
        let has_yielded = || self.seasons.iter().rfind(|row| cell(row, "dry_yield_g_m2") > Some(0.0));
        dates.get(dates.len() / 2).copied().and_then(has_begun).or_else(has_yielded).or(self.seasons.last())
    }

    /// `None` if the run ends before it.
    fn stage_date(
        &self,
        stage: &str,
        season: &Cells,
        scene: Option<&Scene>,
    ) -> Result<Option<NaiveDate>, String> {
        if COMMON_STAGES.iter().any(|common| common.0 == stage) {
            return Ok(cell(season, &format!("{stage}_date")));
        }
        let crop = scene.and_then(|scene| scene.crops.get(cell::<usize>(season, "planting")?));
        let species = &crop.ok_or("the run's scene is needed to tell its stages")?.species;
        species.check_stage(stage)?;
        let mut stages = self.stages.iter().filter(|own| Some(own.0) >= cell(season, "sowing_date"));
        Ok(stages.find(|own| species.has_reached(&own.1, stage)).map(|own| own.0))
    }

    /// A day's water as a mean over two depths, or its nitrogen as a sum.
    fn between(
        &self,
        day: &[(f32, Option<f32>)],
        [top_m, bottom_m]: [f64; 2],
        is_water: bool,
    ) -> Option<f64> {
        let (mut sum, mut all_m) = (0.0, 0.0);
        for (&[own_top_m, own_bottom_m], &(water, nitrogen_g_m2)) in self.layers_m.iter().zip(day) {
            // A probe has a little thickness, so that one on a border reads the mean of both layers.
            let reach_m = if top_m == bottom_m && is_water { 1e-3 } else { 0.0 };
            let part_m = ((bottom_m + reach_m).min(own_bottom_m) - (top_m - reach_m).max(own_top_m)).max(0.0);
            all_m += part_m;
            sum += part_m
                * if is_water {
                    water.into()
                } else {
                    f64::from(nitrogen_g_m2?) / (own_bottom_m - own_top_m)
                };
        }
        (all_m > 0.0).then(|| if is_water { sum / all_m } else { sum })
    }

    /// The course of one variable at one place, or by rank, which `points` are all of. `remarks` gains what the user should know.
    fn course(
        &self,
        (name, scope, points): (&str, Scope, &[&Point]),
        (season, scene): (Option<&Cells>, Option<&Scene>),
        remarks: &mut Vec<String>,
    ) -> Result<Vec<DVec2>, String> {
        let lacks = |table: &str| format!("the run has no {name} in {table}");
        let course: Vec<DVec2> = match &points[0].place {
            Place::DepthsMm(ends_mm) => {
                let ends_m = ends_mm.map(|end_mm| f64::from(end_mm) / 1e3);
                let value = |(day, layers): (u32, &Vec<_>)| {
                    Some(DVec2::new(day.into(), self.between(layers, ends_m, name == "water")?))
                };
                return (1..)
                    .zip(&self.soil)
                    .map(value)
                    .collect::<Option<Vec<_>>>()
                    .filter(|all| !all.is_empty())
                    .ok_or(lacks(SOIL) + " at that depth");
            }
            Place::Rank(_) => {
                let own = self
                    .ranks
                    .iter()
                    .filter(|row| row.get("planting") == season.and_then(|own| own.get("planting")));
                own.filter_map(|row| Some(DVec2::new(cell(row, "rank")?, cell(row, name)?))).collect()
            }
            Place::Stage(stage) => {
                let (season, last) = (season.ok_or(lacks(SEASONS))?, *self.span().end());
                let date = self.stage_date(stage, season, scene)?.unwrap_or_else(|| {
                    remarks.push(format!("the run has not reached {stage} by {last}, and its error is at least that to the next day"));
                    last + chrono::Days::new(1)
                });
                vec![DVec2::new(0.0, date.num_days_from_ce().into())]
            }
            Place::Whole => Vec::from_iter(
                season.and_then(|season| cell(season, name)).map(|value| DVec2::new(0.0, value)),
            ),
        };
        if course.is_empty() {
            Err(lacks(if scope == Scope::Rank { RANKS } else { SEASONS }))
        } else {
            Ok(course)
        }
    }

    /// A fit for each variable that was observed in the run, up to `last`, and remarks on those that have none or need one.
    pub fn fits(
        &self,
        observed: &Measurements,
        scene: Option<&Scene>,
        last: Option<NaiveDate>,
    ) -> (Vec<Fit>, Vec<String>) {
        let series = |index: usize| {
            let days = self.first.iter_days().zip(self.days.get(index).into_iter().flatten());
            days.filter_map(|(date, value)| Some((date, as_written((*value)?)))).collect()
        };
        let daily = Measurements::from_fn(daily_observables(), |index| {
            if observed.series[index].is_empty() { Vec::new() } else { series(index) }
        });
        let (mut all, mut remarks, season) =
            (fits(&daily, observed, last), Vec::new(), self.season(observed));
        let days = self.first..=last.into_iter().fold(*self.span().end(), NaiveDate::min);
        let points = Vec::from_iter(
            observed.points.iter().filter(|point| point.date.is_none_or(|date| days.contains(&date))),
        );
        let is_by_rank = |point: &Point| matches!(point.place, Place::Rank(_));
        for points in
            points.chunk_by(|a, b| a.variable == b.variable && (a.place == b.place || is_by_rank(a)))
        {
            let declared = &observed.variables[points[0].variable];
            let (name, scope) = (declared.name_at(&points[0].place), declared.scope);
            let mut course = match self.course((&declared.name, scope, points), (season, scene), &mut remarks)
            {
                Ok(course) => course,
                Err(cause) => {
                    remarks.push(format!("{name} is left out, since {cause}"));
                    continue;
                }
            };
            let sowing =
                season.and_then(|season| cell::<NaiveDate>(season, "sowing_date")).unwrap_or(self.first);
            let zero = if scope == Scope::Stage { sowing.num_days_from_ce().into() } else { 0.0 };
            course.iter_mut().for_each(|point| point.y -= zero);
            let pair = |point: &&Point| {
                let along = match (&point.place, point.date) {
                    (Place::Rank(rank), _) => f64::from(*rank),
                    (Place::DepthsMm(_), Some(date)) => (date - self.first).num_days() as f64 + 1.0,
                    _ => 0.0,
                };
                // A rank that the plants never formed has no size.
                let found = course.binary_search_by(|own| own.x.total_cmp(&along));
                [along, point.value - zero, found.map_or(0.0, |index| course[index].y)]
            };
            let pairs = points.iter().map(pair).collect();
            all.extend(Fit::new(name, scope, pairs, course));
        }
        if let Some(season) = season.filter(|_| {
            self.seasons.len() > 1 && all.iter().any(|fit| ![Scope::Day, Scope::Layer].contains(&fit.scope))
        }) {
            let [species, date] =
                ["species", "sowing_date"].map(|name| season.get(name).map_or("", String::as_str));
            remarks.push(format!("the season is that of {species} from {date}"));
        }
        (all, remarks)
    }
}

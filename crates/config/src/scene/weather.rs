//! A scene's weather: where it is read from, and how it is written with a resolved scene.

use std::path::{Path, PathBuf};

use crownshy_base::{
    Files,
    error::{Error, Result},
    files,
};
use crownshy_formats::weather::{DayWeather, Request, Variable, read_season, to_csv, warnings_about};

use crate::{SceneSettings, Weather, document::Document, schema::Mistake};

/// The days, and what is doubtful about them.
pub(super) fn read(
    files: &dyn Files,
    settings: &SceneSettings,
    document: &Document,
    blame: impl Fn(Mistake) -> Error,
) -> Result<(Vec<DayWeather>, Vec<String>)> {
    let (first, days) = (settings.sowing, settings.days as usize);
    let in_weather = |mistake: Mistake| blame(mistake.under("weather"));
    let (latitude_deg, mut columns) = (settings.site.latitude_deg, Vec::new());
    for (index, column) in settings.weather_columns.iter().enumerate() {
        columns.push(column.named().map_err(|mistake| blame(mistake.under(index).under("weather_columns")))?);
    }
    let (weather, mut warnings) = match &settings.weather {
        Weather::Constant(day) => (vec![day.weather().map_err(in_weather)?; days], Vec::new()),
        Weather::Seasonal(normals) => (normals.season(first, days).map_err(in_weather)?, normals.warnings()),
        Weather::Chamber(chamber) => return Ok((vec![chamber.weather(); days], Vec::new())),
        Weather::File(path) => {
            let request = Request { first, days, latitude_deg, columns: &columns };
            read_season(files, &document.locate(path), &request).map_err(|error| match error {
                Error::Io { .. } => in_weather(Mistake::new(error.to_string())),
                _ => error,
            })?
        }
    };
    if settings.soil.is_some()
        && let Some((date, day)) =
            first.iter_days().zip(&weather[..days]).find(|(_, day)| day.optional[Variable::Rain].is_none())
    {
        let lack = match warnings.iter().find(|warning| warning.contains(&Variable::Rain.left_out())) {
            _ if day.is_recorded[Variable::Rain] => format!("{date} has none"),
            Some(cause) => format!("it has none: {cause}"),
            None => "it has none; add `rain_mm`".to_owned(),
        };
        return Err(in_weather(Mistake::new(format!(
            "a soil needs weather with rain for every day, and {lack}"
        ))));
    }
    warnings.extend(warnings_about(first, &weather[..days], latitude_deg));
    Ok((weather, warnings))
}

impl super::Scene {
    /// The sound days that a weather file has just before the run and its fallow, up to `most_days`.
    pub(super) fn weather_before(&self, most_days: u32) -> Vec<DayWeather> {
        let fallow_days = self.ground.as_ref().map_or(0, |ground| ground.fallow.len() as u64);
        let read = |days: u32| {
            let sowing = self.settings.sowing - chrono::Days::new(fallow_days + u64::from(days));
            let settings = SceneSettings { sowing, days, ..self.settings.clone() };
            let blame = |mistake| self.document.blame(mistake, &[]);
            read(&*self.host.files, &settings, &self.document, blame)
                .map(|read| read.0[..days as usize].to_vec())
        };
        let lengths = Vec::from_iter(1..=most_days);
        read(lengths.partition_point(|&days| read(days).is_ok()) as u32).unwrap_or_default()
    }
}

/// The fields of a scene that may name a weather file.
pub(super) const FILE_FIELDS: [&str; 1] = ["weather.0"];

/// The file that the weather comes from, if it does.
pub(super) fn file(settings: &SceneSettings, document: &Document) -> Option<PathBuf> {
    if let Weather::File(path) = &settings.weather { Some(document.locate(path)) } else { None }
}

/// Writes recorded weather into `folder`, and makes the settings name that copy.
pub(super) fn write_copy(
    files: &mut dyn Files,
    settings: &mut SceneSettings,
    (fallow, days): (&[DayWeather], &[DayWeather]),
    folder: &Path,
) -> Result<()> {
    if let Weather::File(name) = &mut settings.weather {
        "weather.csv".clone_into(name);
        let first = settings.sowing - chrono::Days::new(fallow.len() as u64);
        files::write(files, &folder.join(name), to_csv(first, &[fallow, days].concat()))?;
        settings.weather_columns.clear();
    }
    Ok(())
}

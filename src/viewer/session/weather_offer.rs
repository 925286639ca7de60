//! A weather file that has been picked, with the latitude and the season that it offers.

use chrono::Datelike;
use crownshy_base::error::Result;
use crownshy_config::{Edit, Weather};
use crownshy_formats::{
    dates::Readings,
    weather::{Request, Survey, survey},
};

use super::{Notice, Session};
use crate::viewer::files::Source;

pub(in crate::viewer) struct WeatherOffer {
    pub source: Source,
    /// The tables that came with it, which are read for its season.
    tables: Vec<Source>,
    pub survey: Survey,
    pub takes_latitude: bool,
    /// As the user may retype it.
    pub sowing: String,
    pub days: u32,
}

impl Session {
    pub fn offer_weather(&mut self, source: Source, tables: Vec<Source>) -> Result<()> {
        let settings = &self.scene().settings;
        let request = Request {
            first: settings.sowing,
            days: settings.days as usize,
            latitude_deg: settings.site.latitude_deg,
            columns: &[],
        };
        let survey = survey(&*source.host().files, &source.path, &request)?;
        let (sowing, days) = self.scene().season_within(&survey);
        self.notice = None;
        self.weather_offer = Some(WeatherOffer {
            source,
            tables,
            survey,
            takes_latitude: true,
            sowing: sowing.to_string(),
            days,
        });
        Ok(())
    }

    /// The offer stays open if the scene refuses it.
    pub fn take_weather(&mut self) {
        let Some(offer) = self.weather_offer.take() else { return };
        // A sowing date that cannot be read is refused by its own edit.
        let sowing = Readings::of(&offer.sowing).certain().ok();
        let mut edits = sowing.map_or_else(Vec::new, |sowing| self.scene().year_edits(sowing.year()));
        edits.extend([Edit::to("sowing", &offer.sowing), Edit::to("days", &offer.days)]);
        edits.extend(
            offer
                .survey
                .latitude_deg
                .filter(|_| offer.takes_latitude)
                .map(|latitude_deg| Edit::to("site.latitude_deg", &latitude_deg)),
        );
        edits.extend(
            (!self.scene().settings.weather_columns.is_empty()).then(|| Edit::new("weather_columns", "[]")),
        );
        self.name_file(&offer.source, |_, name| {
            [vec![Edit::to("weather", &Weather::File(name))], edits].concat()
        });
        match (&self.notice, &mut self.edits.held) {
            (Some(Notice::Failed(_)), _) => self.weather_offer = Some(offer),
            (_, Some(held)) => held.tables = offer.tables,
            _ => self.take_tables(&offer.tables),
        }
    }
}

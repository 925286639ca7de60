//! The scene and the date.

use bevy_ecs::resource::Resource;
use chrono::{Datelike, Days, NaiveDate};
use crownshy_config::Scene;
use crownshy_formats::weather::DayWeather;
use crownshy_space::light::{Daylight, PAR_SHARE, SUN_POSITIONS, sun, sun_positions};
use glam::Vec3A;

use crate::physiology::{phenology::Conditions, temperature::Hours};

/// The scene, and how far into it the run is.
#[derive(Resource)]
pub struct Season {
    /// As it is today, after any events.
    pub scene: Scene,
    /// With all its events.
    pub plan: Scene,
    /// 1 on the sowing date, and 0 before the run starts.
    pub day: u32,
}

impl Season {
    pub fn date(&self) -> NaiveDate {
        self.scene.settings.sowing + Days::new(self.day.saturating_sub(1).into())
    }

    pub(crate) fn daylight(&self) -> Daylight {
        daylight(&self.scene, self.date(), self.weather())
    }

    /// The area that millimetres of water refer to: the soil's surface, or else the ground.
    pub(crate) fn watered_m2(&self) -> f64 {
        self.plan.ground.as_ref().map_or(self.scene.ground_m2, |ground| ground.area_m2)
    }

    /// Whether the day that plants feel is the lamps'.
    pub(crate) fn is_lengthened(&self) -> bool {
        let (scene, date, weather) = (&self.scene, self.date(), self.weather());
        scene.lamp_h(date, weather) > scene.daytime_h(date, weather)
    }

    pub fn weather(&self) -> DayWeather {
        self.scene.weather[self.day.saturating_sub(1) as usize]
    }
}

pub(crate) fn daylight(scene: &Scene, date: NaiveDate, weather: DayWeather) -> Daylight {
    let (settings, lamps) =
        (&scene.settings, (scene.lamps.par_w_m2(scene.ground_m2), scene.lamp_h(date, weather)));
    match weather.chamber {
        Some(chamber) => {
            Daylight::in_a_chamber(chamber.lit_h, weather.srad_mj_m2, settings.weather.spectrum(), lamps)
        }
        None => Daylight::outdoors(settings.site.latitude_deg, date.ordinal(), weather.srad_mj_m2, lamps),
    }
}

/// The sun's positions on a date. A chamber has none.
pub(crate) fn suns(scene: &Scene, date: NaiveDate, weather: DayWeather) -> Option<[Vec3A; SUN_POSITIONS]> {
    let settings = &scene.settings;
    weather
        .chamber
        .is_none()
        .then(|| sun_positions(settings.site.latitude_deg, date.ordinal(), settings.scene_from_compass()))
}

/// The weather with lamps counted as the sunlight that has as much PAR.
pub(crate) fn with_lamps(scene: &Scene, date: NaiveDate, weather: DayWeather) -> DayWeather {
    DayWeather { srad_mj_m2: weather.srad_mj_m2 + scene.lamp_mj_m2(date, weather) / PAR_SHARE, ..weather }
}

/// A chamber with fewer hours of light than this is autumn to a tree.
const EQUINOX_H: f64 = 12.0;

/// What plants feel on a day.
pub(crate) fn conditions(scene: &Scene, day: u32) -> Conditions {
    let date = scene.settings.sowing + Days::new((day - 1).into());
    let [day_length_h, next_h] =
        [0, 1].map(|days| sun::day_length_h(scene.settings.site.latitude_deg, date.ordinal() + days));
    let weather = with_lamps(scene, date, scene.weather[day as usize - 1]);
    Conditions {
        date,
        weather,
        hours: Hours::of(weather),
        day_length_h: scene.daytime_h(date, weather).max(scene.lamp_h(date, weather)),
        days_shorten: weather.chamber.map_or(next_h <= day_length_h, |chamber| chamber.lit_h < EQUINOX_H),
    }
}

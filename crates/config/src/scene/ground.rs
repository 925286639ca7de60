//! A scene's soil, checked and ready to run: its profile, its time bare before sowing, and what it is given on each date.

use std::{collections::BTreeMap, path::PathBuf};

use chrono::NaiveDate;
use crownshy_base::{
    Files,
    error::{Error, Result},
};
use crownshy_formats::weather::DayWeather;
use crownshy_soil::{Application, Horizon, Profile, Surface};

use super::{schedule, schedule::Dose, soil_file};
use crate::{
    SceneSettings,
    document::Document,
    schema::Mistake,
    soil::{Soil, SoilLayer, StatedSoil, usual_horizons},
};

const LAYER_LIMIT: usize = 200;
const LONGEST_FALLOW_DAYS: i64 = 3660;
const USUAL_DEPTH_M: f64 = 1.5;
/// For a profile that does not state them.
const USUAL_ALBEDO: f64 = 0.13;
const USUAL_CURVE_NUMBER: f64 = 76.0;
const USUAL_DRAINAGE_PER_DAY: f64 = 0.4;

#[derive(Debug, PartialEq)]
pub struct Ground {
    pub profile: Profile,
    pub area_m2: f64,
    /// With its layers listed, whatever they came from.
    pub soil: Soil,
    /// The days from the soil's measuring until sowing.
    pub fallow: Vec<DayWeather>,
    applications: BTreeMap<NaiveDate, Application>,
    /// About its file.
    pub(super) warnings: Vec<String>,
}

pub(super) fn file(settings: &SceneSettings, document: &Document) -> Option<PathBuf> {
    Some(document.locate(settings.soil.as_ref()?.0.file.as_ref()?))
}

/// How many days before sowing the soil starts.
pub(super) fn fallow_days(settings: &SceneSettings) -> Result<u32, Mistake> {
    let Some(date) = settings.soil.as_ref().and_then(|soil| soil.0.measured_on) else { return Ok(0) };
    let days = (settings.sowing - date).num_days();
    if (0..=LONGEST_FALLOW_DAYS).contains(&days) {
        return Ok(days as u32);
    }
    let problem =
        format!("{date} must be the sowing date, {}, or up to ten years before it", settings.sowing);
    Err(Mistake::new(problem).under("soil.measured_on"))
}

/// The layers down to a depth, if one is stated.
fn cut_off(mut layers: Vec<SoilLayer>, depth_m: Option<f64>) -> Result<Vec<SoilLayer>, Mistake> {
    let Some(depth_m) = depth_m else { return Ok(layers) };
    let last = layers.iter().position(|layer| layer.bottom_m >= depth_m);
    let last = last.ok_or_else(|| Mistake::new(format!("the profile does not reach {depth_m} m")))?;
    layers.truncate(last + 1);
    let top_m = last.checked_sub(1).map_or(0.0, |above| layers[above].bottom_m);
    let kept_share = (depth_m - top_m) / (layers[last].bottom_m - top_m);
    layers[last].nitrogen_g_m2 = layers[last].nitrogen_g_m2.map(|g_m2| g_m2 * kept_share);
    layers[last].bottom_m = depth_m;
    Ok(layers)
}

fn horizons(soil: &Soil) -> Result<Vec<Horizon>, Mistake> {
    if soil.layers.len() > LAYER_LIMIT {
        return Err(Mistake::new(format!("there are {}, and the limit is {LAYER_LIMIT}", soil.layers.len())));
    }
    let (mut horizons, mut top_m) = (Vec::new(), 0.0);
    for (index, layer) in soil.layers.iter().enumerate() {
        layer.check(top_m).map_err(|mistake| mistake.under(index))?;
        let SoilLayer { wilting_point, field_capacity, saturation, root_preference, .. } = *layer;
        let horizon = |(bottom_m, usual_carbon_percent, _)| Horizon {
            bottom_m,
            wilting_point,
            field_capacity,
            saturation,
            root_preference,
            carbon_g_m3: layer.organic_carbon_percent.unwrap_or(usual_carbon_percent)
                * layer.bulk_density_g_cm3
                * 1e4,
            first_water: layer
                .water
                .unwrap_or(wilting_point + soil.water_share * (field_capacity - wilting_point)),
            first_nitrogen_g_m3: layer
                .nitrogen_g_m2
                .map_or(soil.nitrogen_g_m3, |g_m2| g_m2 / (layer.bottom_m - top_m)),
        };
        horizons.extend(usual_horizons(top_m, layer.bottom_m).map(horizon));
        top_m = layer.bottom_m;
    }
    Ok(horizons)
}

impl Ground {
    pub(super) fn load(
        files: &dyn Files,
        (settings, document): (&SceneSettings, &Document),
        (fallow, ground_m2): (Vec<DayWeather>, f64),
        tabled: &[Dose],
        blame: impl Fn(Mistake) -> Error,
    ) -> Result<Option<Self>> {
        let Some(StatedSoil(stated)) = &settings.soil else { return Ok(None) };
        if stated.profile.is_some() && stated.file.is_none() {
            return Err(blame(
                Mistake::new("this picks one of a `file`'s profiles, and there is no file")
                    .under("soil.profile"),
            ));
        }
        let (depth_m, in_soil) =
            (stated.depth_m.unwrap_or(USUAL_DEPTH_M), |mistake: Mistake| blame(mistake.under("soil")));
        let (particles, has_layers) = ((stated.sand_percent, stated.clay_percent), !stated.layers.is_empty());
        let (source, warnings) = match (stated.texture, particles, file(settings, document), has_layers) {
            (Some(texture), (None, None), None, false) => {
                (stated.of_texture(texture, depth_m).map_err(in_soil)?, Vec::new())
            }
            (None, (Some(sand), Some(clay)), None, false) => {
                (stated.of_particles([sand, clay], depth_m).map_err(in_soil)?, Vec::new())
            }
            (None, (None, None), ..) if stated.organic_matter_percent.is_some() => {
                let problem =
                    "this goes with a `texture`, or with sand and clay; layers state their own carbon";
                return Err(in_soil(Mistake::new(problem).under("organic_matter_percent")));
            }
            (None, (None, None), Some(path), false) => {
                soil_file::read(files, &path, stated.profile.as_deref()).map_err(|error| match error {
                    Error::Io { .. } => blame(Mistake::new(error.to_string()).under("soil.file")),
                    _ => error,
                })?
            }
            (None, (None, None), None, true) => (stated.clone(), Vec::new()),
            _ => {
                return Err(in_soil(Mistake::new(
                    "give exactly one of `texture`, `file` and `layers`, or else `sand_percent` and `clay_percent`",
                )));
            }
        };
        let soil = Soil {
            texture: None,
            file: None,
            profile: None,
            sand_percent: None,
            clay_percent: None,
            organic_matter_percent: None,
            layers: cut_off(source.layers, stated.depth_m)
                .map_err(|mistake| blame(mistake.under("soil.depth_m")))?,
            albedo: stated.albedo.or(source.albedo),
            runoff_curve_number: stated.runoff_curve_number.or(source.runoff_curve_number),
            drainage_per_day: stated.drainage_per_day.or(source.drainage_per_day),
            ..stated.clone()
        };
        let surface = Surface {
            albedo: soil.albedo.unwrap_or(USUAL_ALBEDO),
            runoff_curve_number: soil.runoff_curve_number.unwrap_or(USUAL_CURVE_NUMBER),
            drainage_per_day: soil.drainage_per_day.unwrap_or(USUAL_DRAINAGE_PER_DAY),
            rain_nitrogen_mg_l: soil.rain_nitrogen_mg_l,
        };
        let profile =
            Profile::new(surface, &horizons(&soil).map_err(|mistake| blame(mistake.under("soil.layers")))?);
        Ok(Some(Self {
            profile,
            area_m2: soil.area_m2.unwrap_or(ground_m2),
            soil,
            fallow,
            applications: schedule::applications(settings, tabled),
            warnings,
        }))
    }

    pub fn application(&self, date: NaiveDate) -> Application {
        self.applications.get(&date).copied().unwrap_or_default()
    }
}

impl super::Scene {
    /// That of its bare ground, with or without a soil.
    pub fn albedo(&self) -> f64 {
        self.ground.as_ref().map_or(USUAL_ALBEDO, |ground| ground.profile.surface.albedo)
    }
}

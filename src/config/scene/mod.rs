//! A scene with everything that it refers to, checked and ready to grow.

mod saving;

use std::{path::Path, sync::Arc};

use glam::Vec2;

use super::{
    Edit, SceneSettings, Species, Weather,
    document::Document,
    layout::{self, EXTENT_M},
    library,
    scene_settings::{Boundary, Planting},
    schema::{About, Mistake, Setting},
    syntax::Node,
};
use crate::{
    error::{Error, Result},
    formats::weather::{DayWeather, WeatherFile},
    geometry::Aabb,
};

const PLANT_LIMIT: u64 = 20_000;
const PLANTING_LIMIT: usize = 500;

/// A site, its weather and what is sown there. It is always valid.
#[derive(Clone, Debug)]
pub struct Scene {
    document: Document,
    /// Whether the document is a file that saving may replace.
    on_disk: bool,
    pub(crate) settings: SceneSettings,
    /// One for each day of the run.
    pub(crate) weather: Arc<[DayWeather]>,
    /// One for each planting.
    pub(crate) crops: Vec<Crop>,
    pub(crate) period_m: Option<Vec2>,
    /// The ground that figures per square metre refer to.
    pub(crate) ground_m2: f64,
}

/// A planting with its species loaded and its seeds laid out.
#[derive(Clone, Debug)]
pub(crate) struct Crop {
    pub species: Arc<Species>,
    pub sowing_day: u32,
    pub positions_m: Vec<Vec2>,
    /// The size of the ground that its rows cover.
    rows_cover_m: Option<Vec2>,
}

impl Default for Scene {
    /// The built-in scene: one soybean, from seed to maturity.
    fn default() -> Self {
        Self::resolve(&library::default_scene(), false, &[]).expect("the built-in scene is valid")
    }
}

impl Scene {
    /// Reads a scene file, with the species and weather files that it names.
    /// A species file gives the built-in scene with that species in it.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::load_edited(Some(path.as_ref()), &[])
    }

    /// Replaces one field with a RON value, as `--set` does: `scene.set("collisions", "Off")`.
    /// After an error the scene is as it was.
    pub fn set(&mut self, path: &str, value: &str) -> Result<()> {
        self.edit(&[Edit::new(path, value)])
    }

    /// How many days the run lasts.
    pub fn days(&self) -> u32 {
        self.settings.days
    }

    /// The edits apply together, so they need be valid only as a whole.
    pub(crate) fn load_edited(path: Option<&Path>, edits: &[Edit]) -> Result<Self> {
        let mut built_in = library::default_scene();
        if let Some(path) = path {
            let document = Document::read(path)?;
            if !document.root()?.name().is_some_and(|name| name.eq_ignore_ascii_case("Species")) {
                return Self::resolve(&document, true, edits);
            }
            built_in.apply(&Edit::to("plantings.0.species", &path.to_string_lossy().into_owned()))?;
        }
        Self::resolve(&built_in, false, edits)
    }

    pub(crate) fn edit(&mut self, edits: &[Edit]) -> Result<()> {
        *self = Self::resolve(&self.document, self.on_disk, edits)?;
        Ok(())
    }

    fn resolve(original: &Document, on_disk: bool, edits: &[Edit]) -> Result<Self> {
        let blame = |mistake| original.blame(mistake, edits);
        let mut document = original.clone();
        for edit in edits {
            document.apply(edit)?;
            // Setting the density clears the spacing, and the other way round.
            let rival = layout::rival_path(&edit.path)
                .filter(|path| document.states(path) && document.states(&edit.path));
            rival.map_or(Ok(()), |path| document.apply(&Edit::new(&path, "None")))?;
        }
        let settings = read_settings(document.root()?).map_err(blame)?;

        let mut crops = Vec::new();
        for (index, planting) in settings.plantings.iter().enumerate() {
            let blame = |mistake: Mistake| blame(mistake.under(format!("plantings.{index}")));
            let file = library::species_document(&planting.species, &document)
                .map_err(|mistake| blame(mistake.under("species")))?;
            crops.push(Crop::new(&settings, planting, library::read_species(&file)?).map_err(blame)?);
        }
        let weather = match &settings.weather {
            Weather::Constant(constant) => {
                let day = DayWeather {
                    tmin_c: constant.tmin_c,
                    tmax_c: constant.tmax_c,
                    srad_mj_m2: constant.srad_mj_m2,
                };
                vec![
                    day.check().map_err(|problem| blame(Mistake::new(problem).under("weather")))?;
                    settings.days as usize
                ]
            }
            Weather::File(path) => {
                let file = WeatherFile::read(&document.locate(path)).map_err(|error| match error {
                    Error::Io { .. } => blame(Mistake::new(error.to_string()).under("weather")),
                    _ => error,
                })?;
                file.season(settings.sowing, settings.days as usize)?
            }
        };
        let period_m = period_m(&settings, &crops).map_err(blame)?;
        let ground_m2 = f64::from(period_m.unwrap_or_else(|| open_ground_m(&crops)).element_product());
        Ok(Self { document, on_disk, settings, weather: weather.into(), crops, period_m, ground_m2 })
    }

    /// What to call a planting's species in tables and materials.
    pub(crate) fn species_name(&self, planting: usize) -> String {
        let name = self.settings.plantings[planting].species.trim().replace('\\', "/");
        Path::new(&name).file_stem().unwrap_or_default().to_string_lossy().to_lowercase()
    }
}

fn read_settings(root: Node) -> Result<SceneSettings, Mistake> {
    Document::check_header(root, "Scene")?;
    let mut settings = SceneSettings::default();
    settings.read(root, &About::NOTHING)?;
    let plants: u64 = settings.plantings.iter().map(|planting| planting.layout.plant_count()).sum();
    let problem = if !(1..=PLANTING_LIMIT).contains(&settings.plantings.len()) {
        format!("list from 1 to {PLANTING_LIMIT} plantings")
    } else if plants > PLANT_LIMIT {
        format!(
            "the scene has {plants} plants, and the limit is {PLANT_LIMIT}; a small Periodic tile stands for a field of any size"
        )
    } else {
        return Ok(settings);
    };
    Err(Mistake::new(problem).under("plantings"))
}

impl Crop {
    fn new(scene: &SceneSettings, planting: &Planting, mut species: Species) -> Result<Self, Mistake> {
        species.read_parameters(&planting.parameters.0).map_err(|mistake| mistake.under("parameters"))?;
        let (mut positions_m, rows_cover_m) =
            planting.layout.arrange().map_err(|mistake| mistake.under("layout"))?;
        positions_m.iter_mut().for_each(|position| *position += Vec2::from(planting.offset_m));
        if positions_m.iter().any(|position| f64::from(position.abs().max_element()) > EXTENT_M) {
            return Err(Mistake::new(format!(
                "every plant must stand within {EXTENT_M} m of the origin in x and z"
            ))
            .under("layout"));
        }
        let delay_days = planting.sowing.map_or(0, |date| (date - scene.sowing).num_days());
        let delay_days = u32::try_from(delay_days).map_err(|_| {
            Mistake::new(format!(
                "a planting cannot be sown before the scene's sowing date, {}",
                scene.sowing
            ))
            .under("sowing")
        })?;
        Ok(Self { species: Arc::new(species), sowing_day: 1 + delay_days, positions_m, rows_cover_m })
    }
}

fn period_m(settings: &SceneSettings, crops: &[Crop]) -> Result<Option<Vec2>, Mistake> {
    match (settings.boundary, settings.period_m, crops) {
        (Boundary::Open, ..) => Ok(None),
        (Boundary::Periodic, Some(period_m), _) => Ok(Some(period_m.into())),
        (Boundary::Periodic, None, [Crop { rows_cover_m: Some(cover_m), .. }]) => Ok(Some(*cover_m)),
        _ => Err(Mistake::new("Periodic needs `period_m: (x, z)`, unless the scene is one planting in Rows")
            .under("boundary")),
    }
}

/// The rectangle around all rows. A plant outside rows stands in the middle of one square metre.
fn open_ground_m(crops: &[Crop]) -> Vec2 {
    let covered = crops.iter().map(|crop| {
        let plants = Aabb::around(crop.positions_m.iter().map(|position| position.extend(0.0).into()));
        let size = crop.rows_cover_m.map_or(plants.size() + 1.0, |cover_m| cover_m.extend(0.0).into());
        Aabb::around([plants.centre() - size * 0.5, plants.centre() + size * 0.5])
    });
    covered.fold(Aabb::EMPTY, Aabb::union).size().truncate()
}

//! The folder that `grow` fills.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::{
    Frame, Simulation,
    export::{self, Format, Subject},
    tables::{self, Table},
};
use crate::{
    config::Scene,
    error::Result,
    formats::files,
    growth::{DayFigures, OrganKind},
};

pub(crate) struct Output {
    folder: PathBuf,
    formats: Vec<Format>,
    /// The one plant to export, in place of the scene.
    only_plant: Option<u32>,
    /// The scene's table, and then one for each planting if there are several.
    daily: Vec<Table<DayFigures>>,
}

#[derive(Serialize)]
struct Summary<'a> {
    crownshy_version: &'a str,
    days: u32,
    plants: usize,
    organs: usize,
    blades: usize,
    ground_m2: f32,
    leaf_area_m2: f32,
    blade_area_m2: f32,
    lai: f32,
    height_m: f32,
    shoot_g_m2: f32,
    seed_g_m2: f32,
    flowering_date: Option<&'a str>,
    maturity_date: Option<&'a str>,
    period_m: Option<[f32; 2]>,
    organs_gave_way: u32,
    organs_bent: u32,
    organs_shortened: u32,
    organs_waited: u32,
    seniors_moved: u32,
    growth_lost_share: f32,
}

impl Output {
    /// Fails before any growing if the folder cannot be written.
    pub fn create(folder: &Path, scene: &Scene, formats: &[Format], only_plant: Option<u32>) -> Result<Self> {
        export::check_plant(scene, only_plant)?;
        files::create_folder(folder)?;
        scene.write_resolved(&folder.join("resolved"))?;
        let plantings = (0..scene.crops.len()).filter(|_| scene.crops.len() > 1);
        let names = ["daily.csv".to_owned()]
            .into_iter()
            .chain(plantings.map(|index| format!("daily_planting_{index}.csv")));
        let daily =
            names.map(|name| Table::create(&folder.join(name), tables::DAILY)).collect::<Result<_>>()?;
        Ok(Self { folder: folder.to_owned(), formats: formats.to_vec(), only_plant, daily })
    }

    pub fn add_day(&mut self, simulation: &Simulation) -> Result<()> {
        let record = simulation.record();
        let rows = [&record.scene].into_iter().chain(&record.plantings);
        self.daily.iter_mut().zip(rows).try_for_each(|(table, row)| table.add([row]))
    }

    pub fn snapshot_name(day: u32) -> String {
        format!("day_{day:03}")
    }

    pub fn add_snapshot(&self, simulation: &Simulation) -> Result<()> {
        let folder = self.folder.join(Self::snapshot_name(simulation.day()));
        files::create_folder(&folder)?;
        self.write_organs(&folder, &simulation.frame(), simulation.scene())
    }

    pub fn finish(self, simulation: &Simulation) -> Result<()> {
        let (frame, scene) = (simulation.frame(), simulation.scene());
        self.write_organs(&self.folder, &frame, scene)?;
        Table::create(&self.folder.join("plants.csv"), tables::PLANTS)?.add(&frame.plants)?;
        files::write_with(&self.folder.join("summary.json"), |out| {
            serde_json::to_writer_pretty(&mut *out, &Summary::of(&frame, scene))?;
            std::io::Write::write_all(out, b"\n")
        })
    }

    fn write_organs(&self, folder: &Path, frame: &Frame, scene: &Scene) -> Result<()> {
        Table::create(&folder.join("organs.csv"), tables::ORGANS)?.add(&frame.organs)?;
        let subject = Subject::new(frame, scene, self.only_plant)?;
        let stem = folder.join(self.only_plant.map_or("scene".to_owned(), |plant| format!("plant_{plant}")));
        self.formats
            .iter()
            .try_for_each(|&format| subject.write(format, &stem.with_extension(format.extension())))
    }
}

impl<'a> Summary<'a> {
    fn of(frame: &'a Frame, scene: &Scene) -> Self {
        let figures = &frame.figures;
        let blades =
            || frame.organs.iter().filter(|organ| organ.kind == OrganKind::Blade && organ.drawn.is_some());
        Self {
            crownshy_version: env!("CARGO_PKG_VERSION"),
            days: figures.day,
            plants: frame.plants.len(),
            organs: frame.organs.len(),
            blades: blades().count(),
            ground_m2: scene.ground_m2 as f32,
            leaf_area_m2: figures.leaf_area_m2 as f32,
            blade_area_m2: blades().fold(0.0, |sum, blade| sum + f64::from(blade.area_m2)) as f32,
            lai: figures.lai as f32,
            height_m: figures.height_m as f32,
            shoot_g_m2: figures.shoot_g_m2 as f32,
            seed_g_m2: figures.seed_g_m2 as f32,
            flowering_date: figures.flowering_date.as_deref(),
            maturity_date: figures.maturity_date.as_deref(),
            period_m: scene.period_m.map(Into::into),
            organs_gave_way: figures.organs_gave_way,
            organs_bent: figures.organs_bent,
            organs_shortened: figures.organs_shortened,
            organs_waited: figures.organs_waited,
            seniors_moved: figures.seniors_moved,
            growth_lost_share: figures.growth_lost_share as f32,
        }
    }
}

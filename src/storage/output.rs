//! The folder that `grow` fills.

use std::path::Path;

use crownshy_base::{Files, error::Result};
use crownshy_config::Scene;
use crownshy_native::{
    Disk, disk,
    folder::{Folder, Growing, RECORDS},
};
use crownshy_sim::{
    output::Output,
    process::DayFigures,
    run::{
        DayRows, ModelFormat, Simulation, export,
        results::{Exports, HOURLY, RANKS, RESOLVED, SEASONS, SOIL, daily_names},
        tables,
    },
};

/// The name of a run's manifest. It also lists what `compare` draws of the run.
pub(crate) const RECORD: &str = "run";
const SUMMARY: &str = "summary.json";

pub(crate) struct RunFolder {
    folder: Folder,
    exports: Exports,
    /// The files and folders that it will make at the top of the folder.
    top_names: Vec<String>,
    columns: Vec<Output<DayFigures>>,
    /// They grow day by day, so that a run that is killed leaves its days so far.
    daily: Vec<Growing>,
    hourly: Option<Growing>,
}

fn snapshot_folder(day: u32) -> String {
    format!("day_{day:03}")
}

fn snapshot_day(name: &str) -> Option<u32> {
    name.strip_prefix("day_")?.split_once('/')?.0.parse().ok()
}

/// Which textures a model has is known only once it is grown, but each is named MATERIAL_NUMBER_MAP.
fn could_be_texture(name: &str) -> bool {
    name.rsplit('_').nth(1).is_some_and(|number| number.parse::<usize>().is_ok())
}

impl RunFolder {
    /// Fails, and writes nothing, if a result would replace an input or a file of the user's.
    pub fn plan(
        path: &Path,
        scene: &Scene,
        exports: Exports,
        is_snapshot: impl Fn(u32) -> bool,
        has_hours: bool,
    ) -> Result<Self> {
        export::check_plant(scene, exports.only_plant)?;
        exports.formats.iter().try_for_each(|format| format.check(scene))?;
        let mut folder = Folder::open(path, RECORD, &scene.protected_files())?;
        let path = folder.path().to_owned();
        let mut names = Vec::from_iter(
            daily_names(scene).chain(["plants.csv", SEASONS, RANKS, SUMMARY].map(str::to_owned)),
        );
        names.extend(scene.ground.is_some().then(|| SOIL.to_owned()));
        names.extend(has_hours.then(|| HOURLY.to_owned()));
        let snapshots =
            Vec::from_iter((1..=scene.days()).filter(|&day| is_snapshot(day)).map(snapshot_folder));
        let textures = exports.formats.contains(&ModelFormat::Obj).then(|| exports.stem() + "_textures");
        let others = [RESOLVED, RECORDS].map(str::to_owned).into_iter().chain(textures.clone());
        let top_names =
            [names.clone(), exports.snapshot_names(), snapshots.clone(), others.collect()].concat();

        for prefix in [String::new()].into_iter().chain(snapshots.into_iter().map(|name| name + "/")) {
            names.extend(exports.snapshot_names().iter().map(|name| format!("{prefix}{name}")));
            if let Some(textures) = textures.as_ref().map(|name| format!("{prefix}{name}")) {
                let there = path.join(&textures);
                if there.symlink_metadata().is_ok_and(|about| !about.is_dir()) {
                    names.push(textures);
                } else {
                    let files = Disk.names_in(&there).into_iter().filter_map(|name| name.into_string().ok());
                    names.extend(
                        files.filter(|name| could_be_texture(name)).map(|name| format!("{textures}/{name}")),
                    );
                }
            }
        }
        // It takes a while for a large model, and nothing can be in the way where there is no folder.
        if path.join(RESOLVED).symlink_metadata().is_ok() {
            names.extend(folder.rehearse(|files| scene.write_resolved(files, &path.join(RESOLVED)))?);
        }
        folder.check(names)?;
        Ok(Self { folder, exports, top_names, columns: Vec::new(), daily: Vec::new(), hourly: None })
    }

    /// Whether the results need the place of a file at `path`, on a disk that ignores letter case too.
    pub fn needs(&self, path: &Path) -> bool {
        let (folder, path) = (disk::real_path(self.folder.path()), disk::real_path(path));
        let first_step = path.strip_prefix(&folder).ok().and_then(|inside| inside.iter().next());
        folder.starts_with(&path)
            || first_step
                .is_some_and(|step| self.top_names.iter().any(|name| step.eq_ignore_ascii_case(name)))
    }

    /// Clears away an earlier run's results, and writes the scene and the days that have been grown.
    /// A run that is resumed into its own folder keeps its snapshots so far.
    pub fn start(&mut self, simulation: &Simulation) -> Result<()> {
        let (path, scene) = (self.folder.path().to_owned(), simulation.plan());
        self.folder.begin(RECORD)?;
        let shared_days = days_in_common(&path.join("daily.csv"), simulation);
        // A folder that still has its summary must have all else.
        self.folder.remove(|name| name == SUMMARY)?;
        self.folder.remove(|name| snapshot_day(name).is_none_or(|day| day > shared_days))?;
        scene.write_resolved(&mut self.folder, &path.join(RESOLVED))?;
        self.columns = simulation.daily_columns();
        for (index, name) in daily_names(scene).enumerate() {
            let mut table = self.folder.start_growing(name)?;
            self.folder.append(&mut table, &simulation.daily_table(index, 1))?;
            self.daily.push(table);
        }
        Ok(())
    }

    pub fn add_day(&mut self, rows: &DayRows) -> Result<()> {
        self.daily.iter_mut().zip(rows.all()).try_for_each(|(table, row)| {
            self.folder.append(
                table,
                &tables::csv([self.columns.iter().map(|column| column.cell(&row).text()).collect()]),
            )
        })
    }

    pub fn add_hours(&mut self, simulation: &Simulation) -> Result<()> {
        let text = simulation.hourly_table();
        match &mut self.hourly {
            Some(table) => {
                let headings = text.split_inclusive(|&byte| byte == b'\n').next().unwrap_or_default();
                self.folder.append(table, &text[headings.len()..])
            }
            None => {
                let table = self.hourly.insert(self.folder.start_growing(HOURLY.to_owned())?);
                self.folder.append(table, &text)
            }
        }
    }

    pub fn add_snapshot(&mut self, simulation: &Simulation) -> Result<()> {
        let path = self.folder.path().join(snapshot_folder(simulation.day()));
        self.exports.write_snapshot(&mut self.folder, &path, &simulation.frame(), simulation.scene())
    }

    /// Writes every file that it can, and fails with the first that it cannot.
    pub fn finish(&mut self, simulation: &Simulation) -> Result<()> {
        let path = self.folder.path().to_owned();
        self.exports.write_last_day(&mut self.folder, &path, simulation)
    }
}

/// For how many days an earlier `daily.csv` tells of this same run.
fn days_in_common(earlier: &Path, simulation: &Simulation) -> u32 {
    let (now, then) = (simulation.daily_table(0, 1), disk::read_start(earlier, 1 << 26).unwrap_or_default());
    let (now, then) = (String::from_utf8_lossy(&now), String::from_utf8_lossy(&then));
    // A later release may have added columns.
    now.lines().zip(then.lines()).skip(1).take_while(|(now, then)| now.starts_with(then)).count() as u32
}

//! What the app writes without making the user wait: saved runs, tables and plots.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use crownshy_base::error::{Error, Result};
use crownshy_config::Scene;
use crownshy_native::{inputs, replace};
use crownshy_sim::{
    process::DailyOutput,
    run::{DayRows, outputs::DAILY, tables},
};

use super::{Notice, OpenRun, Session, open_run::Destination};
use crate::{
    storage::saved_runs,
    viewer::{
        by_plant,
        exports::{Content, Plants},
        platform,
        platform::Task,
        request::{Request, Style},
    },
};

/// The days of a whole season, why it ended early if it did, and its scene.
type Season = (Vec<DayRows>, Option<String>, Arc<Scene>);

/// Each run has its name. One that is not yet complete is grown on by itself, whatever the user goes on to do.
struct Table {
    path: PathBuf,
    runs: Vec<(String, Result<Season, Box<OpenRun>>)>,
}

#[derive(Default)]
pub(super) struct Writing {
    /// Each with whether its file belongs among the recent ones.
    tasks: Vec<(Task<()>, PathBuf, bool)>,
    tables: Vec<Table>,
    /// Runs that the user has left, but that still owe a saved run.
    retired: Vec<OpenRun>,
}

fn season_of(run: &OpenRun) -> Option<Season> {
    run.end().map(|stop| (run.progress.past.clone(), stop, run.scene.clone()))
}

fn write_table(path: &Path, seasons: Vec<(String, Season)>) -> Result<()> {
    let is_in_any = |output: &&&DailyOutput| {
        seasons.iter().any(|(_, (days, _, scene))| output.is_in(scene, days.first().map(|rows| &*rows.scene)))
    };
    let columns = Vec::from_iter(DAILY.iter().filter(is_in_any).map(|output| &output.column));
    let goes_by_plant = by_plant::is_needed(seasons.iter().map(|(_, (.., scene))| &**scene));
    let header = ["run"].into_iter().chain(columns.iter().map(|column| column.name())).chain(["name"]);
    let header = header.chain(by_plant::header().filter(|_| goes_by_plant));
    let (mut rows, mut stops) = (vec![header.map(str::to_owned).collect()], Vec::new());
    for ((name, (days, stop, scene)), key) in seasons.into_iter().zip(["current", "pinned"]) {
        let mut for_a_plant = goes_by_plant.then(|| by_plant::cells(&scene));
        rows.extend(days.iter().map(|day| {
            let cells = columns.iter().map(|column| column.cell(&day.scene).text());
            let each = for_a_plant.iter_mut().flat_map(|cells| cells(&day.scene));
            [key.to_owned()].into_iter().chain(cells).chain([name.clone()]).chain(each).collect()
        }));
        stops.extend(stop.map(|stop| format!("it holds only {} days of the {key} run: {stop}", days.len())));
    }
    replace(path, &tables::csv(rows))?;
    if stops.is_empty() { Ok(()) } else { Err(Error::input(path.display(), stops.join("; "))) }
}

impl Session {
    pub fn is_writing(&self) -> bool {
        let Writing { tasks, tables, retired } = &self.writing;
        tasks.len() + tables.len() + retired.len() + self.exports.len() > 0
            || self.run.is_saving()
            || self.shoot.is_some()
    }

    pub(super) fn announce(&mut self, path: &Path) {
        self.notice = Some(Notice::Done(format!("Writing {}", platform::shown(path))));
    }

    pub fn write_in_background(
        &mut self,
        path: PathBuf,
        write: impl FnOnce(&Path) -> Result<()> + Send + 'static,
    ) {
        self.start_task(path, false, write);
    }

    /// A browser's files become downloads, and so replace none.
    pub(super) fn files_to_spare(&self) -> Vec<PathBuf> {
        if platform::IS_BROWSER { Vec::new() } else { self.scene().protected_files() }
    }

    fn start_task(
        &mut self,
        path: PathBuf,
        is_recent: bool,
        write: impl FnOnce(&Path) -> Result<()> + Send + 'static,
    ) {
        self.announce(&path);
        let target = path.clone();
        let inputs = self.files_to_spare();
        let task = Task::start(move || {
            let outcome = inputs::spare(&inputs, &target).and_then(|()| write(&target));
            platform::hand_over(&target).and(outcome)
        });
        self.writing.tasks.push((task, path, is_recent));
    }

    /// Writes the run as it stands on the chosen day, and grows it first if it must.
    pub fn save_run(&mut self, path: PathBuf) {
        let request = self.request(&self.run);
        // A run that stops early is shown on its last day.
        let shown = self.run.picture.as_ref().filter(|picture| picture.request == request);
        let day = shown.map_or(request.day, |picture| picture.frame().figures.day);
        if self.report(saved_runs::check_destination(&path), None) {
            self.announce(&path);
            self.run.save(Request { day, ..request }, Destination { path, portrayal: None });
        }
    }

    /// Writes every day of the run and of a pinned one, and grows those that are missing first.
    pub fn export_table(&mut self, path: PathBuf) {
        let season = |run: &OpenRun| {
            season_of(run).ok_or_else(|| {
                let mut own = OpenRun::new(run.scene.clone(), run.origin.clone());
                let day = run.origin.as_ref().map_or(1, |origin| origin.1.state.day);
                own.ask(Request {
                    day,
                    clock_d: None,
                    style: Style::default(),
                    grows_ahead: true,
                    ..self.request(run)
                });
                Box::new(own)
            })
        };
        let runs = self.run_names().into_iter().zip(self.runs().map(season)).collect();
        self.announce(&path);
        self.writing.tables.push(Table { path, runs });
    }

    pub(super) fn retire(&mut self, run: OpenRun) {
        if run.is_saving() { self.writing.retired.push(run) } else { platform::discard(run) }
    }

    pub(super) fn go_on_writing(&mut self) {
        self.writing.retired.iter_mut().for_each(OpenRun::collect);
        let runs = self.writing.retired.iter_mut().chain([&mut self.run]);
        for (Destination { path, portrayal }, saved) in
            Vec::from_iter(runs.flat_map(|run| std::mem::take(&mut run.saved)))
        {
            match (saved.map_err(Error::Limit), portrayal) {
                (Ok(bytes), Some(portrayal)) => {
                    self.start_export(path, Content::Day(Plants::Saved(bytes.into()), portrayal))
                }
                (saved, _) => self.start_task(path, !platform::IS_BROWSER, |path| replace(path, &saved?)),
            }
        }
        self.go_on_exporting();
        self.go_on_shooting();
        self.writing.retired.retain(OpenRun::is_saving);

        for (_, season) in self.writing.tables.iter_mut().flat_map(|table| &mut table.runs) {
            if let Err(run) = season {
                run.collect();
                season_of(run).into_iter().for_each(|whole| *season = Ok(whole));
            }
        }
        let is_complete = |table: &mut Table| table.runs.iter().all(|run| run.1.is_ok());
        for Table { path, runs } in Vec::from_iter(self.writing.tables.extract_if(.., is_complete)) {
            let seasons = runs.into_iter().filter_map(|(name, season)| Some((name, season.ok()?))).collect();
            self.write_in_background(path, |path| write_table(path, seasons));
        }

        for (task, path, is_recent) in
            Vec::from_iter(self.writing.tasks.extract_if(.., |task| task.0.is_finished()))
        {
            if self.report(task.outcome(), Some(("Wrote", &path))) && is_recent {
                self.preferences.add_recent(&path);
            }
        }
    }
}

//! What can be plotted, and the points of each plot, for the screen and for print alike.

use std::borrow::Cow;
use std::sync::LazyLock;

use chrono::NaiveDate;
use crownshy_sim::{
    process::{
        DailyOutput, DayFigures, Emphasis,
        plots::{self, ByPlant},
    },
    run::outputs::{DAILY, daily_observables},
};
use crownshy_studies::chart::{self, Mark, Panel, SERIES};

use crate::viewer::{
    by_plant,
    session::{OpenRun, Session},
};

pub(in crate::viewer) struct Curve {
    pub name: &'static str,
    pub output: &'static DailyOutput,
    emphasis: Emphasis,
}

impl Curve {
    pub fn is_in(&self, run: &OpenRun) -> bool {
        self.output.is_in(&run.scene, run.progress.past.first().map(|rows| &*rows.scene))
    }
}

/// A declared plot, with the outputs that name it.
pub(in crate::viewer) struct Plot {
    pub declared: &'static plots::Plot,
    pub curves: Vec<Curve>,
}

pub(in crate::viewer) static PLOTS: LazyLock<Vec<Plot>> = LazyLock::new(|| {
    let mut curves = Vec::from_iter(DAILY.iter().filter_map(|&output| Some((output.curve?, output))));
    curves.sort_by_key(|(own, _)| (own.plot.rank, own.plot.title, own.emphasis != Emphasis::Leading));
    let of_plot = curves.chunk_by(|a, b| a.0.plot.title == b.0.plot.title).map(|curves| Plot {
        declared: curves[0].0.plot,
        curves: curves
            .iter()
            .map(|&(own, output)| Curve { name: own.label, output, emphasis: own.emphasis })
            .collect(),
    });
    of_plot.collect()
});

/// What the user has picked to plot.
pub(in crate::viewer) struct Choice {
    pub plots: Vec<bool>,
    /// For each plot, whether each of its curves is shown.
    pub curves: Vec<Vec<bool>>,
    /// `None` is the whole scene.
    pub planting: Option<usize>,
}

impl Default for Choice {
    fn default() -> Self {
        let curves =
            |plot: &Plot| plot.curves.iter().map(|curve| curve.emphasis != Emphasis::Minor).collect();
        Self {
            plots: PLOTS.iter().map(|plot| plot.declared.is_usual).collect(),
            curves: PLOTS.iter().map(curves).collect(),
            planting: None,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(in crate::viewer) enum Stroke {
    Solid,
    Dashed,
    Dots,
}

pub(in crate::viewer) struct Series {
    pub name: String,
    /// The name of its curve alone, without its run's.
    pub curve: &'static str,
    /// The day and the value.
    pub points: Vec<[f64; 2]>,
    /// An index in a list of colours.
    pub colour: usize,
    pub stroke: Stroke,
}

impl Plot {
    fn by_plant(&self, session: &Session) -> Option<&ByPlant> {
        self.declared.by_plant.as_ref().filter(|_| session.goes_by_plant())
    }

    pub fn title(&self, session: &Session) -> &'static str {
        self.by_plant(session).map_or(self.declared.title, |own| own.title)
    }

    pub fn is_offered(&self, session: &Session) -> bool {
        let mut last_days = session.runs().filter_map(|run| Some(&*run.progress.past.last()?.scene));
        let matters = |value: f64| value > 0.0 || !self.declared.waits_for_a_value;
        last_days.any(|day| self.curves.iter().any(|curve| curve.output.value(day).is_some_and(matters)))
    }

    /// A run's figures on each day, each with what turns them into this plot's unit.
    fn days<'a>(
        &self,
        session: &Session,
        run: &'a OpenRun,
        planting: Option<usize>,
    ) -> Vec<(Cow<'a, DayFigures>, f64)> {
        let (scene, by_plant) = (&*run.scene, self.by_plant(session));
        // A scene's only planting has no row of its own.
        let index = match planting {
            Some(planting) if planting >= scene.crops.len() => return Vec::new(),
            Some(planting) if scene.crops.len() > 1 => planting + 1,
            _ => 0,
        };
        let mut sharers = by_plant::sharers(scene, planting);
        let mut factor = |day: &DayFigures| {
            self.declared.factor * by_plant.map_or(1.0, |own| (own.area_m2)(scene) / sharers(day))
        };
        run.progress
            .past
            .iter()
            .filter_map(|rows| rows.table(index))
            .map(|day| (day.clone(), factor(&day)))
            .collect()
    }
}

impl Series {
    fn mark(&self) -> Mark {
        let mark = match self.stroke {
            Stroke::Solid => Mark::Line,
            Stroke::Dashed => Mark::Dashed,
            Stroke::Dots => Mark::Dots,
        };
        mark(self.points.iter().map(|&point| point.into()).collect(), SERIES[self.colour % SERIES.len()])
    }
}

/// Days count from each run's own start.
pub(in crate::viewer) fn day_label(session: &Session) -> String {
    let in_words = |date: NaiveDate| date.format("%-d %B %Y");
    match Vec::from_iter(session.runs().map(|run| run.scene.settings.sowing))[..] {
        [edited, pinned] if edited != pinned => {
            format!("Day (day 1 is {} if solid, {} if dashed)", in_words(edited), in_words(pinned))
        }
        _ => format!("Day (day 1 is {})", in_words(session.scene().settings.sowing)),
    }
}

impl Choice {
    pub fn shows(&self, plot: usize, curve: usize) -> bool {
        self.curves[plot][curve]
    }

    /// The one that a plot is of. The choice may have been made in another scene.
    pub fn planting_in(&self, plot: usize, session: &Session) -> Option<usize> {
        let plantings = session.scene().crops.len();
        self.planting
            .filter(|&planting| plantings > 1 && planting < plantings && !PLOTS[plot].declared.is_shared)
    }

    pub fn axis_label(&self, plot: usize, session: &Session) -> String {
        let unit = PLOTS[plot].by_plant(session).map_or(PLOTS[plot].declared.unit, |own| own.unit);
        let whose = self.planting_in(plot, session).map(|planting| {
            let runs = session.runs().filter(|run| planting < run.scene.crops.len());
            let mut names = Vec::from_iter(runs.map(|run| run.scene.planting_name(planting)));
            names.dedup();
            names.join(" and ") + ": "
        });
        let label = whose.unwrap_or_default() + PLOTS[plot].title(session);
        if unit.is_empty() { label } else { format!("{label} ({unit})") }
    }

    /// A run that lacks a curve, as one with no soil does its water, has none.
    pub fn series(&self, plot: usize, session: &Session) -> Vec<Series> {
        let (names, planting, mut all) = (session.run_names(), self.planting_in(plot, session), Vec::new());
        let runs = Vec::from_iter(session.runs().map(|run| PLOTS[plot].days(session, run, planting)));
        let is_shown = |&(index, curve): &(usize, &Curve)| {
            self.shows(plot, index) && session.runs().any(|run| curve.is_in(run))
        };
        let curves = Vec::from_iter(PLOTS[plot].curves.iter().enumerate().filter(is_shown));
        for (index, &(own_colour, curve)) in curves.iter().enumerate() {
            // While there are colours enough, each run's curve has its own.
            let spare = usize::from(session.pinned.is_some() && curves.len() <= 3);
            let colour = if spare == 1 { 2 * index } else { own_colour };
            for (number, days) in runs.iter().enumerate() {
                let mut share = by_plant::sharing(curve.output);
                let point =
                    |(day, factor): &(Cow<DayFigures>, f64)| Some([day.day.into(), share(day, *factor)?]);
                all.push(Series {
                    name: match (session.pinned.is_some(), PLOTS[plot].curves.len()) {
                        (false, _) => curve.name.to_owned(),
                        (true, 1) => names[number].clone(),
                        (true, _) => format!("{}, {}", curve.name, names[number]),
                    },
                    curve: curve.name,
                    points: days.iter().filter_map(point).collect(),
                    colour: colour + spare * number,
                    stroke: [Stroke::Solid, Stroke::Dashed][number],
                });
            }
            // Observations are of the whole scene.
            all.extend(planting.is_none().then(|| Series {
                name: format!("{}, observed", curve.name),
                curve: curve.name,
                points: observed(session, curve, &runs[0]),
                colour,
                stroke: Stroke::Dots,
            }));
        }
        all.retain(|series| !series.points.is_empty());
        all
    }

    pub fn svg(&self, plot: usize, session: &Session) -> String {
        let (marks, names): (_, Vec<_>) =
            self.series(plot, session).into_iter().map(|series| (series.mark(), series.name)).unzip();
        let (x_label, y_label) = (day_label(session), self.axis_label(plot, session));
        chart::handout(&Panel { x_label, y_label, starts_at_origin: true, marks, ..Panel::default() }, &names)
    }
}

/// `days` are the edited run's, as far as it has grown.
fn observed(session: &Session, curve: &Curve, days: &[(Cow<DayFigures>, f64)]) -> Vec<[f64; 2]> {
    let settings = &session.scene().settings;
    let found = session
        .observations
        .found()
        .zip(daily_observables().iter().position(|known| known.name == curve.output.column.name()));
    let point = |&(date, value): &(NaiveDate, f64)| {
        let past_days =
            u32::try_from((date - settings.sowing).num_days()).ok().filter(|&days| days < settings.days)?;
        let (_, factor) = days.get(past_days as usize).or(days.last())?;
        Some([(past_days + 1).into(), factor * value])
    };
    found.into_iter().flat_map(|(found, index)| &found.series[index]).filter_map(point).collect()
}

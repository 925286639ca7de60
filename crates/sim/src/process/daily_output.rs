//! A column of `daily.csv`, with its plot, its other names and its place in the summary.

use std::sync::Arc;

use bevy_ecs::{
    system::{IntoSystem, RunSystemOnce},
    world::World,
};
use crownshy_config::Scene;
use crownshy_formats::{
    measurements::{Observable, Scope},
    table::{Names, units::Dimension},
};

use super::{DayFigures, plots::Plot};
use crate::output::{IntoCell, Output, output};

type Test<Of> = Arc<dyn Fn(&Of) -> bool + Send + Sync>;
type Measure = Arc<dyn Fn(&mut World) -> f64 + Send + Sync>;

#[derive(Clone)]
pub struct DailyOutput {
    pub column: Output<DayFigures>,
    /// For one that is no field of the figures.
    pub(crate) measure: Option<Measure>,
    pub(crate) condition: Option<Condition>,
    pub curve: Option<Plotting>,
    /// With its place in a comparison.
    pub(crate) observed: Option<(u32, Observable)>,
    pub(crate) statistics: Vec<Statistic>,
    /// Whether it sums what every day so far has added, also for plants that are gone.
    pub is_running_total: bool,
}

/// Which runs have a column.
#[derive(Clone)]
pub(crate) struct Condition {
    /// Such as "a soil".
    pub need: String,
    pub of_scene: Test<Scene>,
    /// A run that an earlier release began keeps the columns that it had.
    pub of_day: Option<Test<DayFigures>>,
}

#[derive(Clone, Copy)]
pub struct Plotting {
    pub plot: &'static Plot,
    pub label: &'static str,
    pub emphasis: Emphasis,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Emphasis {
    /// It comes first in its plot.
    Leading,
    Usual,
    /// It is left out until the user asks for it.
    Minor,
}

/// What the summary has of a daily output.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Statistic {
    /// Under its own name.
    Last,
    /// As `peak_NAME`.
    Peak,
    /// As `season_NAME`.
    Total,
}

/// An output that is a field of a day's figures.
pub(crate) fn daily<T: IntoCell>(
    name: &'static str,
    unit: &'static str,
    meaning: &'static str,
    read: impl Fn(&DayFigures) -> T + Send + Sync + 'static,
) -> DailyOutput {
    DailyOutput::of(output(name, unit, meaning, read))
}

/// An output that a system measures. It is kept, saved and restored under its name, and so needs nothing else.
pub(crate) fn measured<Marker>(
    name: &str,
    unit: &str,
    meaning: &str,
    measure: impl IntoSystem<(), f64, Marker> + Clone + Send + Sync + 'static,
) -> DailyOutput {
    let key = name.to_owned();
    let column =
        output(key.clone(), unit.to_owned(), meaning.to_owned(), move |day: &DayFigures| day.column(&key));
    let measure = move |world: &mut World| {
        world.run_system_once(measure.clone()).expect("a process must declare the state that it measures")
    };
    DailyOutput { measure: Some(Arc::new(measure)), ..DailyOutput::of(column) }
}

impl Condition {
    pub fn new(
        need: &str,
        of_scene: impl Fn(&Scene) -> bool + Send + Sync + 'static,
        of_day: impl Fn(&DayFigures) -> bool + Send + Sync + 'static,
    ) -> Self {
        Self { of_day: Some(Arc::new(of_day)), ..Self::of_scene(need, of_scene) }
    }

    /// For what a first day does not show, and no earlier release could have in its scene.
    pub fn of_scene(need: &str, of_scene: impl Fn(&Scene) -> bool + Send + Sync + 'static) -> Self {
        Self { need: need.to_owned(), of_scene: Arc::new(of_scene), of_day: None }
    }
}

impl DailyOutput {
    fn of(column: Output<DayFigures>) -> Self {
        let (measure, condition, curve, observed, statistics) = Default::default();
        Self { column, measure, condition, curve, observed, statistics, is_running_total: false }
    }

    pub(crate) fn running_total(self) -> Self {
        Self { is_running_total: true, ..self }
    }

    pub(crate) fn only_with(self, condition: &Condition) -> Self {
        Self { condition: Some(condition.clone()), ..self }
    }

    pub(crate) fn plotted(self, plot: &'static Plot, label: &'static str, emphasis: Emphasis) -> Self {
        Self { curve: Some(Plotting { plot, label, emphasis }), ..self }
    }

    /// Users' tables may give it under these names. Hardly any crop passes `most`.
    pub(crate) fn observed(
        self,
        rank: u32,
        dimension: Dimension,
        most: f64,
        headings: Names,
        apsim: (&'static str, &'static str),
    ) -> Self {
        let name = self.column.name().to_owned();
        let (scope, unit_factor, is_strict) = (Scope::Day, 1.0, true);
        let observable = Observable { name, scope, dimension, headings, apsim, most, unit_factor, is_strict };
        Self { observed: Some((rank, observable)), ..self }
    }

    /// The same under names that people also give to concentrations, which are passed over.
    pub(crate) fn observed_as_amount(
        self,
        rank: u32,
        dimension: Dimension,
        most: f64,
        headings: Names,
    ) -> Self {
        let mut own = self.observed(rank, dimension, most, headings, ("", ""));
        own.observed.iter_mut().for_each(|(_, observable)| observable.is_strict = false);
        own
    }

    pub(crate) fn summarised(mut self, statistic: Statistic) -> Self {
        self.statistics.push(statistic);
        self
    }

    pub fn value(&self, day: &DayFigures) -> Option<f64> {
        self.column.cell(day).number()
    }

    /// Whether a run of this scene has it, given its first day if it has begun.
    pub fn is_in(&self, plan: &Scene, first_day: Option<&DayFigures>) -> bool {
        self.condition.as_ref().is_none_or(|condition| {
            match (first_day.filter(|_| self.measure.is_none()), &condition.of_day) {
                (Some(day), Some(of_day)) => of_day(day),
                _ => (condition.of_scene)(plan),
            }
        })
    }
}

//! What can be plotted, and the points of each plot, for the screen and for print alike.

use chrono::NaiveDate;
use crownshy_config::Scene;
use crownshy_formats::measurements::VARIABLES;
use crownshy_sim::day::{DayFigures, NitrogenFigures};

use super::{by_plant, printed_plot};
use crate::viewer::session::{OpenRun, Session};

pub(in crate::viewer) struct Curve {
    pub name: &'static str,
    /// In `daily.csv`.
    pub column: &'static str,
    /// `None` in a run that has no such thing.
    pub value: fn(&DayFigures) -> Option<f64>,
}

/// What a plot of amounts on a square metre becomes where figures go by the plant.
struct ByPlant {
    title: &'static str,
    unit: &'static str,
    /// What its square metres are of.
    area_m2: fn(&Scene) -> f64,
}

pub(in crate::viewer) struct Plot {
    title: &'static str,
    /// Empty for a share, and for curves that each state their own.
    pub unit: &'static str,
    pub curves: &'static [Curve],
    by_plant: Option<ByPlant>,
    /// Whether all plantings have it in common.
    is_shared: bool,
    /// Whether it is worth offering for a run with such a last day.
    matters: fn(&DayFigures) -> bool,
}

const fn curve(name: &'static str, column: &'static str, value: fn(&DayFigures) -> Option<f64>) -> Curve {
    Curve { name, column, value }
}

const fn plot(title: &'static str, unit: &'static str, curves: &'static [Curve]) -> Plot {
    Plot { title, unit, curves, by_plant: None, is_shared: false, matters: |_| true }
}

const fn of_ground(title: &'static str, unit: &'static str) -> Option<ByPlant> {
    Some(ByPlant { title, unit, area_m2: |scene| scene.ground_m2 })
}

fn nitrogen(day: &DayFigures) -> Option<NitrogenFigures> {
    day.soil.as_ref()?.nitrogen
}

pub(in crate::viewer) static PLOTS: [Plot; 9] = [
    Plot {
        by_plant: of_ground("Leaf area", "m² a plant"),
        ..plot("Leaf area index", "m²/m²", const { &[curve("leaf area", "lai", |day| Some(day.lai))] })
    },
    plot("Height", "m", const { &[curve("height", "height_m", |day| Some(day.height_m))] }),
    Plot {
        by_plant: of_ground("Dry mass", "g a plant"),
        ..plot(
            "Dry mass",
            "g/m²",
            const {
                &[
                    curve("shoot", "shoot_g_m2", |day| Some(day.shoot_g_m2)),
                    curve("leaf", "leaf_g_m2", |day| Some(day.leaf_g_m2)),
                    curve("stem", "stem_g_m2", |day| Some(day.stem_g_m2)),
                    curve("fruit", "fruit_g_m2", |day| Some(day.fruit_g_m2)),
                    curve("seed", "seed_g_m2", |day| Some(day.seed_g_m2)),
                    curve("root", "root_g_m2", |day| Some(day.root_g_m2)),
                ]
            },
        )
    },
    Plot {
        by_plant: of_ground("Light caught", "m² of open ground's, a plant"),
        ..plot(
            "Share of light caught",
            "",
            const { &[curve("light caught", "intercepted_share", |day| Some(day.intercepted_share))] },
        )
    },
    Plot {
        is_shared: true,
        ..plot(
            "Weather",
            "",
            const {
                &[
                    curve("high, °C", "tmax_c", |day| Some(day.tmax_c)),
                    curve("low, °C", "tmin_c", |day| Some(day.tmin_c)),
                    curve("sun, MJ/m²", "srad_mj_m2", |day| Some(day.srad_mj_m2)),
                ]
            },
        )
    },
    Plot {
        is_shared: true,
        ..plot(
            "Soil water",
            "mm",
            const { &[curve("soil water", "soil_water_mm", |day| Some(day.soil.as_ref()?.water_mm))] },
        )
    },
    plot(
        "Stress",
        "0 to 1",
        const {
            &[
                curve("water", "water_stress_share", |day| Some(day.soil.as_ref()?.water_stress_share)),
                curve("nitrogen", "nitrogen_stress_share", |day| Some(nitrogen(day)?.stress_share)),
            ]
        },
    ),
    Plot {
        is_shared: true,
        by_plant: Some(ByPlant {
            title: "Nitrogen",
            unit: "g a plant",
            area_m2: |scene| scene.ground.as_ref().map_or(scene.ground_m2, |ground| ground.area_m2),
        }),
        ..plot(
            "Nitrogen",
            "g/m²",
            const {
                &[
                    curve("soil", "soil_nitrogen_g_m2", |day| Some(nitrogen(day)?.soil_g_m2)),
                    curve("plants", "plant_nitrogen_g_m2", |day| Some(nitrogen(day)?.plant_g_m2)),
                    curve("seed", "seed_nitrogen_g_m2", |day| Some(nitrogen(day)?.seed_g_m2)),
                ]
            },
        )
    },
    Plot {
        matters: |day| day.harvested_g_m2 > 0.0,
        by_plant: of_ground("Picked, fresh", "kg a plant"),
        ..plot(
            "Picked, fresh",
            "kg/m²",
            const { &[curve("picked", "harvested_fresh_g_m2", |day| Some(1e-3 * day.harvested_fresh_g_m2))] },
        )
    },
];

/// What the user has picked to plot.
pub(in crate::viewer) struct Choice {
    pub plots: [bool; PLOTS.len()],
    /// For each plot, a bit for each curve that is left out.
    pub hidden_curves: [u8; PLOTS.len()],
    /// `None` is the whole scene.
    pub planting: Option<usize>,
}

impl Default for Choice {
    fn default() -> Self {
        let plots = [true, false, true, false, false, false, true, false, true];
        Self { plots, hidden_curves: [0, 0, 0b101110, 0, 0, 0, 0, 0, 0], planting: None }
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
    /// The day and the value.
    pub points: Vec<[f64; 2]>,
    /// A place in a list of colours.
    pub colour: usize,
    pub stroke: Stroke,
}

impl Plot {
    fn by_plant(&self, session: &Session) -> Option<&ByPlant> {
        self.by_plant.as_ref().filter(|_| session.goes_by_plant())
    }

    pub fn title(&self, session: &Session) -> &'static str {
        self.by_plant(session).map_or(self.title, |own| own.title)
    }

    pub fn is_offered(&self, session: &Session) -> bool {
        let mut last_days = session.runs().filter_map(|run| run.progress.past.last()?.first());
        last_days
            .any(|day| (self.matters)(day) && self.curves.iter().any(|curve| (curve.value)(day).is_some()))
    }

    /// A run's figures on each day, each with what turns them into this plot's unit.
    fn days<'a>(
        &self,
        session: &Session,
        run: &'a OpenRun,
        planting: Option<usize>,
    ) -> Vec<(&'a DayFigures, f64)> {
        let (scene, by_plant) = (&*run.scene, self.by_plant(session));
        // A scene's only planting has no row of its own.
        let place = match planting {
            Some(planting) if planting >= scene.crops.len() => return Vec::new(),
            Some(planting) if scene.crops.len() > 1 => planting + 1,
            _ => 0,
        };
        let factor =
            |day| by_plant.map_or(1.0, |own| (own.area_m2)(scene) / by_plant::plants(scene, planting, day));
        run.progress.past.iter().filter_map(|rows| rows.get(place)).map(|day| (day, factor(day))).collect()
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
        self.hidden_curves[plot] & 1 << curve == 0
    }

    /// The one that a plot is of. The choice may have been made in another scene.
    pub fn planting_in(&self, plot: usize, session: &Session) -> Option<usize> {
        let plantings = session.scene().crops.len();
        self.planting.filter(|&planting| plantings > 1 && planting < plantings && !PLOTS[plot].is_shared)
    }

    pub fn axis_label(&self, plot: usize, session: &Session) -> String {
        let unit = PLOTS[plot].by_plant(session).map_or(PLOTS[plot].unit, |own| own.unit);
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
        let curves =
            Vec::from_iter(PLOTS[plot].curves.iter().enumerate().filter(|curve| self.shows(plot, curve.0)));
        for (place, &(own_colour, curve)) in curves.iter().enumerate() {
            // While there are colours enough, each run's curve has its own.
            let spare = usize::from(session.pinned.is_some() && curves.len() <= 3);
            let colour = if spare == 1 { 2 * place } else { own_colour };
            for (number, days) in runs.iter().enumerate() {
                let point = |&(day, factor): &(&DayFigures, f64)| {
                    Some([day.day.into(), factor * (curve.value)(day)?])
                };
                all.push(Series {
                    name: match (session.pinned.is_some(), PLOTS[plot].curves.len()) {
                        (false, _) => curve.name.to_owned(),
                        (true, 1) => names[number].clone(),
                        (true, _) => format!("{}, {}", curve.name, names[number]),
                    },
                    points: days.iter().filter_map(point).collect(),
                    colour: colour + spare * number,
                    stroke: [Stroke::Solid, Stroke::Dashed][number],
                });
            }
            // Observations are of the whole scene.
            all.extend(planting.is_none().then(|| Series {
                name: format!("{}, observed", curve.name),
                points: observed(session, curve, &runs[0]),
                colour,
                stroke: Stroke::Dots,
            }));
        }
        all.retain(|series| !series.points.is_empty());
        all
    }

    pub fn svg(&self, plot: usize, session: &Session) -> String {
        printed_plot::svg(&self.series(plot, session), [&day_label(session), &self.axis_label(plot, session)])
    }
}

/// `days` are the edited run's, as far as it has grown.
fn observed(session: &Session, curve: &Curve, days: &[(&DayFigures, f64)]) -> Vec<[f64; 2]> {
    let settings = &session.scene().settings;
    let found = session.observations.found().zip(VARIABLES.iter().position(|known| known.0 == curve.column));
    let point = |&(date, value): &(NaiveDate, f64)| {
        let past_days =
            u32::try_from((date - settings.sowing).num_days()).ok().filter(|&days| days < settings.days)?;
        let (_, factor) = days.get(past_days as usize).or(days.last())?;
        Some([(past_days + 1).into(), factor * value])
    };
    found.into_iter().flat_map(|(found, place)| &found.series[place]).filter_map(point).collect()
}

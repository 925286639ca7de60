//! A run in a few numbers: `summary.json`, and a row of a study.

use std::{collections::BTreeMap, sync::LazyLock};

use serde::{Deserialize, Serialize};

use super::{DAILY, seasons};
use crate::{
    output::{Cell, CellType, Description, Output, output, outputs},
    process::{DailyOutput, DayFigures, Statistic},
    run::{Frame, Organ, Simulation, traits::Traits},
};

/// A run on its last day.
struct Ending<'a> {
    frame: &'a Frame,
    simulation: &'a Simulation,
}

impl Ending<'_> {
    fn days(&self) -> impl Iterator<Item = &DayFigures> {
        self.simulation.past().iter().map(|rows| &*rows.scene)
    }

    fn blades(&self) -> impl Iterator<Item = &Organ> {
        self.frame.organs.iter().filter(|organ| organ.kind.is_lamina() && organ.drawn.is_some())
    }

    fn leafiest(&self) -> &DayFigures {
        self.days().max_by(|a, b| a.lai.total_cmp(&b.lai)).unwrap_or(&self.frame.figures)
    }

    /// Each day counts by its sunlight.
    fn mean_share(&self, share: fn(&DayFigures) -> f64) -> f32 {
        let sunlight_mj_m2: f64 = self.days().map(|day| day.srad_mj_m2).sum();
        (self.days().map(|day| share(day) * day.srad_mj_m2).sum::<f64>()
            / sunlight_mj_m2.max(f64::MIN_POSITIVE)) as f32
    }
}

/// The order of the keys that have been released. Others follow, as they are declared.
const RELEASED_ORDER: &str = "crownshy_version days plants organs blades ground_m2 leaf_area_m2 blade_area_m2 lai \
    height_m shoot_g_m2 fruit_g_m2 seed_g_m2 peak_lai peak_lai_day peak_height_m season_intercepted_share \
    season_absorbed_par_mj_m2 organs_gave_way organs_bent organs_shortened organs_waited seniors_moved \
    growth_lost_share harvested_g_m2 harvested_fresh_g_m2 harvested_fruits_m2 season_ground_light_share \
    season_irrigation_mm season_transpiration_mm season_evaporation_mm season_drainage_mm \
    season_nitrogen_lost_g_m2 harvest_index market_yield_t_ha fruits_m2 seeds_per_fruit seed_mass_mg \
    lowest_fruit_m canopy_width_m leaf_angle_deg extinction_coefficient radiation_use_efficiency_g_mj \
    water_use_efficiency_g_kg closure_day closure_date flowering_date maturity_date frost_date period_m";

/// Those that are no statistic of a daily output.
fn own_outputs<'a>() -> Vec<Output<Ending<'a>>> {
    outputs! { Ending<'a>;
        /// The program's version.
        crownshy_version = |_| env!("CARGO_PKG_VERSION");
        /// The last day grown.
        days, "d" = |run| run.frame.figures.day;
        /// The plants that were sown.
        plants = |run| run.frame.plants.len();
        /// Their organs, with those still in a bud.
        organs = |run| run.frame.organs.len();
        /// Their drawn blades.
        blades = |run| run.blades().count();
        /// The ground that figures per square metre refer to.
        ground_m2, "m²" = |run| run.simulation.scene().ground_m2;
        /// The area of the drawn blades, dead ones too.
        blade_area_m2, "m²" = |run| run.blades().map(|blade| f64::from(blade.area_m2)).sum::<f64>();
        /// The day of `peak_lai`.
        peak_lai_day, "d" = |run| run.leafiest().day;
        /// The share of the run's sunlight that met a plant first.
        season_intercepted_share = |run| run.mean_share(|day| day.intercepted_share);
        /// The share of it that the obstacles would leave on bare ground.
        season_ground_light_share = |run| 1.0 - run.mean_share(|day| 1.0 - day.ground_light_share.unwrap_or(1.0));
        /// The organs that have ever bent to give way.
        organs_bent = |run| run.frame.figures.organs_bent;
        /// Those that have ever taken only part of a day's growth for want of room.
        organs_shortened = |run| run.frame.figures.organs_shortened;
        /// Those that have ever waited a day for room.
        organs_waited = |run| run.frame.figures.organs_waited;
        /// How often a stem has pushed an earlier organ aside.
        seniors_moved = |run| run.frame.figures.seniors_moved;
        /// The size in x and z of a periodic tile.
        period_m, "m" = |run| run.simulation.scene().period_m.map(<[f32; 2]>::from);
    }
}

fn of_days<'a>(daily: &'static DailyOutput, statistic: Statistic) -> Output<Ending<'a>> {
    let Description { name, unit, cell_type, .. } = daily.column.description.clone();
    let values = move |run: &Ending| Vec::from_iter(run.days().filter_map(|day| daily.value(day)));
    let (last, on_last_day) =
        (move |run: &Ending| daily.value(&run.frame.figures), "As in `daily.csv`, on the last day.");
    match statistic {
        Statistic::Last if cell_type == CellType::Whole => {
            output(name, unit, on_last_day, move |run| last(run).unwrap_or_default() as usize)
        }
        Statistic::Last => output(name, unit, on_last_day, move |run| last(run)),
        Statistic::Peak => {
            output(format!("peak_{name}"), unit, format!("The run's greatest `{name}`."), move |run| {
                values(run).into_iter().fold(0.0, f64::max)
            })
        }
        Statistic::Total => {
            output(format!("season_{name}"), unit, format!("The run's sum of `{name}`."), move |run| {
                values(run).into_iter().sum::<f64>()
            })
        }
    }
}

fn all_outputs<'a>() -> Vec<Output<Ending<'a>>> {
    let mut all = own_outputs();
    all.extend(
        DAILY.iter().flat_map(|daily| daily.statistics.iter().map(|&statistic| of_days(daily, statistic))),
    );
    all
}

fn of_the_season<'a>() -> Vec<Output<Traits<'a>>> {
    [seasons::traits(), seasons::dates()].concat()
}

static DESCRIPTIONS: LazyLock<Vec<Description>> = LazyLock::new(|| {
    let traits = of_the_season().into_iter().map(|own| own.description);
    let mut all = Vec::from_iter(all_outputs().into_iter().map(|own| own.description).chain(traits));
    all.sort_by_cached_key(|own| {
        RELEASED_ORDER.split(' ').position(|name| name == own.name).unwrap_or(usize::MAX)
    });
    all
});

/// Each output's value, by its name.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct Summary(BTreeMap<String, Cell>);

impl Serialize for Summary {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(
            DESCRIPTIONS.iter().filter_map(|description| self.0.get_key_value(&*description.name)),
        )
    }
}

impl Summary {
    pub fn of(frame: &Frame, simulation: &Simulation) -> Self {
        let (run, traits) = (Ending { frame, simulation }, Traits::of(simulation));
        let of_run = all_outputs().into_iter().map(|own| (own.name().to_owned(), own.cell(&run)));
        Self(
            of_run
                .chain(of_the_season().iter().map(|own| (own.name().to_owned(), own.cell(&traits))))
                .collect(),
        )
    }

    pub(super) fn descriptions() -> &'static [Description] {
        &DESCRIPTIONS
    }

    /// The names of the numbers, which a study lists and can aim at.
    pub fn numbers() -> impl Iterator<Item = &'static str> + Clone {
        DESCRIPTIONS
            .iter()
            .filter(|own| matches!(own.cell_type, CellType::Whole | CellType::Real))
            .map(|own| &*own.name)
    }

    /// With the digits that the file has, so that a run that is read back is the same.
    pub fn number(&self, name: &str) -> Option<f64> {
        self.0.get(name)?.number().map(|value| f64::from(value as f32))
    }

    /// As a table has it.
    pub fn text(&self, name: &str) -> String {
        self.0.get(name).map(Cell::text).unwrap_or_default()
    }
}

//! The columns of each table. New ones go at the end, and none is ever renamed.

use std::{
    borrow::Borrow,
    io::{self, Write},
};

use crownshy_formats::measurements::VARIABLES;

use super::{Organ, profile::Stratum};
use crate::day::{DayFigures, LayerFigures, NitrogenFigures, PlantFigures, SoilFigures};

pub type Column<Row> = (&'static str, fn(&Row) -> String);

/// Seven or more significant digits.
pub fn number(value: f64) -> String {
    (value as f32 + 0.0).to_string()
}

/// A leading quote keeps a spreadsheet from running a user's text as a formula.
pub fn text(value: &str) -> String {
    let guard =
        if value.trim_start().starts_with(['=', '+', '-', '@']) && !value.parse().is_ok_and(f64::is_finite) {
            "'"
        } else {
            ""
        };
    format!("{guard}{value}")
}

const DAILY: &[Column<DayFigures>] = &[
    ("day", |day| day.day.to_string()),
    ("date", |day| day.date.clone()),
    ("tmin_c", |day| number(day.tmin_c)),
    ("tmax_c", |day| number(day.tmax_c)),
    ("srad_mj_m2", |day| number(day.srad_mj_m2)),
    ("thermal_time_cd", |day| number(day.thermal_time_cd)),
    ("stage", |day| text(&day.stage)),
    ("leaf_area_m2", |day| number(day.leaf_area_m2)),
    ("lai", |day| number(day.lai)),
    ("height_m", |day| number(day.height_m)),
    ("main_stem_nodes", |day| number(day.main_stem_nodes)),
    ("leaf_g_m2", |day| number(day.leaf_g_m2)),
    ("stem_g_m2", |day| number(day.stem_g_m2)),
    ("fruit_g_m2", |day| number(day.fruit_g_m2)),
    ("seed_g_m2", |day| number(day.seed_g_m2)),
    ("shoot_g_m2", |day| number(day.shoot_g_m2)),
    ("root_g_m2", |day| number(day.root_g_m2)),
    ("litter_g_m2", |day| number(day.litter_g_m2)),
    ("supplied_g_m2", |day| number(day.supplied_g_m2)),
    ("organs_gave_way", |day| day.organs_gave_way.to_string()),
    ("growth_lost_share", |day| number(day.growth_lost_share)),
    ("intercepted_share", |day| number(day.intercepted_share)),
    ("absorbed_par_mj_m2", |day| number(day.absorbed_par_mj_m2)),
    ("photosynthesis_g_m2", |day| number(day.photosynthesis_g_m2)),
    ("harvested_g_m2", |day| number(day.harvested_g_m2)),
    ("harvested_fresh_g_m2", |day| number(day.harvested_fresh_g_m2)),
    ("harvested_fruits_m2", |day| number(day.harvested_fruits_m2)),
    ("canopy_width_m", |day| day.canopy_width_m.map(number).unwrap_or_default()),
    ("leaf_angle_deg", |day| day.leaf_angle_deg.map(number).unwrap_or_default()),
];
const GROUND_LIGHT: Column<DayFigures> =
    ("ground_light_share", |day| day.ground_light_share.map(number).unwrap_or_default());
const RAIN: Column<DayFigures> = ("rain_mm", |day| day.rain_mm.map(number).unwrap_or_default());

const WATER: &[Column<DayFigures>] = &[
    ("irrigation_mm", |day| of_soil(day, |soil| soil.irrigation_mm)),
    ("transpiration_mm", |day| of_soil(day, |soil| soil.transpiration_mm)),
    ("evaporation_mm", |day| of_soil(day, |soil| soil.evaporation_mm)),
    ("runoff_mm", |day| of_soil(day, |soil| soil.runoff_mm)),
    ("drainage_mm", |day| of_soil(day, |soil| soil.drainage_mm)),
    ("soil_water_mm", |day| of_soil(day, |soil| soil.water_mm)),
    ("root_depth_m", |day| of_soil(day, |soil| soil.root_depth_m)),
    ("water_stress_share", |day| of_soil(day, |soil| soil.water_stress_share)),
];
const NITROGEN: &[Column<DayFigures>] = &[
    ("soil_nitrogen_g_m2", |day| of_nitrogen(day, |nitrogen| nitrogen.soil_g_m2)),
    ("plant_nitrogen_g_m2", |day| of_nitrogen(day, |nitrogen| nitrogen.plant_g_m2)),
    ("nitrogen_added_g_m2", |day| of_nitrogen(day, |nitrogen| nitrogen.added_g_m2)),
    ("nitrogen_lost_g_m2", |day| of_nitrogen(day, |nitrogen| nitrogen.lost_g_m2)),
    ("seed_nitrogen_g_m2", |day| of_nitrogen(day, |nitrogen| nitrogen.seed_g_m2)),
    ("nitrogen_stress_share", |day| of_nitrogen(day, |nitrogen| nitrogen.stress_share)),
];

fn of_soil(day: &DayFigures, figure: fn(&SoilFigures) -> f64) -> String {
    day.soil.as_ref().map(figure).map(number).unwrap_or_default()
}

fn of_nitrogen(day: &DayFigures, figure: fn(&NitrogenFigures) -> f64) -> String {
    day.soil.as_ref().and_then(|soil| soil.nitrogen.as_ref()).map(figure).map(number).unwrap_or_default()
}

/// A row for each day and layer.
pub(super) const SOIL: &[Column<(u32, String, LayerFigures)>] = &[
    ("day", |row| row.0.to_string()),
    ("date", |row| row.1.clone()),
    ("top_m", |row| number(row.2.top_m)),
    ("bottom_m", |row| number(row.2.bottom_m)),
    ("water", |row| number(row.2.water)),
    ("available_share", |row| number(row.2.available_share)),
    ("nitrogen_g_m2", |row| row.2.nitrogen_g_m2.map(number).unwrap_or_default()),
    ("roots_m_m2", |row| number(row.2.roots_m_m2)),
];

pub(super) const PLANTS: &[Column<PlantFigures>] = &[
    ("plant", |plant| plant.plant.to_string()),
    ("planting", |plant| plant.planting.to_string()),
    ("x_m", |plant| plant.x_m.to_string()),
    ("y_m", |plant| plant.y_m.to_string()),
    ("z_m", |plant| plant.z_m.to_string()),
    ("stage", |plant| text(&plant.stage)),
    ("height_m", |plant| number(plant.height_m)),
    ("leaf_area_m2", |plant| number(plant.leaf_area_m2)),
    ("main_stem_nodes", |plant| plant.main_stem_nodes.to_string()),
    ("blades", |plant| plant.blades.to_string()),
    ("branches", |plant| plant.branches.to_string()),
    ("fruits", |plant| plant.fruits.to_string()),
    ("seeds", |plant| number(plant.seeds)),
    ("leaf_g", |plant| number(plant.leaf_g)),
    ("stem_g", |plant| number(plant.stem_g)),
    ("branch_g", |plant| number(plant.branch_g)),
    ("reserve_g", |plant| number(plant.reserve_g)),
    ("fruit_g", |plant| number(plant.fruit_g)),
    ("seed_g", |plant| number(plant.seed_g)),
    ("shoot_g", |plant| number(plant.shoot_g())),
    ("root_g", |plant| number(plant.root_g)),
    ("organs_gave_way", |plant| plant.organs_gave_way.to_string()),
    ("absorbed_par_mj", |plant| number(plant.absorbed_par_mj)),
    ("harvested_fruits", |plant| plant.harvested_fruits.to_string()),
    ("harvested_g", |plant| number(plant.harvested_g)),
    ("harvested_fresh_g", |plant| number(plant.harvested_fresh_g)),
    ("width_m", |plant| number(plant.width_m)),
    ("lowest_fruit_m", |plant| plant.lowest_fruit_m.map(number).unwrap_or_default()),
];

pub(super) const ORGANS: &[Column<Organ>] = &[
    ("id", |organ| organ.id.to_string()),
    ("plant", |organ| organ.plant.to_string()),
    ("parent", |organ| organ.parent.map(|id| id.to_string()).unwrap_or_default()),
    ("kind", |organ| organ.kind.name().to_owned()),
    ("born_day", |organ| organ.born_day.to_string()),
    ("axis_order", |organ| organ.axis_order.to_string()),
    ("rank", |organ| organ.rank.to_string()),
    ("base_x_m", |organ| organ.base_m[0].to_string()),
    ("base_y_m", |organ| organ.base_m[1].to_string()),
    ("base_z_m", |organ| organ.base_m[2].to_string()),
    ("length_m", |organ| organ.length_m.to_string()),
    ("radius_m", |organ| organ.radius_m.to_string()),
    ("area_m2", |organ| organ.area_m2.to_string()),
    ("mass_g", |organ| number(organ.mass_g)),
    ("inclination_deg", |organ| organ.inclination_deg.to_string()),
    ("azimuth_deg", |organ| organ.azimuth_deg.to_string()),
    ("bend_deg", |organ| organ.bend_deg.to_string()),
    ("drawn", |organ| organ.drawn.is_some().to_string()),
    ("dead", |organ| organ.is_dead.to_string()),
    ("absorbed_par_mj", |organ| organ.absorbed_par_mj.to_string()),
    ("light_share", |organ| organ.light_share.to_string()),
    ("address", |organ| organ.address.as_deref().unwrap_or_default().to_owned()),
    ("ripeness", |organ| organ.ripeness.map(|share| share.to_string()).unwrap_or_default()),
];

pub(super) const PROFILE: &[Column<Stratum>] = &[
    ("bottom_m", |stratum| number(stratum.bottom_m)),
    ("top_m", |stratum| number(stratum.top_m)),
    ("lai", |stratum| number(stratum.lai)),
    ("lai_above", |stratum| number(stratum.lai_above)),
    ("absorbed_par_mj_m2", |stratum| number(stratum.absorbed_par_mj_m2)),
    ("light_share", |stratum| stratum.light_share().map(number).unwrap_or_default()),
];

/// A day's value of each variable that can be observed, in the order of `measurements::VARIABLES`.
pub fn observables(day: &DayFigures) -> [f64; VARIABLES.len()] {
    [
        day.lai,
        day.shoot_g_m2,
        day.leaf_g_m2,
        day.stem_g_m2,
        day.fruit_g_m2,
        day.seed_g_m2,
        day.main_stem_nodes,
        day.height_m,
        day.root_g_m2,
        day.intercepted_share,
    ]
}

/// Rows of one width, whose cells stay text in a spreadsheet.
pub fn csv(rows: impl IntoIterator<Item = Vec<String>>) -> Vec<u8> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    // They cannot fail to go into memory.
    rows.into_iter().for_each(|row| _ = writer.write_record(row.iter().map(|cell| text(cell))));
    writer.into_inner().unwrap_or_default()
}

/// The groups of columns that only some daily tables have.
#[derive(Clone, Copy, Default)]
pub struct Extras {
    pub rain: bool,
    pub water: bool,
    pub nitrogen: bool,
    pub ground_light: bool,
}

impl Extras {
    pub fn of(day: &DayFigures) -> Self {
        Self {
            rain: day.has_rain,
            water: day.soil.is_some(),
            nitrogen: day.soil.as_ref().is_some_and(|soil| soil.nitrogen.is_some()),
            ground_light: day.ground_light_share.is_some(),
        }
    }

    pub fn or(self, other: Self) -> Self {
        Self {
            rain: self.rain || other.rain,
            water: self.water || other.water,
            nitrogen: self.nitrogen || other.nitrogen,
            ground_light: self.ground_light || other.ground_light,
        }
    }
}

pub fn daily(extras: Extras) -> Vec<Column<DayFigures>> {
    let groups = [
        (true, DAILY),
        (extras.rain, &[RAIN]),
        (extras.water, WATER),
        (extras.nitrogen, NITROGEN),
        (extras.ground_light, &[GROUND_LIGHT]),
    ];
    groups.into_iter().filter(|group| group.0).flat_map(|group| group.1).copied().collect()
}

pub(super) fn in_memory<Row>(
    columns: &[Column<Row>],
    rows: impl IntoIterator<Item = impl Borrow<Row>>,
) -> Vec<u8> {
    let mut bytes = Vec::new();
    Table::start(&mut bytes, columns)
        .and_then(|mut table| table.add(rows))
        .expect("memory can be written to");
    bytes
}

/// A CSV file that is being written.
pub struct Table<Row, Out: Write> {
    columns: Vec<Column<Row>>,
    writer: csv::Writer<Out>,
}

impl<Row, Out: Write> Table<Row, Out> {
    pub fn start(out: Out, columns: &[Column<Row>]) -> io::Result<Self> {
        let mut writer = csv::Writer::from_writer(out);
        writer.write_record(columns.iter().map(|column| column.0))?;
        writer.flush()?;
        Ok(Self { columns: columns.to_vec(), writer })
    }

    /// The rows are in the file when this returns.
    pub fn add(&mut self, rows: impl IntoIterator<Item = impl Borrow<Row>>) -> io::Result<()> {
        for row in rows {
            self.writer.write_record(self.columns.iter().map(|column| column.1(row.borrow())))?;
        }
        self.writer.flush()
    }
}

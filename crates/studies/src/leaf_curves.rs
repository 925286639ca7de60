//! One leaf's response to light, to CO2 and to temperature.

use crownshy_base::error::Result;
use crownshy_config::Species;
use crownshy_sim::{
    physiology::leaf::{Cuvette, Exchange},
    run::tables,
};
use glam::DVec2;

use crate::chart::{self, GREEN, Mark, Panel, RUST};

const STEPS: u32 = 50;

/// A condition that is varied.
struct Axis {
    name: &'static str,
    label: &'static str,
    range: [f64; 2],
    field: fn(&mut Cuvette) -> &mut f64,
}

const AXES: [Axis; 3] = [
    Axis {
        name: "light",
        label: "PPFD, µmol/m²/s",
        range: [0.0, 2500.0],
        field: |own| &mut own.par_umol_m2_s,
    },
    Axis { name: "co2", label: "CO2 in the air, ppm", range: [30.0, 1530.0], field: |own| &mut own.co2_ppm },
    Axis { name: "temperature", label: "air, °C", range: [0.0, 50.0], field: |own| &mut own.air_c },
];

/// Its column, its title and its value.
type Figure = (&'static str, &'static str, fn(&Exchange) -> f64);

const FIGURES: [Figure; 5] = [
    ("assimilation_umol_m2_s", "net assimilation, µmol/m²/s", |leaf| leaf.assimilation_umol_m2_s),
    ("conductance_mol_m2_s", "conductance, mol/m²/s", |leaf| leaf.conductance_mol_m2_s),
    ("transpiration_mmol_m2_s", "transpiration, mmol/m²/s", |leaf| leaf.transpiration_mmol_m2_s),
    ("internal_co2_ppm", "internal CO2, ppm", |leaf| leaf.internal_co2_ppm),
    ("leaf_c", "leaf, °C", |leaf| leaf.leaf_c),
];

type Point = (Cuvette, Exchange);

pub struct Curves {
    given: Point,
    /// For each of the axes.
    curves: Vec<Vec<Point>>,
}

impl Curves {
    /// A leaf that is held stays as far from the air's temperature as it was given, within what a cuvette allows.
    pub fn of(species: &Species, given: Cuvette) -> Result<Self> {
        let curve = |axis: &Axis| {
            let point = |step: u32| {
                let (mut cuvette, [low, high]) = (given, axis.range);
                *(axis.field)(&mut cuvette) = low + (high - low) * f64::from(step) / f64::from(STEPS);
                cuvette.leaf_c =
                    given.leaf_c.map(|leaf_c| Cuvette::allowed_c(leaf_c + cuvette.air_c - given.air_c));
                Ok((cuvette, cuvette.exchange(species)?))
            };
            (0..=STEPS).map(point).collect()
        };
        Ok(Self {
            given: (given, given.exchange(species)?),
            curves: AXES.iter().map(curve).collect::<Result<_>>()?,
        })
    }

    pub fn table(&self) -> String {
        let headings =
            ["curve", "par_umol_m2_s", "co2_ppm", "air_c"].into_iter().chain(FIGURES.map(|figure| figure.0));
        let rows = AXES.iter().zip(&self.curves).flat_map(|(axis, points)| {
            points.iter().map(|(cuvette, leaf)| {
                let values = [cuvette.par_umol_m2_s, cuvette.co2_ppm, cuvette.air_c]
                    .into_iter()
                    .chain(FIGURES.map(|figure| figure.2(leaf)));
                [axis.name.to_owned()].into_iter().chain(values.map(tables::number)).collect()
            })
        });
        String::from_utf8_lossy(&tables::csv([headings.map(str::to_owned).collect()].into_iter().chain(rows)))
            .into_owned()
    }

    /// As SVG: a row for each of assimilation, conductance and transpiration.
    pub fn figure(&self, name: &str) -> String {
        let panels = FIGURES[..3].iter().flat_map(|&(_, title, value)| {
            AXES.iter().zip(&self.curves).map(move |(axis, points)| {
                let place =
                    |&(mut cuvette, leaf): &Point| DVec2::new(*(axis.field)(&mut cuvette), value(&leaf));
                Panel {
                    title: title.to_owned(),
                    x_label: axis.label.to_owned(),
                    marks: vec![
                        Mark::Line(points.iter().map(place).collect(), GREEN),
                        Mark::Dots(vec![place(&self.given)], RUST),
                    ],
                    starts_at_origin: true,
                    ..Panel::default()
                }
            })
        });
        let Cuvette { par_umol_m2_s, co2_ppm, air_c, rh_percent, wind_m_s, .. } = self.given.0;
        let caption = format!(
            "{name}. The dot is at {par_umol_m2_s} µmol/m²/s, {co2_ppm} ppm, {air_c} °C, {rh_percent}% and {wind_m_s} m/s."
        );
        chart::figure(&caption, &Vec::from_iter(panels), AXES.len())
    }
}

//! Tracing light through anyone's model.

use crownshy_base::{error::Result, interrupt::Interrupt, maths::powi};
use crownshy_formats::obj::Model;
use crownshy_space::{
    geometry::Triangle,
    light::tracer::{Fate, Landscape, Optics, Source, TriangleSet},
};
use glam::DVec2;

use super::unit_scale::UnitScale;

/// How many triangles may stand for the faces that a texture cuts out.
const CUT_OUT_TRIANGLES: usize = 2_000_000;

pub struct Conditions {
    pub source: Source,
    pub optics: Optics,
    pub soil_reflectance: f32,
    /// In the model's units.
    pub period: Option<DVec2>,
    pub rays: u32,
}

/// Where the light went: three shares, and areas of open ground that get as much as is absorbed.
#[derive(serde::Serialize)]
pub struct Budget {
    pub absorbed: f64,
    pub soil: f64,
    pub escaped: f64,
    pub absorbed_area: f64,
    parts: Vec<serde_json::Value>,
}

impl Budget {
    pub fn of(model: &Model, conditions: &Conditions) -> Result<Self> {
        let fate = trace(model, conditions)?;
        let absorbed_area: f64 = fate.absorbed.iter().sum();
        let [absorbed, soil, escaped] =
            [absorbed_area, fate.soil, fate.escaped].map(|area| area / fate.incoming.max(f64::MIN_POSITIVE));
        let parts = model.parts.iter().zip(&fate.absorbed);
        let parts = parts.map(|(part, area)| serde_json::json!({"name": part.name, "absorbed_area": area}));
        Ok(Self { absorbed, soil, escaped, absorbed_area, parts: parts.collect() })
    }
}

/// Each part is a surface, and areas are in the model's units. The soil is at y = 0, or under the
/// model if that reaches lower.
fn trace(model: &Model, conditions: &Conditions) -> Result<Fate> {
    let unit = UnitScale::of(model, conditions.period)?;
    let mut triangles = model.shade(&unit.placement, CUT_OUT_TRIANGLES);
    // Two points keep the box that is lit as large as the model, whatever is cut out of it.
    let corners = model.bounds(&unit.placement).into_iter().flatten();
    triangles.extend(corners.map(|corner| (Triangle([corner.as_vec3().into(); 3]), 0)));
    let lowest = triangles.iter().map(|entry| entry.0.bounds().min.y).fold(f32::MAX, f32::min);
    // Soil far below a model, as under survey coordinates, is brought near.
    let soil_height = (unit.placement.translation.y as f32).clamp(lowest - 2.0, lowest);

    let mut landscape = Landscape::new(
        [TriangleSet::new(triangles.into_iter(), unit.period).into()],
        soil_height,
        unit.period,
    );
    landscape.interrupt = Interrupt::current();
    let fate = landscape.trace(
        conditions.source,
        &vec![conditions.optics; model.parts.len()],
        conditions.soil_reflectance,
        conditions.rays,
    );
    let unscaled = |area: f64| area / powi(unit.scale, 2);
    Ok(Fate {
        absorbed: fate.absorbed.into_iter().map(unscaled).collect(),

        soil: unscaled(fate.soil),
        escaped: unscaled(fate.escaped),
        incoming: unscaled(fate.incoming),
    })
}

//! A soil from a file: what stands in for the values that it lacks, and what is doubtful in it.

use std::path::Path;

use crownshy_base::{
    Files,
    error::{Error, Result},
    maths::exp,
};
use crownshy_formats::{
    soil,
    soil::{
        BOTTOM, BULK_DENSITY, CARBON, CLAY, CURVE_NUMBER, FIELD_CAPACITY, Profile, ROOT_PREFERENCE, Row,
        SAND, SATURATION, WILTING_POINT,
    },
};

use super::Scene;
use crate::{
    schema::{About, Mistake, Setting},
    soil::{Soil, SoilLayer, retention, runoff_and_drainage, usual_horizons},
    syntax::Node,
};

/// Carbon and roots fall by a factor of e over this depth, much as they do in the textures' profiles.
const FADING_M: f64 = 0.45;
/// Even peat holds less carbon, since it is so light.
const MOST_CARBON_G_CM3: f64 = 0.12;
/// A profile that is deeper may well have its depths in a smaller unit.
const DEEPEST_LIKELY_M: f64 = 6.0;

/// The soil, and the warnings about its file. `id` picks one of several profiles.
pub(super) fn read(files: &dyn Files, path: &Path, id: Option<&str>) -> Result<(Soil, Vec<String>)> {
    let mut profile = soil::read(files, path, id)?;
    drop_unmeasured_zeros(&mut profile);
    estimate_water(path, &mut profile)?;
    // What the file states is checked before any of it stands in for a gap.
    checked(path, &profile)?;
    fill_gaps(&mut profile);
    let soil = checked(path, &profile)?;
    if let Some(last) = soil.layers.last().filter(|last| last.bottom_m > DEEPEST_LIKELY_M) {
        let (depth_m, heading) = (last.bottom_m, &profile.headings[BOTTOM]);
        profile.warnings.push(format!("the profile is {depth_m} m deep; check the unit of {heading}"));
    }
    Ok((soil, profile.warnings.iter().map(|warning| format!("{}: {warning}", path.display())).collect()))
}

/// People write 0 for what they have not measured. It is taken so where no soil could have it.
fn drop_unmeasured_zeros(profile: &mut Profile) {
    let is_rootless =
        profile.layers.iter().all(|row| row.values.get(ROOT_PREFERENCE).is_none_or(|&share| share == 0.0));
    for row in profile.layers.iter_mut().chain([&mut profile.surface]) {
        row.values.retain(|&field, value| {
            *value != 0.0
                || !([BULK_DENSITY, CURVE_NUMBER].contains(&field) || field == ROOT_PREFERENCE && is_rootless)
        });
    }
}

/// Gives the layers that state their sand and clay the water and the density that they lack.
fn estimate_water(path: &Path, Profile { layers, surface, .. }: &mut Profile) -> Result<()> {
    let mut top_m = 0.0;
    for Row { line, values } in layers {
        let (Some(sand), Some(clay)) = (values.remove(SAND), values.remove(CLAY)) else { continue };
        let refuse = |problem| Error::at_line(path, *line, problem);
        if sand + clay <= 1.0 {
            return Err(refuse(format!(
                "sand ({sand}) and clay ({clay}) look like fractions; give them the unit g/g"
            )));
        }
        let middle_m = values[BOTTOM].midpoint(std::mem::replace(&mut top_m, values[BOTTOM]));
        let usual_percent = usual_horizons(middle_m, f64::MAX).next().map_or(0.0, |horizon| horizon.1);
        let found =
            retention([sand, clay], values.get(CARBON).copied().unwrap_or(usual_percent)).map_err(refuse)?;
        for (field, value) in [WILTING_POINT, FIELD_CAPACITY, SATURATION, BULK_DENSITY].into_iter().zip(found)
        {
            values.entry(field).or_insert(value);
        }
        let (curve_number, drainage_per_day) = runoff_and_drainage([sand, clay]);
        surface.values.entry(CURVE_NUMBER).or_insert(curve_number);
        // The tightest layer sets the pace.
        let slowest = surface.values.entry("drainage_per_day").or_insert(drainage_per_day);
        *slowest = slowest.min(drainage_per_day);
    }
    Ok(())
}

/// The values meet the same limits as those of a scene.
fn checked(path: &Path, profile: &Profile) -> Result<Soil> {
    let read = |setting: &mut dyn Setting, row: &Row| {
        let fields = row.values.iter().map(|(field, value)| format!("{field}: {value:?},"));
        Node::parse(&format!("({})", String::from_iter(fields)))
            .map_err(|error| Mistake::new(error.code.to_string()))
            .and_then(|node| setting.read(node, &About::NOTHING))
    };
    let blame = |row: &Row, Mistake { path: steps, problem }| {
        let field = steps.join(".");
        let name = match profile.headings.get(&*field) {
            Some(heading) if *heading != field => format!("{heading}, as {field}"),
            _ => field,
        };
        Error::at_line(path, row.line, format!("{name}: {problem}"))
    };
    let mut soil = Soil::default();
    read(&mut soil, &profile.surface).map_err(|mistake| blame(&profile.surface, mistake))?;
    for row in &profile.layers {
        let (mut layer, top_m) =
            (SoilLayer::default(), soil.layers.last().map_or(0.0, |above| above.bottom_m));
        read(&mut layer, row).and_then(|()| layer.check(top_m)).map_err(|mistake| blame(row, mistake))?;
        soil.layers.push(layer);
    }
    Ok(soil)
}

/// For each value that some layers state and others do not.
fn fill_gaps(Profile { layers, headings, warnings, .. }: &mut Profile) {
    let bottoms_m = || layers.iter().map(|row| row.values[BOTTOM]);
    let tops_m = [0.0].into_iter().chain(bottoms_m());
    let middles_m = Vec::from_iter(tops_m.zip(bottoms_m()).map(|(top_m, bottom_m)| top_m.midpoint(bottom_m)));
    for (&field, heading) in headings.iter() {
        let stated = layers
            .iter()
            .zip(&middles_m)
            .filter_map(|(row, &depth_m)| Some((depth_m, *row.values.get(field)?)));
        let stated: Vec<(f64, f64)> = stated.collect();
        let Some(first_gap) = layers.iter().find(|row| !stated.is_empty() && !row.values.contains_key(field))
        else {
            continue;
        };
        let place = match layers.len() - stated.len() {
            1 => format!("on line {}", first_gap.line),
            gaps => format!("in {gaps} layers, the first on line {}", first_gap.line),
        };
        let goes_by_depth = [CARBON, ROOT_PREFERENCE].contains(&field);
        let remedy =
            if goes_by_depth { "is estimated from the other layers" } else { "takes its default there" };
        warnings.push(format!("{heading} is missing {place}, so {field} {remedy}"));
        for (row, &depth_m) in layers.iter_mut().zip(&middles_m).filter(|_| goes_by_depth) {
            row.values.entry(field).or_insert_with(|| estimate(&stated, depth_m));
        }
    }
}

/// Between two of the `stated` depths it follows a line. It is level above the first, and fades below the last.
fn estimate(stated: &[(f64, f64)], depth_m: f64) -> f64 {
    let (above, below) = stated.split_at(stated.partition_point(|point| point.0 < depth_m));
    let value = match (above.last(), below.first()) {
        (Some(&(high_m, high)), Some(&(low_m, low))) => {
            high + (low - high) * (depth_m - high_m) / (low_m - high_m)
        }
        (Some(&(high_m, high)), None) => high * exp((high_m - depth_m) / FADING_M),
        (None, first) => first.map_or(0.0, |first| first.1),
    };
    // Three decimals are all that it is good for, and are the same on every platform.
    (value * 1000.0).round() / 1000.0
}

impl Scene {
    pub(super) fn too_much_carbon(&self) -> Option<String> {
        self.ground.as_ref()?.soil.layers.iter().find_map(|layer| {
            let (percent, density_g_cm3) = (layer.organic_carbon_percent?, layer.bulk_density_g_cm3);
            (0.01 * percent * density_g_cm3 > MOST_CARBON_G_CM3).then(|| {
                format!(
                    "the soil down to {} m has {percent}% of organic carbon at {density_g_cm3} g/cm³, which is more than peat holds; if that is in g/kg, divide it by 10",
                    layer.bottom_m
                )
            })
        })
    }
}

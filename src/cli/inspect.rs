//! `crownshy inspect`

use std::{fmt::Write, path::PathBuf};

use crownshy_base::error::Result;
use crownshy_formats::obj::Model;
use crownshy_native::host;
use glam::DAffine3;
use serde_json::json;

use super::{Upright, print, warn};

#[derive(clap::Args)]
pub(super) struct Options {
    /// An OBJ file
    model: PathBuf,
    #[command(flatten)]
    upright: Upright,
    /// Print the totals as JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn run(options: &Options) -> Result<()> {
    let model = options.upright.stand(Model::read(&host(), &options.model)?);
    model.warnings.iter().for_each(warn);
    let (triangles, bounds) = (model.triangles().count(), model.bounds(&DAffine3::IDENTITY));
    let area = model.parts.iter().fold(0.0, |sum, part| sum + model.area(part));
    if options.json {
        let [min, max] = [0, 1].map(|end| bounds.map(|bounds| bounds[end].to_array()));
        let totals = json!({"parts": model.parts.len(), "triangles": triangles, "area": area, "min": min, "max": max, "materials": model.materials.len()});
        return print(&format!("{totals}\n"));
    }

    let mut text =
        format!("Parts      {}\nTriangles  {triangles}\nArea       {}\n", model.parts.len(), area as f32);
    if let Some([low, high]) = bounds {
        let _ = writeln!(text, "Bounds     {low} to {high}\nSize       {}", (high - low).as_vec3());
    }
    let _ = writeln!(text, "Materials  {}", model.materials.len());
    for material in &model.materials {
        let maps: String = material.maps().map(|(keyword, _)| format!(", {keyword}")).collect();
        let _ = writeln!(
            text,
            "  {}: colour {}, opacity {}{maps}",
            material.name, material.diffuse, material.opacity
        );
    }
    let _ = writeln!(text, "\n Triangles          Area  Part");
    for part in &model.parts {
        let _ = writeln!(
            text,
            "{:>10}  {:>12}  {}",
            part.triangles().count(),
            model.area(part) as f32,
            part.name
        );
    }
    print(&text)
}

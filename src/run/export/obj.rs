use std::{collections::BTreeMap, path::Path};

use crate::{
    config::Scene,
    error::Result,
    formats::{
        files,
        obj::{ObjWriter, plain_name, write_material},
    },
    run::Frame,
};

pub(super) fn write(stem: &Path, frame: &Frame, scene: &Scene) -> Result<()> {
    let species: Vec<String> =
        (0..scene.crops.len()).map(|planting| plain_name(&scene.species_name(planting))).collect();
    let (material_path, mut materials) = (stem.with_extension("mtl"), BTreeMap::new());
    files::write_with(&stem.with_extension("obj"), |out| {
        let mut writer =
            ObjWriter::new(out, &material_path.file_name().unwrap_or_default().to_string_lossy())?;
        for (organ, mesh) in frame.organs.iter().filter_map(|organ| Some((organ, organ.mesh()?))) {
            let ([red, green, blue], kind) = (organ.colour, organ.kind.name());
            let material = format!(
                "{}_{kind}_{red:02x}{green:02x}{blue:02x}",
                species[frame.plants[organ.plant as usize].planting]
            );
            writer.start_object(&format!("{kind}_{}", organ.id))?;
            writer.add_mesh(&mesh, &material)?;
            materials.insert(material, organ.colour);
        }
        Ok(())
    })?;
    files::write_with(&material_path, |out| {
        materials.iter().try_for_each(|(name, &colour)| write_material(out, name, colour))
    })
}

//! Writing a scene and its species back to files.

use std::path::{Path, PathBuf};

use super::Scene;
use crate::{
    config::{Edit, Weather, document::Document, library, syntax::Node, to_ron, values::Verbatim},
    error::{Error, Result},
    formats::{files, weather},
};

impl Scene {
    /// Writes the scene with its comments and layout as they were. A file already at `path` is
    /// replaced only once the new one is complete. Paths in the scene go on naming the same files.
    pub fn save(&mut self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        let mut edits = Vec::new();
        if let Weather::File(file) = &self.settings.weather {
            edits.extend(moved(&self.document, path, "weather.0", file)?);
        }
        for (index, planting) in self.settings.plantings.iter().enumerate() {
            if library::is_species_path(&planting.species) {
                edits.extend(moved(
                    &self.document,
                    path,
                    &format!("plantings.{index}.species"),
                    &planting.species,
                )?);
            }
        }
        refuse_other_kind(path, "Species")?;
        let saved =
            Self::resolve(&Document { path: path.to_owned(), ..self.document.clone() }, true, &edits)?;
        saved.document.save()?;
        *self = saved;
        Ok(())
    }

    /// The file that the scene was loaded from or last saved to.
    pub fn path(&self) -> Option<&Path> {
        self.on_disk.then_some(&self.document.path)
    }

    /// Writes the file of a planting's species, comments and all, with the planting's parameters in it.
    pub fn save_species(&self, planting: usize, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        let planting = self
            .settings
            .plantings
            .get(planting)
            .ok_or_else(|| Error::input(path.display(), format!("there is no planting {planting}")))?;
        let mut document = library::species_document(&planting.species, &self.document)
            .map_err(|mistake| self.document.blame(mistake, &[]))?;
        let mut edits = Vec::new();
        let extends = document.root()?.child("extends").and_then(Node::value::<String>);
        if let Some(base) = extends.filter(|name| library::is_species_path(name)) {
            edits.extend(moved(&document, path, "extends", &base)?);
        }
        if let Ok(parameters) = Node::parse(&planting.parameters.0) {
            list_values(parameters, "", &mut edits);
        }
        edits.iter().try_for_each(|edit| document.apply(edit))?;
        path.clone_into(&mut document.path);
        refuse_other_kind(path, "Scene")?;
        document.save()
    }

    /// Writes a scene that needs nothing outside `folder`, with every value stated.
    pub(crate) fn write_resolved(&self, folder: &Path) -> Result<()> {
        files::create_folder(folder)?;
        let heading = format!("// Resolved by crownshy {}.\n", env!("CARGO_PKG_VERSION"));
        let mut settings = self.settings.clone();
        if let Weather::File(name) = &mut settings.weather {
            "weather.csv".clone_into(name);
            files::write(&folder.join(name), weather::to_csv(settings.sowing, &self.weather))?;
        }
        for (index, (planting, crop)) in settings.plantings.iter_mut().zip(&self.crops).enumerate() {
            files::create_folder(&folder.join(format!("planting_{index}")))?;
            planting.species = format!("planting_{index}/{}.ron", self.species_name(index));
            planting.parameters = Verbatim::default();
            files::write(
                &folder.join(&planting.species),
                format!("{heading}Species{}\n", to_ron(&*crop.species)),
            )?;
        }
        files::write(&folder.join("scene.ron"), format!("{heading}Scene{}\n", to_ron(&settings)))
    }
}

/// The edit that keeps a relative path true when `document` is saved as `destination`.
fn moved(document: &Document, destination: &Path, field: &str, path: &str) -> Result<Option<Edit>> {
    let real_folder = |file: &Path| -> std::io::Result<PathBuf> {
        let file = std::path::absolute(file)?;
        file.parent().unwrap_or(&file).canonicalize()
    };
    let folder = real_folder(destination).map_err(Error::writing(destination))?;
    if Path::new(path).is_absolute() || real_folder(&document.path).is_ok_and(|old| old == folder) {
        return Ok(None);
    }
    let target = document.locate(path);
    let target = target.canonicalize().map_err(Error::reading(&target))?;
    let relative = pathdiff::diff_paths(&target, folder).filter(|path| path.is_relative());
    let text = relative
        .map_or(target.to_string_lossy().into_owned(), |path| path.to_string_lossy().replace('\\', "/"));
    Ok(Some(Edit::to(field, &text)))
}

/// Scenes and species share an extension, so a slip in a dialog could replace one with the other.
fn refuse_other_kind(path: &Path, other: &str) -> Result<()> {
    let is_other = |document: Document| document.root().is_ok_and(|root| root.name() == Some(other));
    if Document::read(path).is_ok_and(is_other) {
        return Err(Error::input(
            path.display(),
            format!("the file holds a {}, which would be lost; choose another name", other.to_lowercase()),
        ));
    }
    Ok(())
}

/// An edit for each single value under `node`.
fn list_values(node: Node, path: &str, edits: &mut Vec<Edit>) {
    match node.fields().filter(|_| node.name().is_none()) {
        Some(fields) => {
            fields.into_iter().for_each(|(name, value)| list_values(value, &format!("{path}.{name}"), edits))
        }
        None => edits.push(Edit::new(path.trim_start_matches('.'), node.text())),
    }
}

//! The OBJ files that a scene names.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use crownshy_base::{HeldFiles, Host, error::Result};
use crownshy_formats::obj::Model;

use crate::{document::Document, library, schema::Mistake};

/// Every organ of the kind carries the whole mesh through each collision test.
const ORGAN_TRIANGLE_LIMIT: usize = 5000;

/// Models by path. An edit reads again only those whose files have changed, so a slider stays quick.
#[derive(Clone, Debug, Default)]
pub struct Models(BTreeMap<PathBuf, (Option<Duration>, Arc<Model>)>);

fn read_built_in(name: &str, model: &Document) -> Result<Model> {
    Model::parse(&Host::holding(HeldFiles::new(library::materials(name))), &model.path, model.text.as_bytes())
}

impl Models {
    fn load(
        &mut self,
        host: &Host,
        path: &Path,
        earlier: Option<&Self>,
        read: impl FnOnce() -> Result<Model>,
    ) -> Result<Arc<Model>, Mistake> {
        let modified = host.files.modified(path);
        let known = self.0.get(path).or_else(|| earlier?.0.get(path)).filter(|known| known.0 == modified);
        let model = match known {
            Some((_, model)) => model.clone(),
            None => Arc::new(read().map_err(|error| Mistake::new(error.to_string()))?),
        };
        self.0.insert(path.to_owned(), (modified, model.clone()));
        Ok(model)
    }

    pub(super) fn load_obstacle(
        &mut self,
        host: &Host,
        name: &str,
        user: &Document,
        earlier: Option<&Self>,
    ) -> Result<Arc<Model>, Mistake> {
        if let Some(model) = library::model(name) {
            return self.load(host, &model.path, earlier, || read_built_in(name, &model));
        }
        let path = user.locate(name);
        self.load(host, &path, earlier, || Model::read_surface(host, &path))
    }

    pub(super) fn load_organ(
        &mut self,
        host: &Host,
        path: &Path,
        earlier: Option<&Self>,
    ) -> Result<(), Mistake> {
        // A species has made the name into a path by now.
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let model = self.load(host, path, earlier, || {
            match library::model(&name).filter(|_| !host.files.is_file(path)) {
                Some(model) => read_built_in(&name, &model),
                None => Model::read_surface(host, path),
            }
        })?;
        let (triangles, area) =
            (model.triangles().count(), model.parts.iter().map(|part| model.area(part)).sum::<f64>());
        let problem = if triangles > ORGAN_TRIANGLE_LIMIT {
            format!("has {triangles} triangles, and an organ may have {ORGAN_TRIANGLE_LIMIT}; decimate it")
        } else if area <= 0.0 {
            "has no area".to_owned()
        } else {
            return Ok(());
        };
        Err(Mistake::new(format!("{} {problem}", path.display())))
    }

    /// The model that a species' `model` field names.
    pub fn get(&self, path: Option<&String>) -> Option<&Arc<Model>> {
        self.at(Path::new(path?))
    }

    pub(super) fn at(&self, path: &Path) -> Option<&Arc<Model>> {
        self.0.get(path).map(|known| &known.1)
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.0.keys().map(PathBuf::as_path)
    }

    pub(crate) fn paths_with_warnings(&self) -> impl Iterator<Item = &Path> {
        self.0.iter().filter(|(_, known)| !known.1.warnings.is_empty()).map(|(path, _)| path.as_path())
    }

    pub fn warnings(&self) -> impl Iterator<Item = &String> {
        self.0.values().flat_map(|known| &known.1.warnings)
    }
}

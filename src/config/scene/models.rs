//! The OBJ files that a scene names.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::Arc,
    time::SystemTime,
};

use crate::{
    config::{document::Document, library, schema::Mistake},
    error::Result,
    formats::obj::Model,
};

/// Every organ of the kind carries the whole mesh through each collision test.
const ORGAN_TRIANGLE_LIMIT: usize = 5000;

/// Models by path. An edit reads again only those whose files have changed, so a slider stays quick.
#[derive(Clone, Debug, Default)]
pub(crate) struct Models(BTreeMap<PathBuf, (Option<SystemTime>, Arc<Model>)>);

impl Models {
    fn load(
        &mut self,
        path: &Path,
        earlier: Option<&Self>,
        read: impl FnOnce() -> Result<Model>,
    ) -> Result<Arc<Model>, Mistake> {
        let modified = path.metadata().and_then(|about| about.modified()).ok();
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
        name: &str,
        user: &Document,
        earlier: Option<&Self>,
    ) -> Result<Arc<Model>, Mistake> {
        if let Some(Document { path, text }) = library::model(name) {
            return self.load(&path, earlier, || Model::parse(&path, text.as_bytes()));
        }
        let path = user.locate(name);
        self.load(&path, earlier, || Model::read_surface(&path))
    }

    pub(super) fn load_organ(&mut self, path: &Path, earlier: Option<&Self>) -> Result<(), Mistake> {
        let model = self.load(path, earlier, || Model::read_surface(path))?;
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

    pub fn warnings(&self) -> impl Iterator<Item = &String> {
        self.0.values().flat_map(|known| &known.1.warnings)
    }
}

//! An OBJ model on show in place of the plants.

use std::{
    collections::BTreeSet,
    sync::{Arc, OnceLock},
};

use crownshy_base::error::Result;
use crownshy_config::UpAxis;
use crownshy_formats::{Material, obj::Model};
use crownshy_sim::run::audit::{OrganTable, crossing_pairs};
use crownshy_space::geometry::{Aabb, Mesh};
use glam::{DAffine3, DVec3, Vec3};

use super::{
    files::Source,
    painting::looks::{self, CROSSING_COLOUR, Drawing, Look},
    platform::Task,
};

#[derive(Clone, Default, PartialEq)]
pub(super) struct Options {
    pub hidden_parts: BTreeSet<usize>,
    pub z_up: bool,
    pub wireframe: bool,
    pub mark_crossings: bool,
}

impl Options {
    pub fn up(&self) -> UpAxis {
        if self.z_up { UpAxis::Z } else { UpAxis::Y }
    }
}

pub(super) struct Crossings {
    pub pairs: usize,
    pub parts: BTreeSet<usize>,
    /// Whether the model, or an `organs.csv` beside it, said where its joints are.
    pub knows_joints: bool,
}

/// What stays the same whatever the options.
pub(super) struct Loaded {
    pub model: Model,
    looks: Vec<Arc<Look>>,
    pub crossings: OnceLock<Crossings>,
}

pub(super) struct ModelPicture {
    pub loaded: Arc<Loaded>,
    options: Options,
    pub drawing: Arc<Drawing>,
    /// The model is scaled to a size of 1 and centred.
    pub bounds: Aabb,
    /// In the file's units and axes.
    pub size: DVec3,
}

pub(super) struct ModelView {
    pub source: Source,
    pub options: Options,
    pub picture: Option<ModelPicture>,
    job: Option<Task<ModelPicture>>,
}

impl ModelView {
    /// Reads the file on another thread, unless `model` already holds it.
    pub fn open(source: Source, model: Option<Model>) -> Self {
        Self { job: Some(load(source.clone(), model)), source, options: Options::default(), picture: None }
    }

    /// Once it has more of its files. The picture stays until the new one is there.
    pub fn read_again(&mut self, source: Source) {
        (self.job, self.source) = (Some(load(source.clone(), None)), source);
    }

    pub fn is_busy(&self) -> bool {
        self.job.is_some()
    }

    /// Collects a finished picture, and starts on another if the options have changed since.
    pub fn advance(&mut self) -> Result<()> {
        if let Some(painted) = self.job.take_if(|job| job.is_finished()).map(Task::outcome) {
            self.picture = Some(painted?);
        }
        if let Some(picture) =
            self.picture.as_ref().filter(|picture| picture.options != self.options && self.job.is_none())
        {
            let (loaded, options, source) =
                (picture.loaded.clone(), self.options.clone(), self.source.clone());
            self.job = Some(Task::start(move || paint(loaded, options, &source)));
        }
        Ok(())
    }
}

fn load(source: Source, model: Option<Model>) -> Task<ModelPicture> {
    Task::start(move || {
        let model = model.map_or_else(|| Model::read_surface(&source.host(), &source.path), Ok)?;
        let looks = model.all_materials().map(|material| Look::of(&material).into()).collect();
        paint(Arc::new(Loaded { model, looks, crossings: OnceLock::new() }), Options::default(), &source)
    })
}

fn paint(loaded: Arc<Loaded>, options: Options, source: &Source) -> Result<ModelPicture> {
    let (model, path) = (&loaded.model, &source.path);
    if options.mark_crossings && loaded.crossings.get().is_none() {
        // One plant exported alone has a table of its own.
        let own_table = format!("{}_organs.csv", path.file_stem().unwrap_or_default().to_string_lossy());
        let organs = OrganTable::within(model).or_else(|| {
            [&own_table, "organs.csv"].iter().find_map(|name| {
                OrganTable::read(&*source.host().files, &path.with_file_name(name), model).ok()
            })
        });
        let pairs = crossing_pairs(model, organs.as_ref(), None)?;
        let parts = pairs.iter().flatten().map(|&part| part as usize).collect();
        let _ = loaded.crossings.set(Crossings { pairs: pairs.len(), parts, knows_joints: organs.is_some() });
    }
    let [low, high] = model.bounds(&DAffine3::IDENTITY).unwrap_or_default();
    let (up, scale) = (options.up(), 1.0 / (high - low).max_element().max(1e-30));
    let placement = DAffine3::from_scale_rotation_translation(DVec3::splat(scale), up.upright(), DVec3::ZERO)
        * DAffine3::from_translation(-low.midpoint(high));

    let crossings = loaded.crossings.get().filter(|_| options.mark_crossings);
    let meshes = |marked: bool| {
        let is_marked = |part| crossings.is_some_and(|crossings| crossings.parts.contains(&part));
        model
            .meshes_by_material(&placement, |part| {
                !options.hidden_parts.contains(&part) && is_marked(part) == marked
            })
            .into_iter()
    };
    let (lines, red) = (Arc::new(Look::lines(0.06)), Vec3::from(CROSSING_COLOUR.map(f32::from)) / 255.0);
    let red = Arc::new(Look::of(&Material::plain("crossing", red)));
    let draw = |look: &Arc<Look>, mesh: Mesh| {
        if options.wireframe {
            (lines.clone(), looks::edges(mesh))
        } else {
            (look.clone(), looks::triangles(mesh))
        }
    };
    let mut drawing: Drawing =
        meshes(false).map(|(material, mesh)| draw(&loaded.looks[material], mesh)).collect();
    drawing.extend(meshes(true).map(|(_, mut mesh)| {
        mesh.colours.clear();
        (red.clone(), looks::triangles(mesh))
    }));

    let bounds = Aabb::around([low, high].map(|corner| placement.transform_point3(corner).as_vec3().into()));
    Ok(ModelPicture { loaded: loaded.clone(), options, drawing: Arc::new(drawing), bounds, size: high - low })
}

//! What any process may read of a run.

use bevy_ecs::{
    entity::Entity,
    resource::Resource,
    system::{Query, Res, SystemParam},
};
use crownshy_formats::weather::Variable;

use super::{PlantFigures, Record, Season};
use crate::plant::{Ageing, Biomass, Each, Form, Identity, Lighting, OrganKind, Organs, Plant, Plants};

/// The planting whose column is being measured. `None` is the whole scene.
#[derive(Resource, Default)]
pub(crate) struct Counted(pub Option<usize>);

type Parts = (&'static Identity, &'static Form, &'static Biomass, &'static Ageing, &'static Lighting);

/// The run as it stands when a system is called. While a planting's column is measured, it has only that planting's plants.
#[derive(SystemParam)]
pub struct Today<'w, 's> {
    season: Res<'w, Season>,
    record: Res<'w, Record>,
    counted: Res<'w, Counted>,
    order: Res<'w, Plants>,
    plants: Query<'w, 's, (&'static Plant, Option<&'static Organs>)>,
    organs: Query<'w, 's, Parts>,
}

/// An organ in the course of a day. Its fields mean what they do in `organs.csv`.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct OrganToday {
    /// Unique in the scene, and the same for life.
    pub id: u32,
    /// The number of its plant.
    pub plant: u32,
    /// What it is.
    pub kind: OrganKind,
    /// A blade's one-sided area, or 0.
    pub area_m2: f32,
    /// Its dry mass.
    pub mass_g: f64,
    /// The PAR that it absorbed: today's once [`Phase::Light`](super::Phase::Light) has found it.
    pub absorbed_par_mj: f32,
    /// Whether it has died and still hangs on.
    pub is_dead: bool,
    pub(super) entity: Entity,
}

impl Today<'_, '_> {
    /// 1 on the sowing date.
    pub fn day(&self) -> u32 {
        self.season.day
    }

    /// The ground that figures per square metre refer to.
    pub fn ground_m2(&self) -> f64 {
        self.season.scene.ground_m2
    }

    /// A variable of the weather by its column's name, such as `tmax_c`, if the day has it.
    pub fn weather(&self, name: &str) -> Option<f64> {
        self.season.weather().value(*Variable::ALL.iter().find(|variable| variable.name() == name)?)
    }

    /// The plants' figures: yesterday's until [`Phase::Record`](super::Phase::Record), and so none on day 1.
    pub fn plants(&self) -> impl Iterator<Item = &PlantFigures> {
        self.record.plants.iter().filter(|plant| self.counts(plant.planting))
    }

    /// By plant, and then in order of birth.
    pub fn organs(&self) -> impl Iterator<Item = OrganToday> {
        let plants = self.order.0.iter().map(|&entity| self.plants.one(entity));
        plants.filter(|(plant, _)| self.counts(plant.planting)).flat_map(move |(plant, organs)| {
            Organs::of(organs).iter().map(move |&entity| {
                let (&Identity { id, kind, .. }, form, mass, ageing, lighting) = self.organs.one(entity);
                OrganToday {
                    id,
                    plant: plant.index,
                    kind,
                    area_m2: form.size.area_m2,
                    mass_g: mass.total_g(),
                    absorbed_par_mj: lighting.absorbed_par_mj,
                    is_dead: ageing.is_dead(),
                    entity,
                }
            })
        })
    }

    fn counts(&self, planting: usize) -> bool {
        self.counted.0.is_none_or(|counted| counted == planting)
    }
}

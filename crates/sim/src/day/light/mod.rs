//! The light on each organ: today's weather times its transfer, which `renewal.rs` finds by either light model.

mod backdrop;
mod crowns;
mod freshness;
mod projected;
mod renewal;
mod stands;

pub(super) use backdrop::{Backdrop, soil_light_share};
use bevy_ecs::{
    entity::Entity,
    resource::Resource,
    system::{Query, Res, ResMut},
};
use crownshy_space::{
    collision::Body,
    geometry::Aabb,
    light::bands::{BandOptics, PAR, Spectrum},
};
use glam::Vec3;
pub(crate) use renewal::Renewal;
pub(super) use stands::{Stand, Stands};

use crate::{
    physiology::shade,
    plant::{Ageing, CarbonBalance, Field, Form, Identity, KeptTransfer, Lighting, Plant},
    process::{Condition, PerScene, Phase, Process, Season, daily},
    shapes::OrganMesher,
};

pub(super) fn process() -> Process {
    let obstacles = Condition::new(
        "obstacles",
        |plan| !plan.settings.obstacles.is_empty(),
        |day| day.ground_light_share.is_some(),
    );
    let meaning = "The share of the day's light that the obstacles would leave on bare ground.";
    Process::built_in("light")
        .per_scene::<Vec<Renewal>>()
        .scratch(Backdrop::new)
        .scratch(|_| Stands::default())
        .scratch(|_| GroundLight::default())
        .scratch(|_| SoilLight::default())
        .system(Phase::Light, renewal::renew_transfers)
        .system(Phase::Light, light_organs)
        .outputs([
            daily("ground_light_share", "", meaning, |day| day.ground_light_share).only_with(&obstacles)
        ])
}

/// How much of the way to today's direction of light a plant's sense of it moves.
const DAILY_TURN_SHARE: f32 = 0.12;

/// How much its first day counts in what an organ remembers of its light.
const FIRST_DAYS_SHARE: f32 = 0.9;

/// An organ that is drawn above the ground.
struct Part<'a> {
    entity: Entity,
    organ: &'a Identity,
    form: &'a Form,
    mesher: &'a OrganMesher,
    body: &'a Body,
    area_m2: f32,
    /// These are read in several passes, each of which would have to fetch them from afar.
    bounds: Aabb,
    blade_m2: f32,
}

type Foliage<'a> = (&'a Plant, Vec<Part<'a>>);

/// The share of the day's light that obstacles leave the ground, in a run that has any.
#[derive(Resource, Default)]
pub(crate) struct GroundLight(pub Option<f64>);

/// The share of the day's radiation that obstacles and plants together leave the soil.
#[derive(Resource, Default)]
pub(crate) struct SoilLight(pub f64);

pub(super) fn optics(plant: &Plant, organ: &Identity) -> BandOptics {
    let blade = plant.species.photosynthesis.optics();
    if organ.kind.is_lamina() { blade } else { blade.opaque() }
}

fn light_organs(
    (season, mut field, backdrop): (Res<Season>, Field, Res<Backdrop>),
    (last, mut soil_light): (PerScene<Vec<Renewal>>, ResMut<SoilLight>),
    mut plants: Query<(Entity, (&Plant, &mut CarbonBalance))>,
    mut all_organs: Query<(Entity, &Ageing, &mut Lighting)>,
) {
    let daylight = season.daylight();
    let par_mj_m2 = daylight.par_mj_m2 as f32;
    let all_organs =
        all_organs.iter_mut().map(|(entity, ageing, lighting)| (entity, (ageing, lighting.into_inner())));
    field.map(&mut plants, all_organs, |(plant, mut carbon), anatomy, organs| {
        let (mut intercepted_m2, mut absorbed_mj, mut towards_light) = (0.0, 0.0, Vec3::ZERO);
        let (mut all_m2, mut on_all_m2) = (f32::MIN_POSITIVE, Spectrum::ZERO);
        for (organ, (ageing, lighting)) in anatomy.organs.iter().zip(&mut *organs) {
            let KeptTransfer { transfer, area_m2, .. } = lighting.transfer.unwrap_or_default();
            let incident_m2 = transfer.daily_m2(&daylight);
            lighting.absorbed_par_mj = incident_m2[PAR] * optics(plant, organ).absorptance()[PAR] * par_mj_m2;
            intercepted_m2 += transfer.intercepted_m2(&daylight);
            (all_m2, on_all_m2) = (all_m2 + area_m2, on_all_m2 + incident_m2);
            if organ.kind.is_lamina() && !ageing.is_dead() {
                absorbed_mj += lighting.absorbed_par_mj;
                towards_light += transfer.towards_light(&daylight);
            }
        }
        (carbon.intercepted_par_mj, carbon.absorbed_par_mj) =
            ((intercepted_m2 * par_mj_m2).into(), absorbed_mj.into());
        carbon.towards_light =
            carbon.towards_light.lerp(towards_light.normalize_or(Vec3::Y), DAILY_TURN_SHARE).normalize();

        let (mut green_m2, mut lit_m2) = (0.0, Spectrum::ZERO);
        for (organ, (ageing, lighting)) in anatomy.organs.iter().zip(&mut *organs) {
            let Some(KeptTransfer { transfer, area_m2, .. }) = lighting.transfer else { continue };
            // A new organ starts from its plant's light, which a speck keeps until enough lines have met it.
            let (before, memory_share) = match lighting.far_red_share > 0.0 {
                true => (lighting.remembered(), plant.species.photosynthesis.shade_memory_share),
                false => (on_all_m2 / all_m2, FIRST_DAYS_SHARE),
            };
            lighting.remember(
                before,
                transfer.daily_m2(&daylight) / area_m2,
                memory_share * transfer.sampled_share,
            );
            if organ.kind.is_lamina() && !ageing.is_dead() {
                (green_m2, lit_m2) = (green_m2 + area_m2, lit_m2 + area_m2 * lighting.remembered());
            }
        }
        carbon.light_share = if green_m2 > 0.0 { shade::sensed_light_share(lit_m2 / green_m2) } else { 1.0 };
    });
    if let Some(ground) = &season.plan.ground {
        let bare = backdrop.surroundings(&season.scene, season.date(), season.weather());
        let bare_share = soil_light_share(&season.scene, ground, &bare, &daylight, season.day);
        let hidden_m2: f64 = last.iter().map(|own| f64::from(daylight.mean(own.shadow.hidden_m2))).sum();
        let scattered_m2: f64 =
            last.iter().map(|own| backdrop::radiation(own.shadow.scattered_m2, &daylight)).sum();
        // Plants with open sides can hide more than their own ground, and then scatter to more.
        let below_m2 = ground.area_m2.max(hidden_m2);
        soil_light.0 = bare_share * (1.0 - hidden_m2 / below_m2) + scattered_m2 / below_m2;
    }
}

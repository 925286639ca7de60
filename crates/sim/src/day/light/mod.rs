//! The light on each organ: its transfer by either light model, and today's weather times that.

mod backdrop;
mod crowns;
mod freshness;
mod projected;
mod stands;

pub(super) use backdrop::{Backdrop, soil_light_share};
use bevy_ecs::{
    entity::Entity,
    resource::Resource,
    system::{Query, Res, ResMut},
};
use crownshy_config::LightModel;
use crownshy_space::{
    collision::Body,
    light::{
        Shadow,
        bands::{BandOptics, PAR, Spectrum},
    },
};
use glam::Vec3;
use rayon::prelude::*;
pub(super) use stands::{Stand, Stands};

use crate::{
    giving_way::Solver,
    physiology::shade,
    plant::{Ageing, CarbonBalance, Each, Form, Identity, KeptTransfer, Lighting, Organs, Plant, Plants},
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
        .system(Phase::Light, renew_transfers)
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
}

type Foliage<'a> = (&'a Plant, Vec<Part<'a>>);

/// When a planting's transfers were last found, and what belongs to them as a whole.
#[derive(Clone, Default)]
pub(crate) struct Renewal {
    /// 0 until they have been.
    pub day: u32,
    pub organs: u32,
    /// How many plantings its stand had.
    pub plantings: u32,
    /// The first of those has that of them all.
    pub shadow: Shadow,
}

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

fn renew_transfers(
    (season, order, solver, backdrop): (Res<Season>, Res<Plants>, Res<Solver>, Res<Backdrop>),
    (mut last, mut ground_light, mut stands): (PerScene<Vec<Renewal>>, ResMut<GroundLight>, ResMut<Stands>),
    plants: Query<(&Plant, Option<&Organs>)>,
    all_organs: Query<(&Identity, &Form, &OrganMesher)>,
    mut lightings: Query<&mut Lighting>,
) {
    let part = |&entity: &Entity| {
        let (organ, form, mesher) = all_organs.one(entity);
        let body = solver.body(organ.id).filter(|_| !organ.kind.lives_below_ground())?;
        let area_m2 = mesher.0.shade_area_m2(body, &form.size);
        (area_m2 > 0.0).then_some(Part { entity, organ, form, mesher, body, area_m2 })
    };
    let of_plant = |&entity: &Entity| {
        let (plant, organs) = plants.one(entity);
        (plant, Organs::of(organs).iter().filter_map(part).collect())
    };
    let foliage: Vec<Foliage> = order.0.par_iter().with_min_len(16).map(of_plant).collect();
    let bare = backdrop.surroundings(&season.scene, season.date(), season.weather());
    let bare_shares = backdrop::ground_light_shares(&season.scene, &bare, season.day);
    ground_light.0 = (!season.scene.settings.obstacles.is_empty())
        .then(|| season.daylight().mean(bare_shares.map(|shares| shares[PAR])).into());

    let by_planting = Vec::from_iter(foliage.chunk_by(|a, b| a.0.planting == b.0.planting));
    stands.0 = stands::stands(&by_planting, &season.scene, bare.suns.as_ref().map_or(&[], |suns| suns));

    let (mut renewals, mut transfers) = (vec![Renewal::default(); by_planting.len()], Vec::new());
    for stand in &stands.0 {
        let plants = Vec::from_iter(stand.plantings.iter().flat_map(|&planting| by_planting[planting]));
        let is_fresh = |&planting: &usize| {
            let own = last.get(planting).filter(|own| {
                own.day == last[stand.plantings[0]].day && own.plantings as usize == stand.plantings.len()
            });
            own.is_some_and(|own| {
                freshness::is_fresh(own, &season, by_planting[planting], &lightings.as_readonly())
            })
        };
        let (found, shadow) = match season.scene.settings.light {
            LightModel::RayTracing if stand.plantings.iter().all(is_fresh) => {
                stand.plantings.iter().for_each(|&planting| renewals[planting] = last[planting].clone());
                continue;
            }
            LightModel::RayTracing => projected::transfers(&plants, stand, &season, (&bare, bare_shares)),
            LightModel::BeerLambert => crowns::transfers(&plants, &season.scene, &bare),
        };
        for &planting in &stand.plantings {
            let organs = by_planting[planting].iter().map(|plant| plant.1.len() as u32).sum();
            renewals[planting] = Renewal {
                day: season.day,
                organs,
                plantings: stand.plantings.len() as u32,
                ..Renewal::default()
            };
        }
        renewals[stand.plantings[0]].shadow = shadow;
        transfers.push(plants.into_iter().flat_map(|plant| &plant.1).zip(found));
    }
    let is_outdated = |plant: &Plant| [0, season.day].contains(&renewals[plant.planting].day);
    for (_, organs) in plants.iter().filter(|plant| is_outdated(plant.0)) {
        Organs::of(organs).iter().for_each(|&entity| lightings.one_mut(entity).transfer = None);
    }
    for (part, transfer) in transfers.into_iter().flatten() {
        let kept =
            KeptTransfer { transfer, area_m2: part.area_m2, centre_m: part.body.bounds.centre().into() };
        lightings.one_mut(part.entity).transfer = Some(kept);
    }
    *last = renewals;
}

fn light_organs(
    (season, order, backdrop): (Res<Season>, Res<Plants>, Res<Backdrop>),
    (last, mut soil_light): (PerScene<Vec<Renewal>>, ResMut<SoilLight>),
    mut plants: Query<(&Plant, Option<&Organs>, &mut CarbonBalance)>,
    mut all_organs: Query<(&Identity, &Ageing, &mut Lighting)>,
) {
    let daylight = season.daylight();
    let par_mj_m2 = daylight.par_mj_m2 as f32;
    for &entity in &order.0 {
        let (plant, organs, mut carbon) = plants.one_mut(entity);
        let (mut intercepted_m2, mut absorbed_mj, mut towards_light) = (0.0, 0.0, Vec3::ZERO);
        let (mut all_m2, mut on_all_m2) = (f32::MIN_POSITIVE, Spectrum::ZERO);
        for &entity in Organs::of(organs) {
            let (organ, ageing, mut lighting) = all_organs.one_mut(entity);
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
        for &entity in Organs::of(organs) {
            let (organ, ageing, mut lighting) = all_organs.one_mut(entity);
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
    }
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

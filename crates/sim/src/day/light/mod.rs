//! The light on each organ, by either light model.

mod backdrop;
mod crowns;
mod rays;
mod turns;

pub(super) use backdrop::{Backdrop, soil_light_share};
use bevy_ecs::{
    entity::Entity,
    resource::Resource,
    system::{Query, Res, ResMut},
};
use crownshy_base::maths::powi;
use crownshy_config::LightModel;
use crownshy_space::light::{Balance, Catch, Daylight, Exposure};
use glam::{FloatExt, Vec3, Vec3A};
use rayon::prelude::*;

use crate::{
    giving_way::Solver,
    plant::{Ageing, CarbonBalance, Clock, Each, Form, Identity, Lighting, Organs, Plant, Plants},
    process::{Condition, Phase, Process, Season, daily},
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
        .scratch(Backdrop::new)
        .scratch(|_| DayBalance::default())
        .scratch(|_| GroundLight::default())
        .scratch(|_| SoilLight::default())
        .system(Phase::Light, light_organs)
        .outputs([
            daily("ground_light_share", "", meaning, |day| day.ground_light_share).only_with(&obstacles)
        ])
}

/// Few rays reach each organ, so its diffuse light is a running mean in which today has this share.
const DIFFUSE_MEMORY_SHARE: f32 = 0.4;
/// The same for the light that decides whether a leaf dies or a bud grows.
const SHADE_MEMORY_SHARE: f32 = 0.25;
/// How much of the way to today's direction of light a plant's sense of it moves.
const DAILY_TURN_SHARE: f32 = 0.12;

/// Below this share of the day's light, any shade draws a plant out.
const DARKNESS_SHARE: f32 = 0.1;

/// The light on an organ over the last days.
#[derive(Clone, Copy)]
struct Lately {
    light_share: f32,
    scattered: f32,
}

/// An organ, and the light on it lately if it has had any.
type Parts<'a> = (&'a Identity, &'a Form, Option<Lately>, &'a OrganMesher);
/// A plant, its organs, and whether it is dormant.
type Foliage<'a> = (&'a Plant, Vec<Parts<'a>>, bool);

/// An organ that is drawn. Without a new exposure, it keeps its last.
#[derive(Clone, Copy)]
struct Lit {
    area_m2: f32,
    exposure: Option<Exposure>,
    /// The days from one exposure to the next, and the rounds of rays that each takes.
    days: u32,
    rounds: u32,
}

/// What a light model finds.
struct Light {
    /// By plant, and then in order of birth.
    organs: Vec<Vec<Option<Lit>>>,
    /// What the plants of an endless field take together, and the rays that measured it.
    from_sky: Option<(Catch, u32)>,
    /// By plant, the share of the day's light that the obstacles alone would leave it.
    unscreened_shares: Vec<f32>,
}

/// What the day's exposures are multiplied by.
#[derive(Resource, Default)]
pub(crate) struct DayBalance(pub Balance);

/// The share of the day's light that obstacles leave the ground, in a run that has any.
#[derive(Resource, Default)]
pub(crate) struct GroundLight(pub Option<f64>);

/// The share of the day's light that obstacles and plants together leave the soil.
#[derive(Resource, Default)]
pub(crate) struct SoilLight(pub f64);

impl Lighting {
    fn remember(&mut self, today: Exposure, days: u32, daylight: &Daylight) {
        // An exposure counts for all the days since the last, or an organ would keep the light of its youth.
        let since_last = |daily_share: f32| 1.0 - powi(1.0 - daily_share, days as i32);
        let before = self.exposure.unwrap_or(today);
        let memory_share = if self.exposure.is_some() { SHADE_MEMORY_SHARE } else { 1.0 };
        self.light_share = self.light_share.lerp(today.incident(daylight), memory_share);
        self.exposure = Some(Exposure {
            sky: before.sky.lerp(today.sky, since_last(DIFFUSE_MEMORY_SHARE)),
            scattered: before.scattered.lerp(today.scattered, since_last(DIFFUSE_MEMORY_SHARE)),
            ..today
        });
    }
}

fn absorptance(plant: &Plant, organ: &Identity) -> f32 {
    let optics = plant.species.photosynthesis.optics();
    if organ.kind.is_lamina() { optics.absorptance() } else { 1.0 - optics.reflectance }
}

pub(crate) fn light_organs(
    (season, order, solver, backdrop): (Res<Season>, Res<Plants>, Res<Solver>, Res<Backdrop>),
    (mut balance, mut ground_light, mut soil_light): (
        ResMut<DayBalance>,
        ResMut<GroundLight>,
        ResMut<SoilLight>,
    ),
    mut plants: Query<(&Plant, Option<&Organs>, &mut CarbonBalance)>,
    clocks: Query<&Clock>,
    all_organs: Query<(&Identity, &Form, &OrganMesher)>,
    mut lightings: Query<(&Identity, &Ageing, &mut Lighting)>,
) {
    let daylight = season.daylight();
    let part = |&entity: &Entity| {
        let ((organ, form, mesher), (.., lighting)) = (all_organs.one(entity), lightings.one(entity));
        let lately =
            |exposure: Exposure| Lately { light_share: lighting.light_share, scattered: exposure.scattered };
        (organ, form, lighting.exposure.map(lately), mesher)
    };
    let of_plant = |&entity: &Entity| {
        let (plant, organs, _) = plants.one(entity);
        (plant, Organs::of(organs).iter().map(part).collect(), clocks.one(entity).is_dormant())
    };
    let foliage: Vec<Foliage> = order.0.par_iter().with_min_len(16).map(of_plant).collect();
    let bare = backdrop.surroundings(&season.scene, &daylight);
    ground_light.0 = (!season.scene.settings.obstacles.is_empty())
        .then(|| backdrop::ground_light_share(&season.scene, &bare, season.day));
    let light = match season.scene.settings.light {
        LightModel::RayTracing => rays::light(&foliage, &solver, &season, &bare),
        LightModel::BeerLambert => crowns::light(&foliage, &solver, &daylight, season.scene.period_m),
    };

    let (mut catch, mut scattered, mut all_rounds) = (Catch::default(), 0.0, 0.0);
    for (plant, organs, _) in plants.each(&order.0) {
        for (entity, lit) in Organs::of(organs).iter().copied().zip(&light.organs[plant.index as usize]) {
            let (Some(lit), (organ, _, mut lighting)) = (*lit, lightings.one_mut(entity)) else {
                continue;
            };
            if let Some(today) = lit.exposure {
                lighting.remember(today, lit.days, &daylight);
            }
            let Some(exposure) = lighting.exposure else { continue };
            let of_ground = |factor: f32| f64::from(lit.area_m2 * factor) / season.scene.ground_m2;
            catch.intercepted += of_ground(exposure.intercepted(&daylight));
            catch.absorbed += of_ground(exposure.incident(&daylight) * absorptance(plant, organ));
            scattered += of_ground(exposure.scattered * absorptance(plant, organ));
            // An exposure that is days old says little about today's sum.
            all_rounds += f64::from(lit.rounds) / f64::from(lit.days.pow(2));
        }
    }
    balance.0 =
        light.from_sky.map(|sky| Balance::of((catch, scattered, all_rounds), sky)).unwrap_or_default();

    let (par_mj_m2, mut covered_m2) = (daylight.par_mj_m2() as f32, 0.0);
    for &entity in &order.0 {
        let (plant, organs, mut carbon) = plants.one_mut(entity);
        let (mut intercepted_m2, mut absorbed_mj, mut green_m2, mut lit_m2, mut towards_light) =
            (0.0, 0.0, 0.0, 0.0, Vec3A::ZERO);
        for (entity, lit) in Organs::of(organs).iter().copied().zip(&light.organs[plant.index as usize]) {
            let (Some(Lit { area_m2, .. }), (organ, ageing, mut lighting)) =
                (*lit, lightings.one_mut(entity))
            else {
                continue;
            };
            let Some(exposure) = lighting.exposure.map(|exposure| balance.0.apply(&exposure)) else {
                continue;
            };
            let is_blade = organ.kind.is_lamina();
            lighting.absorbed_par_mj =
                area_m2 * exposure.incident(&daylight) * absorptance(plant, organ) * par_mj_m2;
            intercepted_m2 += area_m2 * exposure.intercepted(&daylight);
            if is_blade && !ageing.is_dead() {
                absorbed_mj += lighting.absorbed_par_mj;
                green_m2 += area_m2;
                lit_m2 += area_m2 * lighting.light_share;
                towards_light += area_m2 * exposure.towards_light;
            }
        }
        (carbon.intercepted_par_mj, carbon.absorbed_par_mj) =
            ((intercepted_m2 * par_mj_m2).into(), absorbed_mj.into());
        // A plant under a roof covers as much of the soil as one in the open, though it takes less light.
        covered_m2 +=
            f64::from(intercepted_m2 / light.unscreened_shares[plant.index as usize].max(f32::EPSILON));
        // Only leaves shift red against far red, so a wall's shade is no sign of crowding.
        let unscreened_share = light.unscreened_shares[plant.index as usize].max(DARKNESS_SHARE);
        carbon.light_share = if green_m2 > 0.0 { lit_m2 / green_m2 / unscreened_share } else { 1.0 };
        let today = Vec3::from(towards_light).normalize_or(Vec3::Y);
        carbon.towards_light = carbon.towards_light.lerp(today, DAILY_TURN_SHARE).normalize();
    }
    if let Some(ground) = &season.plan.ground {
        // Plants with open sides can take more light than falls on their ground.
        let open_share = (1.0 - covered_m2 / ground.area_m2).max(0.0);
        soil_light.0 = open_share * soil_light_share(&season.scene, ground, &bare, season.day);
    }
}

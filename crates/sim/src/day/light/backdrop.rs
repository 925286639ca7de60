//! What the light meets besides plants: obstacles, glass, trackers and lamps.

use std::{f64::consts::TAU, sync::Arc};

use bevy_ecs::resource::Resource;
use chrono::NaiveDate;
use crownshy_config::{Ground, Obstacle, Scene};
use crownshy_formats::{obj::Model, weather::DayWeather};
use crownshy_space::light::{
    BySource, Daylight,
    bands::{NEAR_INFRARED, PAR, Spectrum},
    tracer::{Lamps, Landscape, Optics, Surroundings, TriangleSet},
};
use glam::{DAffine3, Vec2, Vec3A, Vec3Swizzles};

use crate::process::season::suns;

/// How many triangles may stand for the faces of obstacles that a texture cuts out.
const CUT_OUT_TRIANGLES: usize = 500_000;
/// For each position of the sun.
const GROUND_ROUNDS: u32 = 128;
/// The light on the ground is found this far above it.
const GROUND_GAP_M: f32 = 1e-3;

/// What stays the same from day to day.
#[derive(Resource)]
pub(crate) struct Backdrop {
    /// The obstacles that never move.
    still: [Arc<TriangleSet>; 2],
    /// For each obstacle.
    optics: Vec<Optics>,
    lamps: Lamps,
}

/// The opaque obstacles and the clear ones, of those that come with their numbers and places.
fn sets<'a>(
    scene: &Scene,
    placed: impl Iterator<Item = (usize, &'a Model, DAffine3)> + Clone,
) -> [Arc<TriangleSet>; 2] {
    let listed = &scene.settings.obstacles;
    let set = |are_clear: bool| {
        let chosen = placed.clone().filter(|placed| (listed[placed.0].clear_share > 0.0) == are_clear);
        let triangles = chosen.flat_map(|(index, model, placement)| {
            let shade = model.shade(&placement, CUT_OUT_TRIANGLES / listed.len());
            shade.into_iter().map(move |(triangle, _)| (triangle, index as u32))
        });
        TriangleSet::new(triangles, scene.period_m)
    };
    let clear_shares = listed.iter().map(Obstacle::clear_shares);
    [set(false).into(), set(true).clear(clear_shares.collect()).into()]
}

impl Backdrop {
    pub fn new(scene: &Scene) -> Self {
        Self::around(sets(scene, scene.obstacles.still()), scene)
    }

    /// For the scene as an event has changed it from `before`.
    pub fn revised(&self, before: &Scene, scene: &Scene) -> Self {
        match Arc::ptr_eq(&before.obstacles, &scene.obstacles) {
            true => Self::around(self.still.clone(), scene),
            false => Self::new(scene),
        }
    }

    fn around(still: [Arc<TriangleSet>; 2], scene: &Scene) -> Self {
        let optics = scene.settings.obstacles.iter().map(|obstacle| Optics {
            reflectance: obstacle.reflectance,
            transmittance: obstacle.transmittance * (1.0 - obstacle.reflectance),
        });

        Self { still, optics: optics.collect(), lamps: scene.lamps.traced(scene.ground_m2, scene.period_m) }
    }

    /// With no plants, over black soil. Trackers make a landscape for each position of the sun.
    pub fn surroundings(&self, scene: &Scene, date: NaiveDate, weather: DayWeather) -> Surroundings<'_> {
        let suns = suns(scene, date, weather);
        let landscape = |moving: Option<[Arc<TriangleSet>; 2]>| {
            Landscape::new(
                self.still.iter().cloned().chain(moving.into_iter().flatten()),
                0.0,
                scene.period_m,
            )
        };
        let facing = |towards_sun| landscape(Some(sets(scene, scene.obstacles.tracking(towards_sun))));
        let landscapes = match scene.obstacles.tracking(Vec3A::Y).next() {
            Some(_) => suns.map_or_else(|| vec![facing(Vec3A::Y)], |suns| suns.map(facing).into()),
            None => vec![landscape(None)],
        };
        Surroundings {
            landscapes,
            suns,
            obstacles: &self.optics,
            organs: Vec::new(),
            soil_reflectance: 0.0,
            lamps: &self.lamps,
        }
    }
}

/// Of level squares, each given by its two corners and its height.
fn light_shares(
    scene: &Scene,
    patches: &[([Vec2; 2], f32)],
    bare: &Surroundings,
    day: u32,
) -> BySource<Spectrum> {
    if scene.settings.obstacles.is_empty() && scene.lamps.is_empty() {
        return [Spectrum::ONE; 3];
    }
    let spot = |shares: Vec2| {
        let along = shares.x * patches.len() as f32;
        let ([low, high], height_m) = patches[(along as usize).min(patches.len() - 1)];
        let place_m = low + (high - low) * shares.with_x(along.fract());
        Vec3A::new(place_m.x, height_m + GROUND_GAP_M, place_m.y)
    };
    bare.on_the_ground(spot, GROUND_ROUNDS, day)
}

/// The share of each source's light that would reach the scene's ground if no plant stood there.
pub(super) fn ground_light_shares(scene: &Scene, bare: &Surroundings, day: u32) -> BySource<Spectrum> {
    light_shares(scene, &[(scene.ground_corners_m(), 0.0)], bare, day)
}

/// PAR and near infrared together, for the whole day.
pub(super) fn radiation(amounts: BySource<Spectrum>, daylight: &Daylight) -> f64 {
    let day = daylight.mixed(amounts, daylight.shares);
    day[PAR].midpoint(day[NEAR_INFRARED]).into()
}

/// The share of the day's radiation that would reach its soil. That lies around the plants' bases if they are raised, or if it states its area.
pub(in crate::day) fn soil_light_share(
    scene: &Scene,
    ground: &Ground,
    bare: &Surroundings,
    daylight: &Daylight,
    day: u32,
) -> f64 {
    if ground.soil.area_m2.is_none()
        && scene.settings.plantings.iter().all(|planting| planting.height_m == 0.0)
    {
        return radiation(ground_light_shares(scene, bare, day), daylight);
    }
    // The largest square within a round pot of that area.
    let half_side_m = (ground.area_m2 / scene.plant_count() as f64 / TAU).sqrt() as f32;
    let around = |seed_m: &Vec3A| ([-half_side_m, half_side_m].map(|side_m| seed_m.xz() + side_m), seed_m.y);
    let patches = Vec::from_iter(scene.crops.iter().flat_map(|crop| &crop.seeds_m).map(around));
    // No light comes from below a soil, whatever it stands on.
    let lowest_m = patches.iter().map(|patch| patch.1).fold(f32::MAX, f32::min);
    let landscapes = bare.landscapes.iter().map(|landscape| landscape.with_soil_at(lowest_m)).collect();
    radiation(
        light_shares(scene, &patches, &Surroundings { landscapes, organs: Vec::new(), ..*bare }, day),
        daylight,
    )
}

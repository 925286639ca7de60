//! What the light meets besides plants: obstacles, glass, trackers and lamps.

use std::{f64::consts::TAU, sync::Arc};

use bevy_ecs::resource::Resource;
use crownshy_config::{Ground, Scene};
use crownshy_formats::obj::Model;
use crownshy_space::{
    geometry::Triangle,
    light::{
        Daylight,
        tracer::{Lamps, Landscape, Optics, Surroundings, TriangleSet},
    },
};
use glam::{DAffine3, Vec2, Vec3A, Vec3Swizzles};

/// How many triangles may stand for the faces of obstacles that a texture cuts out.
const CUT_OUT_TRIANGLES: usize = 500_000;
const GROUND_ROUNDS: u32 = 128;
/// The light on the ground is found this far above it.
const GROUND_GAP_M: f32 = 1e-3;

/// What stays the same from day to day.
#[derive(Resource)]
pub(crate) struct Backdrop {
    /// The obstacles that never move.
    still: [Arc<TriangleSet>; 2],
    /// For each planting its blades and its other organs, and then each obstacle.
    optics: Vec<Optics>,
    lamps: Lamps,
}

/// The opaque obstacles and the clear ones, of those that come with their numbers and places.
fn sets<'a>(
    scene: &Scene,
    placed: impl Iterator<Item = (usize, &'a Model, DAffine3)> + Clone,
) -> [Arc<TriangleSet>; 2] {
    let (first, listed) = (2 * scene.crops.len(), &scene.settings.obstacles);
    let set = |are_clear: bool| {
        let chosen = placed.clone().filter(|placed| (listed[placed.0].clear_share > 0.0) == are_clear);
        let triangles = chosen.flat_map(|(index, model, placement)| {
            let shade = model.shade(&placement, CUT_OUT_TRIANGLES / listed.len());
            shade.into_iter().map(move |(triangle, _)| (triangle, (first + index) as u32))
        });
        TriangleSet::new(triangles, scene.period_m)
    };
    let clear_shares =
        std::iter::repeat_n(0.0, first).chain(listed.iter().map(|obstacle| obstacle.clear_share));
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
        let blades = scene.crops.iter().map(|crop| crop.species.photosynthesis.optics());
        let obstacles = scene.settings.obstacles.iter().map(|obstacle| Optics {
            reflectance: obstacle.reflectance,
            transmittance: obstacle.transmittance * (1.0 - obstacle.reflectance),
        });
        let optics =
            blades.flat_map(|blade| [blade, Optics { transmittance: 0.0, ..blade }]).chain(obstacles);
        Self { still, optics: optics.collect(), lamps: scene.lamps.traced(scene.ground_m2, scene.period_m) }
    }

    /// With no plants, over black soil. Trackers make a landscape for each moment of the day.
    pub fn surroundings<'a>(&'a self, scene: &Scene, daylight: &'a Daylight) -> Surroundings<'a> {
        let landscape = |moving: Option<[Arc<TriangleSet>; 2]>| {
            Landscape::new(
                self.still.iter().cloned().chain(moving.into_iter().flatten()),
                0.0,
                scene.period_m,
            )
        };
        let facing = |towards_sun| landscape(Some(sets(scene, scene.obstacles.tracking(towards_sun))));
        let landscapes = match scene.obstacles.tracking(Vec3A::Y).next() {
            Some(_) => daylight.moments.iter().map(|moment| facing(moment.towards_sun)).collect(),
            None => vec![landscape(None)],
        };
        Surroundings { landscapes, daylight, optics: &self.optics, soil_reflectance: 0.0, lamps: &self.lamps }
    }
}

fn level_patch([low, high]: [Vec2; 2], height_m: f32) -> [Triangle; 2] {
    let [a, b, c, d] = [[low.x, low.y], [low.x, high.y], [high.x, high.y], [high.x, low.y]]
        .map(|[x, z]| Vec3A::new(x, height_m + GROUND_GAP_M, z));
    [Triangle([a, b, c]), Triangle([a, c, d])]
}

fn light_share(triangles: &[Triangle], bare: &Surroundings, day: u32) -> f64 {
    bare.exposure(triangles, GROUND_ROUNDS, day.into(), None).incident(bare.daylight).into()
}

/// The share of the day's light that would reach the scene's ground if no plant stood there.
pub(super) fn ground_light_share(scene: &Scene, bare: &Surroundings, day: u32) -> f64 {
    light_share(&level_patch(scene.ground_corners_m(), 0.0), bare, day)
}

/// The same for its soil. That lies around the plants' bases if they are raised, or if it states its area.
pub(in crate::day) fn soil_light_share(scene: &Scene, ground: &Ground, bare: &Surroundings, day: u32) -> f64 {
    let settings = &scene.settings;
    if settings.obstacles.is_empty() && scene.lamps.is_empty() {
        return 1.0;
    }
    if ground.soil.area_m2.is_none() && settings.plantings.iter().all(|planting| planting.height_m == 0.0) {
        return ground_light_share(scene, bare, day);
    }
    // The largest square within a round pot of that area.
    let half_side_m = (ground.area_m2 / scene.plant_count() as f64 / TAU).sqrt() as f32;
    let around = |seed_m: &Vec3A| {
        level_patch([-half_side_m, half_side_m].map(|side_m| seed_m.xz() + side_m), seed_m.y)
    };
    let seeds_m = scene.crops.iter().flat_map(|crop| &crop.seeds_m);
    // No light comes from below a soil, whatever it stands on.
    let lowest_m = seeds_m.clone().map(|seed_m| seed_m.y).fold(f32::MAX, f32::min);
    let landscapes = bare.landscapes.iter().map(|landscape| landscape.with_soil_at(lowest_m)).collect();
    light_share(&Vec::from_iter(seeds_m.flat_map(around)), &Surroundings { landscapes, ..*bare }, day)
}

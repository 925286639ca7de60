//! Where a camera stands to take the plants in.

use std::str::FromStr;

use crownshy_base::maths::tan;
use crownshy_config::Scene;
use crownshy_sim::run::Frame;
use crownshy_space::geometry::Aabb;
use glam::{EulerRot, Quat, Vec3, Vec3A};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

pub const FIELD_OF_VIEW_RAD: f32 = 30.0_f32.to_radians();
const SMALLEST_FRAMED_RADIUS_M: f32 = 0.04;
const MARGIN_FACTOR: f32 = 1.04;
/// The camera frames so much of it to each side of the middle.
const FIELD_FRAMED_M: f32 = 0.7;
/// From higher up, a cut in the soil would be a pit with no floor.
pub const STEEPEST_CUT_DEG: f32 = 53.0;
/// Obstacles this near to the plants are framed with them.
const FRAMED_SURROUNDINGS_M: f32 = 0.25;

/// The direction from the plants to the camera.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewpoint {
    /// Clockwise from the -z axis, which is north unless the rows are turned.
    bearing_deg: f32,
    elevation_deg: f32,
}

impl Viewpoint {
    pub const OBLIQUE: Self = Self::new(150.0, 14.0);
    /// High enough to look over a field.
    pub const OVER_A_FIELD: Self = Self::new(160.0, 27.0);
    /// Each with its name and meaning.
    pub const SIDES: [(&str, &str, Self); 6] = [
        ("Front", "Look from the south, along -z", Self::new(180.0, 0.0)),
        ("Back", "Look from the north", Self::new(0.0, 0.0)),
        ("Left", "Look from the west", Self::new(270.0, 0.0)),
        ("Right", "Look from the east", Self::new(90.0, 0.0)),
        ("Top", "Look straight down, with north at the top", Self::new(180.0, 90.0)),
        ("Bottom", "Look straight up", Self::new(180.0, -90.0)),
    ];

    const fn new(bearing_deg: f32, elevation_deg: f32) -> Self {
        Self { bearing_deg, elevation_deg }
    }

    /// Turned by chance, by up to `spread_deg`, but never across the horizon or over the top.
    /// Then how many times nearer to stand, by up to as many per cent.
    pub fn shaken(self, spread_deg: f32, random_seed: u64) -> (Self, f32) {
        let mut dice = Xoshiro256PlusPlus::seed_from_u64(random_seed);
        let [bearing_deg, tilt_deg, nearer] =
            [(); 3].map(|()| spread_deg * (2.0 * dice.random::<f32>() - 1.0));
        let height_deg = (self.elevation_deg.abs() + tilt_deg).abs();
        let elevation_deg = height_deg.min(180.0 - height_deg).copysign(self.elevation_deg);
        (Self::new(self.bearing_deg + bearing_deg, elevation_deg), 1.0 + 0.01 * nearer)
    }

    /// The level way towards the camera, unless it is too high for a cut in the soil.
    pub fn cut_facing(self) -> Option<Vec3A> {
        (self.elevation_deg < STEEPEST_CUT_DEG)
            .then(|| Quat::from_rotation_y(self.yaw_and_pitch_rad().0) * Vec3A::Z)
    }

    pub fn yaw_and_pitch_rad(self) -> (f32, f32) {
        ((180.0 - self.bearing_deg).to_radians(), self.elevation_deg.to_radians())
    }

    pub fn rotation(self) -> Quat {
        let (yaw_rad, pitch_rad) = self.yaw_and_pitch_rad();
        Quat::from_euler(EulerRot::YXZ, yaw_rad, -pitch_rad, 0.0)
    }
}

impl FromStr for Viewpoint {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let mut named = Self::SIDES.into_iter().chain([("Oblique", "", Self::OBLIQUE)]);
        let angles = || {
            let angle =
                |text: &str, most: f32| text.trim().parse().ok().filter(|angle: &f32| angle.abs() <= most);
            let (bearing, elevation) = text.split_once(',')?;
            Some(Self::new(angle(bearing, 360.0)?, angle(elevation, 90.0)?))
        };
        let found = named.find(|side| side.0.eq_ignore_ascii_case(text)).map(|side| side.2).or_else(angles);
        found.ok_or("name a side, such as front or top, or give a bearing and an elevation, such as 135,20")
    }
}

/// The box around the plants and the places where they were sown, with or without what is below the ground.
pub fn bounds(frame: &Frame, scene: &Scene, with_roots: bool) -> Aabb {
    let shown = frame.organs.iter().filter(|organ| with_roots || !organ.kind.lives_below_ground());
    let points = shown.flat_map(|organ| &organ.drawn).flat_map(|(shape, pose)| pose.points(&shape.points));
    Aabb::around(points.chain(scene.crops.iter().flat_map(|crop| crop.seeds_m.iter().copied())))
}

/// The plants' box with their pots, stakes and the like.
pub fn with_surroundings(plants: Aabb, scene: &Scene) -> Aabb {
    let near = scene.obstacles.surfaces.space.bounds().intersection(plants.inflated(FRAMED_SURROUNDINGS_M));
    if near.is_empty() { plants } else { plants.union(near) }
}

/// What is framed of an endless field with this tile.
pub fn of_a_field(tile: Aabb) -> Aabb {
    let reach_m = (Vec3A::new(FIELD_FRAMED_M, 0.0, FIELD_FRAMED_M) - 0.5 * tile.size()).max(Vec3A::ZERO);
    Aabb { min: tile.min - reach_m, max: tile.max + reach_m }
}

/// Whether a figure cuts the soil away: to show the seeds until they come up, and then the roots unless it `hides_roots`.
pub fn is_cut_away(frame: &Frame, scene: &Scene, hides_roots: bool) -> bool {
    let is_on_the_ground = frame.plants.iter().any(|plant| plant.y_m == 0.0);
    let is_before_emergence = frame.plants.iter().all(|plant| plant.height_m == 0.0 && plant.litter_g == 0.0);
    is_on_the_ground
        && (is_before_emergence || (scene.ground.is_some() || scene.has_storage_organs()) && !hides_roots)
}

/// How far from the box's centre a camera must be to see all of it. `aspect` is width over height.
pub fn distance_m(bounds: Aabb, rotation: Quat, aspect: f32, field_rad: f32) -> f32 {
    let half_m = (0.5 * Vec3::from(bounds.size())).max(Vec3::splat(SMALLEST_FRAMED_RADIUS_M));
    let slope = tan(0.5 * field_rad) / MARGIN_FACTOR;
    let needed_m = |corner: u8| {
        let signs = Vec3::from([1, 2, 4].map(|bit| if corner & bit == 0 { -1.0 } else { 1.0 }));
        let seen_m = rotation.inverse() * (half_m * signs);
        seen_m.z + (seen_m.x.abs() / aspect).max(seen_m.y.abs()) / slope
    };
    (0..8).map(needed_m).fold(0.0, f32::max)
}

//! Where a camera stands to take the plants in.

use std::str::FromStr;

use crownshy_base::maths::tan;
use crownshy_space::geometry::Aabb;
use glam::{EulerRot, Quat, Vec3};

pub const FIELD_OF_VIEW_RAD: f32 = 30.0_f32.to_radians();
const SMALLEST_FRAMED_RADIUS_M: f32 = 0.04;
const MARGIN_FACTOR: f32 = 1.04;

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

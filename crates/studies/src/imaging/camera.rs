//! A pinhole camera.

use crownshy_base::maths::tan;
use crownshy_space::geometry::Aabb;
use glam::{Mat4, Quat, UVec2, Vec2, Vec3, Vec3A};
use serde_json::{Value, json};

use super::framing::{self, Viewpoint};

/// It looks along its own -z, with y up.
#[derive(Clone, Copy, Debug)]
pub struct Camera {
    pub position_m: Vec3A,
    rotation: Quat,
    pub size: UVec2,
    focal_px: f32,
}

impl Camera {
    /// `field_rad` is the angle that the picture's height spans.
    pub fn framing(bounds: Aabb, viewpoint: Viewpoint, size: UVec2, field_rad: f32, zoom: f32) -> Self {
        let rotation = viewpoint.rotation();
        let distance_m =
            framing::distance_m(bounds, rotation, size.x as f32 / size.y as f32, field_rad) / zoom;
        let focal_px = 0.5 * size.y as f32 / tan(0.5 * field_rad);
        Self { position_m: bounds.centre() + rotation * Vec3A::Z * distance_m, rotation, size, focal_px }
    }

    pub fn moved_to(self, position_m: Vec3A) -> Self {
        Self { position_m, ..self }
    }

    /// The unit direction through a place in the picture, where whole numbers are the middles of pixels.
    pub fn direction(&self, pixel: Vec2) -> Vec3A {
        let offset = (pixel - self.middle()) / self.focal_px;
        self.rotation * Vec3A::new(offset.x, -offset.y, -1.0).normalize_or_zero()
    }

    pub(crate) fn depth_m(&self, point_m: Vec3A) -> f32 {
        (self.position_m - point_m).dot(self.rotation * Vec3A::Z)
    }

    fn middle(&self) -> Vec2 {
        0.5 * (self.size.as_vec2() - 1.0)
    }

    /// In OpenCV's axes: x to the right, y down and z forward. Matrices go by rows.
    pub fn parameters(&self) -> Value {
        let (focal, [x, y]) = (self.focal_px, self.middle().to_array());
        let pose = Mat4::from_scale_rotation_translation(
            Vec3::new(1.0, -1.0, -1.0),
            self.rotation,
            self.position_m.into(),
        );
        json!({
            "width": self.size.x,
            "height": self.size.y,
            "intrinsics": [[focal, 0.0, x], [0.0, focal, y], [0.0, 0.0, 1.0]],
            "world_from_camera": pose.transpose().to_cols_array_2d(),
        })
    }
}

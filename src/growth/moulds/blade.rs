//! A blade: two halves that fold along an arching midrib.

use std::{
    f32::consts::{PI, TAU},
    sync::Arc,
};

use glam::{FloatExt, Vec2, Vec3A};

use crate::{
    config::species::Blade,
    geometry::{Shape, Topology},
    growth::form::Size,
};

const SEGMENTS: u32 = 9;
/// The narrow stalk at the base, as a share of the length, and its share of the width.
const STALK: Vec2 = Vec2::new(0.045, 0.035);
const FOLD_IN_BUD_DEG: f32 = 68.0;
const WAVES: f32 = 2.2;

#[derive(Debug)]
pub(in crate::growth) struct BladeMould {
    /// For each cross-section between base and tip, its share of the length and of the width.
    sections: Vec<Vec2>,
    fold_rad: f32,
    waviness_share: f32,
    topology: Arc<Topology>,
}

fn width_share(blade: &Blade, along: f32) -> f32 {
    let widest = blade.widest_at_share;
    let (distance, power) = if along < widest {
        ((widest - along) / widest, 0.62)
    } else {
        ((along - widest) / (1.0 - widest), 0.5 + 0.75 * blade.pointedness)
    };
    (1.0 - distance * distance).max(0.0).powf(power).max(STALK.y)
}

impl BladeMould {
    pub fn new(blade: &Blade) -> Self {
        let sections: Vec<Vec2> = (0..SEGMENTS)
            .map(|step| {
                // Closer together at both ends, where the outline curves most.
                let even = step as f32 / SEGMENTS as f32;
                let along = even.lerp(0.5 - 0.5 * (PI * even).cos(), 0.65);
                Vec2::new(STALK.x.lerp(1.0, along), width_share(blade, along))
            })
            .collect();

        // The base, then left margin, midrib and right margin of each section, then the tip.
        let across =
            |section: &Vec2| [-0.5, 0.0, 0.5].map(|side| Vec2::new(0.5 + side * section.y, section.x));
        let uvs = [Vec2::new(0.5, 0.0)]
            .into_iter()
            .chain(sections.iter().flat_map(across))
            .chain([Vec2::new(0.5, 1.0)]);
        let (last, tip) = (3 * SEGMENTS - 2, 3 * SEGMENTS + 1);
        let mut triangles = vec![[0, 2, 1], [0, 3, 2]];
        for left in (1..last).step_by(3) {
            let (middle, right) = (left + 1, left + 2);
            triangles.extend([[left, middle, left + 3], [middle, middle + 3, left + 3]]);
            triangles.extend([[middle, right, right + 3], [middle, right + 3, middle + 3]]);
        }
        triangles.extend([[last, last + 1, tip], [last + 1, last + 2, tip]]);
        let patches = [0..14, 14..22, 22..triangles.len()].map(|run| triangles[run].to_vec());
        Self {
            topology: Arc::new(Topology::new(patches, uvs.collect(), false)),
            sections,
            fold_rad: blade.fold_deg.to_radians(),
            waviness_share: blade.waviness_share,
        }
    }

    pub fn area_share(&self) -> f32 {
        self.topology.area(&self.topology.uvs.iter().map(|uv| uv.extend(0.0).into()).collect::<Vec<_>>())
    }

    pub fn shape(&self, size: &Size) -> Shape {
        let (rise, reach) = FOLD_IN_BUD_DEG.to_radians().lerp(self.fold_rad, size.openness).sin_cos();
        let mut points = Vec::with_capacity(self.topology.uvs.len());
        points.push(Vec3A::ZERO);
        for section in &self.sections {
            let (frame, width_m) = (size.frame_at(section.x), size.width_m * section.y);
            let (wave_left, wave_right) = (size.ripple_rad + WAVES * TAU * section.x).sin_cos();
            let margin = |side: f32, wave: f32| {
                let height = 0.5 * rise + wave * self.waviness_share * size.openness;
                frame.point(Vec3A::new(0.5 * side * reach, 0.0, height) * width_m)
            };
            points.extend([margin(-1.0, wave_left), frame.position, margin(1.0, wave_right)]);
        }
        points.push(size.frame_at(1.0).position);

        // Folding and arching stretch the mesh a little; what is drawn must have the area that is counted.
        let scale = (size.area_m2 / self.topology.area(&points).max(f32::MIN_POSITIVE)).sqrt();
        points.iter_mut().for_each(|point| *point *= scale);
        Shape::new(points, self.topology.clone())
    }
}

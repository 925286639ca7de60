//! Plants drawn on the CPU, so that a report needs no graphics driver.

use std::io::Cursor;

use glam::{Affine3A, EulerRot, Quat, UVec2, Vec3, Vec3A, Vec3Swizzles};
use image::{Rgb, RgbImage, imageops};
use rayon::prelude::*;

use crate::{
    config::Scene,
    error::{Error, Result},
    geometry::{Aabb, Triangle},
    run::Simulation,
};

/// Of one plant's picture, before it is halved to smooth its edges.
const SIDE: u32 = 1000;
const PAPER: Vec3 = Vec3::new(238.0, 242.0, 246.0);
const SOIL: [u8; 3] = [176, 156, 130];

type Face = (Triangle, [u8; 3]);

/// What an eye far away sees: at each pixel, the nearest face and how near it is.
struct Sight {
    picture_from_world: Affine3A,
    nearest: Vec<(f32, usize)>,
}

impl Sight {
    fn new(faces: &[Face], bounds: Aabb, rotation: Quat) -> Self {
        let corners = (0..8).map(|bits: u8| {
            Vec3A::select(glam::BVec3A::new(bits & 1 > 0, bits & 2 > 0, bits & 4 > 0), bounds.min, bounds.max)
        });
        let seen = Aabb::around(corners.map(|corner| rotation.inverse() * corner));
        let scale = 0.96 * SIDE as f32 / seen.size().xy().max_element();
        let picture_from_world = Affine3A::from_translation(Vec3::splat(0.5 * SIDE as f32))
            * Affine3A::from_scale(Vec3::new(scale, -scale, scale))
            * Affine3A::from_translation((-seen.centre()).into())
            * Affine3A::from_quat(rotation.inverse());
        let mut nearest = vec![(f32::MIN, usize::MAX); (SIDE * SIDE) as usize];
        for (index, (triangle, _)) in faces.iter().enumerate() {
            let flat = Triangle(triangle.0.map(|corner| picture_from_world.transform_point3a(corner)));
            let ([a, b, c], bounds) = (flat.0, flat.bounds());
            let [low, high] =
                [bounds.min, bounds.max].map(|corner| corner.xy().as_uvec2().min(UVec2::splat(SIDE - 1)));
            for pixel in (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| UVec2::new(x, y))) {
                let [p, q, r] = [a, b, c].map(|corner| corner.xy() - pixel.as_vec2() - 0.5);
                let weights = Vec3::new(q.perp_dot(r), r.perp_dot(p), p.perp_dot(q)) / flat.scaled_normal().z;
                let (depth, slot) = (
                    weights.dot(Vec3::new(a.z, b.z, c.z)),
                    &mut nearest[(pixel.y * SIDE + pixel.x) as usize],
                );
                if weights.min_element() >= 0.0 && depth > slot.0 {
                    *slot = (depth, index);
                }
            }
        }
        Self { picture_from_world, nearest }
    }

    fn sees(&self, point: Vec3A) -> bool {
        let at = self.picture_from_world.transform_point3a(point);
        let pixel = at.xy().as_uvec2().min(UVec2::splat(SIDE - 1));
        self.nearest[(pixel.y * SIDE + pixel.x) as usize].0 < at.z + 4.0
    }
}

fn grown(scene: &Scene, day: u32) -> Vec<Face> {
    let mut simulation = Simulation::new(scene);
    // A run that fails is drawn as far as it got.
    while simulation.day() < day && simulation.step().is_ok_and(|figures| figures.is_some()) {}
    let mut faces = Vec::new();
    for organ in simulation.frame().organs {
        if let Some((shape, pose)) = &organ.drawn {
            faces.extend(
                shape
                    .topology
                    .triangles_of(&pose.points(&shape.points))
                    .map(|triangle| (triangle, organ.colour)),
            );
        }
    }
    faces
}

fn draw(mut faces: Vec<Face>, bounds: Aabb) -> RgbImage {
    let soil = |x: Vec3A, z: Vec3A| Vec3A::new(x.x, bounds.min.y, z.z);
    let (low, high) = (bounds.min, bounds.max);
    faces.extend(
        [soil(low, high), soil(high, low)]
            .map(|corner| (Triangle([soil(low, low), corner, soil(high, high)]), SOIL)),
    );
    let [eye, sun] = [(0.5, -0.25), (-0.3, -1.05)]
        .map(|(yaw_rad, pitch_rad)| Quat::from_euler(EulerRot::YXZ, yaw_rad, pitch_rad, 0.0));
    let (sight, sunlight) = (Sight::new(&faces, bounds, eye), Sight::new(&faces, bounds, sun));
    let world_from_picture = sight.picture_from_world.inverse();
    RgbImage::from_fn(SIDE, SIDE, |x, y| {
        let (depth, face) = sight.nearest[(y * SIDE + x) as usize];
        let colour = faces.get(face).map_or(PAPER, |(triangle, colour)| {
            let is_lit = sunlight.sees(world_from_picture.transform_point3a(Vec3A::new(
                x as f32 + 0.5,
                y as f32 + 0.5,
                depth,
            )));
            let normal = triangle.scaled_normal().normalize_or_zero();
            let sunshine = if is_lit { 0.6 * normal.dot(sun * Vec3A::Z).abs() } else { 0.0 };
            Vec3::from(colour.map(f32::from)) * (0.55 + 0.15 * normal.y.abs() + sunshine)
        });
        Rgb(colour.to_array().map(|channel| channel as u8))
    })
}

pub(super) fn png(scenes: [&Scene; 2], day: u32) -> Result<Vec<u8>> {
    let plants: Vec<Vec<Face>> = scenes.par_iter().map(|scene| grown(scene, day)).collect();
    let seed = Aabb::around([scenes[0].crops[0].seeds_m[0]]);
    let bounds =
        plants.iter().flatten().fold(seed, |bounds, face| bounds.union(face.0.bounds())).inflated(0.005);
    let mut both = RgbImage::new(SIDE, SIDE / 2);
    for (place, faces) in (0..).zip(plants) {
        imageops::replace(
            &mut both,
            &imageops::thumbnail(&draw(faces, bounds), SIDE / 2, SIDE / 2),
            place * i64::from(SIDE / 2),
            0,
        );
    }
    let mut bytes = Cursor::new(Vec::new());
    both.write_to(&mut bytes, image::ImageFormat::Png).map_err(|error| Error::input("report.html", error))?;
    Ok(bytes.into_inner())
}

//! An organ in the shape of a user's model, which grows by scaling.

use std::{collections::HashMap, sync::Arc};

use crownshy_formats::obj::Model;
use crownshy_space::geometry::{Pose, Shape, Topology, Triangle};
use glam::{DAffine3, DVec3, Mat3A, Vec3A};

use crate::plant::Size;

/// How many triangles may stand for the faces that a texture cuts out.
const CUT_OUT_TRIANGLES: usize = 64;

#[derive(Debug)]
pub struct ImportedMesher {
    /// With the base at the origin and the tip at y = 1.
    points: Vec<Vec3A>,
    pub topology: Arc<Topology>,
    area: f32,
    /// What stops light, placed as `points` are.
    shade: Vec<Triangle>,
    /// The share of `area` that is not cut out.
    pub opaque_share: f32,
}

impl ImportedMesher {
    /// The base is the vertex nearest to the model's origin, and the tip the one farthest from that.
    /// The upper face is the side that most of the triangles face. The model must have some area.
    pub fn new(model: &Model, is_blade: bool) -> Self {
        let position = |index: u32| model.positions[index as usize];
        let mut corners: Vec<_> = model.triangles().flatten().copied().collect();
        let base = corners
            .iter()
            .map(|corner| position(corner.position))
            .min_by(|a, b| a.length().total_cmp(&b.length()))
            .unwrap_or(DVec3::ZERO);
        let from_base = |index: u32| position(index) - base;
        // In order of distance, which puts the tip last.
        corners.sort_by(|a, b| {
            from_base(a.position)
                .length()
                .total_cmp(&from_base(b.position).length())
                .then((a.position, a.uv).cmp(&(b.position, b.uv)))
        });
        corners.dedup_by_key(|corner| (corner.position, corner.uv));
        let places: HashMap<(u32, u32), u32> =
            (0..).zip(&corners).map(|(place, corner)| ((corner.position, corner.uv), place)).collect();
        let triangles: Vec<[u32; 3]> = model
            .triangles()
            .map(|triangle| triangle.map(|corner| places[&(corner.position, corner.uv)]))
            .collect();

        let length = corners.last().map_or(1.0, |tip| from_base(tip.position).length());
        let points: Vec<Vec3A> =
            corners.iter().map(|corner| (from_base(corner.position) / length).as_vec3().into()).collect();
        let uvs = corners.iter().map(|&corner| model.uv(corner)).collect();
        let topology =
            Topology::new(Topology::patches_of(triangles, &points), uvs, !is_blade && is_watertight(model));

        let along = points.last().copied().unwrap_or(Vec3A::Y);
        let face: Vec3A = topology.triangles_of(&points).map(|triangle| triangle.scaled_normal()).sum();
        let sideways = Some(along.cross(face))
            .filter(|sideways| sideways.length() > 1e-4)
            .map_or(along.any_orthonormal_vector(), Vec3A::normalize_or_zero);
        let organ_from_model = Mat3A::from_cols(sideways, along, sideways.cross(along)).transpose();
        let points: Vec<Vec3A> = points.into_iter().map(|point| organ_from_model * point).collect();
        let placement =
            DAffine3::from_mat3(organ_from_model.as_dmat3() / length) * DAffine3::from_translation(-base);
        let shade =
            Vec::from_iter(model.shade(&placement, CUT_OUT_TRIANGLES).into_iter().map(|entry| entry.0));
        let area = topology.area(&points);
        let opaque_share = shade.iter().map(Triangle::area).sum::<f32>() / area;
        Self { area, points, topology: Arc::new(topology), shade, opaque_share }
    }

    pub fn area_m2(&self, length_m: f32) -> f32 {
        self.area * length_m * length_m
    }

    fn scale(&self, size: &Size) -> f32 {
        // A blade's area is what is counted; nothing else has one.
        if size.area_m2 > 0.0 { (size.area_m2 / self.area).sqrt() } else { size.length_m }
    }

    pub fn shade(&self, pose: &Pose, size: &Size) -> impl Iterator<Item = Triangle> {
        let (world_from_local, scale) = (pose.affine(), self.scale(size));
        let place = move |corner: Vec3A| world_from_local.transform_point3a(corner * scale);
        self.shade.iter().map(move |triangle| Triangle(triangle.0.map(place)))
    }

    pub fn shape(&self, size: &Size) -> Shape {
        let scale = self.scale(size);
        Shape::new(self.points.iter().map(|&point| point * scale).collect(), self.topology.clone())
    }
}

/// Whether every edge is walked as often one way as the other.
fn is_watertight(model: &Model) -> bool {
    let mut balance = HashMap::<_, i32>::new();
    for [a, b, c] in model
        .triangles()
        .map(|triangle| model.corners(triangle).map(|corner| corner.to_array().map(f64::to_bits)))
    {
        for (from, to) in [(a, b), (b, c), (c, a)] {
            *balance.entry((from.min(to), from.max(to))).or_default() += from.cmp(&to) as i32;
        }
    }
    balance.values().all(|&count| count == 0)
}

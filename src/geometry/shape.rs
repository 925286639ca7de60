use std::{ops::Range, sync::Arc};

use glam::{Vec2, Vec3A};

use super::{Aabb, Triangle};

/// A run of neighbouring triangles, such as one stretch of a stalk.
#[derive(Debug)]
pub(crate) struct Patch {
    pub triangles: Range<usize>,
    pub vertices: Vec<u32>,
    pub edges: Vec<[u32; 2]>,
}

/// How the vertices of a mesh are joined. Every organ from one mould shares it.
#[derive(Debug)]
pub(crate) struct Topology {
    pub triangles: Vec<[u32; 3]>,
    pub patches: Vec<Patch>,
    pub uvs: Vec<Vec2>,
    /// Whether the surface encloses a solid.
    pub closed: bool,
}

impl Topology {
    pub fn new(groups: impl IntoIterator<Item = Vec<[u32; 3]>>, uvs: Vec<Vec2>, closed: bool) -> Self {
        let (mut triangles, mut patches) = (Vec::new(), Vec::new());
        for group in groups {
            let mut vertices: Vec<u32> = group.iter().flatten().copied().collect();
            vertices.sort_unstable();
            vertices.dedup();
            let mut edges: Vec<[u32; 2]> = group
                .iter()
                .flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]])
                .map(|[a, b]| [a.min(b), a.max(b)])
                .collect();
            edges.sort_unstable();
            edges.dedup();
            let start = triangles.len();
            triangles.extend(group);
            patches.push(Patch { triangles: start..triangles.len(), vertices, edges });
        }
        Self { triangles, patches, uvs, closed }
    }

    pub fn triangle(&self, index: usize, points: &[Vec3A]) -> Triangle {
        Triangle(self.triangles[index].map(|vertex| points[vertex as usize]))
    }

    pub fn triangles_of(&self, points: &[Vec3A]) -> impl Iterator<Item = Triangle> {
        (0..self.triangles.len()).map(|index| self.triangle(index, points))
    }

    pub fn area(&self, points: &[Vec3A]) -> f32 {
        self.triangles_of(points).map(|triangle| triangle.area()).sum()
    }

    /// Smooth normals, in which each triangle weighs by its area.
    pub fn normals(&self, points: &[Vec3A]) -> Vec<Vec3A> {
        let mut sums = vec![Vec3A::ZERO; points.len()];
        for (corners, triangle) in self.triangles.iter().zip(self.triangles_of(points)) {
            for &vertex in corners {
                sums[vertex as usize] += triangle.scaled_normal();
            }
        }
        sums.into_iter().map(|sum| sum.normalize_or(Vec3A::Y)).collect()
    }
}

/// A mesh in its own frame.
#[derive(Debug)]
pub(crate) struct Shape {
    pub points: Vec<Vec3A>,
    pub topology: Arc<Topology>,
    pub bounds: Aabb,
}

impl Shape {
    pub fn new(points: Vec<Vec3A>, topology: Arc<Topology>) -> Self {
        Self { bounds: Aabb::around(points.iter().copied()), points, topology }
    }
}

use std::{
    fmt,
    ops::Range,
    sync::{Arc, OnceLock},
};

use fearless_simd::{Level, dispatch, prelude::*};
use glam::{Affine3A, Mat3A, Vec2, Vec3A};

use super::{
    Aabb, Obb, ObbQuad, Triangle,
    wide::{LANES, VectorBlock},
};

/// A run of neighbouring triangles, such as one stretch of a stalk.
#[derive(Debug, serde::Serialize, serde::Deserialize)]
pub struct Patch {
    pub triangles: Range<usize>,
    pub vertices: Vec<u32>,
    pub edges: Vec<[u32; 2]>,
}

/// How the vertices of a mesh are joined. Every organ from one mesher shares it.
#[derive(Debug, serde::Serialize, serde::Deserialize)]
pub struct Topology {
    pub triangles: Vec<[u32; 3]>,
    pub patches: Vec<Patch>,
    pub uvs: Vec<Vec2>,
    /// Whether the surface encloses a solid.
    pub closed: bool,
    /// For each run of `RUN` triangles, their first corners, then their second and then their third.
    /// It is empty for a mesh that is too large to sift.
    pub(crate) corners: Vec<u8>,
}

impl Topology {
    /// So many triangles are sifted at once, and so many vertices in one or two runs.
    pub(crate) const RUN: usize = 2 * LANES;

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
        let is_small = triangles.len() <= u128::BITS as usize
            && triangles.iter().flatten().all(|&vertex| (vertex as usize) < 2 * Self::RUN);
        let of_run = |run: &[[u32; 3]]| {
            let corner = |index: usize| run.get(index % Self::RUN).map_or(0, |own| own[index / Self::RUN]);
            Vec::from_iter((0..3 * Self::RUN).map(|index| corner(index) as u8))
        };
        let corners = triangles.chunks(Self::RUN).filter(|_| is_small).flat_map(of_run).collect();
        Self { triangles, patches, uvs, closed, corners }
    }

    #[inline]
    pub fn triangle(&self, index: usize, points: &[Vec3A]) -> Triangle {
        Triangle(self.triangles[index].map(|vertex| points[vertex as usize]))
    }

    #[inline]
    pub fn triangles_of(&self, points: &[Vec3A]) -> impl Iterator<Item = Triangle> {
        (0..self.triangles.len()).map(|index| self.triangle(index, points))
    }

    #[inline]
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
#[repr(C)]
pub struct Shape {
    pub points: Vec<Vec3A>,
    pub topology: Arc<Topology>,
    /// The first run of points, which for most organs is all of them. It saves a second fetch from memory.
    first_run: [VectorBlock; 2],
    pub bounds: Aabb,
    patch_boxes: OnceLock<Box<[ObbQuad]>>,
}

/// The last point fills any spare lanes.
#[inline]
fn run_of(points: &[Vec3A]) -> [VectorBlock; 2] {
    let point = |index: usize| points.get(index).or(points.last()).copied().unwrap_or_default();
    [VectorBlock::of(point), VectorBlock::of(|lane| point(LANES + lane))]
}

/// It leaves out the boxes, which only show whether the shape has been tested yet.
impl fmt::Debug for Shape {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_tuple("Shape").field(&self.points).field(&self.topology).finish()
    }
}

impl Shape {
    pub fn new(points: Vec<Vec3A>, topology: Arc<Topology>) -> Self {
        let (bounds, first_run) = (Aabb::around(points.iter().copied()), run_of(&points));
        Self { points, topology, first_run, bounds, patch_boxes: OnceLock::new() }
    }

    /// The memory that it holds once its boxes are fitted.
    #[inline]
    pub fn bytes(&self) -> usize {
        size_of::<Self>()
            + size_of_val(&self.points[..])
            + size_of::<ObbQuad>() * self.topology.patches.len().div_ceil(ObbQuad::LANES)
    }

    #[inline]
    pub(crate) fn first_run(&self) -> &[VectorBlock; 2] {
        &self.first_run
    }

    /// `None` if the first holds all the points.
    #[inline]
    pub(crate) fn second_run(&self) -> Option<[VectorBlock; 2]> {
        (self.points.len() > Topology::RUN).then(|| run_of(&self.points[Topology::RUN..]))
    }

    #[inline]
    pub(crate) fn point(&self, vertex: u32) -> Vec3A {
        let vertex = vertex as usize;
        self.first_run
            .get(vertex / LANES)
            .map_or_else(|| self.points[vertex], |block| block.lane(vertex % LANES))
    }

    /// The box around its points once they are moved.
    #[inline]
    pub(crate) fn bounds_in(&self, frame: &Affine3A) -> Aabb {
        if self.points.len() > Topology::RUN || self.points.is_empty() {
            return Aabb::around(self.points.iter().map(|&point| frame.transform_point3a(point)));
        }
        dispatch!(Level::new(), simd => {
            let (a, b) = (self.first_run[0].load(simd).moved(frame), self.first_run[1].load(simd).moved(frame));
            Aabb {
                min: Vec3A::new(a.x.min(b.x).reduce_min(), a.y.min(b.y).reduce_min(), a.z.min(b.z).reduce_min()),
                max: Vec3A::new(a.x.max(b.x).reduce_max(), a.y.max(b.y).reduce_max(), a.z.max(b.z).reduce_max()),
            }
        })
    }

    /// A box for each patch, in fours. They are fitted on first use.
    #[inline]
    pub(crate) fn patch_boxes(&self) -> &[ObbQuad] {
        let quad = |patches: &[Patch]| {
            let mut boxes = [Obb::placed(&self.bounds, &Affine3A::IDENTITY); ObbQuad::LANES];
            for (obb, patch) in boxes.iter_mut().zip(patches) {
                *obb = self.box_of(patch);
            }
            ObbQuad::new(&boxes[..patches.len()])
        };
        self.patch_boxes.get_or_init(|| self.topology.patches.chunks(ObbQuad::LANES).map(quad).collect())
    }

    /// Its y axis runs from the first vertices to the last, as a mesher lists them from base to tip.
    /// Its z axis is the normal, unless the patch is a tube and faces every way.
    fn box_of(&self, patch: &Patch) -> Obb {
        let point = |&vertex: &u32| self.points[vertex as usize];
        let ends = patch.vertices.iter().zip(patch.vertices.iter().rev()).take(patch.vertices.len() / 2);
        let along =
            ends.map(|(first, last)| point(last) - point(first)).sum::<Vec3A>().normalize_or(Vec3A::Y);
        let faces =
            patch.triangles.clone().map(|index| self.topology.triangle(index, &self.points).scaled_normal());
        let normal = faces.sum::<Vec3A>().normalize_or_zero();
        let across = along.cross(normal);
        let (x, y) = if across.length_squared() > 0.5 {
            let x = across.normalize_or_zero();
            (x, normal.cross(x))
        } else {
            (along.any_orthonormal_vector(), along)
        };
        Obb::around(patch.vertices.iter().map(point), Mat3A::from_cols(x, y, x.cross(y)))
    }
}

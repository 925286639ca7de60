use super::{Pose, Shape};

/// Triangles in world coordinates: metres, with y up, x east and z south.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Mesh {
    /// The vertices. For an organ, these are the very ones that were tested for collisions.
    pub positions_m: Vec<[f32; 3]>,
    /// A unit normal for each vertex.
    pub normals: Vec<[f32; 3]>,
    /// Texture coordinates for each vertex, from the picture's top left.
    pub uvs: Vec<[f32; 2]>,
    /// Indices of vertices, anticlockwise seen from outside, or from above a blade.
    pub triangles: Vec<[u32; 3]>,
    /// In sRGB for each vertex, or empty.
    #[doc(hidden)]
    pub colours: Vec<glam::Vec3>,
}

impl Mesh {
    #[doc(hidden)]
    pub fn of(shape: &Shape, pose: &Pose) -> Self {
        let (points, topology) = (pose.points(&shape.points), &shape.topology);
        Self {
            normals: topology
                .normals(&shape.points)
                .into_iter()
                .map(|normal| (pose.rotation * normal).into())
                .collect(),
            positions_m: points.into_iter().map(Into::into).collect(),
            uvs: topology.uvs.iter().map(|&uv| uv.into()).collect(),
            triangles: topology.triangles.clone(),
            colours: Vec::new(),
        }
    }

    /// Adds another mesh to this one.
    pub fn append(&mut self, other: &Self) {
        let offset = self.positions_m.len() as u32;
        self.positions_m.extend(&other.positions_m);
        self.normals.extend(&other.normals);
        self.uvs.extend(&other.uvs);
        self.colours.extend(&other.colours);
        self.triangles.extend(other.triangles.iter().map(|corners| corners.map(|corner| corner + offset)));
    }
}

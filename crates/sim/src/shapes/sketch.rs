//! Organs of many parts, such as a flower with its petals or an ear with its awns.

use std::{f32::consts::TAU, sync::Arc};

use crownshy_base::maths::sin_cos;
use crownshy_space::geometry::{Shape, Topology};
use glam::{FloatExt, Vec2, Vec3A};

use crate::plant::Size;

/// A mesh in the making, in units of the organ's length. The last part must end in the organ's tip.
#[derive(Default)]
pub(super) struct Sketch {
    points: Vec<Vec3A>,
    uvs: Vec<Vec2>,
    triangles: Vec<[u32; 3]>,
}

/// The level unit vector at a share of a turn around the organ's axis.
pub(super) fn outward(turn: f32) -> Vec3A {
    let (sin, cos) = sin_cos(TAU * turn);
    Vec3A::new(sin, 0.0, cos)
}

impl Sketch {
    /// A solid of rings around `axis`. Each has its centre, its radius, and its place down the picture.
    /// The first and the last are single points. Every other corner is drawn in by `fluting`.
    pub fn solid(&mut self, axis: Vec3A, sides: u32, fluting: f32, rings: &[(Vec3A, f32, f32)]) {
        let (first, inner) = (self.points.len() as u32, rings.len() as u32 - 2);
        let across = axis.cross(Vec3A::new(0.1, 0.0, 1.0)).normalize_or(Vec3A::X);
        let other = across.cross(axis).normalize_or_zero();
        for (ring, &(centre, radius, v)) in rings.iter().enumerate() {
            let is_end = ring == 0 || ring + 1 == rings.len();
            for side in 0..if is_end { 1 } else { sides } {
                let turn = side as f32 / sides as f32;
                let (way, reach) = (outward(turn), radius * (1.0 - fluting * (side % 2) as f32));
                self.points.push(centre + (across * way.x + other * way.z) * reach);
                // Mirrored half-way round, so that no vertex is needed twice.
                self.uvs.push(Vec2::new(if is_end { 0.5 } else { (2.0 * turn - 1.0).abs() }, v));
            }
        }
        let corner = |ring: u32, side: u32| first + 1 + ring * sides + side % sides;
        for side in 0..sides {
            self.triangles.push([first, corner(0, side + 1), corner(0, side)]);
            for ring in 0..inner - 1 {
                let [a, b, c, d] =
                    [(0, 0), (0, 1), (1, 0), (1, 1)].map(|(up, on)| corner(ring + up, side + on));
                self.triangles.extend([[a, b, d], [a, d, c]]);
            }
            self.triangles.push([corner(inner - 1, side), corner(inner - 1, side + 1), corner(inner, 0)]);
        }
    }

    pub fn topology(&self, is_closed: bool) -> Topology {
        Topology::new(Topology::patches_of(self.triangles.clone(), &self.points), self.uvs.clone(), is_closed)
    }

    /// A solid around the organ's own axis, from (height, radius) points that run down one band of the picture.
    pub fn turned(&mut self, sides: u32, fluting: f32, band: [f32; 2], profile: &[(f32, f32)]) {
        let v = |ring: usize| band[0].lerp(band[1], ring as f32 / (profile.len() - 1) as f32);
        let rings: Vec<_> =
            profile.iter().enumerate().map(|(ring, &(y, radius))| (Vec3A::Y * y, radius, v(ring))).collect();
        self.solid(Vec3A::Y, sides, fluting, &rings);
    }

    /// A petal, bract or awn: a sheet from `base` that rises at `slope_rad` over the level `way` and curls by `curl_rad`.
    /// `widths` are its half-widths at even steps before its point.
    pub fn strap(
        &mut self,
        (base, way): (Vec3A, Vec3A),
        length: f32,
        [slope_rad, curl_rad]: [f32; 2],
        widths: &[f32],
        band: [f32; 2],
    ) {
        let (first, steps, sideways) = (self.points.len() as u32, widths.len() as f32, way.cross(Vec3A::Y));
        let mut centre = base;
        for (step, &width) in widths.iter().enumerate() {
            let v = band[0].lerp(band[1], step as f32 / steps);
            self.points.extend([centre - sideways * width, centre + sideways * width]);
            self.uvs.extend([Vec2::new(0.3, v), Vec2::new(0.7, v)]);
            let (rise, reach) = sin_cos(slope_rad + curl_rad * step as f32 / steps);
            centre += (way * reach + Vec3A::Y * rise) * (length / steps);
            let left = first + 2 * step as u32;
            self.triangles.push([left, left + 1, left + 2]);
            self.triangles.extend((step + 1 < widths.len()).then_some([left + 1, left + 3, left + 2]));
        }
        self.points.push(centre);
        self.uvs.push(Vec2::new(0.5, band[1]));
    }
}

/// A sketch at an openness of 0, 1 and 2, between which the organ moves.
#[derive(Debug)]
pub struct SketchMesher {
    stages: [Vec<Vec3A>; 3],
    pub topology: Arc<Topology>,
}

impl SketchMesher {
    /// `draw` must make the same parts at each openness.
    pub(super) fn new(draw: impl Fn(&mut Sketch, usize)) -> Self {
        let [bud, open, withered] = [0, 1, 2].map(|stage| {
            let mut sketch = Sketch::default();
            draw(&mut sketch, stage);
            sketch
        });
        Self { topology: open.topology(true).into(), stages: [bud.points, open.points, withered.points] }
    }

    pub fn shape(&self, size: &Size) -> Shape {
        let stage = usize::from(size.openness > 1.0);
        let (pairs, share) =
            (self.stages[stage].iter().zip(&self.stages[stage + 1]), size.openness - stage as f32);
        Shape::new(
            pairs.map(|(from, to)| from.lerp(*to, share) * size.length_m).collect(),
            self.topology.clone(),
        )
    }
}

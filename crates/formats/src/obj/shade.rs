//! The part of a model that stops light: all of it but what the alpha of a texture cuts out.

use std::{collections::HashMap, sync::Arc};

use crownshy_space::geometry::Triangle;
use glam::{DAffine3, DVec2, DVec3};

use super::{
    coverage::Coverage,
    model::{Corner, Model, Piece},
};
use crate::Material;

const MOST_HALVINGS: u32 = 12;
const SAMPLES: u32 = 64;
/// The steps of a sequence that fills a square evenly: powers of the root of x³ = x + 1.
const EVEN_STEPS: DVec2 = DVec2::new(0.754_877_666_246_692_8, 0.569_840_290_998_053_3);
/// A share this near to 0 or 1 differs from it only by rounding.
const ROUNDING: f64 = 1e-6;

/// A corner in space, and in its picture.
type Point = (DVec3, DVec2);

impl Model {
    /// The triangles that cast the model's shade, each with the index of its part. They are the model's
    /// own where nothing is cut out. The rest are cut as finely as gives no more than `budget` in all,
    /// or one for each if that is more, and keep their opaque area however coarse that is.
    pub fn shade(&self, placement: &DAffine3, budget: usize) -> Vec<(Triangle, u32)> {
        let coverages = self.coverages.get_or_init(|| coverages(&self.materials));
        let cut_out = |piece: &Piece| {
            let material = piece.material?;
            coverages[material].as_ref().zip(self.materials[material].diffuse_map.as_ref())
        };
        let pieces = || (0..).zip(&self.parts).flat_map(|(n, part)| part.pieces.iter().map(move |p| (n, p)));
        let to_cut: usize =
            pieces().filter(|entry| cut_out(entry.1).is_some()).map(|entry| entry.1.triangles.len()).sum();
        let halvings = (budget / to_cut.max(1)).max(1).ilog2().min(MOST_HALVINGS);

        let mut shade = Vec::new();
        for (part, piece) in pieces() {
            let mut keep = |corners: [DVec3; 3]| {
                let placed = corners.map(|corner| placement.transform_point3(corner).as_vec3().into());
                shade.push((Triangle(placed), part));
            };
            for triangle in &piece.triangles {
                let is_mapped = triangle.iter().all(|corner| corner.uv != Corner::NONE);
                let Some((coverage, map)) = cut_out(piece).filter(|_| is_mapped) else {
                    keep(self.corners(triangle));
                    continue;
                };
                let (scale, offset) = (map.scale.as_dvec2(), map.offset_from_top().as_dvec2());
                let point = |corner: Corner| {
                    (self.positions[corner.position as usize], self.uv(corner).as_dvec2() * scale + offset)
                };
                cut(triangle.map(point), coverage, halvings, &mut keep);
            }
        }
        shade
    }
}

/// Materials that share a picture share its coverage.
fn coverages(materials: &[Material]) -> Vec<Option<Arc<Coverage>>> {
    let mut known = HashMap::new();
    let of_material = |material: &Material| {
        let picture = &material.diffuse_map.as_ref()?.picture;
        known.entry(Arc::as_ptr(picture)).or_insert_with(|| Coverage::of(picture).map(Arc::new)).clone()
    };
    materials.iter().map(of_material).collect()
}

/// Halves a triangle until it is all opaque or all clear. One that is still mixed at the end shrinks to its opaque area.
fn cut(mut points: [Point; 3], coverage: &Coverage, halvings: u32, keep: &mut impl FnMut([DVec3; 3])) {
    let [a, b, c] = points.map(|point| point.1);
    let mut share = coverage.around(a.min(b).min(c), a.max(b).max(c));
    if (ROUNDING..1.0 - ROUNDING).contains(&share) {
        if halvings > 0 {
            let edge = |start: usize| points[start].0.distance_squared(points[(start + 1) % 3].0);
            let longest = DVec3::new(edge(0), edge(1), edge(2)).max_position();
            points.rotate_left(longest);
            let [from, to, apex] = points;
            let middle = (from.0.midpoint(to.0), from.1.midpoint(to.1));
            cut([from, middle, apex], coverage, halvings - 1, keep);
            return cut([middle, to, apex], coverage, halvings - 1, keep);
        }
        let sample = |index: u32| {
            let along = (EVEN_STEPS * f64::from(index) + 0.5).fract();
            let along = if along.element_sum() > 1.0 { 1.0 - along } else { along };
            coverage.at(a + (b - a) * along.x + (c - a) * along.y)
        };
        share = (1..=SAMPLES).map(sample).sum::<f64>() / f64::from(SAMPLES);
    }
    let corners = points.map(|point| point.0);
    if share >= 1.0 - ROUNDING {
        keep(corners);
    } else if share >= ROUNDING {
        let centre = corners.iter().sum::<DVec3>() / 3.0;
        keep(corners.map(|corner| centre.lerp(corner, share.sqrt())));
    }
}

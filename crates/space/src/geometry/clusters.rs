//! Sorting loose triangles into small groups of neighbours.

use std::{collections::HashMap, sync::Arc};

use glam::Vec3A;

use super::{Aabb, Shape, Topology, Triangle};

const PATCH_TRIANGLES: usize = 8;

/// Halves `items` across their longest side until no group has more than `most`.
pub fn clusters<'a, T>(items: &'a mut [T], most: usize, centre: &impl Fn(&T) -> Vec3A) -> Vec<&'a mut [T]> {
    if items.len() <= most {
        return Vec::from_iter((!items.is_empty()).then_some(items));
    }
    let (axis, half) = (Aabb::around(items.iter().map(centre)).size().max_position(), items.len() / 2);
    items.select_nth_unstable_by(half, |a, b| centre(a)[axis].total_cmp(&centre(b)[axis]));
    let (low, high) = items.split_at_mut(half);
    let mut groups = clusters(low, most, centre);
    groups.append(&mut clusters(high, most, centre));
    groups
}

impl Topology {
    /// Groups indexed triangles into patches by where they lie.
    pub fn patches_of(mut triangles: Vec<[u32; 3]>, points: &[Vec3A]) -> Vec<Vec<[u32; 3]>> {
        let centre = |corners: &[u32; 3]| corners.iter().map(|&corner| points[corner as usize]).sum();
        clusters(&mut triangles, PATCH_TRIANGLES, &centre).into_iter().map(|patch| patch.to_vec()).collect()
    }
}

impl Shape {
    /// An open surface for collision only: it has no texture coordinates.
    pub fn of_triangles(triangles: &[Triangle]) -> Self {
        let (mut points, mut known) = (Vec::new(), HashMap::new());
        let mut index = |corner: Vec3A| {
            *known.entry(corner.to_array().map(f32::to_bits)).or_insert_with(|| {
                points.push(corner);
                points.len() as u32 - 1
            })
        };
        let indexed = triangles.iter().map(|triangle| triangle.0.map(&mut index)).collect();
        let topology = Topology::new(Topology::patches_of(indexed, &points), Vec::new(), false);
        Self::new(points, Arc::new(topology))
    }
}

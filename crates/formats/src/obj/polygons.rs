//! Cutting faces into triangles.

use earcut::Earcut;
use glam::DVec3;

/// The polygon's normal by Newell's method, with a length of twice its area.
pub(super) fn scaled_normal(points: &[DVec3]) -> DVec3 {
    points.windows(2).map(|edge| (edge[0] - points[0]).cross(edge[1] - points[0])).sum()
}

/// Fills `corners` with three places in `points` for each triangle, wound as the polygon is.
pub(super) fn triangulate(points: &[DVec3], earcut: &mut Earcut<f64>, corners: &mut Vec<usize>) {
    let normal = scaled_normal(points);
    let faces_front =
        |triangle: &[usize]| scaled_normal(&[0, 1, 2].map(|i| points[triangle[i]])).dot(normal) >= 0.0;
    corners.clear();
    if points.len() == 4 {
        let split = [0, 1, 2, 0, 2, 3];
        corners.extend(if split.chunks(3).all(faces_front) { split } else { [1, 2, 3, 1, 3, 0] });
    } else if let Some(normal) = normal.try_normalize().filter(|_| points.len() > 4) {
        // Dropping an axis keeps corners that coincide or lie in line exactly so, which a rotation would not.
        let dropped = normal.abs().max_position();
        let flat = points.iter().map(|&point| [1, 2].map(|step| (point - points[0])[(dropped + step) % 3]));
        earcut.earcut(flat, &[], corners);
        corners.chunks_mut(3).filter(|triangle| !faces_front(triangle)).for_each(<[usize]>::reverse);
    }
    if corners.is_empty() {
        corners.extend((2..points.len()).flat_map(|corner| [0, corner - 1, corner]));
    }
}

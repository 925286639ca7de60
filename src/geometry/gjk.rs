//! The Gilbert-Johnson-Keerthi distance test between the convex hulls of two point sets.

use glam::Vec3A;

use super::triangle::{Triangle, nearest_on_segment};

const MAX_STEPS: usize = 12;

/// Whether the hulls of `a` and `b` are more than `margin` apart.
///
/// The answer is yes only with a separating plane in hand, so rounding in the search, or running
/// out of steps, can only give a cautious no.
pub(crate) fn hulls_apart(a: &[Vec3A], b: &[Vec3A], margin: f32) -> bool {
    if a.is_empty() || b.is_empty() {
        return true;
    }
    // The line between the middles often separates them at once.
    let middle = |points: &[Vec3A]| points.iter().sum::<Vec3A>() / points.len() as f32;
    let mut simplex = [middle(a) - middle(b); 3];
    let mut nearest = simplex[0];
    for step in 0..MAX_STEPS {
        let distance = nearest.length();
        if distance <= margin {
            return false;
        }
        let support = farthest(a, -nearest) - farthest(b, nearest);
        if support.dot(nearest) > margin * distance {
            return true;
        }
        // The face through the new point that comes nearest to the origin is the next simplex.
        let [p, q, r] = simplex;
        if step == 0 {
            simplex = [p, support, support];
            nearest = nearest_on_segment(Vec3A::ZERO, p, support);
            continue;
        }
        let mut best = distance * distance * 0.9999;
        let mut improved = false;
        for face in [[p, q, support], [q, r, support], [r, p, support]] {
            let point = Triangle(face).nearest_point(Vec3A::ZERO);
            if point.length_squared() < best {
                (best, nearest, simplex, improved) = (point.length_squared(), point, face, true);
            }
        }
        if !improved {
            return false;
        }
    }
    false
}

fn farthest(points: &[Vec3A], direction: Vec3A) -> Vec3A {
    // Without a branch, which would be mispredicted half the time.
    let (mut most, mut best) = (Vec3A::NEG_INFINITY, points[0]);
    for &point in points {
        let reach = point.dot_into_vec(direction);
        best = Vec3A::select(reach.cmpgt(most), point, best);
        most = most.max(reach);
    }
    best
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::random::Dice;

    #[test]
    fn separates_triangles_that_are_apart_and_no_others() {
        let mut dice = Dice::new(1);
        let (mut apart, mut found) = (0, 0);
        for _ in 0..5000 {
            let (a, b) = (dice.triangle(0.05, 0.08), dice.triangle(0.05, 0.08));
            let margin = dice.between(1e-4, 0.01);
            let separated = hulls_apart(&a.0, &b.0, margin + 1e-6);
            let touching = a.touches(&b, margin, |_| true);
            assert!(!(separated && touching), "{a:?} {b:?}");
            apart += usize::from(!touching);
            found += usize::from(separated);
        }
        assert!(found * 100 > apart * 98, "separated {found} of {apart}");
    }
}

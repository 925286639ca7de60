//! Where a continuous function is nought. Each search ends on a call at the root, so a caller can keep what that found.

/// Enough for halving alone, which every third step does if the others are slow.
const MOST_STEPS: u32 = 150;
/// The first step of a search for a bracket is no longer than this, and each further one doubles.
const LONGEST_FIRST_STEP: f64 = 4.0;

/// The function has opposite signs at the two ends.
#[inline]
pub(super) fn root_between(mut function: impl FnMut(f64) -> f64, ends: [f64; 2], tolerance: f64) {
    let ends = ends.map(|end| (end, function(end)));
    narrow(function, ends, tolerance);
}

/// The function falls through nought, and far from there has about the size of the way to it.
#[inline]
pub(super) fn root_near(mut function: impl FnMut(f64) -> f64, start: f64, tolerance: f64) {
    let mut near = (start, function(start));
    let mut step = near.1.clamp(-LONGEST_FIRST_STEP, LONGEST_FIRST_STEP);
    for _ in 0..MOST_STEPS {
        if near.1.abs() <= tolerance {
            return;
        }
        let far = (near.0 + step, function(near.0 + step));
        if far.1 * near.1 <= 0.0 {
            return narrow(function, [near, far], tolerance);
        }
        (near, step) = (far, far.1.abs().min(2.0 * step.abs()).max(step.abs()).copysign(step));
    }
}

/// False position, with the weights of Anderson and Björck (1973). The second end was called last.
#[inline]
fn narrow(mut function: impl FnMut(f64) -> f64, [mut old, mut new]: [(f64, f64); 2], tolerance: f64) {
    for step in 1..=MOST_STEPS {
        if new.1.abs() <= tolerance {
            return;
        }
        let share = if step > 4 && step % 3 == 0 { 0.5 } else { new.1 / (new.1 - old.1) };
        let place = new.0 + share * (old.0 - new.0);
        let next = (place, function(place));
        if next.1 * new.1 < 0.0 {
            old = new;
        } else {
            old.1 *= Some(1.0 - next.1 / new.1).filter(|&weight| weight > 0.0).unwrap_or(0.5);
        }
        new = next;
    }
}

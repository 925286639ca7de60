//! What glam does to a `Quat` with another rounding on each kind of processor. A `DQuat` has no SIMD, and is the same on all.

use glam::{DQuat, Quat, Vec3, Vec4};

fn precise(rotation: Quat) -> DQuat {
    rotation.as_dquat().normalize()
}

#[inline]
pub fn normalized(rotation: Quat) -> Quat {
    let squares = Vec4::from(rotation) * Vec4::from(rotation);
    rotation / ((squares.x + squares.z) + (squares.y + squares.w)).sqrt()
}

/// The shortest turn from one direction to another.
#[inline]
pub fn arc(from: Vec3, to: Vec3) -> Quat {
    let [from, to] = [from, to].map(|way| way.as_dvec3().normalize());
    // glam's own margin for opposite directions is narrower than the rounding of their product.
    if from.dot(to) < 1e-12 - 1.0 {
        return DQuat::from_axis_angle(from.any_orthonormal_vector(), std::f64::consts::PI).as_quat();
    }
    DQuat::from_rotation_arc(from, to).as_quat()
}

#[inline]
pub fn slerp(from: Quat, to: Quat, share: f32) -> Quat {
    precise(from).slerp(precise(to), share.into()).as_quat()
}

#[inline]
pub fn angle_between_rad(one: Quat, other: Quat) -> f32 {
    precise(one).angle_between(precise(other)) as f32
}

#[inline]
pub fn towards(from: Quat, to: Quat, most_rad: f32) -> Quat {
    precise(from).rotate_towards(precise(to), most_rad.into()).as_quat()
}

#[cfg(test)]
mod tests {
    use crownshy_testing::Dice;

    use super::*;

    #[test]
    fn an_arc_arrives_also_at_the_opposite_direction_and_a_share_of_it_turns_by_that_share() {
        let mut dice = Dice::new(1);
        for _ in 0..200 {
            let [from, other] = [(); 2].map(|()| Vec3::from(dice.point(1.0).normalize_or_zero()));
            assert!([other, from, -from].iter().all(|&to| (arc(from, to) * from).distance(to) < 1e-5));
            let (whole, share) = (arc(from, other), dice.between(0.0, 1.0));
            let part = slerp(Quat::IDENTITY, whole, share);
            let [whole_rad, part_rad] = [whole, part].map(|turn| angle_between_rad(Quat::IDENTITY, turn));
            assert!((part_rad - share * whole_rad).abs() < 1e-5);
            assert!(angle_between_rad(towards(Quat::IDENTITY, whole, part_rad), part) < 1e-3);
        }
    }
}

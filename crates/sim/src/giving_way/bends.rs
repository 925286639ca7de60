//! The limits of a bend, and what each sort of joint tries.

use std::f32::consts::FRAC_1_SQRT_2;

use crownshy_space::geometry::Pose;
use glam::Vec3;

use super::CachedOrgan;
use crate::plant::Form;

/// An organ that was shown yesterday turns no more than this in a day to give way.
pub(super) const MOST_DAILY_BEND_RAD: f32 = 35.0_f32.to_radians();

/// Axes in the organ's frame. A bend is tried both ways about each.
pub(super) const RAISE: Vec3 = Vec3::X;
pub(super) const TWIST: Vec3 = Vec3::Y;
pub(super) const SWING: Vec3 = Vec3::Z;
pub(super) const SLANTS: [Vec3; 2] =
    [Vec3::new(FRAC_1_SQRT_2, 0.0, FRAC_1_SQRT_2), Vec3::new(FRAC_1_SQRT_2, 0.0, -FRAC_1_SQRT_2)];

const SQUARE: &[Vec3] = &[RAISE, SWING];
const ROUND: &[Vec3] = &[RAISE, SWING, SLANTS[0], SLANTS[1]];
const EVERY: &[Vec3] = &[RAISE, SWING, TWIST, SLANTS[0], SLANTS[1]];

/// Sizes in degrees, each with its axes.
type BendList = &'static [(f32, &'static [Vec3])];

/// How far the key-point table looks for room.
#[derive(Clone, Copy)]
pub(super) struct Reach {
    pub most_rad: f32,
    /// How far into a gap a turn goes. A finer bend would meet the same organ tomorrow.
    pub margin_rad: f32,
}

const fn reach(most_deg: f32, margin_deg: f32) -> Reach {
    Reach { most_rad: most_deg.to_radians(), margin_rad: margin_deg.to_radians() }
}

pub(super) struct Plan {
    /// How many of the table's proposals are tried.
    pub proposals: usize,
    pub reach: Reach,
    /// How many of the list's largest bends follow those.
    pub large_bends: usize,
    /// All that is tried where the table cannot help.
    pub list: BendList,
}

pub(super) const DRAPING_REACH: Reach = reach(35.0, 8.0);
/// A stem keeps its bend for life, so its list starts with a fine one.
pub(super) const FOR_STEM: Plan = Plan {
    proposals: 3,
    reach: reach(30.0, 8.0),
    large_bends: 0,
    list: &[(4.0, SQUARE), (10.0, &[RAISE, SWING, TWIST]), (20.0, EVERY), (34.0, EVERY), (50.0, SQUARE)],
};
/// Leaves lie in layers, so raising or lowering finds room most often.
pub(super) const FOR_PART: Plan = Plan {
    proposals: 6,
    reach: reach(35.0, 8.0),
    large_bends: 0,
    list: &[(10.0, SQUARE), (20.0, ROUND), (34.0, EVERY), (15.0, &[RAISE]), (27.0, &[RAISE]), (50.0, SQUARE)],
};
/// Where no stem may push, a part that finds no room costs growth at once, so it looks further.
pub(super) const FOR_PART_IF_STRICT: Plan = Plan { proposals: 5, large_bends: 6, ..FOR_PART };
/// Small bends have been no help by then, so these are large.
pub(super) const WITH_FLEXING_TIPS: Plan = Plan {
    proposals: 3,
    reach: reach(35.0, 25.0),
    large_bends: 16,
    list: &[(34.0, ROUND), (20.0, ROUND), (10.0, SQUARE), (5.0, SQUARE), (50.0, SQUARE)],
};

#[derive(Clone, Copy)]
pub(super) struct BendLimits {
    most_rad: f32,
    dawn_rad: Option<Vec3>,
}

impl BendLimits {
    pub fn allow(self, bend_rad: Vec3) -> bool {
        bend_rad.length() <= self.most_rad
            && self.dawn_rad.is_none_or(|dawn_rad| bend_rad.distance(dawn_rad) <= MOST_DAILY_BEND_RAD)
    }
}

impl CachedOrgan {
    pub(super) fn bend_limits(&self) -> BendLimits {
        BendLimits { most_rad: self.max_bend_rad, dawn_rad: self.contact.dawn_bend_rad }
    }

    pub(super) fn may_bend(&self, bend_rad: Vec3) -> bool {
        self.bend_limits().allow(bend_rad)
    }

    /// The values of `bend_rad` that the list allows within the organ's limits, in the order to try them.
    pub(super) fn bends_to_try(&self, list: BendList, seat: &Pose) -> Vec<Vec3> {
        let now_rad = self.form.bend_rad;
        let mut bends_rad = Vec::with_capacity(40);
        for &(size_deg, axes) in list {
            for step_rad in axes.iter().map(|axis| axis * size_deg.to_radians()) {
                bends_rad.extend([now_rad + step_rad, now_rad - step_rad]);
            }
        }
        bends_rad.retain(|&bend_rad| self.may_bend(bend_rad));
        if self.is_stem() {
            // Of two bends of one size, a stem takes the one that leaves it more upright.
            bends_rad.sort_by_cached_key(|&bend_rad| {
                let heading = Form { bend_rad, ..self.form }.on(seat).rotation * Vec3::Y;
                (bend_rad.distance(now_rad) + heading.angle_between(self.plumb())).to_bits()
            });
        }
        // Undoing yesterday's bend would look like jitter, so that comes last.
        bends_rad.sort_by_key(|&bend_rad| (bend_rad - now_rad).dot(self.contact.last_turn_rad) < -1e-6);
        bends_rad
    }
}

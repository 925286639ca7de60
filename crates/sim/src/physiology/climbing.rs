//! Finding a support, and the way that a stem or a tendril takes along it. It goes by the nearest point of
//! an obstacle's surface, so any model will do.

use std::f32::consts::FRAC_PI_8;

use crownshy_base::maths::{asin, cos, sin, sin_cos};
use crownshy_config::{
    events::Tying,
    species::{Tendrils, Twining},
};
use crownshy_space::{
    collision::{CLEARANCE_M, Surfaces},
    geometry::{Pose, rotation},
};
use glam::{Mat3, Quat, Vec3, Vec3A};

use super::{course::Grip, posture::facing};

/// A support runs on in a direction if a probe this long finds this share of its length.
const PROBE_M: f32 = 0.08;
const RUNS_ON_SHARE: f32 = 0.3;
/// An internode that is led turns by no more than this from the one below.
const MOST_TURN_RAD: f32 = 55.0_f32.to_radians();
/// A twining stem keeps this many of its radii from its support, and this much more, so that it can thicken.
const TWINING_GAP_RADII: f32 = 2.2;
const TWINING_GAP_M: f32 = 0.002;
/// How a stem with nothing to hold turns in each metre: up while it can, and then down.
const RISING_RAD_M: f32 = 8.0;
const ARCHING_RAD_M: f32 = 12.0;
const CREEPING_HEIGHT_M: f32 = 0.025;
/// A shoot that climbs by its tendrils stays this share of their length from its support.
const TENDRIL_GAP_SHARE: f32 = 0.3;

/// The obstacles, or one of them.
#[derive(Clone, Copy)]
pub(crate) struct Supports<'a> {
    pub surfaces: &'a Surfaces,
    pub obstacle: Option<u32>,
}

/// The nearest point of a support, seen from somewhere.
#[derive(Clone, Copy)]
struct Spot {
    point_m: Vec3A,
    outward: Vec3A,
    distance_m: f32,
}

/// A shoot that follows a support at a distance.
#[derive(Clone, Copy)]
pub(crate) struct Lead {
    pub obstacle: Option<u32>,
    pub reach_m: f32,
    pub gap_m: f32,
}

pub(crate) fn tie_lead(tying: &Tying, axis_order: u32) -> Option<Lead> {
    let Tying { orders, obstacle, reach_m, gap_m, .. } = *tying;
    (orders.0..=orders.1).contains(&axis_order).then_some(Lead { obstacle, reach_m, gap_m })
}

pub(crate) fn tendril_lead(tendrils: &Tendrils) -> Option<Lead> {
    (tendrils.lead_m > 0.0).then_some(Lead {
        obstacle: None,
        reach_m: tendrils.lead_m,
        gap_m: TENDRIL_GAP_SHARE * tendrils.length_m,
    })
}

impl Supports<'_> {
    fn spot(&self, from_m: Vec3A, reach_m: f32) -> Option<Spot> {
        let point_m = self.surfaces.nearest(from_m, reach_m, self.obstacle)?;
        Some(Spot {
            point_m,
            outward: (from_m - point_m).normalize_or(Vec3A::X),
            distance_m: from_m.distance(point_m),
        })
    }

    pub fn is_within(&self, from_m: Vec3A, reach_m: f32) -> bool {
        self.spot(from_m, reach_m).is_some()
    }

    /// The direction in which the support goes on: upwards if it does, and else the nearest to `heading`.
    fn run(&self, spot: Spot, heading: Vec3A) -> Option<Vec3A> {
        let probe = |way: Vec3A| {
            let step_m = self.surfaces.nearest(spot.point_m + way * PROBE_M, 1.5 * PROBE_M, self.obstacle)?
                - spot.point_m;
            (step_m.length() > RUNS_ON_SHARE * PROBE_M).then(|| step_m.normalize_or_zero())
        };
        let onward = |axis: Vec3A| axis * heading.dot(axis).signum();
        // The second probe takes out what the first went round the support.
        [Vec3A::Y, heading, onward(Vec3A::X), onward(Vec3A::Z)].into_iter().find_map(|way| probe(probe(way)?))
    }

    /// The support's thickness from a spot inwards, if it is thin that way and across it too.
    fn thickness_m(&self, spot: Spot, run: Vec3A, widest_m: f32) -> Option<f32> {
        let across = run.cross(spot.outward).normalize_or_zero();
        if [across, -across]
            .iter()
            .any(|&side| self.is_within(spot.point_m + side * widest_m, 0.25 * widest_m))
        {
            return None;
        }
        let behind = self.spot(spot.point_m - spot.outward * 1.5 * widest_m, 1.6 * widest_m)?;
        Some((spot.point_m - behind.point_m).dot(spot.outward).max(0.0))
            .filter(|&thickness_m| thickness_m <= widest_m)
    }

    /// The heading of an internode that follows a support, unless that is out of reach or has ended.
    pub fn follow(&self, seat: &Pose, length_m: f32, lead: Lead) -> Option<Vec3> {
        let (supports, heading) = (Self { obstacle: lead.obstacle, ..*self }, seat.rotation * Vec3A::Y);
        let spot = supports.spot(seat.position, lead.reach_m)?;
        let inward_m = (spot.distance_m - lead.gap_m).clamp(-0.7 * length_m, 0.85 * length_m);
        let along_m = (length_m * length_m - inward_m * inward_m).sqrt();
        let goal = (supports.run(spot, heading)? * along_m - spot.outward * inward_m).normalize_or(heading);
        Some(heading.rotate_towards(goal, MOST_TURN_RAD).into())
    }

    /// The rotation of a segment that winds round a support or heads for one. Its leaves' side, -z, faces away.
    pub fn wind(&self, seat: &Pose, [length_m, radius_m]: [f32; 2], twining: &Twining) -> Option<Quat> {
        let (spot, heading) = (self.spot(seat.position, twining.reach_m)?, seat.rotation * Vec3A::Y);
        let run = self.run(spot, heading).filter(|run| run.y > 0.3)?;
        self.thickness_m(spot, run, twining.widest_support_m)?;
        let gap_m = TWINING_GAP_RADII * radius_m + TWINING_GAP_M;
        let (rise, reach) = sin_cos(twining.slope_deg.to_radians());
        let goal = if spot.distance_m > gap_m + length_m {
            heading.rotate_towards((0.6 * run - spot.outward).normalize_or_zero(), 0.5 * MOST_TURN_RAD)
        } else {
            let round = run.cross(spot.outward) * if twining.is_clockwise { -1.0 } else { 1.0 };
            let ahead =
                self.spot(seat.position + (run * rise + round * reach) * length_m, 3.0 * length_m + gap_m)?;
            (ahead.point_m + ahead.outward * gap_m - seat.position).normalize_or(run)
        };
        Some(facing(goal.into(), (-spot.outward).into()))
    }

    /// How a tendril from a point coils round the nearest support, if it can.
    pub fn grip(&self, from_m: Vec3A, tendrils: &Tendrils) -> Option<Grip> {
        let spot = self.spot(from_m, tendrils.length_m)?;
        let run = self
            .run(spot, Vec3A::ONE.normalize_or_zero())?
            .reject_from_normalized(spot.outward)
            .try_normalize()?;
        let radius_m = 0.5 * self.thickness_m(spot, run, tendrils.widest_support_m)?;
        // A square wire is wider across its corners, and a coil's straight pieces cut inside its circle.
        let coil_m = (1.45 * radius_m + tendrils.radius_m + 3.0 * CLEARANCE_M) / cos(FRAC_PI_8);
        let centre_m = spot.distance_m + radius_m;
        let stalk_m = (centre_m > 1.2 * coil_m).then(|| (centre_m * centre_m - coil_m * coil_m).sqrt())?;
        let to_centre = Mat3::from_cols(run.into(), (-spot.outward).into(), run.cross(-spot.outward).into());
        let rotation = rotation::normalized(Quat::from_mat3(&to_centre))
            * Quat::from_rotation_x(asin(coil_m / centre_m));
        Some(Grip { rotation, stalk_m, coil_m })
    }
}

/// The rotation of a twining segment with nothing to hold, at the end of `free_m` of such stem. Its leaves' side faces up.
pub(crate) fn sprawl(seat: &Pose, [length_m, free_m]: [f32; 2], turn_rad: f32, twining: &Twining) -> Quat {
    let heading = seat.rotation * Vec3::Y;
    let way = Quat::from_rotation_y(0.1 * sin(turn_rad))
        * heading.with_y(0.0).normalize_or(Quat::from_rotation_y(turn_rad) * Vec3::X);
    let (goal, most_rad) = match free_m < twining.free_length_m {
        true => (Vec3::Y + 0.25 * way, RISING_RAD_M * length_m),
        false => (Vec3::NEG_Y + 0.6 * way, ARCHING_RAD_M * length_m),
    };
    let heading = heading.rotate_towards(goal.normalize(), most_rad);
    // It levels out over its last few segments above the ground.
    let least_rise = ((CREEPING_HEIGHT_M - seat.position.y) / (3.0 * length_m)).min(0.5);
    let rise = heading.y.max(least_rise);
    facing(
        heading.with_y(0.0).normalize_or(way) * (1.0 - rise * rise).max(0.0).sqrt() + Vec3::Y * rise,
        Vec3::NEG_Y,
    )
}

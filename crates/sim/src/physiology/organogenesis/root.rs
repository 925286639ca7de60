//! Root tips add segments, which turn downwards and bear laterals, much as in CPlantBox (Schnepf and others 2018).

use std::f32::consts::{PI, TAU};

use crownshy_base::maths::{cos, powi, sin};
use crownshy_config::species::{RootAxes, Roots};
use crownshy_space::geometry::{Pose, rotation};
use glam::{FloatExt, Vec3, Vec3A};

use super::{Node, Organogenesis, Primordium};
use crate::{
    physiology::{
        organ_types::ROOT,
        posture::{Aim, leaning},
    },
    plant::{Clock, Key, Lineage, Meristems, OrganId, RootTip, Seat, Size},
};

/// The primary root's first segment is no longer than this. It bears the seminal and crown roots.
const CROWN_M: f32 = 0.04;
/// It starts this far below the plant's base, which may stand just clear of a surface.
pub(super) const START_DEPTH_M: f32 = 0.004;
/// No root heads higher than this from straight down.
const MOST_ANGLE_RAD: f32 = 86.0_f32.to_radians();
const GOLDEN_RAD: f32 = 137.5_f32.to_radians();
const THINNEST_M: f32 = 2e-4;
/// A lateral at the end of a root has this share of the length of one at its top.
const LAST_LATERAL_SHARE: f32 = 0.25;
/// Laterals differ in length by up to this share. It is our own estimate.
const LATERAL_SPREAD_SHARE: f32 = 0.4;
/// Where the first and the last of them start on the primary root's first segment. Seminal roots lie below the crown's.
const SEMINAL_ALONG: [f32; 2] = [0.95, 0.75];
const CROWN_ALONG: [f32; 2] = [0.7, 0.2];

/// A segment on which a tip may go on.
#[derive(Clone, Copy)]
pub(crate) enum Footing {
    Growing,
    Grown(Pose, Size),
    /// It has been cut off, or never found room.
    Lost,
}

pub(super) fn tip(
    lineage: Lineage,
    (below, seat): (OrganId, Seat),
    axes: &RootAxes,
    roots: &Roots,
    ready_cd: f64,
) -> RootTip {
    let segments = (axes.length_m / roots.segment_m).round().max(1.0);
    RootTip {
        lineage,
        below,
        seat,
        axis: None,
        order: 1,
        rank: 0,
        segments: segments as u32,
        segment_m: axes.length_m / segments,
        radius_m: axes.radius_m,
        angle_rad: axes.angle_deg.to_radians(),
        gravitropism: axes.gravitropism,
        laterals_per_m: axes.laterals_per_m,
        ready_cd,
    }
}

impl Organogenesis<'_> {
    /// Starts the primary root, and the tips of those that will come from its crown. It goes on from a storage
    /// root or a buried stem, `stock`, or else starts under the plant's first organ.
    pub fn start_roots(
        &mut self,
        (base, stock): (OrganId, Option<OrganId>),
        meristems: &mut Meristems,
        clock: &Clock,
        rootable_m: f32,
    ) {
        let (roots, now_cd) = (&self.plant.species.roots, clock.thermal.now_cd - clock.thermal.today_cd);
        let (lineage, start_m) =
            (self.plant.lineage.child(Key::Root, 0), self.plant.position_m - Vec3A::Y * START_DEPTH_M);
        let (footing, room_share) =
            stock.map_or(((base, Seat::Ground(start_m)), 0.5), |stock| ((stock, Seat::Tip), 0.15));
        let mut primary = RootTip { order: 0, ..tip(lineage, footing, &roots.primary, roots, now_cd) };
        let length_m = CROWN_M.min(primary.segment_m).min(room_share * rootable_m);
        let crown = self.add_segment(&mut primary, Vec3::NEG_Y, length_m, now_cd, meristems);
        meristems.root_tips.push(primary);
        meristems.rooted_cd = Some(now_cd);
        meristems.root_tips.extend(self.basal_tips(crown, now_cd));
    }

    /// Seminal roots start at the seed, and each crown root above the last.
    pub(super) fn basal_tips(&self, crown: OrganId, now_cd: f64) -> Vec<RootTip> {
        let (roots, mut tips, mut number) = (&self.plant.species.roots, Vec::new(), 0);
        for (axes, [first_along, last_along]) in
            [(&roots.seminal, SEMINAL_ALONG), (&roots.crown, CROWN_ALONG)]
        {
            for index in 0..axes.count {
                number += 1;
                let (lineage, share) =
                    (self.plant.lineage.child(Key::Root, number), index as f32 / axes.count as f32);
                let seat = Seat::side(
                    first_along.lerp(last_along, share),
                    GOLDEN_RAD * number as f32 + lineage.spread(Key::Turn, 0.15),
                );
                let ready_cd = now_cd + axes.first_cd + axes.interval_cd * f64::from(index);
                tips.push(tip(lineage, (crown, seat), axes, roots, ready_cd));
            }
        }
        tips
    }

    /// A lateral that starts a share of the way `along` a root of some radius.
    pub(super) fn lateral_axes(&self, along: f32, bearer_radius_m: f32, lineage: Lineage) -> RootAxes {
        let laterals = &self.plant.species.roots.laterals;
        RootAxes {
            length_m: laterals.length_m
                * 1.0.lerp(LAST_LATERAL_SHARE, along)
                * (1.0 + lineage.spread(Key::Size, LATERAL_SPREAD_SHARE)),
            radius_m: laterals.radius_m.min(bearer_radius_m),
            angle_deg: laterals.angle_deg,
            gravitropism: laterals.gravitropism,
            laterals_per_m: 0.0,
            ..RootAxes::default()
        }
    }

    /// Each tip whose last segment is grown adds the next, unless it would leave the rootable soil.
    pub fn grow_root_tips(
        &mut self,
        meristems: &mut Meristems,
        clock: &Clock,
        rootable_m: f32,
        footing: impl Fn(OrganId) -> Footing,
    ) {
        let (plant, now_cd) = (self.plant, clock.thermal.now_cd);
        let mut tips = std::mem::take(&mut meristems.root_tips);
        tips.retain_mut(|tip| {
            if tip.ready_cd > now_cd || !self.is_within_limits() {
                return true;
            }
            let seat = match footing(tip.below) {
                Footing::Growing => return true,
                Footing::Lost => return false,
                Footing::Grown(pose, size) => tip.seat.frame(&pose, &size),
            };
            let heading = heading(tip, &seat, plant.species.roots.wander_deg.to_radians());
            let room_m =
                rootable_m - (plant.position_m.y - seat.position.y) - START_DEPTH_M - 2.0 * tip.radius_m;
            let radicle_m = if (tip.order, tip.rank) == (0, 1) { plant.species.roots.radicle_m } else { 0.0 };
            let length_m = (tip.segment_m + radicle_m).min(room_m / -heading.y);
            if length_m < 0.2 * tip.segment_m {
                return false;
            }
            self.add_segment(tip, heading, length_m, now_cd - clock.thermal.today_cd, meristems);
            tip.rank < tip.segments
        });
        tips.append(&mut meristems.root_tips);
        meristems.root_tips = tips;
    }

    fn add_segment(
        &mut self,
        tip: &mut RootTip,
        heading: Vec3,
        length_m: f32,
        born_cd: f64,
        buds: &mut Meristems,
    ) -> OrganId {
        let (roots, lineage) = (&self.plant.species.roots, tip.lineage.child(Key::Node, tip.rank));
        let [along, next_along] =
            [tip.rank, tip.rank + 1].map(|rank| (rank as f32 / tip.segments as f32).min(1.0));
        // It tapers fastest near its start.
        let radius_m =
            |along: f32| (tip.radius_m * roots.tip_share.lerp(1.0, powi(1.0 - along, 3))).max(THINNEST_M);
        let node = Node {
            shoot: *tip.axis.get_or_insert(self.next_id()),
            axis_order: tip.order,
            rank: tip.rank,
            size_rank: 0,
            born_cd,
        };
        let segment = Primordium {
            seat: tip.seat,
            habit: Aim::leaning_to(heading),
            full_size: Size {
                length_m,
                radius_m: radius_m(along),
                tip_radius_m: radius_m(next_along),
                ..Size::default()
            },
            ..Primordium::terminal(ROOT, tip.below, lineage)
        };
        let id = self.add(node, segment);

        let laterals = &roots.laterals;
        let count = (tip.laterals_per_m * length_m + lineage.share(Key::Branch)) as u32;
        for index in 0..count {
            let own = lineage.child(Key::Branch, index);
            let axes = self.lateral_axes(along, segment.full_size.radius_m, own);
            let azimuth_rad = lineage.share(Key::Turn) * TAU + GOLDEN_RAD * index as f32;
            let seat =
                Seat::side(0.2 + 0.7 * (index as f32 + own.share(Key::Part)) / count as f32, azimuth_rad);
            buds.root_tips.push(RootTip {
                order: 2,
                ..self::tip(own, (id, seat), &axes, roots, born_cd + laterals.delay_cd)
            });
        }
        (tip.below, tip.seat, tip.rank) = (id, Seat::Tip, tip.rank + 1);
        id
    }
}

fn heading(tip: &RootTip, seat: &Pose, wander_rad: f32) -> Vec3 {
    let lineage = tip.lineage.child(Key::Node, tip.rank);
    let aim = match tip.seat {
        Seat::Side { outward, .. } => {
            seat.rotation * (Vec3::Y * cos(tip.angle_rad) + Vec3::from(outward) * sin(tip.angle_rad))
        }
        _ => {
            let along = seat.rotation * Vec3::Y;
            along.rotate_towards(Vec3::NEG_Y, tip.gravitropism * along.angle_between(Vec3::NEG_Y))
        }
    };
    let wander = leaning(lineage.spread(Key::Roll, PI), wander_rad * lineage.share(Key::Slope));
    let heading = rotation::arc(Vec3::Y, aim) * wander * Vec3::Y;
    heading
        .rotate_towards(Vec3::NEG_Y, (heading.angle_between(Vec3::NEG_Y) - MOST_ANGLE_RAD).max(0.0))
        .normalize()
}

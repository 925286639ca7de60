//! Which of a plant's organs a support leads or holds, and where to.

use crownshy_space::geometry::Pose;
use glam::{Vec3, Vec3A};

use super::{
    climbing::{Lead, Supports, sprawl, tendril_lead, tie_lead},
    course::Course,
    organ_types::Steering,
    wanted_form::{Shaped, Shaping},
};
use crate::plant::Form;

/// A stem is held by a support that is within so many of its gaps, or of a twiner's segments.
const HELD_GAPS: f32 = 2.0;

impl Shaping<'_> {
    fn tie(&self, shaped: &Shaped) -> Option<Lead> {
        self.ties.iter().rev().find_map(|tie| tie_lead(tie, shaped.organ.axis_order))
    }

    /// `hoped` has the pose and form of each earlier organ.
    pub(super) fn course(&self, (organs, hoped): (&[Shaped], &[(Pose, Form)]), seat: &Pose) -> Course {
        let (shaped, species) = (&organs[hoped.len()], self.species);
        let size = shaped.expansion.full_size;
        match (shaped.organ_type.steering, &species.twining, &species.tendrils) {
            (Steering::SeeksTheSky, _, tendrils) if shaped.offer.expansion_g > 0.0 => {
                let lead = self.tie(shaped).or_else(|| tendril_lead(tendrils.as_ref()?));
                lead.and_then(|lead| self.supports.follow(seat, size.length_m, lead))
                    .or_else(|| (self.way_out)(seat.position, seat.rotation * Vec3::Y))
                    .map_or(Course::Free, Course::Heading)
            }
            (Steering::Twines, Some(twining), _) if shaped.shown.is_none() => Course::Rotation(
                self.supports.wind(seat, [size.length_m, size.radius_m], twining).unwrap_or_else(|| {
                    let stem = std::iter::successors(shaped.parent, |&index| organs[index].parent);
                    let is_free = |&index: &usize| {
                        organs[index].organ_type.steering == Steering::Twines
                            && !self
                                .supports
                                .is_within(hoped[index].0.position, HELD_GAPS * twining.segment_m)
                    };
                    let segments = stem
                        .take((twining.free_length_m / twining.segment_m) as usize * 2 + 2)
                        .take_while(is_free);
                    let free_m = segments.map(|index| hoped[index].1.size.length_m).sum();
                    sprawl(seat, [size.length_m, free_m], shaped.organ.habit.turn_rad, twining)
                }),
            ),
            (Steering::Grasps, _, Some(tendrils))
                if shaped.shown.is_none() && shaped.ageing.grown_share > 0.0 =>
            {
                self.supports.grip(seat.position, tendrils).map_or(Course::Free, Course::Grip)
            }
            _ => Course::Free,
        }
    }

    /// For each organ, whether a tie or a tendril holds it. Its load is then the support's.
    pub(super) fn held(&self, organs: &[Shaped]) -> Vec<bool> {
        let mut held = vec![false; organs.len()];
        for (index, shaped) in organs.iter().enumerate().rev() {
            let Some(shown) = shaped.shown else { continue };
            let is_tied = |tie: Lead| {
                let tip_m = shown.pose.point(Vec3A::Y * shown.form.size.length_m);
                Supports { obstacle: tie.obstacle, ..self.supports }
                    .is_within(tip_m, (HELD_GAPS * tie.gap_m).max(0.05))
            };
            held[index] |= match shaped.organ_type.steering {
                Steering::Grasps => shown.form.size.openness > 0.0 && shown.form.bend_rad == Vec3::ZERO,
                // It bears itself, or the support or the ground does.
                Steering::Twines => true,
                _ => shaped.organ.kind.is_stem() && self.tie(shaped).is_some_and(is_tied),
            };
            if let Some(parent) = shaped.parent.filter(|_| held[index] && !shaped.organ.kind.is_stem()) {
                held[parent] = true;
            }
        }
        held
    }
}

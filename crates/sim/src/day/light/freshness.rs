//! Whether the transfers that were last found still hold. A stand's are kept or renewed all together, so that their sum stays true.

use bevy_ecs::{entity::Entity, system::Query};
use chrono::Days;
use glam::Vec3A;

use super::{Foliage, Part, Renewal};
use crate::{
    plant::{Each, Lighting},
    process::{Season, season::suns},
};

/// No plant may have gained, lost or moved more than this share of its surface.
const SURFACE_SHARE: f32 = 0.01;
/// Nor may any position of the sun have moved by more than this.
const SUN_RAD: f32 = 0.03;

/// An event that changes the scene always renews them, and so does an organ that has fallen or been cut.
pub(super) fn is_fresh(
    last: &Renewal,
    season: &Season,
    foliage: &[Foliage],
    lightings: &Query<(Entity, &Lighting)>,
) -> bool {
    if season.plan.revision_days().any(|day| day == season.day) {
        return false;
    }
    let [then, now] = [season.day.saturating_sub(last.day), 0].map(|ago| {
        suns(&season.scene, season.date() - Days::new(ago.into()), season.weather()).unwrap_or_default()
    });
    let mut kept_organs = 0;
    let is_steady = |(_, parts): &Foliage| {
        let mut changed_m2 = |part: &Part| {
            let Some(kept) = &lightings.one(part.entity).1.transfer else { return part.area_m2 };
            kept_organs += 1;
            let moved_m = part.bounds.centre().distance(Vec3A::from(kept.centre_m));
            (part.area_m2 - kept.area_m2).abs() + part.area_m2.min(moved_m * part.area_m2.sqrt())
        };
        parts.iter().map(|part| changed_m2(part) - SURFACE_SHARE * part.area_m2).sum::<f32>() <= 0.0
    };
    then.iter().zip(now).all(|(then, now)| then.distance(now) <= SUN_RAD)
        && foliage.iter().all(is_steady)
        && kept_organs == last.organs
}

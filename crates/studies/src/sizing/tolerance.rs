//! How near a grown organ must come to a measured one.

use crownshy_config::species::Attachment;
use crownshy_formats::organ_table::Measure;

use super::Attempt;

const LENGTH_SHARE: f64 = 0.05;
/// A ruler tells no less.
const LEAST_LENGTH_M: f64 = 0.001;
const ANGLE_DEG: f64 = 5.0;
/// A mean's error counts as chance up to this many standard errors.
const STANDARD_ERRORS: f64 = 2.0;

pub(super) fn is_angle(measure: Measure) -> bool {
    matches!(measure, Measure::LeafAngle | Measure::BladeSlope)
}

/// An error, as a share of what still counts as a match.
pub(super) fn miss(measure: Measure, wanted: f64, grown: f64) -> f64 {
    let tolerance = match measure {
        _ if is_angle(measure) => ANGLE_DEG,
        Measure::LeafArea => 2.0 * LENGTH_SHARE * wanted,
        _ => (LENGTH_SHARE * wanted).max(LEAST_LENGTH_M),
    };
    (grown - wanted) / tolerance
}

/// Whether the plants' mean is further off than the tolerance and the species' own variation allow.
pub(super) fn is_missed(key @ (measure, _): (Measure, u32), wanted: f64, attempt: &Attempt) -> bool {
    let species = &attempt.scene.crops[0].species;
    let spread = match measure {
        Measure::BladeSlope if species.leaves.attachment == Attachment::Petiole => {
            f64::from(species.variation.angle_deg + species.leaves.blade.spread_deg) / ANGLE_DEG
        }
        _ if is_angle(measure) => f64::from(species.variation.angle_deg) / ANGLE_DEG,
        _ => f64::from(species.variation.size_share) / LENGTH_SHARE,
    };
    // Variation is even over its range, so its variance is a third of the square.
    let chance = STANDARD_ERRORS * spread / (3.0 * attempt.mean.plants as f64).sqrt();
    attempt.mean.values.get(&key).is_some_and(|&grown| miss(measure, wanted, grown).abs() > 1.0 + chance)
}

//! The few levels of light at which a leaf is solved. Any other light is shared between the two nearest.

/// The last is some 25 times full sunlight.
pub(super) const LEVELS: usize = 38;
/// Levels are evenly spaced in the fourth root of the light plus this, and so closest where the response bends.
const OFFSET_UMOL_M2_S: f32 = 81.0;
const LEVELS_PER_ROOT: f32 = 3.0;
const FIRST_ROOT: f32 = 3.0;

const PAR_UMOL_M2_S: [f32; LEVELS] = {
    let (mut all, mut level) = ([0.0; LEVELS], 0);
    while level < LEVELS {
        let root = FIRST_ROOT + level as f32 / LEVELS_PER_ROOT;
        all[level] = (root * root) * (root * root) - OFFSET_UMOL_M2_S;
        level += 1;
    }
    all
};

#[inline]
pub(super) fn par_umol_m2_s(level: usize) -> f32 {
    PAR_UMOL_M2_S[level]
}

/// Two levels and their shares, whose mean light is this.
#[inline]
pub(super) fn around(par_umol_m2_s: f32) -> [(usize, f32); 2] {
    let place = ((par_umol_m2_s + OFFSET_UMOL_M2_S).sqrt().sqrt() - FIRST_ROOT) * LEVELS_PER_ROOT;
    let below = place.min((LEVELS - 2) as f32) as u8 as usize;
    let [low, high] = [below, below + 1].map(self::par_umol_m2_s);
    let share = ((par_umol_m2_s - low) / (high - low)).clamp(0.0, 1.0);
    [(below, 1.0 - share), (below + 1, share)]
}

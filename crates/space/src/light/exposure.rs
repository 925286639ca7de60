//! The light on one surface through a day, and what a leaf makes of it.

use glam::Vec3A;

use super::{Daylight, MOMENTS};

pub const PHOTONS_UMOL_J: f32 = 4.57;

/// Each factor is the mean light on both faces together, over that on open level ground.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Exposure {
    /// The share of the surface that the sun reaches at each moment.
    pub sunlit_share: [f32; MOMENTS],
    pub beam: [f32; MOMENTS],
    pub sky: f32,
    /// Over the light that the lamps would give the scene's ground if all of it fell there.
    pub lamps: f32,
    /// What other surfaces reflect or let through, as a factor of all sources together.
    pub scattered: f32,
    /// The mean direction of the light that comes straight from sun and sky, as long as its factor.
    pub towards_light: Vec3A,
}

/// A leaf's gross uptake of CO2, as a non-rectangular hyperbola in the photons that it absorbs.
#[derive(Clone, Copy, Debug)]
pub struct LightResponse {
    pub quantum_yield: f32,
    pub max_rate_umol_m2_s: f32,
    /// How sharply it turns from its first slope to its ceiling.
    pub curvature_share: f32,
}

impl LightResponse {
    #[inline]
    pub fn rate_umol_m2_s(&self, absorbed_w_m2: f32) -> f32 {
        let unsaturated = self.quantum_yield * absorbed_w_m2 * PHOTONS_UMOL_J;
        let (sum, product) = (unsaturated + self.max_rate_umol_m2_s, unsaturated * self.max_rate_umol_m2_s);
        2.0 * product
            / (sum + (sum * sum - 4.0 * self.curvature_share * product).sqrt()).max(f32::MIN_POSITIVE)
    }
}

impl Exposure {
    /// Under the Beer-Lambert law, for a leaf that `gap_share` of the light gets down to.
    #[inline]
    pub fn under_gaps(gap_share: f32, extinction_coefficient: f32) -> Self {
        let factor = gap_share * extinction_coefficient;
        Self {
            sunlit_share: [gap_share.min(1.0); MOMENTS],
            beam: [factor; MOMENTS],
            sky: factor,
            lamps: factor,
            ..Self::default()
        }
    }

    /// The factor for the day's light that has met nothing on its way.
    #[inline]
    pub fn intercepted(&self, daylight: &Daylight) -> f32 {
        let beams = self.beam.iter().zip(daylight.beam_shares).map(|(factor, share)| factor * share);
        beams.sum::<f32>() + self.sky * daylight.diffuse_share() + self.lamps * daylight.lamp_share
    }

    /// The factor for all the day's light.
    #[inline]
    pub fn incident(&self, daylight: &Daylight) -> f32 {
        self.intercepted(daylight) + self.scattered
    }

    /// The day's uptake of CO2. Sunlit and shaded area saturate apart, at each moment.
    #[inline]
    pub fn uptake_umol_m2(
        &self,
        daylight: &Daylight,
        absorptance: f32,
        responses: &[LightResponse; MOMENTS],
    ) -> f32 {
        let rate = |span: usize| {
            let (moment, sunlit_share) = (&daylight.moments[span], self.sunlit_share[span]);
            let shade_w_m2 = self.sky * moment.diffuse_w_m2
                + self.scattered * (moment.diffuse_w_m2 + moment.beam_w_m2)
                + (self.lamps + self.scattered) * moment.lamp_w_m2;
            let sun_w_m2 =
                shade_w_m2 + self.beam[span] * moment.beam_w_m2 / sunlit_share.max(f32::MIN_POSITIVE);
            let [shaded, sunlit] =
                [shade_w_m2, sun_w_m2].map(|w_m2| responses[span].rate_umol_m2_s(w_m2 * absorptance));
            shaded + (sunlit - shaded) * sunlit_share
        };
        let by_night = daylight.lamps_alone.map_or(0.0, |(w_m2, seconds)| {
            responses[0].rate_umol_m2_s((self.lamps + self.scattered) * w_m2 * absorptance) * seconds
        });
        (0..MOMENTS).map(rate).sum::<f32>() * daylight.span_s + by_night
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_response_starts_at_the_quantum_yield_and_ends_at_the_ceiling() {
        let leaf = LightResponse { quantum_yield: 0.06, max_rate_umol_m2_s: 30.0, curvature_share: 0.7 };
        assert!((leaf.rate_umol_m2_s(0.1) / (0.1 * PHOTONS_UMOL_J) - 0.06).abs() < 1e-4);
        assert!((leaf.rate_umol_m2_s(1e5) - 30.0).abs() < 0.02 && leaf.rate_umol_m2_s(0.0) == 0.0);
    }
}

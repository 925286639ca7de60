//! What reaches an organ from each source. It knows no weather.

use glam::Vec3;

use super::{
    BySource, Daylight, LAMPS, Moment, SKY, SUN, SUN_POSITIONS,
    bands::{PAR, Spectrum},
};

/// Each amount of light is the area of open level ground that gets as much from that source.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Transfer {
    /// The PAR that meets it before anything else, from each position of the sun.
    pub beams_m2: [f32; SUN_POSITIONS],
    /// The area of its own on which that falls. It is right on average, and so can pass the area of a speck.
    pub sunlit_m2: [f32; SUN_POSITIONS],
    /// The PAR that meets it before anything else. The sun's is the mean of its positions.
    pub direct_m2: BySource<f32>,
    /// All that falls on both its faces, with what other surfaces scatter.
    pub incident_m2: BySource<Spectrum>,
    /// Its view of the open sky, to which it loses heat. Glass hides that.
    pub open_sky_m2: f32,
    /// The mean direction of each source's direct light, as long as its amount.
    pub towards_light: BySource<Vec3>,
    /// 1 if enough light was sampled to tell how shaded it is, and less for a speck.
    pub sampled_share: f32,
}

/// What all the plants do to the light on the soil, in the same unit.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Shadow {
    /// The ground that they hide from each source.
    pub hidden_m2: BySource<f32>,
    /// What they scatter down to it.
    pub scattered_m2: BySource<Spectrum>,
}

impl Transfer {
    /// What meets it before anything else, of the whole day's PAR.
    #[inline]
    pub fn intercepted_m2(&self, daylight: &Daylight) -> f32 {
        daylight.mean(self.direct_m2)
    }

    /// What falls on it, of the whole day's light.
    #[inline]
    pub fn daily_m2(&self, daylight: &Daylight) -> Spectrum {
        daylight.mixed(self.incident_m2, daylight.shares)
    }

    /// The mean direction of the day's direct light, as long as its amount.
    #[inline]
    pub fn towards_light(&self, daylight: &Daylight) -> Vec3 {
        self.towards_light.iter().zip(daylight.shares).map(|(towards, share)| towards * share).sum()
    }

    /// The watts that are spread over all of it at a moment, those of the sun's beam, and the area on which that falls.
    /// A watt of each band is what comes with a watt of PAR in sunlight.
    #[inline]
    pub fn at(&self, daylight: &Daylight, moment: &Moment) -> (Spectrum, Spectrum, f32) {
        let of_beams = |amounts: &[f32; SUN_POSITIONS]| -> f32 {
            amounts.iter().zip(&moment.beams_w_m2).map(|(amount, w_m2)| amount * w_m2).sum()
        };
        let [sun, sky, lamps] = self.incident_m2;
        // The beam is taken to have the colour of sunlight, and the rest to have any that glass has given it.
        let beam_m2 = Spectrum::splat(self.direct_m2[SUN]).min(sun);
        (
            daylight.mixed([sun - beam_m2, sky, lamps], moment.w_m2),
            beam_m2 * (of_beams(&self.beams_m2) / beam_m2[PAR].max(f32::MIN_POSITIVE)),
            of_beams(&self.sunlit_m2) / moment.w_m2[SUN].max(f32::MIN_POSITIVE),
        )
    }
}

impl Daylight {
    /// The sum over the sources, each by a weight and in its own colour.
    #[inline]
    pub fn mixed(&self, amounts: BySource<Spectrum>, weights: BySource<f32>) -> Spectrum {
        amounts[SUN] * weights[SUN]
            + amounts[SKY] * self.sky_spectrum * weights[SKY]
            + amounts[LAMPS] * weights[LAMPS]
    }
}

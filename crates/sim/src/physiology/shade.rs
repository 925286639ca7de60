//! What an organ remembers of its light, and the crowding that it reads from red over far red.

use crownshy_base::maths::powf;
use crownshy_space::light::bands::{FAR_RED, PAR, RED, SUN_RED_FAR_RED, Spectrum};
use glam::FloatExt;

use crate::plant::Lighting;

/// The share of full light on a shoot's leaves goes with this power of their ratio, over that in the open. Both
/// this and the next are read from grown stands of soybean, wheat, maize, rice, cotton, apple and birch.
const CROWDING_POWER: f32 = 2.0;
/// The soil and a plant's own stalks take the ratio down to this share of sunlight's, with no leaf in the way.
const OPEN_SHARE: f32 = 0.92;
/// Below this share of the day's light, any shade draws a plant out, whatever its colour.
const DARKNESS_SHARE: f32 = 0.1;

impl Lighting {
    pub(crate) fn has_been_lit(&self) -> bool {
        self.transfer.is_some() || self.light_share > 0.0
    }

    pub(crate) fn remembered(&self) -> Spectrum {
        Spectrum::new(self.light_share, self.red_share, self.far_red_share, 0.0)
    }

    /// Moves its memory by a share of the way from `before` to `today`. Both are shares of the light on open ground.
    pub(crate) fn remember(&mut self, before: Spectrum, today: Spectrum, share: f32) {
        [self.light_share, self.red_share, self.far_red_share] =
            [PAR, RED, FAR_RED].map(|band| before[band].lerp(today[band], share));
    }
}

/// `None` in the dark.
pub(crate) fn red_far_red(light: Spectrum) -> Option<f32> {
    (light[FAR_RED] > 0.0).then(|| SUN_RED_FAR_RED * light[RED] / light[FAR_RED])
}

/// The share of full light that leaves would leave, if they had made this light's colour. So a plant answers the far red
/// that its neighbours scatter before they shade it (Ballaré, Scopel and Sánchez 1990), and a wall's shade is no sign of crowding.
pub(crate) fn sensed_light_share(light: Spectrum) -> f32 {
    let by_colour =
        red_far_red(light).map_or(1.0, |ratio| powf(ratio / (OPEN_SHARE * SUN_RED_FAR_RED), CROWDING_POWER));
    by_colour.min(light[PAR] / DARKNESS_SHARE).min(1.0)
}

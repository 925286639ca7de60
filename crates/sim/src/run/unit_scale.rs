use crownshy_base::{
    error::{Error, Result},
    maths::{log2, powf},
};
use crownshy_formats::obj::Model;
use glam::{DAffine3, DVec2, DVec3, Vec2};

const MOST_TILES: f64 = 10_000.0;

/// A model may have any unit and lie anywhere, but the tests on it are in single precision.
/// This centres it, and scales it by a power of two to reach no farther than 1.
pub(super) struct UnitScale {
    pub scale: f64,
    pub placement: DAffine3,
    pub period: Option<Vec2>,
}

impl UnitScale {
    /// `period` is in the model's units.
    pub fn of(model: &Model, period: Option<DVec2>) -> Result<Self> {
        let [low, high] = model.bounds(&DAffine3::IDENTITY).unwrap_or_default();
        let size = high - low;
        if period.is_some_and(|period| (size.x / period.x + 1.0) * (size.z / period.y + 1.0) > MOST_TILES) {
            return Err(Error::input(
                "--period",
                format!("the model spans more than {MOST_TILES} tiles; give the period in the model's units"),
            ));
        }
        let scale = powf(0.5_f64, log2((0.5 * size.max_element()).max(1e-30)).ceil());
        let placement =
            DAffine3::from_scale(DVec3::splat(scale)) * DAffine3::from_translation(-low.midpoint(high));
        Ok(Self { scale, placement, period: period.map(|period| (period * scale).as_vec2()) })
    }
}

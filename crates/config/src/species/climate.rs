//! What heat and cold do to a plant, besides setting its pace.

use crate::schema::{Mistake, settings};

settings! {
    /// Each acts hour by hour.
    struct Heat {
        /// The temperatures at which development starts to slow again, and stops.
        slowing_c: [f32; 2] = [35.0, 45.0], range(0.0, 70.0), unit("°C");
        /// The temperatures at which seed set starts, reaches its best, leaves it and ends.
        seed_set_c: [f32; 4] = [-5.0, 8.0, 28.0, 42.0], range(-30.0, 70.0), unit("°C");
        /// The temperatures at which heat starts to cut seed filling short, and does so most.
        filling_c: [f32; 2] = [28.0, 43.0], range(0.0, 70.0), unit("°C");
        /// By how much ripening then speeds up, while seeds fill no faster.
        hastening_share: f64 = 1.0, range(0.0, 10.0);
    }

    struct Frost {
        /// Nights start to kill leaves this far above the killing temperature.
        margin_c: f64 = 1.5, range(0.1, 30.0), unit("°C");
        /// The nights that start to kill open flowers and young fruits, and that kill all.
        flowers_c: [f32; 2] = [-2.0, -5.0], range(-30.0, 15.0), unit("°C");
        /// A fruit counts as young until it is this far through its growth.
        young_fruit_share: f32 = 0.15, range(0.0, 1.0);
        /// The nights that start to cost leaves the next day's photosynthesis, and that cost all of it. The loss rises with the square.
        chilling_c: Option<[f32; 2]> = None, range(-30.0, 25.0), unit("°C");
        /// Spares a seedling whose growing point is still under the soil.
        shelter: Option<Shelter> = None;
        /// Lets cool weather harden a plant that is still far from flowering.
        hardening: Option<Hardening> = None;
    }

    struct Shelter {
        /// The night that kills such a seedling.
        killing_frost_c: f64 = -4.0, range(-70.0, 10.0), unit("°C");
        /// Thermal time from sowing until its growing point rises above the soil.
        until_cd: f64 = 350.0, range(0.0, 5000.0), unit("°Cd");
    }

    struct Hardening {
        /// The night that kills a fully hardened plant. It is the air's temperature, and the crown in the soil is warmer.
        killing_frost_c: f64 = -20.0, range(-70.0, 10.0), unit("°C");
        /// Hours below this harden the plant, and hours above it undo that.
        below_c: f64 = 10.0, range(-5.0, 25.0), unit("°C");
        /// The hardiness that a day loses for each degree above that.
        softening_per_c: f64 = 0.01, range(0.0, 1.0), unit("/°C");
        /// The days that full hardening takes.
        days: f64 = 10.0, range(1.0, 200.0), unit("d");
    }

    struct Vernalisation {
        /// The cold days after which flowering is no longer held back. With a fifth of them or fewer it makes no progress.
        days: f64 = 50.0, range(1.0, 200.0), unit("d");
        /// The temperatures at which an hour starts to count, counts fully, starts to count less and no longer counts.
        temperatures_c: [f32; 4] = [-5.0, 0.0, 7.0, 15.0], range(-30.0, 40.0), unit("°C");
    }
}

/// The two middle values of four may be equal.
pub(super) fn check_rising(temperatures_c: &[f32], field: &str) -> Result<(), Mistake> {
    let last = temperatures_c.len() - 1;
    if temperatures_c.is_sorted()
        && temperatures_c[0] < temperatures_c[1]
        && temperatures_c[last - 1] < temperatures_c[last]
    {
        return Ok(());
    }
    Err(Mistake::new("list the temperatures in rising order").under(field))
}

impl Heat {
    pub(super) fn check(&self) -> Result<(), Mistake> {
        check_rising(&self.slowing_c, "slowing_c")?;
        check_rising(&self.seed_set_c, "seed_set_c")?;
        check_rising(&self.filling_c, "filling_c")
    }
}

impl Frost {
    pub(super) fn check(&self) -> Result<(), Mistake> {
        let pairs = [("flowers_c", Some(self.flowers_c)), ("chilling_c", self.chilling_c)];
        let reversed = pairs.into_iter().find(|pair| pair.1.is_some_and(|[mild_c, hard_c]| mild_c <= hard_c));
        reversed.map_or(Ok(()), |(field, _)| Err(Mistake::new("list the milder night first").under(field)))
    }
}

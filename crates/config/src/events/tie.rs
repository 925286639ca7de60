//! `Tie`: shoots that are led along a support.

use super::{Operation, Target, as_range, check_ranges};
use crate::schema::{Mistake, settings};

settings! {
    struct Tying {
        /// The planting's number, from 0. Without one, all.
        planting: Option<u32> = None, range(0.0, 500.0);
        /// The least and the greatest order of the shoots: 0 is the main stem.
        orders: (u32, u32) = (0, 0), range(0.0, 100.0);
        /// The obstacle's number, from 0. Without one, whichever is nearest.
        obstacle: Option<u32> = None, range(0.0, 100_000.0);
        /// A shoot is led to a support that is this near.
        reach_m: f32 = 0.3, range(0.01, 2.0), unit("m");
        /// How far the middle of the stem stays from it.
        gap_m: f32 = 0.02, range(0.003, 0.5), unit("m");
    }
}

impl Operation for Tying {
    fn noun(&self) -> &'static str {
        "tying"
    }

    fn target(&self) -> Target {
        Target::Planting(self.planting)
    }

    fn obstacle(&self) -> Option<u32> {
        self.obstacle
    }

    fn lasts(&self) -> bool {
        true
    }

    fn check(&self) -> Result<(), Mistake> {
        check_ranges([("orders", as_range(Some(self.orders)))])
    }
}

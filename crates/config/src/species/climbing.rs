//! How a plant climbs. Any obstacle that is thin enough is a support.

use super::MOST_NODES;
use crate::schema::{choices, settings};

settings! {
    struct Twining {
        /// The main stem stands by itself below this rank. Branches twine from their base.
        first_rank: u32 = 3, range(1.0, MOST_NODES);
        /// A tip that circles finds a support this far off.
        reach_m: f32 = 0.3, range(0.01, 2.0), unit("m");
        /// The slope at which it winds up. The lower it is, the closer the turns.
        slope_deg: f32 = 55.0, range(20.0, 85.0), unit("°");
        /// Whether it winds clockwise seen from above, as a hop does. A bean does not.
        is_clockwise: bool = false;
        /// It cannot wind round anything that is thicker.
        widest_support_m: f32 = 0.12, range(0.005, 1.0), unit("m");
        /// The length that it can hold up by itself. Beyond that it arches over and creeps.
        free_length_m: f32 = 0.25, range(0.02, 2.0), unit("m");
        /// A twining internode is drawn in straight segments of about this length.
        segment_m: f32 = 0.022, range(0.008, 0.2), unit("m");
    }

    struct Tendrils {
        /// Where they stand.
        place: TendrilPlace = TendrilPlace::Opposite;
        /// The lowest node of a shoot that has one.
        first_rank: u32 = 4, range(1.0, MOST_NODES);
        /// The share of the nodes from there up that have one.
        chance: f32 = 1.0, range(0.0, 1.0);
        /// A tendril takes hold of a support that is within its length.
        length_m: f32 = 0.15, range(0.02, 1.0), unit("m");
        /// Its radius.
        radius_m: f32 = 0.0007, range(0.0002, 0.005), unit("m");
        /// It cannot grasp anything that is thicker.
        widest_support_m: f32 = 0.025, range(0.001, 0.2), unit("m");
        /// Thermal time from its node's birth until it coils. By then the node should have stopped moving.
        coiling_cd: f64 = 260.0, range(20.0, 5000.0), unit("°Cd");
        /// Growing shoots head for a support that is this near, and follow it. At 0 they do not.
        lead_m: f32 = 0.0, range(0.0, 2.0), unit("m");
    }
}

choices! {
    #[derive(Copy)]
    enum TendrilPlace {
        /// Across the node from its leaf, as in a vine.
        Opposite,
        /// In place of a compound leaf's end leaflet, as in a pea.
        LeafTip,
    }
}

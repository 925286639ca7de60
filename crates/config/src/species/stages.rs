//! The names of growth stages, and their order.

use super::Species;

pub const UNSOWN: &str = "unsown";
pub const SOWN: &str = "sown";
pub const IN_LEAF: &str = "in leaf";
pub const LEAF_FALL: &str = "leaf fall";
pub const DORMANT: &str = "dormant";
pub const REMOVED: &str = "removed";
/// Any species has these two, which go by its dates whatever it calls its stages.
pub const FLOWERING: &str = "flowering";
pub const RIPE: &str = "ripe";

#[derive(PartialEq, PartialOrd)]
enum Order {
    Sown,
    Emerged,
    /// With so many nodes.
    Vegetative(u32),
    /// Its place in the species' list.
    Reproductive(usize),
    LeafFall,
}

impl Species {
    fn order_of(&self, stage: &str) -> Option<Order> {
        let (own, stage) = (&self.development.stages_share, stage.trim().to_lowercase());
        let listed = own.iter().position(|own| own.0.to_lowercase() == stage).map(Order::Reproductive);
        listed.or_else(|| match (stage.as_str(), self.is_perennial()) {
            (SOWN, _) => Some(Order::Sown),
            (IN_LEAF, true) | ("ve", false) => Some(Order::Emerged),
            (LEAF_FALL, true) => Some(Order::LeafFall),
            ("vc", false) => Some(Order::Vegetative(0)),
            (_, false) => stage.strip_prefix('v')?.parse().ok().map(Order::Vegetative),
            (_, true) => None,
        })
    }

    /// Whether a plant in the stage `now` is in the one that is `wanted`, or has passed it this season.
    pub fn has_reached(&self, now: &str, wanted: &str) -> bool {
        now.eq_ignore_ascii_case(wanted.trim())
            || self.order_of(now).zip(self.order_of(wanted)).is_some_and(|(now, wanted)| now >= wanted)
    }

    /// The error lists the stages that it has.
    pub fn check_stage(&self, stage: &str) -> Result<(), String> {
        let usual: &[&str] = if self.is_perennial() {
            &[IN_LEAF, LEAF_FALL, DORMANT]
        } else {
            &[SOWN, "VE", "VC", "V1", "V2"]
        };
        let own = self.development.stages_share.iter().map(|own| own.0.as_str());
        let names = || usual.iter().copied().chain(own.clone()).chain([FLOWERING, RIPE, REMOVED]);
        if self.order_of(stage).is_some() || names().any(|name| name.eq_ignore_ascii_case(stage.trim())) {
            return Ok(());
        }
        Err(crate::schema::Mistake::unknown("stage", stage, names()).problem)
    }
}

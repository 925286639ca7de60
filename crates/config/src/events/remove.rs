//! `Remove`: organs that are taken off by their kind, rank, age or height.

use std::collections::HashMap;

use super::{Cut, Operation, Part, Standing, Target, as_range, check_ranges};
use crate::{
    layout::EXTENT_M,
    schema::{Mistake, choices, settings},
};

settings! {
    /// An organ is taken if it meets all that is stated. Each pair is a least and a greatest value.
    struct Removal {
        /// What is taken off.
        organs: Picked = Picked::SideShoots, required();
        /// The planting's number, from 0. Without one, all.
        planting: Option<u32> = None, range(0.0, 500.0);
        /// The rank of the node that bears it.
        ranks: Option<(u32, u32)> = None, range(0.0, 100_000.0);
        /// The order of its shoot: 0 is the main stem, and 1 a branch on that.
        orders: Option<(u32, u32)> = None, range(0.0, 100.0);
        /// The days since it was formed.
        age_days: Option<(u32, u32)> = None, range(0.0, crate::calendar::MOST_DAYS as f64), unit("d");
        /// The height of its base above the plant's.
        height_m: Option<[f32; 2]> = None, range(0.0, EXTENT_M), unit("m");
        /// How many of those are spared: the heaviest fruits, and otherwise the youngest.
        keep: u32 = 0, range(0.0, 100_000.0);
        /// Where so many are spared.
        keep_per: Bearer = Bearer::Plant;
        /// A side shoot is cut back to so many nodes, and not taken off whole.
        stub_nodes: u32 = 0, range(0.0, 1000.0);
    }
}

choices! {
    #[derive(Copy)]
    enum Picked {
        /// Branches of any order, with all that they carry.
        SideShoots,
        /// Whole leaves.
        Leaves,
        /// Single flowers.
        Flowers,
        /// Single fruits, ripe or not.
        Fruits,
        /// Stalks with all their flowers and fruits.
        Clusters,
    }

    #[derive(Copy)]
    enum Bearer {
        /// On each plant.
        Plant,
        /// On each shoot.
        Shoot,
        /// On each stalk or node that bears several.
        Cluster,
    }
}

impl Operation for Removal {
    fn noun(&self) -> &'static str {
        "removal"
    }

    fn target(&self) -> Target {
        Target::Planting(self.planting)
    }

    fn check(&self) -> Result<(), Mistake> {
        let Self { organs, ranks, orders, age_days, height_m, stub_nodes, .. } = *self;
        check_ranges([
            ("ranks", as_range(ranks)),
            ("orders", as_range(orders)),
            ("age_days", as_range(age_days)),
            ("height_m", height_m),
        ])?;
        match organs {
            Picked::SideShoots if orders.is_some_and(|orders| orders.1 == 0) => {
                Err(Mistake::new("a side shoot has an order of 1 or more; `Top` cuts the main stem")
                    .under("orders"))
            }
            Picked::SideShoots => Ok(()),
            _ if stub_nodes > 0 => Err(Mistake::new("only SideShoots leave a stub").under("stub_nodes")),
            _ => Ok(()),
        }
    }

    fn suggested_fields(&self, _: f64) -> Option<String> {
        Some("organs: Leaves".to_owned())
    }

    fn cut(&self) -> Option<&dyn Cut> {
        Some(self)
    }
}

impl Cut for Removal {
    fn takes(&self, plant: &Standing) -> Vec<usize> {
        let parts = plant.parts;
        let mut taken = plant.shoot_parts(|part| self.matches(plant, part));
        taken.reverse();
        if self.organs == Picked::Fruits {
            taken.sort_by(|&a, &b| parts[b].mass_g.total_cmp(&parts[a].mass_g));
        }
        let mut counts = HashMap::<u32, u32>::new();
        taken.retain(|&index| {
            let bearer = plant.bearer_of(&parts[index]);
            let key = match self.keep_per {
                Bearer::Plant => 0,
                Bearer::Shoot => bearer.shoot,
                Bearer::Cluster => bearer.id,
            };
            *counts.entry(key).and_modify(|count| *count += 1).or_insert(1) > self.keep
        });
        if self.stub_nodes == 0 {
            return taken;
        }
        let mut shoots = Vec::from_iter(taken.iter().map(|&index| parts[index].id));
        shoots.sort_unstable();
        plant.shoot_parts(|part| {
            part.kind.is_stem() && part.rank > self.stub_nodes && shoots.binary_search(&part.shoot).is_ok()
        })
    }
}

impl Removal {
    fn matches(&self, plant: &Standing, part: &Part) -> bool {
        let bearer = plant.bearer_of(part);
        let is_picked = match self.organs {
            Picked::SideShoots => part.kind.is_stem() && part.id == part.shoot,
            Picked::Leaves => part.kind.is_foliar() && bearer.kind.is_stem(),
            Picked::Flowers => part.kind.blooms(),
            Picked::Fruits => part.kind.is_harvested(),
            Picked::Clusters => part.kind.bears_cluster(),
        };
        let is_within =
            |value: u32, ends: Option<(u32, u32)>| ends.is_none_or(|ends| (ends.0..=ends.1).contains(&value));
        let height_m = part.body.map(|body| body.pose.position.y - plant.base_m.y);
        is_picked
            && is_within(bearer.rank, self.ranks)
            && is_within(part.axis_order, self.orders)
            && is_within(plant.day - part.born_day, self.age_days)
            && self
                .height_m
                .is_none_or(|[low_m, high_m]| height_m.is_some_and(|own_m| (low_m..=high_m).contains(&own_m)))
    }
}

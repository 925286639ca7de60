//! A grower's work, as rules that pick organs by their kind, rank, age or place.

use glam::Vec3;

use super::{
    layout::EXTENT_M,
    schema::{Mistake, choices, settings},
};

settings! {
    struct Harvest {
        /// The planting's number, from 0. Without one, all.
        planting: Option<u32> = None, range(0.0, 500.0);
        /// A fruit's ripeness runs from 0 until it starts to change colour to 1 when it has. A grain crop is mature at about 0.55.
        min_ripeness: f32 = 0.5, range(0.0, 1.0);
    }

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
        age_days: Option<(u32, u32)> = None, range(0.0, 7500.0), unit("d");
        /// The height of its base above the plant's.
        height_m: Option<[f32; 2]> = None, range(0.0, EXTENT_M), unit("m");
        /// How many of those are spared: the heaviest fruits, and otherwise the youngest.
        keep: u32 = 0, range(0.0, 100_000.0);
        /// Where so many are spared.
        keep_per: Place = Place::Plant;
        /// A side shoot is cut back to so many nodes, and not taken off whole.
        stub_nodes: u32 = 0, range(0.0, 1000.0);
    }

    /// Give a rank, a height or both. The lower of them counts.
    struct Topping {
        /// The planting's number, from 0. Without one, all.
        planting: Option<u32> = None, range(0.0, 500.0);
        /// The highest node that stays.
        rank: Option<u32> = None, range(0.0, 100_000.0);
        /// The height that the main stem may reach.
        height_m: Option<f32> = None, range(0.0, EXTENT_M), unit("m");
    }

    struct Mowing {
        /// The planting's number, from 0. Without one, all.
        planting: Option<u32> = None, range(0.0, 500.0);
        /// The height of the cut above each plant's base.
        height_m: f32 = 0.05, range(0.0, EXTENT_M), unit("m"), required();
    }

    /// All places count from each plant's own base.
    struct Hedging {
        /// The planting's number, from 0. Without one, all.
        planting: Option<u32> = None, range(0.0, 500.0);
        /// The box's west and east sides.
        x_m: Option<[f32; 2]> = None, range(-EXTENT_M, EXTENT_M), unit("m"), called("West and east sides");
        /// Its north and south sides.
        z_m: Option<[f32; 2]> = None, range(-EXTENT_M, EXTENT_M), unit("m"), called("North and south sides");
        /// Its top.
        height_m: Option<f32> = None, range(0.0, EXTENT_M), unit("m");
        /// Further planes, at any slant.
        planes: Vec<Plane> = Vec::new();
    }

    struct Plane {
        /// A point on it: east, up and south.
        through_m: [f32; 3] = [0.0, 1.0, 0.0], range(-EXTENT_M, EXTENT_M), unit("m"), required();
        /// The direction to the side that is cut away.
        facing: [f32; 3] = [0.0, 1.0, 0.0], range(-1000.0, 1000.0), required();
    }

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
    enum Place {
        /// On each plant.
        Plant,
        /// On each shoot.
        Shoot,
        /// On each stalk or node that bears several.
        Cluster,
    }
}

fn check_pairs<const N: usize>(pairs: [(&str, Option<[f32; 2]>); N]) -> Result<(), Mistake> {
    let reversed = pairs.into_iter().find(|pair| pair.1.is_some_and(|[least, greatest]| least > greatest));
    reversed.map_or(Ok(()), |(field, _)| Err(Mistake::new("give the lesser value first").under(field)))
}

fn as_pair(whole: Option<(u32, u32)>) -> Option<[f32; 2]> {
    whole.map(|(least, greatest)| [least as f32, greatest as f32])
}

impl Removal {
    pub(super) fn check(&self) -> Result<(), Mistake> {
        let Self { organs, ranks, orders, age_days, height_m, stub_nodes, .. } = *self;
        check_pairs([
            ("ranks", as_pair(ranks)),
            ("orders", as_pair(orders)),
            ("age_days", as_pair(age_days)),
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
}

impl Topping {
    pub(super) fn check(&self) -> Result<(), Mistake> {
        let is_stated = self.rank.is_some() || self.height_m.is_some();
        if is_stated { Ok(()) } else { Err(Mistake::new("give a `rank` or a `height_m`")) }
    }
}

impl Hedging {
    pub(super) fn check(&self) -> Result<(), Mistake> {
        check_pairs([("x_m", self.x_m), ("z_m", self.z_m)])?;
        if let Some(index) = self.planes.iter().position(|plane| plane.facing == [0.0; 3]) {
            return Err(Mistake::new("give a direction, such as (1, 0, 0) for east")
                .under(format!("planes.{index}.facing")));
        }
        match self.all_planes().map(|(through_m, facing)| through_m.dot(facing)).reduce(f32::min) {
            None => Err(Mistake::new("give `x_m`, `z_m`, `height_m` or `planes`")),
            Some(..0.0) => {
                Err(Mistake::new("the plant's base, at (0, 0, 0), must be on the side that stays"))
            }
            Some(_) => Ok(()),
        }
    }

    /// A point on each, and the direction to the side that is cut away.
    pub fn all_planes(&self) -> impl Iterator<Item = (Vec3, Vec3)> {
        let sides = |axis: Vec3, ends_m: Option<[f32; 2]>| {
            ends_m.into_iter().flat_map(move |[low_m, high_m]| [(axis * low_m, -axis), (axis * high_m, axis)])
        };
        sides(Vec3::X, self.x_m)
            .chain(sides(Vec3::Z, self.z_m))
            .chain(self.height_m.map(|height_m| (Vec3::Y * height_m, Vec3::Y)))
            .chain(self.planes.iter().map(|plane| (plane.through_m.into(), plane.facing.into())))
    }
}

impl Tying {
    pub(super) fn check(&self) -> Result<(), Mistake> {
        check_pairs([("orders", as_pair(Some(self.orders)))])
    }
}

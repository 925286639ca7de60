//! The dotted names of APSIM's sheets of observations, such as `Wheat.AboveGround.Wt`.

use crate::table::{Heading, Meaning};

/// A name starts with its crop. R writes `Hundred grain wt` with dots too, and that is no yield.
const CROPS: &str = "barley bean canola chickpea chicory cotton cowpea fababean fieldpea fodderbeet grapevine lentil \
    lucerne lupin maize millet mungbean oats oilpalm peanut pigeonpea potato redclover rice sorghum soybean sugarbeet sugarcane \
    sunflower teff tomato wheat whiteclover";

/// A place in `VARIABLES`, what follows the crop, and APSIM's unit for it. Earlier names are preferred.
const NAMES: [(usize, &str, &str); 9] = [
    (0, "leaf.lai lai", "m2/m2"),
    (1, "aboveground.wt aboveground.total.wt", "g/m2"),
    (2, "leaf.live.wt leaf.wt leaf.total.wt", "g/m2"),
    (3, "stem.wt stem.total.wt stem.live.wt", "g/m2"),
    (4, "pod.wt ear.wt fruit.wt", "g/m2"),
    (5, "grain.wt grain.total.wt grain.live.wt seed.wt", "g/m2"),
    (7, "leaf.height structure.height height", "mm"),
    (8, "root.wt root.total.wt root.live.wt", "g/m2"),
    (9, "leaf.covergreen covergreen leaf.covertotal covertotal", "fraction"),
];

pub(super) fn meaning(heading: &Heading) -> Option<Meaning<usize>> {
    let name = heading.name_and_unit().0.to_lowercase().replace(['[', ']'], "");
    let (crop, rest) = name.trim().split_once('.')?;
    CROPS.split_whitespace().find(|&known| known == crop)?;
    NAMES.into_iter().find_map(|(quantity, names, implied_unit)| {
        let rank = names.split(' ').position(|name| name == rest)?;
        Some(Meaning { quantity, rank, stated_units: heading.stated_units(), implied_unit })
    })
}

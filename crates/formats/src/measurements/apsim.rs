//! The dotted names of APSIM's sheets of observations, such as `Wheat.AboveGround.Wt`.

use super::Observable;
use crate::table::{Heading, Meaning};

/// A name starts with its crop. R writes `Hundred grain wt` with dots too, and that is no yield.
const CROPS: &str = "barley bean canola chickpea chicory cotton cowpea fababean fieldpea fodderbeet grapevine lentil \
    lucerne lupin maize millet mungbean oats oilpalm peanut pigeonpea potato redclover rice sorghum soybean sugarbeet sugarcane \
    sunflower teff tomato wheat whiteclover";

pub(super) fn meaning(variables: &[Observable], heading: &Heading) -> Option<Meaning<usize>> {
    let name = heading.name_and_unit().0.to_lowercase().replace(['[', ']'], "");
    let (crop, rest) = name.trim().split_once('.')?;
    CROPS.split_whitespace().find(|&known| known == crop)?;
    variables.iter().enumerate().find_map(|(quantity, &Observable { apsim: (names, implied_unit), .. })| {
        let rank = names.split_whitespace().position(|name| name == rest)?;
        Some(Meaning { quantity, rank, stated_units: heading.stated_units(), implied_unit })
    })
}

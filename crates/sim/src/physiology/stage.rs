//! A plant's growth stage, in the words of its field guide.

use crownshy_config::species::stages::{DORMANT, IN_LEAF, LEAF_FALL, REMOVED, SOWN, UNSOWN};

use crate::plant::{Clock, Plant, Rest};

/// As in Fehr and Caviness's scale, a node counts once the leaf above it has unrolled. A grass counts its collars.
pub fn nodes(plant: &Plant, top_unrolled_rank: u32) -> u32 {
    if plant.species.is_sheathed() { top_unrolled_rank } else { top_unrolled_rank.saturating_sub(1) }
}

pub fn stage(plant: &Plant, clock: &Clock, day: u32, top_unrolled_rank: Option<u32>) -> String {
    let development = &plant.species.development;
    let (share, stages) = (clock.since_flowering_cd() / development.maturity_cd, &development.stages_share);
    let reproductive = stages.iter().rfind(|stage| stage.1 < share && clock.is_of_age(&plant.species));
    let name = match (reproductive, top_unrolled_rank) {
        _ if clock.is_removed => REMOVED,
        _ if day < plant.sowing_day => UNSOWN,
        _ if clock.frost_date.is_some() => "killed by frost",
        _ if clock.is_dormant() => DORMANT,
        _ if matches!(clock.rest, Rest::LeafFall { .. }) => LEAF_FALL,
        (_, None) => SOWN,
        (Some(stage), _) => &stage.0,
        _ if plant.species.is_perennial() => IN_LEAF,
        (_, Some(0)) => "VE",
        (_, Some(rank)) if nodes(plant, rank) == 0 => "VC",
        (_, Some(rank)) => return format!("V{}", nodes(plant, rank)),
    };
    name.to_owned()
}

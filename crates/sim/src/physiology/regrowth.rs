//! What a shoot does once it is cut. Its tip no longer holds back the buds below (Cline 1997), and a tree's stub grows on.

use std::{collections::HashSet, f32::consts::TAU};

use crownshy_base::maths::powi;
use crownshy_config::Species;

use crate::plant::{Apex, Clock, Identity, Key, Meristems};

/// A woken bud starts after this share of the usual wait. It is our own estimate.
const WOKEN_DELAY_SHARE: f64 = 0.25;

/// `cut` marks the organs that go. The apices on those are still in `meristems`.
pub(crate) fn regrow(
    species: &Species,
    clock: &Clock,
    (organs, parents): (&[Identity], &[Option<usize>]),
    cut: &[bool],
    meristems: &mut Meristems,
) {
    let stays = |index: &usize| !cut[*index];
    let branched: HashSet<usize> = (1..organs.len())
        .filter(|index| {
            stays(index) && organs[*index].kind.is_stem() && organs[*index].id == organs[*index].shoot
        })
        .filter_map(|index| parents[index])
        .collect();
    let below = |&index: &usize| parents[index].filter(|&parent| organs[parent].shoot == organs[index].shoot);
    for index in (0..organs.len()).filter(|&index| cut[index] && organs[index].kind.is_stem()) {
        let Some(stub) = below(&index).filter(stays) else { continue };
        let first_cut = &organs[index];
        if species.is_perennial() {
            for apex in meristems.apices.iter_mut().filter(|apex| apex.shoot == Some(first_cut.shoot)) {
                (apex.below, apex.next_rank) = (Some(organs[stub].id), first_cut.rank);
                (apex.segment, apex.is_resting) = (0, true);
            }
        }
        // A node is at the top of the last segment of its rank.
        let downwards: Vec<usize> = std::iter::successors(Some(index), below).collect();
        let nodes = downwards.windows(2).filter(|pair| organs[pair[0]].rank != organs[pair[1]].rank);
        for node in nodes.map(|pair| pair[1]).take(species.branches.woken_buds as usize) {
            if !branched.contains(&node) {
                wake(&organs[node], species, clock, meristems);
            }
        }
    }
}

/// A tree's shoot that was cut inside an internode grows on from the end of that stub.
pub(crate) fn grow_on_from(stub: &Identity, meristems: &mut Meristems) {
    for apex in meristems.apices.iter_mut().filter(|apex| apex.shoot == Some(stub.shoot)) {
        (apex.below, apex.next_rank) = (Some(stub.id), stub.rank + 1);
    }
}

/// Every node has a dormant bud, so it need not have been kept.
fn wake(node: &Identity, species: &Species, clock: &Clock, meristems: &mut Meristems) {
    let (branches, order) = (&species.branches, node.axis_order + 1);
    if order > branches.max_order || branches.chance == 0.0 {
        return;
    }
    let kept = meristems.apices.iter().position(|bud| bud.shoot.is_none() && bud.below == Some(node.id));
    let lineage = node.lineage.child(Key::Branch, clock.season);
    let dormant = || Apex {
        size_share: powi(branches.size_share, order as i32),
        azimuth_rad: lineage.share(Key::Turn) * TAU,
        ..Apex::bud(species, lineage, (node.id, node.shoot, node.rank), order, node.rank + 1)
    };
    let bud = kept.map_or_else(dormant, |index| meristems.apices.remove(index));
    let next_node_cd = clock.thermal.now_cd + WOKEN_DELAY_SHARE * branches.delay_cd;
    meristems.apices.push(Apex { is_woken: true, next_node_cd, ..bud });
}

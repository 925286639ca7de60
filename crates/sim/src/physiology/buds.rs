//! Thermal time brings new phytomers, and spring wakes a perennial's buds.

use std::collections::HashMap;

use crownshy_config::{
    Species,
    species::{Branches, FlowerPlace, Perennial},
};

use super::organogenesis::Organogenesis;
use crate::{
    plant::{Apex, CarbonBalance, Clock, FlowerBud, Key, Lineage, Meristems, OrganId, Plant, Rest},
    process::Bud,
};

/// A branch that is due less than this share of a node in a year grows no more. It is our own estimate.
const LEAST_VIGOUR_NODES: f32 = 0.2;

/// A bud goes by the leaves of its own node, and of so many above and below.
const SENSING_NODES: u32 = 1;
const ALL_RANKS: [u32; 2] = [0, u32::MAX];

/// What a tip can tell of its surroundings.
pub(crate) struct Senses<'a> {
    /// The share of full light that red over far red tells of, on a shoot's leaves between two ranks.
    pub light_share_of: &'a dyn Fn(OrganId, [u32; 2]) -> Option<f32>,
    /// Whether another plant is within a distance of an organ's tip.
    pub has_a_neighbour_within: &'a dyn Fn(OrganId, f32) -> bool,
}

impl Senses<'_> {
    /// A bud's is that at its node. A branch's, or a bud's whose leaves have fallen, is that of the shoot which bears it.
    fn of_bearer(&self, apex: &Apex, carbon: &CarbonBalance) -> f32 {
        let (shoot, rank) = apex.bearer;
        let around = [rank.saturating_sub(SENSING_NODES), rank.saturating_add(SENSING_NODES)];
        let at_the_node = || apex.shoot.is_none().then(|| (self.light_share_of)(shoot, around))?;
        at_the_node().or_else(|| (self.light_share_of)(shoot, ALL_RANKS)).unwrap_or(carbon.light_share)
    }

    fn of_own_shoot(&self, apex: &Apex) -> Option<f32> {
        (self.light_share_of)(apex.shoot?, ALL_RANKS)
    }

    /// Whether a branch is in too much shade to grow on, or too near another crown (Putz, Parker and Archibald 1984).
    fn hold_back(&self, apex: &Apex, branches: &Branches, carbon: &CarbonBalance) -> bool {
        let tip = apex.below.filter(|_| branches.crown_gap_m > 0.0);
        self.of_bearer(apex, carbon) < branches.min_light_share
            || self.of_own_shoot(apex).is_some_and(|share| share < branches.min_own_light_share)
            || tip.is_some_and(|tip| (self.has_a_neighbour_within)(tip, branches.crown_gap_m))
    }
}

fn is_spent(apex: &Apex, species: &Species, clock: &Clock) -> bool {
    let development = &species.development;
    let own_cd = development.branch_growth_after_flowering_cd.filter(|_| apex.order > 0);
    let last_node_cd =
        own_cd.unwrap_or(development.shoot_growth_after_flowering_cd).min(development.maturity_cd);
    apex.nodes_left == 0
        || clock.since_flowering_cd() > last_node_cd
        || clock.has_ended
        || clock.leaf_fall_share(species) > 0.0
}

/// A bud with all that decides whether it grows out today. Spring has already drawn the lot of a perennial's.
fn bud((plant, day): (&Plant, u32), apex: &Apex, carbon: &CarbonBalance, senses: &Senses) -> Bud {
    let (species, branches) = (&plant.species, &plant.species.branches);
    let first_rank = if species.is_perennial() && apex.order > 1 { 1 } else { branches.first_rank };
    let (can_rest, tip) =
        (!apex.is_spur && !apex.is_woken, apex.below.filter(|_| branches.crown_gap_m > 0.0));
    Bud {
        day,
        plant: plant.index,
        planting: plant.planting as u32,
        node: apex.below.unwrap_or_default(),
        axis_order: apex.order,
        rank: apex.bearer.1,
        is_woken: apex.is_woken,
        is_allowed: apex.is_woken
            || (first_rank..=branches.last_rank).contains(&apex.bearer.1)
                && (species.is_perennial() || apex.order <= branches.max_order),
        luck: apex.lineage.share(Key::Outgrowth),
        chance: if apex.is_woken || species.is_perennial() { 1.0 } else { branches.chance },
        light_share: senses.of_bearer(apex, carbon),
        min_light_share: if can_rest { branches.min_light_share } else { 0.0 },
        supply_share: carbon.supply_share,
        min_supply_share: if can_rest { branches.min_supply_share } else { 0.0 },
        is_crowded: can_rest
            && tip.is_some_and(|tip| (senses.has_a_neighbour_within)(tip, branches.crown_gap_m)),
    }
}

fn tip_ranks(apices: &[Apex]) -> HashMap<OrganId, u32> {
    apices.iter().filter_map(|apex| Some((apex.shoot?, apex.next_rank))).collect()
}

/// A perennial's bud at bud burst, and whether it would be a spur. Those just below a tip become long shoots.
fn spring_bud(
    (plant, day): (&Plant, u32),
    (apex, tip_ranks): (&Apex, &HashMap<OrganId, u32>),
    (perennial, carbon): (&Perennial, &CarbonBalance),
    senses: &Senses,
) -> (Bud, bool) {
    let (branches, usual) = (&plant.species.branches, bud((plant, day), apex, carbon, senses));
    let below_tip = tip_ranks.get(&apex.bearer.0).map_or(u32::MAX, |tip| tip - apex.bearer.1);
    let is_long = below_tip <= perennial.long_buds
        && apex.order <= branches.max_order
        && carbon.light_share >= branches.min_light_share
        && usual.luck < branches.chance;
    let is_spur = !is_long && !apex.is_woken;
    let (luck, chance) = (apex.lineage.share(Key::Spur), if is_spur { perennial.spur_chance } else { 1.0 });
    (Bud { luck, chance, min_light_share: 0.0, min_supply_share: 0.0, is_crowded: false, ..usual }, is_spur)
}

fn is_a_due_bud(apex: &Apex, clock: &Clock) -> bool {
    apex.order > 0 && apex.shoot.is_none() && !apex.is_resting && apex.next_node_cd < clock.thermal.now_cd
}

/// The buds whose growth is decided today.
pub(crate) fn due_buds(
    today @ (plant, _): (&Plant, u32),
    apices: &[Apex],
    (clock, carbon): (&Clock, &CarbonBalance),
    senses: &Senses,
) -> Vec<(Lineage, Bud)> {
    match plant.species.development.perennial.as_ref().filter(|_| clock.rest == Rest::BudBurst) {
        Some(perennial) => {
            let (tip_ranks, buds) = (tip_ranks(apices), apices.iter().filter(|apex| apex.shoot.is_none()));
            buds.map(|apex| {
                (apex.lineage, spring_bud(today, (apex, &tip_ranks), (perennial, carbon), senses).0)
            })
            .collect()
        }
        None => {
            let buds = apices
                .iter()
                .filter(|apex| is_a_due_bud(apex, clock) && !is_spent(apex, &plant.species, clock));
            buds.map(|apex| (apex.lineage, bud(today, apex, carbon, senses))).collect()
        }
    }
}

/// What a user's rule has said of a bud, if it was asked.
pub(crate) type OwnAnswer<'a> = &'a dyn Fn(&Apex) -> Option<bool>;

/// The flower bud that a shoot ends in, if it does.
fn last_bud(apex: &Apex, species: &Species) -> Option<FlowerBud> {
    let is_terminal = match species.flowers.place {
        FlowerPlace::Spurs if apex.is_spur => false,
        // A branch that is far behind stays barren.
        FlowerPlace::Tips if apex.order == 0 || apex.nodes_left <= 1 => true,
        _ if apex.order == 0 && species.tassel.is_some() => true,
        _ => return None,
    };
    Some(FlowerBud {
        lineage: apex.lineage.child(Key::Cluster, apex.next_rank),
        node: apex.shoot.and(apex.below)?,
        azimuth_rad: apex.azimuth_rad + std::f32::consts::PI,
        ready_cd: apex.next_node_cd + if is_terminal { species.flowers.delay_cd } else { 0.0 },
        is_terminal,
    })
}

/// Tips grow on. Some buds become long shoots or spurs, and the rest never wake.
fn burst_buds(
    today: (&Plant, u32),
    apices: &mut Vec<Apex>,
    (perennial, clock, carbon): (&Perennial, &Clock, &CarbonBalance),
    (senses, own_answer): (&Senses, OwnAnswer),
) {
    let tip_ranks = tip_ranks(apices);
    apices.retain_mut(|apex| {
        if apex.shoot.is_none() {
            let bud;
            (bud, apex.is_spur) = spring_bud(today, (apex, &tip_ranks), (perennial, carbon), senses);
            if !own_answer(apex).unwrap_or(bud.built_in()) {
                return false;
            }
        } else if apex.is_spur
            && apex.lineage.child(Key::Season, clock.season).share(Key::Spur) < perennial.spur_death_chance
        {
            return false;
        }
        if clock.season > 1 {
            apex.vigour_nodes *=
                perennial.vigour_share * (1.0 - f32::from(apex.order > 0) * perennial.apical_control_share);
        }
        if !apex.is_spur && apex.vigour_nodes < LEAST_VIGOUR_NODES {
            return false;
        }
        let vigour_nodes = apex.vigour_nodes
            * (1.0
                + apex
                    .lineage
                    .child(Key::Season, clock.season)
                    .spread(Key::Size, perennial.vigour_spread_share));
        apex.nodes_left =
            if apex.is_spur { 0 } else { vigour_nodes.round() as u32 }.max(perennial.spur_nodes);
        (apex.is_resting, apex.size_rank) = (false, 1);
        apex.next_node_cd = clock.thermal.now_cd - clock.thermal.today_cd;
        true
    });
}

/// Adds the phytomers that are due today. Returns the mass of a whip that is planted with them.
pub(crate) fn grow_apices(
    maker: &mut Organogenesis,
    meristems: &mut Meristems,
    (clock, carbon): (&Clock, &CarbonBalance),
    (senses, own_answer): (&Senses, OwnAnswer),
) -> f64 {
    let (plant, now_cd, mut whip_g) = (maker.plant, clock.thermal.now_cd, 0.0);
    let species = &*plant.species;
    let (development, branches) = (&species.development, &species.branches);
    let mut apices = std::mem::take(&mut meristems.apices);
    if let Some(perennial) = &development.perennial {
        if maker.day == plant.sowing_day && !plant.is_measured && !apices.is_empty() {
            whip_g = maker.add_whip(&mut apices[0], perennial, meristems);
            apices.append(&mut meristems.apices);
        }
        if clock.rest == Rest::BudBurst {
            burst_buds((plant, maker.day), &mut apices, (perennial, clock, carbon), (senses, own_answer));
        }
    }

    let is_starved = carbon.supply_share < branches.min_supply_share;
    for apex in apices.iter_mut().filter(|apex| !apex.is_resting) {
        // A branch that has to rest does not make up the nodes later. One that ends in a flower cannot rest.
        let can_rest = apex.order > 0 && !apex.is_spur && species.flowers.place != FlowerPlace::Tips;
        let waits = if is_a_due_bud(apex, clock) {
            let own = own_answer(apex).filter(|_| clock.rest != Rest::BudBurst);
            !own.unwrap_or_else(|| bud((plant, maker.day), apex, carbon, senses).built_in())
        } else {
            can_rest && apex.next_node_cd < now_cd && (is_starved || senses.hold_back(apex, branches, carbon))
        };
        if waits {
            apex.next_node_cd = apex.next_node_cd.max(now_cd);
        }
        while apex.next_node_cd < now_cd && !is_spent(apex, species, clock) && maker.is_within_limits() {
            maker.light_share = senses.of_own_shoot(apex).unwrap_or(carbon.light_share);
            let made_share = maker.add_phytomer(apex, meristems);
            if species.stem.bolting.as_ref().is_some_and(|bolting| apex.size_rank > bolting.rank)
                && clock.holds_back_shoots(species)
            {
                (apex.size_rank, apex.nodes_left) = (apex.size_rank - 1, apex.nodes_left + 1);
            }
            let pace = match &development.perennial {
                _ if apex.order == 0 => 1.0,
                Some(perennial) if apex.is_spur => perennial.spur_phyllochron_share,
                _ => branches.phyllochron_factor,
            };
            apex.next_node_cd += made_share * pace * f64::from(development.phyllochron_cd.at(apex.size_rank));
        }
        if is_spent(apex, species, clock) {
            apex.is_resting = true;
            meristems.flower_buds.extend(last_bud(apex, species));
        }
    }
    apices.append(&mut meristems.apices);
    apices.retain(|apex| species.is_perennial() || !apex.is_resting);
    meristems.apices = apices;
    whip_g
}

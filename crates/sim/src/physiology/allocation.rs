//! Allocation, or partitioning: organs share a common pool of assimilate by their demand and sink strength,
//! as in GreenLab (Yan and
//! others 2004). The fuller the reserve, the more they ask for, and what it cannot hold goes to the roots.
//! A share is only an offer: what finds no room goes back to the reserve.

use std::f32::consts::PI;

use crownshy_base::maths::powi;
use crownshy_config::{Species, species::Sink};

use super::{
    allometry::{CM2_PER_M2, demand_share_between, stalk_mass_g},
    organ_types::{OrganType, Store},
    temperature::{plateau, ramp},
};
use crate::plant::{
    Ageing, Biomass, CarbonBalance, Clock, Expansion, Identity, Offer, Pools, Size, Stress, Time,
};

/// An annual's roots get nothing from this share of the time from anthesis to maturity. It is our own estimate.
const ROOTS_END_SHARE: f64 = 0.5;

/// Wood is drawn thicker in steps. Once it is due this multiple of its drawn radius, it has found no room, and takes no more mass.
const MOST_UNDRAWN_GIRTH_FACTOR: f32 = 1.25;

/// An organ, as allocation sees it.
pub(crate) struct Claim<'a> {
    pub organ: &'a Identity,
    pub organ_type: &'a OrganType,
    pub parent: Option<usize>,
    pub mass: &'a Biomass,
    pub size: &'a Size,
    pub ageing: &'a Ageing,
    pub expansion: &'a Expansion,
}

impl Claim<'_> {
    fn is_root(&self) -> bool {
        self.organ_type.store == Some(Store::FineRoots)
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Demand {
    pub mass_g: f64,
    pub strength: f64,
}

impl Demand {
    fn met_g(&self, level: f64) -> f64 {
        self.mass_g * (self.strength * level).min(1.0)
    }
}

/// The level at which all demands together get `supply_g`, or infinity if that meets them all.
/// Each is met in proportion to its strength, and none more than fully.
fn level(demands: impl Iterator<Item = Demand>, supply_g: f64) -> f64 {
    let mut all = Vec::from_iter(demands.filter(|demand| demand.mass_g > 0.0));
    all.sort_by(|a, b| b.strength.total_cmp(&a.strength));
    // From the strongest down: their demand, and what is left for them and the weaker ones once the stronger are full.
    let (mut by_strength, mut left_g) = (Vec::new(), supply_g);
    for alike in all.chunk_by(|a, b| a.strength == b.strength) {
        let demand = Demand { mass_g: alike.iter().map(|demand| demand.mass_g).sum(), ..alike[0] };
        by_strength.push((by_strength.len(), demand, left_g));
        left_g = (left_g - demand.mass_g).max(0.0);
    }
    let level = |&(index, _, left_g): &(usize, Demand, f64)| {
        left_g / by_strength[index..].iter().map(|own| own.1.mass_g * own.1.strength).sum::<f64>()
    };
    let first_short = by_strength.partition_point(|own| level(own) * own.1.strength >= 1.0);
    by_strength.get(first_short).map_or(f64::INFINITY, level)
}

/// The share of its demand that the week's warmth allows a sink.
fn warm_share(sink: &Sink, clock: &Clock) -> f64 {
    sink.warmth_c.map_or(1.0, |warmth_c| ramp(clock.week_mean_c, warmth_c))
}

/// The demand for wood or seeds, in grams of leaf or stem.
fn filling(
    claim: &Claim,
    carried_leaf_m2: f32,
    rich_factor: f64,
    species: &Species,
    clock: &Clock,
) -> Demand {
    let (stem, fruits, mass) = (&species.stem, &species.fruits, claim.mass);
    let Time { now_cd, today_cd } = claim.organ_type.time(clock);
    match claim.organ_type.store {
        // The pipe model of Shinozaki and others (1964).
        Some(Store::Wood) => {
            let section_m2 = carried_leaf_m2 / stem.leaf_area_per_section_m2_cm2 / CM2_PER_M2;
            // An annual in flower keeps its riches for its seeds.
            let rich_factor =
                if species.is_perennial() || clock.since_flowering_cd() < 0.0 { rich_factor } else { 1.0 };
            let room_m2 = PI * powi(MOST_UNDRAWN_GIRTH_FACTOR * claim.size.radius_m, 2);
            let [due_g, room_g] = [section_m2, room_m2]
                .map(|section_m2| stalk_mass_g(claim.size.length_m, section_m2, stem.density_g_cm3));
            let (gap_g, room_g) = (rich_factor * due_g - mass.total_g(), room_g - mass.total_g());
            Demand {
                mass_g: (gap_g * (today_cd / stem.thickening_cd).min(1.0)).min(room_g).max(0.0),
                strength: stem.sink.strength,
            }
        }
        Some(Store::Seeds) => {
            let set_cd = if fruits.is_inflorescence() { clock.first_flower_cd } else { claim.organ.born_cd };
            let (age_cd, full_g) =
                (now_cd - set_cd - fruits.seed_sink.delay_cd, mass.seeds * fruits.seed_mass_g);
            let share = demand_share_between(&fruits.seed_sink, age_cd - today_cd, age_cd)
                / (1.0 + clock.hastening_share);
            let warm_share = warm_share(&fruits.seed_sink, clock);
            let (share, rich_factor) = (share * warm_share, 1.0 + (rich_factor - 1.0) * warm_share);
            let seeds_g =
                (rich_factor * share * full_g).min(fruits.rich_factor * full_g - mass.filled_g).max(0.0);
            Demand { mass_g: seeds_g * species.seed_cost_factor(), strength: fruits.seed_sink.strength }
        }
        Some(Store::FineRoots) | None => Demand::default(),
    }
}

/// Roots get more while the soil holds the shoot back (Brouwer 1962).
fn root_share(species: &Species, clock: &Clock, held_back_share: f64) -> f64 {
    let since_cd = clock.since_flowering_cd();
    let (seedling, adult) = (species.assimilation.seedling_root_share, species.assimilation.adult_root_share);
    let share = match since_cd {
        _ if species.is_perennial() => adult,
        ..0.0 => adult + (adult - seedling) * since_cd / species.development.flowering_cd,
        _ => adult * (1.0 - since_cd / ROOTS_END_SHARE / species.development.maturity_cd).max(0.0),
    };
    share * (1.0 + (1.0 - share) * held_back_share)
}

/// The part of a short supply that would go to tubers or a storage root.
fn stored_share(claims: &[Claim], demands: &[[Demand; 2]]) -> f64 {
    let (mut stored, mut all) = (0.0, f64::MIN_POSITIVE);
    for (claim, demands) in claims.iter().zip(demands).filter(|own| !own.0.is_root()) {
        let pull: f64 = demands.iter().map(|demand| demand.mass_g * demand.strength).sum();
        stored += if claim.organ_type.kind.stores_reserves() { pull } else { 0.0 };
        all += pull;
    }
    stored / all
}

/// The share of their expansion that water and nitrogen allow leaves and stems.
pub(super) fn expansion_share(species: &Species, stress: &Stress) -> f64 {
    (1.0 - stress.turgor_loss_share)
        .min(1.0 - species.nitrogen.expansion_loss_factor * stress.nitrogen_deficit_share)
        .max(0.0)
}

/// For each of a plant's organs, which are in order of birth: its clock, and its demands for expansion and for filling.
pub(crate) fn demands(
    species: &Species,
    clock: &Clock,
    carbon: &mut CarbonBalance,
    claims: &[Claim],
) -> (Vec<Offer>, Vec<[Demand; 2]>) {
    let (assimilation, expansion_share) = (&species.assimilation, expansion_share(species, &carbon.stress));
    // The soil evens out the day's heat, so what lies in it goes by the week's mean.
    let swelling_share =
        species.storage.as_ref().map_or(0.0, |storage| plateau(clock.week_mean_c, storage.temperatures_c));
    let mut carried_leaf_m2 = vec![0.0; claims.len()];
    let mut demands = vec![[Demand::default(); 2]; claims.len()];
    let mut offers: Vec<Offer> = claims
        .iter()
        .map(|claim| Offer { clock_cd: claim.expansion.clock_cd, taken_share: 1.0, ..Offer::default() })
        .collect();
    for (index, claim) in claims.iter().enumerate().rev() {
        if let Some(parent) = claim.parent {
            carried_leaf_m2[parent] += carried_leaf_m2[index] + claim.size.area_m2;
        }
        let is_dying = claim.ageing.lifespan_cd.is_some() && claim.ageing.old_share > 0.0;
        if clock.has_ended || is_dying {
            continue;
        }
        let (sink, time, offer) = (&claim.organ_type.sink, claim.organ_type.time(clock), &mut offers[index]);
        let age_cd = time.now_cd - claim.organ.born_cd - sink.delay_cd;
        let step_cd = time.today_cd.min(age_cd).max(0.0);
        carbon.due_g += claim.expansion.full_g * demand_share_between(sink, age_cd - step_cd, age_cd);
        offer.clock_cd =
            offer.clock_cd.max(age_cd - step_cd - assimilation.catch_up_share * sink.duration_cd);
        offer.clock_step_cd = step_cd.min(sink.duration_cd - offer.clock_cd).max(0.0);
        let (richest_factor, allowed_share) = match claim.organ_type {
            OrganType { is_reproductive: true, .. } => (species.fruits.rich_factor, 1.0),
            _ if claim.is_root() => (1.0, 1.0),
            OrganType { kind, .. } if kind.stores_reserves() => (1.0, swelling_share),
            _ => (assimilation.rich_factor, expansion_share),
        };
        let allowed_share = allowed_share * warm_share(sink, clock);
        // A plant that is rich only because the soil or the cold holds it back makes no larger organs.
        let rich_factor = 1.0 + (richest_factor - 1.0) * carbon.rich_share * allowed_share;
        offer.usual_g = claim.expansion.full_g
            * demand_share_between(sink, offer.clock_cd, offer.clock_cd + step_cd)
            * allowed_share;
        demands[index] = [
            Demand { mass_g: offer.usual_g * rich_factor, strength: sink.strength },
            filling(claim, carried_leaf_m2[index], rich_factor, species, clock),
        ];
    }
    (offers, demands)
}

/// An offer for each organ. `strengths` are a user's, in the place of the species'.
pub(crate) fn offers(
    species: &Species,
    clock: &Clock,
    reserve_g: f64,
    carbon: &mut CarbonBalance,
    (claims, strengths): (&[Claim], &[[f64; 2]]),
) -> Vec<Offer> {
    let (assimilation, expansion_share) = (&species.assimilation, expansion_share(species, &carbon.stress));
    let (mut offers, mut demands) = demands(species, clock, carbon, claims);
    for (demand, &strength) in demands.as_flattened_mut().iter_mut().zip(strengths.as_flattened()) {
        *demand = if strength > 0.0 { Demand { strength, ..*demand } } else { Demand::default() };
    }
    // Fibrous roots keep pace with the shoot, and not with what is stored, unless the soil holds the shoot back.
    carbon.root_share = root_share(species, clock, 1.0 - expansion_share)
        * (1.0 - expansion_share * stored_share(claims, &demands));
    let shoot_share = 1.0 - carbon.root_share;
    let all_g = (carbon.potential_g + reserve_g * assimilation.reserve_use_share).max(0.0);
    let (supply_g, axes_g) =
        (all_g * shoot_share, species.roots.drawn_share * carbon.root_share * carbon.potential_g.max(0.0));
    let demands_of = |of_roots: bool| {
        claims
            .iter()
            .zip(&demands)
            .filter(move |(claim, _)| claim.is_root() == of_roots)
            .flat_map(|(_, demands)| *demands)
    };
    let levels = [level(demands_of(false), supply_g), level(demands_of(true), axes_g)];
    for ((offer, claim), [expanding, filling]) in offers.iter_mut().zip(claims).zip(&demands) {
        let level = levels[usize::from(claim.is_root())];
        let cost_factor =
            if claim.organ_type.store == Some(Store::Seeds) { species.seed_cost_factor() } else { 1.0 };
        (offer.expansion_g, offer.filling_g) = (expanding.met_g(level), filling.met_g(level) / cost_factor);
    }
    if clock.thermal.today_cd > 0.0 {
        let demand_g: f64 = demands_of(false).map(|demand| demand.mass_g).sum();
        let met_share = expansion_share * if demand_g > supply_g { supply_g / demand_g } else { 1.0 };
        carbon.supply_share += assimilation.supply_memory_share * (met_share - carbon.supply_share);
        let Stress { turgor_loss_share, nitrogen_deficit_share, .. } = carbon.stress;
        // The scarcer of the two decides, by the law of the minimum.
        let fertile_share = (1.0 - species.water.seed_loss_share * turgor_loss_share)
            .min(1.0 - species.nitrogen.seed_loss_share * nitrogen_deficit_share);
        let income_g = carbon.potential_g * shoot_share * fertile_share;
        carbon.income_g += assimilation.income_memory_share * (income_g - carbon.income_g);
        carbon.pace_cd += assimilation.income_memory_share * (clock.thermal.today_cd - carbon.pace_cd);
    }
    offers
}

/// What a plant's organs have taken of their offers today.
#[derive(Default)]
pub(crate) struct Spending {
    shoot_g: f64,
    seed_g: f64,
    /// By the roots that are drawn.
    root_g: f64,
    /// The mass of its leaves and stems afterwards.
    vegetative_g: f64,
    /// And that of its drawn roots, with their fine ones.
    drawn_roots_g: f64,
}

impl Spending {
    /// Gives an organ the share of its offer that found room.
    pub fn add(
        &mut self,
        organ_type: &OrganType,
        offer: &Offer,
        (expansion, mass, ageing): (&mut Expansion, &mut Biomass, &mut Ageing),
        carbon: &mut CarbonBalance,
    ) {
        let sink = &organ_type.sink;
        expansion.clock_cd = offer.clock_cd + offer.clock_step_cd * offer.taken_share;
        carbon.made_g += expansion.full_g * demand_share_between(sink, offer.clock_cd, expansion.clock_cd);
        ageing.grown_share = (expansion.clock_cd / sink.duration_cd).min(1.0) as f32;
        *mass = mass.after(offer, offer.taken_share);
        let taken_g = offer.expansion_g * offer.taken_share + offer.filling_g;
        match organ_type.store {
            Some(Store::FineRoots) => {
                self.drawn_roots_g += mass.total_g();
                return self.root_g += taken_g;
            }
            Some(Store::Seeds) => self.seed_g += offer.filling_g,
            _ if organ_type.kind.stores_reserves() => {}
            _ => self.vegetative_g += mass.total_g(),
        }
        self.shoot_g += taken_g;
    }

    /// Pays for it from the day's assimilate and the reserve, which keeps what is left.
    pub fn settle(&self, species: &Species, is_growing: bool, carbon: &mut CarbonBalance, pools: &mut Pools) {
        let (assimilation, root_share) = (&species.assimilation, carbon.root_share);
        let seed_respiration_g = self.seed_g * (species.seed_cost_factor() - 1.0);
        let shoot_g = self.shoot_g + seed_respiration_g;
        let root_g = root_share * carbon.potential_g.max(shoot_g / (1.0 - root_share));
        // With nothing left to respire, respiration falls short.
        let assimilated_g = carbon.potential_g.max(shoot_g + root_g - pools.reserve_g);
        pools.supplied_g += assimilated_g - seed_respiration_g;
        pools.reserve_g = (pools.reserve_g + assimilated_g - shoot_g - root_g).max(0.0);

        // The store of the sown seed is no sign of riches.
        let (spare_g, full_g) = (
            pools.reserve_g - assimilation.sown_seed_g,
            assimilation.reserve_limit_share * self.vegetative_g,
        );
        let overflow_g = f64::from(is_growing) * assimilation.reserve_use_share * (spare_g - full_g).max(0.0);
        pools.root_g += root_g - self.root_g;
        let root_capacity_g =
            assimilation.most_root_factor * self.vegetative_g - pools.root_g - self.drawn_roots_g;
        let to_roots_g = overflow_g.min(root_capacity_g.max(0.0));
        // With every sink full, sugar builds up in the leaves and slows them.
        let unmade_g =
            ((overflow_g - to_roots_g) / assimilation.reserve_use_share).min(assimilated_g.max(0.0));
        pools.reserve_g -= to_roots_g + unmade_g;
        pools.root_g += to_roots_g;
        pools.supplied_g -= unmade_g;
        carbon.rich_share = (spare_g / full_g.max(f64::MIN_POSITIVE)).clamp(0.0, 1.0);
    }
}

impl Biomass {
    /// Once it has taken a share of the expansion that it is offered.
    pub fn after(&self, offer: &Offer, taken_share: f64) -> Self {
        Self {
            expanded_g: self.expanded_g + offer.expansion_g * taken_share,
            shortfall_g: self.shortfall_g + (offer.usual_g - offer.expansion_g) * taken_share,
            filled_g: self.filled_g + offer.filling_g,
            ..*self
        }
    }
}

#[cfg(test)]
mod tests {
    use crownshy_testing::Dice;

    use super::*;

    #[test]
    fn offers_use_up_the_supply_or_meet_every_demand() {
        let mut dice = Dice::new(7);
        for _ in 0..500 {
            let demands: Vec<Demand> = (0..dice.below(12))
                .map(|_| Demand {
                    mass_g: dice.between(-0.2, 1.0).max(0.0).into(),
                    strength: (1 + dice.below(4)) as f64,
                })
                .collect();
            let supply_g = f64::from(dice.between(-0.5, 6.0).max(0.0));
            let level = level(demands.iter().copied(), supply_g);
            let offered_g: f64 = demands.iter().map(|demand| demand.met_g(level)).sum();
            let wanted_g: f64 = demands.iter().map(|demand| demand.mass_g).sum();
            assert!((offered_g - supply_g.min(wanted_g)).abs() < 1e-9, "{demands:?} {supply_g}");
        }
    }

    #[test]
    fn whatever_is_supplied_is_spent_or_kept() {
        let (mut dice, species) = (Dice::new(8), Species::default());
        for _ in 0..200 {
            let mut pools = Pools { reserve_g: dice.between(0.0, 1.0).into(), ..Pools::default() };
            let mut carbon = CarbonBalance {
                potential_g: dice.between(-1.0, 3.0).into(),
                root_share: 0.2,
                ..CarbonBalance::default()
            };
            let (before_g, shoot_g) = (
                pools.reserve_g,
                0.8 * (carbon.potential_g + pools.reserve_g).max(0.0) * f64::from(dice.between(0.0, 1.0)),
            );
            Spending { shoot_g, vegetative_g: 2.0, ..Spending::default() }.settle(
                &species,
                true,
                &mut carbon,
                &mut pools,
            );
            let roots_are_full = pools.root_g > 2.0 * species.assimilation.most_root_factor - 1e-9;
            assert!(
                roots_are_full || pools.supplied_g >= carbon.potential_g,
                "no sink with room goes without"
            );
            assert!((before_g + pools.supplied_g - shoot_g - pools.root_g - pools.reserve_g).abs() < 1e-12);
        }
    }
}

//! Organs share the assimilate by their demand and sink strength. A share is only an offer.

use bevy::ecs::system::Query;

use crate::growth::{
    Biomass, Form, Identity, OrganKind, Organs, Plant,
    allometry::{CM2_PER_M2, stalk_mass_g},
    organ::{Expansion, Offer},
    plant::{Clock, Economy, Pools},
};

/// An internode closes the gap to the girth that its leaves need over about this thermal time.
const THICKENING_CD: f64 = 80.0;
/// How much today counts in the plant's sense of its supply.
const MEMORY_SHARE: f64 = 0.25;
/// An organ that had to wait can lag its age by this share of its duration. Past that, growth is lost.
const MOST_LAG_SHARE: f64 = 1.5;

#[derive(Clone, Copy, Debug, Default)]
struct Demand {
    mass_g: f64,
    strength: f64,
}

impl Demand {
    fn met_g(&self, level: f64) -> f64 {
        self.mass_g * (self.strength * level).min(1.0)
    }
}

/// The level at which all demands together get `supply_g`, or infinity if that meets them all.
/// Each is met in proportion to its strength, and none more than fully.
fn level(demands: impl Iterator<Item = Demand>, supply_g: f64) -> f64 {
    let mut by_strength: Vec<Demand> = Vec::new();
    for demand in demands.filter(|demand| demand.mass_g > 0.0) {
        match by_strength.iter_mut().find(|other| other.strength == demand.strength) {
            Some(other) => other.mass_g += demand.mass_g,
            None => by_strength.push(demand),
        }
    }
    by_strength.sort_by(|a, b| b.strength.total_cmp(&a.strength));
    let mut left_g = supply_g;
    for (index, strongest) in by_strength.iter().enumerate() {
        let level =
            left_g / by_strength[index..].iter().map(|demand| demand.mass_g * demand.strength).sum::<f64>();
        if level * strongest.strength < 1.0 {
            return level;
        }
        left_g = (left_g - strongest.mass_g).max(0.0);
    }
    f64::INFINITY
}

/// The demand for mass that needs no room.
fn filling(
    organ: &Identity,
    mass: &Biomass,
    form: &Form,
    carried_leaf_m2: f32,
    plant: &Plant,
    clock: &Clock,
) -> Demand {
    let (stem, fruits) = (&plant.species.stem, &plant.species.fruits);
    match organ.role.kind() {
        OrganKind::Internode => {
            let section_m2 = carried_leaf_m2 / stem.leaf_area_per_section_m2_cm2 / CM2_PER_M2;
            let gap_g = stalk_mass_g(form.size.length_m, section_m2, stem.density_g_cm3) - mass.total_g();
            Demand {
                mass_g: gap_g.max(0.0) * (clock.today_cd / THICKENING_CD).min(1.0),
                strength: stem.sink.strength,
            }
        }
        OrganKind::Fruit => {
            let age_cd = clock.now_cd - organ.born_cd - fruits.seed_delay_cd;
            let share = fruits.seed_sink.share_between(age_cd - clock.today_cd, age_cd);
            Demand {
                mass_g: share * f64::from(fruits.seeds) * fruits.seed_mass_g,
                strength: fruits.seed_sink.strength,
            }
        }
        _ => Demand::default(),
    }
}

pub(in crate::growth) fn share_assimilate(
    mut plants: Query<(&Plant, &Organs, &Clock, &Pools, &mut Economy)>,
    mut all_organs: Query<(&Identity, &Biomass, &Form, &mut Expansion, &mut Offer)>,
) {
    for (plant, organs, clock, pools, mut economy) in &mut plants {
        let species = &plant.species;
        let mut carried_leaf_m2 = vec![0.0; organs.0.len()];
        let mut demands = vec![[Demand::default(); 2]; organs.0.len()];
        for (place, entity) in organs.entities().enumerate().rev() {
            let Ok((organ, mass, form, mut expansion, mut offer)) = all_organs.get_mut(entity) else {
                continue;
            };
            *offer = Offer::default();
            if let Some(parent) = organ.parent.and_then(|id| organs.place_of(id)) {
                carried_leaf_m2[parent] += carried_leaf_m2[place] + form.size.area_m2;
            }
            if clock.maturity_date.is_some() {
                continue;
            }
            let (sink, age_cd) = (organ.role.sink(species), clock.now_cd - organ.born_cd);
            let step_cd = clock.today_cd.min(age_cd).max(0.0);
            economy.due_g += expansion.full_g * sink.share_between(age_cd - step_cd, age_cd);
            expansion.clock_cd = expansion.clock_cd.max(age_cd - step_cd - MOST_LAG_SHARE * sink.duration_cd);
            offer.clock_step_cd = step_cd.min(sink.duration_cd - expansion.clock_cd).max(0.0);
            let share = sink.share_between(expansion.clock_cd, expansion.clock_cd + step_cd);
            demands[place] = [
                Demand { mass_g: expansion.full_g * share, strength: sink.strength },
                filling(organ, mass, form, carried_leaf_m2[place], plant, clock),
            ];
        }

        let assimilation = &species.assimilation;
        let adulthood =
            ((clock.now_cd - plant.emergence_cd) / species.development.flowering_cd).clamp(0.0, 1.0);
        economy.root_share = assimilation.seedling_root_share
            + (assimilation.adult_root_share - assimilation.seedling_root_share) * adulthood;
        let shoot_share = 1.0 - economy.root_share;
        let supply_g = (economy.potential_g + pools.reserve_g * assimilation.reserve_use_share) * shoot_share;
        let level = level(demands.iter().flatten().copied(), supply_g);
        for (entity, [expanding, filling]) in organs.entities().zip(&demands) {
            if let Ok((.., mut offer)) = all_organs.get_mut(entity) {
                (offer.expansion_g, offer.filling_g) = (expanding.met_g(level), filling.met_g(level));
            }
        }

        if clock.today_cd > 0.0 {
            let demand_g: f64 = demands.iter().flatten().map(|demand| demand.mass_g).sum();
            let met_share = if demand_g > supply_g { supply_g / demand_g } else { 1.0 };
            economy.supply_share += MEMORY_SHARE * (met_share - economy.supply_share);
            economy.income_g_cd +=
                MEMORY_SHARE * (economy.potential_g * shoot_share / clock.today_cd - economy.income_g_cd);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::random::Dice;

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
}

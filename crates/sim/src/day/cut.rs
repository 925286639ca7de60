//! Harvests, pruning and thinning, at the end of their day.

use bevy_ecs::system::{Commands, Query, Res, ResMut};
use crownshy_config::{
    Event,
    events::{Part, Standing},
};

use super::shed::{despawn, drop_meristems};
use crate::{
    giving_way::Solver,
    physiology::regrowth::{grow_on_from, regrow},
    plant::{
        Ageing, Anatomy, Biomass, Clock, Each, Expansion, Form, Identity, Meristems, Organs, Plant, Plants,
        Pools, Structure, subtrees,
    },
    process::{Phase, Process, Record, Season},
};

pub(super) fn process() -> Process {
    Process::built_in("cuts").system(Phase::Commit, make_cuts)
}

type Cuttable<'a> = (&'a Plant, Option<&'a Organs>, &'a mut Clock, &'a mut Pools, &'a mut Meristems);

pub(super) fn make_cuts(
    mut commands: Commands,
    (season, order, mut solver, mut record): (Res<Season>, Res<Plants>, ResMut<Solver>, ResMut<Record>),
    mut plants: Query<Cuttable>,
    (structure, mut all_organs): (Structure, Query<(&mut Biomass, &Ageing, &mut Form, &mut Expansion)>),
) {
    let events: Vec<_> =
        season.plan.settings.events.iter().enumerate().filter(|event| event.1.is_on(season.day)).collect();
    let mut was_found = vec![false; events.len()];
    for &entity in order.0.iter().filter(|_| !events.is_empty()) {
        let (plant, organs, mut clock, mut pools, mut meristems) = plants.one_mut(entity);
        // Each cut finds the plant as the last has left it.
        let (mut organs, mut anatomy) = (Organs::of(organs).to_vec(), Anatomy::default());
        for ((_, event), was_found) in events.iter().zip(&mut was_found) {
            let Some(operation) = event.action.cut_of(plant.index, plant.planting) else { continue };
            anatomy.update(&organs, &structure);
            let (identities, parents, states) = (&anatomy.organs, &anatomy.parents, all_organs.each(&organs));
            let part = |index: usize| {
                let (&Identity { id, kind, axis_order, rank, born_day, shoot, .. }, (mass, ageing, form, _)) =
                    (&identities[index], states[index]);
                let (parent, body, mass_g) = (parents[index], solver.body(id), mass.total_g());
                Part {
                    id,
                    parent,
                    kind,
                    axis_order,
                    rank,
                    born_day,
                    shoot,
                    body,
                    length_and_radius_m: (form.size.length_m, form.size.radius_m),
                    mass_g,
                    ripeness: ageing.old_share,
                }
            };
            let parts: Vec<Part> = (0..organs.len()).map(part).collect();
            let standing = Standing { base_m: plant.position_m, parts: &parts, day: season.day };
            let taken = operation.takes(&standing);
            if taken.is_empty() {
                continue;
            }
            *was_found = true;

            let mut cut = subtrees(parents, &taken);
            let stubs = standing.stubs(&cut, &operation.planes());
            let mut cut_shares = Vec::from_iter(cut.iter().map(|&is_cut| f64::from(is_cut)));
            for &(stub, kept_share) in &stubs {
                cut_shares[stub] -= f64::from(kept_share);
            }
            let cut_g = drop_as_litter(states.iter().map(|state| state.0), &cut_shares, &mut pools);
            if operation.is_harvest() {
                pools.harvest.fruits += taken.len() as u32;
                pools.harvest.dry_g += cut_g;
                pools.harvest.fresh_g += cut_g * f64::from(plant.species.fruits.fresh_factor);
                for mass in taken.iter().map(|&index| states[index].0).filter(|mass| mass.filled_g > 0.0) {
                    pools.harvest.season_seed_g += mass.filled_g;
                    pools.harvest.season_seeds += mass.seeds;
                }
            }
            regrow(&plant.species, &clock, (identities, parents), &cut, &mut meristems);
            drop_meristems(&mut meristems, identities, &cut);
            for (stub, kept_share) in stubs {
                cut[stub] = false;
                grow_on_from(&identities[stub], &mut meristems);
                let (mut mass, _, mut form, mut expansion) = all_organs.one_mut(organs[stub]);
                shorten((&mut mass, &mut form, &mut expansion), kept_share);
                solver.cut_back(identities[stub].id, *form);
            }
            if taken[0] == 0 {
                meristems.apices.clear();
                pools.litter_g += std::mem::take(&mut pools.reserve_g) + std::mem::take(&mut pools.root_g);
                (clock.is_removed, clock.has_ended) = (true, true);
            }
            despawn(&mut commands, &organs, &cut);
            organs = organs.into_iter().zip(cut).filter(|organ| !organ.1).map(|organ| organ.0).collect();
        }
    }
    for (&event, was_found) in events.iter().zip(was_found) {
        warn_if_in_vain(event, (season.day, was_found), &mut record.warnings);
    }
}

/// Leaves a share of an internode, which lies inside what it was and lengthens no more.
fn shorten((mass, form, expansion): (&mut Biomass, &mut Form, &mut Expansion), kept_share: f32) {
    form.size = form.size.stub(kept_share);
    expansion.full_size.length_m *= kept_share;
    expansion.clock_cd = f64::from(f32::MAX);
    let Biomass { expanded_g, shortfall_g, filled_g, withdrawn_g, .. } = mass;
    for mass_g in [expanded_g, shortfall_g, filled_g, withdrawn_g, &mut expansion.full_g] {
        *mass_g *= f64::from(kept_share);
    }
}

/// Returns the mass that is cut.
fn drop_as_litter<'a>(
    masses: impl Iterator<Item = &'a Biomass>,
    cut_shares: &[f64],
    pools: &mut Pools,
) -> f64 {
    // Of all its organs and of those that are cut: the mass, and the seeds in it.
    let mut sums_g = [[0.0; 2]; 2];
    for (mass, &cut_share) in masses.zip(cut_shares) {
        for (sum_g, share) in sums_g.iter_mut().zip([1.0, cut_share]) {
            *sum_g = [sum_g[0] + share * mass.total_g(), sum_g[1] + share * mass.seed_g()];
        }
    }
    let ([all_g, all_seed_g], [cut_g, cut_seed_g]) = sums_g.into();
    let share = |part_g: f64, whole_g: f64| if part_g < whole_g { part_g / whole_g } else { 1.0 };
    pools.nitrogen.lose(share(cut_g - cut_seed_g, all_g - all_seed_g), share(cut_seed_g, all_seed_g));
    pools.litter_g += cut_g;
    cut_g
}

/// A rule that repeats is in vain until one of its days finds something.
fn warn_if_in_vain(
    (index, event): (usize, &Event),
    (day, was_found): (u32, bool),
    warnings: &mut Vec<String>,
) {
    let Some(operation) = event.action.cut().filter(|operation| !operation.uproots()) else { return };
    let warning = match operation.missed().filter(|_| event.every_days.is_none()) {
        Some(missed) => format!("on day {day} there was no {missed}"),
        None => format!("events.{index} has found nothing to {}", event.action.verb()),
    };
    if was_found && day > event.day {
        warnings.retain(|earlier| *earlier != warning);
    } else if !was_found && day == event.day {
        warnings.push(warning);
    }
}

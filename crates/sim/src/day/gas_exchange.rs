//! Leaves take up CO2 and give off water, hour by hour: first with their stomata as they would have them, which sets
//! the demand on the roots, and then as far closed as the roots' supply makes them.

use bevy_ecs::{
    entity::Entity,
    resource::Resource,
    system::{Query, Res, ResMut},
};
use rayon::prelude::*;

use super::light::optics;
use crate::{
    physiology::{
        canopy::{Canopy, Climate, Green, Member, Solution, Totals, air::Stand},
        climate::climates,
        leaf::Leaf,
        photosynthesis::{self, sugar_g},
        transplant::is_checked,
    },
    plant::{
        Ageing, CarbonBalance, Clock, Each, Identity, KeptTransfer, Lighting, Midday, Organs, Plant, Plants,
    },
    process::{HourFigures, Phase, Process, Record, Season},
};

pub(super) fn demand() -> Process {
    Process::built_in("leaves").scratch(|_| Exchanges::default()).system(Phase::Uptake, open_stomata)
}

pub(super) fn supply() -> Process {
    Process::built_in("stomata").system(Phase::Assimilate, close_stomata)
}

/// The canopy is solved for as many of these openings as it takes, and each plant lies between two.
const OPENING_SHARES: [f64; 7] = [1.0, 0.6, 0.35, 0.2, 0.1, 0.04, 0.0];
const WATER_KG_MMOL: f64 = 18.015e-6;

/// The canopy at one opening.
struct Opening {
    /// By moment.
    solutions: Vec<Solution>,
    /// By plant.
    water_kg: Vec<f64>,
}

#[derive(Resource, Default)]
pub(super) struct Exchanges {
    plants: Vec<Member>,
    organs: Vec<Green>,
    entities: Vec<Entity>,
    /// By moment.
    canopies: Vec<Canopy>,
    openings: Vec<Opening>,
    /// By plant, the water that it would transpire today, until the soil has said how much it gets.
    pub water_kg: Vec<f64>,
}

impl Exchanges {
    fn add_opening(&mut self, season: &Season) {
        let leaves = Vec::from_iter(season.scene.crops.iter().map(|crop| Leaf::of(&crop.species)));
        let opening_share = OPENING_SHARES[self.openings.len()];
        let solutions: Vec<_> =
            self.canopies.par_iter().map(|canopy| canopy.solve(&leaves, opening_share)).collect();
        let of_plant = |(index, plant): (usize, &Member)| {
            let mmol = |(canopy, solution): (&Canopy, _)| {
                canopy.of_plant(index, plant.planting, solution).gases.z
                    * f64::from(canopy.climate.moment.span_s)
            };
            self.canopies.iter().zip(&solutions).map(mmol).sum::<f64>() * WATER_KG_MMOL
        };
        let water_kg = self.plants.par_iter().with_min_len(64).enumerate().map(of_plant).collect();
        self.openings.push(Opening { solutions, water_kg });
    }

    /// The two openings, and their shares, at which a plant transpires just what it gets.
    fn closure(&mut self, plant: usize, season: &Season) -> [(usize, f64); 2] {
        let supply_kg = self.water_kg[plant];
        for opening in 0..OPENING_SHARES.len() {
            if opening == self.openings.len() {
                self.add_opening(season);
            }
            let wider = opening.saturating_sub(1);
            let [more_kg, less_kg] = [wider, opening].map(|opening| self.openings[opening].water_kg[plant]);
            if less_kg <= supply_kg {
                let share = (supply_kg - less_kg) / (more_kg - less_kg).max(f64::MIN_POSITIVE);
                return [(wider, share), (opening, 1.0 - share)];
            }
        }
        // What leaks through shut stomata is some millionths of the demand.
        [(OPENING_SHARES.len() - 1, 1.0), (0, 0.0)]
    }
}

fn open_stomata(
    (season, order, record, mut exchanges): (Res<Season>, Res<Plants>, Res<Record>, ResMut<Exchanges>),
    plants: Query<(&Plant, Option<&Organs>, &Clock, &CarbonBalance)>,
    all_organs: Query<(&Identity, &Ageing, &Lighting)>,
) {
    let mut new = Exchanges::default();
    for (plant, organs, clock, carbon) in plants.each(&order.0) {
        let (species, first) = (&plant.species, new.organs.len());
        let is_resting = clock.has_ended
            || clock.is_dormant()
            || is_checked(species, plant.transplant_age_days, season.day.saturating_sub(plant.sowing_day));
        for &entity in Organs::of(organs).iter().filter(|_| !is_resting) {
            let (organ, ageing, lighting) = all_organs.one(entity);
            let active_share = photosynthesis::active_share(species, organ, ageing, &carbon.stress);
            let Some(KeptTransfer { transfer, area_m2, .. }) =
                lighting.transfer.filter(|_| active_share > 0.0)
            else {
                continue;
            };
            let capacity_share =
                photosynthesis::capacity_share(&species.photosynthesis, organ.born_cd, lighting.light_share);
            let absorptance = optics(plant, organ).absorptance();
            new.organs.push(Green { transfer, absorptance, area_m2, active_share, capacity_share });
            new.entities.push(entity);
        }
        new.plants.push(Member { planting: plant.planting, organs: first..new.organs.len() });
    }

    let (scene, daylight) = (&season.scene, season.daylight());
    let leaf_m2: f64 = record.plants.iter().map(|plant| plant.leaf_area_m2).sum();
    let stand = Stand {
        ground_m2: scene.ground_m2,
        height_m: record.plants.iter().map(|plant| plant.height_m * plant.leaf_area_m2).sum::<f64>()
            / leaf_m2.max(f64::MIN_POSITIVE),
        leaf_m2,
        has_open_sides: scene.period_m.is_none(),
    };
    let canopy = |climate| Canopy::new(climate, &daylight, (&new.plants, &new.organs), scene.crops.len());
    new.canopies = climates(scene, season.date(), season.weather(), &daylight, &stand)
        .into_par_iter()
        .map(canopy)
        .collect();
    new.add_opening(&season);
    new.water_kg = new.openings[0].water_kg.clone();
    *exchanges = new;
}

fn close_stomata(
    (season, order, mut exchanges, mut record): (Res<Season>, Res<Plants>, ResMut<Exchanges>, ResMut<Record>),
    mut plants: Query<&mut CarbonBalance>,
    mut lightings: Query<&mut Lighting>,
) {
    let (mut exchanges, daylight) = (std::mem::take(&mut *exchanges), season.daylight());
    let closures = Vec::from_iter((0..order.0.len()).map(|plant| exchanges.closure(plant, &season)));
    let Exchanges { plants: members, organs, entities, canopies, openings, water_kg } = &exchanges;
    let noon = canopies.partition_point(|canopy| canopy.climate.moment.solar_hour < 12.0);
    let mut by_moment = vec![Totals::default(); canopies.len()];
    lightings.iter_mut().for_each(|mut lighting| lighting.midday = None);
    for (index, (member, closure)) in members.iter().zip(closures).enumerate() {
        let blend = |moment: usize, of: &dyn Fn(&Solution) -> Totals| {
            let parts = closure.iter().filter(|part| part.1 > 0.0);
            parts.fold(Totals::default(), |sum, &(opening, share)| {
                sum.plus(of(&openings[opening].solutions[moment]), share)
            })
        };
        let mut gross_umol = 0.0;
        for (moment, (canopy, all)) in canopies.iter().zip(&mut by_moment).enumerate() {
            let own = blend(moment, &|solution| canopy.of_plant(index, member.planting, solution));
            gross_umol += own.gases.y * f64::from(canopy.climate.moment.span_s);
            *all = all.plus(own, 1.0);
        }
        let mut carbon = plants.one_mut(order.0[index]);
        (carbon.photosynthesis_g, carbon.transpiration_kg) = (sugar_g(gross_umol.max(0.0)), water_kg[index]);
        for organ in member.organs.clone() {
            let Totals { gases, by_area } = blend(noon, &|solution| {
                canopies[noon].of_organ(&organs[organ], member.planting, &daylight, solution)
            });
            let [assimilation_umol_m2_s, transpiration_mmol_m2_s, leaf_c, conductance_mol_m2_s] =
                [gases.x, gases.z, by_area.y, by_area.z].map(|sum| (sum / by_area.x) as f32);
            lightings.one_mut(entities[organ]).midday = Some(Midday {
                leaf_c,
                conductance_mol_m2_s,
                transpiration_mmol_m2_s,
                assimilation_umol_m2_s,
            });
        }
    }
    record.hours = hours(&season, canopies, &by_moment);
}

fn hours(season: &Season, canopies: &[Canopy], totals: &[Totals]) -> Vec<HourFigures> {
    let (ground_m2, moments) =
        (season.scene.ground_m2, Vec::from_iter(canopies.iter().map(|canopy| &canopy.climate).zip(totals)));
    let hour = |moments: &[(&Climate, &Totals)]| {
        let mean = |figure: &dyn Fn(&Climate, &Totals) -> f64| {
            moments
                .iter()
                .map(|(climate, totals)| figure(climate, totals) * f64::from(climate.moment.span_s) / 3600.0)
                .sum::<f64>()
        };
        let leaf_m2 = mean(&|_, totals| totals.by_area.x);
        let of_leaves = |sum: f64| (leaf_m2 > 0.0).then(|| sum / leaf_m2);
        HourFigures {
            day: season.day,
            hour: moments[0].0.moment.solar_hour as u32,
            air_c: mean(&|climate, _| climate.air.air_c),
            leaf_c: of_leaves(mean(&|_, totals| totals.by_area.y)),
            assimilation_umol_m2_s: mean(&|_, totals| totals.gases.x) / ground_m2,
            transpiration_mm: mean(&|_, totals| totals.gases.z) * 3600.0 * WATER_KG_MMOL
                / season.watered_m2(),
            gross_assimilation_umol_m2_s: mean(&|_, totals| totals.gases.y) / ground_m2,
            conductance_mol_m2_s: of_leaves(mean(&|_, totals| totals.by_area.z)),
            par_umol_m2_s: mean(&|climate, _| climate.moment.par_umol_m2_s().into()),
            vapour_deficit_kpa: mean(&|climate, _| climate.air.deficit_kpa()),
        }
    };
    moments.chunk_by(|a, b| a.0.moment.solar_hour as u32 == b.0.moment.solar_hour as u32).map(hour).collect()
}

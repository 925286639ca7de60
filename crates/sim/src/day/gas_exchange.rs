//! Leaves take up CO2 and give off water, hour by hour: first with their stomata as they would have them, which sets
//! the demand on the roots, and then as far closed as the roots' supply makes them.

use bevy_ecs::{
    entity::Entity,
    resource::Resource,
    system::{Query, Res, ResMut},
};

use super::{
    hour_figures::hours,
    light::{Stand, Stands, optics},
};
use crate::{
    physiology::{
        canopy::{Green, Member, Totals, whole_day::CanopyDay},
        climate::climates,
        leaf::Leaf,
        photosynthesis::{self, sugar_g},
        transplant::is_checked,
    },
    plant::{
        Ageing, CarbonBalance, Clock, Each, Identity, KeptTransfer, Lighting, Midday, Organs, Plant, Plants,
    },
    process::{Phase, Process, Record, Season},
};

pub(super) fn demand() -> Process {
    Process::built_in("leaves").scratch(|_| Exchanges::default()).system(Phase::Uptake, open_stomata)
}

pub(super) fn supply() -> Process {
    Process::built_in("stomata").system(Phase::Assimilate, close_stomata)
}

/// A stand's day, with the number of each of its plants and the entity of each of its organs.
struct StandDay {
    day: CanopyDay,
    plants: Vec<usize>,
    organs: Vec<Entity>,
}

#[derive(Resource, Default)]
pub(super) struct Exchanges {
    /// In the order of `Stands`.
    stands: Vec<StandDay>,
    /// By plant, the water that it would transpire today, until the soil has said how much it gets.
    pub water_kg: Vec<f64>,
}

fn leaves<'a>(stand: &Stand, season: &'a Season) -> Vec<Leaf<'a>> {
    stand.plantings.iter().map(|&planting| Leaf::of(&season.scene.crops[planting].species)).collect()
}

fn open_stomata(
    (season, order, stands, mut exchanges): (Res<Season>, Res<Plants>, Res<Stands>, ResMut<Exchanges>),
    plants: Query<(&Plant, Option<&Organs>, &Clock, &CarbonBalance)>,
    all_organs: Query<(&Identity, &Ageing, &Lighting)>,
) {
    let (daylight, plants) = (season.daylight(), plants.each(&order.0));
    let by_planting = Vec::from_iter(plants.chunk_by(|a, b| a.0.planting == b.0.planting));
    let of_stand = |stand: &Stand| {
        let (mut members, mut greens, mut numbers, mut entities) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for (place, &planting) in stand.plantings.iter().enumerate() {
            for &(plant, organs, clock, carbon) in by_planting[planting] {
                let (species, first) = (&plant.species, greens.len());
                let days = season.day.saturating_sub(plant.sowing_day);
                if clock.has_ended
                    || clock.is_dormant()
                    || is_checked(species, plant.transplant_age_days, days)
                {
                    continue;
                }
                for &entity in Organs::of(organs) {
                    let (organ, ageing, lighting) = all_organs.one(entity);
                    let active_share = photosynthesis::active_share(species, organ, ageing, &carbon.stress);
                    if let Some(KeptTransfer { transfer, area_m2, .. }) =
                        lighting.transfer.filter(|_| active_share > 0.0)
                    {
                        let capacity_share = photosynthesis::capacity_share(
                            &species.photosynthesis,
                            organ.born_cd,
                            lighting.remembered(),
                        );
                        let absorptance = optics(plant, organ).absorptance();
                        greens.push(Green { transfer, absorptance, area_m2, active_share, capacity_share });
                        entities.push(entity);
                    }
                }
                members.push(Member { planting: place, organs: first..greens.len() });
                numbers.push(plant.index as usize);
            }
        }
        let climates = climates(&season.scene, season.date(), season.weather(), &daylight, &stand.layout);
        let day = CanopyDay::new(climates, &daylight, (members, greens), &leaves(stand, &season));
        StandDay { day, plants: numbers, organs: entities }
    };
    let (stands, mut water_kg) = (Vec::from_iter(stands.0.iter().map(of_stand)), vec![0.0; plants.len()]);
    for stand in &stands {
        stand
            .plants
            .iter()
            .enumerate()
            .for_each(|(member, &plant)| water_kg[plant] = stand.day.demand_kg(member));
    }
    *exchanges = Exchanges { stands, water_kg };
}

fn close_stomata(
    (season, order, stands): (Res<Season>, Res<Plants>, Res<Stands>),
    (mut exchanges, mut record): (ResMut<Exchanges>, ResMut<Record>),
    mut plants: Query<&mut CarbonBalance>,
    mut lightings: Query<&mut Lighting>,
) {
    let (Exchanges { stands: days, water_kg }, daylight) =
        (std::mem::take(&mut *exchanges), season.daylight());
    let noon = daylight.moments.partition_point(|moment| moment.solar_hour < 12.0);
    let (mut by_moment, mut gross_umol) =
        (vec![Totals::default(); daylight.moments.len()], vec![0.0; water_kg.len()]);
    lightings.iter_mut().for_each(|mut lighting| lighting.midday = None);
    for (stand, StandDay { mut day, plants, organs }) in stands.0.iter().zip(days) {
        let leaves = leaves(stand, &season);
        for (member, plant) in plants.into_iter().enumerate() {
            let closure = day.closure(member, water_kg[plant], &leaves);
            for (moment, all) in by_moment.iter_mut().enumerate() {
                let own = day.of_plant(member, closure, moment);
                gross_umol[plant] += own.gases.y * f64::from(daylight.moments[moment].span_s);
                *all = all.plus(own, 1.0);
            }
            for organ in day.plants[member].organs.clone() {
                let Totals { gases, by_area } = day.of_organ((member, organ), closure, noon, &daylight);
                let [assimilation_umol_m2_s, transpiration_mmol_m2_s, leaf_c, conductance_mol_m2_s] =
                    [gases.x, gases.z, by_area.y, by_area.z].map(|sum| (sum / by_area.x) as f32);
                lightings.one_mut(organs[organ]).midday = Some(Midday {
                    leaf_c,
                    conductance_mol_m2_s,
                    transpiration_mmol_m2_s,
                    assimilation_umol_m2_s,
                });
            }
        }
    }
    for ((&entity, gross_umol), water_kg) in order.0.iter().zip(gross_umol).zip(water_kg) {
        let mut carbon = plants.one_mut(entity);
        // In hot air with little CO2, photorespiration can undo more than a leaf fixes. That is then upkeep's to pay.
        (carbon.photosynthesis_g, carbon.transpiration_kg) = (sugar_g(gross_umol.max(0.0)), water_kg);
    }
    record.hours = hours(&season, &daylight, &by_moment);
}

//! Each stand's transfers are found anew, unless they are still fresh.

use bevy_ecs::{
    entity::Entity,
    system::{Query, Res, ResMut},
};
use crownshy_config::LightModel;
use crownshy_space::light::{Shadow, bands::PAR};
use rayon::prelude::*;

use super::{Backdrop, Foliage, GroundLight, Part, Stands, backdrop, crowns, freshness, projected, stands};
use crate::{
    giving_way::Solver,
    plant::{Each, Form, Identity, KeptTransfer, Lighting, Organs, Plant, Plants},
    process::{PerScene, Season},
    shapes::OrganMesher,
};

/// When a planting's transfers were last found, and what belongs to them as a whole.
#[derive(Clone, Default)]
pub(crate) struct Renewal {
    /// 0 until they have been.
    pub day: u32,
    pub organs: u32,
    /// How many plantings its stand had.
    pub plantings: u32,
    /// The first of those has that of them all.
    pub shadow: Shadow,
}

pub(super) fn renew_transfers(
    (season, order, solver, backdrop): (Res<Season>, Res<Plants>, Res<Solver>, Res<Backdrop>),
    (mut last, mut ground_light, mut stands): (PerScene<Vec<Renewal>>, ResMut<GroundLight>, ResMut<Stands>),
    plants: Query<(&Plant, Option<&Organs>)>,
    all_organs: Query<(&Identity, &Form, &OrganMesher)>,
    mut lightings: Query<&mut Lighting>,
) {
    let part = |&entity: &Entity| {
        let (organ, form, mesher) = all_organs.one(entity);
        let body = solver.body(organ.id).filter(|_| !organ.kind.lives_below_ground())?;
        let area_m2 = mesher.0.shade_area_m2(body, &form.size);
        (area_m2 > 0.0).then_some(Part { entity, organ, form, mesher, body, area_m2 })
    };
    let of_plant = |&entity: &Entity| {
        let (plant, organs) = plants.one(entity);
        (plant, Organs::of(organs).iter().filter_map(part).collect())
    };
    let foliage: Vec<Foliage> = order.0.par_iter().with_min_len(16).map(of_plant).collect();
    let bare = backdrop.surroundings(&season.scene, season.date(), season.weather());
    let bare_shares = backdrop::ground_light_shares(&season.scene, &bare, season.day);
    ground_light.0 = (!season.scene.settings.obstacles.is_empty())
        .then(|| season.daylight().mean(bare_shares.map(|shares| shares[PAR])).into());

    let by_planting = Vec::from_iter(foliage.chunk_by(|a, b| a.0.planting == b.0.planting));
    stands.0 = stands::stands(&by_planting, &season.scene, bare.suns.as_ref().map_or(&[], |suns| suns));

    let (mut renewals, mut transfers) = (vec![Renewal::default(); by_planting.len()], Vec::new());
    for stand in &stands.0 {
        let plants = Vec::from_iter(stand.plantings.iter().flat_map(|&planting| by_planting[planting]));
        let is_fresh = |&planting: &usize| {
            let own = last.get(planting).filter(|own| {
                own.day == last[stand.plantings[0]].day && own.plantings as usize == stand.plantings.len()
            });
            own.is_some_and(|own| {
                freshness::is_fresh(own, &season, by_planting[planting], &lightings.as_readonly())
            })
        };
        let (found, shadow) = match season.scene.settings.light {
            LightModel::RayTracing if stand.plantings.iter().all(is_fresh) => {
                stand.plantings.iter().for_each(|&planting| renewals[planting] = last[planting].clone());
                continue;
            }
            LightModel::RayTracing => projected::transfers(&plants, stand, &season, (&bare, bare_shares)),
            LightModel::BeerLambert => crowns::transfers(&plants, &season.scene, &bare),
        };
        for &planting in &stand.plantings {
            let organs = by_planting[planting].iter().map(|plant| plant.1.len() as u32).sum();
            renewals[planting] = Renewal {
                day: season.day,
                organs,
                plantings: stand.plantings.len() as u32,
                ..Renewal::default()
            };
        }
        renewals[stand.plantings[0]].shadow = shadow;
        transfers.push(plants.into_iter().flat_map(|plant| &plant.1).zip(found));
    }
    let is_outdated = |plant: &Plant| [0, season.day].contains(&renewals[plant.planting].day);
    for (_, organs) in plants.iter().filter(|plant| is_outdated(plant.0)) {
        Organs::of(organs).iter().for_each(|&entity| lightings.one_mut(entity).transfer = None);
    }
    for (part, transfer) in transfers.into_iter().flatten() {
        let kept =
            KeptTransfer { transfer, area_m2: part.area_m2, centre_m: part.body.bounds.centre().into() };
        lightings.one_mut(part.entity).transfer = Some(kept);
    }
    *last = renewals;
}

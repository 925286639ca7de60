//! Light that the leaves catch becomes the day's possible assimilate.

use bevy::ecs::system::{Query, Res};
use chrono::Datelike;
use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::{
    geometry::Aabb,
    growth::{
        Ageing, Canopy, Form, Identity, OrganKind, Organs, Plant, Plants, Season,
        plant::{Clock, Economy},
    },
    light::{
        PAR_SHARE,
        beer_lambert::{self, Crown},
        sun,
    },
};

/// Light also comes in from the side, so a crown draws on ground beyond its edge, by this share of its depth.
const SIDE_LIGHT_SHARE: f32 = 0.2;
/// How much of the way to today's direction of light a plant's sense of it moves.
const DAILY_TURN_SHARE: f32 = 0.15;
/// Turns a crown's brighter side into a lean of the light.
const SHADE_LEAN: f32 = 3.0;

type Foliage<'w, 's, 'a> = Query<'w, 's, (&'a Identity, &'a Form, &'a Ageing)>;

/// The cylinder over which a plant's green area has the same spread as in its blades.
fn crown(plant: &Plant, organs: &Organs, all_organs: &Foliage, canopy: &Canopy) -> Option<Crown> {
    let (mut green_m2, mut sum, mut sum_of_squares, mut bounds) = (0.0, Vec2::ZERO, 0.0, Aabb::EMPTY);
    for (organ, form, ageing) in all_organs.iter_many(organs.entities()) {
        if let (OrganKind::Blade, Some(body)) = (organ.role.kind(), canopy.body(organ.id)) {
            let (area_m2, offset_m) = (
                form.size.area_m2 * (1.0 - ageing.old_share),
                (body.bounds.centre() - plant.position_m).xz(),
            );
            green_m2 += area_m2;
            sum += offset_m * area_m2;
            sum_of_squares +=
                (offset_m.length_squared() + body.bounds.size().xz().length_squared() / 12.0) * area_m2;
            bounds = bounds.union(body.bounds);
        }
    }
    (green_m2 > 0.0).then(|| {
        let (centre_m, depth_m) = (sum / green_m2, bounds.size().y.max(1e-3));
        let variance_m2 = (sum_of_squares / green_m2 - centre_m.length_squared()).max(0.0);
        Crown {
            centre_m: plant.position_m.xz() + centre_m,
            radius_m: (2.0 * variance_m2).sqrt() + SIDE_LIGHT_SHARE * depth_m,
            bottom_m: bounds.min.y,
            top_m: bounds.min.y + depth_m,
            shade_m2: green_m2 * plant.species.assimilation.extinction_coefficient,
        }
    })
}

pub(in crate::growth) fn intercept(
    (season, order, canopy): (Res<Season>, Res<Plants>, Res<Canopy>),
    mut plants: Query<(&Plant, &Organs, &Clock, &mut Economy)>,
    all_organs: Foliage,
) {
    let crowns: Vec<_> = plants
        .iter_many(&order.0)
        .map(|(plant, organs, ..)| crown(plant, organs, &all_organs, &canopy))
        .collect();
    let captures = beer_lambert::captures(&crowns, season.scene.period_m);
    let noon_sun = sun::direction(season.scene.settings.site.latitude_deg, season.date().ordinal(), 12.0);
    let par_mj_m2 = season.weather().srad_mj_m2 * PAR_SHARE;

    for (plant, _, clock, mut economy) in &mut plants {
        let (capture, development) = (captures[plant.index as usize], &plant.species.development);
        // Photosynthesis reaches its full rate half-way from the base temperature to the optimum.
        let warmth = (2.0 * clock.today_cd
            / (development.optimum_temperature_c - development.base_temperature_c))
            .min(1.0);
        economy.potential_g =
            f64::from(capture.ground_m2) * par_mj_m2 * plant.species.assimilation.light_use_g_mj * warmth;

        economy.light_share =
            crowns[plant.index as usize].map_or(1.0, |crown| capture.ground_m2 / crown.shade_m2);
        let lean = noon_sun.xz() + capture.brighter_side * SHADE_LEAN;
        let today = Vec3::new(lean.x, 1.0, lean.y).normalize();
        economy.towards_light = economy.towards_light.lerp(today, DAILY_TURN_SHARE).normalize();
    }
}

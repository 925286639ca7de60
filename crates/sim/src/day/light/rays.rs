//! Ray tracing among coarse copies of the organs, the obstacles and the soil.

use crownshy_space::{
    geometry::Triangle,
    light::tracer::{Surroundings, TriangleSet},
};
use glam::Vec3A;
use rayon::prelude::*;

use super::{Foliage, Light, Lit, Parts, turns::Turns};
use crate::{giving_way::Solver, plant::Key, process::Season};

/// From the sky, to find what an endless field takes as a whole.
const SKY_RAYS: u32 = 500;
/// A speck's side, as a share of its blade's.
const SPECK_SHARE: f32 = 0.05;
const SPECK_ROUNDS: u32 = 32;

/// The triangles that stand for a plant's organs, and where each organ's end.
struct Shade {
    triangles: Vec<Triangle>,
    ends: Vec<usize>,
}

impl Shade {
    fn of((_, parts, _): &Foliage, solver: &Solver) -> Self {
        let mut triangles = Vec::new();
        let mut add = |(organ, form, _, mesher): &Parts| {
            if let Some(body) = solver.body(organ.id).filter(|_| !organ.kind.lives_below_ground()) {
                mesher.0.add_shade(body, &form.size, &mut triangles);
            }
            triangles.len()
        };
        let ends = parts.iter().map(&mut add).collect();
        Self { triangles, ends }
    }

    fn of_organ(&self, index: usize) -> &[Triangle] {
        &self.triangles[index.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[index]]
    }
}

/// `bare` is the scene without its plants.
pub(super) fn light(foliage: &[Foliage], solver: &Solver, season: &Season, bare: &Surroundings) -> Light {
    let (settings, period_m) = (&season.scene.settings, season.scene.period_m);
    let turns: Vec<Turns> =
        foliage.iter().map(|plant| Turns::new(plant, settings.rays_per_leaf_cm2, season.day)).collect();
    // An endless field that grows fast is balanced by rays from the sky on every day.
    let is_traced = turns.iter().any(|turns| turns.is_due() || period_m.is_some() && turns.changes_daily());
    let shades: Vec<Shade> =
        foliage.par_iter().filter(|_| is_traced).map(|plant| Shade::of(plant, solver)).collect();
    let triangles = foliage.iter().zip(&shades).flat_map(|((plant, parts, _), shade)| {
        parts.iter().enumerate().flat_map(|(index, part)| {
            let surface = 2 * plant.planting as u32 + u32::from(!part.0.kind.is_lamina());
            shade.of_organ(index).iter().map(move |&triangle| (triangle, surface))
        })
    });
    let plants = TriangleSet::new(triangles, period_m).into();
    let surroundings = Surroundings {
        landscapes: bare.landscapes.iter().map(|landscape| landscape.with(&plants)).collect(),
        soil_reflectance: settings.soil_reflectance,
        ..*bare
    };

    let of_plant = |((plant, parts, _), turns): (&Foliage, &Turns)| {
        let lit = |(index, part @ (organ, form, _, mesher)): (usize, &Parts)| {
            let body = solver.body(organ.id).filter(|_| !organ.kind.lives_below_ground())?;
            let area_m2 = mesher.0.shade_area_m2(body, &form.size);
            let turn = turns.of(part, area_m2);
            let exposure = turn.is_due.then(|| {
                let seed = organ.lineage.child(Key::Light, season.day).0;
                surroundings.exposure(
                    shades[plant.index as usize].of_organ(index),
                    turn.rounds,
                    seed,
                    turn.scattered,
                )
            });
            Some(Lit { area_m2, exposure, days: turn.every_days, rounds: turn.rounds })
        };
        parts.par_iter().with_min_len(128).enumerate().map(lit).collect()
    };
    let from_sky = (is_traced && period_m.is_some())
        .then(|| (surroundings.catch(2 * season.scene.crops.len(), SKY_RAYS, season.day), SKY_RAYS));
    let is_in_the_open = season.scene.lamps.is_empty()
        && !settings.obstacles.iter().any(|obstacle| obstacle.stands_on(season.day));
    let unscreened = |plant: &Foliage| match is_in_the_open {
        true => 1.0,
        false => unscreened_share(plant, solver, bare, season.day),
    };
    Light {
        organs: foliage.par_iter().zip(&turns).map(of_plant).collect(),
        from_sky,
        unscreened_shares: foliage.par_iter().map(unscreened).collect(),
    }
}

/// The light on level specks, one where each blade is and weighed by its area.
fn unscreened_share(
    (plant, parts, _): &Foliage,
    solver: &Solver,
    surroundings: &Surroundings,
    day: u32,
) -> f32 {
    let speck = |(organ, form, ..): &Parts| {
        let centre_m = solver.body(organ.id).filter(|_| organ.kind.is_lamina())?.bounds.centre();
        let side_m = SPECK_SHARE * form.size.area_m2.sqrt();
        Some(Triangle([centre_m, centre_m + Vec3A::Z * side_m, centre_m + Vec3A::X * side_m]))
    };
    let specks: Vec<Triangle> = parts.iter().filter_map(speck).collect();
    if specks.is_empty() {
        return 1.0;
    }
    let seed = plant.lineage.child(Key::Light, day).0;
    surroundings.exposure(&specks, SPECK_ROUNDS, seed, None).incident(surroundings.daylight)
}

//! The projection of coarse copies of the organs, among the obstacles and over the soil.

use crownshy_space::light::{
    BySource, Shadow, Transfer,
    bands::Spectrum,
    projection::{Canopy, Shades},
    tracer::Surroundings,
};
use rayon::prelude::*;

use super::{Foliage, Part, Stand, optics};
use crate::{physiology::allometry::CM2_PER_M2, process::Season};

/// The sky's lines for each of a scene's `rays_per_leaf_cm2`: on a square centimetre, at least and at most on a
/// usual organ that assimilates, and at least on a usual plant and on the whole stand.
const LINES_PER_CM2: f32 = 4.0;
const LINES_PER_ORGAN: [f32; 2] = [120.0, 400.0];
const LEAST_LINES_PER_PLANT: f32 = 1200.0;
const LEAST_LINES: f32 = 8000.0;
/// Seedlings among large plants may ask for this multiple of the lines that those need.
const SEEDLING_FACTOR: f32 = 3.0;
/// So that the finest setting on the largest scene stays within about a gigabyte.
const MOST_LINES: f32 = 40e6;

/// So many organs are copied on one thread.
const CHUNK: usize = 256;

fn lines_per_m2(foliage: &[&Foliage], rays_per_leaf_cm2: f32) -> f32 {
    let (mut all_m2, mut all_lines, mut finest_per_m2) = (f32::MIN_POSITIVE, 0.0, 0_f32);
    for planting in foliage.chunk_by(|a, b| a.0.planting == b.0.planting) {
        let parts = || planting.iter().flat_map(|plant| &plant.1);
        let area_m2: f32 = parts().map(|part| part.area_m2).sum();
        let has_green_stalks = planting[0].0.species.photosynthesis.other_organs_share > 0.0;
        let organs = parts().filter(|part| has_green_stalks || part.organ.kind.is_lamina()).count() as f32;
        let plants = planting.iter().filter(|plant| !plant.1.is_empty()).count() as f32;
        let [least, most] = LINES_PER_ORGAN.map(|lines| lines * organs);
        let lines =
            (LINES_PER_CM2 * CM2_PER_M2 * area_m2).clamp(least, most).max(LEAST_LINES_PER_PLANT * plants);
        (all_m2, all_lines) = (all_m2 + area_m2, all_lines + lines);
        finest_per_m2 = finest_per_m2.max(lines / area_m2.max(f32::MIN_POSITIVE));
    }
    let lines = (finest_per_m2 * all_m2).min(SEEDLING_FACTOR * all_lines).max(LEAST_LINES);
    ((rays_per_leaf_cm2 * lines).min(MOST_LINES.max(all_lines / 40.0)) / all_m2).min(1e12)
}

/// For each part, by plant. `bare` is the scene without its plants, and the light that it leaves on the ground.
pub(super) fn transfers(
    foliage: &[&Foliage],
    stand: &Stand,
    season: &Season,
    bare: (&Surroundings, BySource<Spectrum>),
) -> (Vec<Transfer>, Shadow) {
    let parts = Vec::from_iter(
        foliage.iter().flat_map(|(plant, parts)| parts.iter().map(move |part| (*plant, part))),
    );

    let of_chunk = |(chunk, parts): (usize, &[(_, &Part)])| {
        let (mut own, mut numbered) = (Vec::new(), Vec::with_capacity(4 * CHUNK));
        for (number, (_, part)) in ((chunk * CHUNK) as u32..).zip(parts) {
            part.mesher.0.add_shade(part.body, &part.form.size, &mut own);
            numbered.extend(own.drain(..).map(|triangle| (triangle, number)));
        }
        Shades::of(&numbered)
    };

    let shades: Vec<Shades> = parts.par_chunks(CHUNK).enumerate().map(of_chunk).collect();
    let (scene, settings) = (&season.scene, &season.scene.settings);
    let canopy = Canopy {
        shades: &shades,
        optics: &Vec::from_iter(parts.iter().map(|(plant, part)| optics(plant, part.organ))),
        areas_m2: &Vec::from_iter(parts.iter().map(|(_, part)| part.area_m2)),
        soil_reflectance: settings.soil_reflectance,
        period_m: scene.period_m,
        ground_m2: stand.shaded_ground_m2,
        lines_per_m2: lines_per_m2(foliage, settings.rays_per_leaf_cm2),
        seed: season.day,
    };
    let projected = canopy.project(bare.0, bare.1);
    (projected.organs, projected.shadow)
}

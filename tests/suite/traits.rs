//! The breeder's traits, against the tables and meshes that they sum up.

use crownshy::{Frame, Organ, OrganKind, Scene};
use glam::Vec3;
use serde_json::Value;

use crate::{end_of, example, finished, scene, summary};

const STAND: [(&str, &str); 3] = [
    ("plantings.0.layout", "Rows(rows: 2, per_row: 3, row_spacing_m: 0.3, plant_spacing_m: 0.1)"),
    ("boundary", "Periodic"),
    ("collisions", "Off"),
];

fn summed_up(scene: &Scene) -> (Value, Frame) {
    let simulation = finished(scene);
    (summary(&simulation), simulation.frame())
}

fn points(organ: &Organ) -> Vec<Vec3> {
    organ.mesh().into_iter().flat_map(|mesh| mesh.positions_m).map(Vec3::from).collect()
}

#[test]
fn yield_components_multiply_to_the_yield() {
    let soil = [("weather.rain_mm", "1"), ("soil", "(texture: Loam, irrigate_below_share: 0.6)")];
    let (summary, frame) = summed_up(&scene(&[&STAND[..], &soil].concat()));
    let of = |name: &str| summary[name].as_f64().unwrap();
    let fruits = frame.organs.iter().filter(|organ| organ.kind == OrganKind::Fruit);
    let lowest_m = |plant| {
        fruits
            .clone()
            .filter(|fruit| fruit.plant == plant)
            .flat_map(points)
            .map(|point| point.y)
            .fold(9.0, f32::min)
    };
    for (found, expected) in [
        (of("fruits_m2") * of("seeds_per_fruit") * of("seed_mass_mg") / 1e3, of("seed_g_m2")),
        (of("harvest_index") * of("shoot_g_m2"), of("seed_g_m2")),
        (of("market_yield_t_ha") * 87.0, of("seed_g_m2")),
        (
            of("water_use_efficiency_g_kg") * (of("season_transpiration_mm") + of("season_evaporation_mm")),
            of("seed_g_m2"),
        ),
        (of("lowest_fruit_m"), f64::from((0..6).map(lowest_m).sum::<f32>() / 6.0)),
    ] {
        assert!((found / expected - 1.0).abs() < 0.01, "{found} for {expected}");
    }
    assert!(
        (1.0..3.5).contains(&of("radiation_use_efficiency_g_mj")) && of("closure_day") < of("peak_lai_day"),
        "{summary}"
    );
}

#[test]
fn a_fleshy_crop_is_sold_fresh_with_all_that_was_picked() {
    let (summary, frame) = summed_up(&example("cucumber", &[("period_m", "(1.2, 1.0)")]));
    let of = |name: &str| summary[name].as_f64().unwrap();
    let fruits = frame.organs.iter().filter(|organ| organ.kind == OrganKind::Fruit);
    let dry_g_m2 = of("harvested_g_m2") + fruits.map(|fruit| fruit.mass_g).sum::<f64>() / of("ground_m2");
    let fresh_g_m2 = dry_g_m2 * of("harvested_fresh_g_m2") / of("harvested_g_m2");
    assert!((100.0 * of("market_yield_t_ha") / fresh_g_m2 - 1.0).abs() < 1e-4);
    let (alone, _) = summed_up(&example("cucumber", &[]));
    assert!(alone["extinction_coefficient"].is_null() && alone["water_use_efficiency_g_kg"].is_null());
}

#[test]
fn leaf_angle_and_width_are_those_of_the_meshes() {
    for species in ["soybean", "maize", "wheat"] {
        let frame =
            end_of(&scene(&[&STAND[..], &[("plantings.0.species", species), ("days", "50")]].concat()));
        let (mut sum, mut area) = (0.0, 0.0);
        for blade in frame.organs.iter().filter(|organ| organ.kind == OrganKind::Blade && !organ.is_dead) {
            let points = points(blade);
            for corners in blade.mesh().into_iter().flat_map(|mesh| mesh.triangles) {
                let [a, b, c] = corners.map(|corner| points[corner as usize]);
                let normal = (b - a).cross(c - a);
                sum +=
                    normal.length() * libm::acosf(normal.normalize_or_zero().y.abs().min(1.0)).to_degrees();
                area += normal.length();
            }
        }
        let xs = || frame.organs_of(0).iter().flat_map(points).map(|point| f64::from(point.x));
        let width_m = xs().fold(f64::MIN, f64::max) - xs().fold(f64::MAX, f64::min);
        let (angle_deg, found_m) = (frame.figures.leaf_angle_deg.unwrap(), frame.plants[0].width_m);
        assert!((angle_deg - f64::from(sum / area)).abs() < 1.5, "{species}: {angle_deg} for {}", sum / area);
        assert!((found_m / width_m - 1.0).abs() < 0.02, "{species}: {found_m} for {width_m}");
    }
}

#[test]
fn steep_leaves_have_a_lower_extinction_coefficient() {
    let [level, steep] = ["0", "75"].map(|angle| {
        let edits = [("plantings.0.parameters.leaves.blade.inclination_deg", angle), ("days", "60")];
        summed_up(&scene(&[&STAND[..], &edits].concat())).0["extinction_coefficient"].as_f64().unwrap()
    });
    assert!((0.7..1.15).contains(&level) && steep < level - 0.05, "{level} and {steep}");
}

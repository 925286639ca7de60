//! What light does to a crop. The tracer's own tests are beside it.

use crownshy::{Frame, OrganKind};
use glam::DVec3;

use crate::{grown, oracle::Surface, scene, season};

const STAND: [(&str, &str); 3] = [
    ("plantings.0.layout", "Rows(rows: 2, per_row: 3, row_spacing_m: 0.2, plant_spacing_m: 0.12)"),
    ("boundary", "Periodic"),
    ("collisions", "Off"),
];

fn stand(edits: &[(&str, &str)]) -> Frame {
    grown(&[&STAND[..], edits].concat())
}

#[test]
fn a_closed_canopy_takes_nearly_all_the_light_and_no_more_by_either_model() {
    for model in ["RayTracing", "BeerLambert"] {
        let edits = [&STAND[..], &[("light", model), ("days", "75")]].concat();
        let days: Vec<_> = season(&scene(&edits)).skip(65).map(|frame| frame.figures).collect();
        let mean =
            |of: fn(&crownshy::DayFigures) -> f64| days.iter().map(of).sum::<f64>() / days.len() as f64;
        let intercepted_share = mean(|day| day.intercepted_share);
        let absorbed_share = mean(|day| day.absorbed_par_mj_m2 / (0.5 * day.srad_mj_m2));
        assert!((0.93..1.03).contains(&intercepted_share), "{model}: {intercepted_share}");
        assert!((0.75..1.0).contains(&absorbed_share), "{model}: {absorbed_share}");
    }
}

#[test]
fn a_roof_takes_the_light_that_it_does_not_let_through() {
    let folder = tempfile::tempdir().unwrap();
    let roof = Surface::of_rectangles(&[[DVec3::new(-40.0, 1.0, -40.0), DVec3::X * 80.0, DVec3::Z * 80.0]]);
    let path = folder.path().join("roof.obj");
    std::fs::write(&path, roof.to_obj()).unwrap();
    // Cotyledons grow from the seed, and so are alike under any roof.
    let light_share = |transmittance: f32| {
        let obstacles = format!("[(model: {path:?}, reflectance: 0, transmittance: {transmittance})]");
        let edits = [
            ("obstacles", &*obstacles),
            ("soil_reflectance", "0"),
            ("rays_per_leaf_cm2", "20"),
            ("days", "11"),
        ];
        let frame = grown(&edits);
        frame.organs.iter().find(|organ| organ.kind == OrganKind::Blade).unwrap().light_share
    };
    let [dark, half, clear] = [0.0, 0.45, 0.9].map(light_share);
    assert!(dark < 0.02 && (half / clear - 0.5).abs() < 0.1 && clear > 0.7, "{dark} {half} {clear}");
}

#[test]
fn in_wide_rows_the_compass_direction_matters() {
    // At the equinox on the equator, the sun passes straight along rows that run east and west.
    let intercepted = |bearing_deg| {
        let edits = [
            ("plantings.0.layout", "Rows(rows: 1, per_row: 8, row_spacing_m: 1.5, plant_spacing_m: 0.04)"),
            ("site.latitude_deg", "0"),
            ("sowing", "2025-02-01"),
            ("weather", "Constant(tmin_c: 20, tmax_c: 30, srad_mj_m2: 28)"),
            ("row_bearing_deg", bearing_deg),
            ("rays_per_leaf_cm2", "10"),
            ("days", "48"),
        ];
        let day = stand(&edits).figures;
        day.intercepted_share / day.lai
    };
    let (north_south, east_west) = (intercepted("0"), intercepted("90"));
    assert!(north_south > 1.04 * east_west, "{north_south} {east_west}");
}

#[test]
fn more_co2_grows_more_soybean_and_hardly_more_maize() {
    let gain = |species| {
        let shoot_g_m2 = |co2_ppm| {
            stand(&[("plantings.0.species", species), ("co2_ppm", co2_ppm), ("days", "130")])
                .figures
                .shoot_g_m2
        };
        shoot_g_m2("700") / shoot_g_m2("350")
    };
    let (soybean, maize) = (gain("soybean"), gain("maize"));
    assert!((1.15..1.7).contains(&soybean) && (0.98..1.12).contains(&maize), "{soybean} {maize}");
}

#[test]
fn shade_suppresses_branches_stretches_internodes_and_kills_low_leaves() {
    let (crowded, alone) = (stand(&[("days", "80")]), grown(&[("days", "80"), ("collisions", "Off")]));
    assert!(crowded.plants.iter().all(|plant| plant.branches < alone.plants[0].branches));

    let without = |path, value| stand(&[("days", "80"), (path, value)]);
    let unstretched = without("plantings.0.parameters.stem.shade_stretch_share", "0");
    assert!(crowded.figures.height_m > 1.05 * unstretched.figures.height_m);
    let tolerant = without("plantings.0.parameters.leaves.shade_ageing_factor", "1");
    assert!(crowded.figures.litter_g_m2 > 1.2 * tolerant.figures.litter_g_m2);
}

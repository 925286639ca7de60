//! The direction in which a crop answers each change, on small scenes.

use crownshy::{DayFigures, Frame, Scene};

use crate::{
    command_line::{run, succeed},
    scene, season,
};

/// An endless field of four plants, in few rays and with collisions off.
fn field(species: &str, row_m: f64, plants_per_m2: f64, more: &[(&str, &str)]) -> Scene {
    let layout = format!("Rows(rows: 1, per_row: 4, row_spacing_m: {row_m}, plants_per_m2: {plants_per_m2})");
    let edits = [
        ("plantings.0.species", species),
        ("plantings.0.layout", &layout),
        ("boundary", "Periodic"),
        ("collisions", "Off"),
        ("rays_per_leaf_cm2", "0.05"),
        ("days", "135"),
    ];
    scene(&[&edits, more].concat())
}

fn last(scene: &Scene) -> Frame {
    let mut simulation = crownshy::Simulation::new(scene);
    while simulation.step().unwrap().is_some() {}
    simulation.frame()
}

fn mean(frame: &Frame, figure: fn(&crownshy::PlantFigures) -> f64) -> f64 {
    frame.plants.iter().map(figure).sum::<f64>() / frame.plants.len() as f64
}

#[test]
fn crowded_soybeans_are_taller_lighter_and_less_branched() {
    let [thin, dense] = [8.0, 50.0].map(|density| last(&field("soybean", 0.38, density, &[("days", "85")])));
    assert!(dense.figures.height_m > thin.figures.height_m && dense.figures.lai > thin.figures.lai);
    assert!(mean(&dense, |plant| plant.shoot_g()) < 0.4 * mean(&thin, |plant| plant.shoot_g()));
    assert!(mean(&dense, |plant| plant.branches.into()) < 0.6 * mean(&thin, |plant| plant.branches.into()));
}

#[test]
fn soybean_yield_gains_from_co2_and_loses_to_shade_heat_and_wide_rows() {
    let seed_g_m2 = |row_m, more: &[_]| last(&field("soybean", row_m, 25.0, more)).figures.seed_g_m2;
    let usual = seed_g_m2(0.3, &[]);
    let shares = [
        seed_g_m2(0.3, &[("co2_ppm", "700")]),
        seed_g_m2(0.3, &[("weather.srad_mj_m2", "10")]),
        seed_g_m2(0.3, &[("weather.tmin_c", "28"), ("weather.tmax_c", "39")]),
        seed_g_m2(1.5, &[]),
    ]
    .map(|seed_g_m2| seed_g_m2 / usual);
    assert!(shares[0] > 1.08 && shares[1] < 0.8 && shares[2] < 0.8 && shares[3] < 0.95, "{shares:?}");
}

#[test]
fn a_lone_plant_makes_use_of_more_co2_and_light() {
    let shoot_g = |edit| last(&scene(&[("days", "40"), edit])).plants[0].shoot_g();
    let [usual, enriched, shaded] =
        [("co2_ppm", "380"), ("co2_ppm", "800"), ("weather.srad_mj_m2", "9")].map(shoot_g);
    assert!(enriched > 1.15 * usual && shaded < 0.8 * usual, "{usual} {enriched} {shaded}");
}

#[test]
fn crowded_maize_keeps_its_height_sets_fewer_kernels_and_gains_from_upright_leaves() {
    let [thin, dense] = [4.0, 12.0].map(|density| last(&field("maize-dk611", 0.6, density, &[])));
    assert!(dense.figures.height_m > 0.9 * thin.figures.height_m);
    assert!(mean(&dense, |plant| plant.seeds) < 0.75 * mean(&thin, |plant| plant.seeds));
    let [flat, upright] =
        ["(inclination_deg: 20, arch_deg: 50)", "(inclination_deg: 75, arch_deg: 25)"].map(|blade| {
            last(&field("maize-dk611", 0.5, 12.0, &[("plantings.0.parameters.leaves.blade", blade)]))
                .figures
                .shoot_g_m2
        });
    assert!(upright > flat, "{upright} {flat}");
}

#[test]
fn denser_wheat_has_more_ears_in_the_field_and_fewer_on_a_plant() {
    let cool = [("weather", "Constant(tmin_c: 9, tmax_c: 21, srad_mj_m2: 20)"), ("days", "95")];
    let [thin, dense] = [60.0, 300.0]
        .map(|density| mean(&last(&field("wheat", 0.12, density, &cool)), |plant| plant.fruits.into()));
    assert!(dense < thin && 300.0 * dense > 60.0 * thin, "{thin} {dense}");
}

const PLAINS: &str = "Seasonal(january: (tmin_c: -8, tmax_c: 4, srad_mj_m2: 7), july: (tmin_c: 19, tmax_c: 31, srad_mj_m2: 23))";

#[test]
fn winter_wheat_heads_only_after_a_winter_and_says_what_it_waits_for() {
    let sown = |date, days| {
        field("wheat-newton", 0.15, 200.0, &[("weather", PLAINS), ("sowing", date), ("days", days)])
    };
    let autumn = last(&sown("2024-10-10", "280")).figures;
    let flowering = autumn.flowering_date.as_deref().unwrap();
    assert!(("2025-05-05".."2025-06-10").contains(&flowering) && autumn.seed_g_m2 > 250.0, "{autumn:?}");

    let (spring, folder) = (sown("2025-04-25", "140"), tempfile::tempdir().unwrap());
    let stuck = last(&spring);
    assert!(
        stuck.figures.height_m < 0.6 * autumn.height_m && stuck.plants.iter().all(|plant| plant.fruits == 0),
        "{:?}",
        stuck.figures
    );
    spring.clone().save(folder.path().join("spring.ron")).unwrap();
    let said =
        String::from_utf8(succeed(folder.path(), "grow spring.ron --out out --export none").stderr).unwrap();
    assert!(said.contains("waits for vernalisation"), "{said}");
}

fn after_a_night(species: &str, before: &str, day: u32, tmin_c: f64) -> [DayFigures; 2] {
    let events = format!(
        r#"[(day: {day}, action: Set(path: "weather.tmin_c", value: {tmin_c})), (day: {}, action: Set(path: "weather", value: {before}))]"#,
        day + 1
    );
    let days = (day + 1).to_string();
    let scene =
        scene(&[("plantings.0.species", species), ("weather", before), ("events", &events), ("days", &days)]);
    let days: Vec<_> = season(&scene).map(|frame| frame.figures).collect();
    [day - 2, day].map(|index| days[index as usize].clone())
}

#[test]
fn a_light_frost_kills_leaves_and_a_hardened_plant_stands_a_hard_one() {
    let warm = "Constant(tmin_c: 17, tmax_c: 28, srad_mj_m2: 20)";
    let [before, after] = after_a_night("soybean", warm, 45, -3.0);
    assert!(
        after.frost_date.is_none() && (0.1..0.8).contains(&(after.lai / before.lai)),
        "{before:?} {after:?}"
    );
    let cool = "Constant(tmin_c: 1, tmax_c: 9, srad_mj_m2: 8)";
    let is_killed = |weather| after_a_night("wheat-newton", weather, 50, -17.0)[1].frost_date.is_some();
    assert_eq!([warm, cool].map(is_killed), [true, false]);
}

#[test]
fn each_later_maturity_group_flowers_later() {
    let flowering = |species, group| {
        let edits = [
            ("plantings.0.species", species),
            ("plantings.0.parameters", &*format!("(maturity_group: {group}, branches: (max_order: 0))")),
            ("weather", PLAINS),
            ("site.latitude_deg", "39"),
            ("days", "170"),
            ("light", "BeerLambert"),
            ("collisions", "Off"),
        ];
        season(&scene(&edits)).position(|frame| frame.figures.flowering_date.is_some()).unwrap()
    };
    let soybean = ["\"000\"", "00", "0", "I", "ii", "III", "4", "V", "VI", "VII", "VIII", "IX"]
        .map(|group| flowering("soybean", group));
    let maize = ["80", "95", "110", "120"].map(|group| flowering("maize", group));
    assert!(soybean.is_sorted_by(|a, b| a < b) && maize.is_sorted_by(|a, b| a < b), "{soybean:?} {maize:?}");

    for (parameters, words) in [
        ("(maturity_group: XII)", "from 000 to IX"),
        ("(maturity_group: 105)", "groups from -2 to 9"),
        ("(maturity_group: V, development: (flowering_cd: 900))", "give only one"),
    ] {
        let message = Scene::default().set("plantings.0.parameters", parameters).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn calibration_reports_its_error_on_experiments_that_it_left_out() {
    let folder = tempfile::tempdir().unwrap();
    let common = "--days 25 --set light=BeerLambert --set collisions=Off";
    // The two trials disagree, so each is predicted badly from the other.
    for (name, height_m) in [("short", 0.1), ("tall", 0.25)] {
        std::fs::write(
            folder.path().join(format!("{name}.csv")),
            format!("date,height_m\n2025-06-13,{height_m}\n"),
        )
        .unwrap();
    }
    let command = format!(
        "calibrate --trial soybean short.csv --trial soybean tall.csv {common} --range stem.internode_length_m=0.003..0.08 --budget 160 --out fit"
    );
    let said = String::from_utf8(succeed(folder.path(), &format!("{command} --leave-out")).stdout).unwrap();
    assert!(said.starts_with("On experiments that were left out"), "{said}");
    let errors = std::fs::read_to_string(folder.path().join("fit/errors.csv")).unwrap();
    let left_out: Vec<f64> =
        errors.lines().skip(1).map(|row| row.rsplit(',').next().unwrap().parse().unwrap()).collect();
    assert!((left_out[0] - 1.5).abs() < 0.2 && (left_out[1] - 0.6).abs() < 0.1, "{errors}");
    assert!(
        crate::command_line::refusal(run(folder.path(), &format!("{command} --leave-out a,a")))
            .contains("two experiments")
    );
}

//! One leaf from the command line, and a canopy's leaves hour by hour.

use std::{collections::BTreeSet, path::Path};

use crownshy::{HourFigures, Simulation};
use serde_json::Value;

use crate::{
    command_line::{run, succeed},
    finished, scene,
};

const FIELD: [(&str, &str); 4] = [
    ("plantings.0.layout", "Rows(rows: 2, per_row: 3, row_spacing_m: 0.3, plant_spacing_m: 0.1)"),
    ("boundary", "Periodic"),
    ("collisions", "Off"),
    ("days", "70"),
];
const DROUGHT: [(&str, &str); 2] = [("weather.rain_mm", "0"), ("soil", "(texture: SandyLoam, depth_m: 0.9)")];

fn field(edits: &[(&str, &str)]) -> Simulation {
    finished(&scene(&[&FIELD[..], edits].concat()))
}

fn transpiration_mm(simulation: &Simulation) -> f64 {
    simulation.frame().figures.transpiration_mm.unwrap()
}

fn leaf(arguments: &str) -> Value {
    serde_json::from_slice(&run(Path::new("."), &format!("leaf --json {arguments}")).stdout).unwrap()
}

/// Each is the mean of several LI-6800 curves of August 2021, from E. Lochocki's PhotoGEA.
#[test]
fn soybean_and_maize_are_near_their_measured_gas_exchange() {
    for (species, par, co2, assimilation, conductance) in [
        ("soybean", 2000, 395, 38.4, 0.59),
        ("soybean", 800, 400, 27.5, 0.41),
        ("soybean", 200, 410, 7.5, 0.22),
        ("maize", 2000, 330, 49.2, 0.46),
    ] {
        let found =
            leaf(&format!("{species} --par {par} --co2 {co2} --air-c 31.5 --leaf-c 31.5 --rh 73 --wind 5"));
        let share = |key: &str, measured: f64| found[key].as_f64().unwrap() / measured;
        assert!((0.75..1.15).contains(&share("assimilation_umol_m2_s", assimilation)), "{species}: {found}");
        assert!((0.6..1.5).contains(&share("conductance_mol_m2_s", conductance)), "{species}: {found}");
    }
}

#[test]
fn the_leaf_command_takes_frost_and_parameters_and_refuses_what_is_out_of_range() {
    let rate = |arguments| leaf(arguments)["assimilation_umol_m2_s"].as_f64().unwrap();
    assert!(rate("wheat --air-c -10 --par 0") < 0.0);
    assert!(rate("maize --set photosynthesis.max_rate_umol_m2_s=20") < 0.6 * rate("maize"));
    for (arguments, cause) in [
        ("maize --rh 140", "--rh"),
        ("maize --par -1", "--par"),
        ("maize --co2 NaN", "--co2"),
        ("maize --leaf-c 300", "from -50 to 60"),
        ("maize --set stomata.faces=3", "faces"),
        ("maize --set photosynthesis.capacities=()", "C3"),
        ("maiz", "maiz"),
    ] {
        let done = run(Path::new("."), &format!("leaf {arguments}"));
        let message = String::from_utf8_lossy(&done.stderr);
        assert!(done.status.code() == Some(2) && message.contains(cause), "{arguments}: {message}");
    }
}

#[test]
fn a_leafs_curves_are_drawn_and_tabled() {
    let folder = tempfile::tempdir().unwrap();
    let table =
        String::from_utf8(run(folder.path(), "leaf soybean --curves --plot curves.svg").stdout).unwrap();
    let curve = |name: &str| {
        let rows = table.lines().filter(|row| row.starts_with(name));
        Vec::from_iter(rows.map(|row| row.split(',').nth(4).unwrap().parse::<f64>().unwrap()))
    };
    let warmth = curve("temperature,");
    assert!(
        curve("light,").is_sorted()
            && curve("co2,").is_sorted()
            && warmth[30] > 5.0 * warmth[0].max(warmth[50]).abs()
    );
    assert_eq!(std::fs::read_to_string(folder.path().join("curves.svg")).unwrap().matches("PPFD").count(), 3);
}

#[test]
fn the_hours_add_up_to_the_day_and_the_leaves_give_off_what_the_soil_loses() {
    let pot = [("weather.rain_mm", "3"), ("soil", "(texture: Loam, area_m2: 0.1, depth_m: 0.3)")];
    let seedlings = [DROUGHT[0], DROUGHT[1], ("days", "14")];
    let chamber = [("weather", "Chamber(day_c: 26, night_c: 18, hours: 12.5, par_umol_m2_s: 500)")];
    for edits in [&[][..], &DROUGHT, &pot, &seedlings, &chamber, &[("light", "BeerLambert")]] {
        let simulation = field(edits);
        let (hours, day) = (simulation.hours(), simulation.frame().figures);
        let sum = |figure: fn(&HourFigures) -> f64| hours.iter().map(figure).sum::<f64>();
        assert!(hours.iter().map(|row| row.hour).eq(0..24));
        let water_mm = [
            day.soil.map_or(transpiration_mm(&simulation), |soil| soil.transpiration_mm),
            transpiration_mm(&simulation),
        ];
        assert!(
            water_mm.iter().all(|day_mm| (sum(|row| row.transpiration_mm) / day_mm - 1.0).abs() < 1e-6),
            "{edits:?}"
        );
        let sugar_g_m2 = sum(|row| row.gross_assimilation_umol_m2_s) * 3600.0 * 30e-6;
        assert!((sugar_g_m2 / day.photosynthesis_g_m2 - 1.0).abs() < 1e-6, "{edits:?}");
    }
}

/// Irrigated maize at Mead, Nebraska, had 4.3 to 6.3 mm and 21 to 24 g of carbon a day in July (FLUXNET2015, US-Ne1 and US-Ne2).
#[test]
fn a_closed_maize_field_has_the_fluxes_of_a_real_one() {
    let rows = "Rows(rows: 1, per_row: 4, row_spacing_m: 0.76, plants_per_m2: 8)";
    let july = "Constant(tmin_c: 18, tmax_c: 31, srad_mj_m2: 23, rh_percent: 68, wind_m_s: 2.5)";
    let day = field(&[("plantings.0.species", "maize"), ("plantings.0.layout", rows), ("weather", july)])
        .frame()
        .figures;
    assert!(
        (3.5..6.3).contains(&day.transpiration_mm.unwrap())
            && (19.0..26.0).contains(&(0.4 * day.photosynthesis_g_m2)),
        "{day:?}"
    );
}

#[test]
fn transpiration_follows_the_air_the_co2_and_the_species_demand() {
    let usual_mm = transpiration_mm(&field(&[]));
    let on_the_last_day = |path: &str, value: &str| {
        transpiration_mm(&field(&[(
            "events",
            &format!("[(day: 70, action: Set(path: \"{path}\", value: {value}))]"),
        )])) / usual_mm
    };
    let shares = [
        on_the_last_day("weather.rh_percent", "25"),
        on_the_last_day("weather.wind_m_s", "0"),
        on_the_last_day("co2_ppm", "700"),
        on_the_last_day("plantings.0.parameters.water.demand_factor", "0.8"),
    ];
    let bands = [1.2..1.8, 0.75..0.97, 0.78..0.95, 0.72..0.88];
    assert!(shares.iter().zip(bands).all(|(share, band)| band.contains(share)), "{shares:?}");
}

#[test]
fn in_a_drought_stomata_close_and_leaves_warm_and_make_less() {
    let (wet, dry) = (field(&[]), field(&DROUGHT));
    let [wet_noon, dry_noon] = [&wet, &dry].map(|simulation| simulation.hours()[12].clone());
    assert!(dry_noon.leaf_c.unwrap() > wet_noon.leaf_c.unwrap() + 1.5, "{wet_noon:?} {dry_noon:?}");
    assert!(dry_noon.conductance_mol_m2_s.unwrap() < 0.5 * wet_noon.conductance_mol_m2_s.unwrap());
    assert!(dry_noon.assimilation_umol_m2_s < 0.6 * wet_noon.assimilation_umol_m2_s);
}

#[test]
fn the_organs_transpiration_at_noon_adds_up_to_that_hours() {
    // By then its leaves grow no more between the light and the day's end.
    let simulation = field(&[("days", "105")]);
    let (frame, noon) = (simulation.frame(), &simulation.hours()[12]);
    let ground_m2 = frame.figures.leaf_area_m2 / frame.figures.lai;
    let of_organs: f32 = frame
        .organs
        .iter()
        .filter_map(|organ| Some(organ.midday?.transpiration_mmol_m2_s * organ.area_m2))
        .sum();
    let share = f64::from(of_organs) * 3600.0 * 18.015e-6 / ground_m2 / noon.transpiration_mm;
    assert!((share - 1.0).abs() < 0.03, "{share}");
}

#[test]
fn grow_writes_the_hours_that_are_asked_for_and_colours_its_model() {
    let folder = tempfile::tempdir().unwrap();
    let read = |name: &str| std::fs::read_to_string(folder.path().join(name)).unwrap();
    succeed(folder.path(), "grow --days 40 --hourly 40,2 --colour red-far-red --out out --save run");
    let days =
        Vec::from_iter(read("out/hourly.csv").lines().map(|row| row.split(',').next().unwrap().to_owned()));
    assert_eq!(days, [vec!["day"], vec!["2"; 24], vec!["40"; 24]].concat());
    let materials = read("out/scene.mtl");
    assert!(
        !materials.contains("map_Kd")
            && BTreeSet::from_iter(materials.lines().filter(|line| line.starts_with("Kd"))).len() > 5
    );

    for (arguments, cause) in
        [("--days 5 --hourly 6", "--days 6"), ("--resume run --days 50 --hourly 40", "saved on day 40")]
    {
        let done = run(folder.path(), &format!("grow {arguments} --out out"));
        assert!(
            done.status.code() == Some(2) && String::from_utf8_lossy(&done.stderr).contains(cause),
            "{arguments}"
        );
    }
    succeed(folder.path(), "grow --days 3 --out out");
    assert!(
        !folder.path().join("out/hourly.csv").exists(),
        "an earlier run's hours would pass for this one's"
    );
}

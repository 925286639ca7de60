//! Water, nitrogen and roots, against conservation and the promise.

use std::fs;

use crownshy::{DayFigures, Frame, OrganKind, Scene};
use glam::DVec3;

use crate::{
    command_line::{refusal, results, run, succeed},
    mass_balance,
    oracle::{Surface, violations},
    scene, season,
};

const DRY: (&str, &str) = ("weather", "Constant(tmin_c: 17, tmax_c: 28, srad_mj_m2: 21, rain_mm: 0)");
const SHOWERS: (&str, &str) = (
    "weather",
    "Seasonal(january: (tmin_c: 5, tmax_c: 15, srad_mj_m2: 9, rain_mm: 9), july: (tmin_c: 17, tmax_c: 28, srad_mj_m2: 21, rain_mm: 6))",
);
const MAIZE: [(&str, &str); 6] = [
    (
        "plantings.0",
        "(species: \"maize-dk611\", layout: Rows(rows: 1, per_row: 2, row_spacing_m: 0.6, plants_per_m2: 8))",
    ),
    ("boundary", "Periodic"),
    ("collisions", "Off"),
    ("rays_per_leaf_cm2", "0.05"),
    ("days", "70"),
    DRY,
];

fn last(edits: &[&[(&str, &str)]]) -> Frame {
    season(&scene(&edits.concat())).last().unwrap()
}

fn roots(frame: &Frame) -> impl Iterator<Item = Surface> {
    frame
        .organs
        .iter()
        .filter(|organ| organ.kind == OrganKind::Root)
        .filter_map(|root| Some(Surface::of(&root.mesh()?)))
}

#[test]
fn mass_water_and_nitrogen_balance_on_every_day_of_a_mixed_and_thinned_crop() {
    let plantings = r#"[(species: "maize", layout: Single()), (species: "soybean", layout: Positions(at_m: [(0.2, 0), (0.2, 0.1)])),
        (species: "tomato", layout: Single(x_m: -0.3), sowing: "2025-06-01", transplant_age_days: 25)]"#;
    let events = r#"[(day: 9, action: Irrigate(mm: 80)), (day: 30, action: Fertilise(nitrogen_g_m2: 6)), (day: 50, action: Thin(plant: 1)),
        (day: 60, action: Prune(plant: 2, organ: "6"))]"#;
    let soil =
        r#"(texture: Sand, nitrogen_limits: true, measured_on: "2025-04-01", area_m2: 0.8, depth_m: 0.7)"#;
    let edits = [
        SHOWERS,
        ("soil", soil),
        ("plantings", plantings),
        ("events", events),
        ("collisions", "Off"),
        ("light", "BeerLambert"),
        ("days", "110"),
    ];
    let days: Vec<DayFigures> =
        season(&scene(&edits)).inspect(mass_balance::check).map(|frame| frame.figures).collect();
    for (before, day) in days.iter().zip(&days[1..]) {
        let [then, now] = [before, day].map(|day| day.soil.as_ref().unwrap());
        let lost_mm = now.transpiration_mm + now.evaporation_mm + now.runoff_mm + now.drainage_mm;
        assert!(
            (now.water_mm - then.water_mm - day.rain_mm.unwrap() - now.irrigation_mm + lost_mm).abs() < 1e-9,
            "{day:?}"
        );
        let [then, now] = [then, now].map(|soil| soil.nitrogen.unwrap());
        let gained_g_m2 = now.soil_g_m2 + now.plant_g_m2 - then.soil_g_m2 - then.plant_g_m2;
        assert!((gained_g_m2 - now.added_g_m2 + now.lost_g_m2).abs() < 1e-9, "{day:?}");
    }
    let flows = days
        .iter()
        .map(|day| day.soil.as_ref().unwrap())
        .map(|soil| [soil.transpiration_mm, soil.drainage_mm, soil.nitrogen.unwrap().lost_g_m2]);
    assert!((0..3).all(|flow| flows.clone().any(|flows| flows[flow] > 0.01)));
    assert!(days[109].soil.as_ref().unwrap().nitrogen.unwrap().seed_g_m2 > 0.1);
}

#[test]
fn a_thirsty_crop_is_smaller_and_droops_and_a_watered_one_lacks_nothing() {
    let [dry, watered] = ["(texture: Sand, depth_m: 1)", "(texture: Loam, irrigate_below_share: 0.8)"]
        .map(|soil| last(&[&MAIZE, &[("soil", soil), ("soil.nitrogen_limits", "false")]]));
    let free = last(&[&MAIZE]).figures;
    assert!(watered.figures.shoot_g_m2 > 0.85 * free.shoot_g_m2, "{:?} {free:?}", watered.figures);
    assert!(dry.figures.shoot_g_m2 < 0.6 * free.shoot_g_m2 && dry.figures.height_m < 0.8 * free.height_m);
    let slope_deg = |frame: &Frame| {
        let blades = frame
            .organs
            .iter()
            .filter(|organ| organ.kind == OrganKind::Blade && (11..=14).contains(&organ.rank));
        blades.map(|blade| blade.inclination_deg).sum::<f32>() / 8.0
    };
    assert!(slope_deg(&dry) < slope_deg(&watered) - 10.0, "{} {}", slope_deg(&dry), slope_deg(&watered));
}

#[test]
fn a_hungry_maize_loses_its_lowest_leaves_and_a_soybean_fixes_its_own_nitrogen() {
    let poor =
        [("soil", "(texture: Sand, nitrogen_limits: true, nitrogen_g_m3: 1, irrigate_below_share: 0.7)")];
    let fed = [(
        "fertiliser",
        r#"[(date: "2025-05-01", nitrogen_g_m2: 12), (date: "2025-06-25", nitrogen_g_m2: 15)]"#,
    )];
    let lowest_living = |frame: &Frame| {
        frame
            .organs
            .iter()
            .filter(|organ| organ.area_m2 > 0.0 && !organ.is_dead)
            .map(|blade| blade.rank)
            .min()
    };
    // A rank lasts for ten days, so the two may have the same on any one day.
    let [deficient, well_fed] = [&[][..], &fed].map(|feed| {
        let days = season(&scene(&[&MAIZE[..], &poor, feed].concat()));
        days.fold((0.0, 0), |(_, sum), frame| {
            (frame.figures.shoot_g_m2, sum + lowest_living(&frame).unwrap_or(0))
        })
    });
    assert!(deficient.0 < 0.7 * well_fed.0 && deficient.1 > well_fed.1 + 10, "{deficient:?} {well_fed:?}");
    let soybean = [("plantings.0.species", "soybean")];
    assert!(
        last(&[&MAIZE, &soybean, &poor]).figures.shoot_g_m2
            > 0.95 * last(&[&MAIZE, &soybean, &poor, &fed]).figures.shoot_g_m2
    );
}

#[test]
fn roots_cross_nothing_and_never_leave_the_soil() {
    for (species, row_m, density) in [("soybean", 0.3, 40.0), ("maize", 0.5, 10.0), ("wheat", 0.12, 200.0)] {
        let planting = format!(
            "(species: \"{species}\", layout: Rows(rows: 1, per_row: 2, row_spacing_m: {row_m}, plants_per_m2: {density}))"
        );
        let edits = [
            ("plantings.0", &*planting),
            ("boundary", "Periodic"),
            SHOWERS,
            ("soil", "(texture: Loam, depth_m: 0.5)"),
            ("days", "50"),
        ];
        for frame in season(&scene(&edits)).filter(|frame| frame.figures.day % 25 == 0) {
            assert_eq!(violations(&frame, Some([row_m, 2.0 / (density * row_m)])), [""; 0], "{species}");
            let depth_m = frame.figures.soil.as_ref().unwrap().root_depth_m;
            assert!(
                frame.plants.iter().all(|plant| plant.root_depth_m <= 0.5)
                    && (frame.figures.day < 50 || depth_m > 0.45),
                "{species} {depth_m}"
            );
        }
    }
}

#[test]
fn a_slab_keeps_roots_from_the_water_below_it() {
    let folder = tempfile::tempdir().unwrap();
    let slab = Surface::of_rectangles(&[[DVec3::new(-5.0, -0.3, -5.0), 10.0 * DVec3::X, 10.0 * DVec3::Z]]);
    fs::write(folder.path().join("slab.obj"), slab.to_obj()).unwrap();
    let obstacles = format!("[(model: {:?})]", folder.path().join("slab.obj"));
    let edits = [DRY, ("soil", "(texture: Loam, area_m2: 0.15)"), ("days", "70")];
    let (open, stopped) = (last(&[&edits]), last(&[&edits, &[("obstacles", &obstacles)]]));
    assert_eq!(violations(&stopped, None), [""; 0]);
    assert!(
        roots(&stopped).count() > 20
            && roots(&stopped).all(|root| root.crossings(&slab, DVec3::ZERO).is_empty())
    );
    assert!(stopped.plants[0].root_depth_m <= 0.3 && open.plants[0].root_depth_m > 1.0);
    let deep_water = |frame: &Frame| {
        frame
            .figures
            .soil
            .as_ref()
            .unwrap()
            .layers
            .iter()
            .find(|layer| layer.top_m >= 0.3)
            .unwrap()
            .available_share
    };
    assert!(deep_water(&stopped) > 0.999 && deep_water(&open) < 0.6, "{}", deep_water(&open));
    assert!(stopped.plants[0].shoot_g() < 0.8 * open.plants[0].shoot_g());
}

#[test]
fn a_transplant_stands_whole_on_its_first_day() {
    let first = |age_days| {
        last(&[&[
            ("plantings.0.species", "tomato"),
            ("plantings.0.transplant_age_days", age_days),
            ("days", "1"),
        ]])
    };
    let [young, old] = ["15", "30"].map(first);
    assert_eq!(violations(&old, None), [""; 0]);
    assert!(
        old.figures.lai > 2.0 * young.figures.lai
            && young.figures.lai > 0.0
            && old.figures.main_stem_nodes >= 3.0,
        "{:?}",
        old.figures
    );
    mass_balance::check(&old);
    let [six_weeks, eight_weeks] = ["42", "56"].map(first);
    assert!(six_weeks.figures.lai > old.figures.lai && eight_weeks.figures.lai >= six_weeks.figures.lai);
    assert!(eight_weeks.figures.flowering_date.is_none() && violations(&eight_weeks, None).is_empty());
}

const SOL: &str = "*SOILS: Made up for this test

*XXSA000001  Nowhere     S        30 A sand
@  SLB  SLMH  SLLL  SDUL  SSAT
    30   -99 0.030 0.090 0.300

*XXLO000002  Nowhere     L        90 A loam
@SITE        COUNTRY          LAT     LONG SCS FAMILY
 Nowhere     None           40.00    10.00 Made up
@ SCOM  SALB  SLU1  SLDR  SLRO
    BN  0.11   6.0  0.30  81.0
@  SLB  SLMH  SLLL  SDUL  SSAT  SRGF  SSKS  SBDM  SLOC
! The second layer has no horizon.
    20    Ap 0.120 0.300 0.450 1.000   -99  1.30  1.50
    90       0.150 0.320 0.430 0.400   -99   -99  0.40
@  SLB  SLPX
    20  12.0
";

#[test]
fn a_dssat_profile_is_its_layers_and_a_run_with_it_repeats_and_resumes() {
    let folder = tempfile::tempdir().unwrap();
    let days = (1..=31)
        .map(|day| format!("2025-05-{day:02},16,29,22,{}\n", day % 9 / 8 * 30))
        .chain((1..=30).map(|day| format!("2025-06-{day:02},18,30,24,0\n")));
    fs::write(
        folder.path().join("site.csv"),
        format!("date,tmin_c,tmax_c,srad_mj_m2,rain_mm\n{}", days.collect::<String>()),
    )
    .unwrap();
    let grow = |soil: &str, rest: &str| {
        run(
            folder.path(),
            &format!(
                "grow --weather site.csv --set soil=({soil},nitrogen_limits:true,measured_on:\"2025-05-02\") {rest}"
            ),
        )
    };
    let layers = "albedo:0.11,drainage_per_day:0.3,runoff_curve_number:81,layers:[\
        (bottom_m:0.2,wilting_point:0.12,field_capacity:0.3,saturation:0.45,bulk_density_g_cm3:1.3,organic_carbon_percent:1.5),\
        (bottom_m:0.9,wilting_point:0.15,field_capacity:0.32,saturation:0.43,root_preference:0.4,organic_carbon_percent:0.4)]";
    assert!(grow(layers, "--days 40 --out typed").status.success());
    let outcome = |name: &str| {
        (results(&folder.path().join(name)), fs::read(folder.path().join(name).join("soil.csv")).unwrap())
    };
    for text in [SOL.to_owned(), format!("\u{feff}{}", SOL.to_lowercase().replace('\n', "\r\n"))] {
        fs::write(folder.path().join("site.SOL"), text).unwrap();
        assert!(
            grow("file:\"site.SOL\",profile:XXLO000002", "--days 22 --out part --save run.save")
                .status
                .success()
        );
        succeed(folder.path(), "grow --resume run.save --days 40 --out rest");
        assert!(outcome("rest") == outcome("typed"));
    }
    assert!(refusal(grow("file:\"site.SOL\"", "--days 9 --out bad")).contains("name one with `profile`"));
    fs::write(folder.path().join("site.SOL"), SOL.replace("0.150 0.320", "0.l50 0.320")).unwrap();
    assert!(refusal(grow("file:\"site.SOL\",profile:XXLO000002", "--days 9 --out bad")).contains("`0.l50`"));
    fs::write(folder.path().join("site.SOL"), SOL.replace("0.150 0.320", "0.350 0.320")).unwrap();
    let message = refusal(grow("file:\"site.SOL\",profile:XXLO000002", "--days 9 --out bad"));
    assert!(message.contains("15") && message.contains("must be below field_capacity"), "{message}");
    succeed(folder.path(), "grow rest/resolved/scene.ron --out again");
    assert!(outcome("again") == outcome("typed"));
}

#[test]
fn an_impossible_soil_is_refused_by_name() {
    let layer = |fields: &str| {
        format!(
            "(layers: [(bottom_m: 0.3, wilting_point: 0.1, field_capacity: 0.3, saturation: 0.4), ({fields})])"
        )
    };
    for (soil, words) in [
        (layer("bottom_m: 0.2, wilting_point: 0.1, field_capacity: 0.3, saturation: 0.4"), "must be deeper"),
        (
            layer("bottom_m: 0.5, wilting_point: 0.1, field_capacity: 0.5, saturation: 0.4"),
            "above saturation",
        ),
        ("Lome".to_owned(), "Did you mean `Loam`"),
        ("()".to_owned(), "exactly one of"),
        ("(texture: Clay, measured_on: \"2025-06-01\")".to_owned(), "must be the sowing date"),
    ] {
        let message = scene(&[DRY]).set("soil", &soil).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
    assert!(Scene::default().set("soil", "\"sandy loam\"").unwrap_err().to_string().contains("rain"));
}

#[test]
fn a_seed_in_dry_soil_waits_for_water() {
    let leaf_area_m2 = |events| {
        let soil = "(texture: Loam, water_share: 0)";
        last(&[&[DRY, ("soil", soil), ("events", events), ("days", "30")]]).figures.leaf_area_m2
    };
    assert!(leaf_area_m2("[]") == 0.0 && leaf_area_m2("[(day: 12, action: Irrigate(mm: 40))]") > 0.0);
}

/// A soil whose water, carbon and roots change evenly with depth, as so many layers.
fn graded_soil(layers: u32) -> String {
    let layer = |index: u32| {
        let (bottom_m, middle_m) = (
            1.5 * f64::from(index + 1) / f64::from(layers),
            1.5 * (f64::from(index) + 0.5) / f64::from(layers),
        );
        format!(
            "(bottom_m: {bottom_m}, wilting_point: 0.13, field_capacity: {}, saturation: 0.45, root_preference: {}),",
            0.28 + 0.02 * middle_m,
            1.0 - 0.5 * middle_m
        )
    };
    format!("(layers: [{}])", (0..layers).map(layer).collect::<String>())
}

#[test]
fn a_soil_gives_the_same_in_however_many_layers_it_is_typed() {
    let [few, some, many] = [4, 15, 150].map(|layers| {
        let soil = graded_soil(layers);
        let days = season(&scene(&[&MAIZE[..], &[SHOWERS, ("soil", &soil)]].concat()));
        days.fold([0.0; 3], |[drained_mm, lost_g_m2, _], Frame { figures, .. }| {
            let soil = figures.soil.unwrap();
            [drained_mm + soil.drainage_mm, lost_g_m2 + soil.nitrogen.unwrap().lost_g_m2, figures.shoot_g_m2]
        })
    });
    for (found, expected) in few.into_iter().chain(some).zip(many.into_iter().cycle()) {
        assert!(expected > 0.0 && (found / expected - 1.0).abs() < 0.03, "{few:?} {some:?} {many:?}");
    }
}

#[test]
fn wet_soil_evaporates_by_the_light_that_reaches_it() {
    let edits = [("weather.rain_mm", "20"), ("soil", "Loam"), ("period_m", "(1, 1)"), ("days", "1")];
    let first_day = |more: &[(&str, &str)]| last(&[&edits, more]).figures.soil.unwrap();
    let pane = |height_m: f32| {
        format!(
            "[(model: \"pane\", position_m: (0, {height_m}, 0), size_m: (1, 0.004, 1), clear_share: 0.4)]"
        )
    };
    let (roof, bench) = (pane(3.0), pane(0.5));
    let open_mm = first_day(&[]).evaporation_mm;
    for light in ["RayTracing", "BeerLambert"] {
        let day = last(&[&edits, &[("obstacles", &roof), ("light", light)]]).figures;
        let (share, roofed_mm) = (day.ground_light_share.unwrap(), day.soil.unwrap().evaporation_mm);
        assert!(
            share < 0.5 && (roofed_mm / open_mm - share).abs() < 1e-6,
            "{roofed_mm} of {open_mm} in {share}"
        );
    }
    let raised_mm = first_day(&[("obstacles", &bench), ("plantings.0.height_m", "0.7")]).evaporation_mm;
    assert!((raised_mm / open_mm - 1.0).abs() < 0.05, "{raised_mm} of {open_mm}");

    let fallow = [("weather.rain_mm", "0"), ("soil.measured_on", "2025-05-17")];
    let lost_mm = |obstacles| 420.0 - first_day(&[fallow[0], fallow[1], ("obstacles", obstacles)]).water_mm;
    assert!(lost_mm(&roof) < lost_mm("[]") - 3.0, "{} and {}", lost_mm(&roof), lost_mm("[]"));
}

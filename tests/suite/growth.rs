//! The growth model, against conservation and its own equations.

use crownshy::{Error, Frame, OrganKind, Simulation};

use crate::{grown, mass_balance, oracle::Surface, scene, season};

fn mean(values: impl Iterator<Item = f32>) -> f32 {
    let values: Vec<f32> = values.collect();
    values.iter().sum::<f32>() / values.len() as f32
}

#[test]
fn mass_balances_and_the_mesh_is_the_leaf_area_on_every_day() {
    let layout = "Rows(rows: 1, per_row: 3, row_spacing_m: 0.3, plant_spacing_m: 0.06)";
    for frame in season(&scene(&[("plantings.0.layout", layout), ("boundary", "Periodic")])) {
        mass_balance::check(&frame);
        let day = &frame.figures;
        let blades = frame
            .organs
            .iter()
            .filter(|organ| organ.kind == OrganKind::Blade)
            .filter_map(|blade| blade.mesh());
        let drawn_m2: f64 = blades.map(|mesh| Surface::of(&mesh).area_m2()).sum();
        assert!((drawn_m2 - day.leaf_area_m2).abs() <= 1e-4 * drawn_m2, "day {}", day.day);
    }
}

#[test]
fn a_soybean_passes_through_its_stages_and_organs_in_order() {
    let frames: Vec<Frame> = season(&scene(&[])).collect();
    let mut stages: Vec<&str> = frames.iter().map(|frame| frame.figures.stage.as_str()).collect();
    stages.dedup();
    assert_eq!(stages[..5], ["sown", "VE", "VC", "V1", "V2"]);
    assert_eq!(stages[stages.len() - 8..], ["R1", "R2", "R3", "R4", "R5", "R6", "R7", "R8"]);

    let on_main_stem = |rank, kind| {
        frames[29]
            .organs
            .iter()
            .filter(|organ| (organ.axis_order, organ.rank, organ.kind) == (0, rank, kind))
            .count()
    };
    assert_eq!([0, 1, 2].map(|rank| on_main_stem(rank, OrganKind::Blade)), [2, 2, 3]);
    let ripe = &frames[frames.len() - 1].plants[0];
    assert!(
        ripe.blades == 0 && ripe.branches >= 3 && ripe.fruits > 50 && ripe.seed_g > 0.35 * ripe.shoot_g(),
        "{ripe:?}"
    );
}

#[test]
fn thermal_time_drives_development_and_light_drives_mass() {
    let weather =
        |tmin_c, tmax_c, srad| format!("Constant(tmin_c: {tmin_c}, tmax_c: {tmax_c}, srad_mj_m2: {srad})");
    let after = |days, weather: String| grown(&[("days", days), ("weather", &weather)]).figures;
    let (cool, warm) = (after("60", weather(12, 22, 21)), after("30", weather(26, 28, 21)));
    assert!((cool.thermal_time_cd - 600.0).abs() + (warm.thermal_time_cd - 600.0).abs() < 1e-9);
    assert!((cool.main_stem_nodes - warm.main_stem_nodes).abs() <= 1.0);
    assert_eq!(after("60", weather(0, 7, 21)).stage, "sown");
    let dark = after("130", weather(17, 28, 0));
    assert!(dark.supplied_g_m2 > 0.0 && dark.supplied_g_m2 < 0.15, "the seed, less respiration: {dark:?}");
}

#[test]
fn petiole_angle_and_leaflet_inclination_act_apart() {
    let slopes_deg = |petiole_deg, leaflet_deg| {
        let frame = grown(&[
            ("days", "50"),
            ("collisions", "Off"),
            ("plantings.0.parameters.leaves.blade.spread_deg", "0"),
            ("plantings.0.parameters.leaves.petiole.angle_deg", petiole_deg),
            ("plantings.0.parameters.leaves.blade.inclination_deg", leaflet_deg),
        ]);
        let adult =
            || frame.organs.iter().filter(|organ| organ.axis_order == 0 && (2..=7).contains(&organ.rank));
        let petioles = adult().filter(|organ| organ.kind == OrganKind::Petiole && organ.length_m > 0.05);
        let blades = adult().filter(|organ| organ.kind == OrganKind::Blade);
        [mean(petioles.map(|organ| organ.inclination_deg)), mean(blades.map(|organ| organ.inclination_deg))]
    };
    let (base, narrow, erect) = (slopes_deg("60", "0"), slopes_deg("25", "0"), slopes_deg("60", "45"));
    assert!(narrow[0] > base[0] + 25.0 && (narrow[1] - base[1]).abs() < 5.0, "{base:?} {narrow:?}");
    assert!(
        (erect[1] - base[1] - 45.0).abs() < 8.0 && (erect[0] - base[0]).abs() < 5.0,
        "{base:?} {erect:?}"
    );
}

#[test]
fn a_later_planting_starts_on_its_own_date() {
    let later = "(species: \"soybean\", layout: Positions(at_m: [(3, 0), (3, 3)]), sowing: \"2025-05-30\", \
        position_jitter_m: 0.05, emergence_jitter_cd: 60)";
    let frames: Vec<Frame> = season(&scene(&[("plantings.1", later), ("days", "30")])).collect();
    assert_eq!((frames[9].plants[1].stage.as_str(), frames[10].plants[1].stage.as_str()), ("unsown", "sown"));
    let [first, second, third] = &frames[29].plants[..] else { panic!("three plants were sown") };
    assert!((first.thermal_time_cd - second.thermal_time_cd - 155.0).abs() < 1e-9);
    assert!(second.x_m != third.x_m && (second.x_m - 3.0).abs() <= 0.05);
    let emergence = |plant: usize| frames.iter().position(|frame| frame.plants[plant].organs > 0);
    assert_ne!(emergence(1), emergence(2));
}

#[test]
fn a_species_that_branches_without_end_stops_at_the_limit() {
    let branches = "(chance: 1, max_order: 20, last_rank: 999, delay_cd: 0, min_supply_share: 0, min_light_share: 0, phyllochron_factor: 0.2, max_nodes: 999)";
    let mut simulation = Simulation::new(&scene(&[("plantings.0.parameters.branches", branches)]));
    let error = (0..130).find_map(|_| simulation.step().err()).unwrap();
    assert!(
        matches!(error, Error::Limit(_)) && error.to_string().contains("limit of 300000 organs"),
        "{error}"
    );
    assert!(simulation.step().is_err());
}

#[test]
fn long_days_delay_a_short_day_plant_and_hasten_a_long_day_plant() {
    let flowering = |species, latitude_deg| {
        let edits = [
            ("plantings.0.species", species),
            ("site.latitude_deg", latitude_deg),
            ("weather", "Constant(tmin_c: 17, tmax_c: 28, srad_mj_m2: 15)"),
            ("light", "BeerLambert"),
            ("collisions", "Off"),
        ];
        season(&scene(&edits)).position(|frame| frame.figures.flowering_date.is_some()).unwrap()
    };
    assert!(flowering("soybean", "45") > flowering("soybean", "10") + 15);
    assert!(flowering("wheat", "45") + 2 < flowering("wheat", "10"));
    assert_eq!(flowering("maize", "45"), flowering("maize", "10"));
}

#[test]
fn a_deeper_seed_comes_up_later() {
    let emergence = |depth_m| {
        let scene = scene(&[("plantings.0.sowing_depth_m", depth_m)]);
        season(&scene).position(|frame| frame.plants[0].organs > 0).unwrap()
    };
    // 10 degree-days for each centimetre, at 15.5 a day.
    assert_eq!(emergence("0.082") - emergence("0.02"), 4);
}

#[test]
fn frost_ends_a_late_crop() {
    let weather = "Seasonal(january: (tmin_c: -15, tmax_c: -5, srad_mj_m2: 5), \
        july: (tmin_c: 15, tmax_c: 27, srad_mj_m2: 22))";
    let days: Vec<_> = season(&scene(&[("weather", weather), ("sowing", "2025-08-10")]))
        .map(|frame| frame.figures)
        .collect();
    let frost = days.iter().position(|day| day.tmin_c <= -3.5).unwrap();
    let last = &days[days.len() - 1];
    assert_eq!((&last.frost_date, &last.maturity_date), (&Some(days[frost].date.clone()), &None));
    let first_frost = days.iter().position(|day| day.tmin_c <= -1.0).unwrap();
    assert!(
        days[first_frost].lai > 0.01
            && days[frost - 1].lai < 0.7 * days[first_frost].lai
            && days[frost].lai == 0.0
    );
    assert_eq!((last.supplied_g_m2, last.stage.as_str()), (days[frost - 1].supplied_g_m2, "killed by frost"));
}

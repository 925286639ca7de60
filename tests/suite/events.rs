//! What a grower does in mid-season: pruning, thinning, placing obstacles and changing conditions.

use crownshy::{Frame, OrganKind, Scene, Simulation};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

use crate::{grown, mass_balance, oracle::violations, scene, season};

const ROW: (&str, &str) =
    ("plantings.0.layout", "Rows(rows: 1, per_row: 3, row_spacing_m: 0.3, plant_spacing_m: 0.08)");

#[test]
fn what_is_cut_goes_to_litter_and_nothing_crosses() {
    let events = "[(day: 30, action: Prune(organ: \"3\", plant: 0)), (day: 35, action: Thin(plant: 1)), (day: 40, action: Prune(organ: \" 2/Petiole\"))]";
    let frames: Vec<Frame> =
        season(&scene(&[ROW, ("boundary", "Open"), ("days", "60"), ("events", events)])).collect();
    for frame in frames.iter().skip(28).step_by(3) {
        mass_balance::check(frame);
        assert_eq!(violations(frame, None), [""; 0], "on day {}", frame.figures.day);
    }
    let [topped, thinned, whole] = &frames[59].plants[..] else { panic!("three plants were sown") };
    let has = |day: usize, plant, rank, kind| {
        frames[day - 1]
            .organs_of(plant)
            .iter()
            .any(|organ| (organ.axis_order, organ.rank, organ.kind) == (0, rank, kind))
    };
    assert!(
        has(29, 0, 3, OrganKind::Internode) && !has(60, 0, 3, OrganKind::Internode) && topped.branches > 0
    );
    assert!(
        has(39, 2, 2, OrganKind::Blade)
            && !has(40, 2, 2, OrganKind::Blade)
            && has(40, 2, 3, OrganKind::Blade)
    );
    assert_eq!(
        (thinned.stage.as_str(), thinned.organs, thinned.supplied_g),
        ("removed", 0, frames[34].plants[1].supplied_g)
    );
    assert_eq!(frames[59].figures.height_m, topped.height_m.midpoint(whole.height_m));
}

#[test]
fn a_change_leaves_the_days_before_it_alone_and_from_day_1_is_an_edit() {
    let darken = |day: u32| format!("[(day: {day}, action: Set(path: \"weather.srad_mj_m2\", value: 5))]");
    let days = |edit: (&str, &str)| {
        Vec::from_iter(season(&scene(&[("days", "32"), edit])).map(|frame| frame.figures))
    };
    let (plain, late) = (days(("events", "[]")), days(("events", &darken(25))));
    assert!(
        plain[..24] == late[..24]
            && late[24].srad_mj_m2 == 5.0
            && late[31].shoot_g_m2 < 0.9 * plain[31].shoot_g_m2
    );
    assert_eq!(days(("events", &darken(1))), days(("weather.srad_mj_m2", "5")));
}

#[test]
fn an_obstacle_comes_on_its_day_unless_a_plant_is_there() {
    let cage =
        |x_m: f32, day: u32| format!("[(model: \"cage\", position_m: ({x_m}, 0, 0), from_day: {day})]");
    let (free, later) = (grown(&[("days", "54")]), grown(&[("days", "54"), ("obstacles", &cage(0.17, 55))]));
    assert_eq!(free.plants, later.plants);
    assert_ne!(free.plants, grown(&[("days", "54"), ("obstacles", &cage(0.2, 10))]).plants);
    let mut simulation = Simulation::new(&scene(&[("obstacles", &cage(0.17, 55))]));
    let error = (0..60).find_map(|_| simulation.step().err()).unwrap().to_string();
    assert!(error.contains("day 55 would touch plant 0"), "{error}");
    assert_eq!((simulation.day(), simulation.frame().plants), (54, free.plants));
}

#[test]
fn a_run_resumes_exactly_after_every_kind_of_event() {
    let (mut dice, folder) = (Xoshiro256PlusPlus::seed_from_u64(3), tempfile::tempdir().unwrap());
    let plantings = "[(species: \"soybean\", layout: Rows(rows: 2, per_row: 10, row_spacing_m: 0.3, plant_spacing_m: 0.07)),
        (species: \"wheat\", layout: Rows(rows: 1, per_row: 3, row_spacing_m: 0.2, plant_spacing_m: 0.2))]";
    let set =
        |path: &str, value: &str| format!("Set(path: \"plantings.0.parameters.{path}\", value: {value})");
    let actions = [
        "Thin(plant: 3)".to_owned(),
        "Thin(plant: 14)".to_owned(),
        "Clear(planting: 1)".to_owned(),
        "Prune(organ: \"1/petiole\")".to_owned(),
        "Prune(plant: 6, organ: \"0\")".to_owned(),
        "Set(path: \"collisions\", value: StemsPush)".to_owned(),
        "Top(planting: 0, rank: 2)".to_owned(),
        "Mow(planting: 1, height_m: 0.05)".to_owned(),
        "Hedge(x_m: (-0.08, 0.08))".to_owned(),
        "Remove(organs: Leaves, keep: 3)".to_owned(),
        "Tie(reach_m: 0.6)".to_owned(),
        "Set(path: \"weather.tmax_c\", value: 33)".to_owned(),
        set("leaves.blade.teeth", "6"),
        set("leaves.blade.max_bend_deg", "20"),
        set("leaves.blade.sink.duration_cd", "150"),
        set("development.flowering_cd", "300"),
    ];
    for _ in 0..2 {
        let events: String = actions
            .iter()
            .map(|action| format!("(day: {}, action: {action}),", dice.random_range(12..30)))
            .collect();
        let cage =
            format!("[(model: \"cage\", position_m: (0.7, 0, 0), from_day: {})]", dice.random_range(2..30));
        let events = format!("[{events}]");
        let mut whole = Simulation::new(&scene(&[
            ("plantings", plantings),
            ("collisions", "Strict"),
            ("days", "36"),
            ("events", &events),
            ("obstacles", &cage),
        ]));
        let mut broken = Vec::new();
        while whole.step().unwrap().is_some() {
            if whole.day() > 14 && dice.random_range(0..6) == 0 || whole.day() == 30 {
                whole.save(folder.path().join("run")).unwrap();
                broken.push(Simulation::resume(folder.path().join("run"), None).unwrap());
            }
        }
        for mut simulation in broken {
            let day = simulation.day();
            while simulation.step().unwrap().is_some() {}
            assert!(
                day == 36 || format!("{:?}", simulation.frame()) == format!("{:?}", whole.frame()),
                "day {day} of {events}"
            );
        }
    }
}

#[test]
fn a_far_plant_changes_nothing() {
    let plot = "(species: \"soybean\", layout: Rows(rows: 2, per_row: 10, row_spacing_m: 0.3, plant_spacing_m: 0.07))";
    let seasons = "Seasonal(january: (tmin_c: -7, tmax_c: 1, srad_mj_m2: 6), july: (tmin_c: 16, tmax_c: 28, srad_mj_m2: 22))";
    // The tree is then half-way through its leaf fall.
    for (near, days) in [(plot, "38"), ("(species: \"apple\", layout: Single())", "175")] {
        let [alone, together] = ["", "(species: \"tomato\", layout: Single(x_m: 90, z_m: 90))"].map(|far| {
            let frame = grown(&[
                ("weather", seasons),
                ("boundary", "Open"),
                ("days", days),
                ("plantings", &format!("[{near}, {far}]")),
            ]);
            let near = frame.organs.iter().filter(|organ| frame.plants[organ.plant as usize].planting == 0);
            Vec::from_iter(near.map(|organ| (organ.kind, organ.base_m, organ.colour, organ.mass_g as f32)))
        });
        assert!(
            alone == together && alone.len() > 50,
            "{near}: {} and {} organs",
            alone.len(),
            together.len()
        );
    }
}

#[test]
fn a_run_stops_between_days_at_a_limit_and_says_what_contact_has_cost() {
    let tile = "Rows(rows: 1, per_row: 1, row_spacing_m: 0.01, plant_spacing_m: 0.005)";
    let mut simulation = Simulation::new(&scene(&[
        ("plantings.0.parameters.cotyledons.petiole.length_m", "0.4"),
        ("plantings.0.layout", tile),
        ("boundary", "Periodic"),
        ("collisions", "Off"),
    ]));
    let error = (0..120).find_map(|_| simulation.step().err()).unwrap().to_string();
    assert!(error.contains(&format!("by day {}, plant 0 spans", simulation.frame().figures.day)), "{error}");

    let folder = tempfile::tempdir().unwrap();
    let tile = "Rows(rows: 5, per_row: 6, row_spacing_m: 0.02, plant_spacing_m: 0.015)";
    let edits =
        [("plantings.0.layout", tile), ("boundary", "Periodic"), ("collisions", "StemsPush"), ("days", "30")];
    scene(&edits).save(folder.path().join("tile.ron")).unwrap();
    let said =
        String::from_utf8(crate::command_line::run(folder.path(), "grow tile.ron --out out").stderr).unwrap();
    assert!(
        said.contains("blades against other plants'")
            && said.contains("sow more widely")
            && !said.contains("StemsPush"),
        "{said}"
    );
}

#[test]
fn an_event_that_cannot_be_is_refused_before_the_run() {
    for (action, words) in [
        ("Thin(plant: 1)", "there is no plant 1"),
        ("Set(path: \"sowing\", value: \"2025-06-01\")", "can change in mid-season"),
        ("Set(path: \"co2_ppm\", value: -4)", "from 150 to 2000"),
        ("Harvest(planting: 1)", "there is no planting 1"),
        ("Remove(organs: Leaves, ranks: (5, 2))", "lesser value first"),
        ("Remove(organs: Leaves, stub_nodes: 2)", "only SideShoots"),
        ("Remove(organs: SideShoots, orders: (0, 0))", "`Top` cuts the main stem"),
        ("Top()", "give a `rank`"),
        ("Hedge(x_m: (0.2, 0.5))", "the side that stays"),
        ("Tie(obstacle: 0)", "no obstacle"),
        ("Thin(plant: 0), every_days: 7", "cannot be repeated"),
        ("Harvest(), every_days: 7, until_day: 4", "before the event's first day"),
        ("Harvest(), date: \"2025-07-01\"", "exactly one of"),
        (
            "Set(path: \"collisions\", value: Off)), (day: 9, action: Set(path: \"collisions\", value: Strict)",
            "may already cross",
        ),
    ] {
        let message =
            Scene::default().set("events", &format!("[(day: 5, action: {action})]")).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn an_event_that_is_applied_between_days_equals_one_in_the_scene_and_leaves_a_fork_alone() {
    let finished = |mut simulation: Simulation| {
        while simulation.step().unwrap().is_some() {}
        format!("{:?}", simulation.frame())
    };
    let action = "Set(path: \"co2_ppm\", value: 800)";
    let mut steered = Simulation::new(&scene(&[ROW, ("days", "30")]));
    (0..20).for_each(|_| _ = steered.step().unwrap());
    let fork = steered.fork(Some(35)).unwrap();
    assert!(steered.apply("Thin(plant: 9)").is_err() && steered.fork(Some(19)).is_err());
    steered.apply(action).unwrap();
    let events = format!("[(day: 21, action: {action})]");
    assert!(
        finished(steered) == finished(Simulation::new(&scene(&[ROW, ("days", "30"), ("events", &events)])))
    );
    assert!(finished(fork) == finished(Simulation::new(&scene(&[ROW, ("days", "35")]))));
}

#[test]
fn a_change_that_is_applied_before_sowing_acts_as_a_listed_one() {
    let action = "Set(path: \"plantings.0.parameters.stem.max_nodes\", value: 2)";
    let mut steered = Simulation::new(&scene(&[("days", "20")]));
    steered.apply(action).unwrap();
    while steered.step().unwrap().is_some() {}
    let listed = grown(&[("days", "20"), ("events", &format!("[(day: 1, action: {action})]"))]);
    assert_eq!(steered.frame().organs.len(), listed.organs.len());
    assert_eq!(steered.frame().figures.shoot_g_m2, listed.figures.shoot_g_m2);
}

const EARLIER_FLOWERS: &str = "Set(path: \"plantings.0.parameters.development.flowering_cd\", value: 400)";

#[test]
fn a_change_is_too_late_only_by_the_plants_own_clock() {
    let events = format!("[(day: 90, action: {EARLIER_FLOWERS})]");
    let end = |water_share: u32| {
        let soil = format!("(texture: Loam, water_share: {water_share})");
        let edits = [
            ("weather.rain_mm", "0"),
            ("soil", &soil),
            ("events", &events),
            ("days", "95"),
            ("collisions", "Off"),
        ];
        let mut simulation = Simulation::new(&scene(&edits));
        let error = (0..95).find_map(|_| simulation.step().err());
        (simulation.day(), error.map(|error| error.to_string()))
    };
    assert_eq!(end(0), (95, None));
    let (day, error) = end(1);
    assert!(day == 89 && error.unwrap().contains("flowering_cd cannot act from day 90"));
}

#[test]
fn a_late_change_between_days_is_refused_and_the_run_goes_on() {
    let mut simulation = Simulation::new(&scene(&[("days", "75"), ("collisions", "Off")]));
    while simulation.step().unwrap().unwrap().flowering_date.is_none() {}
    assert!(simulation.apply(EARLIER_FLOWERS).unwrap_err().to_string().contains("has flowered"));
    while simulation.step().unwrap().is_some() {}
    assert_eq!(simulation.day(), 75);
}

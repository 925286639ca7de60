//! A run that is saved, resumed or interrupted.

use std::fs;

use crownshy::Simulation;

use crate::command_line::{refusal, results, run, succeed};

#[test]
fn a_saved_run_needs_no_other_file_and_goes_on_exactly() {
    let (home, away) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let days = (1..=30)
        .map(|day| format!("2025-06-{day:02},18,{},22\n", 26 + day % 5))
        .chain((1..=31).map(|day| format!("2025-07-{day:02},19,30,{}\n", 15 + day % 9)));
    fs::write(
        home.path().join("site.csv"),
        format!("date,tmin_c,tmax_c,srad_mj_m2\n{}", days.collect::<String>()),
    )
    .unwrap();
    fs::write(home.path().join("leaf.obj"), include_str!("../../assets/models/lobed-leaflet.obj")).unwrap();
    let scene = r#"Scene(version: 1, sowing: "2025-06-01", days: 38, site: (latitude_deg: 40, longitude_deg: 0),
    weather: File("site.csv"), collisions: StemsPush, obstacles: [(model: "cage", from_day: 4, until_day: 30)],
    plantings: [
        (species: "soybean", layout: Rows(rows: 1, per_row: 3, row_spacing_m: 0.2, plant_spacing_m: 0.05),
            parameters: (juvenile_leaves: (blade: (model: "leaf.obj")))),
        (species: "wheat", layout: Single(x_m: 0.1)),
    ],
    events: [
        (day: 25, action: Set(path: "plantings.0.parameters.leaves.blade.teeth", value: 8)),
        (day: 30, action: Thin(plant: 1)), (day: 44, action: Prune(organ: "3/petiole")),
    ])"#;
    fs::write(home.path().join("trial.ron"), scene).unwrap();
    succeed(home.path(), "grow trial.ron --out whole --days 50");
    succeed(home.path(), "grow trial.ron --out part --save run.save");
    let (whole, saved) =
        (results(&home.path().join("whole")), fs::read(home.path().join("run.save")).unwrap());
    drop(home);
    fs::write(away.path().join("moved"), saved).unwrap();
    succeed(away.path(), "grow --resume moved --days 50 --out rest");
    assert!(results(&away.path().join("rest")) == whole);
    assert!(
        refusal(run(away.path(), "grow --resume moved --days 20 --out rest")).contains("saved on day 38")
    );
    assert!(
        refusal(run(away.path(), "grow --resume moved --days 70 --out rest")).contains("the weather covers")
    );
}

/// Each format version has its file here, for good.
const FORMAT_1: &[u8] = include_bytes!("../saved_runs/format-1.save");

#[test]
fn a_run_saved_in_format_1_opens_whole_and_grows_on() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("run"), FORMAT_1).unwrap();
    let mut simulation = Simulation::resume(folder.path().join("run"), Some(60)).unwrap();
    let then = simulation.frame();
    assert_eq!((then.figures.day, then.plants.len(), then.organs.len()), (50, 2, 288));
    assert!((then.figures.shoot_g_m2 / 26.07834 - 1.0).abs() < 1e-6, "{:?}", then.figures);
    while simulation.step().unwrap().is_some() {}
    assert!(simulation.frame().figures.shoot_g_m2 > then.figures.shoot_g_m2);
}

#[test]
fn a_run_saved_in_format_2_opens_with_its_soil_and_grows_on() {
    let mut simulation =
        Simulation::from_bytes(include_bytes!("../saved_runs/format-2.save"), Some(35)).unwrap();
    let then = simulation.frame();
    let soil = then.figures.soil.as_ref().unwrap();
    assert!(
        then.figures.day == 30 && soil.root_depth_m > 0.2 && soil.nitrogen.is_some(),
        "{:?}",
        then.figures
    );
    assert_eq!(crate::oracle::violations(&then, None), [""; 0]);
    // Its water was kept in other layers, and none is lost on the way to today's.
    let table = String::from_utf8(simulation.results(&[]).unwrap().remove("daily.csv").unwrap()).unwrap();
    let cells = |line: Option<&str>| Vec::from_iter(line.unwrap().split(',').map(str::to_owned));
    let index = cells(table.lines().next()).iter().position(|name| name == "soil_water_mm").unwrap();
    assert!((cells(table.lines().last())[index].parse::<f64>().unwrap() - soil.water_mm).abs() < 1e-4);
    let mut saved_again = Simulation::from_bytes(&simulation.to_bytes().unwrap(), None).unwrap();
    while simulation.step().unwrap().is_some() && saved_again.step().unwrap().is_some() {}
    assert_eq!(simulation.frame().figures, saved_again.frame().figures);
    assert!(simulation.frame().figures.shoot_g_m2 > then.figures.shoot_g_m2);
}

#[test]
fn a_damaged_or_newer_file_is_refused_and_no_other_file_is_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let problem = |bytes: &[u8]| {
        fs::write(folder.path().join("run"), bytes).unwrap();
        Simulation::resume(folder.path().join("run"), None).err().unwrap().to_string()
    };
    for at in (60..FORMAT_1.len()).step_by(FORMAT_1.len() / 25).chain([FORMAT_1.len() - 6]) {
        let mut flipped = FORMAT_1.to_vec();
        flipped[at] ^= 0x10;
        assert!(
            problem(&flipped).contains("damaged") && problem(&FORMAT_1[..at]).contains("damaged"),
            "at byte {at}"
        );
    }
    assert!(problem(b"crownshy saved run, format 3\n").contains("update crownshy"));
    assert!(problem(b"Scene()").contains("not a saved run"));
    assert!(refusal(run(folder.path(), "grow --out out --save run")).contains("would be lost"));
    assert_eq!(fs::read(folder.path().join("run")).unwrap(), b"Scene()");
}

#[cfg(unix)]
#[test]
fn ctrl_c_keeps_the_finished_days_and_the_saved_run() {
    let folder = tempfile::tempdir().unwrap();
    let mut child = crate::command_line::crownshy(folder.path())
        .args("grow apple --days 7000 --out cut --save run.save".split(' '))
        .spawn()
        .unwrap();
    let days = || {
        fs::read_to_string(folder.path().join("cut/daily.csv"))
            .unwrap_or_default()
            .lines()
            .count()
            .saturating_sub(1)
    };
    while days() < 40 {
        assert!(child.try_wait().unwrap().is_none());
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    std::process::Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert_eq!(Simulation::resume(folder.path().join("run.save"), None).unwrap().day() as usize, days());
    succeed(folder.path(), &format!("grow apple --days {} --out whole", days()));
    assert!(results(&folder.path().join("cut")) == results(&folder.path().join("whole")));
}

#[test]
fn a_saved_run_keeps_the_settings_that_defaults_gave_it() {
    let edits = [
        ("weather.rain_mm", "1"),
        ("soil", "Loam"),
        ("plantings.0.layout", "Rows(rows: 1, per_row: 1, row_spacing_m: 1, plant_spacing_m: 1)"),
    ];
    let resolved = |simulation: Simulation| {
        String::from_utf8(simulation.results(&[]).unwrap().remove("resolved/scene.ron").unwrap()).unwrap()
    };
    let saved = Simulation::new(&crate::scene(&edits)).to_bytes().unwrap();
    let new = resolved(Simulation::from_bytes(&saved, None).unwrap());
    assert!(
        ["boundary: Periodic", "collisions: StemsPush", "nitrogen_limits: true"]
            .iter()
            .all(|line| new.contains(line))
    );
    let old = resolved(Simulation::from_bytes(FORMAT_1, None).unwrap());
    assert!(old.contains("boundary: Open") && old.contains("collisions: Strict"), "{old}");
}

//! Sweeps, design and calibration, on one young plant so that a run takes a moment.

use std::{collections::HashMap, fs, path::Path};

use crate::command_line::{crownshy, harmless_refusal, refusal, run, started, succeed};

const LEAF_ANGLE: &str = "plantings.0.parameters.leaves.blade.inclination_deg";

pub fn table(path: &Path) -> Vec<HashMap<String, String>> {
    csv::Reader::from_path(path).unwrap().deserialize().map(Result::unwrap).collect()
}

pub fn number(row: &HashMap<String, String>, column: &str) -> f64 {
    row[column].parse().unwrap()
}

fn finished(folder: &Path) -> Vec<(String, std::time::SystemTime)> {
    let files = fs::read_dir(folder.join("runs")).into_iter().flatten().flatten();
    let stamped = files.filter_map(|file| {
        Some((file.file_name().into_string().ok()?, file.metadata().ok()?.modified().ok()?))
    });
    stamped.filter(|file| file.0.ends_with(".json")).collect()
}

#[test]
fn a_killed_sweep_and_one_done_in_pieces_give_the_table_of_an_unbroken_one() {
    let folder = tempfile::tempdir().unwrap();
    let sweep = format!(
        "sweep soybean --days 45 --vary {LEAF_ANGLE}=-20,40 --vary plantings.0.species=soybean,soybean-cobb --replicates 3"
    );
    let written = |name: &str| {
        ["results.csv", "report.html"].map(|file| fs::read(folder.path().join(name).join(file)).unwrap())
    };
    succeed(folder.path(), &format!("{sweep} --out whole"));
    let rows = table(&folder.path().join("whole/results.csv"));
    assert_eq!(Vec::from_iter(rows.iter().map(|row| number(row, "random_seed"))), [1.0, 2.0, 3.0].repeat(4));
    succeed(
        folder.path(),
        &format!("grow soybean --days 45 --set {LEAF_ANGLE}=40 --seed 2 --out one --export none"),
    );
    assert_eq!(
        (&*rows[7][LEAF_ANGLE], &rows[7]["shoot_g_m2"]),
        ("40", &table(&folder.path().join("one/daily.csv"))[44]["shoot_g_m2"])
    );

    let mut child =
        crownshy(folder.path()).args(format!("{sweep} --out killed --threads 1").split(' ')).spawn().unwrap();
    while finished(&folder.path().join("killed")).is_empty() {
        assert!(child.try_wait().unwrap().is_none());
    }
    child.kill().unwrap();
    child.wait().unwrap();
    let before = finished(&folder.path().join("killed"));
    succeed(folder.path(), &format!("{sweep} --out killed"));
    let after = finished(&folder.path().join("killed"));
    assert!(before.iter().all(|run| after.contains(run)) && written("killed") == written("whole"));

    let list =
        String::from_utf8(succeed(folder.path(), &format!("{sweep} --out pieces --list")).stdout).unwrap();
    for line in list.lines().skip(1) {
        let cells: Vec<&str> = line.split(',').collect();
        assert!(
            cells[0] != "5"
                || refusal(run(folder.path(), &format!("{sweep} --out pieces --collect")))
                    .contains("has not been done")
        );
        succeed(folder.path(), &format!("{sweep} --out pieces --run {}", cells[0]));
        assert!(folder.path().join("pieces").join(cells[1]).is_file());
    }
    succeed(folder.path(), &format!("{sweep} --out pieces --collect"));
    assert!(written("pieces") == written("whole"));
}

#[test]
fn an_edited_file_is_grown_again_and_its_name_stays_text() {
    let folder = tempfile::tempdir().unwrap();
    let lai = |length_m: f32| {
        fs::write(
            folder.path().join("=a&b.ron"),
            format!("Species(version: 1, extends: \"soybean\", leaves: (blade: (length_m: {length_m})))"),
        )
        .unwrap();
        succeed(
            folder.path(),
            "sweep soybean --days 30 --vary plantings.0.species==a&b.ron,maize --replicates 1 --out out",
        );
        let rows = table(&folder.path().join("out/results.csv"));
        assert_eq!(rows[0]["plantings.0.species"], "'=a&b.ron");
        number(&rows[0], "lai")
    };
    assert!(lai(0.03) < lai(0.07));
    assert_eq!(finished(&folder.path().join("out")).len(), 3);
    let report = fs::read_to_string(folder.path().join("out/report.html")).unwrap();
    assert!(
        report.contains("=a&amp;b.ron")
            && !report.contains("a&b")
            && report.contains("data:image/png;base64,")
    );
}

#[test]
fn a_bad_value_stops_a_study_before_it_starts_and_a_failed_run_does_not() {
    let folder = tempfile::tempdir().unwrap();
    for (arguments, words) in [
        ("sweep soybean --vary co2_ppm=400,9", "from 150 to 2000"),
        ("sweep soybean --vary co2=400", "Did you mean `co2_ppm`"),
        ("sweep soybean --vary weather=absent.csv", "absent.csv"),
        ("design soybean --range co2_ppm=400..9000", "from 150 to 2000"),
        ("design soybean --range co2_ppm=400..900 --maximise yeld", "seed_g_m2"),
        ("design soybean --range co2_ppm=400..900 --budget 3", "needs from 9"),
    ] {
        let message = refusal(run(folder.path(), &format!("{arguments} --out out")));
        assert!(message.contains(words) && !folder.path().join("out").exists(), "{message}");
    }
    succeed(
        folder.path(),
        "sweep soybean --days 56 --set obstacles=[(model:cage,from_day:55)] --vary obstacles.0.position_m=(0.17,0,0),(3,0,0) --replicates 1 --out out",
    );
    let rows = table(&folder.path().join("out/results.csv"));
    assert!(
        rows[0]["error"].contains("would touch")
            && rows[0]["lai"].is_empty()
            && number(&rows[1], "lai") > 0.0
    );
}

const SMALL_STUDIES: [(&str, &str); 3] = [
    ("sweep soybean --days 9 --vary co2_ppm=400,700 --replicates 1", "report.html"),
    ("design soybean --days 9 --range co2_ppm=400..700 --budget 9 --test-replicates 2", "winner.ron"),
    (
        "calibrate --trial soybean seen.csv --days 9 --range development.flowering_cd=400..700 --budget 9 --test-replicates 2",
        "species.ron",
    ),
];

#[test]
fn a_study_replaces_its_own_results_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    fs::write(folder.join("seen.csv"), "DAS,lai\n8,0.01\n").unwrap();
    for (number, (study, own)) in SMALL_STUDIES.into_iter().enumerate() {
        let (out, study) = (folder.join(number.to_string()), format!("{study} --out {number}"));
        fs::create_dir(&out).unwrap();
        for name in ["results.csv", own] {
            fs::write(out.join(name), "mine").unwrap();
            assert!(harmless_refusal(folder, &study).contains(name));
            fs::remove_file(out.join(name)).unwrap();
        }
        succeed(folder, &study);
        succeed(folder, &study);
        let other = format!("{} --out {number}", SMALL_STUDIES[(number + 1) % 3].0);
        assert!(harmless_refusal(folder, &other).contains("results.csv"));
        fs::write(out.join(own), fs::read_to_string(out.join(own)).unwrap() + "\n").unwrap();
        assert!(harmless_refusal(folder, &study).contains(own));
        fs::remove_file(out.join(own)).unwrap();
        succeed(folder, &study);
    }
    fs::write(folder.join("results.csv"), "case,co2_ppm\na,400\n").unwrap();
    for (study, words) in [
        ("sweep soybean --cases results.csv --out .".to_owned(), "reads results.csv"),
        (SMALL_STUDIES[1].0.replace("soybean", "1/winner.ron") + " --out 1", "reads winner.ron"),
        (SMALL_STUDIES[2].0.replace("soybean", "2/species.ron") + " --out 2", "reads species.ron"),
    ] {
        let message = harmless_refusal(folder, &study);
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn a_study_at_work_keeps_out_another_but_not_the_jobs_of_a_cluster() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, short) = (folder.path(), format!("{} --out out", SMALL_STUDIES[0].0));
    let long = "sweep apple --days 7000 --replicates 50 --threads 1 --out out";
    let mut first = started(folder, long, || folder.join("out/files").exists());
    let second = run(folder, &short);
    let jobs = [0, 1]
        .map(|index| crownshy(folder).args(format!("{short} --run {index}").split(' ')).spawn().unwrap());
    let are_done = jobs.map(|mut job| job.wait().unwrap().success());
    first.kill().unwrap();
    first.wait().unwrap();
    assert!(refusal(second).contains("another command") && are_done == [true; 2]);
    succeed(folder, &format!("{short} --collect"));
    assert_eq!(table(&folder.join("out/results.csv")).len(), 2);
}

fn warnings(folder: &Path, arguments: &str) -> Vec<String> {
    let said = String::from_utf8(succeed(folder, arguments).stderr).unwrap();
    said.lines().filter_map(|line| line.strip_prefix("warning: ")).map(str::to_owned).collect()
}

/// Mild weather, but for a hard frost on 1 June 2024.
fn write_frosty_weather(folder: &Path) {
    let dates = chrono::NaiveDate::from_ymd_opt(2023, 1, 1).unwrap().iter_days().take(1096);
    let days =
        dates.map(|date| format!("{date},{},26,6\n", if date.to_string() == "2024-06-01" { -9 } else { 16 }));
    fs::write(
        folder.join("site.csv"),
        format!("date,tmin_c,tmax_c,srad_mj_m2\n{}", days.collect::<String>()),
    )
    .unwrap();
}

#[test]
fn a_sweep_gives_each_treatments_warnings_however_its_runs_were_done() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    write_frosty_weather(folder);
    let sweep = "sweep soybean --weather site.csv --days 15 --set events=[(day:15,action:Thin(plant:0))] \
        --vary sowing=2023-05-20,2024-05-20 --vary days=15,14 --replicates 2 --out out";
    let said = warnings(folder, sweep);
    let [late, frost] = &said[..] else { panic!("{said:?}") };
    assert!(
        late.contains("after the run's end")
            && late.ends_with("(in sowing=2023-05-20, days=14; sowing=2024-05-20, days=14)")
    );
    assert!(
        frost.contains("frost")
            && frost.ends_with("(in sowing=2024-05-20, days=15; sowing=2024-05-20, days=14)")
    );
    for again in ["", "--collect"] {
        assert_eq!(warnings(folder, &format!("{sweep} {again}")), said);
        assert!(fs::read_to_string(folder.join("out/report.html")).unwrap().contains(frost));
        let rows = table(&folder.join("out/warnings.csv"));
        assert_eq!(
            Vec::from_iter(rows.iter().map(|row| row["warning"].contains("frost"))),
            [0, 0, 1, 1, 0, 1, 0, 1].map(|is| is == 1)
        );
    }
    assert_eq!([0, 4, 7].map(|index| warnings(folder, &format!("{sweep} --run {index}")).len()), [0, 1, 2]);
}

#[test]
fn design_and_calibration_give_the_warnings_of_every_year_and_trial() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    write_frosty_weather(folder);
    for year in ["2023", "2024"] {
        let scene = format!(
            r#"Scene(version: 1, sowing: "{year}-05-20", days: 14, site: (latitude_deg: 42, longitude_deg: 0),
            weather: File("site.csv"), plantings: [(species: "soybean", layout: Single())])"#
        );
        fs::write(folder.join(format!("{year}.ron")), scene).unwrap();
    }
    fs::write(folder.join("seen.csv"), "DAS,lai\n10,0.01\n").unwrap();
    for (study, out) in [
        ("design 2023.ron --range co2_ppm=400..700 --year 2023,2024", "best"),
        (
            "calibrate --trial 2023.ron seen.csv --trial 2024.ron seen.csv --range development.flowering_cd=400..700",
            "fit",
        ),
    ] {
        let said = warnings(folder, &format!("{study} --budget 18 --test-replicates 2 --out {out}"));
        let [frost] = &said[..] else { panic!("{said:?}") };
        assert!(frost.contains("frost") && frost.contains("(in 2024") && !frost.contains("2023"), "{frost}");
        assert!(fs::read_to_string(folder.join(out).join("report.html")).unwrap().contains(frost));
    }
}

#[test]
fn calibration_recovers_the_parameters_of_a_simulated_trial() {
    let folder = tempfile::tempdir().unwrap();
    let truth = "--set plantings.0.parameters.photosynthesis.max_rate_umol_m2_s=14 --set plantings.0.parameters.stem.internode_length_m=0.05";
    let common =
        "--days 40 --set plantings.0.parameters.variation=(size_share:0,angle_deg:0) --set light=BeerLambert";
    succeed(folder.path(), &format!("grow soybean {common} {truth} --seed 99 --out field --export none"));
    let samples = table(&folder.path().join("field/daily.csv"))
        .into_iter()
        .skip(15)
        .step_by(4)
        .map(|day| format!("{},{},{},{}\n", day["date"], day["lai"], day["shoot_g_m2"], day["height_m"]));
    fs::write(
        folder.path().join("observed.csv"),
        format!("date,lai,shoot_g_m2,height_m\n{}", samples.collect::<String>()),
    )
    .unwrap();
    let ranges = "--range photosynthesis.max_rate_umol_m2_s=8..35 --range stem.internode_length_m=0.01..0.08";
    succeed(
        folder.path(),
        &format!("calibrate --trial soybean observed.csv {common} {ranges} --budget 200 --out fit"),
    );
    let species = fs::read_to_string(folder.path().join("fit/species.ron")).unwrap();
    let fitted = |name: &str| {
        species
            .split_once(&format!(" {name}: "))
            .unwrap()
            .1
            .split(',')
            .next()
            .unwrap()
            .parse::<f64>()
            .unwrap()
    };
    let (rate, length_m) = (fitted("max_rate_umol_m2_s"), fitted("internode_length_m"));
    assert!((rate - 14.0).abs() < 1.5 && (length_m - 0.05).abs() < 0.003, "{rate} {length_m}");
    let errors = table(&folder.path().join("fit/errors.csv"));
    assert!(errors.len() == 3 && errors.iter().all(|row| number(row, "normalised_rmse_after") < 0.3 * number(row, "normalised_rmse_before")), "{errors:?}");
}

#[test]
fn design_reaches_the_optimum_of_an_exhaustive_sweep_in_fewer_runs() {
    let folder = tempfile::tempdir().unwrap();
    // In dim light a seedling does best with its leaves near level, and the day neither cool nor hot.
    // With fewer rays, the best of the grid would be its luckiest run.
    let common = "soybean --days 30 --set rays_per_leaf_cm2=15 --set plantings.0.parameters.variation=(size_share:0,angle_deg:0) --set weather=Constant(tmin_c:20,tmax_c:21,srad_mj_m2:9) ";
    let grid = format!(
        "--vary {LEAF_ANGLE}=-80,-64,-48,-32,-16,0,16,32,48,64,80 --vary weather.tmax_c=20,23,26,29,32,35,38,41,44,47,50"
    );
    succeed(folder.path(), &format!("sweep {common} {grid} --replicates 1 --out grid"));
    let masses: Vec<f64> =
        table(&folder.path().join("grid/results.csv")).iter().map(|row| number(row, "shoot_g_m2")).collect();
    let ranges = format!("--range {LEAF_ANGLE}=-80..80 --range weather.tmax_c=20..50");
    let said = succeed(folder.path(), &format!("design {common} {ranges} --maximise shoot_g_m2 --budget 70 --test-replicates 4 --test-year 2026 --out search")).stdout;
    succeed(folder.path(), "grow search/winner.ron --out winner --export none");
    let (won, best) = (
        number(&table(&folder.path().join("winner/daily.csv"))[29], "shoot_g_m2"),
        masses.iter().copied().fold(0.0, f64::max),
    );
    assert!(
        won > 0.96 * best && masses.iter().filter(|&&mass| mass > 0.96 * best).count() < 20,
        "{won} {masses:?}"
    );
    assert!(table(&folder.path().join("search/results.csv")).len() < masses.len());
    assert!(
        String::from_utf8_lossy(&said).starts_with("The winner gains"),
        "{}",
        String::from_utf8_lossy(&said)
    );

    // The colour of the soil cannot change the day on which a seedling has most leaf.
    let said = succeed(folder.path(), "design soybean --days 20 --range soil_reflectance=0..0.2 --maximise peak_lai_day --budget 9 --out idle").stdout;
    assert!(said.starts_with(b"No gain was shown"));
}

#[test]
#[ignore = "needs Snakemake"]
fn snakemake_collects_the_table_of_a_local_sweep() {
    let folder = tempfile::tempdir().unwrap();
    let snakemake = |levels: &str| {
        let arguments = ["soybean", "--days", "25", "--vary", levels, "--replicates", "2"];
        let config = serde_json::json!({"crownshy": env!("CARGO_BIN_EXE_crownshy"), "out": "far away", "arguments": arguments});
        fs::write(folder.path().join("sweep.json"), config.to_string()).unwrap();
        let mut command = std::process::Command::new("snakemake");
        command.args([
            "--snakefile",
            concat!(env!("CARGO_MANIFEST_DIR"), "/workflow/Snakefile"),
            "--configfile",
            "sweep.json",
            "--cores",
            "2",
        ]);
        let output = command.current_dir(&folder).output().expect("Snakemake is installed");
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        succeed(folder.path(), &format!("sweep {} --out local", arguments.join(" ")));
        let [far, local] =
            ["far away", "local"].map(|name| fs::read(folder.path().join(name).join("results.csv")).unwrap());
        assert!(far == local && local.iter().filter(|&&byte| byte == b'\n').count() == 5);
    };
    snakemake("site=(latitude_deg:10,longitude_deg:0),(latitude_deg:50,longitude_deg:0)");
    snakemake("site=(latitude_deg:50,longitude_deg:0),(latitude_deg:10,longitude_deg:0)");
}

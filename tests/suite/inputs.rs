//! Users' weather and observations, through the commands that read them.

use std::{fs, path::Path};

use super::command_line::{refusal, results, run, succeed};

fn rain_column(folder: &Path) -> Vec<String> {
    let table = fs::read_to_string(folder.join("daily.csv")).unwrap();
    let index = table.split([',', '\n']).position(|heading| heading == "rain_mm").unwrap();
    table.lines().map(|line| line.split(',').nth(index).unwrap().to_owned()).collect()
}

fn said(folder: &Path, arguments: &str) -> String {
    String::from_utf8(succeed(folder, arguments).stderr).unwrap()
}

#[test]
fn a_saved_run_goes_on_into_the_next_years_file_with_its_rain() {
    let folder = tempfile::tempdir().unwrap();
    let home = folder.path();
    let site = "5.7 52. 7. -0.18 -0.55";
    fs::write(
        home.join("NL1.985"),
        format!("{site}\n1 1985 364 900. 1. 5. 1 1 -99.\n1 1985 365 800. 1. 5. 1 1 2.5"),
    )
    .unwrap();
    fs::write(home.join("NL1.986"), format!("{site}\n1 1986 1 700. 1. 5. 1 1 0.")).unwrap();
    let grow = "grow --weather NL1.985 --set sowing=1985-12-30";
    succeed(home, &format!("{grow} --days 3 --out whole"));
    succeed(home, &format!("{grow} --days 1 --out part --save run.save"));
    succeed(home, "grow --resume run.save --days 3 --out rest");
    succeed(home, "grow part/resolved/scene.ron --out again");
    assert_eq!(rain_column(&home.join("whole")), ["rain_mm", "", "2.5", "0"]);
    assert!(results(&home.join("rest")) == results(&home.join("whole")));
    assert!(results(&home.join("again")) == results(&home.join("part")));

    succeed(home, "grow --days 1 --out constant");
    assert!(!results(&home.join("constant"))[0].contains("rain_mm"));
}

#[test]
fn named_columns_apply_to_a_file_from_the_command_line() {
    let folder = tempfile::tempdir().unwrap();
    let home = folder.path();
    fs::write(home.join("site.csv"), "date,tmin,tmax,Q\n2025-05-20,10,20,1800\n").unwrap();
    let grow = "grow --weather site.csv --set sowing=2025-05-20 --days 1 --out out";
    assert!(refusal(run(home, grow)).contains("weather_columns"));
    let named = |unit| format!(r#"{grow} --set weather_columns=[(name:"Q",holds:Srad,unit:"{unit}")]"#);
    assert!(refusal(run(home, &named("lux"))).contains("kWh/m2"));
    succeed(home, &named("J/cm2"));
    succeed(home, "grow out/resolved/scene.ron --out again");
    assert!(results(&home.join("again"))[0].contains("2025-05-20,10,20,18,"));
}

#[test]
fn constant_sunlight_in_the_polar_night_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let grow = "grow --days 2 --out out --set site.latitude_deg=69";
    assert!(said(folder.path(), &format!("{grow} --set sowing=2025-12-01")).contains("srad_mj_m2"));
    assert!(!said(folder.path(), grow).contains("srad_mj_m2"));
}

#[test]
fn compare_and_calibrate_use_one_treatment_and_say_what_they_dropped() {
    let folder = tempfile::tempdir().unwrap();
    let home = folder.path();
    let book = "DAS,treatment,Height (cm)\n11,wet,4\n11,dry,2\n50,wet,60\n";
    fs::write(home.join("book.csv"), book).unwrap();
    succeed(home, "grow --days 12 --out run --export none");
    assert!(refusal(run(home, "compare run book.csv")).contains("--only \"treatment=dry\""));
    let output = succeed(home, "compare run book.csv --only treatment=wet --json");
    assert!(String::from_utf8_lossy(&output.stdout).contains("\"observed_mean\": 0.04,"));
    assert!(String::from_utf8_lossy(&output.stderr).contains("dropped 1 point outside"));

    let calibrate = "calibrate --trial soybean book.csv --trial soybean book.csv --days 12 --out fit --budget 18 \
        --test-replicates 2 --range photosynthesis.max_rate_umol_m2_s=15..30 --only 1:treatment=wet";
    assert!(refusal(run(home, &format!("{calibrate} --only 3:treatment=dry"))).contains("no trial 3"));
    let accounts = said(home, &format!("{calibrate} --only 2:treatment=dry"));
    assert!(accounts.contains("1 row not picked") && accounts.contains("2 rows not picked"), "{accounts}");
}

#[test]
fn compare_counts_a_transplants_days_from_the_nursery() {
    let folder = tempfile::tempdir().unwrap();
    let home = folder.path();
    succeed(home, "grow --days 3 --set plantings.0.transplant_age_days=10 --out run --export none");
    fs::write(home.join("sown.csv"), b"DAS;Shoot (g/m\xb2)\r\n12;0,5\r\n").unwrap();
    fs::write(home.join("planted.csv"), "DAT,Shoot (g/m²)\n2,0.5\n").unwrap();
    let [sown, planted] = ["sown", "planted"].map(|name| succeed(home, &format!("compare run {name}.csv")));
    assert_eq!(sown.stdout, planted.stdout);
    assert!(String::from_utf8_lossy(&sown.stderr).contains("nursery on 2025-05-10"));
}

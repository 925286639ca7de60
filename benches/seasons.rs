//! Whole runs, and where each one's time goes among the phases of a day.

use std::process::Command;

const PLOT: &str = "--days 60 --set boundary=Open --set plantings.0.layout=Rows(rows:4,per_row:10,row_spacing_m:0.38,plant_spacing_m:0.08)";
const FIELD: &str = "--set plantings.0.layout.rows=10 --set plantings.0.layout.per_row=40";
const STAND: &str = "--days 80 --set boundary=Periodic --set plantings.0.layout=Rows(rows:2,per_row:10,row_spacing_m:0.38,plant_spacing_m:0.075)";

const SOIL: &str = "--set soil=(texture:Loam,irrigate_below_share:0.6) --set weather.rain_mm=1";
const WHEAT: &str =
    "wheat-field --set plantings.0.layout=Rows(rows:2,per_row:14,row_spacing_m:0.15,plants_per_m2:300)";

fn main() -> std::io::Result<()> {
    let folder = tempfile::tempdir()?;
    let runs = [
        ("One soybean, 145 days", "--threads 2".to_owned()),
        ("Stand of 20, 80 days", format!("{STAND} --threads 2")),
        ("The same, collisions off", format!("{STAND} --threads 2 --set collisions=Off")),
        ("Plot of 40, 60 days", format!("{PLOT} --threads 2")),
        ("The same, collisions off", format!("{PLOT} --threads 2 --set collisions=Off")),
        ("The stand, with a soil and roots", format!("{STAND} {SOIL} --threads 2")),
        ("Wheat at 300/m², 130 days", format!("{WHEAT} --threads 2")),
        ("The same, collisions off", format!("{WHEAT} --threads 2 --set collisions=Off")),
        ("Field of 400, 60 days", format!("{PLOT} {FIELD} --threads 2")),
        ("The same, one thread", format!("{PLOT} {FIELD} --threads 1")),
        ("Grove of 9 birches, 10 summers", "birch-grove --threads 2".to_owned()),
    ];
    for (index, (name, arguments)) in runs.into_iter().enumerate() {
        let output = Command::new(env!("CARGO_BIN_EXE_crownshy"))
            .args("grow --out . --export none --timings".split(' '))
            .args(arguments.split(' '))
            .current_dir(&folder)
            .output()?;
        let report = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success(), "{report}");
        let timings = report
            .lines()
            .filter(|line| line.ends_with('%'))
            .filter_map(|line| line.rsplit_once(" s ")?.0.rsplit_once(' '));
        let (phases, seconds): (Vec<_>, Vec<_>) =
            timings.map(|(phase, seconds)| (phase.trim(), seconds)).unzip();
        if index == 0 {
            println!("| Seconds | {} |\n|---|{}", phases.join(" | "), "---|".repeat(phases.len()));
        }
        println!("| {name} | {} |", seconds.join(" | "));
    }
    Ok(())
}

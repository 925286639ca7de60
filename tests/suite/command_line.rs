//! The program as a user runs it, from a folder that has nothing else in it.

use std::{
    collections::BTreeMap,
    fs,
    path::Path,
    process::{Child, Command, Output},
};

pub fn crownshy(folder: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_crownshy"));
    command.current_dir(folder);
    command
}

pub fn run(folder: &Path, arguments: &str) -> Output {
    crownshy(folder).args(arguments.split_whitespace()).output().unwrap()
}

pub fn succeed(folder: &Path, arguments: &str) -> Output {
    let output = run(folder, arguments);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    output
}

pub fn refusal(output: Output) -> String {
    let message = String::from_utf8_lossy(&output.stderr).into_owned();
    assert!(
        output.status.code() == Some(2) && !message.contains("panicked"),
        "{:?}: {message}",
        output.status
    );
    message
}

pub fn results(folder: &Path) -> [String; 5] {
    ["daily.csv", "plants.csv", "organs.csv", "scene.obj", "summary.json"]
        .map(|name| fs::read_to_string(folder.join(name)).unwrap())
}

/// Every file under a folder, by its path from there. An empty folder counts as an empty file.
pub fn tree(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let mut files = BTreeMap::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        let inside = if entry.path().is_dir() { tree(&entry.path()) } else { BTreeMap::new() };
        if inside.is_empty() {
            files.insert(name.clone(), fs::read(entry.path()).unwrap_or_default());
        }
        files.extend(inside.into_iter().map(|(path, bytes)| (format!("{name}/{path}"), bytes)));
    }
    files
}

/// The message of a command that is refused, and that changes no file.
pub fn harmless_refusal(folder: &Path, arguments: &str) -> String {
    let (before, message) = (tree(folder), refusal(run(folder, arguments)));
    assert!(tree(folder) == before, "{arguments}: {message}");
    message
}

/// Starts a command, and returns once it has got so far.
pub fn started(folder: &Path, arguments: &str, has_got_far: impl Fn() -> bool) -> Child {
    let mut child =
        crownshy(folder).env("TMPDIR", folder).args(arguments.split_whitespace()).spawn().unwrap();
    while !has_got_far() {
        assert!(child.try_wait().unwrap().is_none());
        std::thread::sleep(std::time::Duration::from_millis(2));
    }
    child
}

/// Sends a signal, and returns the exit status.
#[cfg(unix)]
pub fn stopped(mut child: Child, signal: &str) -> Option<i32> {
    Command::new("sh").args(["-c", &format!("kill -{signal} {}", child.id())]).status().unwrap();
    child.wait().unwrap().code()
}

#[test]
fn a_run_repeats_from_its_resolved_files_on_any_number_of_threads() {
    let folder = tempfile::tempdir().unwrap();
    let days = (0..40).map(|day| {
        format!("{:02}.{:02}.2025;1{},5;27;2{}\n", (19 + day) % 31 + 1, 5 + (19 + day) / 31, day % 7, day % 3)
    });
    fs::write(folder.path().join("site.csv"), format!("Date;Tmin;Tmax;Srad\n{}", days.collect::<String>()))
        .unwrap();
    let plot = "--days 40 --weather site.csv --set plantings.0.layout=Rows(rows:2,per_row:4,row_spacing_m:0.2,plant_spacing_m:0.05) \
        --set plantings.0.parameters.branches.chance=0.3";
    succeed(folder.path(), &format!("grow --out a --threads 1 --snapshot-every 20 {plot}"));
    succeed(folder.path(), &format!("grow --out c --seed 2 {plot}"));
    fs::remove_file(folder.path().join("site.csv")).unwrap();
    succeed(folder.path(), "grow a/resolved/scene.ron --out b --threads 3");

    let [a, b, c] = ["a", "b", "c"].map(|name| results(&folder.path().join(name)));
    assert!(a == b && a[3] != c[3]);
    assert!(a[0].lines().count() == 41 && a[0].contains("\n2,2025-05-21,11.5,27,21,"), "{}", a[0]);
    assert_eq!(fs::read_to_string(folder.path().join("a/day_040/scene.obj")).unwrap(), a[3]);

    let drawn = a[2]
        .lines()
        .filter(|row| row.split(',').nth(17) == Some("true"))
        .map(|row| row.split(',').collect::<Vec<_>>());
    let names: Vec<String> = drawn.map(|cells| format!("o {}_{}", cells[3], cells[0])).collect();
    assert!(names.len() > 100 && a[3].lines().filter(|line| line.starts_with("o ")).eq(&names));
    let materials = fs::read_to_string(folder.path().join("a/scene.mtl")).unwrap();
    assert!(
        a[3].lines()
            .filter_map(|line| line.strip_prefix("usemtl "))
            .all(|name| materials.contains(&format!("newmtl {name}\n")))
    );
}

#[test]
fn bad_input_exits_with_2_before_anything_is_written() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("deep.ron"), "Scene(days: ".repeat(50_000)).unwrap();
    fs::write(folder.path().join("file"), "").unwrap();
    for (arguments, words) in [
        ("grow absent.ron --out out", "absent.ron"),
        ("grow deep.ron --out out", "deep.ron, line 1: brackets nest"),
        ("grow --out out --days 99999", "from 1 to 36600"),
        ("grow --out out --set days", "PATH=VALUE"),
        ("grow --out out --weather absent.csv", "absent.csv"),
        ("grow --out out --export pdf", "obj"),
        ("grow --out file/out", "cannot write"),
    ] {
        let message = refusal(run(folder.path(), arguments));
        assert!(message.contains(words), "{message}");
    }
    assert!(!folder.path().join("out").exists());
}

#[test]
fn a_users_text_stays_text_in_tables() {
    let folder = tempfile::tempdir().unwrap();
    let stages = "plantings.0.parameters.development=(flowering_cd:50,stages_share:[(\"=SUM(A1,B1)\",0)])";
    succeed(folder.path(), &format!("grow --out . --days 20 --export none --set {stages}"));
    assert!(fs::read_to_string(folder.path().join("daily.csv")).unwrap().contains(",\"'=SUM(A1,B1)\","));
    assert!(!folder.path().join("scene.obj").exists());
}

#[cfg(target_os = "linux")]
#[test]
fn without_a_display_the_app_names_grow() {
    let message = refusal(
        crownshy(Path::new("/")).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").output().unwrap(),
    );
    assert!(
        message.contains("crownshy grow") && (message.contains("no display") || !cfg!(feature = "viewer")),
        "{message}"
    );
}

#[test]
fn a_run_replaces_no_input() {
    let (folder, model) = (tempfile::tempdir().unwrap(), "v 1 0 0\nv 2 0 0\nv 1 1 0\nf 1 2 3");
    fs::write(folder.path().join("scene.obj"), model).unwrap();
    assert!(
        refusal(run(folder.path(), "grow --out . --set obstacles=[(model:\"scene.obj\")]"))
            .contains("reads scene.obj")
    );
    assert_eq!(fs::read_to_string(folder.path().join("scene.obj")).unwrap(), model);

    succeed(folder.path(), "grow --out out --days 10 --snapshot-every 5");
    assert!(refusal(run(folder.path(), "grow out/resolved/scene.ron --out out")).contains("another folder"));
    assert!(folder.path().join("out/day_010/organs.csv").exists(), "a refused run removes nothing");
}

#[cfg(target_os = "linux")]
#[test]
fn obstacles_that_need_more_memory_than_there_is_are_refused() {
    let folder = tempfile::tempdir().unwrap();
    let cages = format!("obstacles: [{}], plantings:", "(model:cage),".repeat(25_000));
    let scene = include_str!("../../assets/scenes/soybean.ron").replace("plantings:", &cages);
    fs::write(folder.path().join("cages.ron"), scene).unwrap();
    let script = "ulimit -v 4194304 && exec \"$0\" grow cages.ron --threads 2 --out out";
    let mut shell = Command::new("sh");
    shell.current_dir(folder.path()).args(["-c", script, env!("CARGO_BIN_EXE_crownshy")]);
    assert!(refusal(shell.output().unwrap()).contains("GiB of memory"));
}

#[test]
fn the_manual_explains_every_column() {
    let folder = tempfile::tempdir().unwrap();
    succeed(folder.path(), "grow maize-drought --out . --days 1");
    let page = String::from_utf8(succeed(folder.path(), "columns").stdout).unwrap();
    for name in ["daily.csv", "plants.csv", "organs.csv", "profile.csv", "soil.csv"] {
        let section = page.split("\n## ").find(|section| section.starts_with(name)).unwrap();
        let table = fs::read_to_string(folder.path().join(name)).unwrap();
        for column in table.lines().next().unwrap().split(',') {
            assert!(section.contains(&format!("`{column}`")), "{name}: {column}");
        }
    }
}

#[test]
fn compare_reads_a_field_book_as_people_save_it() {
    let folder = tempfile::tempdir().unwrap();
    succeed(folder.path(), "grow --out run --days 40 --export none");
    let errors = |name: &str, table: &str| {
        fs::write(folder.path().join(name), table).unwrap();
        String::from_utf8(succeed(folder.path(), &format!("compare run {name} --json")).stdout).unwrap()
    };
    let clean = errors("a.csv", "date,lai,shoot_g_m2\n2025-06-13,0.5,\n2025-06-20,1.5,30\n");
    let typed = errors("b.csv", "Plot 7\n\nShoot_g_m2;Date;LAI\n;13.06.2025;0,5\n\n30;20.06.2025;1,5\n");
    assert!(clean == typed && clean.contains("\"observed_mean\": 1.0"), "{clean}");
    assert_eq!(
        fs::read_to_string(folder.path().join("run/comparison.svg")).unwrap().matches("h.01").count(),
        6
    );

    let itself =
        String::from_utf8(succeed(folder.path(), "compare run run/daily.csv --json").stdout).unwrap();
    assert!(
        itself.matches("\"rmse\": 0.0,").count() == itself.matches("\"variable\"").count()
            && itself.contains("lai")
    );
    fs::write(folder.path().join("c.csv"), "date,lai\n1999-06-13,0.5\n").unwrap();
    assert!(refusal(run(folder.path(), "compare run c.csv")).contains("nothing was observed in the run"));
}

#[test]
fn a_skipped_stage_sees_no_pair_and_changes_no_result() {
    let folder = tempfile::tempdir().unwrap();
    let funnel = |options: &str| -> serde_json::Value {
        let output = succeed(folder.path(), &format!("grow --days 30 --funnel {options}"));
        serde_json::from_slice(&output.stdout).unwrap()
    };
    let (all, fewer) = (funnel("--out a"), funnel("--out b --without oriented-boxes --without gjk"));
    let count = |funnel: &serde_json::Value, way: &str| funnel["oriented-boxes"][way].as_u64().unwrap();
    assert!(count(&all, "in") > count(&all, "out") && all["trial_poses"].is_u64(), "{all}");
    assert_eq!(count(&fewer, "in"), 0);
    assert!(results(&folder.path().join("a")) == results(&folder.path().join("b")));
    for name in ["triangles", "boxes"] {
        let message = refusal(run(folder.path(), &format!("grow --out c --without {name}")));
        assert!(message.contains("plant-boxes, octree"), "{message}");
    }
}

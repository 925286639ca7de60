//! How long a large model takes to load, and what a large obstacle adds to a run.

use std::{
    f64::consts::TAU,
    fmt::Write,
    fs,
    path::Path,
    process::Command,
    time::{Duration, Instant},
};

/// A corrugated tube around the origin, with texture coordinates and normals as a scan has.
fn tube(around: usize, up: usize) -> String {
    let mut text = String::new();
    for (ring, step) in (0..=up).flat_map(|ring| (0..around).map(move |step| (ring, step))) {
        let (u, v) = (step as f64 / around as f64, ring as f64 / up as f64);
        let ((x, z), radius_m) = (libm::sincos(TAU * u), 0.3 + 0.01 * libm::sin(60.0 * v));
        let _ = writeln!(
            text,
            "v {:.6} {v:.6} {:.6}\nvt {u:.6} {v:.6}\nvn {x:.6} 0 {z:.6}",
            x * radius_m,
            z * radius_m
        );
    }
    for (ring, step) in (0..up).flat_map(|ring| (0..around).map(move |step| (ring, step))) {
        let corner = |up: usize, along: usize| {
            format!("{0}/{0}/{0}", 1 + (ring + up) * around + (step + along) % around)
        };
        let _ = writeln!(
            text,
            "f {0} {1} {2}\nf {0} {2} {3}",
            corner(0, 0),
            corner(0, 1),
            corner(1, 1),
            corner(1, 0)
        );
    }
    text
}

fn time(what: &str, folder: &Path, arguments: &str) {
    let once = |_| {
        let start = Instant::now();
        let output = Command::new(env!("CARGO_BIN_EXE_crownshy"))
            .current_dir(folder)
            .args(arguments.split(' '))
            .output();
        assert!(output.is_ok_and(|output| output.status.success()), "{arguments}");
        start.elapsed()
    };
    println!("| {what} | {:.2} s |", (0..5).map(once).min().unwrap_or(Duration::ZERO).as_secs_f64());
}

fn main() -> std::io::Result<()> {
    let folder = tempfile::tempdir()?;
    for (name, around, up) in [("scan", 1000, 500), ("fine", 250, 200), ("coarse", 25, 20)] {
        fs::write(folder.path().join(format!("{name}.obj")), tube(around, up))?;
    }
    println!("| Job | Best of 5 |\n|---|---|");
    time("`inspect` a model of 1,000,000 triangles", folder.path(), "inspect scan.obj --json");
    // The tubes let light through, or no plant would grow inside them.
    let grow = "grow --out out --export none --days 100";
    time("One plant for 100 days", folder.path(), grow);
    for (what, fields) in [
        ("inside a tube of 1,000 triangles, 0.6 m wide", "model:\"coarse.obj\""),
        ("inside the same tube of 100,000 triangles", "model:\"fine.obj\""),
        ("beside that tube", "model:\"fine.obj\",position_m:(0.6,0,0)"),
    ] {
        time(
            &format!("The same, {what}"),
            folder.path(),
            &format!("{grow} --set obstacles=[({fields},transmittance:0.9)]"),
        );
    }
    Ok(())
}

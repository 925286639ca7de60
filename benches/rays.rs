//! Rays through a soybean canopy, on one thread. Given a folder, it leaves the triangles and rays there for `embree.py`.
//!
//! `cargo bench --no-default-features --bench rays [-- FOLDER]`

use std::{f32::consts::TAU, path::Path, time::Instant};

use crownshy_config::{Edit, Scene};
use crownshy_sim::run::Simulation;
use crownshy_space::{
    geometry::{Aabb, Triangle},
    light::tracer::{Bvh, Ray},
};
use crownshy_testing::Dice;
use glam::{Vec2, Vec3A};

const RAYS: usize = 1_000_000;

fn canopy() -> Vec<(Triangle, u32)> {
    let layout = "Rows(rows: 4, per_row: 10, row_spacing_m: 0.38, plant_spacing_m: 0.08)";
    let edits =
        [Edit::new("plantings.0.layout", layout), Edit::new("boundary", "Open"), Edit::new("days", "60")];
    let scene = Scene::read(&crownshy_native::host(), None, &edits).expect("the scene is valid");
    let mut simulation = Simulation::new(&scene);
    while simulation.step().expect("the run is within limits").is_some() {}
    let space = simulation.frame().space(&scene);
    space.bodies().flat_map(|(id, body)| body.triangles().map(move |triangle| (triangle, id))).collect()
}

/// From anywhere in the canopy, evenly in all directions, as scattered light goes.
fn ray(dice: &mut Dice, bounds: &Aabb) -> Ray {
    let height = dice.between(-1.0, 1.0);
    let level = Vec2::from_angle(dice.between(0.0, TAU)) * (1.0 - height * height).sqrt();
    let origin = bounds.min + bounds.size() * Vec3A::from([(); 3].map(|()| dice.between(0.0, 1.0)));
    Ray { origin, direction: Vec3A::new(level.x, height, level.y), reach: f32::INFINITY }
}

/// The best of three, in seconds, with the job's result.
fn timed<T>(job: impl Fn() -> T) -> (f64, T) {
    let once = |_| {
        let start = Instant::now();
        let result = job();
        (start.elapsed().as_secs_f64(), result)
    };
    (0..3).map(once).min_by(|a, b| a.0.total_cmp(&b.0)).expect("there are three")
}

fn write(path: &Path, vectors: impl Iterator<Item = Vec3A>) -> std::io::Result<()> {
    std::fs::write(
        path,
        Vec::from_iter(vectors.flat_map(|vector| vector.to_array()).flat_map(f32::to_le_bytes)),
    )
}

fn main() -> std::io::Result<()> {
    let (triangles, mut dice) = (canopy(), Dice::new(1));
    let bounds = Aabb::around(triangles.iter().flat_map(|(triangle, _)| triangle.0));
    let rays = Vec::from_iter((0..RAYS).map(|_| ray(&mut dice, &bounds)));
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().map_err(std::io::Error::other)?;
    let (build_s, bvh) = timed(|| one_thread.install(|| Bvh::new(&triangles)));
    let (first_s, hits) = timed(|| rays.iter().filter_map(|ray| bvh.first_hit(ray)).count());
    let (any_s, stopped) = timed(|| rays.iter().filter(|ray| bvh.stops(ray)).count());
    assert_eq!(hits, stopped);
    println!(
        "| {} triangles | Build, ms | First hit, ns | Any hit, ns | Rays that hit |\n|---|---|---|---|---|",
        triangles.len()
    );
    let [first_ns, any_ns] = [first_s, any_s].map(|all_s| 1e9 * all_s / RAYS as f64);
    println!("| crownshy | {:.0} | {first_ns:.0} | {any_ns:.0} | {hits} |", 1e3 * build_s);
    if let Some(folder) = std::env::args().skip(1).find(|argument| !argument.starts_with('-')) {
        write(
            &Path::new(&folder).join("triangles.f32"),
            triangles.iter().flat_map(|(triangle, _)| triangle.0),
        )?;
        write(&Path::new(&folder).join("rays.f32"), rays.iter().flat_map(|ray| [ray.origin, ray.direction]))?;
    }
    Ok(())
}

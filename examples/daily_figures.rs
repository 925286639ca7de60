//! Loads a scene, steps it, and reads each day's figures and meshes. It needs no window.
//!
//! `cargo run --example daily_figures --no-default-features -- [SCENE.ron]`

use crownshy::{Error, OrganKind, Scene, Simulation};

fn main() -> Result<(), Error> {
    let mut scene = std::env::args_os().nth(1).map_or_else(|| Ok(Scene::default()), Scene::load)?;
    scene.set("days", "70")?;

    let mut simulation = Simulation::new(&scene);
    while let Some(day) = simulation.step()? {
        print!("{} {:>4} {:5.2} m {:6.3} m²", day.date, day.stage, day.height_m, day.leaf_area_m2);
        let frame = simulation.frame();
        let blades = frame.organs.iter().filter(|organ| organ.kind == OrganKind::Blade);
        let largest = blades.max_by(|a, b| a.area_m2.total_cmp(&b.area_m2));
        match largest.and_then(|blade| Some((blade.id, blade.mesh()?))) {
            Some((id, mesh)) => {
                println!("  the largest blade is organ {id}, of {} triangles", mesh.triangles.len())
            }
            None => println!(),
        }
    }
    Ok(())
}

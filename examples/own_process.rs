//! Adds a process of one's own: each blade's lifetime dose of light, which is saved with the run and gets a column.

use crownshy::{
    Error, OrganKind, Scene, Simulation,
    process::{PerOrgan, Phase, Process, Today},
};
use serde::{Deserialize, Serialize};

#[derive(Clone, Default, Serialize, Deserialize)]
struct Dose {
    par_mj: f64,
}

fn absorb(today: Today, mut doses: PerOrgan<Dose>) {
    for blade in today.organs().filter(|organ| organ.kind == OrganKind::Blade) {
        doses.of(&blade).par_mj += f64::from(blade.absorbed_par_mj);
    }
}

fn dose_mj_m2(today: Today, mut doses: PerOrgan<Dose>) -> f64 {
    today.organs().map(|organ| doses.of(&organ).par_mj).sum::<f64>() / today.ground_m2()
}

fn main() -> Result<(), Error> {
    let processes = [Process::new("light dose").per_organ::<Dose>().system(Phase::Light, absorb).column(
        "light_dose_mj_m2",
        "MJ/m²",
        "The PAR that the blades on the plants have ever absorbed.",
        dose_mj_m2,
    )];

    let mut scene = Scene::default();
    scene.set("days", "20")?;
    let mut simulation = Simulation::with_processes(&scene, &processes)?;
    while simulation.step()?.is_some() {}

    // The doses go on from where the saved run left them.
    let mut resumed = Simulation::from_bytes_with(&simulation.to_bytes()?, Some(30), &processes)?;
    while resumed.step()?.is_some() {}
    print!("{}", String::from_utf8_lossy(&resumed.results(&[])?["daily.csv"]));
    Ok(())
}

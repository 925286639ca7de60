//! Puts equations of one's own in the place of two built-in rules, and lets a mildew take green area from the lower leaves.

use crownshy::{
    Error, OrganKind, Scene, Simulation,
    process::{Bud, LeafState, Process},
};

fn main() -> Result<(), Error> {
    // Leaves have a fifth less capacity in the afternoon, and buds need twice the light.
    let equations = Process::new("afternoon dip")
        .leaf_model(|leaves| {
            let tired = |leaf: &LeafState| {
                let mut own = *leaf;
                own.capacity_share *= if leaf.hour > 12.0 { 0.8 } else { 1.0 };
                leaves.built_in(&own)
            };
            Ok(leaves.iter().map(tired).collect())
        })
        .bud_break(|buds| {
            let shy = |bud: &Bud| {
                let mut own = *bud;
                own.min_light_share *= 2.0;
                own.built_in()
            };
            Ok(buds.iter().map(shy).collect())
        });

    let mildew = Process::new("mildew").organ_value("mildew_share").organs(|organs| {
        let shares = organs.values.get_mut("mildew_share").ok_or("the value is declared")?;
        for (organ, share) in organs.states.iter_mut().zip(shares) {
            if organ.kind == OrganKind::Blade && organ.y_m < 0.15 {
                *share += 0.02 * (1.0 - *share);
                organ.green_share = 1.0 - *share as f32;
            }
        }
        Ok(())
    });

    let mut scene = Scene::default();
    scene.set("days", "45")?;
    for processes in [vec![], vec![equations, mildew]] {
        let mut simulation = Simulation::with_processes(&scene, &processes)?;
        while simulation.step()?.is_some() {}
        let day = simulation.frame().figures;
        println!("{:.3} m² of green leaf; mildew {:?}", day.leaf_area_m2, day.column("mean_mildew_share"));
    }
    Ok(())
}

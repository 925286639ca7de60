use super::*;
use crate::{
    collision::{Stage, Stages},
    config::{Edit, Scene},
};

fn crowded_tile(layer_step_m: &str) -> Scene {
    let edits = [
        ("days", "42"),
        ("boundary", "Periodic"),
        ("collisions", "StemsPush"),
        ("layer_step_m", layer_step_m),
        ("plantings.0.layout", "Rows(rows: 1, per_row: 2, row_spacing_m: 0.14, plant_spacing_m: 0.06)"),
    ];
    Scene::load_edited(None, &edits.map(|(path, value)| Edit::new(path, value))).unwrap()
}

fn grown(scene: &Scene, stages: Stages) -> (String, u32) {
    let mut simulation = Simulation::new(scene);
    simulation.canopy().space.rules.stages = stages;
    while simulation.step().unwrap().is_some() {}
    let frame = simulation.frame();
    (format!("{frame:?}"), frame.figures.organs_gave_way)
}

#[test]
fn no_switch_and_no_layer_step_changes_a_run() {
    let scene = crowded_tile("0.05");
    let (expected, gave_way) = grown(&scene, Stages::ALL);
    assert!(gave_way > 20, "only {gave_way} organs gave way");
    for stage in Stage::ALL {
        assert!(grown(&scene, Stages::ALL.with(stage, false)).0 == expected, "without {stage:?}");
    }
    let none = Stage::ALL.into_iter().fold(Stages::ALL, |stages, stage| stages.with(stage, false));
    assert!(grown(&scene, none).0 == expected, "with triangles alone");
    for step_m in ["0.001", "0.013", "1"] {
        assert!(grown(&crowded_tile(step_m), Stages::ALL).0 == expected, "with L = {step_m}");
    }
}

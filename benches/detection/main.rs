//! Compares ways of finding the organs that touch, on one thread. All must find the same pairs.
//!
//! `cargo bench --no-default-features --features bench-parry --bench detection [-- ORGANS]`

mod indexes;
mod planes;
mod scenes;
mod workloads;

use crownshy_space::collision::{CLEARANCE_M, Detection, DetectionStage, DetectionStages, Space};
use indexes::{Grid, Index, Scan};
use scenes::Organs;

const STEPS_M: [f32; 7] = [0.002, 0.005, 0.01, 0.02, 0.04, 0.08, 0.32];

struct Method {
    name: String,
    detection: Detection,
    index: fn(&Detection, &Organs) -> Box<dyn Index>,
}

fn methods(with_variants: bool) -> Vec<Method> {
    let full = Detection {
        clearance_m: CLEARANCE_M,
        layer_step_m: crownshy_config::SceneSettings::default().layer_step_m,
        stages: DetectionStages::default(),
    };
    let narrow = [
        DetectionStage::OrientedBoxes,
        DetectionStage::PatchBoxes,
        DetectionStage::FeatureTracking,
        DetectionStage::KeyPoints,
        DetectionStage::Gjk,
    ];
    let bare = Detection {
        stages: narrow.into_iter().fold(DetectionStages::ALL, |stages, stage| stages.with(stage, false)),
        ..full
    };
    let ours: fn(&Detection, &Organs) -> Box<dyn Index> =
        |detection, _| Box::new(Space::new(*detection, None));
    let method = |name: &str, detection, index| Method { name: name.to_owned(), detection, index };
    let mut methods = vec![
        method("Full pipeline", full, ours),
        method("Boxes and octree alone", bare, ours),
        method("Brute force", bare, |_, _| Box::new(Scan::default())),
        method("Uniform grid", bare, |_, organs| Box::new(Grid::new(organs))),
        #[cfg(feature = "bench-parry")]
        method("parry3d BVH", bare, |_, _| Box::new(indexes::Parry::default())),
        #[cfg(feature = "bench-parry")]
        method("parry3d BVH with our later stages", full, |_, _| Box::new(indexes::Parry::default())),
    ];
    if with_variants {
        // The sphere serves only trial bends, which whole runs measure.
        for stage in DetectionStage::ALL
            .into_iter()
            .filter(|stage| ![DetectionStage::Sphere, DetectionStage::Triangles].contains(stage))
        {
            methods.push(method(
                &format!("Without: {}", stage.name()),
                Detection { stages: full.stages.with(stage, false), ..full },
                ours,
            ));
        }
        methods.extend(STEPS_M.map(|layer_step_m| {
            method(&format!("L = {layer_step_m} m"), Detection { layer_step_m, ..full }, ours)
        }));
    }
    methods
}

fn main() {
    let only: Option<usize> = std::env::args().find_map(|argument| argument.parse().ok());
    for count in [1000, 10_000, 100_000].into_iter().filter(|&count| only.is_none_or(|only| only == count)) {
        for (name, organs) in [("Canopy", scenes::canopy(count)), ("Twigs", scenes::twigs(count))] {
            println!("\n## {name}, {count} organs\n");
            println!(
                "| Method | Whole scene, µs per organ | Update and query, µs | Of which boxes, µs |\n|---|---|---|---|"
            );
            let (methods, mut expected) = (methods(count == 10_000), None);
            let mut best_us = vec![[f64::INFINITY; 3]; methods.len()];
            for round in 0..workloads::REPEATS {
                for (method, best_us) in methods.iter().zip(&mut best_us) {
                    // Once is enough for a method that takes seconds.
                    if round == 0 || best_us[0] * (count as f64) < 3e6 {
                        let (times_us, pairs) = workloads::measure(
                            &organs,
                            &method.detection,
                            (method.index)(&method.detection, &organs),
                        );
                        assert!(
                            *expected.get_or_insert_with(|| pairs.clone()) == pairs,
                            "{} finds other pairs",
                            method.name
                        );
                        *best_us = std::array::from_fn(|column| best_us[column].min(times_us[column]));
                    }
                }
            }
            for (method, [whole, update, boxes]) in methods.iter().zip(best_us) {
                println!("| {} | {whole:.1} | {update:.1} | {boxes:.2} |", method.name);
            }
            println!(
                "\nAll found the same {} pairs in the whole scene.",
                expected.map_or(0, |pairs| pairs[0].len())
            );
            if count == 10_000 {
                planes::report(&organs, &STEPS_M);
            }
        }
    }
    if only.is_none_or(|only| only == 0) {
        workloads::whole_runs(&STEPS_M);
    }
}

//! What is timed.

use std::{collections::HashMap, hint::black_box, time::Instant};

use crownshy_config::Edit;
use crownshy_sim::run::Simulation;
use crownshy_space::{
    collision::{Body, Detection, DetectionStage, DetectionStages, Neighbour, Probe},
    geometry::Pose,
};
use crownshy_testing::Dice;
use glam::Quat;

use crate::{indexes::Index, scenes, scenes::Organs};

/// Methods take turns, and each keeps its best time, so that a slow spell of the machine hits all alike.
pub const REPEATS: usize = 5;
const LEAST_UPDATES: usize = 3000;

type Pairs = Vec<[u32; 2]>;

struct Tester<'a> {
    organs: &'a Organs,
    detection: &'a Detection,
    probe: Probe,
    near: Vec<Neighbour>,
    pairs: Pairs,
}

impl Tester<'_> {
    fn query(&mut self, index: &dyn Index, id: u32, is_wanted: impl Fn(u32) -> bool) {
        let body = index.body(id);
        index.near(&body.bounds, &mut self.probe.funnel, &mut self.near);
        for other in black_box(&self.near).iter().filter(|other| is_wanted(other.id)) {
            if self.probe.boxes_meet(self.detection, body, other)
                && self.probe.touches(self.detection, (id, body), (other, index.body(other.id)), || {
                    self.organs.joints([id, other.id])
                })
            {
                self.pairs.push([id, other.id]);
            }
        }
    }

    fn take_pairs(&mut self) -> Pairs {
        self.pairs.sort_unstable();
        std::mem::take(&mut self.pairs)
    }
}

/// Days on which a third of the organs turn by a few degrees, as in growth.
fn days_of_moves(organs: &Organs) -> Vec<Vec<(u32, Body)>> {
    let mut dice = Dice::new(2);
    let day = |day: usize| {
        let moved = (0..).zip(&organs.0).skip(day % 3).step_by(3).map(|(id, organ)| {
            let rotation = organ.pose.rotation * Quat::from_scaled_axis(dice.point(0.07).into());
            (id, Body::new(organ.shape.clone(), Pose { rotation, ..organ.pose }))
        });
        moved.collect()
    };
    (0..(3 * LEAST_UPDATES).div_ceil(organs.0.len())).map(day).collect()
}

/// Times in microseconds: a whole-scene check per organ, building the index included; an update
/// with its query; and the same as far as the boxes only. Also the pairs of the first two.
pub fn measure(organs: &Organs, detection: &Detection, mut index: Box<dyn Index>) -> ([f64; 3], [Pairs; 2]) {
    let mut tester =
        Tester { organs, detection, probe: Probe::default(), near: Vec::new(), pairs: Vec::new() };
    let each_us = |start: Instant, count: usize| start.elapsed().as_secs_f64() * 1e6 / count as f64;
    let (bodies, start) = (organs.0.iter().map(scenes::Organ::body).collect::<Vec<_>>(), Instant::now());
    for (id, body) in (0..).zip(bodies) {
        index.set(id, organs.0[id as usize].plant, body);
    }
    index.tidy();
    (0..organs.0.len() as u32).for_each(|id| tester.query(&*index, id, |other| other > id));
    let (whole_us, whole_pairs) = (each_us(start, organs.0.len()), tester.take_pairs());

    let [update_us, boxes_us] = [true, false].map(|tests_triangles| {
        let days = days_of_moves(organs);
        // Freeing the old bodies is the same for every method, so it waits until the clock has stopped.
        let (mut replaced, start) = (Vec::with_capacity(days.iter().map(Vec::len).sum()), Instant::now());
        for moves in days {
            for (id, body) in moves {
                replaced.push(index.set(id, organs.0[id as usize].plant, body));
                tester.query(&*index, id, |other| tests_triangles && other != id);
            }
            index.tidy();
        }
        each_us(start, replaced.len())
    });
    ([whole_us, update_us, boxes_us], [whole_pairs, tester.take_pairs()])
}

/// Real growth, with its trial bends: the measure by which the default stages and L are chosen.
pub fn whole_runs(steps_m: &[f32]) {
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().expect("a thread can be started");
    let stand = |more: &[Edit]| {
        scenes::stand(
            2,
            3,
            60,
            &[&[Edit::new("boundary", "Periodic"), Edit::new("collisions", "StemsPush")], more].concat(),
        )
    };
    let mut methods = vec![("Full pipeline".to_owned(), DetectionStages::ALL, stand(&[]), f64::INFINITY)];
    for stage in DetectionStage::ALL.into_iter().filter(|&stage| stage != DetectionStage::Triangles) {
        methods.push((
            format!("Without: {}", stage.name()),
            DetectionStages::ALL.with(stage, false),
            stand(&[]),
            f64::INFINITY,
        ));
    }
    methods.extend(steps_m.iter().map(|step_m| {
        (
            format!("L = {step_m} m"),
            DetectionStages::ALL,
            stand(&[Edit::to("layer_step_m", step_m)]),
            f64::INFINITY,
        )
    }));

    // The key-point table proposes bends, so only runs with the same table must agree.
    let mut expected = HashMap::new();
    for _ in 0..REPEATS {
        for (name, stages, scene, best_s) in &mut methods {
            let (start, mut simulation) = (Instant::now(), Simulation::new(scene));
            simulation.solver().space.detection.stages = *stages;
            let step_m = simulation.solver().space.detection.layer_step_m;
            one_thread.install(|| while simulation.step().expect("the run is within limits").is_some() {});
            *best_s = best_s.min(start.elapsed().as_secs_f64());
            let figures = &simulation.record().scene;
            let table = stages.has(DetectionStage::KeyPoints).then(|| step_m.to_bits());
            assert!(
                expected.entry(table).or_insert_with(|| figures.clone()) == figures,
                "{name} grows other plants"
            );
        }
    }
    println!("\n## Growing an endless stand of 6 plants for 60 days\n\n| Method | Seconds |\n|---|---|");
    methods.iter().for_each(|(name, .., best_s)| println!("| {name} | {best_s:.3} |"));
}

//! What is timed.

use std::{hint::black_box, time::Instant};

use glam::Quat;

use crate::{
    collision::{Body, Neighbour, Probe, Rules, Stage, Stages},
    config::Edit,
    geometry::{Pose, random::Dice},
    indexes::Index,
    run::Simulation,
    scenes::{self, Organs},
};

const REPEATS: usize = 3;
const LEAST_UPDATES: usize = 20_000;

type Pairs = Vec<[u32; 2]>;

struct Tester<'a> {
    organs: &'a Organs,
    rules: &'a Rules,
    probe: Probe,
    near: Vec<Neighbour>,
    pairs: Pairs,
}

impl Tester<'_> {
    fn query(&mut self, index: &dyn Index, id: u32, is_wanted: impl Fn(u32) -> bool) {
        let body = index.body(id);
        index.near(&body.bounds, &mut self.probe.funnel, &mut self.near);
        for other in black_box(&self.near).iter().filter(|other| is_wanted(other.id)) {
            if self.probe.boxes_meet(self.rules, body, other)
                && self.probe.touches(
                    self.rules,
                    (id, body),
                    (other, index.body(other.id)),
                    self.organs.joints([id, other.id]),
                )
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

/// The best times in microseconds: a whole-scene check per organ, building the index included; an
/// update with its query; and the same as far as the boxes only. Also the pairs of the first two.
pub fn measure(
    organs: &Organs,
    rules: &Rules,
    new_index: impl Fn() -> Box<dyn Index>,
) -> ([f64; 3], [Pairs; 2]) {
    let (mut best_us, mut found) = ([f64::INFINITY; 3], [Vec::new(), Vec::new()]);
    for _ in 0..REPEATS {
        let mut tester =
            Tester { organs, rules, probe: Probe::default(), near: Vec::new(), pairs: Vec::new() };
        let (bodies, mut index) = (organs.0.iter().map(scenes::Organ::body).collect::<Vec<_>>(), new_index());
        let mut note = |slot: usize, start: Instant, count: usize| {
            best_us[slot] = best_us[slot].min(start.elapsed().as_secs_f64() * 1e6 / count as f64)
        };

        let start = Instant::now();
        for (id, body) in (0..).zip(bodies) {
            index.set(id, organs.0[id as usize].plant, body);
        }
        index.tidy();
        (0..organs.0.len() as u32).for_each(|id| tester.query(&*index, id, |other| other > id));
        note(0, start, organs.0.len());
        found[0] = tester.take_pairs();

        for (slot, tests_triangles) in [(1, true), (2, false)] {
            let days = days_of_moves(organs);
            // Freeing the old bodies is the same for every method, so it waits until the clock has stopped.
            let mut replaced = Vec::with_capacity(days.iter().map(Vec::len).sum());
            let start = Instant::now();
            for moves in days {
                for (id, body) in moves {
                    replaced.push(index.set(id, organs.0[id as usize].plant, body));
                    tester.query(&*index, id, |other| tests_triangles && other != id);
                }
                index.tidy();
            }
            note(slot, start, replaced.len());
        }
        found[1] = tester.take_pairs();
    }
    (best_us, found)
}

/// Real growth, with its trial bends: the measure by which the default stages and L are chosen.
pub fn whole_runs(steps_m: &[f32]) {
    println!("\n## Growing an endless stand of 20 plants for 80 days\n\n| Method | Seconds |\n|---|---|");
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().expect("a thread can be started");
    let mut expected = None;
    let mut time = |name: &str, stages: Stages, more: &[Edit]| {
        let edits =
            [&[Edit::new("boundary", "Periodic"), Edit::new("collisions", "StemsPush")], more].concat();
        let scene = scenes::stand(2, 10, 80, &edits);
        let once = |_| {
            let (start, mut simulation) = (Instant::now(), Simulation::new(&scene));
            simulation.canopy().space.rules.stages = stages;
            one_thread.install(|| while simulation.step().expect("the run is within limits").is_some() {});
            let figures = &simulation.record().scene;
            assert!(expected.get_or_insert_with(|| figures.clone()) == figures, "{name} grows other plants");
            start.elapsed().as_secs_f64()
        };
        println!("| {name} | {:.2} |", (0..REPEATS).map(once).fold(f64::INFINITY, f64::min));
    };
    time("Full pipeline", Stages::default(), &[]);
    for stage in Stage::ALL.into_iter().filter(|&stage| stage != Stage::Triangles) {
        time(&format!("Without: {}", stage.name()), Stages::default().with(stage, false), &[]);
    }
    for step_m in steps_m {
        time(&format!("L = {step_m} m"), Stages::default(), &[Edit::to("layer_step_m", step_m)]);
    }
}

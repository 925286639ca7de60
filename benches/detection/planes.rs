//! The paper's own test, on planes alone, beside our slabs.

use std::collections::BTreeMap;

use crownshy_space::{
    collision::{Body, CLEARANCE_M, Detection, DetectionStages, Probe, Space},
    geometry::Aabb,
};

use crate::scenes::Organs;

/// The x and z intervals of a body's key points in each plane. The paper asks for equal
/// coordinates, which never happens, so overlapping intervals are its most generous reading.
fn sections(body: &Body, step_m: f32) -> BTreeMap<i32, Aabb> {
    let mut sections = BTreeMap::new();
    for point in body.plane_crossings(step_m) {
        let section = sections.entry((point.y / step_m).round() as i32).or_insert(Aabb::EMPTY);
        *section = section.including(point.with_y(0.0));
    }
    sections
}

/// Of the pairs whose boxes overlap and that share no joint, counts those that each test gets wrong.
pub fn report(organs: &Organs, steps_m: &[f32]) {
    println!(
        "\n| L, m | Pairs | Touching | Planes: missed | Planes: false | Slabs: missed | Slabs: false |\n|---|---|---|---|---|---|---|"
    );
    for &layer_step_m in steps_m {
        let detection = Detection { clearance_m: CLEARANCE_M, layer_step_m, stages: DetectionStages::ALL };
        let (mut space, mut probe, mut near) = (Space::new(detection, None), Probe::default(), Vec::new());
        for (id, organ) in (0..).zip(&organs.0) {
            space.replace(id, organ.plant, Some(organ.body()));
        }
        let sections: Vec<_> = space.bodies().map(|(_, body)| sections(body, layer_step_m)).collect();
        let mut counts = [0; 6];
        for (id, body) in space.bodies() {
            space.near(&body.bounds, &mut probe.funnel, &mut near);
            for neighbour in near.iter().filter(|other| other.id > id) {
                let joints = organs.joints([id, neighbour.id]);
                let Some(other) = space.body(neighbour.id).filter(|_| joints.0 == [None; 2]) else {
                    continue;
                };
                let touches = probe.touches(&detection, (id, body), (neighbour, other), || joints);
                let in_slab = body.shares_a_layer_with(other, neighbour.shift, &detection);
                let meets = |(plane, ours): (&i32, &Aabb)| {
                    sections[neighbour.id as usize]
                        .get(plane)
                        .is_some_and(|theirs| ours.inflated(CLEARANCE_M).overlaps(theirs))
                };
                let in_plane = sections[id as usize].iter().any(meets);
                let outcomes = [
                    true,
                    touches,
                    touches && !in_plane,
                    in_plane && !touches,
                    touches && !in_slab,
                    in_slab && !touches,
                ];
                counts.iter_mut().zip(outcomes).for_each(|(count, outcome)| *count += usize::from(outcome));
            }
        }
        println!("| {layer_step_m} | {} |", counts.map(|count| count.to_string()).join(" | "));
    }
}

//! Every stage against brute force, on random shapes and random L.

use crownshy_base::maths::powf;
use crownshy_testing::Dice;
use glam::{Vec2, Vec3A};

use super::*;
use crate::geometry::{Pose, Sphere, random, wide::every_level};

fn random_rules(dice: &mut Dice, stages: DetectionStages) -> Detection {
    Detection {
        clearance_m: [0.0, 5e-4, 5e-3][dice.below(3)],
        layer_step_m: powf(10_f32, dice.between(-3.0, 0.0)),
        stages,
    }
}

/// No stage, each stage alone, and all of them.
fn stage_sets() -> impl Iterator<Item = DetectionStages> {
    let none =
        DetectionStage::ALL.into_iter().fold(DetectionStages::ALL, |stages, stage| stages.with(stage, false));
    [none, DetectionStages::ALL].into_iter().chain(DetectionStage::ALL.map(|stage| none.with(stage, true)))
}

fn brute_force(a: &Body, b: &Body, shift: Vec3A, clearance_m: f32, joints: Joints) -> bool {
    let (tip_a, tip_b) = (a.tip(), b.tip());
    a.triangles().any(|ours| {
        b.triangles().any(|theirs| ours.touches(&theirs.shifted(shift), clearance_m, |at| joints.counts(at)))
    }) || (joints.counts(tip_a) && b.encloses(tip_a - shift))
        || (joints.counts(tip_b) && a.encloses(tip_b + shift))
}

fn pipeline(probe: &mut Probe, detection: &Detection, a: &Body, b: &Body, joints: Joints) -> bool {
    let neighbour = Neighbour { bounds: b.bounds, shift: Vec3A::ZERO, id: 1 };
    probe.boxes_meet(detection, a, &neighbour) && probe.touches(detection, (0, a), (&neighbour, b), || joints)
}

#[test]
fn no_stage_changes_the_answer_for_a_pair() {
    for stages in stage_sets() {
        let (mut dice, mut probe, mut touching) = (Dice::new(5), Probe::default(), 0);
        for _ in 0..4000 {
            let detection = random_rules(&mut dice, stages);
            let [a, b] =
                [(); 2].map(|()| Body::new(random::shape(&mut dice, 0.1), random::pose(&mut dice, 0.015)));
            let joints = Joints([&a, &b].map(|body| {
                (dice.below(3) == 0)
                    .then(|| Sphere { centre: body.pose.position, radius: dice.between(0.003, 0.06) })
            }));
            let expected = brute_force(&a, &b, Vec3A::ZERO, detection.clearance_m, joints);
            assert_eq!(
                pipeline(&mut probe, &detection, &a, &b, joints),
                expected,
                "{detection:?}\n{a:?}\n{b:?}"
            );
            touching += usize::from(expected);
        }
        assert!(touching > 300, "only {touching} pairs touch");
    }
}

#[test]
fn the_table_finds_the_place_that_patches_do_for_any_size_of_mesh_and_width_of_vector() {
    let (mut dice, mut touching) = (Dice::new(8), 0);
    let probe = |level| {
        let mut probe = Probe::default();
        probe.level = level;
        probe
    };
    let mut probes = Vec::from_iter(every_level().into_iter().map(probe));
    for _ in 0..1500 {
        let with = random_rules(&mut dice, DetectionStages::ALL);
        let without = Detection { stages: with.stages.with(DetectionStage::KeyPoints, false), ..with };
        let [a, b] = [(); 2].map(|()| {
            // Up to one run of points, up to two, and too many to sift.
            let (steps, width) = ([3, 15, 16, 31, 32, 40][dice.below(6)], [0.01, 0.3][dice.below(2)]);
            Body::new(random::ribbon(&mut dice, [0.1, width, 0.01], steps), random::pose(&mut dice, 0.01))
        });
        let joint = (dice.below(2) == 0)
            .then(|| Sphere { centre: a.pose.position, radius: dice.between(0.003, 0.04) });
        let (joints, neighbour) =
            (Joints([joint, None]), Neighbour { bounds: b.bounds, shift: Vec3A::ZERO, id: 1 });
        let by_patches = probes[0].contact(&without, (0, &a), (&neighbour, &b), || joints);
        assert_eq!(by_patches.is_some(), brute_force(&a, &b, Vec3A::ZERO, with.clearance_m, joints));
        for probe in &mut probes {
            assert_eq!(probe.contact(&with, (0, &a), (&neighbour, &b), || joints), by_patches);
            assert_eq!(pipeline(probe, &with, &a, &b, joints), by_patches.is_some());
        }
        assert_eq!(
            a.bounds,
            crate::geometry::Aabb::around(
                a.shape.points.iter().map(|&point| a.pose.affine().transform_point3a(point))
            )
        );
        touching += usize::from(by_patches.is_some());
    }
    assert!(touching > 200, "only {touching} pairs touch");
}

#[test]
fn every_rejecting_stage_rejects_something() {
    let (mut dice, mut probe) = (Dice::new(6), Probe::default());
    for round in 0..2000 {
        // The table leaves patches nothing to do for shapes this small.
        let detection =
            random_rules(&mut dice, DetectionStages::ALL.with(DetectionStage::KeyPoints, round % 2 == 0));
        let [a, b] =
            [(); 2].map(|()| Body::new(random::shape(&mut dice, 0.1), random::pose(&mut dice, 0.02)));
        pipeline(&mut probe, &detection, &a, &b, Joints::default());
    }
    for stage in [
        DetectionStage::OrganBoxes,
        DetectionStage::OrientedBoxes,
        DetectionStage::PatchBoxes,
        DetectionStage::KeyPoints,
        DetectionStage::Gjk,
    ] {
        let tally = probe.funnel.tally(stage);
        assert!(tally.passed < tally.entered, "{stage:?} {tally:?}");
    }
}

#[test]
fn cores_cross_for_most_shapes_that_touch_and_few_that_do_not() {
    let (mut dice, mut counts) = (Dice::new(7), [[0; 2]; 2]);
    for _ in 0..6000 {
        let [a, b] =
            [(); 2].map(|()| Body::new(random::shape(&mut dice, 0.1), random::pose(&mut dice, 0.015)));
        let touch = brute_force(&a, &b, Vec3A::ZERO, CLEARANCE_M, Joints::default());
        if !a.topology().closed && !b.topology().closed {
            counts[usize::from(touch)][usize::from(cores_cross(&a.shape, &a.pose, &b, Vec3A::ZERO))] += 1;
        }
    }
    let [[apart, wrongly_crossed], [missed, found]] = counts;
    assert!(found > missed && wrongly_crossed * 20 < apart, "{counts:?}");
}

#[test]
fn level_sheets_on_either_side_of_a_plane_meet_across_it() {
    let detection = Detection { clearance_m: 5e-4, layer_step_m: 0.01, stages: DetectionStages::ALL };
    let at = |y| Body::new(random::tetrahedron(0.002), Pose::at(Vec3A::new(0.0, y, 0.0)));
    let (below, above) = (at(0.0078), at(0.0102));
    let mut probe = Probe::default();
    assert!(pipeline(&mut probe, &detection, &below, &above, Joints::default()));
    assert!(below.shares_a_layer_with(&above, Vec3A::ZERO, &detection));
}

#[test]
fn a_body_inside_a_solid_touches_it() {
    let detection = Detection { clearance_m: 5e-4, layer_step_m: 0.02, stages: DetectionStages::ALL };
    let solid = Body::new(random::tetrahedron(1.0), Pose::IDENTITY);
    let small = |at| Body::new(random::tetrahedron(0.01), Pose::at(Vec3A::splat(at)));
    let mut probe = Probe::default();
    assert!(pipeline(&mut probe, &detection, &solid, &small(0.2), Joints::default()));
    assert!(pipeline(&mut probe, &detection, &small(0.2), &solid, Joints::default()));
    assert!(!pipeline(&mut probe, &detection, &small(0.6), &solid, Joints::default()));
}

#[test]
fn a_changing_space_finds_the_pairs_that_brute_force_does() {
    for (seed, stages) in (0..).zip(stage_sets()) {
        let mut dice = Dice::new(seed);
        let period = (seed % 2 == 1).then(|| Vec2::new(dice.between(0.15, 0.5), dice.between(0.15, 0.5)));
        let mut space = Space::new(random_rules(&mut dice, stages), period);
        for round in 0..400 {
            let id = dice.below(80) as BodyId;
            let body = (dice.below(8) > 0)
                .then(|| Body::new(random::shape(&mut dice, 0.15), random::pose(&mut dice, 0.12)));
            space.replace(id, id % 3, body);
            if round == 300 {
                space.refit();
            }
        }
        let (detection, mut probe, mut near, mut pairs) = (space.detection, Probe::default(), Vec::new(), 0);
        let (tile, copies) = period.map_or((Vec2::ZERO, 0), |period| (period, 4_i16));
        for (id, body) in space.bodies() {
            if id % 2 == 0 {
                space.near(&body.bounds, &mut probe.funnel, &mut near);
            } else {
                let sphere =
                    Sphere { centre: body.bounds.centre(), radius: body.bounds.size().length() * 0.5 };
                space.within(&sphere, &mut probe.funnel, &mut near);
            }
            near.retain(|found| {
                (found.id != id || found.is_copy())
                    && probe.boxes_meet(&detection, body, found)
                    && probe.touches(
                        &detection,
                        (id, body),
                        (found, space.body(found.id).unwrap()),
                        Joints::default,
                    )
            });
            let mut expected = 0;
            for (i, k) in (-copies..=copies).flat_map(|i| (-copies..=copies).map(move |k| (i, k))) {
                let shift = Vec3A::new(f32::from(i) * tile.x, 0.0, f32::from(k) * tile.y);
                for (other_id, other) in space.bodies() {
                    if (other_id != id || shift != Vec3A::ZERO)
                        && body.bounds.inflated(0.05).overlaps(&other.bounds.shifted(shift))
                        && brute_force(body, other, shift, detection.clearance_m, Joints::default())
                    {
                        assert!(
                            near.iter().any(|found| (found.id, found.shift) == (other_id, shift)),
                            "{detection:?}"
                        );
                        expected += 1;
                    }
                }
            }
            assert_eq!(near.len(), expected, "{detection:?}");
            pairs += expected;
        }
        assert!(pairs > 10, "only {pairs} pairs touch");
    }
}

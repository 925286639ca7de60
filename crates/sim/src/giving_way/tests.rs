//! A transaction that fails leaves no trace, and what the solver remembers changes no answer.

use crownshy_testing::Dice;
use glam::{Quat, Vec3, Vec3A};

use super::{conflict::Remedies, transaction::Change, *};
use crate::{
    plant::{Contact, OrganKind, Placement, Seat, Size},
    shapes::{BladeMesher, Mesher, SpindleMesher},
};

/// A thicket of stems with a few leaves each, none yet shown. Each comes with the form that it should try.
fn thicket(dice: &mut Dice) -> (Solver, Vec<Form>) {
    let mut scene = Scene::default_on(&crownshy_native::host());
    scene.set("collisions", "StemsPush").unwrap();
    let stalk = Arc::new(Mesher::Spindle(SpindleMesher::internode()));
    let blade = Arc::new(Mesher::Blade(BladeMesher::new(&scene.crops[0].species.leaves.blade)));
    let (mut solver, mut forms) = (Solver::new(&scene), Vec::new());
    let (form, placement, contact) = (Form::default(), Placement(None), Contact::default());
    for plant in 0..6 {
        let (base, mut organs) = (forms.len() as OrganId, Vec::new());
        for index in 0..13 {
            let (turn_rad, length_m) = (dice.between(0.0, 6.3), dice.between(0.03, 0.06));
            let (parent, kind, seat, slope_rad) = match index {
                0 => (
                    None,
                    OrganKind::Internode,
                    Seat::Ground(dice.point(0.05) * Vec3A::new(1.0, 0.0, 1.0)),
                    0.0,
                ),
                _ if index % 2 == 1 => {
                    (Some(base), OrganKind::Petiole, Seat::side(dice.between(0.4, 1.0), turn_rad), 1.0)
                }
                _ => (Some(base + index - 1), OrganKind::Blade, Seat::Tip, 0.3),
            };
            let (mesher, size) = match kind {
                OrganKind::Blade => (
                    &blade,
                    Size { width_m: 0.03, area_m2: 0.02 * length_m, openness: 1.0, ..Size::default() },
                ),
                _ => (&stalk, Size { radius_m: 0.001, ..Size::default() }),
            };
            let turn = Quat::from_rotation_y(if kind == OrganKind::Blade { 0.0 } else { turn_rad });
            forms.push(Form {
                size: Size { length_m, ..size },
                rest: turn * Quat::from_axis_angle(Vec3::NEG_X, slope_rad),
                ..form
            });
            organs.push(OrganState {
                id: base + index,
                parent,
                kind,
                seat,
                mesher,
                max_bend_deg: 25.0,
                form: &form,
                placement: &placement,
                contact: &contact,
            });
        }
        organs.iter().for_each(|organ| solver.add(plant, organ));
    }
    (solver, forms)
}

/// All that the solver holds of its organs, and what its index finds.
fn state(solver: &Solver) -> String {
    let mut indexed = Vec::new();
    solver.space.near(&Aabb::around([Vec3A::ZERO]).inflated(9.0), &mut Default::default(), &mut indexed);
    indexed.sort_by_key(crownshy_space::collision::Neighbour::rank);
    let organs: Vec<_> = (0..6).flat_map(|plant| solver.results(plant, false)).collect();
    let meshes: Vec<_> = solver.space.bodies().map(|(_, body)| Arc::as_ptr(&body.shape)).collect();
    format!("{organs:?} {meshes:?} {indexed:?} {}", solver.encounters.len())
}

#[test]
fn a_failed_transaction_is_undone_exactly_and_any_other_leaves_no_contact() {
    let (mut failures_after_a_dodge, mut commits) = (0, 0);
    // Such failures are rare, so it takes as many thickets as it needs.
    for seed in 5..60 {
        if seed >= 10 && failures_after_a_dodge > 5 {
            break;
        }
        let mut dice = Dice::new(seed);
        let (mut solver, forms) = thicket(&mut dice);
        solver.day = 1;
        for round in 0..1800 {
            let id = if round < forms.len() { round } else { dice.below(forms.len()) } as OrganId;
            let mut form = solver.form(id).copied().unwrap_or(forms[id as usize]);
            let factor = dice.between(1.0, 1.15);
            (form.size.length_m, form.size.area_m2) =
                (form.size.length_m * factor, form.size.area_m2 * factor * factor);
            let (before, change) =
                (state(&solver), Change { id, form, shape: solver.organ(id).mesher.shape(&form) });
            solver.transaction.failures.clear();
            solver.transaction.stuck = None;
            if solver.attempt(&[change], Remedies::Insist) {
                assert_eq!(solver.touching_organs(), [0; 0]);
                commits += 1;
            } else {
                assert!(state(&solver) == before, "seed {seed}, round {round}");
                failures_after_a_dodge += u32::from(!solver.transaction.dodges.is_empty());
            }
        }
    }
    assert!(commits > 200 && failures_after_a_dodge > 5, "{commits} {failures_after_a_dodge}");
}

#[test]
fn remembering_what_stopped_a_change_alters_no_answer() {
    let (mut dice, mut answers) = (Dice::new(3), [0; 2]);
    let (mut solver, forms) = thicket(&mut dice);
    solver.day = 1;
    for round in 0..4000 {
        let id = if round < forms.len() { round } else { dice.below(forms.len()) } as OrganId;
        let mut form = solver.form(id).copied().unwrap_or(forms[id as usize]);
        form.bend_rad = (form.bend_rad + Vec3::from(dice.point(0.2))).clamp_length_max(0.5);
        let change = Change { id, form, shape: solver.shape_of(id, &form) };
        let was_stopped = solver.organ(id).stopped_by.is_some();
        let is_free = solver.would_be_free(change.clone());
        assert_eq!(solver.attempt(&[change], Remedies::None), is_free, "round {round}");
        answers[usize::from(is_free)] += u32::from(was_stopped);
    }
    assert!(answers.iter().all(|&count| count > 50), "{answers:?}");
}

//! Random edits, opens, cancels, undos and reloads, with files that all have the same few names.

use std::sync::Arc;

use crownshy_config::UpAxis;
use crownshy_sim::run::Simulation;
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

use super::{baseline::any_alteration, giving::*, *};

fn any_files(dice: &mut Xoshiro256PlusPlus) -> Vec<File> {
    let (year, size) = (dice.random_range(2024..2026), dice.random_range(1..9));
    let observed = |value: &str| file("observed.csv", format!("date,lai\n{year}-05-25,{value}"));
    match dice.random_range(0..11) {
        0 => vec![weather(year, 1, 20 + size)],
        1 => vec![weather(year, 1, 20 + size), observed("0.5")],
        2 => vec![observed(["1", "2", "much"][size as usize % 3])],
        3 | 4 => vec![model(size as f32)],
        5 => vec![field(&format!("random_seed: {size}"))],
        // It is refused where the weather is another year's.
        6 | 7 => vec![field(ON_THE_FILE), weather(year, 1, 20 + size)],
        8 => vec![field("co2_ppm: oops"), weather(year, 1, 20 + size)],
        9 => vec![file("weather.csv", format!("date,rain_mm\n{year}-05-10,{size}"))],
        _ => {
            let mut simulation = Simulation::new(&lasting("20"));
            (0..5 + size).for_each(|_| _ = simulation.step().unwrap());
            vec![file("run.save", simulation.to_bytes().unwrap())]
        }
    }
}

/// Answers whatever the app asks. It returns whether there was a question.
fn answer_all(session: &mut Session, agrees: bool) -> bool {
    let model = session.model.take();
    model.iter().for_each(|view| session.begin_model(&view.source, UpAxis::Y));
    let is_asked = [session.pending.is_some(), session.weather_offer.is_some(), session.edits.held.is_some()];
    if agrees {
        session.go_ahead();
        session.take_weather();
        session.keep_draft();
        session.allow_held_change();
    }
    (session.pending, session.weather_offer, session.draft, session.edits.held) = Default::default();
    model.is_some() || is_asked.contains(&true)
}

#[test]
fn the_run_on_show_is_always_that_of_the_scene_that_would_be_saved_and_a_cancelled_step_changes_nothing() {
    let (mut cancelled, mut refused, mut changed) = (0, 0, 0);
    for seed in 0..6 {
        let (mut dice, mut session) = (Xoshiro256PlusPlus::seed_from_u64(seed), opened(&[field("")]));
        for step in 0..30 {
            session.go_to(dice.random_range(8..15));
            (session.edits.from_today, session.notice) = (dice.random_bool(0.3), None);
            let state = |session: &Session| {
                (kept(session), session.edits.can_undo(), session.edits.can_redo(), session.is_unsaved())
            };
            let (before, scene, agrees) = (state(&session), session.scene().clone(), dice.random_bool(0.6));
            match dice.random_range(0..10) {
                0..3 => _ = session.alter(&any_alteration(&scene, &mut dice)),
                3..7 => give(&mut session, &any_files(&mut dice)),
                7 => session.undo(),
                8 => session.redo(),
                _ => {
                    session = reloaded(before.0.clone());
                    assert!(session.is_unsaved() == before.3 && session.scene().text() == scene.text());
                }
            }
            let is_same = |session: &Session| Arc::ptr_eq(session.scene(), &scene);
            let is_refused = matches!(session.notice, Some(Notice::Failed(_)));
            let is_cancelled = answer_all(&mut session, agrees) && !agrees;
            if is_refused || is_cancelled {
                assert!(is_same(&session) && state(&session) == before, "seed {seed}, step {step}");
            }
            for (count, counts) in [
                (&mut cancelled, is_cancelled),
                (&mut refused, is_refused),
                (&mut changed, !is_same(&session)),
            ] {
                *count += u32::from(counts);
            }

            session.go_to(session.day.min(14));
            let (on_show, saved) = (shown(&mut session), opened(&[saved_zip(session.scene())]));
            let mut wanted = grown(saved.scene(), on_show.day);
            // The days of a saved run keep the columns that they were stored with.
            if session.run.origin.as_ref().is_some_and(|origin| on_show.day <= origin.1.state.day) {
                wanted.ground_light_share = on_show.ground_light_share;
            }
            assert_eq!(on_show, wanted, "seed {seed}, step {step}");
            assert!(session.scene().contrasts(saved.scene()).is_empty(), "seed {seed}, step {step}");
        }
    }
    assert!(cancelled > 10 && refused > 10 && changed > 50, "{cancelled}, {refused}, {changed}");
}

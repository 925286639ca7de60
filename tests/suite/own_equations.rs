//! A program's own functions, in the place of built-in rules and on the organs.

use crownshy::{
    Error, Frame, OrganKind, Scene, Simulation,
    process::{Bud, LeafExchange, LivingLeaf, NewOrgan, Process, Sink},
};

use crate::{example, mass_balance, oracle, scene};

/// It checks the promise and the balance on every tenth day.
fn grown(scene: &Scene, process: Process) -> Simulation {
    let mut run = Simulation::with_processes(scene, &[process]).unwrap();
    while run.step().unwrap().is_some() {
        if run.day().is_multiple_of(10) {
            assert_eq!(oracle::violations(&run.frame(), None), [""; 0]);
            mass_balance::check(&run.frame());
        }
    }
    run
}

fn soybean(days: &str, process: fn(Process) -> Process) -> Frame {
    grown(&scene(&[("days", days)]), process(Process::new("mine"))).frame()
}

fn table(run: &Simulation) -> Vec<u8> {
    run.results(&[]).unwrap().remove("organs.csv").unwrap()
}

#[test]
fn the_built_in_rules_as_a_programs_own_change_nothing() {
    let rules = Process::new("mine")
        .sink_strength(|sinks| Ok(sinks.iter().map(Sink::built_in).collect()))
        .bud_break(|buds| Ok(buds.iter().map(Bud::built_in).collect()))
        .final_size(|organs| Ok(organs.iter().map(NewOrgan::built_in).collect()))
        .leaf_death(|leaves| Ok(leaves.iter().map(LivingLeaf::built_in).collect()));
    for scene in
        [scene(&[]), example("apple", &[("days", "400")]), example("maize-drought", &[("days", "70")])]
    {
        let mut run = Simulation::with_processes(&scene, std::slice::from_ref(&rules)).unwrap();
        while run.step().unwrap().is_some() {}
        assert!(table(&run) == table(&crate::finished(&scene)));
    }
}

#[test]
fn each_rule_does_what_it_says() {
    let plain = soybean("100", |process| process);
    let barren = soybean("100", |process| {
        process.sink_strength(|sinks| {
            Ok(sinks.iter().map(|sink| f64::from(!sink.is_filling) * sink.built_in()).collect())
        })
    });
    assert!(plain.plants[0].seed_g > 1.0 && barren.plants[0].seed_g == 0.0);

    let forked = soybean("60", |process| {
        process.bud_break(|buds| Ok(buds.iter().map(|bud| (bud.axis_order, bud.rank) == (1, 3)).collect()))
    });
    assert_eq!(forked.plants[0].branches, 1);

    let dwarf = soybean("100", |process| {
        let length_m =
            |organ: &NewOrgan| organ.built_in() * if organ.kind == OrganKind::Internode { 0.5 } else { 1.0 };
        process.final_size(move |organs| Ok(organs.iter().map(length_m).collect()))
    });
    let stem_m = |frame: &Frame| {
        frame
            .organs
            .iter()
            .filter(|own| own.kind == OrganKind::Internode && own.axis_order == 0)
            .map(|own| own.length_m)
            .sum::<f32>()
    };
    assert!((stem_m(&dwarf) / stem_m(&plain) - 0.5).abs() < 0.06);

    let short_lived = soybean("60", |process| {
        process.leaf_death(|leaves| Ok(leaves.iter().map(|leaf| f64::from(leaf.rank < 5)).collect()))
    });
    let evergreen = soybean("150", |process| process.leaf_death(|leaves| Ok(vec![0.0; leaves.len()])));
    let lowest = |frame: &Frame| {
        frame
            .organs
            .iter()
            .filter(|own| own.kind == OrganKind::Blade && !own.is_dead)
            .map(|own| own.rank)
            .min()
    };
    assert!(lowest(&short_lived).is_none_or(|rank| rank >= 5) && lowest(&evergreen) == Some(0));
}

#[test]
fn a_leaf_model_that_knows_no_drought_and_no_respiration_gets_neither_water_nor_sugar_for_nothing() {
    let lavish = Process::new("lavish").leaf_model(|leaves| {
        let exchange = |leaf: &crownshy::process::LeafState| {
            let mut own = LeafExchange::default();
            own.assimilation_umol_m2_s = 0.03 * leaf.par_umol_m2_s.min(800.0);
            (own.transpiration_mmol_m2_s, own.conductance_mol_m2_s, own.leaf_c) =
                (0.3 * own.assimilation_umol_m2_s, 0.3, leaf.air_c);
            own
        };
        Ok(leaves.iter().map(exchange).collect())
    });
    let mut run =
        Simulation::with_processes(&example("maize-drought", &[("days", "90")]), &[lavish]).unwrap();
    let (mut most_stress_share, ground_m2) = (0.0, crate::summary(&run)["ground_m2"].as_f64().unwrap());
    while let Some(day) = run.step().unwrap().cloned() {
        let sum = |of: fn(&crownshy::HourFigures) -> f64| run.hours().iter().map(of).sum::<f64>();
        let [net, gross] =
            [sum(|hour| hour.assimilation_umol_m2_s), sum(|hour| hour.gross_assimilation_umol_m2_s)];
        assert!((gross - net).abs() <= 0.1 * gross + 1e-9, "{gross} {net}");
        let plants_mm =
            run.frame().plants.iter().map(|plant| plant.transpiration_kg).sum::<f64>() / ground_m2;
        assert!(
            (sum(|hour| hour.transpiration_mm) - plants_mm).abs() < 0.01 + 0.01 * plants_mm,
            "on day {}",
            day.day
        );
        most_stress_share = run.frame().plants[0].water_stress_share.max(most_stress_share);
    }
    assert!(most_stress_share > 0.5);
}

#[test]
fn a_failed_day_is_taken_back_and_the_error_is_the_programs_own() {
    let scene = example("maize-drought", &[("days", "30")]);
    let failing = Process::new("fragile").organs(|organs| match organs.day {
        25 => Err(std::fmt::Error.into()),
        _ => Ok(()),
    });
    let mut run = Simulation::with_processes(&scene, &[failing]).unwrap();
    (0..24).for_each(|_| _ = run.step().unwrap());
    let before = (run.to_bytes().unwrap(), run.results(&[]).unwrap());
    let Err(Error::Function { name, day: 25, cause, .. }) = run.step().map(drop) else {
        panic!("it went on")
    };
    assert!(name == "fragile" && cause.is::<std::fmt::Error>());
    assert!(before == (run.to_bytes().unwrap(), run.results(&[]).unwrap()));

    let short = Process::new("short").leaf_death(|_| Ok(Vec::new()));
    let mut run = Simulation::with_processes(&scene, std::slice::from_ref(&short)).unwrap();
    let error = std::iter::repeat_with(|| run.step().map(drop)).find_map(Result::err).unwrap().to_string();
    assert!(error.starts_with(&format!("`short`, on day {}: it gave 0 results", run.day() + 1)), "{error}");
    let saved = run.to_bytes().unwrap();
    let refusal =
        Simulation::from_bytes_with(&saved, None, &[Process::new("short")]).err().unwrap().to_string();
    assert!(refusal.contains("leaf_death"), "{refusal}");
    assert!(Simulation::with_processes(&scene, &[short.clone(), short]).is_err());
}

#[test]
fn lost_green_area_makes_no_sugar_and_a_killed_organ_falls_with_all_on_it() {
    let blight = |day: u32, green_share: f32| {
        Process::new("blight").organs(move |organs| {
            organs
                .states
                .iter_mut()
                .filter(|_| organs.day == day)
                .for_each(|organ| organ.green_share = green_share);
            Ok(())
        })
    };
    let scene_of = |days| {
        scene(&[
            ("days", days),
            ("weather", "Constant(tmin_c: 17, tmax_c: 28, srad_mj_m2: 21, rain_mm: 4)"),
            ("soil", "Loam"),
        ])
    };
    let [whole, half, none] = [1.0, 0.5, 0.0]
        .map(|share| grown(&scene_of("31"), blight(30, share)).frame().plants[0].photosynthesis_g);
    assert!((0.4..0.65).contains(&(half / whole)) && none < 0.03 * whole, "{whole} {half} {none}");

    for rank in [4, 0] {
        let canker = Process::new("canker").organs(move |organs| {
            for organ in organs.states.iter_mut().filter(|_| organs.day == 35) {
                organ.is_dead |=
                    (organ.kind, organ.axis_order, organ.rank) == (OrganKind::Internode, 0, rank);
            }
            Ok(())
        });
        let frame = grown(&scene_of("50"), canker).frame();
        let top = frame
            .organs
            .iter()
            .filter(|own| own.axis_order == 0 && own.kind != OrganKind::Root)
            .map(|own| own.rank)
            .max();
        assert_eq!(top, rank.checked_sub(1));
    }
}

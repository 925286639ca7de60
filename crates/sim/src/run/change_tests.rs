//! Walks the schema: every species parameter that is changed in mid-season acts, or stops the run on its day.

use crownshy_config::{
    Edit, Scene,
    schema::{Setting, Value},
};
use rayon::prelude::*;

use super::Simulation;

/// Each number's path, with a value that lies well away from its own.
fn numbers(setting: &dyn Setting, path: &str, range: Option<[f64; 2]>, found: &mut Vec<(String, f64)>) {
    let moved = |value: f64| {
        let [low, high] = range.unwrap_or([0.0, 1.0]);
        if value * 0.5 > low && value != 0.0 {
            value * 0.5
        } else {
            (value + 0.3 * (high - low).min(100.0)).min(high)
        }
    };
    match setting.value() {
        Value::Group(fields) => {
            for (about, field) in fields.into_iter().filter(|field| field.0.name != "version") {
                numbers(field, &format!("{path}.{}", about.name), about.range, found);
            }
        }
        Value::Optional { value: Some(inner), .. } | Value::Choice { content: Some(inner), .. } => {
            numbers(inner, path, range, found)
        }
        Value::Number(value) => found.push((path.to_owned(), moved(value))),
        Value::Whole(value) => found.push((path.to_owned(), moved(value as f64).floor())),
        Value::Curve(curve) => found.push((path.to_owned(), moved(curve.at(5).into()))),
        _ => {}
    }
}

/// A number for each day that any change in the plant moves, or why the run was refused.
fn course(scene: &Scene) -> Result<Vec<f64>, String> {
    let (mut simulation, mut course) = (Simulation::new(scene), Vec::new());
    while let Some(day) = simulation.step().map_err(|error| error.to_string())? {
        let masses =
            [day.leaf_g_m2, day.stem_g_m2, day.fruit_g_m2, day.seed_g_m2, day.root_g_m2, day.litter_g_m2];
        assert!(masses.iter().all(|&mass| mass >= 0.0), "{day:?}");
        assert!(
            (day.shoot_g_m2 + day.root_g_m2 + day.litter_g_m2 - day.supplied_g_m2).abs() < 1e-9,
            "{day:?}"
        );
        course.push(masses.iter().sum::<f64>() + day.height_m + day.lai + day.thermal_time_cd);
    }
    Ok(course)
}

#[test]
fn every_parameter_acts_from_its_day_or_is_refused_by_name() {
    const DAY: usize = 9;
    let edits = [
        ("days", "62"),
        ("light", "BeerLambert"),
        ("collisions", "Off"),
        ("site.latitude_deg", "0"),
        ("weather", "Constant(tmin_c: 27, tmax_c: 33, srad_mj_m2: 12)"),
        (
            "plantings.0.parameters",
            "(stem: (max_nodes: 7), flowers: (per_node: 2), development: (flowering_cd: 350, maturity_cd: 650))",
        ),
    ];
    let plain =
        Scene::read(&crownshy_native::host(), None, &edits.map(|(path, value)| Edit::new(path, value)))
            .unwrap();
    let (usual, mut changes) = (course(&plain).unwrap(), Vec::new());
    numbers(&*plain.crops[0].species, "plantings.0.parameters", None, &mut changes);
    let outcome = |(path, value): &(String, f64)| {
        let event = format!("[(day: {DAY}, action: Set(path: \"{path}\", value: {value}))]");
        match course(&plain.edited(&[Edit::new("events", &event)]).ok()?) {
            Ok(changed) if changed != usual => {
                assert!(changed[..DAY - 1] == usual[..DAY - 1], "{path} acts before its day");
                Some("acts")
            }
            // It may have nothing to act on in this plant, or have done all its work before the day.
            Ok(_) => {
                let from_sowing =
                    course(&plain.edited(&[Edit::new(path, &value.to_string())]).ok()?).unwrap();
                let is_spent = from_sowing[..DAY - 1] != usual[..DAY - 1] || from_sowing == usual;
                assert!(is_spent, "{path} is ignored");
                None
            }
            Err(reason) => {
                assert!(reason.contains(path.trim_start_matches("plantings.0.parameters.")), "{reason}");
                assert!(reason.contains(&format!("from day {DAY},")), "{reason}");
                Some("refused")
            }
        }
    };
    let outcomes: Vec<_> = changes.par_iter().map(|change| (&change.0, outcome(change))).collect();
    let of =
        |name: &str| outcomes.iter().find(|outcome| outcome.0.ends_with(name)).unwrap().1.unwrap_or("idle");
    let named = [
        "stem.max_nodes",
        "flowering_cd",
        "branches.chance",
        "germination_cd",
        "sown_seed_g",
        "cotyledons.blade.length_m",
    ];
    assert_eq!(named.map(of), ["acts", "acts", "acts", "refused", "refused", "refused"]);
    assert!(outcomes.iter().filter(|outcome| outcome.1 == Some("acts")).count() > 100);
}

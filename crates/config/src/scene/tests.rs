#![allow(clippy::disallowed_methods, reason = "tests put their files on the disk")]

use std::{fs, path::Path, sync::Arc};

use glam::Vec3A;

use super::Scene;
use crate::{Edit, library, to_ron};

fn scene(edits: &[(&str, &str)]) -> Result<Scene, String> {
    let edits: Vec<_> = edits.iter().map(|(path, value)| Edit::new(path, value)).collect();
    Scene::read(&crownshy_native::host(), None, &edits).map_err(|error| error.to_string())
}

fn list(count: usize, item: impl Fn(usize) -> String) -> String {
    format!("[{}]", Vec::from_iter((0..count).map(item)).join(", "))
}

fn set(day: usize, path: &str, value: &str) -> String {
    format!("(day: {day}, action: Set(path: \"{path}\", value: {value}))")
}

#[test]
fn a_change_shares_all_that_it_does_not_touch() {
    let plantings =
        list(500, |index| format!("(species: \"soybean\", layout: Single(x_m: {}))", index as f32 / 10.0));
    let events = list(600, |index| match index % 3 {
        0 => set(2 + index, "co2_ppm", &(400 + index).to_string()),
        1 => set(2 + index, &format!("plantings.{}.parameters.stem.zigzag_deg", index / 3), "7"),
        _ => set(2 + index, "weather.tmax_c", &(20 + index % 7).to_string()),
    });
    let scene = scene(&[("plantings", &plantings), ("events", &events)]).unwrap();
    assert!(scene.crops.iter().all(|crop| Arc::ptr_eq(&crop.species, &scene.crops[0].species)));
    let [carbon, zigzag, warmth] = [8, 9, 10].map(|day| scene.on_day(day));
    let changed = |a: &Scene, b: &Scene| {
        Vec::from_iter(
            (0..500).filter(|&index| !Arc::ptr_eq(&a.crops[index].species, &b.crops[index].species)),
        )
    };
    assert_eq!(
        [changed(&scene, carbon), changed(carbon, zigzag), changed(zigzag, warmth)],
        [vec![0, 1], vec![2], vec![]]
    );
    assert!(
        Arc::ptr_eq(&carbon.weather, &zigzag.weather) && Arc::ptr_eq(&warmth.obstacles, &scene.obstacles)
    );
    assert_eq!(
        (warmth.settings.co2_ppm, zigzag.weather[9].tmax_c, warmth.weather[9].tmax_c),
        (406.0, 25.0, 21.0)
    );
}

#[test]
fn a_change_means_the_same_in_a_resolved_scene() {
    let events = [
        set(5, "plantings.0.parameters.leaves", "(rachis_share: 0.3)"),
        set(6, "plantings.0.parameters.leaves.blade.length_m.1.1", "0.2"),
    ];
    let parameters = "(leaves: (petiole: (angle_deg: 21), blade: (length_m: [(1, 0.05), (9, 0.1)])))";
    let scene =
        scene(&[("plantings.0.parameters", parameters), ("events", &format!("[{}]", events.join(",")))])
            .unwrap();
    let (species, again) =
        (&scene.on_day(6).crops[0].species, Scene::unpack(&scene.host, scene.pack().unwrap(), &[]).unwrap());
    assert_eq!(*species, again.on_day(6).crops[0].species);
    assert_eq!(to_ron(&species.leaves.petiole.angle_deg), "21.0");
    assert!(to_ron(&species.leaves.blade.length_m).ends_with(", 0.2)]"));
}

#[test]
fn a_bad_change_names_its_event_and_field() {
    for (path, value, words) in [
        ("plantings.0.parameters.leafs.per_node", "2", "Did you mean `leaves`?"),
        ("plantings.0.parameters.branches.chance", "2", "chance=2: expected a number from 0 to 1"),
        ("plantings.4.parameters.branches.chance", "1", "there is no planting 4"),
        ("plantings.0.parameters.leaves.blade", "(model: \"leaf.obj\")", "cannot name a file"),
        ("plantings.0.parameters.leaves.attachment", "Sheath", "its kind of life"),
        ("weather", "File(\"other.csv\")", "cannot name a file"),
        ("weather.tmin_c", "50", "must not be above"),
        ("co2_ppm.0", "1", "has no parts"),
    ] {
        let message = scene(&[("events", &format!("[{}]", set(5, path, value)))]).unwrap_err();
        assert!(message.contains("events.0") && message.contains(words), "{message}");
    }
}

#[test]
fn obstacles_share_their_surfaces_and_their_files_and_stand_only_from_their_days() {
    let cages = list(40, |index| {
        format!("(model: \"cage\", position_m: ({}, 0, 0), from_day: {})", 2 + index, 2 + index)
    });
    let scene = scene(&[("obstacles", &cages)]).unwrap();
    assert!(scene.obstacles.surfaces.is_empty());
    for day in [2, 17, 41] {
        let obstacles = &scene.on_day(day).obstacles;
        let is_hit = |x_m: &u32| {
            (0..400).any(|step| {
                let from = Vec3A::new(*x_m as f32, (step as f32 + 0.3) / 400.0, 0.0);
                !obstacles.surfaces.crossed_by(from, from + Vec3A::new(0.4, 0.0, 0.1)).is_empty()
            })
        };
        assert_eq!(Vec::from_iter((2..42).filter(is_hit)), Vec::from_iter(2..=day));
        assert_eq!(
            obstacles.placed.iter().filter(|placed| !placed.0.parts.is_empty()).count() as u32,
            day - 1
        );
        assert!(Arc::ptr_eq(&obstacles.surfaces.space, &scene.obstacles.surfaces.space));
    }
    assert_eq!(scene.pack().unwrap().iter().filter(|file| file.name.ends_with(".obj")).count(), 1);
}

#[test]
fn what_passes_a_limit_is_refused_by_name() {
    let cages = list(50_001, |_| "(model:cage)".to_owned());
    assert!(scene(&[("obstacles", &cages)]).unwrap_err().contains("the limit is 20000000"));
    assert!(
        scene(&[("events", &list(5001, |_| set(2, "co2_ppm", "500")))]).unwrap_err().contains("5000 events")
    );
    assert!(scene(&vec![("co2_ppm", "500"); 30_000]).unwrap_err().contains("write the values in the file"));
    assert_eq!(scene(&vec![("co2_ppm", "500"); 3000]).unwrap().settings.co2_ppm, 500.0);
}

#[test]
fn an_address_that_no_organ_can_have_is_refused_unless_a_saved_run_has_it() {
    let prune = |organ: &str| scene(&[("events", &format!("[(day: 9, action: Prune(organ: \"{organ}\"))]"))]);
    for organ in ["0", "3/1.2/ Petiole.2/blade", "12/peduncle/fruit.10", "4/flower"] {
        prune(organ).unwrap();
    }
    for (organ, words) in [
        ("3/petoile", "Did you mean `petiole`?"),
        ("3/leaf", "petiole, peduncle, blade, flower, fruit"),
        ("3/internode", "number of its rank"),
        ("blade", "start with a rank"),
        ("3/blade.1", "the first has none"),
        ("3//blade", "one /"),
        ("03", "ranks"),
        ("", "ranks"),
    ] {
        let message = prune(organ).unwrap_err();
        assert!(message.contains(words), "{message}");
    }
    let mut packed = prune("3/petiole").unwrap().pack().unwrap();
    let file = packed.iter_mut().find(|file| file.name == "scene.ron").unwrap();
    file.bytes = String::from_utf8_lossy(&file.bytes).replace("petiole", "petoile").into_bytes();
    let mut opened = Scene::unpack(&crownshy_native::host(), packed, &[]).unwrap();
    assert!(opened.warnings().any(|warning| warning.contains("`3/petoile` is left out")));
    assert!(opened.put_event(None, 9, "Prune(organ: \"3/petoile\")").is_err());
}

#[test]
fn what_cannot_act_and_a_plot_that_is_all_edge_are_warned_of() {
    let rows =
        |count| format!("Rows(rows: {count}, per_row: {count}, row_spacing_m: 0.5, plant_spacing_m: 0.5)");
    let (small, large, late) = (rows(4), rows(20), ("plantings.0.sowing", "2025-06-20"));
    let thin = ("events", "[(day: 10, action: Thin(plant: 0)), (day: 11, action: Prune(organ: \"2\"))]");
    let next = ("plantings.1", "(species: \"maize\", layout: Single(), sowing: \"2025-06-20\")");
    let cleared = ("events", "[(day: 30, action: Clear(planting: 0))]");
    let cases: [(&[(&str, &str)], &str); 11] = [
        (&[], ""),
        (&[thin], ""),
        (&[cleared, next], ""),
        (&[cleared, next, ("plantings.1.offset_m", "(0.5, 0)")], "mostly edge"),
        (
            &[thin, ("days", "9")],
            "events.0 comes on day 10, after the run's end on day 9, and has no effect (1 more",
        ),
        (&[thin, late], "before its planting is sown on day 32 (1 more"),
        (&[late, ("days", "31")], "plantings.0 comes on day 32"),
        (&[("obstacles", "[(model: \"cage\", from_day: 900)]")], "obstacles.0 comes on day 900"),
        (&[("plantings.0.layout", &small), ("boundary", "Open")], "Periodic"),
        (&[("plantings.0.layout", &small)], ""),
        (&[("plantings.0.layout", &large), ("boundary", "Open")], ""),
    ];
    for (edits, words) in cases {
        let warnings: String = scene(edits).unwrap().warnings().collect();
        assert!(warnings.contains(words) && warnings.is_empty() == words.is_empty(), "{edits:?}: {warnings}");
    }
}

#[test]
fn every_file_that_comes_with_the_program_is_built_in() {
    let files = |folder: &str| {
        let paths = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(folder)).unwrap();
        paths
            .map(|entry| entry.unwrap().path())
            .map(|path| (path.file_stem().unwrap().to_string_lossy().into_owned(), path))
    };
    for (name, path) in files("assets/scenes") {
        let example = Scene::read(&crownshy_native::host(), Some(name.as_ref()), &[]).unwrap();
        assert_eq!(example.text(), fs::read_to_string(path).unwrap());
        assert_eq!(example.models.warnings().next(), None, "{name}");
    }
    for (name, _) in files("plant_configs") {
        scene(&[("plantings.0.species", &name)]).unwrap();
    }
    for (name, path) in files("assets/models") {
        let is_library = path.extension().is_some_and(|extension| extension == "mtl");
        assert!(
            if is_library { library::materials(&name).is_some() } else { library::model(&name).is_some() },
            "{name}"
        );
    }
    assert_eq!(
        Scene::read(&crownshy_native::host(), Some("pot-and-trellis".as_ref()), &[])
            .unwrap()
            .obstacles
            .placed[0]
            .0
            .materials
            .len(),
        4
    );
}

#[test]
fn weather_that_an_event_brings_is_doubted_as_the_scenes_own_is() {
    let [too_bright, usual] = ["49", "20"].map(|light| list(1, |_| set(9, "weather.srad_mj_m2", light)));
    let warnings = |edit| Vec::from_iter(scene(&[edit]).unwrap().warnings().map(str::to_owned));
    assert_eq!(warnings(("weather.srad_mj_m2", "49")).len(), 1);
    let (warned, none) = (warnings(("events", &too_bright)), warnings(("events", &usual)));
    assert!(warned.len() == 1 && warned[0].starts_with("from day 9, ") && none.is_empty(), "{warned:?}");
}

#[test]
fn a_species_that_is_saved_with_a_maturity_group_opens_as_the_same_plant() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mine.ron");
    for (species, group) in [("maize", "105"), ("soybean", "V"), ("soybean", "1.5"), ("maize-dk611", "90")] {
        let chosen = [("plantings.0.species", species), ("plantings.0.parameters.maturity_group", group)];
        let own = scene(&chosen).unwrap();
        fs::write(&path, own.species_text(0, &path, &crownshy_native::Disk).unwrap()).unwrap();
        let saved = Scene::read(&crownshy_native::host(), Some(&path), &[]).unwrap();
        assert_eq!(to_ron(&*saved.crops[0].species), to_ron(&*own.crops[0].species), "{species} {group}");
    }
}

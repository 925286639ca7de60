//! Plants that start from an MTG or from RSML.

use crownshy::{Frame, ModelFormat, Organ, OrganKind, Scene, Simulation};

use crate::{checked, end_of, example, finished};

const WEATHER: &str = "Constant(tmin_c: 15, tmax_c: 27, srad_mj_m2: 21, rain_mm: 4)";

fn scene(species: &str, days: u32, [planting, others]: [&str; 2], files: &[(&str, Vec<u8>)]) -> Scene {
    let text = format!(
        "Scene(version: 1, sowing: \"2025-05-01\", days: {days}, site: (latitude_deg: 40), weather: {WEATHER}, {others}
            plantings: [(species: \"{species}\", {planting})])"
    );
    Scene::from_files(files.iter().cloned().chain([("a.ron", text.into_bytes())]), "a.ron").unwrap()
}

fn exported(run: &Simulation) -> Vec<(&'static str, Vec<u8>)> {
    let formats = [("scene.mtg", ModelFormat::Mtg), ("scene.rsml", ModelFormat::Rsml)];
    formats
        .into_iter()
        .filter_map(|(name, format)| Some((name, run.results(&[format]).ok()?.remove(name)?)))
        .collect()
}

fn total(frame: &Frame, kind: OrganKind, of: fn(&Organ) -> f32) -> f32 {
    frame.organs.iter().filter(|organ| organ.kind == kind).map(of).sum()
}

fn length_m(frame: &Frame, kind: OrganKind) -> f32 {
    total(frame, kind, |organ| organ.length_m)
}

/// Two shoots of 20 internodes, of which the second runs straight through the first.
fn crossing_tree() -> Vec<(&'static str, Vec<u8>)> {
    let text = "CODE:\tFORM-A\nCLASSES:\nSYMBOL\tSCALE\n$\t0\nP\t1\nE\t2\nMTG:\nTOPO\t\tXX\tYY\tZZ\tTopDia\n\
                /P1/E1<<E20\t\t0\t0\t60\t2\n\t+E1<<E20\t40\t0\t100\t0.6\n^<E21<<E30\t\t0\t0\t90\t1.6\n\
                \t+E1<<E20\t40\t0\t70\t0.6\n^<E31<<E40\t\t0\t0\t120\t0.8\n";
    vec![("tree.mtg", text.into())]
}

const TREE: &str = "layout: Single(), start_from: (file: \"tree.mtg\", unit: \"cm\")";

#[test]
fn an_exported_tree_comes_back_where_it_stood_whatever_the_rows_bearing() {
    let grown = finished(&example("apple", &[("days", "330"), ("row_bearing_deg", "50")]));
    let planting = "layout: Single(), start_from: (file: \"scene.mtg\")";
    let run = finished(&scene("apple", 1, [planting, "row_bearing_deg: 50,"], &exported(&grown)));
    let (was, is) = (grown.frame(), run.frame());
    assert!(was.organs.len() > 60 && was.organs.len() == is.organs.len());
    for organ in &was.organs {
        let is_it =
            |other: &&Organ| (0..3).all(|axis| (other.base_m[axis] - organ.base_m[axis]).abs() < 1e-3);
        let twin = is.organs.iter().find(is_it).unwrap_or_else(|| panic!("{organ:?}"));
        assert_eq!((twin.rank, twin.axis_order), (organ.rank, organ.axis_order));
        assert!(
            (twin.mass_g / organ.mass_g - 1.0).abs() < 1e-4
                && (twin.radius_m / organ.radius_m - 1.0).abs() < 1e-4
        );
    }
}

#[test]
fn a_crop_goes_on_from_its_own_shoot_and_roots_much_as_it_would_have() {
    let soil = "soil: (texture: Loam, nitrogen_limits: false),";
    for species in ["soybean", "maize", "sunflower"] {
        let grown = finished(&scene(species, 35, ["layout: Single()", soil], &[]));
        let (was, files) = (grown.frame(), exported(&grown));
        let unbroken = end_of(&scene(species, 60, ["layout: Single()", soil], &[]));
        for roots in ["", "roots: \"scene.rsml\""] {
            let planting = format!("layout: Single(), start_from: (file: \"scene.mtg\", {roots})");
            let frames = Vec::from_iter(checked(&scene(species, 26, [&planting, soil], &files), 1, None));
            let (first, last) = (&frames[0], &frames[25]);
            assert!((first.figures.leaf_area_m2 / was.figures.leaf_area_m2 - 1.0).abs() < 0.01, "{species}");
            assert!(total(first, OrganKind::Blade, |blade| blade.absorbed_par_mj) > 0.0);
            let root_share = length_m(first, OrganKind::Root) / length_m(&was, OrganKind::Root);
            assert!(
                (root_share - 1.0).abs() < if roots.is_empty() { 0.5 } else { 0.01 },
                "{species}: {root_share}"
            );
            let shoot_share = last.plants[0].shoot_g() / unbroken.plants[0].shoot_g();
            assert!((0.75..1.25).contains(&shoot_share), "{species}: {shoot_share}");
        }
    }
}

#[test]
fn shoots_that_cross_are_parted_by_about_their_girth_and_the_user_is_told() {
    let [free, parted] = ["Off", "StemsPush"]
        .map(|policy| scene("apple", 1, [TREE, &format!("collisions: {policy},")], &crossing_tree()));
    let (free, frame) = (end_of(&free), checked(&parted, 1, None).next().unwrap());
    assert!(!crate::oracle::violations(&free, None).is_empty());
    let apart_m = |(one, other): (&Organ, &Organ)| {
        (0..3).map(|axis| (one.base_m[axis] - other.base_m[axis]).powi(2)).sum::<f32>().sqrt()
    };
    let moved_m =
        Vec::from_iter(frame.organs.iter().zip(&free.organs).map(apart_m).filter(|&own_m| own_m > 1e-4));
    let most_m = moved_m.iter().copied().fold(0.0, f32::max);
    assert!((0.005..0.011).contains(&most_m) && moved_m.len() < 20, "{moved_m:?}");
    assert_eq!(length_m(&frame, OrganKind::Internode), length_m(&free, OrganKind::Internode));
    let told =
        finished(&parted).warnings().find(|warning| warning.contains("of the 80 measured organs")).unwrap();
    assert!(told.contains(&format!("{:.1} mm at most", 1e3 * most_m)), "{told}");
}

#[test]
fn measured_trees_in_a_row_are_pruned_and_grow_on_and_a_saved_run_needs_no_file() {
    let planting = TREE.replace("Single()", "Positions(at_m: [(0, 0), (0.25, 0)])");
    let events = "events: [(day: 2, action: Prune(plant: 0, organ: \"34\"))],";
    let scene = scene("apple", 60, [&planting, events], &crossing_tree());
    let frames = Vec::from_iter(checked(&scene, 1, None).step_by(59));
    assert!(frames[0].organs.iter().all(|organ| organ.mesh().is_some()));
    assert!(frames[1].plants.iter().all(|plant| plant.blades > 30));
    let old_wood = |plant| frames[1].organs_of(plant).iter().filter(|organ| organ.born_day == 1).count();
    assert_eq!([old_wood(0), old_wood(1)], [74, 80]);

    for day in [0, 1, 20] {
        let mut run = Simulation::new(&scene);
        (0..day).for_each(|_| _ = run.step().unwrap());
        let mut resumed = Simulation::from_bytes(&run.to_bytes().unwrap(), None).unwrap();
        while resumed.step().unwrap().is_some() {}
        assert!(
            resumed.results(&[]).unwrap()["organs.csv"]
                == finished(&scene).results(&[]).unwrap()["organs.csv"]
        );
    }
}

#[test]
fn roots_alone_bear_a_seedling_and_need_a_soil() {
    let files = exported(&finished(&scene("soybean", 20, ["layout: Single()", "soil: Loam,"], &[])));
    let mut scene =
        scene("soybean", 25, ["layout: Single(), start_from: (file: \"scene.rsml\")", "soil: Loam,"], &files);
    let frames = Vec::from_iter(checked(&scene, 1, None).step_by(24));
    let [first_m, last_m] = [0, 1].map(|index| length_m(&frames[index], OrganKind::Root));
    assert!(
        first_m > 0.2 && last_m > 2.0 * first_m && frames[1].plants[0].main_stem_nodes > 2,
        "{first_m} {last_m}"
    );
    assert!(scene.set("soil", "None").unwrap_err().to_string().contains("need a soil"));
}

#[test]
fn a_plant_of_lengths_alone_takes_its_angles_and_its_leaves_from_its_species() {
    let nodes =
        String::from_iter((1..=6).map(|rank| format!("^<Internode{rank}\t\t5\n\t+Leaf1\t{}\n", 6 + rank)));
    let text = format!(
        "CODE:\tFORM-A\nCLASSES:\nSYMBOL\tSCALE\n$\t0\nScene\t1\nIndividual\t2\nInternode\t3\nLeaf\t3\nMTG:\n\
         ENTITY-CODE\t\tLength (cm)\n/Scene0/Individual0/Internode0\t\t4\n{nodes}"
    );
    let scene = scene(
        "sunflower",
        20,
        ["layout: Single(), start_from: (file: \"a.mtg\")", ""],
        &[("a.mtg", text.into())],
    );
    let frames = Vec::from_iter(checked(&scene, 1, None).step_by(19));
    assert!(
        (length_m(&frames[0], OrganKind::Internode) - 0.34).abs()
            + (length_m(&frames[0], OrganKind::Blade) - 0.57).abs()
            < 1e-4
    );
    assert!(frames[1].figures.leaf_area_m2 > 2.0 * frames[0].figures.leaf_area_m2);
}

#[test]
fn a_mass_in_another_unit_is_not_used() {
    let tree = |mass: &str| {
        let text = format!(
            "CODE:\tFORM-A\nCLASSES:\nSYMBOL\tSCALE\nP\t1\nE\t2\nMTG:\nTOPO\tlength_cm\tdiameter_cm\tmass_g\n/P1/E1<.<E20\t5\t2\t{mass}\n"
        );
        finished(&scene("apple", 1, [TREE, ""], &[("tree.mtg", text.into())]))
    };
    let [unstated, stated, in_kg] = ["", "6", "0.006"].map(tree);
    assert!((stated.frame().organs[0].mass_g - 6.0).abs() < 1e-6 && stated.warnings().next().is_none());
    assert_eq!(in_kg.frame().organs[0].mass_g, unstated.frame().organs[0].mass_g);
    assert!(in_kg.warnings().any(|warning| warning.starts_with("20 measured organs have a mass")));
}

#[test]
fn growth_that_was_made_before_the_measurement_is_not_blamed_on_contact() {
    let files = exported(&finished(&scene("apple", 70, ["layout: Single()", ""], &[])));
    let planting = "layout: Single(), start_from: (file: \"scene.mtg\")";
    let run = finished(&scene("apple", 4, [planting, "collisions: Off,"], &files));
    assert!(run.frame().plants[0].blades > 20);
    assert!(crate::summary(&run)["growth_lost_share"].as_f64().unwrap() < 0.01);
}

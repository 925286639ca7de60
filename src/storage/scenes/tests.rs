use std::fs;

use crownshy_config::{Curve, Species};

use super::*;

const SCENE: &str = "// My trial
Scene(
    version: 1,
    sowing: \"2025-05-20\", // late, after rain
    days: 3,
    site: (latitude_deg: 40.8, /* roughly */ longitude_deg: -81.9),
    weather: Constant(tmin_c: 17.0, tmax_c: 28.0, srad_mj_m2: 21.0),
    plantings: [
        (species: \"soybean\", layout: Rows(rows: 2, per_row: 3, row_spacing_m: 0.5, plant_spacing_m: 0.1)),
    ] // the last field, with no comma
)
";

fn written(folder: &Path, text: &str) -> Result<Scene, String> {
    fs::write(folder.join("trial.ron"), text).unwrap();
    load(Some(&folder.join("trial.ron")), &[]).map_err(|error| error.to_string())
}

#[test]
fn saving_changes_only_what_was_edited() {
    for newline in ["\n", "\r\n"] {
        let folder = tempfile::tempdir().unwrap();
        let mut scene = written(folder.path(), &SCENE.replace('\n', newline)).unwrap();
        for (path, value) in [
            ("sowing", "2025-06-01"),
            ("collisions", "Off"),
            ("site.longitude_deg", "5"),
            ("plantings.0.parameters.branches.chance", "0.25"),
            ("plantings.0.parameters.branches.max_order", "2"),
        ] {
            scene.set(path, value).unwrap();
        }
        save(&mut scene, &folder.path().join("trial.ron")).unwrap();
        let expected = SCENE
            .replace("2025-05-20", "2025-06-01")
            .replace("-81.9", "5")
            .replace("0.1)", "0.1), parameters: (branches: (chance: 0.25, max_order: 2))")
            .replace(
                "] // the last field, with no comma",
                "], // the last field, with no comma\n    collisions: Off,",
            );
        assert_eq!(
            fs::read_to_string(folder.path().join("trial.ron")).unwrap(),
            expected.replace('\n', newline)
        );
    }
}

#[test]
fn a_failed_save_leaves_the_previous_file() {
    let folder = tempfile::tempdir().unwrap();
    let (path, species) = (folder.path().join("trial.ron"), folder.path().join("bean.ron"));
    let latin_1 = [b"// 20 \xB0C\n", SCENE.as_bytes()].concat();
    fs::write(&path, &latin_1).unwrap();
    let mut scene = load(Some(&path), &[]).unwrap();
    save(&mut scene, &path).unwrap();
    assert_eq!(fs::read_to_string(&path).unwrap(), format!("// 20 °C\n{SCENE}"));

    save_species(&scene, 0, &species).unwrap();
    assert!(save(&mut default(), &species).unwrap_err().to_string().contains("holds a species"));
    assert!(save(&mut scene, &folder.path().join("absent/trial.ron")).is_err());
    assert_eq!(scene.path(), Some(path.as_path()));
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2, "a draft was left behind");
}

#[test]
fn a_species_lists_only_what_differs_and_follows_a_moved_scene() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| fs::write(folder.path().join(name), text).unwrap();
    write("erect.ron", "Species(version: 1, extends: \"soybean\", leaves: (petiole: (angle_deg: 20)))");
    write("tall.ron", "// Mine\nSpecies(version: 1, extends: \"erect.ron\", stem: (max_nodes: 30))");
    let mut scene = written(folder.path(), &SCENE.replace("soybean", "tall.ron")).unwrap();
    scene.set("plantings.0.parameters.stem.zigzag_deg", "9").unwrap();

    let mut expected = Species::clone(&default().crops[0].species);
    (expected.leaves.petiole.angle_deg, expected.stem.max_nodes, expected.stem.zigzag_deg) =
        (Curve::flat(20.0), 30, 9.0);
    assert_eq!(*scene.crops[0].species, expected);

    let elsewhere = folder.path().join("elsewhere");
    fs::create_dir(&elsewhere).unwrap();
    save_species(&scene, 0, &elsewhere.join("mine.ron")).unwrap();
    save(&mut scene, &elsewhere.join("copy.ron")).unwrap();
    scene.write_resolved(&mut Disk, &elsewhere).unwrap();
    for name in ["mine.ron", "copy.ron", "scene.ron"] {
        assert_eq!(
            *load(Some(elsewhere.join(name).as_ref()), &[]).unwrap().crops[0].species,
            expected,
            "{name}"
        );
    }
    assert!(fs::read_to_string(elsewhere.join("mine.ron")).unwrap().starts_with("// Mine"));

    assert!(
        save_species(&scene, 0, &folder.path().join("erect.ron"))
            .unwrap_err()
            .to_string()
            .contains("extends this file")
    );
    write("erect.ron", "Species(version: 1, extends: \"tall.ron\")");
    assert!(written(folder.path(), &SCENE.replace("soybean", "tall.ron")).unwrap_err().contains("loop"));
}

#![allow(clippy::disallowed_methods, reason = "tests put their files on the disk")]

use std::{fs, path::Path};

use crownshy_testing::Dice;

use super::{document::Document, *};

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

fn load(folder: &Path, text: &str) -> Result<Scene, String> {
    fs::write(folder.join("trial.ron"), text).unwrap();
    Scene::read(&crownshy_native::host(), Some(folder.join("trial.ron").as_ref()), &[])
        .map_err(|error| error.to_string())
}

#[test]
fn a_mistake_names_its_file_line_field_and_remedy() {
    let folder = tempfile::tempdir().unwrap();
    for (old, new, words) in [
        ("days:", "dayz:", "line 5: dayz: unknown field `dayz`. Did you mean `days`?"),
        ("days: 3,", "", "the field `days` is missing"),
        ("days: 3,", "days: 3, days: 4,", "given twice"),
        ("days: 3,", "days: 3", "line 6"),
        ("days: 3", "days: 2.5", "expected a whole number from 1 to 36600 d, found 2.5"),
        ("17.0", "inf", "line 7: weather.tmin_c: expected a number from -70 to 60 °C"),
        ("17.0", "30", "tmin_c (30) must not be above tmax_c (28)"),
        ("Constant", "Steady", "Valid here: Constant, Seasonal, File"),
        ("soybean", "soya", "line 9: plantings.0.species: unknown species `soya`"),
        ("soybean", "absent.ron", "cannot read"),
        ("soybean", "C:\\my\\bean.ron", "a backslash in text must be doubled"),
        ("rows: 2,", "rows: 19000,", "57000 plants, and the limit is 50000"),
        ("rows: 2,", "rows: 2000,", "within 100 m"),
        ("0.1)", "0.1, plants_per_m2: 9)", "either plant_spacing_m or plants_per_m2"),
        ("0.1)", "0.1), parameters: (leaves: (blade: (length_m: [(3, 0.1), (2, 0.1)])))", "rising order"),
        ("0.1)", "0.1), sowing: \"2025-05-01\"", "before the scene's sowing date"),
        ("days: 3,", "days: 3, boundary: Periodic, period_m: (0.5, 1),", "lies on seed 0 of planting 0"),
        ("plant_spacing_m: 0.1", "plants_per_m2: 2000", "0.001 m apart"),
        ("version: 1,", "future: 1, version: 2,", "format version 2"),
        ("2025-05-20", "05/06/2025", "could be"),
    ] {
        let message = load(folder.path(), &SCENE.replacen(old, new, 1)).unwrap_err();
        assert!(message.contains("trial.ron") && message.contains(words), "{message}");
    }
}

#[test]
fn a_bad_edit_is_named_and_changes_nothing() {
    let mut scene = Scene::default_on(&crownshy_native::host());
    for (path, value, words) in [
        ("collisions", "Sometimes", "collisions=Sometimes: unknown choice"),
        ("collisions", "Off(1)", "without brackets"),
        ("plantings.0.parameters.leafs.per_node", "2", "Did you mean `leaves`?"),
        ("plantings.0.parameters.branches.chance", "2", "chance=2: expected a number from 0 to 1"),
        ("plantings.7.species", "soybean", "numbered from 0"),
        ("days.0", "1", "has no parts"),
        ("days", "1, random_seed: 9", "expected a whole number"),
        ("a b", "1", "joined by dots"),
    ] {
        let message = scene.set(path, value).unwrap_err().to_string();
        assert!(message.starts_with(path) && message.contains(words), "{message}");
    }
    assert_eq!(scene.settings, Scene::default_on(&crownshy_native::host()).settings);
}

#[test]
fn a_density_keeps_the_plants_per_square_metre_at_any_row_spacing() {
    let folder = tempfile::tempdir().unwrap();
    let mut scene = load(folder.path(), SCENE).unwrap();
    assert!((scene.ground_m2 - 0.3).abs() < 1e-6);
    scene.set("plantings.0.layout.plants_per_m2", "30").unwrap();
    for spacing_m in ["0.19", "0.76"] {
        scene.set("plantings.0.layout.row_spacing_m", spacing_m).unwrap();
        assert!((6.0 / scene.ground_m2 - 30.0).abs() < 1e-3);
    }
}

#[test]
fn damaged_text_is_read_or_refused_and_an_edit_lands_where_it_should() {
    let (mut dice, folder, mut loaded) = (Dice::new(8), tempfile::tempdir().unwrap(), 0);
    let scraps = [
        "(",
        ")",
        "[",
        "]",
        ",",
        ":",
        "\"",
        "//",
        "/*",
        "*/",
        "\n",
        " ",
        "é",
        "-",
        "9",
        "None",
        "Some(",
        "r#",
        "{",
        "#![enable(implicit_some)]",
    ];
    for _ in 0..1500 {
        let mut text = SCENE.to_owned();
        let at = dice.below(text.len() - 3);
        text.replace_range(at..at + dice.below(3), scraps[dice.below(scraps.len())]);
        let mut document = Document { path: "trial.ron".into(), text };
        if document.apply(&Edit::new("random_seed", "77")).is_ok()
            && let Ok(scene) = load(folder.path(), &document.text)
        {
            assert_eq!(scene.settings.random_seed, 77, "{}", document.text);
            loaded += 1;
        }
    }
    assert!(loaded > 100, "only {loaded} loaded");
}

#[test]
fn the_reference_page_is_current() {
    let page = include_str!("../../../docs/parameters.md").replace("\r\n", "\n");
    assert!(page == reference_page(), "run `cargo run -- parameters > docs/parameters.md`");
}

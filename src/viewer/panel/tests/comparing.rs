//! What Compare says of two runs, and what they are called.

use super::*;
use crate::storage::scenes;

pub(super) fn scene_with(edits: &[(&str, &str)]) -> Scene {
    scenes::default()
        .edited(&Vec::from_iter(edits.iter().map(|(path, value)| Edit::new(path, value))))
        .unwrap()
}

pub(super) const LOAM: [(&str, &str); 2] = [("soil", "Loam"), ("weather.rain_mm", "2")];

/// Of the edited run and the pinned one, each with its own edits on top of a loam.
fn names(edited: &[(&str, &str)], pinned: &[(&str, &str)]) -> [String; 2] {
    let mut session = Session::new(scene_with(&[&LOAM, pinned].concat()), Some(1));
    session.toggle_pin();
    session.change(None, |scene| {
        *scene = scene_with(&[&LOAM, edited].concat());
        Ok(())
    });
    session.run_names()
}

#[test]
fn a_name_tells_its_fertiliser_whatever_else_differs() {
    let dose = "(day: 9, action: Fertilise(nitrogen_g_m2: 5))";
    let (once, twice) = (format!("[{dose}]"), format!("[{dose}, {dose}]"));
    let watered = format!("[(day: 5, action: Irrigate(mm: 20), every_days: 7, until_day: 19), {dose}]");
    assert_eq!(names(&[("events", &once)], &[]), ["fertiliser 5 g N/m²", "without fertiliser"]);
    assert_eq!(
        names(&[("events", &twice)], &[("events", &once)]),
        ["fertiliser 10 g N/m²", "fertiliser 5 g N/m²"]
    );
    assert_eq!(
        names(&[("events", &watered), ("soil", "Sand"), ("plantings.0.species", "\"maize\"")], &[]),
        [
            "maize, fertiliser 5 g N/m², irrigation 60 mm, sand",
            "soybean, without fertiliser, without irrigation, loam"
        ]
    );
    let by_date = [("fertiliser", "[(date: \"2025-06-20\", nitrogen_g_m2: 8)]")];
    assert_eq!(names(&by_date, &[("events", &once)]), ["fertiliser 8 g N/m²", "fertiliser 5 g N/m²"]);
    let later = once.replace("day: 9", "day: 30");
    assert_eq!(
        names(&[("events", &later)], &[("events", &once)]),
        ["day 30: give 5 g/m² of nitrogen", "day 9: give 5 g/m² of nitrogen"]
    );
}

#[test]
fn no_difference_goes_untold() {
    let stake = |scale: &str| format!("[(model: \"stake\", position_m: (0.3, 0, 0), scale: {scale})]");
    assert_eq!(names(&[("obstacles", &stake("2"))], &[]), ["with stake", "without stake"]);
    let [tall, short] = names(&[("obstacles", &stake("2"))], &[("obstacles", &stake("1"))]);
    assert!(tall.ends_with(" 2") && short.ends_with(" 1"), "{tall}, {short}");
    let tile =
        |per_row: u32| format!("Rows(rows: 2, per_row: {per_row}, row_spacing_m: 0.7, plants_per_m2: 8)");
    assert_eq!(
        names(&[("plantings.0.layout", &tile(6))], &[("plantings.0.layout", &tile(3))]),
        ["plants in a row 6", "plants in a row 3"]
    );

    let many = [
        ("co2_ppm", "700"),
        ("days", "100"),
        ("random_seed", "7"),
        ("site.latitude_deg", "30"),
        ("weather.tmin_c", "10"),
        ("weather.tmax_c", "20"),
    ];
    let name = &names(&many, &[])[0];
    let (told, more) = name.strip_suffix(" more").unwrap().rsplit_once(" and ").unwrap();
    assert_eq!(told.split(", ").count() + more.parse::<usize>().unwrap(), many.len(), "{name}");
}

#[test]
fn two_weather_files_of_one_name_are_told_apart() {
    let [warm, cool] = [28, 20].map(|high_c| {
        let scene = scene_with(&[("days", "1")]).text().to_owned();
        let weather = format!("date,tmin_c,tmax_c,srad_mj_m2\n2025-05-20,10,{high_c},18");
        let scene = Scene::from_files([("scene.ron", scene), ("weather.csv", weather)], "scene.ron").unwrap();
        scene.edited(&[Edit::new("weather", "File(\"weather.csv\")")]).unwrap()
    });
    let told = Vec::from_iter(warm.contrasts(&cool).into_iter().map(|contrast| contrast.values));
    assert_eq!(told, [["19.0 °C, 18.0 MJ/m² a day", "15.0 °C, 18.0 MJ/m² a day"]]);
    assert_eq!(warm.contrasts(&warm), []);
}

#[test]
fn every_planting_is_compared_under_its_name_and_a_shorter_run_on_its_own_day() {
    let plantings = r#"[(species: "soybean", layout: Single(x_m: -0.7, z_m: 0)), (species: "maize", layout: Single(x_m: 0.7, z_m: 0))]"#;
    let mut app = app(scene_with(&[("days", "12"), ("plantings", plantings)]));
    click(&mut app, "Pin");
    click(&mut app, "Compare");
    app.get_by_label("On day 12");
    assert_eq!(["Soybean", "Maize", "Shoot, dry"].map(|label| app.get_all_by_label(label).count()), [2; 3]);

    edit(&mut app, "days", "30");
    session(&mut app).go_to(20);
    settle(&mut app);
    for label in ["On days 12 and 20", "12, its last", "2025-05-31", "2025-06-08"] {
        app.get_by_label(label);
    }
    session(&mut app).remove("plantings", 1);
    settle(&mut app);
    app.get_by_label("No such planting");
}

#[test]
fn a_lone_plant_and_a_field_are_compared_by_the_plant() {
    let mut app = app(scene_with(&[&LOAM[..], &[("days", "15")]].concat()));
    click(&mut app, "Pin");
    edit(&mut app, "plantings.0.layout", "Rows(rows: 1, per_row: 2, row_spacing_m: 0.5, plants_per_m2: 20)");
    click(&mut app, "Compare");
    app.get_by_label("Leaf area");
    assert!(app.query_by_label("Leaf area index").is_none());
    assert_eq!(app.get_all_by_label_contains("litres a plant").count(), 2);
}

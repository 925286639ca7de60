//! Crops on end: what carries over from one to the next, and the rules that sow, water and harvest them.

use std::collections::HashMap;

use crownshy::{DayFigures, Scene, Simulation};

use crate::{days, edited, finished, mass_balance, scene, summary};

type Row = HashMap<String, String>;

const SEASONS: &str = "Seasonal(january: (tmin_c: -9, tmax_c: 1, srad_mj_m2: 7, rain_mm: 1), july: (tmin_c: 18, tmax_c: 29, srad_mj_m2: 22, rain_mm: 3.5))";
const MAIZE: &str = r#"species: "maize", parameters: (maturity_group: 100), layout: Rows(rows: 1, per_row: 2, row_spacing_m: 0.76, plant_spacing_m: 0.16)"#;
const SOYBEAN: &str = r#"species: "soybean", parameters: (maturity_group: "II"), layout: Rows(rows: 1, per_row: 5, row_spacing_m: 0.76, plant_spacing_m: 0.064)"#;

/// From 1 April 2001.
fn field(plantings: &str, events: &str, days: u32) -> Scene {
    scene(&[
        ("sowing", "2001-04-01"),
        ("days", &days.to_string()),
        ("weather", SEASONS),
        ("soil", "Loam"),
        ("collisions", "Off"),
        ("light", "BeerLambert"),
        ("period_m", "(0.76, 0.32)"),
        ("boundary", "Periodic"),
        ("plantings", plantings),
        ("events", events),
    ])
}

fn harvest_and_clear(planting: usize, clearing: &str) -> String {
    format!(
        r#"(when: (stage: "ripe", after_days: 5), action: Harvest(planting: {planting})),
        (when: (stage: "ripe", after_days: 6), action: Clear(planting: {planting}, {clearing}))"#
    )
}

/// Maize in the second year, and the first crop again in the third.
fn rotation(first: &str, days: u32) -> Scene {
    let plantings = format!(
        r#"[({first}, sowing: "2001-05-01", every_years: 2), ({MAIZE}, sowing: "2002-04-10", when: (soil_c: 12, within_days: 40), every_years: 2)]"#
    );
    field(&plantings, &format!("[{}, {}]", harvest_and_clear(0, ""), harvest_and_clear(1, "")), days)
}

fn seasons(simulation: &Simulation) -> Vec<Row> {
    let table = simulation.results(&[]).unwrap().remove("seasons.csv").unwrap();
    csv::Reader::from_reader(&table[..]).deserialize().map(Result::unwrap).collect()
}

fn number(row: &Row, column: &str) -> f64 {
    row[column].parse().unwrap()
}

#[track_caller]
fn assert_warns(simulation: &Simulation, words: &[&str]) {
    let warnings = Vec::from_iter(simulation.warnings());
    assert!(warnings.iter().any(|own| words.iter().all(|word| own.contains(word))), "{warnings:?}");
}

#[test]
fn water_and_nitrogen_balance_through_three_years_and_a_saved_rotation_goes_on_exactly() {
    let (mut simulation, mut all) = (Simulation::new(&rotation(SOYBEAN, 950)), Vec::<DayFigures>::new());
    let mut saved = Vec::new();
    while let Some(day) = simulation.step().unwrap().cloned() {
        // In winter, inside the window of a sowing, and between ripeness and harvest.
        let is_ripe = |day: &DayFigures| day.day > 400 && day.maturity_date.as_ref() == Some(&day.date);
        if [280, 377].contains(&day.day) || all.last().is_some_and(is_ripe) && saved.len() < 3 {
            mass_balance::check(&simulation.frame());
            saved.push(simulation.to_bytes().unwrap());
        }
        all.push(day);
    }
    for (eve, day) in all.iter().zip(&all[1..]) {
        let [then, now] = [eve, day].map(|day| day.soil.as_ref().unwrap());
        let lost_mm = now.transpiration_mm + now.evaporation_mm + now.runoff_mm + now.drainage_mm;
        assert!((now.water_mm - then.water_mm - day.rain_mm.unwrap() + lost_mm).abs() < 1e-9, "{day:?}");
        let [then, now] = [then, now].map(|soil| soil.nitrogen.unwrap());
        let gained_g_m2 = now.soil_g_m2 + now.plant_g_m2 - then.soil_g_m2 - then.plant_g_m2;
        assert!((gained_g_m2 - now.added_g_m2 + now.lost_g_m2).abs() < 1e-9, "{day:?}");
    }
    // On bare ground, all that the plants ever held has left the field or lies in the soil.
    let (bare, rows) = (all[949].soil.as_ref().unwrap(), seasons(&simulation));
    let organic = bare.organic.unwrap();
    let kept_g_m2 = organic.removed_nitrogen_g_m2 + organic.residue_nitrogen_g_m2;
    assert!(
        (bare.nitrogen.unwrap().plant_g_m2 - kept_g_m2).abs() < 1e-9 && organic.residue_carbon_g_m2 > 50.0
    );
    let removed_g_m2: f64 = rows.iter().map(|row| number(row, "removed_nitrogen_g_m2")).sum();
    assert!((removed_g_m2 / organic.removed_nitrogen_g_m2 - 1.0).abs() < 1e-6);

    assert!((1.1..1.2).contains(&(all[949].harvested_fresh_g_m2 / all[949].harvested_g_m2)));
    let order = Vec::from_iter(rows.iter().map(|row| (&*row["species"], &row["harvest_date"][..4])));
    assert_eq!(order, [("soybean", "2001"), ("maize", "2002"), ("soybean", "2003")]);
    assert_eq!(summary(&simulation)["flowering_date"], *rows[2]["flowering_date"]);
    assert!((number(&rows[2], "seed_g_m2") / number(&rows[0], "seed_g_m2") - 1.0).abs() < 0.25, "{rows:?}");
    assert_eq!(saved.len(), 3);
    for bytes in saved {
        let mut resumed = Simulation::from_bytes(&bytes, None).unwrap();
        while resumed.step().unwrap().is_some() {}
        assert!(resumed.results(&[]).unwrap() == simulation.results(&[]).unwrap());
    }
}

#[test]
fn unfertilised_maize_yields_more_after_soybean_than_after_maize() {
    let [after_soybean, after_maize] = [SOYBEAN, MAIZE]
        .map(|first| number(&seasons(&finished(&rotation(first, 560)))[1], "market_yield_t_ha"));
    assert!((1.3..2.5).contains(&(after_soybean / after_maize)), "{after_soybean} {after_maize}");
}

#[test]
fn straw_that_is_taken_away_never_reaches_the_soil() {
    let [left, taken] = ["", "removed_share: 1"].map(|clearing| {
        let events = format!("[{}]", harvest_and_clear(0, clearing));
        let all = days(&field(&format!(r#"[({MAIZE}, sowing: "2001-05-01")]"#), &events, 200));
        let cleared = all.iter().position(|day| day.stage == "removed").unwrap();
        (all[cleared - 1].shoot_g_m2, all[cleared].soil.as_ref().unwrap().organic.unwrap())
    });
    let straw_carbon_g_m2 = left.1.residue_carbon_g_m2 - taken.1.residue_carbon_g_m2;
    assert!((straw_carbon_g_m2 / left.0 - 0.42).abs() < 0.04, "{straw_carbon_g_m2} {left:?}");
    let straw_nitrogen_g_m2 = left.1.residue_nitrogen_g_m2 - taken.1.residue_nitrogen_g_m2;
    assert!(straw_nitrogen_g_m2 > 0.5);
    assert!(
        (taken.1.removed_nitrogen_g_m2 - left.1.removed_nitrogen_g_m2 - straw_nitrogen_g_m2).abs() < 0.01
    );
}

#[test]
fn a_sowing_by_rule_grows_as_one_on_that_date_and_comes_later_in_a_cold_spring() {
    let plantings = format!(r#"[({MAIZE}, sowing: "2001-04-01", when: (soil_c: 12))]"#);
    let [usual, cold] = ["0", "-3"]
        .map(|change_c| finished(&edited(field(&plantings, "[]", 70), &[("climate.warming_c", change_c)])));
    let [usual_date, cold_date] = [&usual, &cold].map(|run| seasons(run).remove(0)["sowing_date"].clone());
    assert!("2001-04-05" < &*usual_date && usual_date < cold_date, "{usual_date} {cold_date}");
    let dated = finished(&field(&format!(r#"[({MAIZE}, sowing: "{usual_date}")]"#), "[]", 70));
    let [by_rule, by_date] = [&usual, &dated].map(|run| seasons(run).remove(0));
    assert_eq!(by_rule["emergence_date"], by_date["emergence_date"]);
    assert!((number(&by_rule, "peak_lai") / number(&by_date, "peak_lai") - 1.0).abs() < 0.2);
}

#[test]
fn a_deficit_waters_a_growing_crop_again_and_again_and_a_stage_feeds_it_once() {
    let events = r#"[(when: (deficit_mm: 30), action: Irrigate(mm: 25)), (when: (stage: "V6", after_days: 3), action: Fertilise(nitrogen_g_m2: 15))]"#;
    let dry = edited(
        field(&format!(r#"[({MAIZE}, sowing: "2001-05-01")]"#), events, 200),
        &[("climate.rain_factor", "0.2")],
    );
    let all = days(&dry);
    let given = |amount: fn(&crownshy::SoilFigures) -> f64| {
        Vec::from_iter(all.iter().filter(|day| amount(day.soil.as_ref().unwrap()) > 0.0).map(|day| day.day))
    };
    let first_day = |is_it: fn(&DayFigures) -> bool| all.iter().find(|day| is_it(day)).unwrap().day;
    assert_eq!(given(|soil| soil.organic.unwrap().fertiliser_g_m2), [first_day(|day| day.stage == "V6") + 3]);
    let (watered, ripe_day) =
        (given(|soil| soil.irrigation_mm), first_day(|day| day.maturity_date.is_some()));
    assert!(watered.len() > 6 && watered.iter().all(|day| (31..=ripe_day).contains(day)), "{watered:?}");
    assert!(all.iter().all(|day| day.soil.as_ref().unwrap().water_stress_share < 0.3));
}

#[test]
fn work_that_comes_to_nothing_is_named_and_costs_no_finished_season() {
    let plantings = format!(
        r#"[({MAIZE}, sowing: "2001-05-01", every_years: 1), ({SOYBEAN}, sowing: "2001-05-01", when: (rain_mm: 500, within_days: 10)),
        (species: "wheat", layout: Single(x_m: 0.3), sowing: "2001-10-10")]"#
    );
    let events = r#"[(day: 50, when: (soil_c: 45, within_days: 5), action: Irrigate(mm: 9)), (when: (soil_c: 45), action: Irrigate(mm: 9)),
        (day: 50, when: (soil_c: 45, within_days: 5, at_the_latest: true), action: Irrigate(mm: 7))]"#;
    let run = finished(&field(&plantings, events, 420));
    assert_warns(&run, &["planting 1 (soybean) was not sown", "2001-05-10", "500 mm"]);
    assert_warns(&run, &["planting 2 (wheat)", "2001-10-10", "planting 0 (maize)"]);
    assert_warns(&run, &["planting 0 (maize) was not sown on 2002-05-01", "still stands"]);
    assert_warns(&run, &["events.0", "2001-05-20 to 2001-05-24", "45 °C"]);
    assert_warns(&run, &["events.1 has never acted"]);
    let rows = seasons(&run);
    assert!(rows.len() == 2 && number(&rows[0], "market_yield_t_ha") > 2.0, "{rows:?}");
    assert_eq!(rows[0]["irrigation_mm"], "7");
}

#[test]
fn a_rule_that_cannot_be_followed_is_refused_before_the_run() {
    for (path, value, words) in [
        ("events", r#"[(when: (stage: "R9"), action: Harvest())]"#, "ripe"),
        ("events", r#"[(when: (stage: "V2", planting: 3), action: Harvest())]"#, "no planting 3"),
        ("events", "[(when: (deficit_mm: 30), action: Harvest())]", "`soil`"),
        ("events", "[(when: (soil_c: 9, at_the_latest: true), action: Harvest())]", "within_days"),
        ("events", "[(day: 3, every_days: 7, every_years: 1, action: Harvest())]", "needs an end"),
        ("plantings.0.when", r#"(stage: "ripe")"#, "another `planting`"),
        ("days", "36601", "36600"),
    ] {
        let message = Scene::default().set(path, value).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn a_perennial_has_a_season_for_each_year() {
    let edits = [("days", "800"), ("collisions", "Off"), ("light", "BeerLambert")];
    let rows = seasons(&finished(&crate::example("apple", &edits)));
    let years = Vec::from_iter(rows.iter().map(|row| row["emergence_date"][..4].parse::<u32>().unwrap()));
    assert!(years.len() >= 2 && years.windows(2).all(|pair| pair[1] == pair[0] + 1), "{years:?}");
    assert!(number(&rows[1], "peak_lai") > number(&rows[0], "peak_lai"));
}

#[test]
fn a_soil_of_sand_and_clay_holds_the_water_of_its_class() {
    let water_mm = |soil: &str| {
        let topsoil = format!("({soil}, depth_m: 0.3)");
        let first = days(&edited(field(&format!("[({MAIZE})]"), "[]", 1), &[("soil", &topsoil)])).remove(0);
        first.soil.unwrap().water_mm
    };
    // The sand and clay of Saxton and Rawls's table 3, which gives shares to two decimals.
    for (class, sand, clay) in [("Sand", 88, 5), ("Loam", 40, 20), ("SiltyClay", 10, 45)] {
        let own =
            water_mm(&format!("sand_percent: {sand}, clay_percent: {clay}, organic_matter_percent: 2.5"));
        assert!((own - water_mm(&format!("texture: {class}"))).abs() < 0.0075 * 300.0, "{class}: {own}");
    }
    let error = field(&format!("[({MAIZE})]"), "[]", 1).set("soil", "(sand_percent: 70, clay_percent: 40)");
    assert!(error.unwrap_err().to_string().contains("add up"));
}

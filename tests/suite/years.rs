//! One scene in many years and climates, and with a table of what it was given.

use std::{fs, path::Path};

use chrono::{Datelike, NaiveDate};

use crate::{
    command_line::{refusal, run, succeed},
    studies::{number, table},
};

/// A soybean for 25 days, in weather from 2001 to April 2004 that gets brighter each year.
fn write_site(folder: &Path, fields: &str) {
    let dates = NaiveDate::from_ymd_opt(2001, 1, 1).unwrap().iter_days().take(1200);
    let days = dates.map(|date| format!("{date},16,26,{},2\n", 4 + 2 * (date.year() - 2001)));
    fs::write(
        folder.join("site.csv"),
        format!("date,tmin_c,tmax_c,srad_mj_m2,rain_mm\n{}", String::from_iter(days)),
    )
    .unwrap();
    let scene = format!(
        r#"Scene(version: 1, sowing: "2001-05-20", days: 25, site: (latitude_deg: 42), weather: File("site.csv"), soil: Loam,
        plantings: [(species: "soybean", layout: Single())], {fields})"#
    );
    fs::write(folder.join("field.ron"), scene).unwrap();
}

#[test]
fn a_list_a_range_and_all_years_give_the_runs_of_scenes_that_were_moved_by_hand() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    write_site(folder, r#"events: [(date: "2001-05-30", action: Irrigate(mm: 11))]"#);
    let sweep = |years: &str| {
        let said =
            succeed(folder, &format!("sweep field.ron --replicates 1 --out out --year {years}")).stderr;
        (table(&folder.join("out/results.csv")), String::from_utf8(said).unwrap())
    };
    let (rows, said) = sweep("all");
    assert!(said.contains("leaves out the year 2004"), "{said}");
    assert_eq!(Vec::from_iter(rows.iter().map(|row| &*row["year"])), ["2001", "2002", "2003"]);
    assert!(rows == sweep("2001..2003").0 && rows == sweep("2001,2002=site.csv,2003").0);
    assert!(table(&folder.join("out/seasons.csv")).iter().all(|row| row["irrigation_mm"] == "11"));

    let moved = fs::read_to_string(folder.join("field.ron")).unwrap().replace("2001", "2003");
    fs::write(folder.join("moved.ron"), moved).unwrap();
    for scene in ["moved.ron", "field.ron --year 2003"] {
        succeed(folder, &format!("grow {scene} --out one --export none"));
        assert_eq!(table(&folder.join("one/daily.csv"))[24]["shoot_g_m2"], rows[2]["shoot_g_m2"]);
    }

    let between = number(&rows[0], "shoot_g_m2").midpoint(number(&rows[1], "shoot_g_m2"));
    sweep(&format!("all --below {between}"));
    assert!(fs::read_to_string(folder.join("out/report.html")).unwrap().contains(">33%<"));
    for (years, words) in [("2003..2005", "the year 2004"), ("2002,2001-2002", "twice"), ("88", "in full")] {
        let message = refusal(run(folder, &format!("sweep field.ron --out out --year {years}")));
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn a_change_of_climate_acts_once_on_recorded_weather() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    write_site(folder, "climate: (warming_c: 2.5, rain_factor: 0.75, sunlight_factor: 1.25)");
    succeed(folder, "grow field.ron --out first --export none");
    succeed(folder, "grow first/resolved/scene.ron --out again --export none");
    let days = table(&folder.join("first/daily.csv"));
    let weather = ["tmin_c", "tmax_c", "srad_mj_m2", "rain_mm"].map(|column| number(&days[3], column));
    assert_eq!(weather, [18.5, 28.5, 5.0, 1.5]);
    assert!(days == table(&folder.join("again/daily.csv")));
}

#[test]
fn a_schedule_gives_what_its_rows_would_in_any_units_and_moves_with_the_year() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let given = |log: &str, options: &str| {
        fs::write(folder.join("log.csv"), log).unwrap();
        succeed(folder, &format!("grow field.ron --days 12 --out out --export none {options}"));
        let days = table(&folder.join("out/daily.csv"));
        ["irrigation_mm", "fertiliser_g_m2"].map(|column| {
            let amounts = (1..).zip(days.iter().map(|day| (10.0 * number(day, column)).round() / 10.0));
            Vec::from_iter(amounts.filter(|amount| amount.1 > 0.0))
        })
    };
    let expected = [vec![(3, 25.4), (11, 12.7)], vec![(3, 9.2)]];
    write_site(folder, r#"schedules: [(file: "log.csv")]"#);
    for log in [
        "date,irrigation_mm,nitrogen_g_m2\n2001-05-22,25.4,9.2\n2001-05-30,12.7,\n",
        "Farm log\r\n\r\nDate;Water (in);N (lb/ac);Notes\r\n22.05.2001;1;82,1;urea\r\n;;;\r\n30.05.2001;0,5;0;\r\nTotal;1,5;82,1;\r\n",
        "DAS,Irrigation (m3/ha),Fertiliser (kg/ha),N (%)\n2,254,200,46\n10,127,,\n",
    ] {
        assert_eq!(
            [given(log, ""), given(log, "--year 2003")],
            [expected.clone(), expected.clone()],
            "{log}"
        );
    }
    let treatments = "treatment,date,Irrigation (mm),N (kg/ha)\nwet,2001-05-22,25.4,92\nwet,2001-05-30,12.7,0\ndry,2001-05-22,5,92\n";
    assert_eq!(given(treatments, r#"--set schedules.0.only=["treatment=wet"]"#), expected);
    for (log, words) in [
        (treatments, "pick one"),
        ("date,Irrigation\n2001-05-22,25\n", "no unit"),
        ("date,Fertiliser (kg/ha)\n2001-05-22,200\n", "does not tell its nitrogen"),
        ("date,Irrigation (mm)\n2001-05-22,25\n,30\n", "line 3"),
        ("date,Irrigation (mm)\n2001-05-22,-5\n", "line 2"),
        ("date,Irrigation (mm)\n2001-05-22,5\n2001-05-23,#REF!\n", "line 3"),
    ] {
        fs::write(folder.join("log.csv"), log).unwrap();
        let message = refusal(run(folder, "grow field.ron --out out"));
        assert!(message.contains(words), "{message}");
    }
}

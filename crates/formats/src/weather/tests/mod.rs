mod air;
mod layouts;
mod periods;

use crownshy_base::HeldFiles;

use super::*;

const CLEAN: &str = "date,tmin_c,tmax_c,srad_mj_m2,rain_mm\n\
    1988-05-11,-1.5,12,20.25,0\n1988-05-12,8,21.5,9,3\n1988-05-13,9,22,11,0\n";

type Outcome = Result<(Vec<DayWeather>, Vec<String>), String>;

/// Reads the first of some files in one folder.
fn read(files: &[(&str, &[u8])], first: &str, days: usize, columns: &[NamedColumn]) -> Outcome {
    let request = Request { first: first.parse().unwrap(), days, latitude_deg: 40.8, columns };
    read_season(&HeldFiles::new(files.iter().copied()), files[0].0.as_ref(), &request)
        .map_err(|error| error.to_string())
}

fn read_text(text: &str, first: &str, days: usize) -> Outcome {
    read(&[("site.csv", text.as_bytes())], first, days, &[])
}

/// Two days from 1988-05-11, without their rain.
fn season(text: &str) -> Result<Vec<DayWeather>, String> {
    let days = read_text(text, "1988-05-11", 2)?.0;
    Ok(days[..2].iter().map(|day| DayWeather::new(day.tmin_c, day.tmax_c, day.srad_mj_m2)).collect())
}

#[test]
fn a_table_reads_the_same_however_it_was_saved() {
    let expected = vec![DayWeather::new(-1.5, 12.0, 20.25), DayWeather::new(8.0, 21.5, 9.0)];
    let dated = |spell: fn(u32) -> String| {
        (11..=13).fold(CLEAN.to_owned(), |text, day| text.replace(&format!("1988-05-{day}"), &spell(day)))
    };
    for text in [
        CLEAN.to_owned(),
        CLEAN.replace(',', ";").replace('.', ",").replace('\n', "\r\n"),
        CLEAN.replace(',', "\t").replace('\n', "\r"),
        format!("Station 4, by date\n\n{},,,,\nSource: logger 2\n", CLEAN.to_uppercase()),
        CLEAN.replace(",9,22,", ",-99,,"),
        "Srad (MJ/m²),Tmax (°C),Tmin (°C),Date\n9,21.5,8,19880512\n20.25,12,-1.5,19880511".to_owned(),
        CLEAN.replace("srad_mj_m2", "irrad").replace("20.25", "\"20,250\"").replace(",9,3", ",9000,3"),
        "date;tmin;tmax;irrad\n1988-05-11;-1,5;12;20.250\n1988-05-12;8;21,5;9.000,0".to_owned(),
        dated(|day| format!("{}", 88121 + day)),
        dated(|day| format!("{}", 32263 + day)),
        dated(|day| format!("{day}/05/1988")),
        dated(|day| format!("5/{day}/88")),
        to_csv(NaiveDate::from_ymd_opt(1988, 5, 11).unwrap(), &expected),
    ] {
        assert_eq!(season(&text), Ok(expected.clone()), "{text}");
    }
}

#[test]
fn faults_inside_the_run_are_named() {
    for (text, words) in [
        (CLEAN.replace("1988-05-12,8,21.5,9,3\n", ""), "1988-05-12 is missing"),
        (CLEAN.replace("\n1988-05-12,8", "\n\n1988-05-12,-99"), "line 4: 1988-05-12: tmin_c is missing"),
        (CLEAN.replace("21.5", "warm"), "tmax_c is \"warm\""),
        (CLEAN.replace("21.5", "21,5"), "decimal commas"),
        (CLEAN.replace("21.5", "7"), "must not be above tmax_c"),
        (CLEAN.replace("20.25", "20250"), "from 0 to 50 MJ/m²"),
        (CLEAN.replace("1988-05-13", "1988-05-12"), "other values for the same date"),
        (CLEAN.replace("1988-05-13", "1988-05-32"), "line 4: the date \"1988-05-32\""),
        (CLEAN.replace("1988", "1989"), "covers 1989-05-11 to 1989-05-13"),
        (CLEAN.replace("srad_mj_m2", "light"), "no column is named srad_mj_m2"),
        (CLEAN.replace("rain_mm", "tmin"), "two columns are named tmin_c"),
        (CLEAN.replace("srad_mj_m2", "srad (lux)"), "lux, a unit that cannot be converted"),
        (CLEAN.replace("rain_mm\n", "rain_mm\n,°C,°F,,mm\n"), "tmax_c is said to be in c and in °F"),
        (CLEAN.replace("srad_mj_m2", "sunshine_h"), "20.25 hours, and the sun is up for 14."),
        (CLEAN.replace("tmin_c,tmax_c", "low,high"), "does not give the unit of low"),
        ("date,tmin,tmax,irrad\n1988-05-11,1,2,\"20,250\"\n1988-05-12,1,2,3".to_owned(), "group thousands"),
        (
            "date,tmin,tmax,srad\n11/05/1988,1,2,3\n12/05/1988,1,2,3".to_owned(),
            "could be 1988-05-11 or 1988-11-05",
        ),
        (String::new(), "empty"),
    ] {
        let message = season(&text).unwrap_err();
        assert!(message.contains("site.csv") && message.contains(words), "{message}");
    }
}

const POWER: &str = "-BEGIN HEADER-\nALLSKY_SFC_SW_DWN  Irradiance (kW-hr/m^2/day)\n-END HEADER-\n\
    YEAR,DOY,T2M_MAX,T2M_MIN,ALLSKY_SFC_SW_DWN\n1988,132,12,-1.5,5\n1988,133,21.5,-10,2.5\n";
const DSSAT: &str = "*WEATHER : Here\n@ INSI      LAT\n  HERE   40.780\n@DATE  SRAD  TMAX  TMIN  DEWP  RAIN\n\
    88132  18.0  12.0  -1.5         0.0\n! checked\n88133   9.0N 21.5E-10.0\n\u{1a}";
const APSIM: &str = "[weather.met.weather]\n! radn is estimated\nlatitude = 40.8 (DECIMAL DEGREES)\n\
    Year Day radn maxt mint\n() () (MJ/m^2) (oC) (oC)\n1988 132 18 12 -1.5\n1988 133 9 21.5 -10 ! frost\n";
const CABO: &str = "* Here\n -81.9 40.8 311. -0.18 -0.55\n-999 1988 132 1 1 1 1 1 1\n\
    1 1988 132 18000. -1.5 12.0 0.6 2.0 0.0\n1 1988 133 9000. -10.0 21.5 -99. -99. 0.0\n";

#[test]
fn every_format_gives_the_same_days() {
    let by_month = POWER.replace("DOY", "MO,DY").replace("132", "5,11").replace("133", "5,12");
    for text in [
        POWER.to_owned(),
        by_month
            .replace("kW-hr/m^2/day", "W m-2")
            .replace(",5\n", ",208.333\n")
            .replace(",2.5\n", ",104.167\n"),
        "year;month;day;tmin;tmax;srad\n1988;5;11;-1,5;12;18\n1988;5;12;-10;21,5;9".to_owned(),
        DSSAT.to_owned(),
        DSSAT.replace("@DATE", "@  DATE").replace("\n881", "\n19881").replace('\n', "\r\n"),
        APSIM.to_owned(),
        APSIM.replace("Year Day", "date").replace("1988 132", "11/05/1988").replace("1988 133", "1988-05-12"),
        CABO.to_owned(),
    ] {
        let read =
            season(&text).unwrap().into_iter().flat_map(|day| [day.tmin_c, day.tmax_c, day.srad_mj_m2]);
        assert!(read.zip([-1.5, 12.0, 18.0, -10.0, 21.5, 9.0]).all(|(a, b)| (a - b).abs() < 1e-3), "{text}");
    }
}

#[test]
fn every_format_names_its_faults() {
    for (text, words) in [
        (POWER.replace("2.5", "-999"), "1988-05-12: srad_mj_m2 is missing"),
        (POWER.replace("T2M_MIN", "T2M"), "T2M_MIN"),
        (POWER.replace("kW-hr", "BTU"), "BTU/m^2/day, a unit that cannot be converted"),
        (POWER.replace("(kW-hr/m^2/day)", ""), "could be MJ/m2 or kWh/m2"),
        (POWER.replace("133", "367"), "1988 367 is not a date"),
        (DSSAT.replace("  18.0", "      "), "1988-05-11: SRAD is missing"),
        (DSSAT.replace("  18.0", "    18.0"), "not under its heading"),
        (DSSAT.replace("TMAX", "TAVG"), "no TMAX column"),
        (APSIM.replace(" 18 ", " "), "4 values under 5 names"),
        (APSIM.replace(" 18 ", " ? "), "srad_mj_m2 is \"?\""),
        (CABO.replace("9000.", "-99."), "1988-05-12: srad_mj_m2 is missing"),
    ] {
        let message = season(&text).unwrap_err();
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn sunshine_becomes_sunlight() {
    // Example 10 of FAO 56: 7.1 hours of sunshine at Rio de Janeiro in mid-May.
    for text in [
        "-43.2 -22.9 5. 0.25 0.50\n1 1999 135 7.1 19. 25. 1 1 1",
        "Latitude: 22.9 S\ndate,tmin,tmax,sunshine_duration (s)\n1999-05-15,19,25,25560",
        "Latitude = -22.9; AngstromA = 0.25; AngstromB = 0.5; HasSunshine = True\nDAY,IRRAD,TMIN,TMAX\n19990515,7.1,19,25",
    ] {
        let (days, warnings) = read_text(text, "1999-05-15", 1).unwrap();
        assert!((days[0].srad_mj_m2 - 14.5).abs() < 0.1, "{text}");
        assert!(warnings.iter().any(|warning| warning.contains("latitude -22.9")), "{warnings:?}");
    }
}

#[test]
fn missing_rain_stops_nothing_and_survives_a_copy() {
    let (days, _) = read_text(&CLEAN.replace("20.25,0", "20.25,wet"), "1988-05-11", 3).unwrap();
    assert_eq!(
        Vec::from_iter(days.iter().map(|day| day.optional[Variable::Rain])),
        [None, Some(3.0), Some(0.0)]
    );
    let first = "1988-05-11".parse().unwrap();
    for length in [1, 3] {
        assert_eq!(read_text(&to_csv(first, &days[..length]), "1988-05-11", 1).unwrap().0, days[..length]);
    }
    assert!(warnings_about(first, &days, 40.8).concat().contains("on 1988-05-11 rain_mm is missing"));

    let (days, warnings) = read_text(&CLEAN.replace("rain_mm", "rain (tips)"), "1988-05-11", 3).unwrap();
    assert!(!days[0].is_recorded[Variable::Rain] && warnings.concat().contains("tips"));
}

#[test]
fn unlikely_days_are_named() {
    let doubt =
        |day, latitude_deg| warnings_about("2025-12-01".parse().unwrap(), &[day; 3], latitude_deg).concat();
    assert!(doubt(DayWeather::new(1.0, 5.0, 21.0), 40.0).contains("2 more days) srad_mj_m2 is above"));
    assert_eq!(doubt(DayWeather::new(1.0, 5.0, 21.0), -40.0), "");
    assert_eq!(doubt(DayWeather::new(0.0, 0.0, 0.1), 75.0), "");
    assert!(doubt(DayWeather::new(0.0, 0.0, 0.0), 40.0).contains("filled with zeros"));
}
